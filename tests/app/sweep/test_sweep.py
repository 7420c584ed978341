"""squall sweep: its results, its table, and how it goes on."""

import contextlib
import os
import time
from pathlib import Path

import numpy as np
import pytest
from support import (
    ENDLESS,
    assert_same_run,
    contents,
    stop,
    summary,
    wait_for_snapshots,
    wait_until,
)
from sweep_support import TINY, column, rows, start_sweep, sweep, vary_re

FOR_EVER = ["--set", ENDLESS, "--set", "time.end=none", "--set", "time.steady=none"]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cavity.out"


def stamps(folder):
    return {p: p.stat().st_mtime_ns for p in folder.glob("*/**/*") if p.is_file()}


def assert_each_equals_its_run(squall, case, folder, keys, *settings):
    for number, row in enumerate(rows(folder)):
        alone = squall.folder / f"alone-{number}"
        squall.run(case, *settings, *(f"{key}={row[key]}" for key in keys), "-o", alone)
        assert_same_run(folder / row["directory"], alone)
        final = summary(alone)["final"]
        assert {name: float(row[name]) for name in final} == final


@pytest.mark.gpu
def test_each_3d_case_equals_its_own_run(squall, out):
    keys = {"fluid.viscosity": "0.01,0.02", "mesh.y.cells": "10,33"}
    keys["solver.precision"] = "double,single"
    varied = [word for key, values in keys.items() for word in ("--vary", f"{key}={values}")]
    sweep(squall, *varied, "--workers", 5, case="flow.toml")
    assert column(out, "status") == ["finished"] * 8
    assert_each_equals_its_run(squall, "flow.toml", out, keys)


@pytest.mark.gpu
@pytest.mark.parametrize("binding", ["false", "true"])
def test_each_2d_case_equals_its_own_run(squall, folder, binding):
    # Stretching both axes brings in the matrix products; the largest case gets two threads.
    settings = ["time.steps=60", "mesh.x.cluster=both", "mesh.x.ratio=2"]
    settings += ["mesh.y.cluster=max", "mesh.y.ratio=3"]
    fixed = [word for setting in settings for word in ("--set", setting)]
    env = {"OMP_NUM_THREADS": "4", "OMP_PROC_BIND": binding, "OMP_WAIT_POLICY": "passive"}
    sweep(squall, *fixed, "--vary", "parameters.N=16,64", env=env)
    assert_each_equals_its_run(squall, "cavity", folder, ["parameters.N"], *settings)


def test_the_table_has_a_row_for_each_combination(squall, folder):
    lids = "boundary.y_max.velocity=[1,0], [2,0]"
    result = sweep(squall, *TINY, "--vary", "parameters.Re=1e2,400", "--vary", lids)
    table = rows(folder)
    first = ["directory", "parameters.Re", "boundary.y_max.velocity", "status", "step", "time"]
    assert list(table[0])[:6] == first
    assert column(folder, first[1]) == ["100", "100", "400", "400"]
    assert column(folder, first[2]) == ["[1,0]", "[2,0]"] * 2
    assert result.stdout == (folder / "sweep.csv").read_text()


def test_a_spreadsheet_gives_the_cases(squall, folder):
    text = "\ufeffMy runs;\r\n;\r\nparameters.Re ; time.cfl\r\n100;0,5\r\n;\r\n 250,5 ;0,25\r\n"
    (squall.folder / "runs.csv").write_bytes(text.encode())
    sweep(squall, *TINY, "--table", "runs.csv")
    assert column(folder, "directory") == ["Re=100_time.cfl=0.5", "Re=250.5_time.cfl=0.25"]


def test_numpy_gives_the_cases(squall, folder):
    np.savetxt(squall.folder / "runs.txt", [[400, 8], [1000, 16]], header="Re mesh.x.cells")
    sweep(squall, *TINY, "--table", "runs.txt")
    names = ["mesh.x.cells=8_Re=400", "mesh.x.cells=16_Re=1000"]
    assert column(folder, "directory") == names
    assert [summary(folder / name)["cells"] for name in names] == [64, 128]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary", "fluid.viscosity=0.1,0.2,-1"], "fluid.viscosity=-1"),
        (["--vary", "fluid.viscosity=0.1,-1", "--task", "0/2"], "fluid.viscosity=-1"),
        (["--vary", "Re=1,2"], "parameters.Re"),
        (["--vary", "initial.velocity=[0,0],[log(x-2),0]"], "initial"),
        (["--vary", "initial.from=missing.out"], "missing.out"),
        (["--vary", "parameters.Re=1,2", "--task", "2/2"], "--task"),
        (["--vary", "parameters.Re=1,2", "--workers", "0"], "--workers"),
        (["--vary", "parameters.Re=1,2", "--table", "runs.csv"], "either"),
        (["--table", "runs.csv"], "runs.csv"),
        ([], "either"),
    ],
)
def test_every_case_is_checked_before_any_starts(squall, arguments, cause):
    assert cause in sweep(squall, *TINY, *arguments, code=2).stderr
    assert list(squall.folder.iterdir()) == []


def test_a_case_too_large_for_the_memory_is_found_first(squall):
    result = sweep(squall, *TINY, "--vary", "parameters.N=8,8192", case="cavity-3d", code=2)
    assert "N=8192: it needs" in result.stderr
    assert list(squall.folder.iterdir()) == []


@pytest.mark.gpu
def test_a_diverged_case_harms_no_other_and_is_not_repeated(squall, folder):
    arguments = [*TINY, "--vary", "time.dt=0.01,50,0.02", "--workers", 3]
    assert "time.dt=50" in sweep(squall, *arguments, code=4).stderr
    assert column(folder, "status") == ["finished", "diverged", "finished"]
    squall.run("cavity", *TINY[1::2], "time.dt=0.02", "-o", "alone")
    assert_same_run(folder / "time.dt=0.02", squall.folder / "alone")
    before = stamps(folder)
    sweep(squall, *arguments, code=4)
    assert stamps(folder) == before


def test_a_case_that_cannot_start_is_marked_failed(squall, folder):
    # Not finite in one column of cells, which the check's sample passes over.
    bad = "[abs(x-3/512)<1e-4 ? log(x-2) : 0, 0]"
    arguments = [*TINY, "--set", "mesh.x.cells=512", "--vary", f"initial.velocity={bad},[0,0]"]
    sweep(squall, *arguments, code=4)
    assert column(folder, "status") == ["failed", "finished"]


def test_new_values_alone_are_run_and_earlier_rows_stay(squall, folder):
    sweep(squall, *TINY, "--vary", "parameters.Re=100,200")
    before = stamps(folder)
    sweep(squall, *TINY, "--vary", "parameters.Re=50,1e2")
    assert column(folder, "parameters.Re") == ["50", "100", "200"]
    assert column(folder, "status") == ["finished"] * 3
    assert before.items() <= stamps(folder).items()


def test_one_table_never_mixes_other_physics(squall, folder):
    sweep(squall, *TINY, *vary_re(2))
    before = contents(folder)
    finer = [*TINY, "--set", "parameters.N=10"]
    assert "other physics" in sweep(squall, *finer, *vary_re(3), code=2).stderr
    assert contents(folder) == before
    assert "Re=101" in sweep(squall, *finer, *vary_re(1), "--overwrite").stderr
    assert column(folder, "directory") == ["Re=100"]
    assert [summary(folder / name)["cells"] for name in ("Re=100", "Re=101")] == [100, 64]


@pytest.mark.gpu
def test_a_stopped_sweep_continues_bit_for_bit(squall, out):
    arguments = ["--vary", "time.end=0.5,1e9,1", "--workers", "1"]
    short, long = out / "time.end=0.5", out / "time.end=1000000000"
    process = start_sweep(squall, *arguments, "--set", ENDLESS, case="flow.toml")
    wait_for_snapshots(process, long)
    stop(process)
    assert column(out, "status") == ["finished", "stopped", "pending"]
    before = contents(short)
    steps = f"time.steps={summary(long)['steps'] + 23}"
    sweep(squall, *arguments, "--set", steps, case="flow.toml")
    assert column(out, "status") == ["finished"] * 3
    assert contents(short) == before
    assert "continuing" in (long / "run.log").read_text()
    assert_each_equals_its_run(squall, "flow.toml", out, ["time.end"], steps)


def test_a_killed_sweep_continues(squall, out):
    arguments = ["--vary", "initial.seed=1,2,3", "--workers", "2"]
    process = start_sweep(squall, *arguments, "--set", ENDLESS, case="flow.toml")
    wait_for_snapshots(process, out / "initial.seed=2")
    process.kill()
    process.wait()
    sweep(squall, *arguments, case="flow.toml")
    assert_each_equals_its_run(squall, "flow.toml", out, ["initial.seed"])


def test_the_time_limit_starts_no_more_cases(squall, folder):
    arguments = [*TINY, *FOR_EVER, *vary_re(2), "--workers", 1, "--max-wall", "00:00:01"]
    sweep(squall, *arguments, code=75)
    assert column(folder, "status") == ["stopped", "pending"]


def test_a_stop_outranks_a_failure_and_fresh_leaves_no_old_result(squall, folder):
    varied = ["--vary", "time.dt=50,0.001,0.002", "--workers", "1"]
    sweep(squall, *TINY, *varied, code=4)
    process = start_sweep(squall, *TINY, *FOR_EVER, *varied, "--fresh")
    wait_for_snapshots(process, folder / "time.dt=0.001", more=3)
    stop(process)
    assert column(folder, "status") == ["diverged", "stopped", "pending"]


def test_tasks_at_once_leave_one_complete_table(squall, folder):
    tasks = [start_sweep(squall, *TINY, *vary_re(14), "--task", f"{n}/5") for n in range(5)]
    assert [(task.communicate()[1], task.returncode) for task in tasks] == [("", 0)] * 5
    assert column(folder, "status") == ["finished"] * 14
    assert {p.name for p in folder.iterdir() if p.is_file()} == {
        ".stamp",
        "sweep.csv",
        "sweep.json",
        "sweep.log",
    }


def array(task, first, last, count):
    values = {"ID": task, "MIN": first, "MAX": last, "COUNT": count}
    return {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in values.items()}


def test_an_array_task_takes_its_share(squall, folder):
    for env in (array(1, 1, 3, 3), array(0, 0, 4, 3), {"SLURM_STEP_NUM_TASKS": "2"}):
        assert "--task" in sweep(squall, *TINY, *vary_re(5), env=env, code=2).stderr
    sweep(squall, *TINY, *vary_re(5), env=array(1, 0, 2, 3))
    assert column(folder, "status") == ["pending", "finished", "pending", "pending", "finished"]
    sweep(squall, *TINY, *vary_re(5), "--task", "0/3", env=array(7, 7, 7, 1))
    assert column(folder, "status").count("pending") == 1


def test_text_stays_text_and_inside_the_folder(squall, folder):
    titles = ["../../up", "/top", "=1+1", 'say "a, b"', "é" * 200, "..", "a b", "a/b"]
    sweep(squall, *TINY, "--vary", "title=" + ",".join(f"'{title}'" for title in titles))
    assert list(squall.folder.iterdir()) == [folder]
    assert column(folder, "title") == [t if t != "=1+1" else "'=1+1" for t in titles]
    assert [summary(folder / name)["title"] for name in column(folder, "directory")] == titles
    assert all((folder / name).parent == folder for name in column(folder, "directory"))


def test_a_table_of_the_users_own_is_not_replaced(squall):
    (squall.folder / "sweep.csv").write_text("parameters.Re\n100\n")
    result = sweep(squall, *TINY, "--table", "sweep.csv", "-o", ".", "--fresh", code=2)
    assert "did not write" in result.stderr
    assert contents(squall.folder) == {"sweep.csv": b"parameters.Re\n100\n"}


@pytest.mark.parametrize("count", [200, pytest.param(2000, marks=pytest.mark.slow)])
def test_many_cases_take_constant_memory_and_few_files(squall, folder, count):
    process = start_sweep(squall, *TINY, *vary_re(count), "--workers", "4")
    own = Path(f"/proc/{process.pid}")
    wait_until((folder / f"Re={100 + count // 5}").exists, process)
    kilobytes, files = [], []
    while process.poll() is None:
        with contextlib.suppress(OSError):  # as the process ends
            # Less the pages of files, which CUDA's libraries touch by the thousand as they unload.
            resident, of_files = map(int, (own / "statm").read_text().split()[1:3])
            kilobytes.append((resident - of_files) * os.sysconf("SC_PAGE_SIZE") // 1024)
            files.append(len(list((own / "fd").iterdir())))
        time.sleep(0.02)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert column(folder, "status") == ["finished"] * count
    print(f"memory from {kilobytes[0]} to {max(kilobytes)} kB; up to {max(files)} open files")
    assert max(kilobytes) < 1.2 * kilobytes[0]
    assert max(files) < files[0] + 32
