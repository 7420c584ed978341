#include "app/cli/exit_code.hpp"

#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include "solver/errors.hpp"

namespace squall {

Outcome outcome_of(const std::exception& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr)
    return {ExitCode::bad_input, error.what()};
  if (dynamic_cast<const Diverged*>(&error) != nullptr) return {ExitCode::diverged, error.what()};
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return {ExitCode::machine_failed, lacks_memory ? "out of memory" : error.what()};
}

ExitCode exit_code_of(const std::function<ExitCode()>& work, bool aloud) noexcept {
  try {
    const ExitCode code = work();
    // After a stop, the reader of a pipe may be gone, and the code matters more than the text.
    if (std::fflush(stdout) != 0 && code == ExitCode::finished) {
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
    return code;
  } catch (const std::exception& error) {
    const Outcome outcome = outcome_of(error);
    if (aloud) std::fprintf(stderr, "error: %s\n", outcome.text.c_str());
    return outcome.code;
  }
}

}  // namespace squall
