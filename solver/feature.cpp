#include "solver/feature.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "solver/case/metrics.hpp"
#include "solver/diagnostics/readings.hpp"
#include "solver/simulation.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {
namespace {

// Statistics work between steps, and keep their own tables.
constexpr Feature statistics_feature{
    .is_used = [](const Subdomain& local) { return local.setup.statistics.has_value(); },
    .needs = [](const Subdomain&) { return Needs::none(); },
    .costs =
        [](const Subdomain& local) {
          return Costs{statistics_memory(local.setup, local.axes, local.slab)};
        }};

// In the order of the monitor's columns and of a checkpoint's arrays.
constexpr std::array features{&flow_feature,
                              &subgrid_feature,
                              &bulk_flow_feature,
                              &wall_feature,
                              &scalar_feature,
                              &body_feature,
                              &motion_feature,
                              &probe_feature,
                              &open_face_feature,
                              &pressure_face_feature,
                              &turbulent_inflow_feature,
                              &statistics_feature,
                              &implicit_diffusion_feature,
                              &implicit_drag_feature,
                              &monitor_reduction_feature};

}  // namespace

Subdomain::Subdomain(const Case& of_case, int rank, int rank_count, bool is_on_gpu)
    : setup(of_case),
      axes(setup),
      slab(axes, rank, rank_count),
      layout(setup.precision == Precision::float32 ? slab_layout<float>(axes, slab)
                                                   : slab_layout<double>(axes, slab)),
      diffusion(plan_diffusion(setup)),
      ranks(rank_count),
      on_gpu(is_on_gpu) {
  const bool needs_wray = setup.scheme == Scheme::wray || needs_of(*this).carries_pressure;
  scheme = needs_wray ? &wray : &soonest_explicit_scheme(setup);
}

Subdomain::Subdomain(const Case& of_case, const Ranks& all, const Device& device)
    : Subdomain(of_case, all.rank(), all.size(), device.is_gpu()) {
  slab.has_neighbours = all.splits_mesh();
}

Needs needs_of(const Subdomain& local) {
  Needs all = Needs::none();
  for (const Feature* feature : features) {
    if (!feature->is_used(local)) continue;
    const Needs one = feature->needs(local);
    std::ranges::copy(one.fields, std::back_inserter(all.fields));
    all.amends = std::max(all.amends, one.amends);
    all.reads_row_ghosts = all.reads_row_ghosts || one.reads_row_ghosts;
    all.carries_pressure = all.carries_pressure || one.carries_pressure;
  }
  return all;
}

Costs costs_of(const Subdomain& local) {
  Costs all;
  for (const Feature* feature : features) {
    if (!feature->is_used(local)) continue;
    const Costs one = feature->costs(local);
    all.bytes += one.bytes;
    all.traffic += one.traffic;
  }
  for (const FieldDeclaration& field : needs_of(local).fields) {
    all.bytes += field.copies * local.bytes(local.layout.size);
    const int sent = field.is_sent_each_stage ? local.stages() : 1;
    const int planes = sent * (field.halo.below + field.halo.above);
    all.traffic += {.bytes = static_cast<double>(planes * local.bytes(local.layout.strides.plane)),
                    .messages = planes > 0 ? 2 * sent : 0};
  }
  return all;
}

std::size_t uploaded_bytes(const std::function<void(Storage&)>& upload) {
  const auto host = open_cpu();
  Storage storage(*host);
  upload(storage);
  return storage.bytes();
}

// The first slab is the thickest, but another may hold more of the bodies.
std::size_t memory_needed(const Case& setup, bool on_gpu, int ranks) {
  const int every = setup.bodies.empty() ? ranks : divide_up(ranks, 8);
  std::size_t most = 0;
  for (int rank = 0; rank < ranks; rank += every) {
    most = std::max(most, costs_of({setup, rank, ranks, on_gpu}).bytes);
  }
  return most;
}

MonitorColumns monitor_columns(const Case& setup) {
  MonitorColumns columns;
  for (const Feature* feature : features) feature->add_columns(setup, columns);
  for (std::size_t n = 0; n < setup.monitor.size(); ++n) {
    columns.push_back(
        {setup.monitor[n].name, [n, value = setup.monitor[n].value](const Readings& now) {
           std::vector<double> variables = now.row;
           variables.insert(variables.end(), now.reductions[n].begin(), now.reductions[n].end());
           return value(variables);
         }});
  }
  return columns;
}

}  // namespace squall
