// The input is a checkpoint, as a failing disk may have left it.
#include "io/restart/checkpoint.hpp"

#include <fstream>

#include "tests/fuzz/fuzzer.hpp"
#include "tests/fuzz/scratch_folder.hpp"

void squall::fuzz::try_input(std::string_view input) {
  const ScratchFolder folder;
  std::ofstream(folder.path / "000000000003.h5", std::ios::binary) << input;
  newest_checkpoint(folder.path, [](const std::string& /*warning*/) {}, alone());
}
