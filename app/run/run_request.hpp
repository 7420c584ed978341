// What the user asks of one run.
#pragma once

#include <filesystem>

#include "app/run/wall_budget.hpp"
#include "io/case/case_file.hpp"

namespace squall {

struct RunRequest {
  LoadedCase loaded;
  std::filesystem::path case_file;  // CASE as it was given; a built-in name is no file
  std::filesystem::path folder;
  bool overwrite = false;
  bool fresh = false;
  WallBudget budget;
};

}  // namespace squall
