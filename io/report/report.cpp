#include "io/report/report.hpp"

#include "io/folder/files.hpp"
#include "io/folder/run_folder.hpp"
#include "io/report/pages.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

void refuse_foreign_file(const fs::path& path) {
  if (!fs::exists(path) || is_squalls_report(path)) return;
  throw InputError(path.string() + " is there already, and Squall did not write it; move it away");
}

}  // namespace

fs::path write_report(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    throw InputError(folder.string() +
                     " is not a folder; name the output folder of a run or sweep");
  }
  fs::path path = report_in(folder);
  refuse_foreign_file(path);

  // `run` and `sweep` have the same default folder, so it may hold both.
  std::vector<report::Part> parts;
  if (const SweepFolder sweep(folder); const auto variants = sweep.read_list()) {
    report::Part& part = parts.emplace_back(report::sweep_page(sweep, *variants));
    part.title = part.title.empty() ? "Sweep" : "Sweep: " + part.title;
  }
  if (const RunFolder run(folder); const auto summary = read_summary(run.summary())) {
    report::Part& part = parts.emplace_back(report::run_page(run, *summary));
    if (part.title.empty()) part.title = fs::canonical(folder).filename().string();
  }
  if (parts.empty()) {
    throw InputError(folder.string() +
                     " holds no run or sweep: it has no summary.json or sweep.json of Squall's");
  }

  report::Html body;
  for (const report::Part& part : parts) body += report::element("h1", part.title) + part.body;
  replace_file(path, report::page(parts.front().title, body));
  return path;
}

}  // namespace squall
