"""Sets ranks against one process, on one node. Exit 1 means that a bar was missed.

    python3 tests/benchmarks/ranks.py agreement    # 2, 3 and 5 ranks that share the GPU
    python3 tests/benchmarks/ranks.py speed        # 16 ranks against 16 threads, on the CPU
    python3 tests/benchmarks/ranks.py neighbour    # a rank that is its own neighbour, through NCCL

It runs the programs `squall` and `rank_tests` from the PATH. With SQUALL_GPU_DIRECT=1, NCCL carries
the messages of `agreement`.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

MPIRUN = Path(__file__).resolve().parents[1] / "support" / "mpirun"
# NCCL refuses two ranks on one GPU, unless it takes them for ranks of different nodes.
AS_SEPARATE_NODES = (
    'export NCCL_HOSTID=rank$$ NCCL_SOCKET_IFNAME=lo NCCL_IB_DISABLE=1 NCCL_MAX_CTAS=2; exec "$@"'
)


def launch(ranks: int, *command: str, **variables: str) -> subprocess.CompletedProcess[str]:
    """Runs a command, and shows its messages if it fails."""
    words = [str(MPIRUN), "-n", str(ranks), "--timeout", "30"] if ranks > 1 else []
    if ranks > 1 and os.environ.get("SQUALL_GPU_DIRECT") == "1":
        words += ["sh", "-c", AS_SEPARATE_NODES, "sh"]
    began = time.monotonic()
    env = os.environ | {"OMP_NUM_THREADS": "1"} | variables
    result = subprocess.run([*words, *command], env=env, capture_output=True, text=True)
    print(f"{command[0]} on {ranks}: exit {result.returncode}, {time.monotonic() - began:.1f} s")
    if result.returncode != 0:
        print(result.stdout[-2000:], result.stderr[-2000:])
    return result


def channel(*cells: int) -> list[str]:
    return [
        "channel",
        "--set=solver.order=2",
        *(f"--set=mesh.{a}.cells={n}" for a, n in zip("xyz", cells, strict=True)),
    ]


def solvers_agree(device: str, ranks: int) -> bool:
    # The cases that compare devices are the slowest, and run on one count alone.
    chosen = "Agreement.*" if ranks == 2 else "Agreement.*-*CompareDevices"
    result = launch(ranks, "rank_tests", SQUALL_DEVICE=device, GTEST_FILTER=chosen)
    print(*(line for line in result.stdout.splitlines() if "Largest" in line), sep="\n")
    return result.returncode == 0


def files_agree(device: str, folder: Path) -> bool:
    """A run on one rank, and one on three ranks that two continue."""
    run = ["squall", "run", *channel(21, 97, 22), f"--device={device}"]
    for ranks, steps, name in ((1, 10, "one"), (3, 5, "many"), (2, 10, "many")):
        result = launch(ranks, *run, f"--set=time.steps={steps}", f"--output={folder / name}")
        if result.returncode != 0:
            return False
    print(result.stderr, end="")
    last = [max((folder / name).glob("snapshots/*.h5")) for name in ("one", "many")]
    with h5py.File(last[0]) as one, h5py.File(last[1]) as many:
        worst = np.max([np.abs(one[n][()] - many[n][()]).max() for n in ("velocity", "pressure")])
    print(f"Largest difference between the last snapshots: {worst:.2g}")
    return bool(worst <= 1e-11)


def ranks_keep_up(cores: int, cells: int) -> bool:
    bench = ["squall", "bench", *channel(cells, cells, cells), "--set=output.monitor_every=4"]
    bench.append("--set=solver.diffusion=explicit")
    cost = []
    for ranks in (1, cores):
        result = launch(
            ranks, *bench, "--device=cpu", "--json", OMP_NUM_THREADS=str(cores // ranks)
        )
        if result.returncode != 0:
            return False
        (row,) = json.loads(result.stdout)
        print(f"  {row['device']} on each: {row['ns_per_cell_step']:.2f} ns a cell and step")
        cost.append(row["ns_per_cell_step"])
    print(f"Ranks are {cost[0] / cost[1]:.0%} as fast as threads; the bar is 80%")
    return bool(cost[0] / cost[1] >= 0.8)


def neighbour_keeps_up() -> bool:
    sizes = zip("xyz", (1024, 1024, 64), strict=True)
    bench = ["squall", "bench", "taylor-green", "--set=solver.order=2", "--device=gpu", "--json"]
    bench += [f"--set=mesh.{axis}.cells={cells}" for axis, cells in sizes]
    # The slightest stretching makes z the axis of the slabs.
    bench += ["--set=mesh.z.map=s + 1e-4*sin(2*pi*s)", "--set=solver.diffusion=explicit"]
    cost = []
    for own in ("", "1"):
        result = launch(1, *bench, SQUALL_TEST_OWN_NEIGHBOUR=own, NCCL_SOCKET_IFNAME="lo")
        if result.returncode != 0:
            return False
        cost.append(json.loads(result.stdout)[0]["ns_per_cell_step"])
        print(f"  {result.stderr.splitlines()[0]}: {cost[-1]:.4f} ns a cell and step")
    print(f"Its own neighbour takes {cost[1] / cost[0] - 1:+.1%}; the bar is 10%")
    return bool(cost[1] <= 1.1 * cost[0])


def main() -> None:
    parser = argparse.ArgumentParser(description="Sets ranks against one process.")
    parser.add_argument("what", choices=["agreement", "speed", "neighbour"])
    parser.add_argument("--device", default="gpu", help="for agreement")
    parser.add_argument("--cores", type=int, default=16, help="for speed")
    parser.add_argument("--cells", type=int, default=256, help="a side, for speed")
    options = parser.parse_args()
    if options.what == "speed":
        passed = [ranks_keep_up(options.cores, options.cells)]
    elif options.what == "neighbour":
        passed = [neighbour_keeps_up()]
    else:
        with tempfile.TemporaryDirectory() as folder:
            passed = [files_agree(options.device, Path(folder))]
        passed += [solvers_agree(options.device, ranks) for ranks in (2, 3, 5)]
    raise SystemExit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
