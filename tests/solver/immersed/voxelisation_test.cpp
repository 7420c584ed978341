// What the grid sees of the simple shapes, against their exact geometry.
#include <map>

#include "tests/support/geometry.hpp"

namespace squall::test {
namespace {

constexpr auto ball = "body.a={shape='sphere', center=[0.47, 0.52, 0.51], radius=0.3}";
constexpr auto disc = "body.a={shape='cylinder', center=[0.47, 0.52], radius=0.3}";

TEST(Voxelisation, GivesTheVolumeAndAreaOfRoundBodies) {
  for (const int n : {24, 48}) {
    const double h = 1.0 / n;
    const VoxelisedBodies sphere = voxelised(unit_box(3, n, stretched(3, {ball})));
    EXPECT_NEAR(sphere.volume, 4 * pi * 0.027 / 3, 0.5 * h * h);
    EXPECT_NEAR(area_of(sphere), 4 * pi * 0.09, 4 * h * h);
  }
  for (const int n : {32, 128, 512}) {
    const double h = 1.0 / n;
    const VoxelisedBodies circle = voxelised(unit_box(2, n, stretched(2, {disc})));
    EXPECT_NEAR(circle.volume, pi * 0.09, 2 * h * std::sqrt(h) / 4);
    EXPECT_NEAR(area_of(circle), 2 * pi * 0.3, 4 * h * std::sqrt(h));
  }
}

// Grid lines touch the first circle, and cut caps of less than a cell off the others.
TEST(Voxelisation, GrazingLinesTakeNoAreaAway) {
  for (const int n : {12, 20, 40}) {
    const double tolerance = n > 12 ? 0.03 : 0.05;  // the midpoint rule is 4% high on 6 cells
    for (const double radius : {0.25, 0.2501, 0.251}) {
      const std::string size = ", radius=" + std::to_string(radius) + "}";
      const Case circle = unit_box(2, n, {"body.a={shape='sphere', center=[0.5, 0.5]" + size});
      EXPECT_NEAR(area_of(voxelised(circle)) / (2 * pi * radius), 1, tolerance) << n << size;
      const Case sphere = unit_box(3, n, {"body.a={shape='sphere', center=[0.5, 0.5, 0.5]" + size});
      EXPECT_NEAR(area_of(voxelised(sphere)) / (4 * pi * radius * radius), 1, tolerance)
          << n << size;
    }
  }
}

TEST(Voxelisation, GivesTheVolumeOfCylindersAlongEachAxis) {
  for (const std::string axis : axis_names) {
    const std::string body =
        "body.a={shape='cylinder', center=[0.5, 0.5, 0.5], radius=0.3, axis='" + axis + "'}";
    const VoxelisedBodies endless = voxelised(unit_box(3, 32, stretched(3, {body})));
    EXPECT_NEAR(endless.volume / (pi * 0.09), 1, 0.005);
    EXPECT_NEAR(area_of(endless) / (2 * pi * 0.3), 1, 0.01);
    const VoxelisedBodies cut =
        voxelised(unit_box(3, 32, stretched(3, {body, "body.a.length=0.43"})));
    EXPECT_NEAR(cut.volume / (pi * 0.09 * 0.43), 1, 0.01);
  }
}

// The distance to the fluid's side of a plane, at a centre or as its mean over a face.
double wall_distance(const Mesh& mesh, const Index& cell, int face) {
  constexpr Point slope{0.3, 0.8, -0.5};
  const int samples = face < 0 ? 1 : 40;
  double sum = 0;
  for (int n = 0; n < samples * samples; ++n) {
    Point at = position_of(mesh, cell, face);
    for (int across = 1; across < 3 && face >= 0; ++across) {
      const int a = (face + across) % 3;
      const int sample = across == 1 ? n % samples : n / samples;
      at[a] =
          std::lerp(mesh.faces[a][cell[a]], mesh.faces[a][cell[a] + 1], (sample + 0.5) / samples);
    }
    sum += std::max(slope[0] * at[0] + slope[1] * at[1] + slope[2] * at[2] - 0.31, 0.0);
  }
  return sum / (samples * samples);
}

double plain_laplacian(const Mesh& mesh, const Index& cell, int face) {
  double laplacian = 0;
  for (int link = 0; link < 6; ++link) {
    const int axis = link / 2;
    const Index next = shifted(cell, axis, link % 2 == 0 ? -1 : 1);
    laplacian +=
        (wall_distance(mesh, next, face) - wall_distance(mesh, cell, face)) /
        std::abs(position_of(mesh, next, face)[axis] - position_of(mesh, cell, face)[axis]) /
        (mesh.faces[axis][cell[axis] + 1] - mesh.faces[axis][cell[axis]]);
  }
  return laplacian;
}

// Counts the points that it could check.
int expect_exact_laplacian(const Case& setup, int point) {
  const Axes axes(setup);
  const int face = point == centre_point ? -1 : axes.user[point];
  int checked = 0;
  for (const BodyCell& listed : voxelised(setup).cells) {
    const Index cell = axes.to_user(listed.cell);
    if (std::ranges::min(cell) < 7 || std::ranges::max(cell) > 13) continue;
    const double value = wall_distance(setup.mesh, cell, face);
    EXPECT_TRUE(listed.is_solid(point) ? value < 1e-4 : value > 0);
    if (listed.is_solid(point)) continue;
    // The terms are about 20, and the means are sampled.
    EXPECT_NEAR(plain_laplacian(setup.mesh, cell, face), listed.wall_coefficient[point] * value,
                face < 0 ? 1e-4 : 0.05);
    checked += listed.wall_coefficient[point] > 0 ? 1 : 0;
  }
  return checked;
}

// A field that is linear and vanishes on a plane wall has no Laplacian. With 0 at the solid points,
// the plain stencil less wall_coefficient times the value must find that.
TEST(Voxelisation, WallCoefficientsMakeTheLaplacianExactAtAnInclinedWall) {
  const std::string wall = "body.a.distance=0.3*x + 0.8*y - 0.5*z - 0.31";
  int checked = expect_exact_laplacian(unit_box(3, 20, stretched(3, {wall})), centre_point);
  // A face takes its neighbours to be of its own size.
  for (int point = 0; point < 4; ++point) {
    checked += expect_exact_laplacian(unit_box(3, 20, {wall}), point);
  }
  EXPECT_GT(checked, 200);
}

TEST(Voxelisation, ABoxOnGridPlanesIsExact) {
  const Case setup = unit_box(2, 10, {"body.a={shape='box', min=[0.3, 0.2], max=[0.7, 0.5]}"});
  const Axes axes(setup);
  const VoxelisedBodies bodies = voxelised(setup);
  EXPECT_NEAR(bodies.volume, 0.12, 1e-12);
  EXPECT_NEAR(area_of(bodies), 1.4, 1e-6);
  std::map<Index, BodyCell> cells;
  for (const BodyCell& cell : bodies.cells) cells[axes.to_user(cell.cell)] = cell;
  EXPECT_EQ(std::ranges::count_if(bodies.cells, [](auto& c) { return c.is_dry(centre_point); }),
            12);
  const BodyCell& above = cells.at({4, 5, 0});
  const int x = axes.internal[0];
  const int y = axes.internal[1];
  EXPECT_TRUE(above.is_solid(y));
  EXPECT_EQ(above.blocked, 1 << 2 * y);
  EXPECT_EQ(above.dry, 1 << y);
  EXPECT_NEAR(above.wall_coefficient[x], (1 / 0.05 - 1 / 0.1) / 0.1, 1e-4);
  EXPECT_NEAR(above.wall_coefficient[centre_point], 100, 1e-4);
}

TEST(Voxelisation, AnExpressionGivesWhatTheShapeGives) {
  const std::string squares = "(x-0.47)^2 + (y-0.52)^2";
  expect_same_cells(
      voxelised(unit_box(2, 40, stretched(2, {disc}))),
      voxelised(unit_box(2, 40, stretched(2, {"body.a.distance=" + squares + "-0.09"}))), 1e-5);
  const std::string distance = "body.a.distance=sqrt(" + squares + " + (z-0.51)^2) - 0.3";
  expect_same_cells(voxelised(unit_box(3, 16, {ball})), voxelised(unit_box(3, 16, {distance})),
                    1e-5);
}

TEST(Voxelisation, AnExpressionIsFoundOnAMeshWithASliverOfACell) {
  const std::string mesh = "mesh.x={faces=[0,1e-30,0.2,0.4,0.6,0.8,1]}";
  const std::string distance = "body.a.distance=hypot(x-0.47, y-0.52) - 0.3";
  expect_same_cells(voxelised(unit_box(2, 8, {mesh, disc})),
                    voxelised(unit_box(2, 8, {mesh, distance})), 1e-5);
}

TEST(Voxelisation, SlabsMakeUpTheWhole) {
  for (const std::string kind : {"wall", "periodic"}) {
    const Case setup = unit_box(3, 17,
                                {"boundary.z=" + kind, "mesh.z.map=s*(1+s)/2", ball,
                                 "body.b={shape='sphere', center=[0.2,0.2,0.03], radius=0.17}"});
    const Axes axes(setup);
    for (const int ranks : {2, 3, 8}) {
      VoxelisedBodies joined;
      for (int rank = 0; rank < ranks; ++rank) {
        const Slab slab(axes, rank, ranks);
        VoxelisedBodies part = voxelise_bodies(setup, axes, slab);
        for (BodyCell& cell : part.cells) cell.cell[slab_axis] += slab.first;
        joined.cells.insert(joined.cells.end(), part.cells.begin(), part.cells.end());
        joined.volume += part.volume;
      }
      expect_same_cells(joined, voxelised(setup), 0);
      EXPECT_EQ(area_of(joined, 1), area_of(voxelised(setup), 1));
    }
  }
}

TEST(Voxelisation, SlabsShareOutTheAreaBesideGrazingLines) {
  const Case setup = unit_box(2, 12, {"body.a={shape='sphere', center=[0.5, 0.5], radius=0.25}"});
  const Axes axes(setup);
  for (const int ranks : {2, 3, 4, 6}) {
    double area = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      area += area_of(voxelise_bodies(setup, axes, Slab(axes, rank, ranks)));
    }
    EXPECT_NEAR(area, area_of(voxelised(setup)), 1e-12) << ranks;
  }
}

TEST(Voxelisation, TheSizeOfTheListsIsExactOnSmallMeshesAndCloseOnLargeOnes) {
  for (const auto& [cells, tolerance] : {std::pair(32, 0.0), std::pair(96, 0.02)}) {
    const Case setup = unit_box(3, cells, {ball});
    const std::vector<BodyCell> listed = voxelised(setup).cells;
    const auto bytes =
        static_cast<double>(listed.size() * sizeof(BodyCell) +
                            sort_by_body(listed, 1)[0].size() * sizeof(std::int64_t));
    const Axes axes(setup);
    EXPECT_NEAR(body_list_bytes(setup, axes, Slab(axes, 0, 1)), bytes, tolerance * bytes);
  }
}

TEST(Voxelisation, AJumpWithinADistanceIsNoWall) {
  const auto cells_of = [](const std::string& distance) {
    return voxelised(unit_box(2, 40, {"body.a.distance=" + distance})).cells.size();
  };
  const std::size_t two_bars = cells_of("abs(abs(y - 0.5) - 0.25) - 0.06");
  EXPECT_EQ(cells_of("abs(remainder(y - 0.25, 0.5)) - 0.06"), two_bars);
  EXPECT_EQ(cells_of("abs(y - 0.25 - floor(2*y)/2) - 0.06"), two_bars);
  // cos(2 atan2(y, x)) = (x^2 - y^2) / r^2
  EXPECT_EQ(cells_of("hypot(x - 0.5, y - 0.5) - 0.2 + 0.1*cos(2*atan2(y - 0.5, x - 0.5))"),
            cells_of("hypot(x - 0.5, y - 0.5) - 0.2 + "
                     "0.1*min(1, 2*(x - 0.5)^2/max(1e-30, (x - 0.5)^2 + (y - 0.5)^2) - 1)"));
}

TEST(Voxelisation, ABodyComesBackAcrossPeriodicFaces) {
  const auto in_periodic_box = [](const std::string& body) {
    return voxelised(unit_box(2, 20, {"boundary.x=periodic", "boundary.y=periodic", body}));
  };
  const VoxelisedBodies middle =
      in_periodic_box("body.a={shape='cylinder', center=[0.52, 0.46], radius=0.23}");
  for (const char* body : {"body.a={shape='cylinder', center=[0.02, 0.96], radius=0.23}",
                           "body.a.distance=hypot(x - 0.02, y - 0.96) - 0.23"}) {
    VoxelisedBodies corner = in_periodic_box(body);
    for (BodyCell& cell : corner.cells) {
      for (const int d : {0, 2}) cell.cell[d] = (cell.cell[d] + 10) % 20;
    }
    std::ranges::sort(corner.cells, {}, [](auto& c) { return std::pair(c.cell[2], c.cell[0]); });
    expect_same_cells(middle, corner, 1e-5);
    EXPECT_NEAR(area_of(corner), area_of(middle), 1e-4);
  }
}

TEST(Voxelisation, ABodyAsLongAsThePeriodHasNoEndFaces) {
  for (const char* body :
       {"body.a={shape='box', min=[0, 0], max=[1, 0.33]}",
        "body.a={shape='box', min=[-5, -1], max=[5, 0.33]}", "body.a.distance=y - 0.33"}) {
    const VoxelisedBodies floor = voxelised(unit_box(2, 10, {"boundary.x=periodic", body}));
    EXPECT_NEAR(floor.volume, 0.33, 1e-10) << body;
    EXPECT_NEAR(area_of(floor), 1, 1e-6) << body;
  }
}

TEST(Voxelisation, WallsCutABodyOff) {
  const VoxelisedBodies half =
      voxelised(unit_box(3, 32, {"body.a={shape='sphere', center=[0.5, 0, 0.5], radius=0.3}"}));
  EXPECT_NEAR(half.volume / (2 * pi * 0.027 / 3), 1, 0.005);
  EXPECT_NEAR(area_of(half) / (2 * pi * 0.09), 1, 0.005);
}

TEST(Voxelisation, OverlappingBodiesCountOnce) {
  const VoxelisedBodies both =
      voxelised(unit_box(2, 100,
                         {"body.a={shape='box', min=[0.2,0.2], max=[0.6,0.6]}",
                          "body.b={shape='box', min=[0.4,0.3], max=[0.8,0.5]}"}));
  EXPECT_NEAR(both.volume, 0.2, 1e-10);
  EXPECT_NEAR(area_of(both, 0) + area_of(both, 1), 2, 1e-6);
  // The two cells that touch both bodies go to one of them.
  EXPECT_NEAR(area_of(both, 1), 0.6, 0.0201);
}

TEST(Voxelisation, NoPlateIsTooThinToBeTight) {
  EXPECT_TRUE(corners_are_joined(unit_box(3, 12, {ball})));
  for (const std::string thickness : {"1e-6", "0.005", "0.02", "0.04", "0.07"}) {
    for (const std::string plane : {"x - 0.51", "x + y + z - 1.5", "0.2*x + 0.9*y + 0.4*z - 0.7"}) {
      const std::string body = ("body.a.distance=abs(" + plane + ") - ").append(thickness);
      EXPECT_FALSE(corners_are_joined(unit_box(3, 12, {body}))) << body;
      EXPECT_FALSE(corners_are_joined(unit_box(3, 12, stretched(3, {body})))) << body;
    }
  }
  EXPECT_FALSE(
      corners_are_joined(unit_box(2, 12, {"body.a={shape='box', min=[0.52, 0], max=[0.52, 1]}"})));
}

}  // namespace
}  // namespace squall::test
