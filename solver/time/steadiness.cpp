#include "solver/time/steadiness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/case/sampling.hpp"
#include "solver/physics/diffusion_plan.hpp"
#include "solver/time/prescribed_values.hpp"

namespace squall {

void Steadiness::History::add(double value, bool moves_along) {
  last = present;
  present = value;
  if (!moves_along) return;
  oldest = older;
  older = value;
}

template <class Self, class Visit>
void Steadiness::for_each_number(Self& self, const Visit& visit) {
  const auto visit_history = [&](const std::string& name, auto& history) {
    visit(name + ".oldest", history.oldest);
    visit(name + ".older", history.older);
    visit(name + ".last", history.last);
    visit(name + ".present", history.present);
  };
  visit("steady.checks", self.checks_);
  visit("steady.first_time", self.first_time_);
  visit_history("steady.time", self.times_);
  for (std::size_t n = 0; n < self.fields_.size(); ++n) {
    visit_history(fmt::format("steady.{}.rate", n), self.fields_[n].rate);
    visit_history(fmt::format("steady.{}.scale", n), self.fields_[n].scale);
    visit(fmt::format("steady.{}.peak_rate", n), self.fields_[n].peak_rate);
    visit(fmt::format("steady.{}.peak_scale", n), self.fields_[n].peak_scale);
  }
}

Steadiness::Steadiness(const Case& setup, const StateNumbers& saved)
    : threshold_(setup.time.steady.value_or(0)),
      values_settle_(settling_time(setup)),
      length_(outer_length(setup)),
      most_cells_(std::max({setup.mesh.cells(0), setup.mesh.cells(1), setup.mesh.cells(2)})),
      fields_(1 + setup.scalars.size()) {
  double weakest = setup.viscosity > 0 ? setup.viscosity : never;
  for (const Scalar& scalar : setup.scalars) {
    if (scalar.diffusivity > 0) weakest = std::min(weakest, scalar.diffusivity);
    const double buoyancy = scalar.buoyancy_size() * sampled_range(setup, scalar).width();
    free_fall_speed_ = std::max(free_fall_speed_, std::sqrt(buoyancy * length_));
  }
  diffusion_time_ = weakest < never ? std::pow(length_ / std::numbers::pi, 2) / weakest : never;
  for_each_number(*this, [&](const std::string& name, double& number) {
    if (saved.contains(name)) number = saved.at(name);
  });
  // A later time.end may now include a change of a prescribed value after the saved checks.
  if (first_time_ < values_settle_) checks_ = 0;
}

void Steadiness::save(StateNumbers& numbers) const {
  for_each_number(*this, [&](const std::string& name, double number) { numbers[name] = number; });
}

bool Steadiness::judge(double time, std::span<const FieldChange> changes) {
  if (checks_ == 0) {
    first_time_ = time;
    times_ = {time, time, time, time};
    for (std::size_t n = 0; n < fields_.size(); ++n) {
      const auto [rate, scale, round_off] = changes[n];
      fields_[n] = {{rate, rate, rate, rate}, {scale, scale, scale, scale}, rate, scale};
    }
    ++checks_;
  } else if (time > times_.present) {
    const bool moves_along = time - first_time_ >= 1.25 * (times_.older - first_time_);
    times_.add(time, moves_along);
    for (std::size_t n = 0; n < fields_.size(); ++n) {
      fields_[n].rate.add(changes[n].rate, moves_along);
      fields_[n].scale.add(changes[n].scale, moves_along);
      fields_[n].peak_rate = std::max(fields_[n].peak_rate, changes[n].rate);
      fields_[n].peak_scale = std::max(fields_[n].peak_scale, changes[n].scale);
    }
    ++checks_;
  }

  for (std::size_t n = 0; n < fields_.size(); ++n) {
    const auto [rate, scale, round_off] = changes[n];
    if (!(rate <= threshold_)) return false;
    // Faint noise on an unstable flow decays at first, but not by this much.
    const bool has_converged = rate <= 1e-4 * fields_[n].peak_rate;
    // An instability may grow for long before its rate stands out from round-off.
    if (!has_converged && !has_incubated(rate <= round_off ? 3 : 1)) return false;
    if (rate <= round_off && scale <= 1.3 * fields_[n].scale.oldest) continue;
    // A flow that decays to rest is measured against the scale that it had.
    const double tolerance = 1e-3 * std::max(scale, fields_[n].peak_scale / 100);
    if (!(rate * time_to_come(fields_[n].rate) <= tolerance)) return false;
  }
  return true;
}

// The change still to come, over the present rate: 1 / s for a rate that falls as exp(-s t). If s
// itself has halved, a slower mode is emerging that may yet grow, and the answer is `never`.
double Steadiness::time_to_come(const History& rate) const {
  const double lately = std::log(rate.last / rate.present) / (times_.present - times_.last);
  const double for_long = std::log(rate.oldest / rate.present) / (times_.present - times_.oldest);
  const double decay_time =
      for_long > 0 && lately > for_long / 2 ? 1 / std::min(lately, for_long) : never;
  // A rate that only flickers, long after diffusion has done its work, will not grow.
  const double elapsed = times_.present - first_time_;
  const double turn = (rate.present / rate.last - 1) * (rate.last / rate.oldest - 1);
  const bool flickers =
      elapsed >= diffusion_time_ && turn < -1e-8 && std::abs(rate.present / rate.oldest - 1) < 0.1;
  return flickers ? std::min(decay_time, elapsed) : decay_time;
}

// Whether an instability would have shown by now: after 30 turnovers, or 3 diffusion times if
// sooner. A fluid at rest has no turnover, so steps count too: each resolves the quickest growth.
bool Steadiness::has_incubated(double margin) const {
  const double speed = std::max(fields_.front().peak_scale, free_fall_speed_);
  return times_.present - first_time_ >=
             margin * std::min(30 * length_ / speed, 3 * diffusion_time_) ||
         checks_ * steps_between_checks >= 100 * most_cells_;
}

}  // namespace squall
