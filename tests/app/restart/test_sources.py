"""A run knows the files that it reads by their content, wherever they lie."""

import shutil

import h5py
import pytest
from support import assert_same_run, checkpoints, contents, snapshots, summary
from sweep_support import column, sweep

SOURCES = ["coarse", "coarse/checkpoints/000000000010.h5", "coarse/snapshots/000001.h5"]
COARSE = ["flow.toml", "time.steps=10", "-o", "coarse"]
OTHER = "fluid.viscosity=0.02"
REQUEUED = {"SLURM_RESTART_COUNT": "1"}

each_source = pytest.mark.parametrize("source", SOURCES)


@pytest.fixture
def project(squall, out):
    """A folder with flow.toml and a run named coarse, in which the commands are given."""
    squall.folder = out.parent / "project"
    squall.folder.mkdir()
    shutil.copy(out.parent / "flow.toml", squall.folder)
    squall.run(*COARSE)
    return squall.folder


def fine(squall, source, *args, **options):
    settings = [f"initial.from={source}", "time.steps=7", *args]
    return squall.run("flow.toml", *settings, "-o", "fine", **options)


def move(squall, how=shutil.move):
    squall.folder = how(squall.folder, squall.folder.with_name("elsewhere"))
    return squall.folder


def extend_coarse(squall, *steps):
    for count in steps:
        squall.run(*COARSE, f"time.steps={count}")


@each_source
@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_project_continues(squall, project, source, how):
    fine(squall, source)
    moved = move(squall, how)
    assert "nothing to do" in fine(squall, source, "--overwrite").stderr
    assert "continuing" in fine(squall, source, "time.steps=14", "--overwrite").stderr
    squall.run("flow.toml", f"initial.from={source}", "time.steps=14", "-o", "straight")
    assert summary(moved / "fine")["final"] == summary(moved / "straight")["final"]


@each_source
def test_the_stored_case_of_a_copy_uses_the_copied_source(squall, project, source):
    fine(squall, source)
    copy = move(squall, shutil.copytree)
    squall.run("flow.toml", OTHER, "time.steps=10", "-o", project / "coarse", "--overwrite")
    squall.run("fine/case.toml", "-o", "again")
    assert_same_run(copy / "fine", copy / "again")
    shutil.rmtree(project)
    squall("check", "fine/case.toml")
    assert "continuing" in squall.run("fine/case.toml", "time.steps=14", "-o", "fine").stderr


def test_a_run_that_moves_alone_keeps_its_source(squall, project):
    fine(squall, "coarse")
    squall.run("flow.toml", OTHER, "-o", "archive/coarse")
    moved = (project / "fine").rename(project / "archive/fine")
    squall.run(moved / "case.toml", "-o", "again")
    assert_same_run(moved, project / "again")


@each_source
def test_a_source_computed_anew_to_the_same_flow_is_the_same(squall, project, source):
    fine(squall, source)
    squall.run(*COARSE, "--fresh", "title=other", 'output.fields=["velocity", "vorticity"]')
    assert "nothing to do" in fine(squall, source, "--overwrite").stderr


@each_source
@pytest.mark.parametrize("change", [OTHER, "time.cfl=0.4"])
def test_a_source_computed_anew_to_another_flow_is_noticed(squall, project, source, change):
    fine(squall, source)
    squall.run(*COARSE, change, "--overwrite")
    before = contents(project)
    assert "initial.from" in fine(squall, source, code=2).stderr
    assert "initial.from" in fine(squall, source, "--overwrite", env=REQUEUED, code=2).stderr
    assert contents(project) == before
    fine(squall, source, "--overwrite")
    squall.run("flow.toml", f"initial.from={source}", "time.steps=7", "-o", "straight")
    assert_same_run(project / "fine", project / "straight")


@pytest.mark.parametrize("steps", [5, 14])
def test_a_source_computed_anew_to_another_end_is_noticed(squall, project, steps):
    fine(squall, "coarse")
    squall.run(*COARSE, f"time.steps={steps}", "--fresh")
    assert "initial.from" in fine(squall, "coarse", code=2).stderr


def test_an_edited_snapshot_is_noticed(squall, project):
    fine(squall, SOURCES[2])
    with h5py.File(project / SOURCES[2], "r+") as file:
        file["velocity"][3, 4, 5, 0] += 1e-6
    assert "initial.from" in fine(squall, SOURCES[2], code=2).stderr


@each_source
@pytest.mark.parametrize("fate", ["extended", "extended twice", "thinned", "deleted"])
def test_a_run_outlasts_what_becomes_of_its_source(squall, project, source, fate):
    fine(squall, source)
    squall.run("flow.toml", f"initial.from={source}", "time.steps=14", "-o", "straight")
    if fate.startswith("extended"):
        extend_coarse(squall, *([20] if fate == "extended" else [20, 30]))
    else:
        shutil.rmtree(project / ("coarse" if fate == "deleted" else "coarse/checkpoints"))
    moved = move(squall)
    assert "continuing" in fine(squall, source, "time.steps=14", "--overwrite").stderr
    assert summary(moved / "fine")["final"] == summary(moved / "straight")["final"]


@pytest.mark.parametrize("other", ["longer", "coarse/snapshots/000000.h5", "missing"])
def test_naming_another_source_is_never_ignored(squall, project, other):
    fine(squall, "coarse")
    shutil.copytree(project / "coarse", project / "longer")
    squall.run("flow.toml", "time.steps=20", "-o", "longer")
    assert "initial.from" in fine(squall, other, code=2).stderr


def test_a_checkpoint_from_another_source_is_not_continued(squall, project):
    fine(squall, SOURCES[2])
    foreign = checkpoints(project / "fine")[-1].read_bytes()
    fine(squall, "coarse", "--overwrite")
    checkpoints(project / "fine")[-1].write_bytes(foreign)
    assert "other physics" in fine(squall, "coarse", "time.steps=14", code=2).stderr


def test_a_moved_sweep_continues_and_notices_a_new_source(squall, project):
    def vary(values, *args, **options):
        fixed = ["--set", "initial.from=coarse", "--set", "time.steps=7", *args]
        sweep(squall, *fixed, "--vary", f"fluid.viscosity={values}", case="flow.toml", **options)

    vary("0.1,0.2")
    folder = move(squall) / "flow.out"
    kept = {path: path.read_bytes() for path in snapshots(folder / "fluid.viscosity=0.1")}
    vary("0.1,0.3", "--overwrite")
    assert column(folder, "fluid.viscosity") == ["0.1", "0.3", "0.2"]
    assert all(path.read_bytes() == data for path, data in kept.items())
    squall.run(*COARSE, OTHER, "--overwrite")
    vary("0.1", code=2)
    vary("0.1", "--overwrite")
    assert column(folder, "fluid.viscosity") == ["0.1"]
