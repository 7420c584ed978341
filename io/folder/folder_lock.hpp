// Keeps a second process out of an output folder, for just as long as the first one lives.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <thread>

#include "io/folder/files.hpp"

namespace squall {

// flock(2) does that at once, but some cluster file systems lack it or apply it to one node only.
// So the holder also has a heartbeat: it rewrites its name and a count in the lock file every
// second, and where flock cannot tell, a newcomer watches for a few seconds whether the count
// moves.
//
// The constructor and claim() throw InputError if another live process has the folder.
class FolderLock {
 public:
  // Writes nothing; the folder may be missing.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  // Comes before the first write to the folder, which must exist by now.
  void claim();

 private:
  bool lock(int flags);
  [[noreturn]] void refuse() const;

  std::filesystem::path path_;
  std::optional<File> file_;
  std::string dead_holder_;
  std::jthread heart_;
};

}  // namespace squall
