// Plain files that are never seen half written. Failures throw with the path and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string_view>

namespace squall {

// Owns a POSIX file descriptor.
class File {
 public:
  // `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  void write(std::string_view text);
  void write_at(std::uint64_t position, std::span<const std::byte> data);
  // Returns when the storage has the data.
  void sync();
  // As sync(), and this node drops its cached copy. An NFS client may write back the whole of a
  // page that it holds, over what another node has put there since.
  void sync_and_forget();
  // Network file systems report a full disk only here.
  void close();

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

// A file that is written aside and takes its name only when whole. If never published, it goes.
class PendingFile {
 public:
  static constexpr std::string_view suffix = ".part";

  explicit PendingFile(std::filesystem::path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& path() const { return aside_; }
  void publish();
  // As publish(), and the file outlasts a power cut.
  void publish_durably();

 private:
  std::filesystem::path target_;
  std::filesystem::path aside_;
};

void replace_file(const std::filesystem::path& path, std::string_view text);
void replace_file_durably(const std::filesystem::path& path, std::string_view text);

// Syncs a file or a folder, unless the user has moved it away.
void sync_path(const std::filesystem::path& path);

// Empty if the file cannot be read.
std::string first_line(const std::filesystem::path& path);

// The files of a folder, which may be missing, named by six or more digits and then `ending`.
std::map<std::int64_t, std::filesystem::path> numbered_files(const std::filesystem::path& folder,
                                                             std::string_view ending = ".h5");

}  // namespace squall
