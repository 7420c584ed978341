// How the GPU's threads share out their work, which needs no GPU to check.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "kernels/gpu/launch_grid.hpp"
#include "kernels/gpu/stage/tiles.hpp"
#include "kernels/gpu/tridiagonal/blocks.hpp"

namespace squall::gpu {
namespace {

std::map<std::pair<Index, int>, int> visits(const Region& region) {
  std::map<std::pair<Index, int>, int> seen;
  const LaunchGrid launch_grid(region);
  for (unsigned block = 0; block < launch_grid.blocks(); ++block) {
    for (int thread = 0; thread < LaunchGrid::threads; ++thread) {
      launch_grid.locate(block, thread, [&](const Index& cell, int box) { ++seen[{cell, box}]; });
    }
  }
  return seen;
}

TEST(LaunchGrid, VisitsEachCellOfEachBoxOnce) {
  Region region(Box{{-2, -2, -2}, {67, 5, 1}});
  region.add({});
  region.add({{70, 0, 3}, {71, 300, 5}});
  region.add({{0, 0, 0}, {1, 1, 257}});
  std::map<std::pair<Index, int>, int> expected;
  for (int n = 0; n < region.count; ++n) {
    const Box& box = region.boxes[n];
    for (std::int64_t place = 0; place < volume(box.extent()); ++place) {
      const Index at = unflatten(place, box.extent());
      expected[{{box.low[0] + at[0], box.low[1] + at[1], box.low[2] + at[2]}, n}] = 1;
    }
  }
  EXPECT_EQ(visits(region), expected);
}

TEST(LaunchGrid, NumbersTheItemsOfAList) {
  for (const int count : {0, 1, 1023, 1024, 2500}) {
    std::set<std::int64_t> items;
    for (const auto& visit : visits(List{count}.region()))
      items.insert(List::item(visit.first.first));
    ASSERT_EQ(std::ssize(items), count);
    EXPECT_TRUE(items.empty() || *items.rbegin() == count - 1);
  }
}

template <class Shape>
class Tiles : public testing::Test {};
using Shapes =
    testing::Types<Tile2d<float>, Tile2d<double>, WideTile<double>, SmallTile<float>,
                   SmallTile<double>, LargeTile<float>, LargeTile<double>,
                   SmallTile<double, ExtraField::scalar>, Radius2Tile2d<double>, Radius2Tile<float>,
                   TallRadius2Tile<double>, NarrowRadius2Tile<double>, DampedEddyTile<double>,
                   DampedEddyTile<float>>;
TYPED_TEST_SUITE(Tiles, Shapes);

TYPED_TEST(Tiles, CopiesFillThePlaneAndTheHaloSurroundsTheTile) {
  using Shape = TypeParam;
  for (int n = 0; n < Shape::copies; ++n) {
    const Index cell = Shape::copied_cell(n);
    EXPECT_EQ(Shape::place(cell[0], cell[1]), n * Shape::copy_length);
  }
  std::set<Index> halo;
  for (int n = 0; n < Shape::halo_cells; ++n) halo.insert(Shape::halo_cell(n));
  const int rows = Shape::is_2d ? 0 : Shape::radius;
  for (int j = -rows; j < Shape::height + rows; ++j) {
    for (int i = -Shape::radius; i < Shape::width + Shape::radius; ++i) {
      const bool inside = i >= 0 && i < Shape::width && j >= 0 && j < Shape::height;
      EXPECT_NE(halo.contains({i, j, 0}), inside);
    }
  }
}

constexpr Card h100{132, 227 << 10};

void expect_to_cover(const Marches& marches, const Index& cells) {
  EXPECT_LE(marches.extent[2], longest_march);
  // Distinct marches that each end where the next starts cannot overlap, so their cells must add
  // up.
  std::set<Index> corners;
  std::int64_t covered = 0;
  for (unsigned block = 0; block < marches.blocks(); ++block) {
    const Index corner = marches.corner(block);
    const int end = marches.end_plane(corner[2]);
    for (int k = corner[2] + 1; k < cells[2] && k <= end; ++k)
      ASSERT_EQ(marches.starts_at(k), k == end);
    Index inside{0, 0, end - corner[2]};
    for (int d = 0; d < 2; ++d) {
      ASSERT_EQ(corner[d] % marches.extent[d], 0);
      inside[d] = std::min(marches.extent[d], cells[d] - corner[d]);
    }
    ASSERT_GT(std::ranges::min(inside), 0) << "block " << block << " has no cells";
    ASSERT_TRUE(corners.insert(corner).second);
    covered += volume(inside);
  }
  EXPECT_EQ(covered, volume(cells));
}

TYPED_TEST(Tiles, MarchesCoverTheSlabWithNoneToSpare) {
  for (const Index& cells :
       std::vector<Index>{{1, 1, 1}, {3, 3, 9}, {21, 22, 97}, {512, 512, 512}, {24, 1, 70001}}) {
    for (const bool wants_rims : {false, true})
      expect_to_cover(Marches::of<TypeParam>(cells, h100, wants_rims), cells);
  }
}

// The limits are those of the CUDA programming guide's table of compute capabilities.
TEST(SharedMemory, HoldsTwoLargeTilesOnlyOnTheLargestCards) {
  constexpr int a100 = 163 << 10;
  constexpr int rtx_4090 = 99 << 10;
  EXPECT_EQ(resident_blocks<LargeTile<double>>(h100.shared_bytes), 2);
  EXPECT_EQ(resident_blocks<LargeTile<double>>(a100), 1);
  EXPECT_EQ(resident_blocks<SmallTile<double>>(a100), 2);
  EXPECT_EQ(resident_blocks<LargeTile<float>>(rtx_4090), 1);
  EXPECT_EQ(resident_blocks<LargeTile<double>>(shared_bytes_of_oldest_card), 0);
}

TEST(SharedMemory, FitsTheOldestCard) {
  EXPECT_TRUE((fits<SmallTile<double, ExtraField::eddy_viscosity>>(shared_bytes_of_oldest_card)));
  EXPECT_TRUE(fits<Tile2d<double>>(shared_bytes_of_oldest_card));
  for (int rows = 1; rows < 3000; ++rows) {
    const LineBlock<double, 16> block(rows_per_partition(rows, true), shared_bytes_of_oldest_card);
    ASSERT_GT(block.columns, 0) << rows;
    ASSERT_LE(block.threads(), line_threads) << rows;
    ASSERT_LE(block.shared_bytes(), shared_bytes_of_oldest_card) << rows;
  }
}

}  // namespace
}  // namespace squall::gpu
