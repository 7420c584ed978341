// Short texts that are equal when two values are the same physics. Runs keep them, so they must
// not change from one version or machine to the next.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "solver/case/case.hpp"

namespace squall::input {

std::string fingerprint(const Expression& expression);
std::string fingerprint(std::span<const Expression> vector);
std::string fingerprint(const Mesh& mesh, int axis);
std::string file_fingerprint(std::string_view content);

}  // namespace squall::input
