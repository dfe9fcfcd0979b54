"""Figures 3 to 5 of Meyer et al. (2016), drawn from the report on graded answers."""

import math
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import fmean, linear_regression
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gaptools.atomic_write import atomic_write
from gaptools.grading.schema import GradeReport

# Okabe and Ito's colorblind-safe palette. The markers distinguish the conditions in grayscale print.
_STYLES = [
    {"color": color, "marker": marker}
    for color, marker in zip(["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"], "os^Dv*", strict=True)
]
_RC_PARAMS: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.hashsalt": "gaptools",
}
# Omitting the date makes the files reproducible.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_PANELS_PER_ROW = 5
_MAX_PANELS = 40
_MAX_GAPS = 200

type Styles = dict[str, dict[str, Any]]


def write_figures(report: GradeReport, output_directory: Path, image_format: str) -> None:
    """Write each figure for which `report` has data to `output_directory`, in the `image_format` png, svg or pdf."""
    output_directory.mkdir(parents=True, exist_ok=True)
    styles: Styles = dict(zip(report["conditions"], cycle(_STYLES)))
    with rc_context(_RC_PARAMS):
        figures = {"items": _draw_bundles if report["sizes"] else _draw_gaps, "conditions": _draw_conditions}
        if report["proficiency"]:
            figures["proficiency"] = _draw_proficiency
        for name, draw in figures.items() if styles else ():
            with atomic_write(output_directory / f"{name}.{image_format}") as stream:
                draw(report, styles).savefig(stream, format=image_format, dpi=150, metadata=_METADATA[image_format])


def _create_figure(title: str, x_label: str, width: float = 6) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, 4), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=x_label, ylabel="Success rate", ylim=(-0.03, 1.03))
    return figure, axes


def _draw_bundles(report: GradeReport, styles: Styles) -> Figure:
    """Figure 3: a panel for each target word."""
    rates: defaultdict[str, defaultdict[str, dict[int, list[float]]]] = defaultdict(lambda: defaultdict(dict))
    for item in report["items"]:
        if "shown" in item:
            by_size = rates[item["expected"] or item["exercise"]][item["condition"]]
            by_size.setdefault(item["shown"], []).append(item["success"])
    targets = list(rates)[:_MAX_PANELS]
    column_count, row_count = min(len(targets), _PANELS_PER_ROW), math.ceil(len(targets) / _PANELS_PER_ROW)
    figure = Figure(figsize=(2 * column_count + 2, 1.8 * row_count + 1), layout="constrained")
    lines = {}
    for index, target in enumerate(targets, 1):
        axes = figure.add_subplot(row_count, column_count, index)
        axes.set(title=target, xticks=[size["shown"] for size in report["sizes"]], ylim=(-0.05, 1.05))
        for condition, by_size in rates[target].items():
            means = [fmean(sample) for sample in by_size.values()]
            [lines[condition]] = axes.plot(list(by_size), means, markersize=4, **styles[condition])
    figure.suptitle(_format_title("Success rate per item", len(targets), len(rates)))
    figure.supxlabel("Sentences shown", fontsize="medium")
    figure.supylabel("Success rate", fontsize="medium")
    figure.legend(lines.values(), lines, loc="outside right center")
    return figure


def _draw_gaps(report: GradeReport, styles: Styles) -> Figure:
    """Figure 3 for ordinary exercises: a position on the x-axis for each gap."""
    labels = {(item["exercise"], item["gap"]): f"{item['gap']}. {item['expected'] or ''}" for item in report["items"]}
    positions = {gap: index for index, gap in enumerate(list(labels)[:_MAX_GAPS])}
    figure, axes = _create_figure(
        _format_title("Success rate per item", len(positions), len(labels)), "Gap", max(6, len(positions) / 5)
    )
    for condition, style in styles.items():
        items = [item for item in report["items"] if item["condition"] == condition]
        rates = {positions.get((item["exercise"], item["gap"])): item["success"] for item in items}
        x_values = [index for index in rates if index is not None]
        axes.scatter(x_values, [rates[index] for index in x_values], label=condition, **style)
    axes.set_xticks(list(positions.values()), [labels[gap][:24] for gap in positions], rotation=90)
    figure.legend(loc="outside right center")
    return figure


def _format_title(title: str, drawn_count: int, total_count: int) -> str:
    return title if drawn_count == total_count else f"{title} (the first {drawn_count} of {total_count})"


def _draw_conditions(report: GradeReport, styles: Styles) -> Figure:
    """Figure 4: the learners' mean and its standard error in each condition, at each size if there are bundles."""
    sizes = {size["shown"]: size["conditions"] for size in report["sizes"]}
    figure, axes = _create_figure("Success by condition (mean and standard error)", "Sentences shown" if sizes else "")
    for index, (condition, style) in enumerate(styles.items()):
        by_position = sizes or {index: report["conditions"]}
        points = {x: conditions[condition] for x, conditions in by_position.items() if condition in conditions}
        errors = [(point["deviation"] or 0) / math.sqrt(point["learners"]) for point in points.values()]
        means = [point["success"] for point in points.values()]
        axes.errorbar(list(points), means, errors, capsize=3, label=condition, **style)
    axes.set_xticks(list(sizes))
    axes.margins(x=0.15)
    figure.legend(loc="outside right center")
    return figure


def _draw_proficiency(report: GradeReport, styles: Styles) -> Figure:
    """Figure 5: each learner's two scores, with a least-squares line for each condition."""
    figure, axes = _create_figure("Proficiency and success", "Proficiency", 7)
    for condition, correlation in report["proficiency"].items():
        learners = [row for row in report["learners"] if row["condition"] == condition and "proficiency" in row]
        x_values, y_values = [row["proficiency"] for row in learners], [row["success"] for row in learners]
        label = f"{condition} (r = {correlation['r']:.2f})" if "r" in correlation else condition
        axes.scatter(x_values, y_values, alpha=0.7, label=label, **styles[condition])
        if "r" in correlation and len(set(x_values)) > 1:
            slope, intercept = linear_regression(x_values, y_values)
            x_limits = [min(x_values), max(x_values)]
            axes.plot(x_limits, [slope * x + intercept for x in x_limits], color=styles[condition]["color"])
    figure.legend(loc="outside right center")
    return figure
