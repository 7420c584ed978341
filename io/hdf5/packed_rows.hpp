// Rows compressed as HDF5's shuffle and deflate filters would, so that each rank does its own.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "io/hdf5/file.hpp"

namespace squall {

// `data` holds whole rows of the array's block, from `first_row` on. The result is one message.
std::vector<std::byte> pack_rows(const ArrayInfo& array, std::size_t first_row,
                                 const Encoding& encoding, std::span<const std::byte> data);

// The rows of such a message, still compressed.
std::vector<PackedRow> rows_in(std::span<const std::byte> message);

}  // namespace squall
