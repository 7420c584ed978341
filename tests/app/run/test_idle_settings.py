"""A setting that a run can no longer heed is refused, or has the run computed anew."""

import numpy as np
import pytest
from rank_support import ONE_STEP
from support import assert_same_run, contents, monitor, summary
from sweep_support import TINY, column, sweep, vary_re

REQUEUED = {"SLURM_RESTART_COUNT": "1"}

CHANGES = [
    "time.dt=0.01",
    "time.cfl=0.4",
    "time.max_dt=0.01",
    "time.end=0.5",
    "time.steps=20",
    "time.steady=1000",
    "output.interval=1",
    "output.start=1",
    'output.fields=["vorticity"]',
    "output.precision=single",
    "output.compression=1",
    "output.monitor_every=1",
    "slice.cut.y=0",
    "statistics.start=1",
    "monitor.twice=2*kinetic_energy",
]


@pytest.mark.parametrize("change", CHANGES)
def test_a_finished_run_refuses_a_change_or_is_computed_anew(squall, out, change):
    squall.run("flow.toml")
    before = contents(out)
    refusal = squall.run("flow.toml", change, code=2)
    assert change.partition("=")[0] in refusal.stderr and refusal.stdout == ""
    assert contents(out) == before
    squall.run("flow.toml", change, "--overwrite")
    squall.run("flow.toml", change, "-o", "straight")
    assert_same_run(out, out.parent / "straight")


def test_values_count_and_only_the_keys_that_differ_are_named(squall, out):
    case = out.parent / "flow.toml"
    case.write_text(case.read_text() + "[parameters]\nh = 0.01\n")
    settings = ["time.dt=h", "probe.b.at=[1, 0, 1]", "monitor.speed=abs(b.u)", "monitor.n=2*speed"]
    squall.run("flow.toml", *settings)
    again = ["probe.a.at=[2, 0, 1]", *settings, "parameters.h=0.02"]
    assert "change to probe.a, time.dt cannot" in squall.run("flow.toml", *again, code=2).stderr


@pytest.mark.parametrize("every", ["never", "00:30:00"])
def test_an_edit_of_the_runs_own_case_is_seen(squall, out, every):
    squall.run("flow.toml", f"checkpoint.every={every}")
    saved = out / "case.toml"
    saved.write_text(saved.read_text().replace("cfl = 0.8", "cfl = 0.4"))
    assert "time.cfl" in squall.run(saved, "-o", out, code=2).stderr


def test_an_extended_run_takes_a_change_from_there_on(squall, out):
    squall.run("flow.toml", "time.dt=0.02", "time.steps=14")
    for _ in range(2):
        squall.run("flow.toml", "time.dt=0.01", "time.steps=28", "--overwrite")
    np.testing.assert_allclose(monitor(out)["time"], [0, 0.14, 0.28, 0.35, 0.42])


def test_a_stopped_run_cannot_end_before_its_checkpoint(squall, out):
    squall.run("flow.toml", "time.steps=14")
    squall.run("flow.toml", *ONE_STEP, code=75)
    before = contents(out)
    assert "time.steps" in squall.run("flow.toml", "time.steps=10", code=2).stderr
    assert contents(out) == before
    squall.run("flow.toml", "time.steps=10", "--overwrite")
    assert summary(out)["steps"] == 10


@pytest.mark.parametrize("flag", [[], ["--overwrite"], ["--fresh"]])
@pytest.mark.parametrize("stops", [False, True])
def test_a_requeued_job_repeats_its_stages_and_loses_nothing(squall, out, flag, stops):
    first, second = ["time.steps=14", "time.dt=0.02"], ["time.steps=28", "time.dt=0.01"]
    squall.run("flow.toml", *first)
    squall.run("flow.toml", *second, *(ONE_STEP if stops else []), code=75 if stops else 0)
    for stage in (first, second):
        assert "replacing" not in squall.run("flow.toml", *stage, *flag, env=REQUEUED).stderr
    assert summary(out)["time"] == pytest.approx(0.42)


def test_a_sweep_refuses_a_change_or_is_computed_anew(squall, tmp_path):
    folder = tmp_path / "cavity.out"
    sweep(squall, *TINY, "--set", "time.dt=0.02", *vary_re(3))
    before = contents(folder)
    shorter = [*TINY, "--set", "time.dt=0.01", *vary_re(2)]
    assert "time.dt" in sweep(squall, *shorter, code=2).stderr
    assert contents(folder) == before
    assert "Re=102" in sweep(squall, *shorter, "--overwrite").stderr
    assert list(map(float, column(folder, "time"))) == pytest.approx([0.2, 0.2])


def test_a_diverged_case_is_retried_by_itself(squall, tmp_path):
    folder = tmp_path / "cavity.out"
    explicit = [*TINY, "--set", "solver.diffusion=explicit", "--vary"]
    sweep(squall, *explicit, "parameters.Re=100,0.1", "--set", "time.dt=0.02", code=4)
    retry = [*explicit, "parameters.Re=0.1", "--set", "time.dt=1e-5"]
    assert "another time.dt" in sweep(squall, *retry).stderr
    assert list(map(float, column(folder, "time"))) == pytest.approx([2e-4, 0.4])
