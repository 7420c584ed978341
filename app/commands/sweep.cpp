// squall sweep: computes many variants of a case side by side, and gathers one table.
#include <fmt/core.h>

#include <fstream>
#include <iostream>

#include "app/cli/run_options.hpp"
#include "app/cluster/environment.hpp"
#include "app/run/source_check.hpp"
#include "app/sweep/run_sweep.hpp"
#include "io/sweep/case_table.hpp"
#include "io/sweep/vary.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace {

class SweepCommand : public Command {
 public:
  SweepCommand() : Command("sweep", "Compute many variants of a case at once, into one table") {}

  std::vector<Option> options() override {
    std::vector<Option> all{
        {"--vary", "KEY=A,B,C", "The values of one key; several form a product", &lists_},
        {"--table", "RUNS.csv", "A column for each key and a row for each case", &table_},
        {"--task", "I/N", "Take every Nth case from I (default: the Slurm array's share)", &task_},
        {"--workers", "N", "The most cases at once (default: to fill the device)", &workers_}};
    for (Option& option : run_.list()) all.push_back(std::move(option));
    return all;
  }

  ExitCode execute() override {
    Log log(run_.console());
    const WallBudget budget(run_.max_wall, log);
    const CaseSource source = find_case_and_source(run_.case_name);
    const SweepRequest request{source,
                               run_.overrides,
                               variants(source),
                               task_share(task_),
                               SweepFolder(run_.folder_for(source.name)),
                               run_.request(budget)};
    const ExitCode code = run_sweep(request, run_.device, workers(), log);
    if (!run_.quiet && code != ExitCode::stopped_early) {
      std::cout << std::ifstream(request.folder.table()).rdbuf();
    }
    return code;
  }

 private:
  [[nodiscard]] std::vector<Variant> variants(const CaseSource& source) const {
    if (lists_.empty() == table_.empty()) {
      throw InputError("a sweep takes either --vary KEY=A,B,C or --table RUNS.csv");
    }
    return table_.empty() ? product_of(lists_) : read_case_table(table_, source);
  }

  [[nodiscard]] int workers() const {
    constexpr int most = 1024;
    if (workers_.empty()) return 0;
    const std::int64_t count = whole_number(workers_).value_or(0);
    if (count >= 1 && count <= most) return static_cast<int>(count);
    throw InputError(fmt::format("--workers {}: expected a number from 1 to {}", workers_, most));
  }

  RunOptions run_;
  std::vector<std::string> lists_;
  std::string table_;
  std::string task_;
  std::string workers_;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace squall
