"""Submits jobs to the one-node Slurm of tests/slurm/cluster. Tests get it as `slurm`."""

import time
from pathlib import Path

from support import REPOSITORY, run_to_the_end

CLUSTER = REPOSITORY / "tests" / "slurm" / "cluster"


class Slurm:
    """Runs Slurm's commands in the test's own folder. Jobs find `squall` on their PATH."""

    def __init__(self, state, squall):
        self.state = state
        self.folder = squall.folder
        self.env = squall.env | {"PATH": f"{Path(squall.program).parent}:{squall.env['PATH']}"}

    def __call__(self, *command, code=0, env=None):
        """Runs a command such as srun or scancel to its end and checks the exit code."""
        words = [CLUSTER, "exec", self.state, *command]
        return run_to_the_end(words, code, cwd=self.folder, env=self.env | (env or {}))

    def submit(self, *arguments, env=None):
        """`sbatch`; gives the job's number."""
        return self("sbatch", "--parsable", *arguments, env=env).stdout.strip()

    def records(self, job):
        """JobState, ExitCode, Restarts and the like, of a job or of each task of an array."""
        lines = self("scontrol", "--oneliner", "show", "job", job).stdout.splitlines()
        return [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines]

    def wait(self, job, seconds=600):
        """Gives a job's records once it has left the queue."""
        deadline = time.monotonic() + seconds
        while self("squeue", "--noheader", "--jobs", job).stdout:
            assert time.monotonic() < deadline, self.records(job)
            time.sleep(0.5)
        return self.records(job)
