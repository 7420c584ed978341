// squall run: computes a case, or continues it.
#include <fmt/core.h>

#include "app/cli/run_options.hpp"
#include "app/cli/version.hpp"
#include "app/cluster/device_choice.hpp"
#include "app/cluster/environment.hpp"
#include "app/cluster/launch.hpp"
#include "app/run/run_case.hpp"
#include "app/run/source_check.hpp"

namespace squall {

namespace {

ExitCode run(const RunOptions& options, Ranks& ranks) {
  Log log(console_of(ranks, options.console()));
  WallBudget budget;  // the leader keeps it for all
  ranks.by_leader([&] { budget = WallBudget(options.max_wall, log); });
  RunRequest request = options.request(budget);
  ranks.together([&] {
    request.loaded = load_case(find_case_and_source(options.case_name), options.overrides);
  });
  request.folder = options.folder_for(request.loaded.name);
  require_same_case(ranks, request.loaded, request.folder);
  const ChosenDevice chosen = open_device(options.device, ranks);
  log.info(fmt::format("squall {} on {}", version(), chosen.description));

  const Summary summary = run_case(request, *chosen.device, log, ranks);
  if (summary.status == Status::stopped) return ExitCode::stopped_early;
  if (!options.quiet && ranks.leads()) {
    for (const auto& [column, value] : summary.final) fmt::print("{:<24} {}\n", column, value);
  }
  return ExitCode::finished;
}

}  // namespace

Command run_command() {
  const auto given = std::make_shared<RunOptions>();
  return {"run", "Compute a case, or continue it from its checkpoint", given->list(), [given] {
            catch_stop_signals();
            return on_every_rank([&](Ranks& ranks) { return run(*given, ranks); });
          }};
}

}  // namespace squall
