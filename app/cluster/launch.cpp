#include "app/cluster/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "app/cluster/environment.hpp"
#include "app/cluster/launcher.hpp"
#include "io/hdf5/file.hpp"
#include "io/restart/checksum.hpp"
#include "solver/errors.hpp"
#include "solver/parallel/mpi_ranks.hpp"
#include "solver/parallel/placement.hpp"

namespace squall {

namespace {

[[noreturn]] void refuse(const Launch& launch, const std::string& cause) {
  throw InputError(fmt::format(
      "{} copies of squall were started ({}), and each would run the whole case alone: {}",
      launch.copies, launch.source, cause));
}

bool is_open_mpi() { return mpi_library().starts_with("Open MPI"); }

// Open MPI aborts under a launcher that it cannot speak to. Other libraries go on as one rank.
bool may_start_mpi(const Launch& launch) {
  if (!is_open_mpi()) return !mpi_library().empty();
  return !variable("PMIX_RANK").empty() || (launch.is_slurm_step && open_mpi_has_slurm_pmi());
}

std::unique_ptr<Ranks> join(const Launch& launch) {
  const std::string library = mpi_library();
  if (library.empty()) {
    refuse(launch, "this build has no MPI. Start one task, or build with -DSQUALL_MPI=ON");
  }
  const std::string unconnected = fmt::format(
      "the launcher does not connect them through {}. Use srun --mpi={}, or that library's own "
      "mpirun",
      library, is_open_mpi() ? "pmix" : "pmi2");
  if (!may_start_mpi(launch)) refuse(launch, unconnected);
  // Started after MPI, a parallel HDF5 would clean up in MPI_Finalize, which a full disk crashes.
  start_hdf5();
  std::unique_ptr<Ranks> ranks = join_mpi();
  if (ranks->size() == 1 && launch.copies > 1) refuse(launch, unconnected);
  return ranks;
}

}  // namespace

ExitCode on_every_rank(const std::function<ExitCode(Ranks&)>& work) {
  if (!variable("SQUALL_TEST_OWN_NEIGHBOUR").empty()) return work(*own_neighbour());
  const Launch launch = find_launch();
  const bool asks_mpi = launch.may_be_more && may_start_mpi(launch);
  if (launch.copies <= 1 && !asks_mpi) return work(alone());
  const std::unique_ptr<Ranks> ranks = join(launch);
  const auto own_part = [&] {
    limit_threads(find_placement(*ranks).cores);
    return work(*ranks);
  };
  return exit_code_of([&] { return ranks->guarded(own_part); }, ranks->leads());
}

void require_same_case(Ranks& ranks, const LoadedCase& loaded, const std::string& other_arguments) {
  std::string text = loaded.text + other_arguments;
  for (const auto& [key, value] : loaded.physics) text += value;
  const std::vector<std::uint64_t> sums = ranks.gather(checksum(text));
  const auto before_odd_one = std::ranges::adjacent_find(sums, std::not_equal_to{});
  if (before_odd_one == sums.end()) return;
  throw InputError(fmt::format(
      "rank {} has another case or folder than rank 0. The ranks of one launch share one case; "
      "start each run by itself, or use squall sweep",
      before_odd_one - sums.begin() + 1));
}

}  // namespace squall
