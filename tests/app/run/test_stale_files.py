"""Nothing that Squall derived from a run outlasts that run."""

import pytest
from sweep_support import TINY, sweep, vary_re

OTHER = "fluid.viscosity=0.02"


def names(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


@pytest.mark.parametrize("args", [[OTHER, "--overwrite"], ["--fresh"]])
def test_a_replaced_run_leaves_nothing_behind(squall, out, args):
    for start in (0, 2, 4):
        more = [f"statistics.start={start}", f"time.end={start + 1}", "slice.cut.y=0"]
        squall.run("flow.toml", "time.steps=none", *more)
    squall("report", out)
    (out / "old_statistics/1").rename(out.parent / "kept")
    (out / "statistics.h5.part").write_text("what a kill left")
    squall.run("flow.toml", *args)
    squall.run("flow.toml", *args, "-o", "straight")
    assert names(out) == names(out.parent / "straight")


def test_a_run_that_starts_again_loses_its_report(squall, out):
    squall.run("flow.toml", "time.dt=50", "output.interval=none", code=3)
    squall("report", out)
    squall.run("flow.toml")
    assert not (out / "report.html").exists()


def test_a_page_of_the_users_own_stays(squall, out):
    squall.run("flow.toml")
    (out / "report.html").write_text("<p>mine</p>")
    squall.run("flow.toml", "--fresh")
    assert (out / "report.html").read_text() == "<p>mine</p>"


@pytest.mark.parametrize("args", [["--set", OTHER, "--overwrite"], ["--fresh"]])
def test_a_replaced_sweep_loses_its_reports(squall, tmp_path, args):
    folder = tmp_path / "cavity.out"
    sweep(squall, *TINY, *vary_re(2))
    for place in (folder, folder / "Re=100"):
        squall("report", place)
    sweep(squall, *TINY, *vary_re(2), "--overwrite")
    assert len(list(folder.rglob("report.html"))) == 2
    sweep(squall, *TINY, *vary_re(2), *args)
    assert list(folder.rglob("report.html")) == []
