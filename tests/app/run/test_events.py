"""Output times that nearly coincide, and the samples of time means."""

import math

import h5py
import pytest
from support import monitor, snapshots, summary

BOX = """
mesh = { x = { range = [0, 1000], cells = 4 }, y = { range = [0, 1000], cells = 4 } }
fluid.viscosity = 0
boundary = { x = "periodic", y = "periodic" }
time.end = 6
"""


def run(squall, *settings):
    (squall.folder / "box.toml").write_text(BOX)
    squall.run("box.toml", *settings)
    return squall.folder / "box.out"


@pytest.mark.parametrize("third", [0.33333, 0.333333, 0.33334])
def test_an_interval_written_as_a_rounded_decimal_leaves_no_sliver(squall, third):
    output = "output={interval=1, monitor_every=1}"
    folder = run(squall, "time.max_dt=0.05", output, f"slice.mid={{y=0, interval={third}}}")
    assert min(monitor(folder)["dt"]) > 0.04
    assert len(list(folder.glob("slices/mid/*.h5"))) == 19
    for number, path in enumerate(snapshots(folder)):
        with h5py.File(path) as file:
            assert file["time"][()] == number


# The steps that a period takes must not fall in with the 10 between samples.
@pytest.mark.parametrize("step", [[], ["time.dt=0.05"], ["time.max_dt=0.025"]])
def test_the_mean_of_an_oscillation(squall, step):
    force = 'forcing.acceleration=["4*pi*cos(4*pi*t)", 0]'
    mean = summary(run(squall, force, "statistics.start=1", *step))["mean"]
    assert mean["kinetic_energy"] == pytest.approx(0.25, rel=2e-3)
    assert mean["bulk_velocity_x"] == pytest.approx(0, abs=1e-3)


def test_the_mean_of_a_brief_pulse(squall):
    stream = 'forcing.bulk_velocity.x="exp(-((t - 4)/0.01)^2)"'
    mean = summary(run(squall, stream, "statistics.start=1"))["mean"]
    assert mean["bulk_velocity_x"] == pytest.approx(0.01 * math.sqrt(math.pi) / 5, rel=5e-3)


def test_the_mean_of_a_train_of_square_pulses(squall):
    stream = 'forcing.bulk_velocity.x="fmod(t, 1) > 0.9"'
    mean = summary(run(squall, stream, "statistics.start=0.5", "time.end=5.5"))["mean"]
    assert mean["bulk_velocity_x"] == pytest.approx(0.1, rel=0.01)


def test_the_mean_of_a_sawtooth(squall):
    mean = summary(run(squall, 'forcing.bulk_velocity.x="fmod(t, 1)"', "statistics.start=1"))[
        "mean"
    ]
    assert mean["bulk_velocity_x"] == pytest.approx(0.5, abs=1e-9)
