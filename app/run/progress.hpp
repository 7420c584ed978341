// How far a run has come: a bar on a terminal, and a plain line now and then in a batch log.
#pragma once

#include <optional>

#include "app/cli/log.hpp"
#include "app/run/stopwatch.hpp"
#include "io/hdf5/field_file.hpp"

namespace squall {

class Progress {
 public:
  // `first` is where this process took up the run.
  Progress(const Case& setup, Moment first, Log& log);

  // Cheap unless something is due.
  void update(Moment now);

 private:
  struct Outlook {
    double done = 0;  // from 0 to 1
    double seconds_left = 0;
  };

  // None if only time.steady ends the run.
  [[nodiscard]] std::optional<Outlook> outlook(Moment now) const;

  const Case& setup_;
  Moment first_;
  Log& log_;
  Stopwatch running_;
  Stopwatch since_bar_;
  Stopwatch since_line_;
  double line_period_ = 10;
};

}  // namespace squall
