"""The reports of gf-score as tables for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from gaptools.reports.grade_tables import iter_grade_blocks
from gaptools.reports.schema import Report
from gaptools.reports.table_layout import Blocks, create_table, format_decimal, format_p_value, sanitize_text
from gaptools.scoring.schema import BundleReport, CorpusReport, FileCounts, PredictionReport, SpanSummary

_RATE_NAMES = ("precision", "recall", "f1")
_FILE_WIDTH = 1000


def render_report(report: Report, is_terminal: bool = False) -> str:
    """Return `report` as tables: styled and fitted to the screen if `is_terminal`, and otherwise one row a line."""
    width = None if is_terminal else _FILE_WIDTH
    console = Console(force_terminal=is_terminal, width=width, markup=False, emoji=False, highlight=False)
    with console.capture() as capture:
        for block in _iter_blocks(report):
            console.print(sanitize_text(block) if isinstance(block, str) else block)
            console.print()
    return "".join(line.rstrip() + "\n" for line in capture.get().rstrip().splitlines())


def _iter_blocks(report: Report) -> Blocks:
    if report["kind"] == "predictions":
        return _iter_prediction_blocks(report)
    if report["kind"] == "bundles":
        return _iter_bundle_blocks(report)
    if report["kind"] == "graded":
        return iter_grade_blocks(report)
    return _iter_corpus_blocks(report)


def _format_rate(summary: Mapping[str, Any], name: str) -> str:
    deviation = summary.get("deviation", {}).get(name)
    return format_decimal(summary[name], 1) + ("" if deviation is None else f" ± {deviation:.1f}")


def _format_interval(bounds: Sequence[float] | None) -> str:
    return f"{bounds[0]:.1f} to {bounds[1]:.1f}" if bounds else ""


def _build_score_row(label: str, summary: SpanSummary) -> list[object]:
    return [label, *(_format_rate(summary, name) for name in _RATE_NAMES), summary["support"]]


def _iter_prediction_blocks(report: PredictionReport) -> Blocks:
    intervals, headers = report.get("intervals", {}), ["Precision", "Recall", "F1", "Support"]
    rows = [_build_score_row(name if each["in_macro"] else f"{name} *", each) for name, each in report["types"].items()]
    if report["macro_f1"] is not None:
        rows.append(
            ["Macro", "", "", _format_rate(report, "macro_f1"), "", _format_interval(intervals.get("macro_f1"))]
        )
    rows.append([*_build_score_row("Micro", report), _format_interval(intervals.get("f1"))])
    type_headers = ["Type", *headers, *(["95% interval of F1"] if intervals else [])]
    yield create_table(type_headers, [row[: len(type_headers)] for row in rows])
    if not all(summary["in_macro"] for summary in report["types"].values()):
        yield "* Too few gold gaps for the macro average."
    if "runs" in report:
        yield create_table(["Run", *headers], [_build_score_row(run["file"], run) for run in report["runs"]])
    if baseline := report.get("baseline"):
        rows = [
            [
                name,
                _format_rate(baseline, name),
                f"{gain['gain']:+.1f}",
                _format_interval(gain["interval"]),
                format_p_value(gain["p"]),
            ]
            for name, gain in baseline["gains"].items()
        ]
        yield create_table(["Score", "Baseline", "Gain", "95% interval", "p"], rows)
    if recalls := report.get("recall_by_gold_type"):
        rows = [[name, _format_rate(each, "recall"), each["support"]] for name, each in recalls.items()]
        yield create_table(["Gold type", "Recall", "Support"], rows)
    if report["calibration"]:
        rows = [
            [
                _format_interval([band["from"], band["to"]]),
                band["gaps"],
                format_decimal(band["mean_score"]),
                format_decimal(band["share_right"]),
            ]
            for band in report["calibration"]
        ]
        yield create_table(["Score", "Gaps", "Mean score", "Share right"], rows)
    if misses := report.get("misses"):
        rows = [[miss["error"], miss["id"], miss["context"], format_decimal(miss.get("score"))] for miss in misses]
        yield create_table(["Error", "Record", "Context", "Score"], rows, text_column_count=3)
    yield report["signature"]


def _iter_corpus_blocks(report: CorpusReport) -> Blocks:
    columns: list[FileCounts | CorpusReport] = [*report.get("files", []), report]
    rows = [
        [name.capitalize(), *(column[name] for column in columns)]
        for name in ("documents", "records", "sentences", "gaps")
    ]
    rows += [[f"  {name}", *(column["types"].get(name, 0) for column in columns)] for name in report["types"]]
    yield create_table(["", *(file["file"] for file in report.get("files", [])), "All"], rows)


def _iter_bundle_blocks(report: BundleReport) -> Blocks:
    rows = [
        [strategy, size["size"], size["bundles"], format_decimal(size["solved"]), format_decimal(size["mean_d"])]
        for strategy, sizes in report["strategies"].items()
        for size in sizes
    ]
    yield create_table(["Strategy", "Sentences", "Bundles", "Solved", "Mean D"], rows)
    max_size = max(len(item["sizes"]) for item in report["items"])
    rows = [
        [item["id"], item["target"], item["sizes"][-1]["rival"], *(format_decimal(size["d"]) for size in item["sizes"])]
        for item in report["items"]
    ]
    size_headers = (f"D at {size}" for size in range(1, max_size + 1))
    yield create_table(["Bundle", "Target", "Closest rival", *size_headers], rows, text_column_count=3)
    yield report["signature"]
