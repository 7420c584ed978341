#include "solver/pressure/pressure_solver.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace squall {
namespace {

template <class Real>
TridiagonalSystems<Real> make_lines(const AxisMetrics& line, const Grid<Real>& grid,
                                    const Strides& strides, const std::array<Modes, 2>& modes,
                                    Storage& storage) {
  // The padding at the end of each row is solved too, to no effect.
  const auto eigenvalue = [&](int column) {
    const auto place = static_cast<std::size_t>(column % strides.row);
    if (place >= modes[0].eigenvalues.size()) return modes[0].eigenvalues.back();
    return modes[0].eigenvalues[place] + modes[1].eigenvalues[column / strides.row];
  };
  const auto by_row = [&](const auto& function) {
    return storage.upload_as<Real>(tabulate(grid.first_plane, grid.cells(slab_axis), function));
  };
  TridiagonalSystems<Real> lines;
  lines.pitch = lines.columns = strides.plane;
  lines.rows = grid.cells(slab_axis);
  lines.rows_per_partition = rows_per_partition(lines.rows, storage.device().is_gpu());
  lines.eigenvalue = storage.upload_as<Real>(tabulate(0, lines.columns, eigenvalue));
  lines.conductance = by_row([&](int k) { return line.conductance(k); });
  lines.width = by_row([&](int k) { return line.width(k); });
  lines.scale = static_cast<Real>(1 / (modes[0].round_trip * modes[1].round_trip));
  if (line.ends().has_zero())
    lines.close = {true, static_cast<Real>(line.conductance(line.cells()))};
  return lines;
}

TridiagonalCapacity capacity_for(int partitions, int columns) {
  return {partitions > 1 ? std::int64_t{partitions} * columns : 0, columns};
}

// A piece must be worth the latency of its messages.
int count_pieces(const Subdomain& local) {
  constexpr std::size_t least_bytes = 1 << 20;
  const std::size_t plane = local.bytes(std::int64_t{local.axes.cells[0]} * local.axes.cells[1]);
  return local.slab.has_neighbours
             ? static_cast<int>(std::clamp<std::size_t>(plane / least_bytes, 1, 4))
             : 1;
}

Traffic pressure_traffic(const Subdomain& local, int columns) {
  const int pieces = count_pieces(local);
  Traffic traffic = tridiagonal_traffic(local, local.stages() * pieces,
                                        std::int64_t{local.stages()} * columns, true);
  traffic.overlaps.push_back({traffic.bytes, share_of_lines * (1 - 1.0 / pieces)});
  const auto is_uniform = [&](int d) {
    return trigonometric_basis(local.setup, local.axes.user[d]) != Basis::eigenvectors;
  };
  if (!local.on_gpu || !has_ends_to_send(local) || !is_uniform(0) || !is_uniform(1) ||
      !local.setup.bodies.empty()) {
    return traffic;
  }
  // The plane below the slab need not be sent.
  const auto plane = static_cast<double>(local.stages() * local.bytes(local.layout.strides.plane));
  traffic.bytes -= plane;
  traffic.overlaps.push_back({2 * local.layout.radius * plane, share_of_transform});
  return traffic;
}

}  // namespace

// The shapes are those for an FFT library, which needs a little more room than the GPU's own FFT.
Costs pressure_costs(const Subdomain& local) {
  const Axes& axes = local.axes;
  const int rows = local.slab.planes;
  const int columns = PlaneShapes(axes).modes.plane;
  // The source, an eigenvalue for each column, and two coefficients for each row.
  std::int64_t values = (std::int64_t{columns} + 2) * rows + columns;
  if (local.slab.has_neighbours) values += columns;
  bool multiplies = false;       // on a GPU too, whose own FFT takes uniform axes of any length
  for (int d = 0; d < 2; ++d) {  // the tables of the forward and the backward transform
    const int n = axes.cells[d];
    if (axes.basis[d] == Basis::cosine || axes.basis[d] == Basis::sine)
      values += std::int64_t{4} * n;
    if (axes.basis[d] == Basis::eigenvectors && (d == 0 || n > 1)) {
      values += std::int64_t{2} * dense_rows(n, n).plane;
      multiplies =
          multiplies || trigonometric_basis(local.setup, axes.user[d]) == Basis::eigenvectors;
    }
  }
  const int partitions = divide_up(rows, rows_per_partition(rows, local.on_gpu));
  const std::size_t work_space = local.on_gpu && multiplies ? product_work_bytes : 0;
  return {local.bytes(values) + work_space + capacity_for(partitions, columns).bytes(local),
          pressure_traffic(local, columns)};
}

template <class Real>
PressureSolver<Real>::PressureSolver(const Subdomain& local, const Grid<Real>& grid,
                                     Backend<Real>& backend, Storage& storage,
                                     Communicator& communicator)
    : grid_(grid),
      backend_(backend),
      communicator_(communicator),
      transforms_(local, grid.layout, backend, storage) {
  const Strides& modes = transforms_.shapes.modes;
  const int before = communicator.is_alone() ? 0 : 1;
  source_ = storage.allocate<Real>(modes.of_plane(before + grid.cells(slab_axis))) +
            modes.of_plane(before);
  const TridiagonalSystems<Real> all =
      make_lines(AxisMetrics(local.setup, local.axes.user[slab_axis]), grid, modes,
                 transforms_.modes, storage);
  constexpr int aligned = 128;
  const int size = round_up(divide_up(all.columns, count_pieces(local)), aligned);
  for (int first = 0; first < all.columns; first += size) {
    TridiagonalSystems<Real> lines = all;
    lines.columns = std::min(size, all.columns - first);
    lines.eigenvalue += first;
    if (!transforms_.backward_of_end.empty()) lines.row_below = source_ - modes.plane + first;
    const TridiagonalCapacity capacity = capacity_for(lines.partition_count(), lines.columns);
    pieces_.push_back({first, lines, {capacity, backend, storage, communicator}});
  }
  // The tridiagonal solves join the ranks' columns, which must therefore be the same modes.
  const std::array<int, 3> kind{transforms_.to_real_modes ? 1 : 0,
                                static_cast<int>(transforms_.basis[0]),
                                static_cast<int>(transforms_.basis[1])};
  if (std::ranges::count(communicator.ranks().gather(kind), kind) < communicator.ranks().size()) {
    throw std::runtime_error("the ranks' GPUs differ too much to share this mesh; use one kind");
  }
  // The first solve also sends the matrices, which a recorded step would go on doing.
  if (!communicator.is_alone()) solve_lines(source_);
}

template <class Real>
void PressureSolver<Real>::solve_lines(Real* modes) {
  for (Piece& piece : pieces_) piece.lines.values = modes + piece.first;
  const TridiagonalSystems<Real>& first = pieces_.front().lines;
  const bool spans_ranks = !communicator_.is_alone();
  if (!spans_ranks && first.partition_count() == 1)
    return backend_.solve(first, TridiagonalPass::whole);
  const auto pass_over = [&](const TridiagonalSystems<Real>& lines) {
    return [this, &lines](TridiagonalPass pass, const Segments<Real>& partitions,
                          const EndValues<Real>* ends) {
      TridiagonalSystems<Real> given = lines;
      given.partitions = partitions;
      given.ends = ends;
      backend_.solve(given, pass);
    };
  };
  for (Piece& piece : pieces_) {
    piece.partitioned.condense(
        {piece.lines.columns, first.partition_count(), spans_ranks, true, first.close},
        pass_over(piece.lines));
  }
  for (Piece& piece : pieces_) piece.partitioned.join();
  for (Piece& piece : pieces_) piece.partitioned.expand(pass_over(piece.lines));
}

template <class Real>
void PressureSolver<Real>::solve(Real* scratch, Real* result, const Unfinished<Real>& unfinished) {
  Real* data = source_;
  const auto run = [&](const Pass<Real>& pass, Real* to) {
    pass.run(data, pass.in_place ? data : to);
    if (!pass.in_place) std::swap(data, scratch);
  };
  const std::vector<Pass<Real>>& backward = transforms_.backward;
  if (unfinished) {
    transforms_.to_real_modes(data, data, unfinished);
  } else {
    for (const Pass<Real>& pass : transforms_.forward) run(pass, scratch);
  }
  solve_lines(data);
  for (const Pass<Real>& pass : backward) run(pass, &pass == &backward.back() ? result : scratch);
}

// The planes at the slab's two ends are transformed back first, and travel while the rest are. The
// tridiagonal solve also gives the ghost plane just below the slab, so that one is not sent. The
// neighbour transforms its own copy with the same plan, and gets the same bits.
template <class Real>
void PressureSolver<Real>::solve_and_send(Real* scratch, Real* result,
                                          const Unfinished<Real>& unfinished, Halo halo) {
  if (transforms_.backward_of_end.empty()) {
    solve(scratch, result, unfinished);
    return start_halo_exchange<Real>(communicator_, grid_, {{result, halo}});
  }
  const Strides& modes = transforms_.shapes.modes;
  const auto transform_from = [&](int plane, const std::vector<Pass<Real>>& passes) {
    passes.front().run(source_ + modes.of_plane(plane),
                       result + grid_.layout.strides.of_plane(plane));
  };
  transforms_.to_real_modes(source_, source_, unfinished);
  solve_lines(source_);
  const int end = grid_.layout.ghosts;
  transform_from(-1, transforms_.backward_of_end);
  transform_from(grid_.cells(slab_axis) - end, transforms_.backward_of_end);
  halo.known_below = 1;
  start_halo_exchange<Real>(communicator_, grid_, {{result, halo}});
  transform_from(end - 1, transforms_.backward_of_middle);
}

template class PressureSolver<float>;
template class PressureSolver<double>;

}  // namespace squall
