"""Times JAX-CFD beside `squall bench`, on the Taylor-Green vortex and on the same device.

    python3 tests/benchmarks/against_jax_cfd.py
    python3 tests/benchmarks/against_jax_cfd.py --wheels FOLDER

JAX must be installed. JAX-CFD and tree-math are installed in a temporary folder; for a node with no
network, `pip download --no-deps -d FOLDER jax-cfd==0.2.1 tree-math==0.2.1` fetches them beforehand.

Both codes take central differences, and a pressure solve by FFT in each Runge-Kutta stage.
JAX-CFD has the advantages: a fixed step, no monitor, the third-order tableau with the fewest terms,
ten steps to a compiled call, and the faster of its two forms of central advection. Each compiled
function must first follow an exact solution; exit 1 means that one did not.
"""

import argparse
import functools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from study import bench

PACKAGES = ["jax-cfd==0.2.1", "tree-math==0.2.1"]
PRECISIONS = {"double": "float64", "single": "float32"}
ADVECTIONS = ["convect_linear", "advect_linear"]
VISCOSITY = 1 / 1600
STEPS = 10  # of a call
PER_STEP = ("ns_per_cell_step", "words_per_cell_step")
STREAM = (0.5, -0.4, 0.3)

Velocity = tuple[Any, ...]
Flow = Callable[[int, list[Any]], Any]  # of a component's number and the coordinates


def taylor_green(component: int, at: list[Any]) -> Any:
    x, y, z = at
    return (jnp.sin(x) * jnp.cos(y), -jnp.cos(x) * jnp.sin(y), 0 * x)[component] * jnp.cos(z)


def beltrami(component: int, at: list[Any], t: float = 0, maths: Any = jnp) -> Any:
    """The Arnold-Beltrami-Childress flow, carried by a stream. It keeps its shape as it decays."""
    one, other = (at[axis % 3] - STREAM[axis % 3] * t for axis in (component + 1, component + 2))
    return STREAM[component] + maths.exp(-VISCOSITY * t) * (maths.cos(one) + maths.sin(other))


def invert_sum(x: Any, y: Any, z: Any) -> Any:
    return jnp.where(x + y + z < 0, 1 / (x + y + z), 0)


def fill(flow: Flow, shape: tuple[int, ...], points: list[Any]) -> Velocity:
    return tuple(jnp.broadcast_to(flow(c, at), shape) for c, at in enumerate(points))


class Peer:
    """JAX-CFD in a periodic cube."""

    def __init__(self, cells: int, dtype: str, steps: int = STEPS, dt: float | None = None) -> None:
        import jax_cfd.base  # installed by now

        jax.config.update("jax_enable_x64", dtype == "float64")
        self.cfd = jax_cfd.base
        self.cells, self.count, self.dt = cells, steps, dt or 1 / cells
        self.grid = self.cfd.grids.Grid((cells,) * 3, domain=((0, 2 * np.pi),) * 3)
        line = -((2 * np.sin(np.pi * np.arange(cells) / cells) / self.grid.step[0]) ** 2)
        lines = np.ix_(line, line, line[: cells // 2 + 1])
        self.inverse_eigenvalues = jax.jit(invert_sum)(*(a.astype(dtype) for a in lines))

    def points(self, component: int, stride: int = 1) -> Any:
        numbers = np.arange(0, self.cells, stride)
        offsets = self.grid.cell_faces[component]
        return np.meshgrid(
            *((numbers + offset) * self.grid.step[0] for offset in offsets),
            indexing="ij",
            sparse=True,
        )

    def start(self, flow: Flow) -> Velocity:
        points = [self.points(c) for c in range(3)]
        return tuple(jax.jit(fill, static_argnums=(0, 1))(flow, self.grid.shape, points))

    def steps(self, advection: str, velocity: Velocity, inverse_eigenvalues: Any) -> Velocity:
        cfd = self.cfd

        # As pressure.solve_fast_diag, which would compile the table in as a constant of gigabytes.
        def solve(v: Velocity, *_: Any) -> Any:
            source = cfd.finite_differences.divergence(v)
            modes = inverse_eigenvalues * jnp.fft.rfftn(source.data)
            return cfd.grids.GridArray(
                jnp.fft.irfftn(modes, self.grid.shape), source.offset, self.grid
            )

        def advect_each(v: Velocity) -> Velocity:
            return tuple(cfd.advection.advect_linear(u, v) for u in v)

        heun = cfd.time_stepping.ButcherTableau(a=[[1 / 3], [0, 2 / 3]], b=[1 / 4, 0, 3 / 4])
        step = cfd.equations.semi_implicit_navier_stokes(
            density=1,
            viscosity=VISCOSITY,
            dt=self.dt,
            grid=self.grid,
            convect=advect_each if advection == "advect_linear" else cfd.advection.convect_linear,
            pressure_solve=solve,
            time_stepper=functools.partial(cfd.time_stepping.navier_stokes_rk, heun),
        )
        periodic = [cfd.boundaries.periodic_boundary_conditions(3)] * 3
        first = cfd.initial_conditions.wrap_variables(velocity, self.grid, periodic)
        return tuple(u.data for u in cfd.funcutils.repeated(step, self.count)(first))

    def errors(self, velocity: Velocity) -> tuple[float, float]:
        """After one call from `beltrami`: relative to the whole change, and in the decay alone."""
        stride, t = max(1, self.cells // 32), self.count * self.dt
        found = np.array([u[::stride, ::stride, ::stride] for u in velocity], np.float64)
        first, exact = (
            np.array([beltrami(c, self.points(c, stride), at, np) + 0 * found[c] for c in range(3)])
            for at in (0, t)
        )
        swirl = exact - np.reshape(STREAM, (3, 1, 1, 1))
        excess = np.vdot(found - exact, swirl) / np.vdot(swirl, swirl)
        return np.abs(found - exact).max() / np.abs(exact - first).max(), excess / (VISCOSITY * t)

    def measure(self, advection: str) -> tuple[float, bool]:
        """Nanoseconds a cell and step in the faster of two calls, and whether the flow is right."""
        advance = jax.jit(functools.partial(self.steps, advection), donate_argnums=0)
        error, decay_error = self.errors(advance(self.start(beltrami), self.inverse_eigenvalues))
        velocity, seconds = jax.block_until_ready(self.start(taylor_green)), []
        for _ in range(2):
            begun = time.perf_counter()
            velocity = jax.block_until_ready(advance(velocity, self.inverse_eigenvalues))
            seconds.append(time.perf_counter() - begun)
        cost = 1e9 * min(seconds) / self.count / self.cells**3
        is_right = bool(error < 0.02 and abs(decay_error) < 0.02)
        print(
            f"JAX-CFD, {velocity[0].dtype}, {advection}: {cost:.4g} ns; exact solution "
            f"{'met' if is_right else 'MISSED'} (change {error:.3%}, decay {decay_error:+.3%})",
            flush=True,
        )
        return cost, is_right

    def energies(self, stream: float, calls: int) -> tuple[list[float], float]:
        """Of the vortex, at the start and after each call, and the seconds spent stepping."""
        velocity = self.start(lambda c, at: taylor_green(c, at) + (stream if c == 0 else 0))
        step = jax.jit(functools.partial(self.steps, "advect_linear"), donate_argnums=0)
        advance = step.lower(velocity, self.inverse_eigenvalues).compile()
        energy = jax.jit(lambda parts: sum(jnp.mean(u * u) for u in parts) / 2)
        found, seconds = [float(energy(velocity))], 0.0
        for _ in range(calls):
            begun = time.perf_counter()
            velocity = jax.block_until_ready(advance(velocity, self.inverse_eigenvalues))
            seconds += time.perf_counter() - begun
            found.append(float(energy(velocity)))
        return found, seconds


def install_peer(folder: str, wheels: Path | None) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command += ["--no-deps", "--no-compile", f"--target={folder}"]
    command += ["--no-index", f"--find-links={wheels}"] if wheels else []
    subprocess.run([*command, *PACKAGES], check=True)
    sys.path.insert(0, folder)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--wheels", type=Path, help="install from this folder alone")
    parser.add_argument("--cells", type=int, default=512, help="along each side; at least 32")
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu")
    parser.add_argument("--advection", choices=ADVECTIONS, help="time this form alone")
    arguments = parser.parse_args()

    # Before JAX takes the device's memory.
    settings = [f"parameters.N={arguments.cells}", "solver.diffusion=explicit"]
    ours = {
        name: bench(["taylor-green"], [*settings, f"solver.precision={name}"], arguments.device)[0]
        for name in PRECISIONS
    }

    lines, passed = [], True
    with (
        tempfile.TemporaryDirectory() as folder,
        jax.default_device(jax.devices(arguments.device)[0]),
    ):
        install_peer(folder, arguments.wheels)
        for name, dtype in PRECISIONS.items():
            peer = Peer(arguments.cells, dtype)
            forms = [arguments.advection] if arguments.advection else ADVECTIONS
            costs, verdicts = zip(*map(peer.measure, forms), strict=True)
            passed = passed and all(verdicts)
            theirs = min(costs) / 3
            own, words = (ours[name][key] / ours[name]["stages"] for key in PER_STEP)
            lines.append(
                f"| {name} | {theirs:.4g} ({theirs / own * words:.0f}) | {own:.4g} ({words:.0f}) "
                f"| {theirs / own:.2f} |"
            )

    device = ours["double"]["device"]
    print(
        f"\n{arguments.cells}^3 on {device}, JAX {jax.__version__}: ns a cell and stage (words)\n"
    )
    print("| Precision | JAX-CFD | Squall | Ratio |", "|---|---|---|---|", *lines, sep="\n")
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
