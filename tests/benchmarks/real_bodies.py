"""Bodies at real Reynolds numbers, against published figures, and the cost of hard geometries."""

from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
from study import Curve, Reference, Study, Values, read_summary, read_table, stepping_seconds

HERE = Path(__file__).parent
PARTS = 5  # of an average, for its scatter


def late_rows(run: Path) -> dict[str, Values]:
    """The monitor while the statistics ran, at even times."""
    series = read_table(run / "monitor.csv")
    with h5py.File(run / "statistics.h5", "r") as statistics:
        times = np.linspace(statistics.attrs["from"], statistics.attrs["to"], PARTS * 4000)
    return {name: np.interp(times, series["time"], column) for name, column in series.items()}


def print_scatter(name: str, values: list[float]) -> None:
    if len(values) < 2:
        return
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    print(f"{'':9}{name}: {min(values):.4g} to {max(values):.4g} in {len(values)} parts,", end=" ")
    print(f"standard error {error:.2g}")


def mean_of(rows: dict[str, Values], column: str) -> float:
    print_scatter(column, [part.mean() for part in np.split(rows[column], PARTS)])
    return float(rows[column].mean())


def from_statistics(run: Path, name: str, figure: Callable[[h5py.File], float]) -> float:
    """A figure of the whole average. Its scatter is that of the blocks."""
    values = []
    for path in [run / "statistics.h5", *sorted(run.glob("blocks/*.h5"))]:
        with h5py.File(path, "r") as statistics:
            values.append(figure(statistics))
    print_scatter(name, values[1:])
    return values[0]


def last_rise(x: Values, u: Values) -> float:
    """The end of the longest stretch in which u is negative."""
    falls = np.nonzero((u[:-1] >= 0) & (u[1:] < 0))[0]
    rises = np.nonzero((u[:-1] < 0) & (u[1:] >= 0))[0]
    starts = [x[falls[falls < rise]].max(initial=x[0]) for rise in rises]
    if not starts:
        return np.nan
    i = rises[np.argmax(x[rises] - starts)]
    return float(x[i] - u[i] * (x[i + 1] - x[i]) / (u[i + 1] - u[i]))


def wake_length(statistics: h5py.File) -> float:
    x, y, u = statistics["x"][:], statistics["y"][:], statistics["mean_velocity"][0, ..., 0]
    centreline = np.array([np.interp(0, y, column) for column in u.T])
    return last_rise(x[x > 0.5], centreline[x > 0.5]) - 0.5


def shedding_frequency(times: Values, lift: Values) -> float:
    """The centroid of the spectrum's peak, which turbulence widens."""
    power = np.abs(np.fft.rfft((lift - lift.mean()) * np.hanning(len(lift)))) ** 2
    frequencies = np.fft.rfftfreq(len(lift), times[1] - times[0])
    near = np.abs(frequencies - frequencies[power.argmax()]) < 0.05
    return float(np.average(frequencies[near], weights=power[near]))


def compare_wake(
    study: Study, run: Path, cells: int, drag: Reference, strouhal: Reference
) -> float:
    rows = late_rows(run)
    times, lift = rows["time"], rows["cylinder.coefficient_y"]
    study.compare(drag, cells, mean_of(rows, "cylinder.coefficient_x"), True)
    parts = zip(np.split(times, PARTS), np.split(lift, PARTS), strict=True)
    print_scatter("Strouhal number", [shedding_frequency(*part) for part in parts])
    study.compare(strouhal, cells, shedding_frequency(times, lift), True)
    print(f"{'':9}r.m.s. lift: {lift.std():.3g}")
    return from_statistics(run, "wake length", wake_length)


def means_by(bins: Values, weights: Values, first: Values, second: Values) -> tuple[Values, Values]:
    """The weighted means of two quantities in each whole-numbered bin that is not empty."""
    numbers = np.clip(bins.astype(int), 0, None).ravel()
    totals = np.bincount(numbers, weights.ravel())

    def means(values: Values) -> Values:
        return np.asarray(
            np.bincount(numbers, (weights * values).ravel())[totals > 0] / totals[totals > 0]
        )

    return means(first), means(second)


def pressure_by_angle(run: Path) -> tuple[Values, Values]:
    with h5py.File(run / "surfaces" / "geometry.h5", "r") as geometry:
        (x, y, _), area = geometry["cylinder/center"][:].T, geometry["cylinder/area"][:]
    with h5py.File(run / "surfaces" / "means.h5", "r") as means:
        pressure = means["cylinder/mean_Cp"][:]
    angle = np.degrees(np.arctan2(np.abs(y), -x))
    return means_by(angle / 3, area, angle, pressure)


def cylinder_3900(study: Study) -> None:
    """Against Norberg (1987) and Parnaudeau et al. (2008). Data: Cp by angle_deg."""
    run = study.run("round", str(HERE / "wake.toml"), 128)
    drag, strouhal = Reference("drag", 0.98, 0.95, 1.08), Reference("St", 0.208, 0.203, 0.216)
    length = compare_wake(study, run, 128, drag, strouhal)
    study.compare(Reference("wake length", 1.51, 1.25, 1.65), 128, length, True)
    computed = pressure_by_angle(run)
    print(f"{'':9}Cp at the base: {computed[1][-1]:.3f}; least: {computed[1].min():.3f}")
    if study.data:
        published = study.data["angle_deg"], study.data["Cp"]
        study.curves.append(Curve("degrees from the front", "Cp", computed, published))


def square_22000(study: Study) -> None:
    """A square cylinder, against Trias, Gorobets & Oliva (2015)."""
    run = study.run("square", str(HERE / "square-wake.toml"), 96)
    drag, strouhal = Reference("drag", 2.18, 2.05, 2.3), Reference("St", 0.132, 0.126, 0.138)
    print(f"{'':9}wake length: {compare_wake(study, run, 96, drag, strouhal):.3g}")


def pipe_profile(run: Path, rings: int) -> tuple[Values, Values]:
    """The mean velocity by the distance from the wall over the radius, from the wall inwards."""
    with h5py.File(run / "statistics.h5", "r") as statistics:
        y, z = statistics["y"][:], statistics["z"][:]
        u, fluid = statistics["mean_velocity"][..., 0, 0], statistics["fluid_fraction"][..., 0]
    depth = 1 - 2 * np.hypot(y[None, :], z[:, None])
    return means_by(depth * rings, fluid, depth, u)


def pipe(study: Study) -> None:
    """At Re 5300, against El Khoury et al. (2013). Data: U_plus by y_over_R."""
    run = study.run("resolved", "pipe", 128)
    friction = mean_of(late_rows(run), "f")
    study.compare(Reference.near("friction factor", 0.03734, 0.03), 128, friction, True)
    depth, u = pipe_profile(run, study.cells(64))
    if study.data:
        # In wall units, and from the second cell on: the first's centre need not lie in its fluid.
        known = study.data["y_over_R"] > depth[1]
        published = study.data["y_over_R"][known], study.data["U_plus"][known]
        curve = Curve("y/R", "U+", (depth, u / np.sqrt(friction / 8)), published)
        study.curves.append(curve)
        misses = np.interp(published[0], *curve.computed) / published[1] - 1
        study.between("largest miss of the mean velocity", np.abs(misses).max(), 0, 0.03)


def pipe_wall_model(study: Study) -> None:
    """At Re 1e5, against Prandtl's law of friction."""
    for cells in study.meshes(48, 24, 32):
        settings = "parameters.Re=1e5", "turbulence.model=vreman", "mesh.x.cells=4*N"
        run = study.run("modelled", "pipe", cells, *settings)
        reference = Reference.near("friction factor", 0.018, 0.05)
        study.compare(reference, cells, mean_of(late_rows(run), "f"), cells == 48)
        u = pipe_profile(run, study.cells(cells) // 2)[1]
        print(f"{'':9}mean velocity from the wall inwards:", *(f"{value:.3f}" for value in u))
        study.between("least rise from ring to ring", np.diff(u).min(), 0, np.inf)


def leaning_channel(study: Study) -> None:
    """The wall model's friction on walls that lean 30 degrees, over that on aligned ones."""

    def friction(lean: int, yaw: int) -> float:
        settings = f"parameters.lean={lean}", f"parameters.yaw={yaw}"
        run = study.run(f"{lean}-{yaw}", str(HERE / "leaning-channel.toml"), 40, *settings)
        return mean_of(late_rows(run), "friction_ratio")

    aligned = friction(0, 0)
    print(f"{'':9}aligned, over Lee & Moser (2015): {aligned:.4f}")
    for name, yaw in (("flow up the slope", 0), ("flow across the slope", 90)):
        study.compare(Reference.near(name, 1, 0.05, "cells"), 40, friction(30, yaw) / aligned, True)


def hills(study: Study) -> None:
    """Periodic hills at Re 5600, against Krank, Kronbichler & Wall (2018)."""

    def reattachment(statistics: h5py.File) -> float:
        return last_rise(statistics["x"][:], statistics["mean_velocity"][0, 0, :, 0])

    run = study.run("hills", "hills", 48, "statistics.interval=130")
    reference = Reference.near("reattachment", 5.036, 0.05, "cells over a hill")
    study.compare(reference, 48, from_statistics(run, "reattachment", reattachment), True)


def airfoil(study: Study) -> None:
    """NACA 0012 at Re 1000, against Kurtulus (2015, 2022)."""
    figures = ((0, "drag", "x", 0.12), (10, "lift", "y", 0.418), (10, "drag", "x", 0.165))
    for cells in study.meshes(160, 80, 240):
        runs = {a: study.run(f"{a}", "airfoil", cells, f"parameters.alpha={a}") for a in (0, 10)}
        for angle, name, axis, value in figures:
            mean = read_summary(runs[angle])["mean"][f"wing.coefficient_{axis}"]
            reference = Reference.near(f"{name} at {angle} degrees", value, 0.04, "cells a chord")
            study.compare(reference, cells, mean, cells == 160)


def hard_geometries(study: Study) -> None:
    """The pressure solves and the time for a packed bed and a manifold."""
    for name, cells in (("packed-bed", 32), ("manifold", 48)):
        run = study.run(name, str(HERE / f"{name}.toml"), cells)
        done = read_summary(run)
        solves = read_table(run / "monitor.csv")["pressure_solves"]
        late = solves[-len(solves) // 4 :]
        print(f"{'':9}{solves.mean():.1f} solves a step, and {late.mean():.1f}", end=" ")
        print(f"in the last quarter; {stepping_seconds(done):.1f} s of stepping")
