// What the tests of case files share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "io/case/case_file.hpp"
#include "solver/errors.hpp"

namespace squall::test {

using Overrides = std::vector<std::string>;

// The tests count on these line numbers: [mesh] is 3, [fluid] 6, [boundary] 8 and [time] 12.
inline constexpr std::string_view small_case = R"([parameters]
Re = 100
[mesh]
x = { range = [0, 2], cells = 4 }
y = { range = [0, 1], cells = 8 }
[fluid]
viscosity = "1/Re"
[boundary]
x = "periodic"
y_min = "wall"
y_max = { kind = "wall", velocity = [1, 0] }
[time]
end = 1
)";

inline LoadedCase small_case_with(const Overrides& overrides) {
  return parse_case(small_case, "small", overrides);
}

inline std::string replaced(std::string_view text, std::string_view old, std::string_view by) {
  return std::string(text).replace(text.find(old), old.size(), by);
}

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int n = 0; n < count; ++n) result += text;
  return result;
}

// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = testing::TempDir() + "squall-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = std::filesystem::canonical(name);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Gives the file's full path.
  std::string write(const std::string& name, std::string_view text) {
    const std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file.string();
  }

 private:
  std::filesystem::path path_;
};

}  // namespace squall::test
