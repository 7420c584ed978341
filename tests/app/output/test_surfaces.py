"""The values on the bodies' surfaces, and their files."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from body_cases import BALL_CENTRE, BALL_RADIUS, GRAVITY, couette, outline, run_case, surface, tank
from rank_support import assert_close, on
from support import checkpoints, contents, monitor, summary

# Potential flow past a cylinder of diameter 1.
CYLINDER = """
[mesh]
x = { range = [-6, 6], cells = 192 }
y = { range = [-6, 6], cells = 192 }
[fluid]
viscosity = 0
[boundary]
x_min = { kind = "inflow", velocity = [2, 0] }
x_max = "outflow"
y = "slip"
[initial]
velocity = [2, 0]
[body.rod]
shape = "sphere"
center = [0, 0]
radius = 0.5
model = "slip"
reference = { velocity = 2, area = 1 }
[time]
steps = 2
"""

# A warm ball in a stream that never settles. Along x, some ranks have none of it.
WAKE = """
[mesh]
x = { range = [0, 3], cells = 30, cluster = "min", ratio = 1.5 }
y = { range = [0, 1], cells = 12 }
z = { range = [0, 1], cells = 10 }
[fluid]
viscosity = 0.02
[boundary]
x_min = { kind = "inflow", velocity = ["1 + 0.3*sin(5*t)", "0.3*sin(pi*y)", "0.2*sin(pi*z)"] }
x_max = "outflow"
y = "slip"
z = "slip"
[initial]
velocity = [1, 0, 0]
[scalar.T]
diffusivity = 0.02
boundary = { x_min = { value = 0 }, y = { gradient = 0 }, z = { gradient = 0 } }
[body.ball]
shape = "sphere"
center = [0.8, 0.45, 0.52]
radius = 0.27
reference = { velocity = 1, area = 0.23 }
scalar.T = { value = 1 }
[time]
dt = 0.01
steps = 30
[output]
interval = 0.1
[statistics]
start = 0.05
every = 2
"""


def force(values, prefix=""):
    stress = values[f"{prefix}shear"] - values[f"{prefix}pressure"][:, None] * values["normal"]
    return values["area"] @ stress


def indexed_files(folder):
    items = ET.parse(folder / "surfaces.xdmf").iter("DataItem")
    return sorted({item.text.split(":")[0].removeprefix("surfaces/") for item in items})


def test_pressure_shear_and_flux_add_up_to_the_monitor(squall):
    folder = run_case(squall, WAKE)
    last = {name: column[-1] for name, column in monitor(folder).items()}
    for file, prefix, row in [("000003", "", last), ("means", "mean_", summary(folder)["mean"])]:
        values = surface(folder, file, "ball")
        expected = [row[f"ball.force_{axis}"] for axis in "xyz"]
        assert force(values, prefix) == pytest.approx(expected, rel=0.01)
        assert values["area"] @ values[f"{prefix}flux_T"] == pytest.approx(row["ball.flux_T"])


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_pressure_on_bodies_at_rest_is_hydrostatic(squall, dimensions):
    folder = run_case(squall, tank(dimensions), "fluid.viscosity=0")
    gravity = np.pad(GRAVITY[:dimensions], (0, 3 - dimensions))
    for file, name in [("000001", "pressure"), ("means", "mean_pressure")]:
        both = [surface(folder, file, body) for body in ("ball", "time")]
        rest = np.concatenate([one[name] - 1.25 * one["center"] @ gravity for one in both])
        assert np.ptp(rest) < 0.01
    assert [f"mean_{name}" in one for one in both for name in ("Cp", "Cf")] == [1, 1, 0, 0]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_polygons_share_their_points_and_face_the_fluid(squall, dimensions):
    ball = surface(run_case(squall, tank(dimensions)), "000000", "ball")
    entries = iter(ball["polygons"])
    areas, edges = [], []
    for _ in entries:
        corners = [next(entries) for _ in range(next(entries))]
        points = ball["points"][corners]
        areas.append(np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0) / 2)
        edges += zip(corners, np.roll(corners, -1), strict=True)
    assert areas == pytest.approx(ball["area"][:, None] * ball["normal"], abs=1e-6)
    outwards = (ball["center"] - BALL_CENTRE)[:, :dimensions] / BALL_RADIUS
    assert np.sum(ball["normal"][:, :dimensions] * outwards, axis=1).min() > 0.9
    assert dimensions == 2 or set(edges) == {(b, a) for a, b in edges}


@pytest.mark.parametrize("floor", [0, 0.1])
def test_the_table_of_a_floor_has_its_mean_stress_and_flux(squall, floor):
    rows = outline(run_case(squall, couette(floor)), "floor")
    assert rows["x"] == pytest.approx([0.25, 0.75, 1.25, 1.75]) == rows["s"]
    assert rows["y"] == pytest.approx(floor, abs=1e-6)
    assert rows["shear_x"] == pytest.approx(0.5 / (1 - floor), rel=5e-3)
    assert rows["Cf"] == pytest.approx(0.25 / (1 - floor), rel=5e-3)
    assert rows["flux_T"] == pytest.approx(0.4 / (1 - floor), rel=5e-3)


ANNULUS = """
mesh = { x = { range = [-1.1, 1.1], cells = 48 }, y = { range = [-1.1, 1.1], cells = 48 } }
fluid.viscosity = 1
boundary = { x = "wall", y = "wall" }
forcing.acceleration = ["-8*y", "8*x"]
scalar.T = { diffusivity = 1, boundary = { x.gradient = 0, y.gradient = 0 } }
body.drum = { distance = "1 - hypot(x, y)", scalar.T.value = 0 }
body.rod = { shape = "sphere", center = [0, 0], radius = 0.4, scalar.T.value = 1 }
time.end = 0.4
"""


def test_the_flux_and_the_shear_are_even_along_a_round_wall(squall):
    rod = outline(run_case(squall, ANNULUS), "rod")
    assert rod["flux_T"] == pytest.approx(1 / (0.4 * np.log(2.5)), rel=0.04)
    # The swirl is (1 - r^2)(r^2 - a^2)/r, whose slope at the rod's radius a is 2 (1 - a^2).
    assert np.hypot(rod["shear_x"], rod["shear_y"]) == pytest.approx(1.68, rel=0.06)


def test_the_table_holds_the_means_or_else_the_last_state(squall):
    for settings, factor in [([], 1.25), (["statistics.start=10", "--fresh"], 1.5)]:
        rows = outline(run_case(squall, tank(2), *settings), "ball")
        head = GRAVITY[0] * rows["x"] + GRAVITY[1] * rows["y"]
        assert np.polyfit(head, rows["pressure"], 1)[0] == pytest.approx(factor, rel=0.01)


@pytest.mark.parametrize("gravity", [0, 1])
def test_cp_around_a_cylinder_counts_from_the_inflow(squall, gravity):
    rows = outline(run_case(squall, CYLINDER, f"forcing.acceleration=[{gravity}, 0]"), "rod")
    angle = np.unwrap(np.arctan2(rows["y"], -rows["x"]))
    assert angle == pytest.approx(2 * rows["s"], abs=0.02)  # from the nose, over the top
    assert rows["length"].sum() == pytest.approx(np.pi, rel=0.005)
    exact = 1 - 4 * np.sin(angle) ** 2 + gravity * (rows["x"] + 6) / 2
    assert np.average(np.abs(rows["Cp"] - exact), weights=rows["length"]) < 0.15


def test_surfaces_go_on_across_restarts_and_ranks(squall):
    straight = run_case(squall, WAKE, "solver.tolerance=1e-13")
    for name, first, then in [("same", squall, squall), ("split", on(squall, 3), on(squall, 2))]:
        settings = ["solver.tolerance=1e-13", "-o", name]
        first.run("flow.toml", "time.steps=20", *settings)
        geometry = (squall.folder / name / "surfaces/geometry.h5").stat().st_mtime_ns
        then.run("flow.toml", *settings)
        assert (squall.folder / name / "surfaces/geometry.h5").stat().st_mtime_ns == geometry
        assert indexed_files(squall.folder / name) == indexed_files(straight)
    for file in ("000001", "000003", "means"):
        expected = surface(straight, file, "ball")
        np.testing.assert_equal(surface(squall.folder / "same", file, "ball"), expected)
        assert_close(surface(squall.folder / "split", file, "ball"), expected)


def test_surfaces_are_cut_back_to_the_checkpoint(squall):
    folder = run_case(squall, WAKE, "time.steps=10")
    squall.run("flow.toml")
    checkpoints(folder)[-1].unlink()
    (folder / "summary.json").unlink()
    squall.run("flow.toml", "time.steps=15")
    files = ["000000.h5", "000001.h5", "000002.h5", "geometry.h5", "means.h5"]
    assert sorted(contents(folder / "surfaces")) == indexed_files(folder) == files


def test_new_averages_set_the_old_means_aside(squall):
    folder = run_case(squall, WAKE)
    old = (folder / "surfaces/means.h5").read_bytes()
    squall.run("flow.toml", "time.steps=35", "statistics.start=10")
    assert (folder / "old_statistics/1/surfaces/means.h5").read_bytes() == old
    assert "means.h5" not in indexed_files(folder)


def test_only_squalls_own_surfaces_are_replaced(squall):
    folder = run_case(squall, tank(2))
    (folder / "surfaces/measured.csv").write_text("mine")
    (squall.folder / "renamed.toml").write_text(tank(2).replace("body.ball", "body.measured"))
    assert "measured.csv" in squall.run("renamed.toml", "-o", folder, "--overwrite", code=2).stderr
    squall.run("cavity", "parameters.N=4", "time.steps=1", "-o", folder, "--overwrite")
    assert contents(folder / "surfaces") == {"measured.csv": b"mine"}
    assert not (folder / "surfaces.xdmf").exists()
