// The ranks that a launcher started, joined through MPI.
#pragma once

#include <memory>
#include <string>

#include "solver/parallel/ranks.hpp"

namespace squall {

// Such as "Open MPI v4.1.4"; empty in a build without MPI. It does not start MPI.
std::string mpi_library();

// Whether this is an Open MPI 4 or older that was built --with-pmi, and so can do without Slurm's
// pmix plugin. It does not start MPI.
bool open_mpi_has_slurm_pmi();

// Initialises MPI, which a process can do only once; destroying the result finalises it.
std::unique_ptr<Ranks> join_mpi();

}  // namespace squall
