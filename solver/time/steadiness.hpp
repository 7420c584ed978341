// Decides when time.steady ends a run. A small rate of change is not enough: in SI units every rate
// may be small, and so is that of an instability which has yet to grow.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/simulation.hpp"

namespace squall {

class Steadiness {
 public:
  static constexpr int steps_between_checks = 50;

  // `saved` holds what save() left, or nothing.
  Steadiness(const Case& setup, const StateNumbers& saved);

  // No flow counts as steady while a prescribed value has yet to change.
  [[nodiscard]] bool can_judge(double time) const { return time >= values_settle_; }
  // Whether every field changes more slowly than time.steady, and the change still to come is under
  // a thousandth of its own scale. Judging the same time again gives the same answer.
  bool judge(double time, std::span<const FieldChange> changes);

  void save(StateNumbers& numbers) const;

 private:
  // A value at this check, at the last one, and at two earlier ones that are renewed as the run
  // goes on: the oldest lies 20% to 36% of the way back to the first check.
  struct History {
    double oldest = 0;
    double older = 0;
    double last = 0;
    double present = 0;

    void add(double value, bool moves_along);
  };
  struct Field {
    History rate;
    History scale;
    double peak_rate = 0;
    double peak_scale = 0;
  };

  // Calls visit(name, number) for all that is saved.
  template <class Self, class Visit>
  static void for_each_number(Self& self, const Visit& visit);
  [[nodiscard]] double time_to_come(const History& rate) const;
  [[nodiscard]] bool has_incubated(double margin) const;

  double threshold_;
  double values_settle_;
  double length_;
  int most_cells_;         // along an axis
  double diffusion_time_;  // of the largest eddy, with the weakest diffusivity
  double free_fall_speed_ = 0;

  double checks_ = 0;
  double first_time_ = 0;
  History times_;
  std::vector<Field> fields_;
};

}  // namespace squall
