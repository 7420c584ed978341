// What the program tells the shell.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string>

namespace squall {

enum class ExitCode : std::uint8_t {
  finished = 0,
  machine_failed = 1,
  bad_input = 2,
  diverged = 3,
  checks_failed = 4,
  stopped_early = 75,  // EX_TEMPFAIL: the same command continues
};

struct Outcome {
  ExitCode code = ExitCode::finished;
  std::string text;
};

// The exit code and the message that an exception stands for.
Outcome outcome_of(const std::exception& error);

// The code that `work` returns or that its error stands for. The error is printed if `aloud`.
ExitCode exit_code_of(const std::function<ExitCode()>& work, bool aloud = true) noexcept;

}  // namespace squall
