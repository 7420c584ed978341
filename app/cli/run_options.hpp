// The options of `run`, which `sweep` has too.
#pragma once

#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "app/cli/log.hpp"
#include "app/run/run_request.hpp"

namespace squall {

struct RunOptions {
  std::string case_name;
  std::vector<std::string> overrides;
  std::string folder;
  std::string device;
  std::string max_wall;
  bool overwrite = false;
  bool fresh = false;
  bool quiet = false;

  std::vector<Option> list() {
    return {case_option(case_name),
            set_option(overrides),
            {"-o,--output", "DIR", "The folder for the results (default: <case>.out)", &folder},
            device_option(device),
            {"--max-wall", "[D-]HH:MM:SS",
             "Stop with a checkpoint within this time (default: the Slurm job's)", &max_wall},
            {"--overwrite", "", "Replace a run in DIR that cannot take these settings", &overwrite},
            {"--fresh", "", "Start anew, except in a requeued job", &fresh},
            {"-q,--quiet", "", "Print only warnings and errors", &quiet}};
  }

  // The request, with its case and folder still to be filled in.
  [[nodiscard]] RunRequest request(const WallBudget& budget) const {
    return {{}, case_name, {}, overwrite, fresh, budget};
  }
  [[nodiscard]] std::string folder_for(const std::string& name) const {
    return folder.empty() ? name + ".out" : folder;
  }
  [[nodiscard]] Log::Console console() const {
    return quiet ? Log::Console::warnings : Log::Console::everything;
  }
};

}  // namespace squall
