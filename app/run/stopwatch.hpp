// Wall time, in seconds.
#pragma once

#include <chrono>

namespace squall {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  // Whether `period` has passed; if so, the watch starts again.
  bool lap(double period) {
    if (seconds() < period) return false;
    start_ = Clock::now();
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace squall
