// The messages of one run, to standard error and to its run.log. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace squall {

class Log {
 public:
  // What standard error shows. The file gets everything.
  enum class Console : std::uint8_t { everything, warnings, nothing };

  explicit Log(Console console);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  // Appends to the file, beginning with the messages so far.
  void open_file(const std::filesystem::path& path);

  void info(const std::string& message);
  void warn(const std::string& message);
  // Writes to the file, and not to the console.
  void record(const std::string& message);

  // Whether there is a terminal for show_bar().
  [[nodiscard]] bool has_bar() const;
  // Draws a line that the next one, or the next message, replaces.
  void show_bar(const std::string& line);

 private:
  struct Sinks;
  std::unique_ptr<Sinks> sinks_;
};

}  // namespace squall
