// One process, or all those that mpirun or srun started, as the ranks of one command.
#pragma once

#include <functional>
#include <string>

#include "app/cli/exit_code.hpp"
#include "app/cli/log.hpp"
#include "io/case/case_file.hpp"
#include "solver/parallel/ranks.hpp"

namespace squall {

// Does `work` on every rank. An error on any ends them all, and is printed once. A single process
// never starts MPI, which would abort under some launchers. Throws InputError if several copies
// were started that cannot reach one another.
ExitCode on_every_rank(const std::function<ExitCode(Ranks&)>& work);

// The leader speaks for all.
inline Log::Console console_of(const Ranks& ranks, Log::Console wanted) {
  return ranks.leads() ? wanted : Log::Console::nothing;
}

// Throws InputError unless every rank was given this case, and the same `other_arguments`.
void require_same_case(Ranks& ranks, const LoadedCase& loaded,
                       const std::string& other_arguments = "");

}  // namespace squall
