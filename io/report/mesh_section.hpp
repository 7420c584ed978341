// The mesh, in figures and in drawings.
#pragma once

#include "io/report/html.hpp"
#include "solver/case/case.hpp"

namespace squall::report {

Html mesh_section(const Mesh& mesh);

}  // namespace squall::report
