// From the arguments to a command, and from its errors to an exit code.
#pragma once

#include <span>

#include "app/cli/exit_code.hpp"

namespace squall {

ExitCode run_program(std::span<const char* const> arguments) noexcept;

}  // namespace squall
