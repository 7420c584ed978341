#include "app/cli/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>
#include <vector>

namespace squall {

struct Log::Sinks {
  spdlog::logger console{"console", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  spdlog::logger file{"file"};
  std::vector<std::string> before_file;
  bool has_bar = false;
  bool bar_is_drawn = false;

  void erase_bar() {
    if (std::exchange(bar_is_drawn, false)) std::fputs("\r\033[K", stderr);
  }
};

Log::Log(Console console) : sinks_(std::make_unique<Sinks>()) {
  const bool everything = console == Console::everything;
  sinks_->console.set_pattern("%v");
  sinks_->console.set_level(everything ? spdlog::level::info : spdlog::level::warn);
  if (console == Console::nothing) sinks_->console.set_level(spdlog::level::off);
  sinks_->has_bar = everything && isatty(STDERR_FILENO) != 0;
  sinks_->file.flush_on(spdlog::level::info);
  // A full disk is reported once, by what fails to write the results.
  sinks_->file.set_error_handler([](const std::string& /*message*/) {});
}

Log::~Log() { sinks_->erase_bar(); }

void Log::open_file(const std::filesystem::path& path) {
  sinks_->file.sinks() = {std::make_shared<spdlog::sinks::basic_file_sink_mt>(path.string())};
  sinks_->file.set_pattern("%Y-%m-%d %H:%M:%S  %v");
  for (const std::string& message : std::exchange(sinks_->before_file, {})) record(message);
}

void Log::info(const std::string& message) {
  sinks_->erase_bar();
  sinks_->console.info(message);
  record(message);
}

void Log::warn(const std::string& message) {
  const std::string line = "warning: " + message;
  sinks_->erase_bar();
  sinks_->console.warn(line);
  record(line);
}

void Log::record(const std::string& message) {
  if (sinks_->file.sinks().empty()) {
    sinks_->before_file.push_back(message);
  } else {
    sinks_->file.info(message);
  }
}

bool Log::has_bar() const { return sinks_->has_bar; }

void Log::show_bar(const std::string& line) {
  // A line that wrapped could not be drawn over.
  winsize terminal{};
  const bool knows_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0;
  std::fprintf(stderr, "\r%.*s\033[K", (knows_width ? terminal.ws_col : 80) - 1, line.c_str());
  sinks_->bar_is_drawn = true;
}

}  // namespace squall
