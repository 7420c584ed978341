"""[statistics]: its files, exact values, restarts and ranks."""

import re
import subprocess
import sys

import h5py
import numpy as np
import pytest
import xarray as xr
from rank_support import ONE_STEP, assert_close, on
from statistics_support import (
    DYE,
    SLICES,
    STATISTICS,
    assert_same_bits,
    attributes,
    averages_and_slices,
    profiles,
)
from support import (
    ENDLESS,
    REPOSITORY,
    assert_same_run,
    checkpoints,
    contents,
    finish_and_compare,
    monitor,
    read,
    run_to_the_end,
    summary,
    wait_until,
)
from sweep_support import column

# Plane Poiseuille flow over a moving floor, with a wall stress of 0.2 below and -0.05 above.
LAMINAR = """
mesh.x = { range = [0, 1], cells = 2 }
mesh.y = { range = [0, 2], cells = 32 }
mesh.z = { range = [0, 1], cells = 2 }
fluid.viscosity = 0.1
boundary.x = "periodic"
boundary.z = "periodic"
boundary.y_min = { kind = "wall", velocity = [-1.5, 0, 0] }
boundary.y_max = "wall"
initial.velocity = ["-1.5 + 2*y - 0.625*y^2", 0, 0]
forcing.acceleration = [0.125, 0, 0]
solver.diffusion = "explicit"
time.end = 62
statistics = { start = 60, average = ["x", "z"] }
"""


@pytest.fixture
def laminar(squall, tmp_path):
    (tmp_path / "laminar.toml").write_text(LAMINAR)
    squall.run("laminar.toml")
    return tmp_path / "laminar.out"


def test_profiles_of_a_laminar_channel(laminar):
    found = profiles(laminar)
    y = found["y"]
    lower = y < 1
    u_tau = np.sqrt(np.where(lower, 0.2, 0.05))
    u = -1.5 + 2 * y - 0.625 * y**2
    assert found["u"] == pytest.approx(u, abs=1e-3)
    assert found["total_uv"] == pytest.approx(0.2 - 0.125 * y, abs=1e-9)
    assert found["dissipation"] == pytest.approx(0.1 * (2 - 1.25 * y) ** 2, abs=1e-3)
    assert np.abs([found["uu"], found["uv"], found["turbulent_dissipation"]]).max() < 1e-18
    assert found["u_tau"] == pytest.approx(u_tau)
    assert found["y_plus"] == pytest.approx(np.minimum(y, 2 - y) * u_tau / 0.1)
    assert found["u_plus"] == pytest.approx((u + 1.5 * lower) / u_tau, abs=5e-3)


def test_the_example_plots_against_a_table(laminar, tmp_path):
    found = profiles(laminar)
    y_plus, u_plus = ((found[n][:16] + found[n][:15:-1]) / 2 for n in ("y_plus", "u_plus"))
    rows = "".join(f"{y},{u / 1.02}\n" for y, u in zip(y_plus, u_plus, strict=True))
    (tmp_path / "table.csv").write_text(f"\ufeff# a source\ny_plus, U_plus\n{rows}")
    script = REPOSITORY / "examples" / "plot_profiles.py"
    command = [sys.executable, script, laminar, tmp_path / "table.csv", tmp_path / "plot.png"]
    assert "up to 2.00% off" in run_to_the_end(command).stdout
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.gpu
def test_files_and_means(squall, out):
    squall.run("flow.toml", DYE, *STATISTICS, "statistics.every=1", "output.monitor_every=1")
    series = monitor(out)
    later = series["time"] >= 0.3
    time = series["time"][later]
    assert time[0] == 0.3
    means = summary(out)["mean"]
    assert means.keys() == series.keys() - {"step", "time"}
    for name, mean in means.items():
        values = series[name][later]
        expected = np.diff(time) @ (values[1:] + values[:-1]) / 2 / (time[-1] - 0.3)
        assert mean == pytest.approx(expected, abs=1e-13)

    with h5py.File(out / "statistics.h5") as file:
        assert (file.attrs["from"], file.attrs["to"]) == (0.3, time[-1])
        assert (file.attrs["samples"], file.attrs["averaged_axes"]) == (len(time), b"xz")
        assert file["reynolds_stress"].shape == (1, 10, 1, 6)
        assert file["mean_velocity"].dims[1][0].name == "/y"
        assert list(file["x_face"]) == [0, 3]
        variance = file["reynolds_stress"][0, :, 0][:, [0, 3, 5]]
        widths = np.diff(file["y_face"])
        assert widths @ file["mean_dye"][0, :, 0] / 2 == pytest.approx(means["dye.mean"], abs=1e-13)
    with h5py.File(out / "spectra.h5") as file:
        assert file["velocity_spectrum_x"][0].sum(1) == pytest.approx(variance, abs=1e-15)
        assert file["velocity_spectrum_z"][:, :, 0].sum(0) == pytest.approx(variance, abs=1e-15)
        assert file["dye_spectrum_z"].dims[0][0][:] == pytest.approx(np.pi * np.arange(4))

    blocks = [attributes(path) for path in sorted(out.glob("blocks/*.h5"))]
    ends = [0.3 + 0.5 * k for k in range(int((time[-1] - 0.3) / 0.5) + 1)]
    assert len(ends) > 2
    assert [block["from"] for block in blocks] + [blocks[-1]["to"]] == pytest.approx(ends)


def test_the_modelled_stress_closes_the_budgets(squall, out):
    """With no mean flow across the channel, what enters through the walls is all there is."""
    settings = ["turbulence.model=vreman", "boundary.y={ kind = 'wall', model = 'log_law' }"]
    settings += ["fluid.viscosity=1e-4", "forcing={ acceleration = [0.01, 0, 0] }", "time.cfl=0.1"]
    settings += ["statistics={ start = 0, average = ['x', 'z'], every = 1 }"]
    squall.run("flow.toml", DYE, *settings)
    found, means, series = profiles(out), summary(out)["mean"], monitor(out)
    first, last = (read(out / f"snapshots/00000{n}.h5") for n in (0, 1))
    widths = np.diff(first["y_face"])
    assert widths @ found["subgrid_dissipation"] / 2 == pytest.approx(means["subgrid_dissipation"])

    def below_each_centre(change):
        gained = widths * change.mean(axis=(0, 2)) / series["time"][-1]
        return np.cumsum(gained) - gained / 2

    gained = below_each_centre((last["velocity"] - first["velocity"])[..., 0])
    expected = means["y_min.shear_x"] + gained - 0.01 * (found["y"] + 1)
    assert np.abs(found["subgrid_uv"]).max() > 1e-3
    assert found["total_uv"] == pytest.approx(expected, abs=2e-5)
    assert (found["dye.subgrid_flux_y"] < 0).all()


@pytest.mark.gpu
@pytest.mark.parametrize(
    "settings",
    [
        ["turbulence.model=wale"],
        ["solver.precision=single"],
        ["statistics.average=[]", "statistics.spectra=false"],
    ],
)
def test_a_stopped_run_gives_the_same_bits(squall, out, settings):
    settings = [DYE, *STATISTICS, *SLICES, "statistics.interval=0.3", *settings]
    squall.run("flow.toml", *settings, "time.steps=16", "-o", "straight")
    for _ in range(15):
        squall.run("flow.toml", *settings, "time.steps=16", *ONE_STEP, code=75)
    squall.run("flow.toml", *settings, "time.steps=16")
    assert len(list(out.glob("blocks/*"))) > 1
    assert_same_bits(out, out.parent / "straight")
    assert_same_run(out, out.parent / "straight")


def test_a_killed_run_gives_the_same_bits(squall, out):
    settings = [*STATISTICS, *SLICES, "statistics.interval=5"]
    process = squall.start("flow.toml", *settings, ENDLESS, "checkpoint.every=00:00:01")
    wait_until(lambda: checkpoints(out), process)
    wanted = len(list(out.glob("blocks/*.h5"))) + 2
    wait_until(lambda: len(list(out.glob("blocks/*.h5"))) >= wanted, process)
    process.kill()
    process.wait()
    finish_and_compare(squall, out, *settings)
    assert_same_bits(out, out.parent / "straight")


def test_a_new_start_sets_the_old_averages_aside(squall, out):
    squall.run("flow.toml", *STATISTICS)
    before = contents(out)
    now = summary(out)["time"]
    longer = ["flow.toml", *STATISTICS, "time.steps=80"]
    assert "has passed" in squall.run(*longer, "statistics.start=0.4", code=2).stderr
    assert "statistics.average" in squall.run(*longer, "statistics.average=[x]", code=2).stderr
    assert contents(out) == before

    squall.run(*longer, "statistics.average=[x]", f"statistics.start={now!r}")
    assert attributes(out / "statistics.h5")["from"] == now
    assert attributes(out / "blocks/000000.h5")["from"] == now
    assert not (out / "profiles.csv").exists()
    old = ("statistics.", "blocks", "spectra", "profiles")
    kept = {name: data for name, data in before.items() if name.startswith(old)}
    assert contents(out / "old_statistics/1") == kept

    (out / "old_statistics/1/notes.txt").write_text("mine")
    squall.run("flow.toml", "--fresh")
    assert [name for name in contents(out) if name.startswith((*old, "old"))] == [
        "old_statistics/1/notes.txt"
    ]


def test_statistics_spectra_and_columns_can_be_added_on_the_way(squall, out):
    squall.run("flow.toml")
    assert summary(out)["mean"] == {}
    start = summary(out)["time"] + 0.1
    statistics = f"statistics={{ start = {start!r}, average = ['x'] }}"
    assert "has passed" in squall.run("flow.toml", *STATISTICS, "time.steps=70", code=2).stderr
    squall.run("flow.toml", statistics, "time.steps=70")
    more = ["statistics.spectra=true", "statistics.every=5", "monitor.two=2"]
    squall.run("flow.toml", statistics, *more, "time.steps=100")
    assert attributes(out / "statistics.h5")["from"] == start
    assert attributes(out / "spectra.h5")["from"] > start + 0.5
    assert summary(out)["mean"]["two"] == 2


PERIODIC = ["boundary.y=periodic", "mesh.y={ range = [-1, 1], cells = 10 }"]


@pytest.mark.parametrize(
    ("ranks", "settings"),
    [
        (3, [DYE, "turbulence.model=vreman"]),
        (2, ["statistics.average=[x,y,z]"]),
        (3, [*PERIODIC, "statistics.average=[x,y,z]"]),
        (3, [*PERIODIC, "statistics.average=[x]", "mesh.y.cells=2"]),
        (2, [*PERIODIC, "statistics.average=[y]"]),
    ],
)
def test_ranks_agree_with_one(squall, out, ranks, settings):
    settings = ["flow.toml", *STATISTICS, *SLICES[:2], *settings]
    for folder in ("one", "flow.out"):
        squall.run(*settings, "time.steps=10", "-o", folder)
    on(squall, ranks).run(*settings, "time.steps=20")
    squall.run(*settings, "time.steps=20", "-o", "one")
    for folder in ("one", "flow.out"):
        squall.run(*settings, "time.steps=25", "-o", folder)
    assert_close(averages_and_slices(out), averages_and_slices(out.parent / "one"))


def test_ranks_go_on_bit_for_bit(squall, out):
    both = on(squall, 2)
    both.run("flow.toml", *STATISTICS, "time.steps=10")
    both.run("flow.toml", *STATISTICS)
    both.run("flow.toml", *STATISTICS, "-o", "straight")
    assert_same_bits(out, out.parent / "straight")


def test_check_counts_whole_fields_of_statistics(squall, out):
    squall.run("flow.toml", "statistics.start=0", "mesh.x.cells=1000", "time.steps=10")
    told = re.search(r"statistics +([\d.]+) MB", squall("check", out / "case.toml").stdout)
    assert float(told[1]) * 1e6 == pytest.approx((out / "statistics.h5").stat().st_size, rel=0.02)


def test_a_sweep_lists_the_means(squall, out):
    vary = ["--vary", "fluid.viscosity=0.01,0.02", "--set", STATISTICS[0]]
    squall("sweep", "flow.toml", *vary, "--device", squall.device)
    means = [summary(out / name)["mean"]["dissipation"] for name in column(out, "directory")]
    assert [float(text) for text in column(out, "mean.dissipation")] == means


def test_the_report_shows_profiles_and_spectra(squall, out):
    squall.run("flow.toml", DYE, *STATISTICS)
    page = (squall.folder / squall("report", out).stdout.strip()).read_text()
    for caption in ("Mean velocity in wall units", "dye.flux_y", "velocity_spectrum_z"):
        assert f"<figcaption>{caption}</figcaption>" in page
    assert "; mean: " in page
    assert 'class="alert"' not in page


def test_paraview_opens_the_statistics(squall, out):
    squall.run("flow.toml", *STATISTICS, "statistics.average=[z]")
    script = """
from paraview import servermanager, simple
index = ["./statistics.xdmf"]
for reader in simple.XDMFReader(FileNames=index), simple.Xdmf3ReaderS(FileName=index):
    cells = servermanager.Fetch(simple.MergeBlocks(Input=reader)).GetCellData()
    names = ["mean_velocity", *("reynolds_stress_" + pair for pair in "xx xy xz yy yz zz".split())]
    print(*(value for name in names for value in cells.GetArray(name).GetTuple(17)))
"""
    (out / "read.py").write_text(script)
    lines = subprocess.check_output(["pvpython", "read.py"], cwd=out, text=True).splitlines()
    stored = read(out / "statistics.h5")
    stress = stored["reynolds_stress"][0, 1, 5]
    for line in lines[-2:]:
        values = np.array(line.split(), dtype=float)
        assert values[:3] == pytest.approx(stored["mean_velocity"][0, 1, 5])
        assert values[3:] == pytest.approx(stress)


def test_xarray_opens_the_statistics(squall, out):
    squall.run("flow.toml", *STATISTICS)
    stress = xr.load_dataset(out / "statistics.h5", engine="h5netcdf").reynolds_stress
    assert stress.dims == ("z", "y", "x", "tensor_component")
    spectrum = xr.load_dataset(out / "spectra.h5", engine="h5netcdf").velocity_spectrum_x
    assert spectrum.dims == ("z", "y", "k_x", "component")


def test_isotropic_turbulence_loses_what_the_force_puts_in(squall, tmp_path):
    settings = ["parameters.N=16", "parameters.Re=15", "time.end=60", "statistics.every=2"]
    squall.run("isotropic", *settings, "output.monitor_every=1")
    folder = tmp_path / "isotropic.out"
    means, series = summary(folder)["mean"], monitor(folder)
    energy = series["kinetic_energy"][series["time"] >= 20]
    gain = 0.5 * means["kinetic_energy"] - means["dissipation"]
    assert gain == pytest.approx((energy[-1] - energy[0]) / 40, abs=0.005 * means["dissipation"])
    assert means["balance"] == pytest.approx(1, abs=0.1)
    spectrum = read(folder / "spectra.h5")["kinetic_energy_spectrum"]
    assert spectrum.sum() == pytest.approx(means["kinetic_energy"], rel=1e-12)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("statistics.every=5", "start"),
        ("statistics={ start = 0, every = 0 }", "statistics.every"),
        ("statistics={ start = 0, interval = 0 }", "statistics.interval"),
        ("statistics={ start = 0, average = 'x' }", "a list of axes"),
        ("statistics={ start = 0, average = ['t'] }", "unknown value 't'"),
        ("statistics={ start = 0, average = ['x'], spectra = 1 }", "true or false"),
        ("statistics={ start = 0, average = ['y'], spectra = true }", "periodic, uniform"),
    ],
)
def test_bad_statistics_are_refused(squall, out, setting, cause):
    assert cause in squall.run("flow.toml", setting, code=2).stderr
    assert not out.exists()
