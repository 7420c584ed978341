"""Measures how soon the Taylor-Green vortex at Re 1600 reaches an accuracy, at rest or in a stream.

    python3 tests/benchmarks/time_to_answer.py runs spectral.csv 4:192 2:384 jax:384 --plot a.png
    python3 tests/benchmarks/time_to_answer.py runs spectral.csv 4:192 2:384 --stream 2

Each SOLVER:CELLS is a run to t = 10, kept in a subfolder; a finished one is taken as it is.
SOLVER is Squall's order, `jax` for JAX-CFD as in against_jax_cfd.py, or the name of another build
of Squall on the PATH. The data are CSV with the columns t and kinetic_energy. The error is the
r.m.s. miss of -dE/dt over spans of 0.2, as a part of its peak. The time is that spent stepping.
"""

import argparse
import json
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from study import Values, compute, read_summary, read_table, stepping_seconds

SPAN = 0.2
TIMES = np.linspace(0, 10, 51)


def energy_at(times: Values, monitor: dict[str, Values]) -> Values:
    """Between the monitor's rows, by the cubic that has their energies and dissipations."""
    time, energy = monitor["time"], monitor["kinetic_energy"]
    loss = monitor["dissipation"] + monitor.get("numerical_dissipation", 0)
    row = np.clip(np.searchsorted(time, times) - 1, 0, len(time) - 2)
    length = time[row + 1] - time[row]
    s = (times - time[row]) / length
    rise = energy[row + 1] - energy[row]
    bend = (1 - s) * (-loss[row] * length - rise) + s * (loss[row + 1] * length + rise)
    return np.asarray(energy[row] + s * rise + s * (1 - s) * bend)


def error_of(energies: Values, published: dict[str, Values]) -> float:
    expected = -np.diff(np.interp(TIMES, published["t"], published["kinetic_energy"])) / SPAN
    return float(np.sqrt(np.mean((-np.diff(energies) / SPAN - expected) ** 2)) / expected.max())


def by_squall(run: Path, solver: str, cells: int, stream: float) -> Any:
    velocity = [f"{stream} + sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", "0"]
    settings = [f"parameters.N={cells}", f"initial.velocity={velocity}", "time.end=10"]
    settings += ["output.fields=[]", "output.interval=none", "checkpoint.every=never"]
    if solver.isdigit():
        compute("taylor-green", run, [*settings, f"solver.order={solver}"])
    else:
        compute("taylor-green", run, settings, solver)
    done = read_summary(run)
    energies = energy_at(TIMES, read_table(run / "monitor.csv"))
    return {"steps": done["steps"], "seconds": stepping_seconds(done), "energies": energies}


def by_jax_cfd(run: Path, cells: int, stream: float, wheels: Path | None) -> Any:
    """Its fixed step is about the stability limit at the flow's highest speed."""
    kept = run / "energies.json"
    if not kept.exists():
        from against_jax_cfd import Peer, install_peer  # only here is JAX needed

        steps = math.ceil(SPAN * cells * (2 + stream) / 8)
        with tempfile.TemporaryDirectory() as folder:
            install_peer(folder, wheels)
            energies, seconds = Peer(cells, "float64", steps, SPAN / steps).energies(
                stream, len(TIMES) - 1
            )
        run.mkdir(parents=True, exist_ok=True)
        kept.write_text(
            json.dumps(
                {"steps": steps * (len(TIMES) - 1), "seconds": seconds, "energies": energies}
            )
        )
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path, help="the published energy against time")
    parser.add_argument("runs", nargs="+", metavar="SOLVER:CELLS")
    parser.add_argument("--stream", type=float, default=0, help="a uniform velocity along x")
    parser.add_argument("--wheels", type=Path, help="as for against_jax_cfd.py")
    parser.add_argument("--plot", type=Path, help="a picture of error against time to write")
    arguments = parser.parse_args()

    published = read_table(arguments.data)
    lines: dict[str, list[tuple[float, float, int]]] = {}
    print("| Solver | Mesh | Steps | Seconds | Error |\n|---|---|---|---|---|")
    for name in arguments.runs:
        solver, cells = name.split(":")[0], int(name.split(":")[1])
        run = arguments.folder / f"stream-{arguments.stream:g}-{solver}-{cells}"
        if solver == "jax":
            label, found = "JAX-CFD", by_jax_cfd(run, cells, arguments.stream, arguments.wheels)
        else:
            label = f"Squall, order {solver}" if solver.isdigit() else solver
            found = by_squall(run, solver, cells, arguments.stream)
        error = error_of(np.array(found["energies"]), published)
        lines.setdefault(label, []).append((found["seconds"], error, cells))
        print(
            f"| {label} | {cells}³ | {found['steps']} | {found['seconds']:.2f} | {error:.2%} |",
            flush=True,
        )
    if arguments.plot:
        import plots  # only here is matplotlib needed

        plots.draw_error_against_time(lines, arguments.plot)


if __name__ == "__main__":
    main()
