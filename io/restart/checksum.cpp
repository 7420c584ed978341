#include "io/restart/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/hdf5/file.hpp"

namespace squall {

namespace {

// With the size known, XXH3 inlines to a dozen instructions.
template <std::size_t Size>
std::uint64_t sum_of_hashes(std::span<const std::byte> row, std::uint64_t index) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < row.size(); at += Size) {
    sum += XXH3_64bits_withSeed(&row[at], Size, index++);
  }
  return sum;
}

}  // namespace

std::uint64_t checksum(const ArrayInfo& array, std::size_t first_row, Precision precision,
                       std::span<const std::byte> data) {
  const std::size_t bytes = row_bytes(array, precision);
  std::uint64_t sum = 0;
  for (std::size_t n = 0; n * bytes < data.size(); ++n) {
    const std::uint64_t index =
        (whole_row(array, first_row + n) * array.shape[0] + array.offset[0]) * array.components;
    const auto row = data.subspan(n * bytes, bytes);
    sum += precision == Precision::float32 ? sum_of_hashes<sizeof(float)>(row, index)
                                           : sum_of_hashes<sizeof(double)>(row, index);
  }
  return sum;
}

std::uint64_t checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace squall
