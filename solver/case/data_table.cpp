#include "solver/case/data_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <utility>

#include "solver/case/smoothing_spline.hpp"

namespace squall {
namespace {

using Knot = PiecewiseLinear::Knot;

constexpr int block = 16;
constexpr int few_rows = 16;     // such a table is a formula in pieces, not a record of samples
constexpr int many_rows = 1000;  // enough to tell noise from signal

double slope_between(const Knot& from, const Knot& to) {
  return (to.value - from.value) / (to.argument - from.argument);
}

// The median distance of a row from the line through its neighbours. For white noise it is 0.83
// standard deviations.
double roughness(std::span<const Knot> rows) {
  std::vector<double> distances;
  for (std::size_t n = 1; n + 1 < rows.size(); ++n) {
    const std::array neighbours{rows[n - 1], rows[n + 1]};
    const PiecewiseLinear chord{neighbours.data(), 2};
    distances.push_back(std::abs(rows[n].value - chord(rows[n].argument)));
  }
  const auto middle = distances.begin() + std::ssize(distances) / 2;
  std::ranges::nth_element(distances, middle);
  return *middle;
}

// The height of the features that steps need not resolve: rounding, and the scatter of a record.
double negligible_height(std::span<const Knot> rows, double range) {
  if (rows.size() <= few_rows) return 1e-12 * range;
  const double scatter = rows.size() > many_rows ? 12 * roughness(rows) : 0;
  return std::clamp(scatter, range / 1000, range / 10);
}

// The rows of a polyline that passes within `tolerance` of all. Each of its segments goes on for as
// long as its end lies within the cone of the slopes that suit the rows passed.
std::vector<int> outline(std::span<const Knot> rows, double tolerance) {
  std::vector<int> kept{0};
  ValueRange cone = any_value;
  const auto keep = [&](int row) {
    if (row != kept.back()) kept.push_back(row);
    cone = any_value;
  };
  for (int n = 1; n < std::ssize(rows); ++n) {
    if (rows[n].argument == rows[n - 1].argument) {
      if (std::abs(rows[n].value - rows[n - 1].value) <= tolerance) continue;
      keep(n - 1);
      keep(n);
      continue;
    }
    const auto slope_to = [&](double shift) {
      return slope_between(rows[kept.back()], {rows[n].argument, rows[n].value + shift});
    };
    if (slope_to(0) < cone.min || slope_to(0) > cone.max) keep(n - 1);
    cone = {std::max(cone.min, slope_to(-tolerance)), std::min(cone.max, slope_to(tolerance))};
  }
  if (rows.back().argument > rows[kept.back()].argument) keep(static_cast<int>(rows.size()) - 1);
  return kept;
}

}  // namespace

void TableBounds::merge(const TableBounds& other) {
  value = {std::min(value.min, other.value.min), std::max(value.max, other.value.max)};
  slope = {std::min(slope.min, other.slope.min), std::max(slope.max, other.slope.max)};
  is_continuous = is_continuous && other.is_continuous;
  has_corner = has_corner || other.has_corner;
  has_jump = has_jump || other.has_jump;
  step = std::min(step, other.step);
}

DataTable::DataTable(std::vector<Knot> rows, std::string fingerprint, std::vector<double> of_spline)
    : rows_(std::move(rows)),
      curvatures_(std::move(of_spline)),
      fingerprint_(std::move(fingerprint)),
      bends_(rows_.size()) {
  knots = rows_.data();
  count = static_cast<int>(rows_.size());
  find_bends();
  if (!curvatures_.empty()) {
    curvatures = curvatures_.data();
    bends_.front().is_corner = bends_.back().is_corner = true;  // where the body starts and stops
  }
  for (int items = count; items >= block; items /= block) {
    std::vector<TableBounds> level(items / block);
    for (int n = 0; n < items / block * block; ++n) {
      level[n / block].merge(levels_.empty() ? bounds_at(n) : levels_.back()[n]);
    }
    levels_.push_back(std::move(level));
  }
}

std::shared_ptr<const DataTable> DataTable::smoothed() const {
  if (count <= few_rows) return shared_from_this();
  std::vector<Knot> rows = rows_;
  std::vector<double> found;
  for (auto first = rows.begin(); first != rows.end();) {
    auto end = std::ranges::adjacent_find(first, rows.end(), {}, &Knot::argument);
    if (end != rows.end()) ++end;
    std::ranges::copy(fit_smoothing_spline({first, end}), std::back_inserter(found));
    first = end;
  }
  return std::make_shared<DataTable>(std::move(rows), fingerprint_, std::move(found));
}

// A step h across a change of slope s departs from the table by up to s h / 4. That is held to 1%
// of the table's range, as 16 steps to a period do for a sine, with one to four steps to a segment.
void DataTable::find_bends() {
  const auto [lowest, highest] = std::ranges::minmax(rows_, {}, &Knot::value);
  const double range = highest.value - lowest.value;
  const std::vector<int> kept = outline(rows_, negligible_height(rows_, range));
  for (std::size_t n = 0; n < kept.size(); ++n) {
    const Knot& own = rows_[kept[n]];
    const Knot before = n > 0 ? rows_[kept[n - 1]] : Knot{-never, own.value};
    const Knot after = n + 1 < kept.size() ? rows_[kept[n + 1]] : Knot{never, own.value};
    Bend& bend = bends_[kept[n]];
    bend.is_jump = after.argument == own.argument;
    const double segment = std::min(own.argument - before.argument, after.argument - own.argument);
    if (segment == 0) continue;
    const double turn = std::abs(slope_between(own, after) - slope_between(before, own));
    if (!(turn > 0)) continue;
    bend.is_corner = count <= few_rows;
    if (!bend.is_corner) bend.step = std::clamp(0.04 * range / turn, segment / 4, segment);
  }
}

// A jump too small to land on counts as spread over its neighbours.
double DataTable::slope_after(int row) const {
  if (row < 0 || row + 1 == count || bends_[row].is_jump) return 0;
  if (rows_[row].argument < rows_[row + 1].argument)
    return slope_between(rows_[row], rows_[row + 1]);
  const double width =
      rows_[std::min(row + 2, count - 1)].argument - rows_[std::max(row - 1, 0)].argument;
  return width > 0 ? (rows_[row + 1].value - rows_[row].value) / width : 0;
}

TableBounds DataTable::bounds_at(int row) const {
  const Knot& own = rows_[row];
  const double slope = slope_after(row);
  return {.value = {own.value, own.value},
          .slope = {slope, slope},
          .is_continuous = row + 1 == count || rows_[row + 1].argument > own.argument,
          .has_corner = bends_[row].is_corner,
          .has_jump = bends_[row].is_jump,
          .step = bends_[row].step};
}

TableBounds DataTable::bounds(ValueRange arguments) const {
  if (!(arguments.min <= arguments.max)) arguments = any_value;
  int first = knots_up_to(arguments.min);
  int end = knots_up_to(arguments.max);
  const auto [lowest, highest] = std::minmax({(*this)(arguments.min), (*this)(arguments.max)});
  const double slope = slope_after(first - 1);
  TableBounds result{.value = {lowest, highest}, .slope = {slope, slope}};
  // Each level gives what the whole blocks of the next leave over at either end.
  for (int level = -1; first < end; ++level, first /= block, end /= block) {
    const auto add = [&](int n) { result.merge(level < 0 ? bounds_at(n) : levels_[level][n]); };
    while (first < end && first % block != 0) add(first++);
    while (first < end && end % block != 0) add(--end);
  }
  return result;
}

}  // namespace squall
