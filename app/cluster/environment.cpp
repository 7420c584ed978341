#include "app/cluster/environment.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "kernels/core/links.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

// Slurm before 23.02 has no SLURM_JOB_END_TIME. Asked for one task of an array, squeue may list
// all.
std::optional<std::int64_t> ask_for_end_time(std::int64_t job) {
  const std::string command = fmt::format(
      "SLURM_TIME_FORMAT=%s timeout 20 squeue -h -j{} -o '%A %e' 2>/dev/null </dev/null", job);
  // NOLINTNEXTLINE(bugprone-command-processor): the only text from outside is a parsed number
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "re"), pclose);
  const std::string prefix = fmt::format("{} ", job);
  std::array<char, 128> buffer{};
  while (pipe && std::fgets(buffer.data(), buffer.size(), pipe.get()) != nullptr) {
    const std::string_view line = buffer.data();
    if (!line.starts_with(prefix)) continue;
    return whole_number(line.substr(0, line.find('\n')).substr(prefix.size()));
  }
  throw std::runtime_error(fmt::format("squeue does not tell when job {} ends", job));
}

std::atomic<int> first_signal = 0;
static_assert(std::atomic<int>::is_always_lock_free);

void note(int signal) {
  int none = 0;
  first_signal.compare_exchange_strong(none, signal);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  if (sigaction(signal, &action, nullptr) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot catch signals");
  }
}

}  // namespace

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || number < 0) return std::nullopt;
  return number;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<std::int64_t> number_in(const char* name) { return whole_number(variable(name)); }

std::optional<std::string> gpu_grant() {
  for (const char* name : {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES"}) {
    const std::string value = variable(name);
    const bool names_none = value.empty() || value == "-1" || value == "NoDevFiles";
    if (!names_none) return fmt::format("{}={}", name, value);
  }
  const std::int64_t count = number_in("SLURM_GPUS_ON_NODE").value_or(0);
  if (count > 0) return fmt::format("SLURM_GPUS_ON_NODE={}", count);
  return std::nullopt;
}

std::optional<std::string> gpu_mask() {
  const std::string value = variable("CUDA_VISIBLE_DEVICES");
  if (value.empty()) return std::nullopt;
  return "CUDA_VISIBLE_DEVICES=" + value;
}

bool wants_links() {
  const std::string value = variable("SQUALL_GPU_DIRECT");
  if (value.empty() || value == "0" || value == "1") return value != "0" && has_links();
  throw InputError(fmt::format("SQUALL_GPU_DIRECT={} is neither 0 nor 1", value));
}

bool job_was_requeued() { return number_in("SLURM_RESTART_COUNT").value_or(0) > 0; }

std::optional<double> seconds_left_in_job() {
  auto end = number_in("SLURM_JOB_END_TIME");
  const auto job = number_in("SLURM_JOB_ID");
  if (!end && job) end = ask_for_end_time(*job);
  if (!end) return std::nullopt;
  return static_cast<double>(*end - std::time(nullptr));
}

void catch_stop_signals() {
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) handle(signal, note);
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, SIG_IGN);
}

std::string_view caught_signal() {
  switch (first_signal.load()) {
    case SIGUSR1:
      return "SIGUSR1";
    case SIGTERM:
      return "SIGTERM";
    case SIGINT:
      return "SIGINT";
    default:
      return {};
  }
}

}  // namespace squall
