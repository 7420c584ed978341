#include "app/cli/exit_code.hpp"

#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include "solver/errors.hpp"

namespace squall {

ExitCode exit_code_of(const std::function<ExitCode()>& work, bool aloud) noexcept {
  const auto report = [&](const char* message, ExitCode code) {
    if (aloud) std::fprintf(stderr, "error: %s\n", message);
    return code;
  };
  try {
    const ExitCode code = work();
    // After a stop, the reader of a pipe may be gone, and the code matters more than the text.
    if (std::fflush(stdout) != 0 && code == ExitCode::finished) {
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
    return code;
  } catch (const InputError& error) {
    return report(error.what(), ExitCode::bad_input);
  } catch (const Diverged& error) {
    return report(error.what(), ExitCode::diverged);
  } catch (const std::bad_alloc&) {
    return report("out of memory", ExitCode::machine_failed);
  } catch (const std::exception& error) {
    return report(error.what(), ExitCode::machine_failed);
  }
}

}  // namespace squall
