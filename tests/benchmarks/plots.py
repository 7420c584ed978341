"""The pictures of published.py and time_to_answer.py."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from study import Curve, Point, Reference


def panels(count: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(max(4.5, 3.6 * count), 3.2), layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False)[0]


def draw_curves(curves: list[Curve], path: Path) -> None:
    figure, row = panels(len(curves))
    for axes, curve in zip(row, curves, strict=True):
        axes.plot(*curve.published, "o", color="0.3", fillstyle="none", ms=4, label="published")
        axes.plot(*curve.computed, label="Squall")
        axes.set(xlabel=curve.abscissa, ylabel=curve.ordinate)
    row[0].legend(frameon=False)
    figure.savefig(path, dpi=110)


def draw_by_resolution(points: dict[Reference, list[Point]], path: Path) -> None:
    figure, row = panels(len(points))
    for axes, (reference, found) in zip(row, points.items(), strict=True):
        axes.axhspan(reference.low, reference.high, color="0.9", label="allowed")
        axes.axhline(reference.value, color="0.3", linewidth=1, label="published")
        labels = dict.fromkeys(point.label for point in found)
        for label, style in zip(labels, ("o-", "x-"), strict=False):
            line = sorted((point.cells, point.value) for point in found if point.label == label)
            axes.plot(*zip(*line, strict=True), style, ms=5, label=label)
        axes.set(xlabel=reference.cells_across, ylabel=reference.name, xscale="log")
        ticks = sorted({point.cells for point in found})
        axes.set_xticks(ticks, labels=list(map(str, ticks)))
        axes.minorticks_off()
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.margins(0.1)
    figure.legend(*row[-1].get_legend_handles_labels(), loc="upper center", ncols=4, frameon=False)
    figure.get_layout_engine().set(rect=(0, 0, 1, 0.9))
    figure.savefig(path, dpi=110)


def draw_error_against_time(lines: dict[str, list[tuple[float, float, int]]], path: Path) -> None:
    """Each point is (seconds, error, cells along an axis)."""
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for label, points in lines.items():
        axes.loglog([p[0] for p in points], [100 * p[1] for p in points], "o-", ms=4, label=label)
        for seconds, error, cells in points:
            axes.annotate(
                f"{cells}³", (seconds, 100 * error), (3, 4), textcoords="offset points", size=7
            )
    axes.set(xlabel="seconds of stepping", ylabel="error in the dissipation, %")
    axes.set_yticks([0.5, 1, 2, 4], labels=["0.5", "1", "2", "4"], minor=False)
    axes.tick_params(axis="y", which="minor", labelleft=False)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
