"""Command-line tests. SQUALL names the program, and SQUALL_DEVICE its device (default: cpu)."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from slurm_cluster import CLUSTER, Slurm
from support import CHANNEL, DEVICE, REPOSITORY, run_to_the_end


class Squall:
    """Runs the program in the test's own folder, outside any Slurm job that the tests are in."""

    def __init__(self, program, folder):
        self.program = program
        self.folder = folder
        self.device = DEVICE
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("SLURM_")}
        self.env["OMP_NUM_THREADS"] = "1"
        self.started = []

    def __call__(self, *args, code=0, env=None, **options):
        """Runs any command to its end and checks the exit code."""
        env = self.env | (env or {})
        return run_to_the_end([self.program, *args], code, cwd=self.folder, env=env, **options)

    def run(self, case, *args, **options):
        """`squall run` on the device under test. An argument KEY=VALUE stands for a --set."""
        return self(*self.run_arguments(case, args), **options)

    def start(self, case, *args, env=None, **options):
        """The same in the background."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        process = subprocess.Popen(
            [self.program, *self.run_arguments(case, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            text=True,
            **options,
        )
        self.started.append(process)
        return process

    def run_arguments(self, case, args):
        words = ["run", str(case)]
        for arg in args:
            is_setting = isinstance(arg, str) and "=" in arg and not arg.startswith("-")
            words += ["--set", arg] if is_setting else [str(arg)]
        return words if "--device" in words else [*words, "--device", self.device]


@pytest.fixture(scope="session")
def program():
    name = os.environ.get("SQUALL", str(REPOSITORY / "build" / "squall"))
    path = shutil.which(name)
    assert path, f"{name} is no program; build it, or name it in SQUALL"
    if DEVICE != "cpu":
        trial = [path, "validate", "cavity", "--set", "parameters.N=4", "--steps", "1"]
        message = subprocess.run(trial, capture_output=True, text=True).stderr
        if "no usable GPU" in message:
            pytest.exit(message, returncode=77)  # which CTest reports as skipped
    return str(Path(path).absolute())


@pytest.fixture
def squall(program, tmp_path):
    runner = Squall(program, tmp_path)
    yield runner
    for process in runner.started:
        process.kill()
        process.wait()


@pytest.fixture
def out(tmp_path):
    """Writes flow.toml, a small case with much state, and gives its output folder."""
    (tmp_path / "flow.toml").write_text(CHANNEL)
    return tmp_path / "flow.out"


@pytest.fixture
def slurm(squall):
    """A one-node Slurm with four CPUs, for this test alone."""
    with tempfile.TemporaryDirectory() as state:  # tmp_path is too long for a socket's name
        subprocess.run([CLUSTER, "start", state], check=True)
        yield Slurm(state, squall)
        subprocess.run([CLUSTER, "stop", state], check=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "slurm" in item.fixturenames:
            item.add_marker("slurm")
            item.add_marker("slow")
