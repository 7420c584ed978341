"""Bodies that move, as a user runs them: files, restarts, contact and bad input."""

import subprocess
import sys

import numpy as np
import pytest
from body_cases import TUMBLING, run_case, surface
from rank_support import ONE_STEP
from support import REPOSITORY, assert_same_arrays, checkpoints, monitor, read, snapshots, summary

BOX = """
[mesh]
x = { range = [-1, 1], cells = 32 }
y = { range = [-1, 1], cells = 32 }
[fluid]
viscosity = 0.05
[boundary]
x = "wall"
y = "wall"
[body.disc]
shape = "sphere"
center = [0, 0]
radius = 0.3
[time]
end = 3
"""
SINKS = 'body.disc.motion={ free = ["x", "y"], density = 3, gravity = [0, -9.81] }'


def check(squall, *settings, code=0):
    (squall.folder / "flow.toml").write_text(BOX)
    return squall("check", "flow.toml", *(f"--set={setting}" for setting in settings), code=code)


def test_the_monitor_and_the_surfaces_follow_the_path(squall):
    folder = run_case(squall, TUMBLING)
    series = monitor(folder)
    assert series["plate.position_x"] == pytest.approx(2 + 2 * series["time"])
    assert series["plate.angle_z"] == pytest.approx(120 * series["time"])
    assert series["plate.velocity_x"] == pytest.approx(2, rel=1e-6)
    assert series["plate.spin_z"] == pytest.approx(120, rel=1e-6)
    power = 2 * series["plate.force_x"] + np.radians(120) * series["plate.moment_z"]
    assert series["plate.power"] == pytest.approx(-power, rel=1e-5)

    # It has turned upright, and come back in at the lower face.
    plate = surface(folder, "000003", "plate")
    assert plate["points"][:, :2].min(axis=0) == pytest.approx([0.4, 0.7], abs=0.01)
    assert plate["points"][:, :2].max(axis=0) == pytest.approx([0.6, 1.3], abs=0.01)
    stress = plate["shear"] - plate["pressure"][:, None] * plate["normal"]
    force = [series[f"plate.force_{axis}"][-1] for axis in "xy"]
    assert (plate["area"] @ stress)[:2] == pytest.approx(force, abs=0.1 * np.hypot(*force))
    squall("report", folder)


def test_a_snapshot_has_the_bodys_velocity_within_it(squall):
    last = read(snapshots(run_case(squall, TUMBLING))[-1])
    i, j = np.abs(last["x"] - 0.5).argmin(), np.abs(last["y"] - 1.15).argmin()
    arm = last["x"][i] - 0.5, last["y"][j] - 1
    exact = 2 - np.radians(120) * arm[1], np.radians(120) * arm[0]
    assert last["velocity"][0, j, i, :2] == pytest.approx(exact, abs=1e-5)


def test_means_count_a_place_only_while_fluid_is_there(squall):
    drift = ["initial.velocity=[1, 0.5]", "boundary.x=periodic", "boundary.y=periodic"]
    motion = "body.disc.motion.translate=['t', 't/2']"
    folder = run_case(squall, BOX, *drift, motion, "statistics={ start = 0, every = 1 }")
    means = read(folder / "statistics.h5")
    assert means["mean_velocity"][..., 0] == pytest.approx(1, abs=1e-3)
    assert np.abs(means["reynolds_stress"]).max() < 1e-5


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["solver.diffusion=implicit", "solver.precision=single"],
        ["body.ball=none", "body.plate.scalar=none", "scalar=none"],  # one projection a step
    ],
)
def test_a_restart_in_mid_motion_is_bit_for_bit(squall, settings):
    (squall.folder / "flow.toml").write_text(TUMBLING)
    for _ in range(3):
        squall.run("flow.toml", *settings, *ONE_STEP, code=75)
    squall.run("flow.toml", *settings, "time.end=0.5")
    squall.run("flow.toml", *settings)
    squall.run("flow.toml", *settings, "-o", "straight")
    one, other = squall.folder / "flow.out", squall.folder / "straight"
    assert_same_arrays(checkpoints(one)[-1], checkpoints(other)[-1])
    for name in ("snapshots/000003.h5", "statistics.h5"):
        assert_same_arrays(one / name, other / name)
    for file in ("000003", "means"):
        for name, values in surface(one, file, "plate").items():
            assert (values == surface(other, file, "plate")[name]).all(), name


def test_a_file_moves_as_the_shape_that_it_holds(squall):
    script = REPOSITORY / "examples" / "stl" / "make_stl.py"
    subprocess.run([sys.executable, script, "sphere", squall.folder / "ball.stl"], check=True)
    cube = [f"mesh.{axis}={{ range = [-1, 1], cells = 24 }}" for axis in "xyz"]
    motion = "motion = { translate = ['0.4*t^2', 0, '0.2*t^2'], rotate = ['90*t', '50*t', 0] }"
    forms = {
        "file": "stl = 'ball.stl'",
        "shape": "shape = 'sphere', center = [0, 0, 0], radius = 0.5",
    }
    loads = {}
    for name, form in forms.items():
        body = f"body.disc={{ {form}, {motion} }}"
        run_case(squall, BOX, *cube, "boundary.z=wall", body, "time.end=0.6", "-o", name)
        series = monitor(squall.folder / name)
        loads[name] = [
            series[f"disc.{column}"][-1] for column in ("force_x", "force_z", "moment_x")
        ]
    assert loads["file"] == pytest.approx(loads["shape"], rel=0.02)


@pytest.mark.parametrize(
    ("settings", "what", "height"),
    [
        ([], "y_min", -0.7),
        (["body.shelf={ shape = 'box', min = [-2, -2], max = [2, -0.72] }"], "another body", -0.42),
    ],
)
def test_contact_ends_the_run_with_its_results(squall, settings, what, height):
    folder = run_case(squall, BOX, SINKS, "fluid.viscosity=0.01", *settings)
    done = summary(folder)
    assert done["status"] == "finished"
    assert done["stop_reason"] == f"contact: body disc has reached {what}"
    assert monitor(folder)["disc.position_y"][-1] == pytest.approx(height, abs=2 / 32)
    assert read(snapshots(folder)[-1])["time"] == pytest.approx(done["time"])

    # The same command again finds nothing to do.
    before = checkpoints(folder)
    squall.run("flow.toml", SINKS, "fluid.viscosity=0.01", *settings)
    assert checkpoints(folder) == before


def test_a_flap_that_topples_ends_the_run_at_the_floor(squall):
    motion = "free = ['rotate_z'], pivot = [0, -1], density = 20, gravity = [1, -9]"
    form = "shape = 'box', min = [-0.05, -1], max = [0.05, -0.2]"
    folder = run_case(squall, BOX, f"body.disc={{ {form}, motion = {{ {motion} }} }}")
    assert summary(folder)["stop_reason"] == "contact: body disc has reached y_min"
    assert -90 < monitor(folder)["disc.angle_z"][-1] < -70


def test_check_tells_where_a_path_leaves_the_fine_mesh(squall):
    mesh = "mesh.x={ range = [-1, 6], fine = [-0.5, 1], spacing = 0.05, growth = 1.1 }"
    stays = check(squall, mesh, "body.disc.motion.translate=['0.2*t', 0]")
    assert "x prescribed" in stays.stdout
    assert "fine part" not in stays.stderr
    leaves = check(squall, mesh, "body.disc.motion.translate=['0.7*t', 0]")
    assert "body disc is outside the fine part of the mesh at t = 1." in leaves.stderr
    assert "within its own outline" in check(squall, "body.disc.motion.rotate=90*t").stdout


def test_a_position_may_start_again_after_a_turn_or_a_period(squall):
    wraps = (
        "body.disc.motion={ translate = ['t - 2*floor(t/2)', 0], rotate = '360*(t - floor(t))' }"
    )
    folder = run_case(squall, BOX, "boundary.x=periodic", wraps, "time.end=2.3")
    plain = "body.disc.motion={ translate = ['t', 0], rotate = '360*t' }"
    squall.run("flow.toml", "boundary.x=periodic", plain, "time.end=2.3", "-o", "plain")
    drag = [monitor(run)["disc.force_x"][-1] for run in (folder, squall.folder / "plain")]
    assert drag[0] == pytest.approx(drag[1], rel=0.01)


@pytest.mark.parametrize(("interval", "noise"), [(0.2, 0), (0.01, 0), (0.002, 2e-4)])
def test_a_path_from_a_table_gives_the_loads_of_its_formula(squall, interval, noise):
    times = np.arange(0, 4, interval)
    measured = 0.2 * np.sin(2 * times) + np.random.default_rng(1).normal(0, noise, len(times))
    np.savetxt(squall.folder / "path.txt", np.column_stack([times, measured]))
    loads = []
    for name, path in (("table", "path(t)"), ("formula", "0.2*sin(2*t)")):
        motion = f"body.disc.motion.translate=['{path}', 0]"
        case = BOX + "[table.path]\nfile = 'path.txt'"
        run_case(squall, case, motion, "output.monitor_every=1", "-o", name)
        series = monitor(squall.folder / name)
        loads.append(np.interp(np.linspace(0.5, 3, 50), series["time"], series["disc.force_x"]))
    assert loads[0] == pytest.approx(loads[1], abs=0.04 * np.abs(loads[1]).max())


def test_a_free_body_goes_on_from_where_an_earlier_run_left_it(squall):
    first = monitor(run_case(squall, BOX, SINKS, "time.end=0.3"))
    finer = ["mesh.x.cells=40", "mesh.y.cells=40", "initial={ from = 'flow.out', time = 'source' }"]
    squall.run("flow.toml", SINKS, *finer, "time.end=0.31", "-o", "finer")
    second = monitor(squall.folder / "finer")
    for column in ("disc.position_y", "disc.velocity_y"):
        assert second[column][0] == pytest.approx(first[column][-1])
        assert second[column][0] < -0.05


def test_the_flow_round_a_shaft_that_spins_evenly_becomes_steady(squall):
    spin = ["body.disc.motion.rotate=90*t", "fluid.viscosity=0.5"]
    folder = run_case(squall, BOX, *spin, "time={ end = 30, steady = 1e-5 }")
    assert summary(folder)["stop_reason"] == "steady"


def test_a_blade_that_would_meet_its_periodic_image_is_refused(squall):
    blade = "body.disc={ shape = 'box', min = [-0.1, -1.2], max = [0.1, 1.2], motion.rotate = 't' }"
    tall = "mesh.y={ range = [-2, 2], cells = 64 }"
    assert "longer along x" in check(squall, blade, tall, "boundary.x=periodic", code=2).stderr


@pytest.mark.parametrize(
    ("motion", "cause"),
    [
        ("translate = ['x', 0]", "x"),
        ("rotate = ['t', 0, 0]", "can turn only about z"),
        ("density = 2", "name its freedoms"),
        ("free = ['y']", "needs a density or a mass"),
        ("free = ['z'], mass = 1", "rotate_z"),
        ("free = ['y'], mass = 1, density = 1", "not both"),
        ("free = ['y'], mass = -1", "mass"),
        ("free = ['y'], mass = 1, translate = [0, 't']", "both free and given"),
        ("free = ['y'], mass = 1, stiffness.x = 1", "not among the body's free freedoms"),
        ("translate = ['t > 1 ? 0.5 : 0', 0]", "jumps"),
        ("translate = ['sqrt(1 - t)', 0]", "not a finite number"),
    ],
)
def test_a_bad_motion_is_refused_with_its_cause(squall, motion, cause):
    assert cause in check(squall, f"body.disc.motion={{ {motion} }}", code=2).stderr
