"""The command line, `check`, `cases` and the choice of device."""

import re

import pytest
from support import checkpoints, snapshots, summary

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def test_version_tells_what_is_built_in(squall):
    text = squall("--version").stdout
    assert re.match(r"squall \d+\.\d+\.\d+ \(([0-9a-f]{7,}(-dirty)?|unknown commit)\)", text)
    assert "GPU:" in text and "HDF5" in text


def test_help_lists_the_commands(squall):
    text = squall("--help").stdout
    assert all(name in text for name in ("run", "check", "cases"))
    assert "Usage" in squall(code=2).stderr


def test_a_misspelt_command_gets_a_suggestion(squall):
    assert "did you mean 'check'" in squall("chek", "cavity", code=2).stderr


def test_every_listed_case_prints_and_checks(squall, tmp_path):
    names = [line.split()[0] for line in squall("cases").stdout.splitlines()]
    assert "cavity" in names
    for name in names:
        (tmp_path / "copy.toml").write_text(squall("cases", name).stdout)
        assert squall("check", "copy.toml").stdout == squall("check", name).stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["flow.toml", "fluid.viscosty=1"], "viscosity"),
        (["flow.toml", "time.end=-1"], "time.end"),
        (["flow.toml", 'initial.velocity=["log(y)", 0, 0]'], "initial"),
        (["flow.toml", "initial.from=nowhere"], "nowhere"),
        (["flow.toml", "--max-wall", "24:00"], "ambiguous"),
        (["flow.toml", "--device", "gpu:x"], "gpu:N"),
        (["flow.toml", "--frsh"], "--frsh"),
        (["flow.toml", "-o", "flow.toml"], "not a folder"),
        (["flow.toml", "-o", "", "--fresh"], "--output: is empty"),
        (["taylor-green", "parameters.N=8192"], "memory"),
        (["cavty"], "cavity"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(squall, out, args, cause):
    result = squall.run(*args, code=2)
    assert cause in result.stderr
    assert result.stdout == ""
    assert [path.name for path in out.parent.iterdir()] == ["flow.toml"]


def test_set_may_come_before_the_case(squall):
    assert "20 x 20" in squall("check", "--set", "parameters.N=20", "cavity").stdout


def test_check_counts_past_32_bits_and_writes_nothing(squall, tmp_path):
    text = squall("check", "taylor-green", "--set", "parameters.N=4096", env=NO_GPU).stdout
    assert f"{4096**3} cells" in text
    assert "snapshots of 2.2 TB" in text  # four doubles a cell
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("start", [0, 1.2])
def test_check_foretells_the_disk(squall, out, start):
    settings = ["time.end=2.1", "output.interval=0.7", f"output.start={start}", "time.steps=999"]
    text = squall("check", "flow.toml", *(f"--set={s}" for s in settings)).stdout
    squall.run("flow.toml", *settings)
    assert f"{len(snapshots(out))} snapshots of 26.9 kB" in text  # 12 * 10 * 7 * 32 bytes
    assert checkpoints(out)[0].stat().st_size >= 26880


def test_check_warns_of_an_unstable_step(squall):
    assert "time.dt" in squall("check", "cavity", "--set", "time.dt=1").stderr


def test_auto_says_why_it_took_the_cpu(squall, out):
    assert "no GPU" in squall.run("flow.toml", "--device", "auto", env=NO_GPU).stderr
    assert summary(out)["device"].startswith("CPU")


@pytest.mark.parametrize(("device", "job"), [("auto", {"SLURM_JOB_GPUS": "0"}), ("gpu", {})])
def test_a_missing_gpu_is_an_error_where_one_was_expected(squall, out, device, job):
    assert "GPU" in squall.run("flow.toml", "--device", device, env=NO_GPU | job, code=1).stderr
    assert not out.exists()
