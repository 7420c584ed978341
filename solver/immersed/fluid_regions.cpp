#include "solver/immersed/fluid_regions.hpp"

#include <algorithm>

#include "solver/geometry/parallel.hpp"

namespace squall {

FluidRegions::FluidRegions(const Case& setup) : setup_(setup), scene_(setup) {
  const Mesh& mesh = setup.mesh;
  for (int axis = 0; axis < 3; ++axis) {
    centres_[axis] = axis < mesh.dimensions ? mesh.centres(axis) : std::vector{0.0};
    if (mesh.cells(axis) > mesh.cells(along_)) along_ = axis;
  }
  across_ = {(along_ + 1) % 3, (along_ + 2) % 3};

  const std::int64_t lines = mesh.cell_count() / mesh.cells(along_);
  constexpr std::int64_t batch = 1 << 14;
  for (std::int64_t first = 0; first < lines; first += batch) {
    std::vector<std::vector<Stretch>> found(std::min(batch, lines - first));
    in_parallel(std::ssize(found), [&](std::int64_t n) { found[n] = cut(first + n); });
    for (const std::vector<Stretch>& line : found) {
      for (const Stretch& one : line) {
        stretches_.push_back({one.first, one.end, std::ssize(stretches_)});
      }
      starts_.push_back(std::ssize(stretches_));
    }
  }
  for (std::int64_t line = 0; line < lines; ++line) {
    if (setup.is_periodic(along_)) join_ends(line);
    for (const int axis : across_) join_next_line(line, axis);
  }
}

std::optional<std::int64_t> FluidRegions::region(const Index& cell) {
  const std::int64_t line = line_of(cell);
  for (std::int64_t n = starts_[line]; n < starts_[line + 1]; ++n) {
    if (stretches_[n].first <= cell[along_] && cell[along_] < stretches_[n].end) return root(n);
  }
  return std::nullopt;
}

Point FluidRegions::centre(const Index& cell) const {
  return {centres_[0][cell[0]], centres_[1][cell[1]], centres_[2][cell[2]]};
}

bool FluidRegions::is_clear(const Index& cell, int axis, double from, double to) const {
  const double low = std::min(from, to);
  const double high = std::max(from, to);
  return !scene_.reaches(axis, low, high) ||
         std::ranges::none_of(scene_.pieces(axis, centre(cell)), [&](const Piece& piece) {
           return piece.enter.at <= high && piece.leave.at >= low;
         });
}

std::int64_t FluidRegions::line_of(const Index& cell) const {
  return cell[across_[0]] + cell[across_[1]] * std::ssize(centres_[across_[0]]);
}

Index FluidRegions::cell_of(std::int64_t line, int along) const {
  const std::int64_t row = std::ssize(centres_[across_[0]]);
  Index cell{};
  cell[along_] = along;
  cell[across_[0]] = static_cast<int>(line % row);
  cell[across_[1]] = static_cast<int>(line / row);
  return cell;
}

std::vector<FluidRegions::Stretch> FluidRegions::cut(std::int64_t line) const {
  const std::vector<double>& centres = centres_[along_];
  const auto index = [&](auto place) { return static_cast<int>(place - centres.begin()); };
  std::vector<Stretch> stretches;
  int first = 0;
  const auto end_at = [&](int end) {
    if (first < end) stretches.push_back({first, end});
  };
  for (const Piece& piece : scene_.pieces(along_, centre(cell_of(line, 0)))) {
    end_at(index(std::ranges::lower_bound(centres, piece.enter.at)));
    first = index(std::ranges::upper_bound(centres, piece.leave.at));
  }
  end_at(index(centres.end()));
  return stretches;
}

// To the next cell along the axis, or its periodic image.
bool FluidRegions::leads_on(const Index& cell, int axis) const {
  const std::vector<double>& centres = centres_[axis];
  const int i = cell[axis];
  const bool wraps = i + 1 == std::ssize(centres);
  return is_clear(cell, axis, centres[i],
                  wraps ? centres.front() + setup_.mesh.length(axis) : centres[i + 1]);
}

std::int64_t FluidRegions::root(std::int64_t stretch) {
  while (stretches_[stretch].parent != stretch) {
    std::int64_t& parent = stretches_[stretch].parent;
    stretch = parent = stretches_[parent].parent;
  }
  return stretch;
}

void FluidRegions::join_ends(std::int64_t line) {
  const Index last = cell_of(line, setup_.mesh.cells(along_) - 1);
  const auto below = region(last);
  const auto above = region(cell_of(line, 0));
  if (below && above && below != above && leads_on(last, along_)) {
    stretches_[*above].parent = *below;
  }
}

void FluidRegions::join_next_line(std::int64_t line, int axis) {
  Index beside = shifted(cell_of(line, 0), axis, 1);
  if (beside[axis] == setup_.mesh.cells(axis)) {
    if (!setup_.is_periodic(axis)) return;
    beside[axis] = 0;
  }
  const std::int64_t next = line_of(beside);
  std::int64_t a = starts_[line];
  std::int64_t b = starts_[next];
  while (a < starts_[line + 1] && b < starts_[next + 1]) {
    const int end = std::min(stretches_[a].end, stretches_[b].end);
    int i = std::max(stretches_[a].first, stretches_[b].first);
    for (; i < end && root(a) != root(b); ++i) {
      if (leads_on(cell_of(line, i), axis)) stretches_[root(b)].parent = root(a);
    }
    ++(stretches_[a].end == end ? a : b);
  }
}

}  // namespace squall
