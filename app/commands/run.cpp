// squall run: computes a case, or continues it.
#include <fmt/core.h>

#include "app/cli/run_options.hpp"
#include "app/cli/version.hpp"
#include "app/cluster/device_choice.hpp"
#include "app/cluster/launch.hpp"
#include "app/cluster/signals.hpp"
#include "app/run/run_case.hpp"
#include "app/run/source_check.hpp"

namespace squall {

namespace {

class RunCommand : public Command {
 public:
  RunCommand() : Command("run", "Compute a case, or continue it from its checkpoint") {}

  std::vector<Option> options() override { return given_.list(); }

  ExitCode execute() override {
    catch_stop_signals();
    return on_every_rank([&](Ranks& ranks) { return run(ranks); });
  }

 private:
  ExitCode run(Ranks& ranks) const {
    Log log(console_of(ranks, given_.console()));
    WallBudget budget;  // the leader keeps it for all
    ranks.by_leader([&] { budget = WallBudget(given_.max_wall, log); });
    RunRequest request = given_.request(budget);
    ranks.together([&] {
      request.loaded = load_case(find_case_and_source(given_.case_name), given_.overrides);
    });
    request.folder = given_.folder_for(request.loaded.name);
    require_same_case(ranks, request.loaded, request.folder);
    const ChosenDevice chosen = open_device(given_.device, ranks);
    log.info(fmt::format("squall {} on {}", version(), chosen.description));

    const Summary summary = run_case(request, *chosen.device, log, ranks);
    if (summary.status == Status::stopped) return ExitCode::stopped_early;
    if (!given_.quiet && ranks.leads()) {
      for (const auto& [column, value] : summary.final) fmt::print("{:<24} {}\n", column, value);
    }
    return ExitCode::finished;
  }

  RunOptions given_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace squall
