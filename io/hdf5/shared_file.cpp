#include "io/hdf5/shared_file.hpp"

#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "io/hdf5/file.hpp"

namespace squall {
namespace {

// Precedes each row in a message.
struct Label {
  std::uint64_t row;
  std::uint64_t bytes;
};

// The first bytes of all values, then their second bytes, and so on.
void shuffle(std::span<const std::byte> row, std::size_t value_size, std::span<Bytef> result) {
  const std::size_t values = row.size() / value_size;
  for (std::size_t byte = 0; byte < value_size; ++byte) {
    for (std::size_t n = 0; n < values; ++n) {
      result[byte * values + n] = std::to_integer<Bytef>(row[n * value_size + byte]);
    }
  }
}

// Compresses rows as HDF5's shuffle and deflate filters would, so that each rank does its own.
// `data` holds whole rows of the array's block, from `first_row` on. The result is one message.
std::vector<std::byte> pack_rows(const ArrayInfo& array, std::size_t first_row,
                                 const Encoding& encoding, std::span<const std::byte> data) {
  const std::size_t bytes = row_bytes(array, encoding.precision);
  std::vector<Bytef> shuffled(bytes);
  std::vector<Bytef> deflated(compressBound(bytes));
  std::vector<std::byte> message;
  const auto append = [&](std::span<const std::byte> part) {
    message.insert(message.end(), part.begin(), part.end());
  };
  for (std::size_t n = 0; n * bytes < data.size(); ++n) {
    shuffle(data.subspan(n * bytes, bytes), size_of(encoding.precision), shuffled);
    uLongf size = deflated.size();
    const int status =
        compress2(deflated.data(), &size, shuffled.data(), bytes, encoding.compression);
    if (status != Z_OK) throw std::runtime_error(std::string("cannot compress: ") + zError(status));
    const Label label{whole_row(array, first_row + n), size};
    append(std::as_bytes(std::span(&label, 1)));
    append(std::as_bytes(std::span(deflated).first(size)));
  }
  return message;
}

// The rows of such a message, still compressed.
std::vector<PackedRow> rows_in(std::span<const std::byte> message) {
  std::vector<PackedRow> rows;
  while (!message.empty()) {
    Label label{};
    std::memcpy(&label, message.data(), sizeof label);
    rows.push_back({label.row, message.subspan(sizeof label, label.bytes)});
    message = message.subspan(sizeof label + label.bytes);
  }
  return rows;
}

}  // namespace

SharedFile::SharedFile(Ranks& ranks, FileContents contents, const Begin& begin)
    : ranks_(ranks), contents_(std::move(contents)) {
  contents_.encoding.is_shared = ranks.size() > 1;
  ranks.by_leader([&] { leader_file_ = begin(contents_); });
  if (!contents_.encoding.is_shared || contents_.encoding.compression > 0) return;

  std::string path;
  ranks.by_leader([&] {
    for (const ArrayInfo& array : contents_.arrays) {
      starts_[array.name] = leader_file_->file().reserve(array);
    }
    path = leader_file_->pending().path();
    File(path, O_WRONLY).sync_and_forget();
  });
  for (const ArrayInfo& array : contents_.arrays) {
    starts_[array.name] = ranks.from_leader(starts_[array.name]);
  }
  path = ranks.from_leader(path);
  ranks.together([&] { own_file_ = std::make_unique<File>(path, O_WRONLY); });
}

void SharedFile::write_rows(const ArrayInfo& array, std::size_t first_row,
                            std::span<std::byte> data) {
  const Encoding encoding = contents_.encoding.of(array);
  if (contents_.has_checksums) {
    checksums_[array.name] += checksum(array, first_row, encoding.precision, data);
  }
  if (!encoding.is_shared) {
    leader_file_->file().write_rows(array, first_row, encoding.precision, data);
    return;
  }

  const std::size_t per_cell = size_of(encoding.precision) * array.components;
  const std::size_t width = per_cell * array.shape[0];
  const std::size_t own = row_bytes(array, encoding.precision);
  const std::vector<Segment> segments = ranks_.gather(Segment{per_cell * array.offset[0], own});
  if (std::ranges::all_of(segments, [&](const Segment& one) { return one.bytes % width == 0; })) {
    write_whole({array, first_row, data});
    return;
  }
  constexpr std::size_t bytes_at_once = 1 << 21;
  const std::size_t batch = ranks_.size() * std::max<std::size_t>(bytes_at_once / width, 1);
  const std::size_t rows = ranks_.largest(own == 0 ? 0 : data.size() / own);
  for (std::size_t row = 0; row < rows; row += batch) {
    exchange_and_write({array, first_row + row, data.subspan(row * own)},
                       std::min(batch, rows - row), segments);
  }
}

void SharedFile::publish() {
  ranks_.together([&] {
    if (!own_file_) return;
    own_file_->sync_and_forget();
    own_file_->close();
  });
  for (auto& [name, sum] : checksums_) sum = ranks_.sum(sum);
  ranks_.by_leader([&] { leader_file_->publish(checksums_); });
}

// Split along x, every rank holds a segment of every row, and a file system would crawl through so
// many small writes. So the ranks exchange segments, until each has a share of the rows, whole.
void SharedFile::exchange_and_write(const Rows& mine, std::size_t count,
                                    std::span<const Segment> segments) {
  ArrayInfo whole = mine.block;
  whole.offset[0] = 0;
  whole.count[0] = whole.shape[0];
  const std::size_t width = row_bytes(whole, contents_.encoding.of(whole).precision);
  const std::size_t own = segments[ranks_.rank()].bytes;
  const auto first_of = [&](int rank) { return count * rank / ranks_.size(); };
  const auto share_of = [&](int rank) { return first_of(rank + 1) - first_of(rank); };
  const std::size_t share = share_of(ranks_.rank());
  std::vector<std::byte> arrived(share * width);
  std::vector<Message> sends;
  std::vector<Message> receives;
  for (int peer = 0; peer < ranks_.size(); ++peer) {
    const Segment& theirs = segments[peer];
    sends.push_back({peer, mine.data.subspan(first_of(peer) * own, share_of(peer) * own)});
    receives.push_back(
        {peer, std::span(arrived).subspan(share * theirs.start, share * theirs.bytes)});
  }
  ranks_.start(sends, receives);
  ranks_.finish();

  std::vector<std::byte> joined(arrived.size());
  for (const auto& [peer, data] : receives) {
    const Segment& theirs = segments[peer];
    for (std::size_t row = 0; row < share; ++row) {
      std::ranges::copy(data.subspan(row * theirs.bytes, theirs.bytes),
                        joined.data() + row * width + theirs.start);
    }
  }
  write_whole({whole, mine.first + first_of(ranks_.rank()), joined});
}

void SharedFile::write_whole(const Rows& rows) {
  if (own_file_) {
    ranks_.together([&] { write_in_place(rows); });
  } else {
    write_through_leader(rows);
  }
}

// Rows that follow one another in the file go in one write.
void SharedFile::write_in_place(const Rows& rows) {
  const std::size_t width = row_bytes(rows.block, contents_.encoding.of(rows.block).precision);
  const auto place = [&](std::size_t n) { return whole_row(rows.block, rows.first + n); };
  for (std::size_t n = 0, end = 0; n * width < rows.data.size(); n = end) {
    while (end * width < rows.data.size() && place(end) == place(n) + end - n) ++end;
    own_file_->write_at(starts_.at(rows.block.name) + place(n) * width,
                        rows.data.subspan(n * width, (end - n) * width));
  }
}

// The leader takes one rank's rows at a time, so that it needs no more memory than the others.
void SharedFile::write_through_leader(const Rows& rows) {
  std::vector<std::byte> packed =
      pack_rows(rows.block, rows.first, contents_.encoding.of(rows.block), rows.data);
  const std::vector<std::size_t> sizes = ranks_.gather(packed.size());
  for (int peer = 0; peer < ranks_.size(); ++peer) {
    if (peer > 0 && ranks_.leads()) {
      packed.resize(sizes[peer]);
      ranks_.start({}, std::array{Message{peer, packed}});
    } else if (peer > 0 && peer == ranks_.rank()) {
      ranks_.start(std::array{Message{0, packed}}, {});
    }
    ranks_.finish();
    ranks_.by_leader([&] { leader_file_->file().write_packed(rows.block, rows_in(packed)); });
  }
}

}  // namespace squall
