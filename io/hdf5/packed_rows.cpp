#include "io/hdf5/packed_rows.hpp"

#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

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

}  // namespace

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

}  // namespace squall
