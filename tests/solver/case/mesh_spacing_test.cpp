#include "solver/case/mesh_spacing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "solver/case/case.hpp"

namespace squall {
namespace {

std::vector<double> widths(const std::vector<double>& faces) {
  std::vector<double> result(faces.size() - 1);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = faces[i + 1] - faces[i];
  return result;
}

bool is_uniform(const std::vector<double>& faces) {
  Mesh mesh;
  mesh.faces[0] = faces;
  return mesh.is_uniform(0);
}

void expect_spans(const std::vector<double>& faces, Interval range) {
  EXPECT_EQ(faces.front(), range.min);
  EXPECT_EQ(faces.back(), range.max);
  EXPECT_GT(std::ranges::min(widths(faces)), 0);
}

TEST(MeshSpacing, EveryLawCanBeUniform) {
  const Interval range{-0.1, 1e3 / 7};
  for (const int cells : {1, 3, 97, 4096}) {
    EXPECT_TRUE(is_uniform(uniform_faces(range, cells)));
    EXPECT_TRUE(is_uniform(clustered_faces(range, cells, Cluster::max, 1)));
    EXPECT_TRUE(is_uniform(graded_faces({range, range, range.length() / cells})));
  }
  EXPECT_TRUE(is_uniform(clustered_faces(range, 2, Cluster::both, 4)));
}

void expect_ratio(int cells, Cluster cluster, double ratio) {
  SCOPED_TRACE(testing::Message() << cells << " cells, ratio " << ratio);
  const std::vector<double> faces = clustered_faces({-1, 2}, cells, cluster, ratio);
  expect_spans(faces, {-1, 2});
  const std::vector<double> width = widths(faces);
  const double tolerance = 1e-6 * ratio;
  if (cluster != Cluster::max) {
    EXPECT_NEAR(std::ranges::max(width) / width.front(), ratio, tolerance);
  }
  if (cluster != Cluster::min) {
    EXPECT_NEAR(std::ranges::max(width) / width.back(), ratio, tolerance);
  }
}

TEST(MeshSpacing, ClusteringGivesTheRatioAskedFor) {
  for (const Cluster cluster : {Cluster::min, Cluster::max, Cluster::both}) {
    for (const int cells : {3, 4, 21, 128}) {
      for (const double ratio : {1.001, 4.0, max_cluster_ratio})
        expect_ratio(cells, cluster, ratio);
    }
  }
}

TEST(MeshSpacing, ClusteringTendsToTheTanhLaw) {
  // The slope of tanh(b s) falls by cosh(b)^2 from s = 0 to 1.
  const double b = 1.5;
  const auto faces = clustered_faces({-1, 1}, 4000, Cluster::both, std::pow(std::cosh(b), 2));
  EXPECT_NEAR(faces[3000], std::tanh(b / 2) / std::tanh(b), 2e-4);
}

TEST(MeshSpacing, GradingIsGeometricAroundTheCore) {
  const std::vector<double> expected{-6, -2, 0, 1, 2, 4, 8, 16};
  const std::vector<double> faces = graded_faces({{-6, 16}, {0, 2}, 1, 2});
  ASSERT_EQ(faces.size(), expected.size());
  for (std::size_t i = 0; i < faces.size(); ++i) EXPECT_NEAR(faces[i], expected[i], 1e-13);
}

void expect_graded(const Grading& grading) {
  const std::vector<double> faces = graded_faces(grading);
  expect_spans(faces, grading.range);
  const std::vector<double> width = widths(faces);
  EXPECT_EQ(graded_cell_count(grading), width.size());
  EXPECT_GT(std::ranges::min(width), 0.99 * grading.spacing);
  double largest_jump = 1;
  double widest_in_core = 0;
  for (std::size_t i = 1; i < width.size(); ++i) {
    largest_jump = std::max({largest_jump, width[i] / width[i - 1], width[i - 1] / width[i]});
    if (faces[i] >= grading.fine.min && faces[i] < grading.fine.max) {
      widest_in_core = std::max(widest_in_core, width[i]);
    }
  }
  EXPECT_LE(largest_jump, grading.growth + 1e-9);
  EXPECT_LE(widest_in_core, grading.spacing + 1e-12);
}

TEST(MeshSpacing, GradingLeavesNoSliverOrJumpAtAnyMargin) {
  for (const double margin : {0.0, 1e-13, 1e-4, 0.02, 0.021, 0.03, 0.05, 0.11, 0.5, 7.0, 1e4}) {
    SCOPED_TRACE(margin);
    expect_graded({{-1 - margin, 24}, {-1, 3}, 0.02, 1.05});
    expect_graded({{-1 - margin, 3 + 2 * margin}, {-1, 3}, 0.02, 1.2});
  }
}

}  // namespace
}  // namespace squall
