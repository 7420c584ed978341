#include <fmt/format.h>

#include "io/report/curves.hpp"
#include "io/report/field_figures.hpp"
#include "io/report/mesh_section.hpp"
#include "io/report/pages.hpp"
#include "io/report/statistics_figures.hpp"
#include "io/text/duration.hpp"
#include "solver/errors.hpp"

namespace squall::report {
namespace {

using Facts = std::vector<std::pair<std::string, std::string>>;

std::string seconds_text(double seconds) {
  return seconds < 100 ? fmt::format("{:.3g} s", seconds) : format_duration(seconds);
}

Html monitor_figures(const RunFolder& folder, const Summary& summary) {
  std::vector<Series> curves;
  try {
    curves = read_curves(folder.monitor());
  } catch (const InputError& error) {
    return element("p", error.what(), "alert");
  }
  std::erase_if(curves, [](const Series& curve) { return curve.x.empty(); });
  if (curves.empty()) return element("p", "There are no rows yet.", "note");
  std::vector<double> times;
  for (const Series& curve : curves) times.insert(times.end(), {curve.x.front(), curve.x.back()});
  const Axis time = axis_for("time", times, 0);
  Html of_flow;
  Html of_solver;
  for (const Series& curve : curves) {
    std::string note = fmt::format("Last value: {:.7g}", curve.y.back());
    for (const auto& [name, mean] : summary.mean) {
      if (name == curve.name) note += fmt::format("; mean: {:.7g}", mean);
    }
    (is_about_solver(curve.name) ? of_solver : of_flow) +=
        figure(curve.name, chart(time, {&curve, 1}), note);
  }
  return gallery(of_flow + of_solver);
}

}  // namespace

Html run_facts(const Summary& summary) {
  std::string status = name_of(summary.status);
  if (!summary.stop_reason.empty()) status += " (" + summary.stop_reason + ")";
  Facts list{{"Status", status},
             {"Steps", std::to_string(summary.steps)},
             {"Flow time", fmt::format("{:.9g}", summary.time)},
             {"Cells", std::to_string(summary.cells)},
             {"Device", summary.device}};
  if (summary.ranks > 1) list.emplace_back("Ranks", std::to_string(summary.ranks));
  list.emplace_back("Wall time", seconds_text(summary.wall_seconds));
  if (summary.ns_per_cell_step) {
    list.emplace_back("Speed", fmt::format("{:.4g} ns a cell and step", *summary.ns_per_cell_step));
  }
  list.emplace_back("Memory", fmt::format("{:.0f} bytes a cell", summary.bytes_per_cell));
  list.emplace_back("Squall", summary.version);
  return facts(list) + (summary.error.empty() ? "" : element("p", summary.error, "alert"));
}

Html case_sections(const RunFolder& folder) {
  Html mesh;
  Html text;
  try {
    const CaseSource source = find_case(folder.saved_case().string());
    text = element("pre", source.text);
    mesh = mesh_section(load_case(source, {}).setup.mesh);
  } catch (const InputError& error) {
    text += element("p", error.what(), "alert");
  }
  return mesh + section("Case", text);
}

Part run_page(const RunFolder& folder, const Summary& summary) {
  return {summary.title, run_facts(summary) + section("Fields", field_figures(folder)) +
                             profile_section(folder) + spectrum_section(folder) +
                             section("Monitor", monitor_figures(folder, summary)) +
                             case_sections(folder)};
}

}  // namespace squall::report
