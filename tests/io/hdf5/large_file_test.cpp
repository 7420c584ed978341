// Places in a file do not wrap at 32 bits. The file is sparse, and takes next to no room.
#include <numeric>

#include "io/hdf5/file.hpp"
#include "io/restart/checksum.hpp"
#include "tests/support/case_text.hpp"

namespace squall::test {
namespace {

TEST(LargeFile, HoldsEachRowOfOverFourBillionValuesAtItsPlace) {
  constexpr std::array shape{2048, 2048, 1025};
  const ArrayInfo array{"potential", 1, shape, {}, shape};
  const std::size_t past_wrap = (std::size_t{1} << 32) / shape[0];
  const std::array<std::size_t, 5> rows{0, past_wrap / 4, past_wrap / 2, past_wrap,
                                        row_count(array) - 1};
  const auto values_of = [&](std::size_t row) {
    std::vector<float> values(shape[0]);
    std::iota(values.begin(), values.end(), static_cast<float>(row));
    return values;
  };

  const TemporaryFolder folder;
  Hdf5File written(folder.path() / "large.h5", Hdf5File::Mode::create);
  written.create_array(array, {.precision = Precision::float32});
  for (const std::size_t row : rows) {
    const std::vector<float> values = values_of(row);
    written.write_rows(array, row, Precision::float32, std::as_bytes(std::span(values)));
  }
  written.close();

  const Hdf5File file(folder.path() / "large.h5", Hdf5File::Mode::read);
  ASSERT_EQ(file.arrays().at(0).info.shape, shape);
  std::vector<float> found(shape[0]);
  const std::span bytes = std::as_writable_bytes(std::span(found));
  for (const std::size_t row : rows) {
    file.read_rows(array, row, Precision::float32, bytes);
    EXPECT_EQ(found, values_of(row)) << row;
  }
  EXPECT_NE(checksum(array, 0, Precision::float32, bytes),
            checksum(array, past_wrap, Precision::float32, bytes));
}

}  // namespace
}  // namespace squall::test
