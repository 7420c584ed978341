"""Bodies and heat against published figures. A fine mesh starts from the flow on a coarse one."""

from pathlib import Path

import numpy as np
from study import Reference, Study, Values, read_summary, read_table

IMPLICIT = "solver.diffusion=implicit"
FEW_ROWS = "output.monitor_every=200"


def cylinder_steady(study: Study) -> None:
    """Case 2D-1 of Schaefer & Turek (1996), with their intervals and the values of Nabh (1998)."""
    references = {
        "cylinder.coefficient_x": Reference("drag", 5.57954, 5.57, 5.59),
        "cylinder.coefficient_y": Reference("lift", 0.0106189, 0.0104, 0.0110),
        "pressure_drop": Reference("pressure difference", 0.117520, 0.1172, 0.1176),
    }

    def compare(run: Path, cells: int) -> None:
        for column, reference in references.items():
            study.compare(reference, cells, read_summary(run)["final"][column], cells == 80)

    coarse = study.run("steady", "cylinder", 40, IMPLICIT, FEW_ROWS, "time.steady=1e-4")
    compare(coarse, 40)
    drag = read_summary(coarse)["final"]["cylinder.coefficient_x"]
    study.between("drag on the coarse mesh", drag, 0.99 * 5.57954, 1.01 * 5.57954)
    start = [f"initial.from={coarse}", "time.steady=none", "time.end=4"]
    for cells in study.meshes(80, 56, 28):
        compare(study.run("steady", "cylinder", cells, IMPLICIT, FEW_ROWS, *start), cells)


def last_periods(run: Path, body: str, count: int) -> tuple[float, Values, Values]:
    """The frequency of the lift over its last periods, and drag and lift at even times in them."""
    series = read_table(run / "monitor.csv")
    time, drag, lift = (
        series[k] for k in ("time", f"{body}.coefficient_x", f"{body}.coefficient_y")
    )
    swing = lift - lift[time > time[-1] / 2].mean()
    below = np.nonzero((swing[:-1] < 0) & (swing[1:] >= 0))[0][-count - 1 :]
    if len(below) <= count:
        print(f"  {run} has not shed vortices for {count} periods")
        return np.nan, np.array([np.nan]), np.array([np.nan])
    rises = time[below] - swing[below] * np.diff(time)[below] / np.diff(swing)[below]
    print("  periods:", *(f"{period:.5g}" for period in np.diff(rises)))
    times = np.linspace(rises[0], rises[-1], 2000 * count, endpoint=False)
    frequency = count / (rises[-1] - rises[0])
    return frequency, np.interp(times, time, drag), np.interp(times, time, lift)


def cylinder_shedding(study: Study) -> None:
    """Case 2D-2 of Schaefer & Turek, with the converged values of FeatFlow (2014)."""
    for cells in study.meshes(40, 20, 28, 56):
        run = study.run("shedding", "cylinder", cells, "parameters.Re=100", "time.steady=none")
        frequency, drag, lift = last_periods(run, "cylinder", 2)
        for reference, value in (
            (Reference.near("Strouhal number", 0.30184, 0.01), 0.1 * frequency),
            (Reference.near("peak drag", 3.2274, 0.01), drag.max()),
            (Reference.near("peak lift", 0.9866, 0.03), lift.max()),
        ):
            study.compare(reference, cells, value, cells == 40)


def cylinder_3d(study: Study) -> None:
    """Case 3D-1Z of Schaefer & Turek, with the drag of Braack & Richter (2006)."""
    case = str(Path(__file__).with_name("cylinder-3d.toml"))
    coarse = study.run("start", case, 12, FEW_ROWS)
    for cells in study.meshes(32, 12, 16, 24):
        run = study.run("duct", case, cells, FEW_ROWS, f"initial.from={coarse}", "time.end=3")
        drag = read_summary(run)["final"]["cylinder.coefficient_x"]
        study.compare(Reference.near("drag", 6.18533, 0.01), cells, drag, cells == 32)


def sphere(study: Study) -> None:
    """At Re 300, as a shape and from an STL file, against Johnson & Patel (1999)."""

    def compare(run: Path, cells: int, label: str) -> None:
        frequency, drag, lift = last_periods(run, "sphere", 3)
        for reference, value in (
            (Reference.near("mean drag", 0.656, 0.03), drag.mean()),
            (Reference.near("Strouhal number", 0.137, 0.03), frequency),
        ):
            study.compare(reference, cells, value, cells == 48, label)
        print(f"         mean lift: {abs(lift.mean()):.3g} (published 0.069)")

    coarse = study.run("start", "sphere", 20, "time.end=80")
    shapes = {}
    for cells in study.meshes(48, 24, 34):
        shapes[cells] = study.run("shape", "sphere", cells, f"initial.from={coarse}", "time.end=45")
        compare(shapes[cells], cells, "Squall, shape")
    file = f"body.sphere.stl={study.sphere_file(50_000)}"
    stl = study.run("stl", "sphere", 48, file, f"initial.from={shapes[48]}", "time.end=32")
    compare(stl, 48, "Squall, STL")


def heated_cavity(study: Study) -> None:
    """At Ra 1e6 and 1e8, against Le Quere (1991)."""
    quick = [IMPLICIT, FEW_ROWS]
    nusselt = Reference.near("Nusselt number at Ra 1e6", 8.8252, 0.005, "cells a side")
    for cells in study.meshes(64, 32, 44):
        run = study.run("1e6", "heated-cavity", cells, *quick, "time.steady=1e-4")
        study.compare(nusselt, cells, read_summary(run)["final"]["Nu"], cells == 64)

    quick.append("parameters.Ra=1e8")
    nusselt = Reference.near("Nusselt number at Ra 1e8", 30.225, 0.005, "cells a side")
    start = [f"initial.from={study.run('1e8', 'heated-cavity', 48, *quick, 'time.end=160')}"]
    for cells in study.meshes(96, 56, 72):
        run = study.run("1e8", "heated-cavity", cells, *quick, *start, "time.end=50")
        # Internal waves die slowly, so the worst value of the last third counts.
        series = read_table(run / "monitor.csv")
        late = series["Nu"][series["time"] > series["time"][-1] * 2 / 3]
        study.compare(nusselt, cells, late[np.abs(late - nusselt.value).argmax()], cells == 96)


def convection_onset(study: Study) -> None:
    """Where the growth rate of faint rolls passes zero, against Chandrasekhar (1961)."""

    def growth_rate(number: int, cells: int) -> float:
        settings = [f"parameters.Ra={number}", "parameters.ripple=1e-5", "time.steady=none"]
        run = study.run(f"{number}", "rayleigh-benard", cells, IMPLICIT, *settings, "time.end=0.6")
        series = read_table(run / "monitor.csv")
        late = series["time"] > 0.45
        return float(np.polyfit(series["time"][late], np.log(series["kinetic_energy"][late]), 1)[0])

    onset = Reference.near("critical Rayleigh number", 1707.76, 0.01, "cells between the plates")
    low, high = 1670, 1750
    for cells in study.meshes(32, 16, 22, 44):
        decay, growth = growth_rate(low, cells), growth_rate(high, cells)
        study.compare(onset, cells, low - decay * (high - low) / (growth - decay), cells == 32)


def convection_cube(study: Study) -> None:
    """Turbulent convection in a cube, against Xu, Shi & Xi (2019), and its two dissipations."""
    case = str(Path(__file__).with_name("convection-box.toml"))
    for rayleigh, published, judged in (("1e6", 8.34, 64), ("3e6", 11.47, 96)):
        reference = Reference.near(f"Nu at Ra {rayleigh}", published, 0.015, "cells a side")
        for cells in study.meshes(judged, 32, 48):
            mean = read_summary(study.run(rayleigh, case, cells, f"parameters.Ra={rayleigh}"))[
                "mean"
            ]
            study.compare(reference, cells, mean["Nu_plates"], cells == judged)
            for column in ("Nu_viscous", "Nu_thermal") if cells == judged else ():
                study.between(
                    f"{column} over Nu_plates", mean[column] / mean["Nu_plates"], 0.99, 1.01
                )
