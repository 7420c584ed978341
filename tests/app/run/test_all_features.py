"""Stops, a NaN and output times, in a case with every feature on."""

import re

import numpy as np
import pytest
from rank_support import ONE_STEP
from statistics_support import assert_same_bits
from support import assert_readable, assert_same_run, checkpoints, monitor, summary

EVERY_FEATURE = """
[mesh]
x = { range = [0, 3], cells = 15 }
y = { range = [0, 2], cells = 12, cluster = "min", ratio = 2 }
z = { range = [0, 1.5], cells = 8 }
[fluid]
viscosity = 0.02
[boundary]
x_min = { kind = "inflow", velocity = ["1 + 0.2*sin(3*t)", 0, 0] }
x_max = "outflow"
y_min = { kind = "wall", model = "log_law" }
y_max = { kind = "wall", velocity = ["cos(t)", 0, 0] }
z = "periodic"
[initial]
velocity = [1, 0, 0]
noise = 0.1
[forcing]
acceleration = [0, "0.3*sin(2*t + x) - 0.1*v", 0]
bulk_velocity = { z = "0.1*t" }
[scalar.heat]
diffusivity = 0.02
noise = 0.1
source = "0.1*u*sin(t)"
buoyancy = [0, 0.5, 0]
boundary = { x_min.value = 0, y_min.value = "sin(t)", y_max.gradient = 0 }
[turbulence]
model = "vreman"
[body.ball]
shape = "sphere"
center = [1.2, 0.9, 0.7]
radius = 0.4
reference = { velocity = 1, area = 0.5, length = 0.8 }
scalar = { heat = { value = 1 } }
[probe.wake]
at = [2.1, 0.9, 0.7]
[time]
steps = 16
[solver]
diffusion = "implicit"
[output]
interval = 0.11
monitor_every = 3
[slice.mid]
z = 0.7
interval = 0.07
[statistics]
start = 0.03
average = ["z"]
every = 2
interval = 0.1
spectra = true
[monitor]
side_force = "hypot(ball.force_y, ball.force_z)"
"""


@pytest.fixture
def out(tmp_path):
    (tmp_path / "flow.toml").write_text(EVERY_FEATURE)
    return tmp_path / "flow.out"


def test_a_run_that_stops_at_every_step_equals_a_straight_one(squall, out):
    case = ["flow.toml", "output.interval=0.0037", "slice.mid.interval=0.0023"]
    case += ["statistics.start=0.001", "statistics.interval=0.003"]
    squall.run(*case, "-o", "straight")
    for _ in range(15):
        squall.run(*case, *ONE_STEP, code=75)
    squall.run(*case)
    assert len(list(out.glob("blocks/*"))) > 1
    assert_same_run(out, out.parent / "straight")
    assert_same_bits(out, out.parent / "straight")


@pytest.mark.parametrize("key", ["scalar.heat.source={}", "forcing.acceleration=[0,{},0]"])
def test_a_nan_stops_the_run_and_reaches_no_file(squall, out, key):
    patch = "t > 0.5 && abs(x - 2.5) + abs(y - 1.7) + abs(z - 0.28) < 0.19"
    settings = [key.format(f"{patch} ? log(-x) : 0"), "checkpoint.every=00:00:00"]
    message = squall.run("flow.toml", *settings, "time.steps=200", code=3).stderr
    assert re.search(r"step \d+, t = 0\.[45].* not finite in the cell at x = 2\.5,", message), (
        message
    )
    assert summary(out)["status"] == "diverged"
    assert checkpoints(out)
    assert_readable(out)


def test_force_and_pressure_stay_smooth_through_output_times(squall, out):
    plain = ["slice=none", "statistics=none", "output.monitor_every=1", "initial.noise=0"]
    plain += ["time.steps=none", "time.end=1", "time.max_dt=0.01", "output.fields=[velocity]"]
    squall.run("flow.toml", *plain, "output.interval=1", "-o", "regular")
    # Whole steps would leave a sliver before each snapshot.
    squall.run("flow.toml", *plain, "output.interval=0.1000001")
    found, regular = monitor(out), monitor(out.parent / "regular")
    settled = found["time"] > 0.2
    assert found["dt"][settled].min() > 0.005
    for name in ("ball.force_x", "wake.p"):
        expected = np.interp(found["time"], regular["time"], regular[name])[settled]
        assert np.abs(found[name][settled] - expected).max() < 0.01 * np.ptp(expected), name
