// One HDF5 file, into which every rank writes its own blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5/field_file.hpp"

namespace squall {

struct FileContents {
  std::vector<ArrayInfo> arrays;  // the ranks' blocks, which may be empty, tile each array
  Encoding encoding;
  bool has_checksums = false;
};

// The leader lays the file out through HDF5, and each rank fills in its values with plain writes.
// So no rank waits inside a library for one whose disk is full: they meet after every piece, and an
// error on any is thrown on all, with the system's own cause. Where a compressed row belongs is
// known only once its size is, so each rank compresses its own and the leader files them.
//
// All ranks make the same calls.
class SharedFile {
 public:
  // Called on the leader alone.
  using Begin = std::function<std::unique_ptr<FieldFile>(const FileContents&)>;

  SharedFile(Ranks& ranks, FileContents contents, const Begin& begin);

  // `data` holds rows of this rank's block from `first_row` on, or none. Blocks that lie side by
  // side along x must give the same rows.
  void write_rows(const ArrayInfo& array, std::size_t first_row, std::span<std::byte> data);
  void publish();

 private:
  struct Rows {
    ArrayInfo block;
    std::size_t first = 0;
    std::span<std::byte> data;
  };

  // A rank's part of each row, in bytes.
  struct Segment {
    std::size_t start = 0;
    std::size_t bytes = 0;
  };

  void exchange_and_write(const Rows& mine, std::size_t count, std::span<const Segment> segments);
  void write_whole(const Rows& rows);
  void write_in_place(const Rows& rows);
  void write_through_leader(const Rows& rows);

  Ranks& ranks_;
  FileContents contents_;
  Checksums checksums_;  // of this rank's blocks
  std::unique_ptr<FieldFile> leader_file_;
  // If the ranks write in place: this rank's descriptor, and the offset of each array.
  std::unique_ptr<File> own_file_;
  std::map<std::string, std::uint64_t> starts_;
};

}  // namespace squall
