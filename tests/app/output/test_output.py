"""The files of one straight run."""

import os
import pty
import re
import shutil

import h5py
import numpy as np
import pytest
from support import (
    ENDLESS,
    assert_readable,
    assert_same_run,
    checkpoints,
    indexed,
    monitor,
    read,
    snapshot_times,
    snapshots,
    stop,
    summary,
)

# Each component varies only across its own direction, so the field is divergence-free as it stands.
SHEARS = """
[mesh]
x = { range = [1, 3], cells = 6 }
y = { range = [-1, 2], cells = 5, cluster = "min", ratio = 3 }
z = { range = [4, 5], cells = 4 }
[fluid]
viscosity = 0.1
[boundary]
x = "periodic"
y = "slip"
z = "periodic"
[initial]
velocity = ["y + sin(2*pi*z)", 0, "y*cos(pi*x)"]
[time]
steps = 1
"""


@pytest.mark.parametrize(
    ("settings", "dtype"),
    [([], np.float64), (["output.precision=single", "output.compression=1"], np.float32)],
)
def test_a_snapshot_has_each_value_at_its_place(squall, tmp_path, settings, dtype):
    (tmp_path / "shears.toml").write_text(SHEARS)
    fields = 'output.fields=["velocity", "pressure", "face_velocity"]'
    squall.run("shears.toml", fields, *settings)
    with h5py.File(snapshots(tmp_path / "shears.out")[0]) as file:
        z, y, x = np.meshgrid(file["z"], file["y"], file["x"], indexing="ij")
        exact = np.stack([y + np.sin(2 * np.pi * z), 0 * x, y * np.cos(np.pi * x)], axis=-1)
        np.testing.assert_allclose(file["velocity"], exact, atol=50 * np.finfo(dtype).eps)
        np.testing.assert_allclose(file["x_face"], np.linspace(1, 3, 7))
        assert file["velocity"].dtype == dtype
        assert file["velocity"].compression == ("gzip" if settings else None)
        scales = {
            name: [d[0].name for d in file[name].dims] for name in file if file[name].ndim > 1
        }
        assert scales["velocity"] == ["/z", "/y", "/x", "/component"]
        assert scales["pressure"] == ["/z", "/y", "/x"]
        assert scales["face_velocity_y"] == ["/z", "/y_face", "/x"]
        assert (file.attrs["format_version"], file.attrs["step"], file["time"][()]) == (1, 0, 0)
        assert file.attrs["case"].decode() == (tmp_path / "shears.out/case.toml").read_text()
    assert "face_velocity" not in (tmp_path / "shears.out/flow.xdmf").read_text()


@pytest.mark.parametrize(
    ("settings", "times"),
    [
        (["output.interval=0.1", "time.end=0.7"], [k * 0.1 for k in range(7)] + [0.7]),
        (["output.interval=0.7", "time.end=2.1"], [0, 0.7, 1.4, 2.1]),
        (["output.interval=0.5", "time.end=1.2"], [0, 0.5, 1, 1.2]),
        (["output.interval=0.5", "time.end=1.5", "output.start=0.6"], [1, 1.5]),
        (["output.interval=0.5", "time.end=1", "initial.time=-0.7"], [-0.7, -0.5, 0, 0.5, 1]),
    ],
)
def test_output_times_are_exact(squall, out, settings, times):
    squall.run("flow.toml", ENDLESS, *settings)
    assert snapshot_times(out) == times
    assert indexed(out) == [(t, f"snapshots/{k:06}.h5") for k, t in enumerate(times)]


def test_monitor_summary_and_standard_output_agree(squall, out):
    result = squall.run("flow.toml", "monitor.twice=2*kinetic_energy")
    series, report = monitor(out), summary(out)
    assert list(series["step"]) == [0, 7, 14, 21, 28, 35, 40]
    assert list(series["twice"]) == list(2 * series["kinetic_energy"])
    last = {name: values[-1] for name, values in series.items()}
    assert report["final"] == last
    assert {name: float(v) for name, v in map(str.split, result.stdout.splitlines())} == last
    assert (report["status"], report["stop_reason"], report["steps"]) == ("finished", "steps", 40)
    assert report["title"] == 'A <small> & "unsteady" channel'
    assert report["time"] == last["time"] == snapshot_times(out)[-1]
    assert min(report[k] for k in ("wall_seconds", "ns_per_cell_step", "bytes_per_cell")) > 0
    assert all(line in (out / "run.log").read_text() for line in result.stderr.splitlines())


def test_output_never_alters_the_solution(squall, out):
    squall.run("flow.toml", 'output.fields=["pressure", "vorticity"]', "output.monitor_every=1")
    quiet = squall.run("flow.toml", "output.fields=[]", "-o", "bare", "--quiet")
    bare = out.parent / "bare"
    assert quiet.stdout + quiet.stderr == ""
    assert snapshots(bare) == [] and not (bare / "flow.xdmf").exists()
    assert summary(bare)["final"] == summary(out)["final"]


def test_a_steady_flow_stops_at_a_multiple_of_fifty_steps(squall, tmp_path):
    settings = ["parameters.N=8", "parameters.Re=10", "time.steady=1e-8", "output.monitor_every=7"]
    squall.run("cavity", *settings)
    report = summary(tmp_path / "cavity.out")
    assert report["stop_reason"] == "steady"
    assert report["steps"] % 50 == 0 and report["rate_of_change"] <= 1e-8
    assert "nothing to do" in squall.run("cavity", *settings, "time.end=999").stderr
    squall.run("cavity", *settings, "time.steady=1e-12")
    assert summary(tmp_path / "cavity.out")["steps"] > report["steps"]


def test_the_saved_case_repeats_the_run_from_its_own_inputs(squall, out, tmp_path):
    (tmp_path / "faces.txt").write_text("-1\n-0.5\n0.2\n0.7\n1\n")
    squall.run("flow.toml", 'mesh.y={ faces = "faces.txt" }', "fluid.viscosity=0.02")
    (tmp_path / "faces.txt").unlink()
    moved = shutil.move(out, tmp_path / "moved")
    squall.run(moved / "case.toml", "-o", "again")
    assert_same_run(moved, tmp_path / "again")
    assert list(read(snapshots(moved)[0])["y_face"]) == [-1, -0.5, 0.2, 0.7, 1]


def test_a_diverged_run_keeps_its_checkpoint_and_goes_on_with_a_safe_step(squall, out):
    squall.run("flow.toml")
    good = checkpoints(out)[0].read_bytes()
    unstable = ["time.dt=5", "output.interval=1e9", "time.steps=200"]
    message = squall.run("flow.toml", *unstable, code=3).stderr
    assert re.search(r"error: .*step \d+", message)
    assert summary(out)["status"] == "diverged"
    assert summary(out)["error"] in (out / "run.log").read_text()
    assert [path.read_bytes() for path in checkpoints(out)] == [good]
    assert_readable(out)
    squall.run("flow.toml", "time.cfl=0.4", "time.steps=200")
    assert (np.diff(monitor(out)["time"]) > 0).all()
    assert monitor(out)["cfl"][monitor(out)["step"] > 50].max() < 0.5


def test_a_terminal_gets_a_bar_and_a_pipe_does_not(squall, out):
    ours, theirs = pty.openpty()
    process = squall.start("flow.toml", ENDLESS, stderr=theirs)
    os.close(theirs)
    seen = b""
    while b" left" not in seen:
        seen += os.read(ours, 4096)
    stop(process)
    os.close(ours)
    assert re.search(rb"\r\[ +\] +0% +step \d+, t = ", seen)
    assert b"\r" not in (out / "run.log").read_bytes()
