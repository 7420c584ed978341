// The options that several commands share.
#pragma once

#include <string>
#include <vector>

#include "app/cli/command.hpp"

namespace squall {

// Pass the first two to load_case(), and the last to open_device().

inline Option case_option(std::string& file_or_name, bool required = true) {
  return {"CASE", "", "A TOML file, or the name of a built-in case", &file_or_name, required};
}

inline Option set_option(std::vector<std::string>& overrides) {
  return {"--set", "KEY=VALUE", "Change a setting of the case, such as mesh.x.cells=512",
          &overrides};
}

inline Option device_option(std::string& choice) {
  choice = "auto";
  return {"--device", "auto|gpu|gpu:N|cpu", "Where to compute (default: a GPU if there is one)",
          &choice};
}

}  // namespace squall
