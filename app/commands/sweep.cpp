// squall sweep: computes many variants of a case side by side, and gathers one table.
#include <fmt/core.h>

#include <fstream>
#include <iostream>

#include "app/cli/run_options.hpp"
#include "app/cluster/environment.hpp"
#include "app/run/source_check.hpp"
#include "app/sweep/sweep.hpp"
#include "io/sweep/case_table.hpp"
#include "io/sweep/variant.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace {

struct SweepCommand {
  RunOptions run;
  std::vector<std::string> lists;
  std::string table;
  std::string task;
  std::string most_workers;

  [[nodiscard]] ExitCode execute() const {
    Log log(run.console());
    const WallBudget budget(run.max_wall, log);
    const CaseSource source = find_case_and_source(run.case_name);
    const SweepRequest request{source,
                               run.overrides,
                               variants(source),
                               task_share(task),
                               SweepFolder(run.folder_for(source.name)),
                               run.request(budget)};
    const ExitCode code = run_sweep(request, run.device, workers(), log);
    if (!run.quiet && code != ExitCode::stopped_early) {
      std::cout << std::ifstream(request.folder.table()).rdbuf();
    }
    return code;
  }

  [[nodiscard]] std::vector<Variant> variants(const CaseSource& source) const {
    if (lists.empty() == table.empty()) {
      throw InputError("a sweep takes either --vary KEY=A,B,C or --table RUNS.csv");
    }
    return table.empty() ? product_of(lists) : read_case_table(table, source);
  }

  [[nodiscard]] int workers() const {
    constexpr int most = 1024;
    if (most_workers.empty()) return 0;
    const std::int64_t count = whole_number(most_workers).value_or(0);
    if (count >= 1 && count <= most) return static_cast<int>(count);
    throw InputError(
        fmt::format("--workers {}: expected a number from 1 to {}", most_workers, most));
  }
};

}  // namespace

Command sweep_command() {
  const auto given = std::make_shared<SweepCommand>();
  std::vector<Option> all{
      {"--vary", "KEY=A,B,C", "The values of one key; several form a product", &given->lists},
      {"--table", "RUNS.csv", "A column for each key and a row for each case", &given->table},
      {"--task", "I/N", "Take every Nth case from I (default: the Slurm array's share)",
       &given->task},
      {"--workers", "N", "The most cases at once (default: to fill the device)",
       &given->most_workers}};
  for (Option& option : given->run.list()) all.push_back(std::move(option));
  return {"sweep", "Compute many variants of a case at once, into one table", all,
          [given] { return given->execute(); }};
}

}  // namespace squall
