// The folder of a sweep: a run folder for each case, sweep.json that lists them, and sweep.csv.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/sweep/variant.hpp"

namespace squall {

// The columns are directory, the varied keys, status, and then the results.
struct SweepTable {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;  // a cell is empty where a case has no such value
  std::size_t status_column = 0;
};

class SweepFolder {
 public:
  explicit SweepFolder(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path list() const { return root_ / "sweep.json"; }
  [[nodiscard]] std::filesystem::path table() const { return root_ / "sweep.csv"; }
  [[nodiscard]] std::filesystem::path log() const { return root_ / "sweep.log"; }
  [[nodiscard]] std::filesystem::path of(const Variant& variant) const {
    return root_ / variant.directory();
  }

  // None if Squall has written no list here.
  [[nodiscard]] std::optional<std::vector<Variant>> read_list() const;
  void write_list(std::span<const Variant> variants) const;

  // The table, from the cases' present summaries. A case with none is "pending".
  [[nodiscard]] SweepTable gather(std::span<const Variant> variants) const;
  // Any number of processes may write the table at once; the file that stays holds the results of
  // all.
  void write_table(std::span<const Variant> variants) const;

 private:
  std::filesystem::path root_;
};

}  // namespace squall
