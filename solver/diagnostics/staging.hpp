// Arrays move between device and host through a scratch field, as much at a time as it holds.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>

#include "kernels/diagnostics/sample.hpp"
#include "solver/simulation.hpp"
#include "solver/state.hpp"

namespace squall {

// Calls visit(run, piece, staging on the device) for the values of this rank's block from `first`
// on that `data` has room for, and waits. `origin` is the block's first cell, by internal axis.
template <class Real, class Visit>
void in_pieces(State<Real>& state, const ArrayInfo& array, const Index& origin,
               std::size_t value_size, std::size_t first, std::span<std::byte> data,
               const Visit& visit) {
  const auto staging = state.scratch.borrow();
  const std::size_t capacity = state.grid.layout.size * sizeof(Real) / value_size;
  const std::size_t values = data.size() / value_size;
  if (first + values > array.values()) throw std::logic_error("past the end of " + array.name);
  for (std::size_t done = 0; done < values; done += capacity) {
    const std::size_t count = std::min(capacity, values - done);
    visit(
        UserRun{state.axes.user, array.count, array.components,
                static_cast<std::int64_t>(first + done), static_cast<std::int64_t>(count), origin},
        data.subspan(done * value_size, count * value_size), state.scratch.whole(staging.get()));
  }
  state.device.wait();
}

}  // namespace squall
