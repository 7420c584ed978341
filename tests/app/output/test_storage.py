"""Full disks, unwritable folders, second processes, readers, and file systems without locks."""

import fcntl
import resource
import shlex
import subprocess

import h5py
import pytest
from support import (
    ENDLESS,
    assert_readable,
    assert_same_run,
    finish_and_compare,
    indexed,
    monitor,
    snapshots,
    stop,
    summary,
    wait_for_lock,
    wait_for_snapshots,
    wait_until,
)

SPARSE = "output.interval=40"
NO_FLOCK = """
#include <errno.h>
int flock(int descriptor, int operation) { errno = ENOSYS; return -1; }
"""


def files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    ("settings", "size", "victim"),
    [
        ([], 20_000, "snapshots"),
        (["output.compression=1"], 20_000, "snapshots"),
        (["output.fields=[]"], 20_000, "checkpoints"),
        (["output.fields=[]", "output.monitor_every=1"], 15_000, "monitor.csv"),
    ],
)
def test_a_failed_write_names_its_cause_and_the_run_goes_on_later(
    squall, out, settings, size, victim
):
    common = ["time.steps=999", "output.monitor_every=1"]
    squall.run("flow.toml", *common, "time.end=1.7")
    longer = ["time.end=17", "output.monitor_every=999", *settings]
    failed = squall.run("flow.toml", *common, *longer, code=1, preexec_fn=files_up_to(size))
    assert f"flow.out/{victim}" in failed.stderr and "File too large" in failed.stderr
    assert "HDF5-DIAG" not in failed.stderr
    assert summary(out)["status"] == "failed"
    assert list(out.rglob("*.part")) == []
    assert_readable(out)
    assert monitor(out)["step"][0] == 0
    finish_and_compare(squall, out, "output.monitor_every=1")


@pytest.mark.parametrize("kilobytes", [20, 150, 300])
def test_a_disk_that_really_fills(squall, out, tmp_path, kilobytes):
    """The disk is a small tmpfs that only this test's shell sees."""
    (tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = f"mount -t tmpfs -o size={kilobytes}k tmpfs disk"
    if subprocess.run([*private, mount], cwd=tmp_path, capture_output=True).returncode != 0:
        pytest.skip("cannot mount a private tmpfs")
    settings = ["time.steps=150", "checkpoint.every=00:00:00"]
    run = shlex.join([squall.program, *squall.run_arguments("flow.toml", settings), "-o", "disk/a"])
    script = f"""{mount}
        {run} || echo "exit $?"
        cp -r disk/a full
        mount -o remount,size=20m disk
        {run}
        cp -r disk/a flow.out"""
    result = subprocess.run(
        [*private, script], cwd=tmp_path, env=squall.env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("exit 1\n") and "No space left on device" in result.stderr
    assert_readable(tmp_path / "full")
    squall.run("flow.toml", "time.steps=150", "-o", "straight")
    assert_same_run(out, tmp_path / "straight")


def test_a_folder_that_cannot_be_made(squall, out):
    message = squall.run("flow.toml", "-o", "flow.toml/results", code=1).stderr
    assert "flow.toml/results" in message and "Not a directory" in message


def test_a_live_process_keeps_others_out_and_a_dead_one_does_not(squall, out):
    first = squall.start("flow.toml", ENDLESS, SPARSE)
    wait_for_lock(first, out)
    for args in ([], ["--fresh"]):
        message = squall.run("flow.toml", *args, code=2).stderr
        assert "in use" in message and f"process {first.pid}" in message
    first.kill()
    first.wait()
    squall.run("flow.toml")


def test_the_same_where_flock_fails(squall, out, tmp_path):
    shim = tmp_path / "no_flock.so"
    compile_c = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", shim]
    subprocess.run(compile_c, input=NO_FLOCK, text=True, check=True)
    env = {"LD_PRELOAD": str(shim)}
    first = squall.start("flow.toml", ENDLESS, "output.interval=1000", env=env)
    wait_for_lock(first, out)
    with (out / ".lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # the run holds none
    assert "in use" in squall.run("flow.toml", env=env, code=2).stderr
    first.kill()
    first.wait()
    squall.run("flow.toml", env=env)
    assert_readable(out)


def test_readers_do_not_disturb_a_run(squall, out):
    process = squall.start("flow.toml", ENDLESS, SPARSE)
    wait_for_snapshots(process, out)
    held = [h5py.File(path) for path in snapshots(out)]  # with HDF5's own locks
    with (out / "monitor.csv").open() as series:
        fcntl.flock(series, fcntl.LOCK_EX)

        def all_is_whole_and_has_grown():
            assert all((out / name).exists() for _, name in indexed(out))
            return summary(out)["steps"] > 0

        wait_until(all_is_whole_and_has_grown, process)
        stop(process)
        held.append(h5py.File(next(out.glob("checkpoints/*.h5"))))
        finish_and_compare(squall, out, SPARSE)
    assert held[0]["time"][()] == 0
