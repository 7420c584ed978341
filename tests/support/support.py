"""Reads output folders, and waits for runs in the background."""

import csv
import json
import os
import signal
import subprocess
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import h5py
import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
DEVICE = os.environ.get("SQUALL_DEVICE", "cpu")

# It never settles, so that a restart that loses any part of the state shows.
CHANNEL = """
title = "A <small> & \\"unsteady\\" channel"
[mesh]
x = { range = [0, 3], cells = 12 }
y = { range = [-1, 1], cells = 10, cluster = "both", ratio = 3 }
z = { range = [0, 2], cells = 7 }
[fluid]
viscosity = 0.01
[boundary]
x = "periodic"
y_min = "wall"
y_max = { kind = "wall", velocity = ["0.5*sin(t)", 0, "0.3*cos(2*t)"] }
z = "periodic"
[initial]
velocity = ["1 - y^2", 0, 0]
noise = 0.3
[forcing]
acceleration = [0, "0.5*sin(2*pi*x/3)*cos(t)", "0.5*sin(pi*y + t)"]
bulk_velocity = { x = "1 + 0.1*sin(t)" }
[time]
steps = 40
[output]
interval = 1.7
monitor_every = 7
"""

ENDLESS = "time.steps=1000000000"


def run_to_the_end(command, code=0, **options):
    words = list(map(str, command))
    result = subprocess.run(words, capture_output=True, text=True, timeout=600, **options)
    assert result.returncode == code, result.stderr
    return result


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def monitor(folder):
    """The columns of monitor.csv, by name."""
    with (folder / "monitor.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert all(len(row) == len(header) for row in rows)
    return dict(zip(header, np.array(rows, dtype=float).reshape(-1, len(header)).T, strict=True))


def snapshots(folder):
    return sorted(folder.glob("snapshots/*.h5"))


def checkpoints(folder):
    return sorted(folder.glob("checkpoints/*.h5"))


def read(path):
    """The datasets of an HDF5 file, by name."""
    with h5py.File(path) as file:
        return {name: item[()] for name, item in file.items() if isinstance(item, h5py.Dataset)}


def snapshot_times(folder):
    return [read(path)["time"] for path in snapshots(folder)]


def indexed(folder):
    """The time and the file of each entry of flow.xdmf."""
    grids = ET.parse(folder / "flow.xdmf").findall(".//Grid[@GridType='Uniform']")
    return [
        (float(grid.find("Time").get("Value")), grid.find(".//DataItem").text.split(":")[0])
        for grid in grids
    ]


def contents(folder):
    """The bytes of every file, by name."""
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def assert_same_arrays(one, other):
    bits = [{name: array.tobytes() for name, array in read(p).items()} for p in (one, other)]
    assert bits[0].keys() == bits[1].keys()
    assert [name for name in bits[0] if bits[0][name] != bits[1][name]] == [], one


def assert_same_run(one, other):
    """State, snapshots and series are equal bit for bit, and nothing is left lying about."""
    assert_same_arrays(checkpoints(one)[-1], checkpoints(other)[-1])
    for pair in zip(snapshots(one), snapshots(other), strict=True):
        assert_same_arrays(*pair)
    for name in ("monitor.csv", "flow.xdmf"):
        assert (one / name).read_text() == (other / name).read_text()
    assert list(one.rglob("*.part")) == []


def assert_readable(folder):
    """What a run has published opens."""
    for path in snapshots(folder) + checkpoints(folder):
        assert all(np.isfinite(array).all() for array in read(path).values())
    if (folder / "flow.xdmf").exists():
        for when, name in indexed(folder):
            assert read(folder / name)["time"] == when


def wait_until(condition, process=None, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def wait_for_lock(process, folder):
    """Returns as the process begins to write."""
    lock = folder / ".lock"
    wait_until(lambda: lock.exists() and f"process {process.pid};" in lock.read_text(), process)


def wait_for_snapshots(process, folder, more=2):
    """Returns once the process has taken steps."""
    wait_for_lock(process, folder)
    wanted = len(snapshots(folder)) + more
    wait_until(lambda: len(snapshots(folder)) >= wanted, process)


def stop(process, *signals):
    """Stops a run as a scheduler would, and gives its messages."""
    for number in signals or [signal.SIGUSR1]:
        process.send_signal(number)
    messages = process.communicate(timeout=120)[1]
    assert process.returncode == 75, messages
    return messages


def finish_and_compare(squall, folder, *settings):
    """Takes an interrupted run of flow.toml a little further, and holds it to a straight one."""
    steps = f"time.steps={int(checkpoints(folder)[-1].stem) + 23}"
    squall.run("flow.toml", *settings, steps)
    squall.run("flow.toml", *settings, steps, "checkpoint.every=01:00:00", "-o", "straight")
    assert_same_run(folder, folder.parent / "straight")
