// Two columns of the user's data, as a function that expressions may call.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/core/formula.hpp"
#include "solver/case/value_range.hpp"

namespace squall {

// What a table does over a range of its argument.
struct TableBounds {
  ValueRange value{never, -never};
  ValueRange slope{never, -never};
  bool is_continuous = true;
  // For a table of time. A step must land on each sharp corner and jump, and may advance the
  // argument by at most `step`.
  bool has_corner = false;
  bool has_jump = false;
  double step = never;

  void merge(const TableBounds& other);
};

// A shared_ptr must own it, so that each Expression that calls it can share it.
class DataTable : public PiecewiseLinear, public std::enable_shared_from_this<DataTable> {
 public:
  // There is at least one row. No argument is less than the one before it, or comes three times.
  DataTable(std::vector<Knot> rows, std::string fingerprint, std::vector<double> of_spline = {});
  DataTable(const DataTable&) = delete;
  DataTable& operator=(const DataTable&) = delete;

  // The table that an Op::look_up on the host reads.
  static const DataTable& of(const Instruction& call) {
    return static_cast<const DataTable&>(*call.table);
  }

  [[nodiscard]] const std::vector<Knot>& rows() const { return rows_; }
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }
  [[nodiscard]] const std::vector<double>& spline() const { return curvatures_; }
  // For a body's path: a record of samples as a smooth curve between its jumps. A few rows stay.
  [[nodiscard]] std::shared_ptr<const DataTable> smoothed() const;
  // In a time that grows as the logarithm of the number of rows.
  [[nodiscard]] TableBounds bounds(ValueRange arguments) const;

 private:
  // What a row asks of the steps that pass it, as in TableBounds.
  struct Bend {
    double step = never;
    bool is_corner = false;
    bool is_jump = false;  // to the next row
  };

  void find_bends();
  [[nodiscard]] double slope_after(int row) const;
  [[nodiscard]] TableBounds bounds_at(int row) const;

  std::vector<Knot> rows_;
  std::vector<double> curvatures_;
  std::string fingerprint_;
  std::vector<Bend> bends_;  // by row
  // Level 0 has the bounds of each block of rows, and each higher one those of blocks of blocks.
  std::vector<std::vector<TableBounds>> levels_;
};

}  // namespace squall
