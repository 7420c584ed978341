"""Measures how soon the Taylor-Green vortex at Re 1600 reaches an accuracy, at rest or in a stream.

    python3 tests/benchmarks/time_to_answer.py runs spectral.csv 4:192 4:256 2:384
    python3 tests/benchmarks/time_to_answer.py runs spectral.csv 4:192 2:384 --stream 2

Each ORDER:CELLS is a run to t = 10, kept in a subfolder; a finished one is taken as it is. The data
are CSV with the columns t and kinetic_energy. The error is the r.m.s. miss of -dE/dt over spans of
0.2, as a part of its peak. The time is that spent stepping.
"""

import argparse
from pathlib import Path

import numpy as np
from study import Values, compute, read_summary, read_table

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


def error_of(run: Path, published: dict[str, Values]) -> float:
    found = -np.diff(energy_at(TIMES, read_table(run / "monitor.csv"))) / SPAN
    expected = -np.diff(np.interp(TIMES, published["t"], published["kinetic_energy"])) / SPAN
    return float(np.sqrt(np.mean((found - expected) ** 2)) / expected.max())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path, help="the published energy against time")
    parser.add_argument("runs", nargs="+", metavar="ORDER:CELLS")
    parser.add_argument("--stream", type=float, default=0, help="a uniform velocity along x")
    arguments = parser.parse_args()

    published = read_table(arguments.data)
    print("| Order | Mesh | Steps | Seconds | Error |\n|---|---|---|---|---|")
    for name in arguments.runs:
        order, cells = name.split(":")
        run = arguments.folder / f"stream-{arguments.stream:g}-order-{order}-{cells}"
        velocity = [f"{arguments.stream} + sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", "0"]
        settings = [f"parameters.N={cells}", f"initial.velocity={velocity}", "time.end=10"]
        settings += ["output.fields=[]", "output.interval=none", "checkpoint.every=never"]
        compute("taylor-green", run, settings + ([f"solver.order={order}"] * (order != "2")))
        done = read_summary(run)
        seconds = done["ns_per_cell_step"] * done["cells"] * done["steps"] / 1e9
        error = error_of(run, published)
        print(f"| {order} | {cells}³ | {done['steps']} | {seconds:.2f} | {error:.2%} |", flush=True)


if __name__ == "__main__":
    main()
