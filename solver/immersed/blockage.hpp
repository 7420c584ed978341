// Bodies that leave an inflow no way out.
#pragma once

#include <optional>
#include <string>

#include "solver/case/case.hpp"

namespace squall {

// What is wrong, if the bodies cover every outflow, or shut in fluid that inflows only fill or only
// empty. The pressure would drive such a flow through the solid.
std::optional<std::string> find_blockage(const Case& setup);

}  // namespace squall
