"""The loop, the sweep and the Slurm array of examples/, on a small mesh."""

import subprocess
from pathlib import Path

from support import REPOSITORY, assert_same_run
from sweep_support import column

EXAMPLES = REPOSITORY / "examples"
SHORT = ["--set", "time.steps=10", "--set", "mesh.x.cells=8"]


def test_the_loop_and_the_sweep_agree(squall, tmp_path):
    env = squall.env | {"PATH": f"{Path(squall.program).parent}:{squall.env['PATH']}"}
    for script in ("loop.sh", "sweep.sh"):
        command = [EXAMPLES / script, *SHORT, "--device", squall.device]
        subprocess.run(command, cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "cavities.out" / "report.html").exists()
    for re in (100, 400, 1000):
        assert_same_run(tmp_path / f"cavity-{re}.out", tmp_path / f"cavities.out/N=128_Re={re}")


def test_the_tasks_of_the_array_fill_one_table(slurm, tmp_path):
    job = slurm.submit("--cpus-per-task=2", EXAMPLES / "slurm/array.sbatch", *SHORT)
    assert [task["JobState"] for task in slurm.wait(job)] == ["COMPLETED"] * 3
    assert column(tmp_path / "cavities.out", "status") == ["finished"] * 12
    for task in range(3):
        assert f"task {task}/3 has 4 to run" in (tmp_path / f"slurm-{job}_{task}.out").read_text()
