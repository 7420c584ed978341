"""Measures the step against each of its targets for a GPU, and prints a Markdown table.

    python3 tests/benchmarks/targets.py
    python3 tests/benchmarks/targets.py periodic 'channel-*' start

It runs the program that SQUALL names, or else `squall`. All rows but `start` come from one call of
`squall bench`, with explicit diffusion and no statistics, and take some two seconds each. `start`
is the time from the command to the first step of a default `run`. Exit 1 means a missed target.
The cost of a step is given for three stages, however many it has.

The rows:
"""

import argparse
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from study import PROGRAM, bench

# An axis's two faces, for `Box.faces`.
FACES = {
    "p": '{axis} = "periodic"',
    "w": '{axis} = "wall"',
    "l": '{axis}_min = "wall"\n{axis}_max = {{ kind = "wall", velocity = {along_x} }}',
    "o": '{axis}_min = {{ kind = "inflow", velocity = {along_x} }}\n{axis}_max = "outflow"',
    "s": '{axis} = "slip"',
}


@dataclass(frozen=True)
class Box:
    """Taylor-Green vortices between any faces."""

    cells: tuple[int, ...]
    faces: str  # a letter an axis: periodic, walls, walls with a lid, open, slip
    stretched: str = ""  # names of axes
    held: str = ""  # the axis with a fixed flow rate
    precision: str = "double"

    def text(self) -> str:
        axes = "xyz"[: len(self.cells)]
        lines = ["[mesh]"]
        for axis, count in zip(axes, self.cells, strict=True):
            law = ', cluster = "both", ratio = 5' if axis in self.stretched else ""
            lines.append(f'{axis} = {{ range = [0, "2*pi"], cells = {count}{law} }}')
        lines.append("[boundary]")
        for axis, letter in zip(axes, self.faces, strict=True):
            lines.append(FACES[letter].format(axis=axis, along_x=[1, 0, 0][: len(axes)]))
        depth = "*cos(z)" if "z" in axes else ""
        velocity = [f"sin(x)*cos(y){depth}", f"-cos(x)*sin(y){depth}", "0"][: len(axes)]
        lines += ["[initial]", f"velocity = {velocity}", "[fluid]", 'viscosity = "1/1600"']
        lines += ["[solver]", 'diffusion = "explicit"', f'precision = "{self.precision}"']
        lines += ["[forcing]", f"bulk_velocity = {{ {self.held} = 1 }}"] if self.held else []
        return "\n".join([*lines, "[time]", "end = 20", ""])


def of_three_stages(result: Any, key: str) -> float:
    return float(result[key] * 3 / result["stages"])


@dataclass(frozen=True)
class Row:
    work: str
    box: Box
    target: float
    unit: str = "words"

    def figure(self, result: Any) -> float:
        step = of_three_stages(result, "ns_per_cell_step") * result["cells"] / 1e3
        figures = {
            "words": of_three_stages(result, "words_per_cell_step"),
            "bytes": result["bytes_per_cell"],
        }
        return float({**figures, "µs": step}[self.unit])


CUBE = (512, 512, 512)
PERIODIC = Box(CUBE, "ppp")
CHANNEL = Box((512, 256, 512), "pwp", stretched="y", held="x")
ROWS = {
    "periodic": Row("Periodic", PERIODIC, 65),
    "channel-x": Row(
        "Stretched channel, walls across x", Box((256, 512, 512), "wpp", "x", "y"), 70
    ),
    "channel-y": Row("Stretched channel, walls across y", CHANNEL, 70),
    "channel-z": Row(
        "Stretched channel, walls across z", Box((512, 512, 256), "ppw", "z", "x"), 70
    ),
    "single-periodic": Row("Periodic, single", replace(PERIODIC, precision="single"), 80),
    "single-channel": Row("Stretched channel, single", replace(CHANNEL, precision="single"), 80),
    "size-384": Row("Periodic", Box((384, 384, 384), "ppp"), 90),
    "size-600": Row("Periodic", Box((600, 600, 600), "ppp"), 90),
    "walls-2": Row("Duct, walls on two axes", Box(CUBE, "pww", held="x"), 110),
    "walls-3": Row("Cavity, walls on three axes", Box(CUBE, "wlw"), 110),
    "open": Row("Inflow and outflow between slip faces", Box(CUBE, "oss"), 110),
    "prime": Row("Periodic, prime size", Box((509, 509, 509), "ppp"), 150),
    "stretched-3": Row("Cavity, three axes stretched", Box(CUBE, "wlw", "xyz"), 150),
    "2d-periodic": Row("Periodic, 2D", Box((4096, 4096), "pp"), 50),
    "2d-cavity": Row("Cavity, 2D", Box((4096, 4096), "wl"), 70),
    "latency-3d": Row("A step, periodic", Box((64, 64, 64), "ppp"), 150, "µs"),
    "latency-2d": Row("A step, periodic, 2D", Box((128, 128), "pp"), 60, "µs"),
    "latency-cavity": Row("A step, cavity, 2D", Box((128, 128), "wl"), 60, "µs"),
    "memory": Row("Memory a cell, periodic", PERIODIC, 90, "bytes"),
    "start": Row("From the command to the first step", PERIODIC, 3, "s"),
}


def seconds_to_first_step(case: Path, device: str) -> float:
    """Until the log says so, by when the first snapshot has left the device."""
    command = [PROGRAM, "run", str(case), f"--device={device}", f"-o{case.with_suffix('.out')}"]
    begun = time.monotonic()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        log = ""
        for line in process.stderr:
            if line.startswith("stepping"):
                process.kill()
                return time.monotonic() - begun
            log += line
    raise SystemExit(f"squall run took no step:\n{log}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=f"{__doc__}  " + "\n  ".join(ROWS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", default=["*"], help="names or patterns (default: all)")
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the cells, for a trial")
    arguments = parser.parse_args()
    for pattern in arguments.rows:
        if not any(fnmatch(name, pattern) for name in ROWS):
            parser.error(f"no row is called {pattern}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    rows = [
        replace(row, box=replace(row.box, cells=cells))
        for name, row in ROWS.items()
        if any(fnmatch(name, pattern) for pattern in arguments.rows)
        for cells in [tuple(round(count * arguments.scale) for count in row.box.cells)]
    ]
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        files = {row.box: Path(folder, f"{number}.toml") for number, row in enumerate(rows)}
        for box, path in files.items():
            path.write_text(box.text())
        timed = list(dict.fromkeys(row.box for row in rows if row.unit != "s"))
        found = bench([str(files[box]) for box in timed], [], arguments.device) if timed else []
        results = dict(zip(timed, found, strict=True))

        print("| Work | Mesh | ns a cell | Measured | Target | |\n" + "|---" * 6 + "|")
        for row in rows:
            if row.unit == "s":
                figure, cost = seconds_to_first_step(files[row.box], arguments.device), ""
            else:
                figure = row.figure(results[row.box])
                cost = f"{of_three_stages(results[row.box], 'ns_per_cell_step'):.3g}"
            is_met = figure <= row.target
            passed = passed and is_met
            mesh = "\N{MULTIPLICATION SIGN}".join(map(str, row.box.cells))
            print(
                f"| {row.work} | {mesh} | {cost} | {figure:.1f} {row.unit} | {row.target:g} "
                f"| {'met' if is_met else 'missed'} |",
                flush=True,
            )
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
