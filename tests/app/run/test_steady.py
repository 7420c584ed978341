"""time.steady waits for boundary values and forcing, and for the flow itself."""

import math

import pytest
from support import summary

COUETTE = """
mesh = { x = { range = [0, 1], cells = 4 }, y = { range = [0, 1], cells = 8 } }
fluid.viscosity = 1
boundary = { x = "periodic", y = "wall" }
time = { steady = 1e-7, max_dt = 0.01 }
"""


def run(squall, speed, *settings):
    (squall.folder / "couette.toml").write_text(COUETTE)
    lid = f"boundary.y_max={{kind='wall', velocity=['{speed}', 0]}}"
    squall.run("couette.toml", lid, *settings)
    return summary(squall.folder / "couette.out")


@pytest.mark.parametrize("end", [[], ["time.end=100"]])
@pytest.mark.parametrize("speed", ["t > 5 ? 1 : 0", "min(t/5, 1)", "(1 + tanh(8*(t - 5)))/2"])
def test_a_late_wall_motion_is_waited_for(squall, speed, end):
    result = run(squall, speed, *end)
    assert result["stop_reason"] == "steady"
    assert 5 < result["time"] < 10
    assert result["final"]["bulk_velocity_x"] == pytest.approx(0.5, abs=1e-6)


def test_a_short_pulse_on_part_of_a_wall_is_waited_for(squall):
    assert run(squall, "abs(t - 5) < 0.1 && x < 0.3", "time.end=100")["time"] > 5.1


def test_a_change_past_the_end_counts_once_the_run_is_extended(squall):
    first = run(squall, "t > 5", "time.end=4")
    assert (first["stop_reason"], first["final"]["bulk_velocity_x"]) == ("steady", 0)
    later = run(squall, "t > 5", "time.end=100")
    assert later["final"]["bulk_velocity_x"] == pytest.approx(0.5, abs=1e-6)


def test_a_slow_flow_in_si_units_is_waited_for(squall):
    water = ["fluid.viscosity=1e-6", "mesh.y.range=[0, 0.1]", "time={steady=1e-5}"]
    result = run(squall, "1e-3", *water)
    assert result["stop_reason"] == "steady"
    assert result["final"]["bulk_velocity_x"] == pytest.approx(5e-4, rel=2e-3)


def test_so_is_a_faint_scalar_on_a_large_constant(squall):
    walls = "boundary={y_min={value=300}, y_max={value=300.00001}}"
    result = run(squall, "0", f"scalar.T={{diffusivity=0.01, initial=300, {walls}}}")
    assert result["final"]["T.mean"] - 300 == pytest.approx(5e-6, rel=5e-3)


def test_a_flow_that_decays_to_rest_stops(squall):
    result = run(squall, "0", 'initial.velocity=["1e-9*sin(pi*y)", 0]')
    assert result["stop_reason"] == "steady"
    assert result["time"] < 5
    assert result["final"]["bulk_velocity_x"] < 1e-13


# du/dt = u - u^3 on a stream that is steady but for noise, whose finest ripples decay first.
def test_an_instability_grows_from_faint_noise(squall):
    settings = [
        'boundary={x="periodic", y="periodic"}',
        "fluid.viscosity=0.01",
        "initial={velocity=[1, 0], noise=1e-9}",
        'forcing.acceleration=[0, "v - v^3"]',
        "mesh.x.cells=2",
        "time={steady=1e-5}",
    ]
    (squall.folder / "couette.toml").write_text(COUETTE)
    squall.run("couette.toml", *settings)
    result = summary(squall.folder / "couette.out")
    assert result["stop_reason"] == "steady"
    assert math.fabs(result["final"]["bulk_velocity_y"]) == pytest.approx(1, abs=1e-4)


def test_a_slow_relaxation_is_waited_for(squall):
    settings = ['boundary={x="periodic", y="periodic"}', "initial.velocity=[1, 0]"]
    settings += ['forcing.acceleration=["0.01*(2 - u)", 0]', "time={steady=1}"]
    (squall.folder / "couette.toml").write_text(COUETTE)
    squall.run("couette.toml", *settings)
    final = summary(squall.folder / "couette.out")["final"]
    assert final["bulk_velocity_x"] == pytest.approx(2, rel=2e-3)


def test_water_at_rest_under_gravity_stops(squall):
    water = ["fluid.viscosity=1e-6", "forcing.acceleration=[0, -9.81]", "time={steady=1e-6}"]
    assert run(squall, "0", *water, "time.steps=2000")["stop_reason"] == "steady"


def test_a_stop_on_the_way_changes_nothing(squall):
    water = ["fluid.viscosity=1e-6", "mesh.y.range=[0, 0.1]", "time={steady=1e-5}"]
    straight = run(squall, "1e-3", *water)
    (squall.folder / "couette.out").rename(squall.folder / "straight.out")
    for steps in (100, straight["steps"] - 50, straight["steps"] - 20, 10**6):
        result = run(squall, "1e-3", *water, f"time.steps={steps}")
    assert (result["steps"], result["final"]) == (straight["steps"], straight["final"])


def test_check_tells_of_a_step_that_is_longer_than_the_run(squall):
    (squall.folder / "couette.toml").write_text(COUETTE)
    check = ["check", "couette.toml", "--set", "fluid.viscosity=1e-9", "--set"]
    assert "at most 0.004, the whole run;" in squall(*check, "time.end=0.004").stdout
    assert "; 3 steps of that size" in squall(*check, "time.end=0.021").stdout
