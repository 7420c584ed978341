#include "io/folder/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>

namespace squall {

namespace fs = std::filesystem;

namespace {

void write_file(const fs::path& path, std::string_view text) {
  File file(path, O_WRONLY | O_CREAT | O_TRUNC);
  file.write(text);
  file.close();
}

}  // namespace

File::File(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("open");
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail("write");
    if (written > 0) text.remove_prefix(written);
  }
}

void File::write_at(std::uint64_t position, std::span<const std::byte> data) {
  if (::lseek(descriptor_, static_cast<off_t>(position), SEEK_SET) < 0) fail("write");
  write({reinterpret_cast<const char*>(data.data()), data.size()});
}

void File::sync() {
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

void File::sync_and_forget() {
  sync();
  ::posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED);  // only advice
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail("write");
}

void File::fail(std::string_view action) const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          fmt::format("cannot {} {}", action, path_.string()));
}

PendingFile::PendingFile(fs::path target)
    : target_(std::move(target)), aside_(target_.string().append(suffix)) {}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(aside_, ignored);
}

void PendingFile::publish() { fs::rename(aside_, target_); }

void PendingFile::publish_durably() {
  sync_path(aside_);
  publish();
  sync_path(target_.parent_path());
}

void replace_file(const fs::path& path, std::string_view text) {
  PendingFile pending(path);
  write_file(pending.path(), text);
  pending.publish();
}

void replace_file_durably(const fs::path& path, std::string_view text) {
  PendingFile pending(path);
  write_file(pending.path(), text);
  pending.publish_durably();
}

void sync_path(const fs::path& path) {
  if (fs::exists(path)) File(path, O_RDONLY).sync();
}

std::string first_line(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

std::map<std::int64_t, fs::path> numbered_files(const fs::path& folder, std::string_view ending) {
  std::map<std::int64_t, fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    std::int64_t number = -1;
    const char* rest = std::from_chars(name.data(), name.data() + name.size(), number).ptr;
    if (number >= 0 && rest - name.data() >= 6 && rest == ending) files[number] = entry.path();
  }
  return files;
}

}  // namespace squall
