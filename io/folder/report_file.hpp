// The report.html of a run or a sweep: where it lies, and whether Squall wrote it.
#pragma once

#include <filesystem>
#include <string_view>

namespace squall {

// Every report has this in its head, which tells it from a page of the user's own.
inline constexpr std::string_view report_mark = R"(<meta name="generator" content="Squall">)";

inline std::filesystem::path report_in(const std::filesystem::path& folder) {
  return folder / "report.html";
}

bool is_squalls_report(const std::filesystem::path& file);

// Removes the folder's report, unless it is the user's own.
void remove_report(const std::filesystem::path& folder);

}  // namespace squall
