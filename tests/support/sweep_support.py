"""Runs sweeps, and reads their tables."""

import csv
import subprocess

TINY = ["--set", "parameters.N=8", "--set", "time.steps=20"]


def sweep(squall, *args, case="cavity", **options):
    return squall("sweep", case, "--device", squall.device, *args, **options)


def start_sweep(squall, *args, case="cavity", env=None):
    process = subprocess.Popen(
        [squall.program, "sweep", case, "--device", squall.device, "--quiet", *args],
        cwd=squall.folder,
        env=squall.env | (env or {}),
        stderr=subprocess.PIPE,
        text=True,
    )
    squall.started.append(process)
    return process


def rows(folder):
    with (folder / "sweep.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def column(folder, name):
    return [row[name] for row in rows(folder)]


def vary_re(count):
    return ["--vary", "parameters.Re=" + ",".join(str(100 + n) for n in range(count))]
