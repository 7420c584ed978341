#include "io/folder/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <system_error>

#include "solver/errors.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

constexpr std::chrono::seconds beat_period{1};
constexpr int beats_to_watch = 5;

std::string this_host() {
  utsname system{};
  if (uname(&system) != 0) throw std::system_error(errno, std::generic_category(), "uname");
  return fmt::format("host {}, ", std::string_view(system.nodename));
}

// Closing the file is what shows a write to other nodes. The text never grows shorter.
void beat(const fs::path& path, const std::string& name, std::int64_t count) {
  std::fstream(path, std::ios::in | std::ios::out) << fmt::format("{}; beat {}\n", name, count);
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) : path_(folder / ".lock") {
  if (!fs::exists(path_)) return;
  const bool locked = lock(O_RDWR);
  dead_holder_ = first_line(path_);
  if (dead_holder_.empty() || (locked && dead_holder_.starts_with(this_host()))) return;
  for (int n = 0; n < beats_to_watch; ++n) {
    std::this_thread::sleep_for(beat_period);
    if (first_line(path_) != dead_holder_) refuse();
  }
}

FolderLock::~FolderLock() {
  if (!heart_.joinable()) return;
  heart_ = {};
  // The file stays: removing it would let two newcomers lock two different files.
  std::error_code ignored;
  fs::resize_file(path_, 0, ignored);
}

void FolderLock::claim() {
  try {
    if (!file_) lock(O_RDWR | O_CREAT | O_EXCL);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::file_exists) refuse();
    throw;
  }
  if (first_line(path_) != dead_holder_) refuse();

  const std::string name = fmt::format("{}process {}", this_host(), getpid());
  beat(path_, name, 0);
  heart_ = std::jthread([this, name](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock guard(mutex);
    std::condition_variable_any alarm;
    for (std::int64_t count = 1;
         !alarm.wait_for(guard, stop, beat_period, [&] { return stop.stop_requested(); });
         ++count) {
      beat(path_, name, count);
    }
  });
}

// False if the file system has no locks.
bool FolderLock::lock(int flags) {
  if (flock(file_.emplace(path_, flags).descriptor(), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) refuse();
  return false;
}

void FolderLock::refuse() const {
  const std::string name = first_line(path_);
  throw InputError(
      fmt::format("{} is in use by another run{}; wait for it, or choose another "
                  "folder with -o",
                  path_.parent_path().string(),
                  name.empty() ? "" : " (" + name.substr(0, name.find(';')) + ")"));
}

}  // namespace squall
