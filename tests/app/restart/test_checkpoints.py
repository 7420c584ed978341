"""Damaged checkpoints, checkpoints of other devices, and those of earlier versions."""

import random
import shutil

import h5py
import numpy as np
import pytest
from support import (
    DEVICE,
    REPOSITORY,
    assert_same_arrays,
    assert_same_run,
    checkpoints,
    contents,
    read,
    snapshots,
    summary,
)

FORMAT_1 = REPOSITORY / "tests/fixtures/format1"


def flip_bit(path, byte, bit=0):
    data = bytearray(path.read_bytes())
    data[byte] ^= 1 << bit
    path.write_bytes(data)


def flip_a_value(path):
    with h5py.File(path) as file:
        start = file["potential"].id.get_offset()
    flip_bit(path, start + 800)


def change_a_number(path):
    with h5py.File(path, "r+") as file:
        file["state"].attrs.modify("dt", 0.5)


DAMAGES = {
    "value": flip_a_value,
    "number": change_a_number,
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "empty": lambda path: path.write_bytes(b""),
}


@pytest.fixture
def two_checkpoints(squall, out):
    squall.run("flow.toml", "time.end=1.7", "time.steps=999", "output.monitor_every=1")
    squall.run("flow.toml", "time.steps=60", "output.monitor_every=1")
    return checkpoints(out)


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_checkpoint_falls_back_to_the_older(squall, out, two_checkpoints, damage):
    older, newer = two_checkpoints
    DAMAGES[damage](newer)
    settings = ["time.steps=70", "output.monitor_every=1"]
    message = squall.run("flow.toml", *settings).stderr
    assert f"{newer.name} is damaged" in message
    assert f"continuing from flow.out/checkpoints/{older.name}" in message
    assert checkpoints(out)[0] == older
    squall.run("flow.toml", *settings, "-o", "straight")
    assert_same_run(out, out.parent / "straight")


@pytest.mark.parametrize("args", [[], ["--overwrite"]])
def test_with_both_damaged_nothing_is_touched(squall, out, two_checkpoints, args):
    DAMAGES["value"](two_checkpoints[0])
    DAMAGES["truncated"](two_checkpoints[1])
    before = contents(out)
    assert "every checkpoint" in squall.run("flow.toml", "time.steps=70", *args, code=2).stderr
    assert contents(out) == before


def test_no_flipped_bit_changes_the_result(squall, out, two_checkpoints):
    """On the CPU alone, as the device plays no part. Flips fall on all but the arrays."""
    args = ["flow.toml", "time.steps=61", "--device", "cpu"]
    with h5py.File(two_checkpoints[1]) as file:
        arrays = [item.id for item in file.values() if getattr(item, "ndim", 0) == 3]
        spans = [range(a.get_offset(), a.get_offset() + a.get_storage_size()) for a in arrays]
    size = two_checkpoints[1].stat().st_size
    places = [byte for byte in range(size) if not any(byte in span for span in spans)]
    two_checkpoints[0].unlink()
    shutil.copytree(out, out.parent / "whole")
    squall.run(*args, "-o", "whole")
    chance = random.Random(1)
    for byte in chance.sample(places, 40):
        copy = shutil.copytree(out, out.parent / f"flipped{byte}")
        flip_bit(checkpoints(copy)[0], byte, chance.randrange(8))
        process = squall.start(*args, "-o", copy)
        message = process.communicate()[1]
        if process.returncode == 0:
            assert_same_arrays(checkpoints(copy)[-1], checkpoints(out.parent / "whole")[-1])
        else:
            assert process.returncode == 2 and "damaged" in message


def test_a_later_format_is_refused_and_not_taken_for_damage(squall, out, two_checkpoints):
    with h5py.File(two_checkpoints[1], "r+") as file:
        file.attrs.modify("format_version", 99)
    before = contents(out)
    assert "format 99" in squall.run("flow.toml", "time.steps=70", code=2).stderr
    assert contents(out) == before


@pytest.mark.gpu
@pytest.mark.skipif(DEVICE == "cpu", reason="needs SQUALL_DEVICE=gpu")
def test_a_checkpoint_moves_between_devices(squall, out):
    for steps, device in ((15, DEVICE), (30, "cpu"), (45, DEVICE)):
        squall.run("flow.toml", f"time.steps={steps}", "--device", device)
    squall.run("flow.toml", "time.steps=45", "-o", "straight")
    moved, straight = (read(snapshots(f)[-1]) for f in (out, out.parent / "straight"))
    np.testing.assert_allclose(moved["velocity"], straight["velocity"], atol=1e-11, rtol=0)


def test_a_run_of_format_1_continues(squall, tmp_path):
    old = shutil.copytree(FORMAT_1, tmp_path / "old")
    assert "step 3," in squall.run(old / "case.toml", "time.steps=6", "-o", old).stderr
    squall.run(old / "case.toml", "time.steps=6", "-o", "new")
    continued, straight = (read(snapshots(f)[-1]) for f in (old, tmp_path / "new"))
    np.testing.assert_allclose(continued["velocity"], straight["velocity"], atol=1e-12, rtol=0)
    assert (old / "flow.xdmf").read_text().count("<Time ") == 2


@pytest.mark.parametrize("name", ["checkpoints/000000000003.h5", "snapshots/000000.h5"])
def test_files_of_format_1_start_a_run(squall, tmp_path, name):
    start = [f"initial.from={FORMAT_1 / name}", "initial.time=source", "output.start=0"]
    squall.run(FORMAT_1 / "case.toml", *start, "-o", "new")
    stored, started = (read(snapshots(f)[0]) for f in (FORMAT_1, tmp_path / "new"))
    assert started["time"] == stored["time"] == summary(FORMAT_1)["time"]
    np.testing.assert_allclose(started["velocity"], stored["velocity"], atol=1e-12, rtol=0)
