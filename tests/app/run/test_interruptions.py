"""Signals, kills and time limits: the run ends bit for bit as a straight one does."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from support import (
    ENDLESS,
    assert_readable,
    assert_same_run,
    checkpoints,
    finish_and_compare,
    monitor,
    snapshots,
    stop,
    summary,
    wait_for_lock,
    wait_for_snapshots,
    wait_until,
)

SPARSE = "output.interval=40"


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["double", "single"])
def test_each_signal_gives_a_checkpoint(squall, out, precision):
    setting = f"solver.precision={precision}"
    for signals in (["SIGUSR1"], ["SIGTERM"], ["SIGTERM", "SIGTERM"], ["SIGINT"]):
        process = squall.start("flow.toml", ENDLESS, setting)
        wait_for_snapshots(process, out)
        assert "same command" in stop(process, *(signal.Signals[name] for name in signals))
        report = summary(out)
        assert (report["status"], report["stop_reason"]) == ("stopped", signals[0])
        assert int(checkpoints(out)[-1].stem) == report["steps"] == report["checkpoint_step"]
    finish_and_compare(squall, out, setting)


def test_signals_without_end_and_a_closed_pipe_do_not_spoil_the_stop(squall, out):
    process = squall.start("flow.toml", ENDLESS, "checkpoint.every=never")
    wait_for_snapshots(process, out)
    process.stderr.close()  # as when Ctrl-C ends a `tee` first
    wait_until(lambda: process.terminate() or process.poll() is not None)
    assert process.returncode == 75
    finish_and_compare(squall, out)


def kill_ten_times(squall, folder, seed):
    moments = random.Random(seed)
    for life in range(10):
        # Odd lives spend their time writing checkpoints; even ones get well ahead of their last.
        every = "00:00:00" if life % 2 else "00:30:00"
        process = squall.start("flow.toml", ENDLESS, f"checkpoint.every={every}", "-o", folder)
        wait_for_lock(process, folder)
        # The early lives may die while they set up. The others first show that they are stepping.
        if life > 3:
            wait_for_snapshots(process, folder, more=3)
        time.sleep(moments.uniform(0, 0.25) ** 2)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert_readable(folder)
    assert int(checkpoints(folder)[-1].stem) > 0


@pytest.mark.gpu
def test_fifty_kills_at_random_moments(squall, out):
    """In five runs side by side, as most of the time goes to starting a process."""
    folders = [out.with_name(f"killed{n}") for n in range(5)]
    with ThreadPoolExecutor(len(folders)) as pool:
        list(pool.map(partial(kill_ten_times, squall), folders, range(len(folders))))
        steps = f"time.steps={max(int(checkpoints(f)[-1].stem) for f in folders) + 23}"
        list(pool.map(lambda f: squall.run("flow.toml", steps, "-o", f), [*folders, out]))
    for folder in folders:
        assert_same_run(folder, out)


def test_series_are_cut_back_to_the_checkpoint(squall, out):
    squall.run("flow.toml", "time.end=3.4", "output.monitor_every=1", ENDLESS)
    steps = summary(out)["steps"]
    process = squall.start("flow.toml", ENDLESS, "output.monitor_every=1")
    wait_until(lambda: summary(out)["steps"] > steps + 100, process)
    process.kill()
    process.wait()
    with (out / "monitor.csv").open("a") as file:
        file.write("1")  # a row that the kill cut short
    assert len(snapshots(out)) > 6
    finish_and_compare(squall, out, "output.monitor_every=1")


def test_a_run_killed_before_any_checkpoint_starts_again(squall, out):
    process = squall.start("flow.toml", ENDLESS)
    wait_for_snapshots(process, out, more=8)
    process.kill()
    process.wait()
    squall.run("flow.toml")
    squall.run("flow.toml", "-o", "straight")
    assert_same_run(out, out.parent / "straight")


def test_a_stopped_run_can_be_told_to_end_where_it_is(squall, out):
    process = squall.start("flow.toml", ENDLESS)
    wait_for_snapshots(process, out)
    stop(process)
    steps = f"time.steps={summary(out)['steps']}"
    squall.run("flow.toml", steps)
    squall.run("flow.toml", steps, "-o", "straight")
    assert_same_run(out, out.parent / "straight")


def test_max_wall_stops_with_a_checkpoint_and_always_gains_a_step(squall, out):
    for steps in (1, 2):
        squall.run("flow.toml", ENDLESS, SPARSE, "--max-wall", "00:00:00", code=75)
        assert (summary(out)["stop_reason"], summary(out)["steps"]) == ("wall_time", steps)
    squall.run("flow.toml", ENDLESS, SPARSE, "--max-wall", "00:00:01", code=75)
    finish_and_compare(squall, out, SPARSE)


def test_the_budget_defaults_to_the_end_of_the_job(squall, out):
    job = {"SLURM_JOB_END_TIME": str(int(time.time()) + 2)}
    squall.run("flow.toml", ENDLESS, SPARSE, env=job, code=75)
    assert summary(out)["stop_reason"] == "wall_time"


@pytest.mark.parametrize(
    ("answer", "code", "message"),
    [
        ('echo "78 N/A"; echo "77 $(date +%s)"', 75, "the Slurm job ends in"),
        ('echo "77 NONE"', 0, "finished"),
        ("exit 1", 0, "--max-wall"),
    ],
)
def test_an_older_slurm_is_asked_for_the_end(squall, out, tmp_path, answer, code, message):
    squeue = tmp_path / "squeue"
    squeue.write_text(f"#!/bin/sh\n{answer}\n")
    squeue.chmod(0o755)
    job = {"SLURM_JOB_ID": "77", "PATH": f"{tmp_path}:{squall.env['PATH']}"}
    assert message in squall.run("flow.toml", env=job, code=code).stderr
    assert monitor(out)["step"][0] == 0
