"""[slice.NAME]: the values of a snapshot, at times of its own."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from statistics_support import DYE
from support import contents, read, snapshots, summary

FIELDS = '["velocity", "pressure", "vorticity", "q_criterion", "dye"]'


def frames(folder, name):
    return [read(path) for path in sorted(folder.glob(f"slices/{name}/*.h5"))]


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("place", "cells"),
    [
        ("x = 1.1", np.s_[:, :, 4:5]),
        ("y = 0", np.s_[:, 5:6, :]),
        ("z = 2", np.s_[6:7, :, :]),
        ("x = 0, z = 1", np.s_[3:4, :, 0:1]),
    ],
)
def test_a_slice_holds_the_cells_of_a_snapshot(squall, out, place, cells):
    slice_ = f"slice.cut={{ {place}, interval = 1.7, fields = {FIELDS} }}"
    squall.run("flow.toml", DYE, f"output.fields={FIELDS}", slice_)
    for frame, path in zip(frames(out, "cut"), snapshots(out), strict=True):
        whole = read(path)
        assert frame["time"] == whole["time"]
        for axis, part in zip("zyx", cells, strict=True):
            assert np.array_equal(frame[axis], whole[axis][part])
        for name in ("velocity", "pressure", "vorticity", "q_criterion", "dye"):
            assert np.array_equal(frame[name], whole[name][cells])


def test_times_are_hit_exactly_and_near_ones_merge(squall, out):
    slices = [
        "slice.a={ y = 0, interval = 0.1 }",
        "slice.b={ x = 1, interval = 0.15, start = 0.5 }",
    ]
    settings = ["output={ interval = 0.3, monitor_every = 1 }", "time={ end = 1 }"]
    squall.run("flow.toml", *slices, *settings)
    assert [read(path)["time"] for path in snapshots(out)] == [0, 0.3, 2 * 0.3, 3 * 0.3, 1]
    times = [frame["time"] for frame in frames(out, "a")]
    assert times == pytest.approx(0.1 * np.arange(11), abs=1e-15)
    assert [frame["time"] for frame in frames(out, "b")] == pytest.approx([0.6, 0.75, 0.9, 1])
    listed = ET.parse(out / "slices/a.xdmf").findall(".//Time")
    assert [float(entry.get("Value")) for entry in listed] == times
    assert np.loadtxt(out / "monitor.csv", delimiter=",", skiprows=1)[:, 2].min() > 1e-4


def test_a_slice_may_rest_and_move_and_loses_nothing(squall, out):
    squall.run("flow.toml", "slice.cut={ y = 0, interval = 1 }")
    before = contents(out / "slices/cut")
    squall.run("flow.toml", "time.steps=50")
    squall.run("flow.toml", "time.steps=60", "slice.cut.x=1", "probe.cut.at=[1,0,1]")
    assert before.items() < contents(out / "slices/cut").items()
    assert frames(out, "cut")[-1]["time"] == summary(out)["time"]
    listed = ET.parse(out / "slices/cut.xdmf").findall(".//Topology")
    assert [entry.get("Dimensions") for entry in listed] == ["8 2 13"] * len(before) + ["8 11 2"]
    squall.run("flow.toml", "--fresh")
    assert contents(out / "slices") == {}


def test_check_tells_which_cells_a_slice_holds(squall, out):
    report = squall("check", "flow.toml", "--set", "slice.cut.x=1.1").stdout
    assert "cut holds the cells at x = 1.125" in report


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("slice.cut.interval=1", "say where it cuts"),
        ("slice.cut.y=1.5", "outside the domain"),
        ("slice.cut={ y = 0, fields = ['face_velocity'] }", "face_velocity"),
        ("slice.y=0", "needs a name"),
        ('slice={ "../up" = { y = 0 } }', "a name has only"),
    ],
)
def test_bad_slices_are_refused(squall, out, setting, cause):
    assert cause in squall.run("flow.toml", setting, code=2).stderr
    assert not out.exists()
