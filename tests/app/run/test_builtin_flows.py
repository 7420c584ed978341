"""Each built-in case, on a coarser mesh, gives what its header says."""

import re
import subprocess
import sys

import numpy as np
import pytest
from support import REPOSITORY, monitor, read, snapshots, summary

PUBLISHED = REPOSITORY / "tests" / "benchmarks" / "published.py"


@pytest.fixture
def run(squall, tmp_path):
    def run_case(case, *settings):
        folder = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        squall.run(case, "-o", folder, *settings)
        return folder

    return run_case


@pytest.fixture
def study(squall):
    """Runs a comparison of published.py on coarser meshes, and gives its figures by name."""

    def figures(name, scale):
        command = [sys.executable, "-B", PUBLISHED, name, squall.folder / name, f"--scale={scale}"]
        env = squall.env | {"SQUALL": squall.program}
        result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        assert result.stdout.split()[-1] == ["passed", "FAILED"][result.returncode], result.stderr
        assert result.returncode == ("MISSED" in result.stdout)
        found = re.findall(r"(?:ok|MISSED) +(.*): (\S+) \(", result.stdout)
        return {figure: float(value) for figure, value in found}

    return figures


def last_snapshot(folder):
    return read(snapshots(folder)[-1])


def means(folder):
    return summary(folder)["mean"]


def clustered(axes):
    return [f"mesh.{axis}.{key}" for axis in axes for key in ("cluster=both", "ratio=4")]


def middle(field, axis):
    """Halfway along an axis of evenly many cells."""
    half = field.shape[axis] // 2
    return field.take([half - 1, half], axis).mean(axis)


def least(places, values):
    """The vertex of the parabola through the least value and its neighbours."""
    around = slice(values.argmin() - 1, values.argmin() + 2)
    a, b, c = np.polyfit(places[around], values[around], 2)
    return c - b**2 / (4 * a)


def limit(coarse, fine, refinement):
    """Richardson's extrapolation of a second-order result."""
    return fine + (fine - coarse) / (refinement**2 - 1)


def compare(flow, folder, data, *options):
    path = folder / "published.csv"
    path.write_text(data)
    command = [sys.executable, "-B", PUBLISHED, flow, folder, path, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_cavity(run):
    extremes = []
    for cells in (40, 80):
        folder = run("cavity", f"parameters.N={cells}", "time.steady=1e-4", *clustered("xy"))
        flow = last_snapshot(folder)
        u, v = middle(flow["velocity"][0, ..., 0], 1), middle(flow["velocity"][0, ..., 1], 0)
        extremes.append([least(flow["y"], u), -least(flow["x"], -v), least(flow["x"], v)])
    # Botella & Peyret, Computers & Fluids 27 (1998) 421.
    assert limit(*np.array(extremes), 2) == pytest.approx([-0.3886, 0.3769, -0.5271], abs=0.005)

    # The script holds a run to 0.005. This mesh reaches that at the centre, not at the extremes.
    centre = "# Botella & Peyret\ny,u,x,v\n0.5,-0.0620561,0.5,0.0257995\n1,1,1,0\n"
    assert compare("cavity", folder, centre, "--plot", folder / "plot.png").returncode == 0
    assert (folder / "plot.png").stat().st_size > 0
    result = compare("cavity", folder, centre + "0.1717,-0.3885698,0.9092,-0.5270771\n")
    assert (result.returncode, result.stdout.split()[-1]) == (1, "FAILED")


def test_cubic_cavity(run):
    extremes = []
    for cells in (20, 30):
        folder = run("cavity-3d", f"parameters.N={cells}", "time.end=40", *clustered("xyz"))
        flow = last_snapshot(folder)
        velocity = flow["velocity"]
        assert velocity == pytest.approx(velocity[::-1] * [1, 1, -1], abs=1e-9)
        extremes.append(least(flow["y"], middle(middle(velocity[..., 0], 2), 0)))
    # Albensoeder & Kuhlmann, J. Comput. Phys. 206 (2005) 536.
    assert limit(*extremes, 1.5) == pytest.approx(-0.2804, rel=0.05)


def test_duct(run):
    coarse, fine = (monitor(run("duct", f"parameters.N={n}"))["f_Re"][-1] for n in (12, 24))
    n = np.arange(1, 100, 2)
    exact = 24 / (1 - 192 / np.pi**5 * np.sum(np.tanh(n * np.pi / 2) / n**5))
    assert np.log2((coarse - exact) / (fine - exact)) >= 1.9
    assert limit(coarse, fine, 2) == pytest.approx(exact, rel=1e-3)


def test_shear_layer(run):
    folder = run("shear-layer", "time.end=1", "output.interval=1")
    series = monitor(folder)
    assert series["kinetic_energy"][0] == pytest.approx(0.43396, abs=1e-5)
    assert series["dissipation"][0] == pytest.approx(0.008005, rel=0.005)
    # A vortex is a pit in the pressure: one in each half of the square.
    pressure = last_snapshot(folder)["pressure"][0]
    pressure += 1e-9 * np.arange(len(pressure))[:, None]  # by symmetry, two cells tie for each pit
    neighbours = [np.roll(pressure, (j, i), (0, 1)) for j in (-1, 0, 1) for i in (-1, 0, 1)]
    rows, _ = np.nonzero((pressure == np.min(neighbours, axis=0)) & (pressure < 0))
    assert list(rows // (len(pressure) // 2)) == [0, 1]


def test_taylor_green(run):
    # The peak needs 512 cells. Until t = 2 the flow is smooth, and a coarse mesh follows it.
    folder = run("taylor-green", "parameters.N=64", "time.end=2")
    series = monitor(folder)
    assert series["kinetic_energy"][0] == pytest.approx(0.125, abs=1e-12)
    # Wang et al., Int. J. Numer. Meth. Fluids 72 (2013) 811.
    assert series["kinetic_energy"][-1] == pytest.approx(0.123917, abs=1e-5)
    early = "t,dissipation\n0,0.00046875\n2,0.00070756\n"
    assert compare("taylor-green", folder, early).returncode == 0
    result = compare("taylor-green", folder, early + "8.97,0.01286\n")
    assert (result.returncode, result.stdout.split()[-1]) == (1, "FAILED")


def test_channel_turns_turbulent(run):
    mesh = ["mesh.x.cells=40", "mesh.y.cells=40", "mesh.z.cells=40"]
    series = monitor(run("channel", *mesh, "time.end=150"))
    assert series["bulk_velocity_x"] == pytest.approx(1, abs=1e-12)
    # Moser, Kim & Mansour, Phys. Fluids 11 (1999) 943. Laminar flow would give 92.
    assert series["Re_tau"][series["time"] > 100].mean() == pytest.approx(178, rel=0.1)


def test_cylinder_in_steady_flow(run):
    runs = (run("cylinder", f"parameters.N={n}", "time.steady=1e-3") for n in (10, 20))
    coarse, fine = ({name: values[-1] for name, values in monitor(r).items()} for r in runs)
    # Schaefer & Turek, Notes Numer. Fluid Mech. 52 (1996) 547.
    assert fine["cylinder.coefficient_x"] == pytest.approx(5.5795, rel=0.01)
    assert fine["cylinder.coefficient_y"] == pytest.approx(0.01062, rel=0.1)
    drop = limit(coarse["pressure_drop"], fine["pressure_drop"], 2)
    assert drop == pytest.approx(0.11752, rel=0.01)


def test_cylinder_sheds_vortices(study):
    figures = study("cylinder-shedding", 0.75)
    assert figures["Strouhal number"] == pytest.approx(0.30184, rel=0.01)
    assert figures["peak drag"] == pytest.approx(3.2274, rel=0.01)
    assert figures["peak lift"] == pytest.approx(0.9866, rel=0.03)


def test_sphere_in_steady_flow(run):
    quarter = [f"mesh.{a}.{key}" for a in "yz" for key in ("range=[0, 8]", "fine=[0, 0.6]")]
    settings = ["parameters.Re=100", "initial.velocity=[1, 0, 0]", "time.end=15", *quarter]
    runs = (run("sphere", f"parameters.N={n}", *settings) for n in (10, 15))
    drags = [4 * monitor(r)["sphere.coefficient_x"][-1] for r in runs]
    # Johnson & Patel, J. Fluid Mech. 378 (1999) 19.
    assert limit(*drags, 1.5) == pytest.approx(1.10, rel=0.03)


def test_heated_cavity(run):
    settings = ["parameters.N=32", "mesh.x.ratio=8", "time.steady=1e-4"]
    series = monitor(run("heated-cavity", *settings))
    # Le Quere, Computers & Fluids 20 (1991) 29.
    assert series["Nu"][-1] == pytest.approx(8.8252, rel=0.01)
    heat_in, heat_out = (series[f"temperature.flux_x_{side}"][-1] for side in ("min", "max"))
    assert heat_in == pytest.approx(-heat_out, rel=1e-6)


def test_rayleigh_benard(run, study):
    # Clever & Busse, J. Fluid Mech. 65 (1974) 625.
    for rayleigh, nusselt in ((5000, 2.116), (10000, 2.661)):
        series = monitor(run("rayleigh-benard", "parameters.N=16", f"parameters.Ra={rayleigh}"))
        assert series["Nu"][-1] == pytest.approx(nusselt, rel=0.01)
    onset = study("convection-onset", 0.625)["critical Rayleigh number"]
    assert onset == pytest.approx(1707.76, rel=0.01)


def test_step(run):
    places = []
    for cells in (24, 36):
        flow = last_snapshot(run("step", f"parameters.N={cells}", "time.steady=1e-4"))
        x, (floor, *_, ceiling) = flow["x"], flow["velocity"][0, ..., 0]
        places.append([])
        for u in (floor, ceiling):
            before = np.nonzero((u[:-1] * u[1:] < 0) & (x[:-1] > 1))[0]
            places[-1].extend(x[before] - u[before] * np.diff(x)[before] / np.diff(u)[before])
    # Gartling, Int. J. Numer. Meth. Fluids 11 (1990) 953.
    assert limit(*np.array(places), 1.5) == pytest.approx([6.10, 4.85, 10.48], rel=0.02)


def test_channel_with_a_subgrid_model_turns_turbulent(run):
    mesh = ["mesh.x.cells=32", "mesh.y.cells=32", "mesh.y.ratio=6", "mesh.z.cells=48"]
    series = monitor(run("channel-les", *mesh, "time.end=70", "solver.precision=single"))
    late = series["time"] > 45
    # Moser, Kim & Mansour's 587, which so coarse a mesh only nears. Laminar flow would give 181.
    assert series["Re_tau"][late].mean() == pytest.approx(587, rel=0.2)
    assert (series["subgrid_dissipation"][late] > 0).all()


def test_airfoil(run):
    # Kurtulus (2015, 2022). A mesh of half the cells has twice the margin.
    level = run(
        "airfoil", "parameters.N=80", "parameters.alpha=0", "time.end=12", "statistics=none"
    )
    assert monitor(level)["wing.coefficient_x"][-1] == pytest.approx(0.12, rel=0.04)
    assert monitor(level)["wing.coefficient_y"][-1] == pytest.approx(0, abs=0.005)
    pitched = means(run("airfoil", "parameters.N=80", "time.end=40"))
    assert pitched["wing.coefficient_y"] == pytest.approx(0.418, rel=0.08)
    assert pitched["wing.coefficient_x"] == pytest.approx(0.165, rel=0.04)


def test_pipe_with_the_wall_model(run):
    settings = ["parameters.N=24", "parameters.Re=1e5", "turbulence.model=vreman"]
    folder = run("pipe", *settings, "time.end=70", "statistics.start=30")
    assert means(folder)["f"] == pytest.approx(0.018, rel=0.1)  # Prandtl's law
    flow = read(folder / "statistics.h5")
    ring = np.hypot(flow["y"][None, :], flow["z"][:, None]) // (1 / 12)
    u, fluid = flow["mean_velocity"][..., 0, 0], flow["fluid_fraction"][..., 0]
    profile = [np.average(u[ring == n], weights=fluid[ring == n]) for n in range(6)]
    assert (np.diff(profile) < 0).all()


def test_hills_have_their_flow_rate_and_a_bubble(run):
    folder = run("hills", "parameters.N=10", "time.end=120", "statistics.start=30")
    flow = read(folder / "statistics.h5")
    x, u, fluid = flow["x"], flow["mean_velocity"][0, ..., 0], flow["fluid_fraction"][0]
    rates = np.diff(flow["y_face"]) @ (u * fluid)
    assert rates[(x > 2) & (x < 7)] == pytest.approx(2.035, rel=1e-3)
    # Where the bubble ends needs the full mesh.
    assert (u[:, (x > 1) & (x < 2)].min(axis=0) < -0.02).all()
    assert (u[0, (x > 6) & (x < 6.5)] > 0).all()


def test_building(run):
    mean = means(run("building", "parameters.N=8", "time.end=0.5", "statistics.start=0.2"))
    # Meng & Hibi, J. Wind Eng. 76 (1998) 55.
    assert mean["front.u"] == pytest.approx(1.51, rel=0.1)
    assert mean["side.u"] == pytest.approx(4.12, rel=0.1)


def test_falling_sphere(run):
    # Ten Cate et al., Phys. Fluids 14 (2002) 4012.
    folder = run("falling-sphere", "parameters.N=6")
    assert -monitor(folder)["ball.velocity_z"].min() == pytest.approx(0.1226, rel=0.05)
    assert summary(folder)["stop_reason"] == "contact: body ball has reached z_min"


def test_stirred_tank(study):
    figures = study("stirred-tank", 0.5)
    assert figures["change of the dye"] < 1e-3
    assert figures["power over dissipation"] == pytest.approx(1, abs=0.03)


def test_flapping_foil(run):
    # Kinsey & Dumas, AIAA J. 46 (2008) 1318. Under a third of the cells has thrice the margin.
    folder = run("flapping-foil", "parameters.N=24", "time.end=2/f", "statistics.start=1/f")
    assert means(folder)["power_coefficient"] == pytest.approx(0.86, rel=0.15)


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        ("pipe", ["parameters.N=16", "time.steps=400"]),
        ("sphere", ["parameters.N=7", "parameters.Re=1e6", "time.steps=120"]),
        (PUBLISHED.with_name("packed-bed.toml"), ["parameters.N=5", "time.steps=90"]),
    ],
)
def test_no_small_face_shortens_the_step_of_a_coarse_flow(run, case, settings):
    series = monitor(run(case, *settings, "time.end=none", "statistics=none"))
    # The column cfl is that of the whole faces, and its default is 0.8.
    assert np.median(series["cfl"]) > 0.7
    assert series["cfl"][1:].min() > 0.4
