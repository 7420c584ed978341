// What a run notes of the source that initial.from gave it, and whether a source is still that one.
#pragma once

#include <cstdint>
#include <filesystem>

#include "io/folder/run_folder.hpp"
#include "io/hdf5/file.hpp"

namespace squall {

enum class Likeness : std::uint8_t {
  same,
  extended,  // the same run, which has gone on since
  other,
  unknown,  // as when the source has been deleted
};

// `source` is the value of initial.from. It stood for the checkpoint or snapshot at `path`, which
// is open as `file`, since a source that is running may remove it at any time.
SourceRecord record_source(const std::filesystem::path& source, const std::filesystem::path& path,
                           const Hdf5File& file, const RunFolder& run);

// Notes where the same source lies now.
void update_place(SourceRecord& record, const std::filesystem::path& source, const RunFolder& run);
// Where the source lies if it has been moved or copied together with the run.
std::filesystem::path place_beside(const SourceRecord& record, const RunFolder& run);

// Goes by content alone. Of a checkpoint it reads only the checksums that the file holds.
Likeness compare_source(const SourceRecord& record, const std::filesystem::path& source);

// The checkpoint or snapshot that a source stands for, unless it is damaged. It need not exist.
std::filesystem::path newest_state(const std::filesystem::path& source);

}  // namespace squall
