// Random draws that are the same on every machine.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

namespace squall {

// The standard fixes the engine's numbers, but not those of its distributions. Each draw is a
// statement of its own, as compilers evaluate arguments in different orders.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int whole(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int count) { return whole(1, count) == 1; }
  double real(double low, double high) {
    return std::lerp(low, high, std::ldexp(static_cast<double>(engine_() >> 11U), -53));
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace squall
