"""Turbulent inflows and pressure faces, against published figures, and what they cost."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from budgets import channel_mesh
from real_bodies import from_statistics, last_rise
from study import Curve, Reference, Study, Values, bench, compute, read_summary

HERE = Path(__file__).parent
GUSTS = str(HERE / "gusty-stream.toml")


def open_face_cost(study: Study) -> None:
    """What pressure faces add to a step with an outflow, and synthetic turbulence to an inflow."""

    def measure(case: str, cells: int, *added: str) -> Any:
        return bench([case], [f"parameters.N={study.cells(cells)}", *added, *study.settings])[0]

    channel = str(HERE / "plain-channel.toml")
    inflow = "boundary.x_min={ kind = 'inflow', velocity = ['1.5*(1 - z^2)', 0, 0] }"
    plain = measure(channel, 64, inflow, "boundary.x_max=outflow")
    print("outflow: {ns_per_cell_step:.3g} ns in {stages} stages on {device}".format_map(plain))
    for count, faces in ((1, [inflow, "boundary.x_max=pressure"]), (2, ["boundary.x=pressure"])):
        words = measure(channel, 64, *faces)["words_per_cell_step"] - plain["words_per_cell_step"]
        study.between(f"words more for each of {count} pressure faces", words / count, -np.inf, 5)
    smooth = measure(GUSTS, 32, "boundary.x_min.turbulence=none")["ns_per_cell_step"]
    study.between("synthetic turbulence", measure(GUSTS, 32)["ns_per_cell_step"] / smooth, 0, 1.1)


def synthetic_inflow(study: Study) -> None:
    """The intensity two lengths behind a synthetic inflow of 10%, and the pressure's noise."""
    with h5py.File(study.run("gusts", GUSTS, 16) / "statistics.h5", "r") as statistics:
        x, stress = statistics["x"][:], statistics["reynolds_stress"][0, 0]
        pressure = np.sqrt(statistics["pressure_variance"][0, 0])
    normal = {"u": stress[:, 0], "v": stress[:, 3], "w": stress[:, 5]}
    for name, variance in normal.items():
        study.between(f"intensity of {name}", np.sqrt(np.interp(2, x, variance)), 0.085, 0.115)
    # Turbulence has a pressure of its own, of about u'^2. Noise would be of the order U u'.
    ratio = pressure / (sum(normal.values()) / 3)
    for lengths in (0.5, 2, 4, 8):
        print(f"{'':9}r.m.s. pressure over u'^2 at {lengths}: {np.interp(lengths, x, ratio):.2f}")
    study.between("the most from two lengths to twelve", ratio[(x > 2) & (x < 12)].max(), 0, 1.5)


def precursor(study: Study) -> None:
    """The friction of a channel at Re_tau 180 that is fed by the slices of a periodic one."""
    first, second = study.folder / "periodic", study.folder / "fed"
    both = [
        *channel_mesh(study),
        "time.end=400",
        "statistics.start=215",
        "output.fields=[]",
        "output.interval=none",
    ]
    slices = "slice.inlet={x=0, start=190, interval=0.05, fields=['velocity'], precision='single'}"
    compute("channel", first, [*both, slices, *study.settings])
    inflow = f"boundary.x_min={{ kind = 'inflow', from = '{first / 'slices' / 'inlet'}' }}"
    fed = [inflow, "boundary.x_max=outflow", "forcing=none", "statistics.average=['z']"]
    fed += [f"initial={{ from = '{first}', time = 190 }}"]
    compute("channel", second, [*both, *fed, *study.settings])
    periodic, replayed = (read_summary(run)["mean"]["Re_tau"] for run in (first, second))
    print(f"{'':9}Re_tau is {periodic:.1f} in the precursor, and {replayed:.1f} when fed by it")
    study.between("friction over the precursor's", (replayed / periodic) ** 2, 0.98, 1.02)


def layer_figures(statistics: h5py.File) -> tuple[Values, Values, Values]:
    """Re_theta, the skin friction and the shape factor along the plate, up to near its end."""
    viscosity = 1 / 3530
    x, y, widths = statistics["x"][:], statistics["y"][:], np.diff(statistics["y_face"][:])
    u = statistics["mean_velocity"][0, ..., 0][:, (x > 20) & (x < 105)]
    edge = u[np.searchsorted(y, 5)]
    deficit = (1 - u / edge) * (widths * (y < 5))[:, None]
    momentum = (deficit * u / edge).sum(axis=0)
    friction = 2 * viscosity * u[0] / y[0] / edge**2
    return edge * momentum / viscosity, friction, deficit.sum(axis=0) / momentum


def boundary_layer(study: Study) -> None:
    """Against Schlatter & Orlu, J. Fluid Mech. 659 (2010) 116, at Re_theta 1007."""
    run = study.run("layer", str(HERE / "boundary-layer.toml"), 24)
    for column, reference in enumerate(
        (
            Reference.near("skin friction", 4.2644e-3, 0.05),
            Reference.near("shape factor", 1.4502, 0.03),
        ),
        1,
    ):

        def figure(statistics: h5py.File, column: int = column) -> float:
            figures = layer_figures(statistics)
            return float(np.interp(1006.5, figures[0], figures[column], right=np.nan))

        study.compare(reference, 24, from_statistics(run, reference.name, figure), True)


def interpolated(statistics: h5py.File, points: Values) -> Values:
    """The mean streamwise velocity at each of the points, which are rows of x, y, z."""
    u = statistics["mean_velocity"][..., 0]
    found = []
    for point in points:
        part = u
        for name, place in zip("zyx", point[::-1], strict=True):
            centres = statistics[name][:]
            index = np.interp(place, centres, np.arange(len(centres)))
            below = min(int(index), len(centres) - 2)
            part = part[below] + (index - below) * (part[below + 1] - part[below])
        found.append(part)
    return np.array(found)


def building(study: Study) -> None:
    """AIJ case A, of Meng & Hibi (1998). Data: U in m/s by x_over_b, y_over_b and z_over_b."""
    width, speed = 0.08, 4.49
    with h5py.File(study.run("block", "building", 24) / "statistics.h5", "r") as statistics:
        x, z = statistics["x"][:] / width, statistics["z"][:] / width

        def reattachment(start: float, end: float, height: float) -> float:
            along = x[(x > start) & (x < end)]
            line = np.array([[place, 0, z[z > height][0]] for place in along])
            return last_rise(along, interpolated(statistics, line * width)) - start

        print(f"{'':9}reattachment on the roof: {reattachment(-0.5, 0.5, 2):.2f} (measured 0.52)")
        print(f"{'':9}and behind the block: {reattachment(0.5, 6, 0):.2f} (measured 1.42)")
        if not study.data:
            return
        points = np.array([study.data[f"{axis}_over_b"] for axis in "xyz"]).T
        computed, measured = interpolated(statistics, points * width), study.data["U"]
    hits = np.abs(computed - measured) <= np.maximum(0.25 * np.abs(measured), 0.05 * speed)
    study.between("share of velocities that hit", hits.mean(), 0.66, 1)
    order = np.argsort(measured)
    study.curves.append(
        Curve(
            "measured u",
            "u",
            (measured[order], computed[order]),
            (measured[order], measured[order]),
        )
    )
