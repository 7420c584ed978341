"""Running a command again on its folder: it extends, does nothing, replaces or refuses."""

import shutil

import numpy as np
import pytest
from support import (
    ENDLESS,
    assert_readable,
    assert_same_arrays,
    assert_same_run,
    checkpoints,
    contents,
    indexed,
    monitor,
    snapshot_times,
    snapshots,
    summary,
)

OTHER = "fluid.viscosity=0.02"


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["--overwrite"],
        ["title=other", "checkpoint.every=never", "--overwrite"],
        ["time.end=1000"],  # time.steps ends the run long before
        ["time.cfl=8/10", 'output.fields=["pressure", "velocity"]'],
    ],
)
def test_a_finished_run_is_left_alone(squall, out, args):
    first = squall.run("flow.toml")
    before = contents(out)
    again = squall.run("flow.toml", *args)
    assert "nothing to do" in again.stderr and again.stdout == first.stdout
    assert contents(out) == before


def test_a_later_end_extends_the_run(squall, out):
    settings = [ENDLESS, "output.interval=0.5", "output.monitor_every=1"]
    squall.run("flow.toml", *settings, "time.end=1")
    squall.run("flow.toml", *settings, "time.end=2", "--overwrite")
    squall.run("flow.toml", *settings, "time.end=2", "-o", "straight")
    assert snapshot_times(out) == [0, 0.5, 1, 1.5, 2]
    assert_same_run(out, out.parent / "straight")


def test_more_steps_keep_all_earlier_results_and_two_checkpoints(squall, out):
    squall.run("flow.toml")
    earlier = {path: path.read_bytes() for path in [*snapshots(out), out / "monitor.csv"]}
    for steps in (45, 50):
        squall.run("flow.toml", f"time.steps={steps}")
    squall.run("flow.toml", "time.steps=50", "-o", "straight")
    assert all(path.read_bytes().startswith(data) for path, data in earlier.items())
    assert [int(path.stem) for path in checkpoints(out)] == [45, 50]
    assert_same_arrays(snapshots(out)[-1], snapshots(out.parent / "straight")[-1])


def test_other_physics_is_refused_with_its_keys(squall, out):
    squall.run("flow.toml")
    before = contents(out)
    message = squall.run("flow.toml", OTHER, "mesh.x.cells=8", code=2).stderr
    assert "fluid.viscosity, mesh.x;" in message and "-o" in message
    assert contents(out) == before


@pytest.mark.parametrize("args", [[OTHER, "--overwrite"], ["--fresh"]])
def test_replacing_removes_only_what_squall_wrote(squall, out, args):
    squall.run("flow.toml", "time.steps=90")
    own = [out / name for name in ("notes.txt", "snapshots/best.h5", "checkpoints/1.h5.bak")]
    for path in own:
        path.write_text("mine")
    squall.run("flow.toml", *args)
    for path in own:
        assert path.read_text() == "mine"
        path.unlink()
    squall.run("flow.toml", *args, "-o", "straight")
    assert_same_run(out, out.parent / "straight")
    assert len(checkpoints(out)) == 1


def test_fresh_continues_in_a_requeued_job(squall, out):
    squall.run("flow.toml", "--fresh")
    again = squall.run("flow.toml", "--fresh", "time.steps=50", env={"SLURM_RESTART_COUNT": "1"})
    assert "continuing" in again.stderr


@pytest.mark.parametrize(
    "args",
    [
        ["flow.out/case.toml", "-o", "flow.out", "--fresh"],
        ["flow.toml", "initial.from=flow.out", "--overwrite"],
        ["flow.toml", "initial.from=flow.out/snapshots/000001.h5", "--fresh"],
    ],
)
def test_a_run_that_the_case_reads_from_is_not_replaced(squall, out, args):
    squall.run("flow.toml")
    before = contents(out)
    assert "the case reads" in squall.run(*args, code=2).stderr
    assert contents(out) == before


def test_bad_input_does_not_cost_the_run_it_would_replace(squall, out):
    squall.run("flow.toml")
    before = contents(out)
    squall.run("flow.toml", 'initial.velocity=["log(y)", 0, 0]', "--fresh", code=2)
    assert contents(out) == before


def test_the_users_own_case_toml_is_never_replaced(squall, out, tmp_path):
    (tmp_path / "flow.toml").rename(tmp_path / "case.toml")
    before = contents(tmp_path)
    assert "case.toml" in squall.run("case.toml", "-o", ".", "--fresh", code=2).stderr
    assert contents(tmp_path) == before


def test_an_input_that_lies_where_its_copy_would_stays_the_users(squall, out, tmp_path):
    (tmp_path / "inputs").mkdir()
    faces = tmp_path / "inputs/y.txt"
    faces.write_text("-1 0 0.5 1\n")
    squall.run("flow.toml", 'mesh.y={ faces = "inputs/y.txt" }', "-o", ".")
    squall.run("flow.toml", "-o", ".", "--overwrite")
    assert faces.read_text() == "-1 0 0.5 1\n"


def test_columns_may_come_and_go(squall, out):
    squall.run("flow.toml", "monitor.old=2*step", "time.steps=14")
    squall.run("flow.toml", "monitor.new=3*step", "time.steps=28")
    np.testing.assert_equal(monitor(out)["old"], [0, 14, 28, np.nan, np.nan])
    np.testing.assert_equal(monitor(out)["new"], [np.nan, np.nan, np.nan, 63, 84])
    assert summary(out)["final"]["new"] == 84


def test_a_series_that_a_spreadsheet_saved(squall, out):
    squall.run("flow.toml", "time.steps=14")
    path = out / "monitor.csv"
    text = path.read_text()
    path.write_text(text.replace(",", ";"))
    before = contents(out)
    assert "monitor.csv" in squall.run("flow.toml", code=2).stderr
    assert contents(out) == before
    path.write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
    squall.run("flow.toml")
    assert list(monitor(out)["time"].argsort()) == list(range(7))


def test_snapshots_may_change_and_be_moved_away(squall, out):
    squall.run("flow.toml")
    count = len(snapshots(out))
    snapshots(out)[1].unlink()
    squall.run("flow.toml", "time.steps=41", 'output.fields=["vorticity"]')
    assert [name for _, name in indexed(out)] == [
        f"snapshots/{k:06}.h5" for k in range(count + 1) if k != 1
    ]
    assert (out / "flow.xdmf").read_text().count('Name="vorticity"') == 1
    assert_readable(out)


@pytest.mark.parametrize("every", ["never", "00:30:00"])
def test_results_without_a_checkpoint_are_not_computed_over(squall, out, every):
    squall.run("flow.toml", f"checkpoint.every={every}")
    assert len(checkpoints(out)) == (every != "never")
    shutil.rmtree(out / "checkpoints", ignore_errors=True)
    before = contents(out)
    squall.run("flow.toml")
    assert "--fresh" in squall.run("flow.toml", "time.steps=50", code=2).stderr
    assert contents(out) == before
