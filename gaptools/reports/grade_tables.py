"""The report on graded answers as tables: first what a teacher needs, then the comparison of conditions."""

from collections.abc import Mapping, Sequence

from rich.table import Table

from gaptools.grading.schema import ConditionComparison, GradeReport, ItemRow, LearnerRow, Total
from gaptools.grading.study import DEFAULT_CONDITION
from gaptools.reports.table_layout import Blocks, create_table, format_decimal, format_p_value

type Columns = Mapping[str, Sequence[object]]


def iter_grade_blocks(report: GradeReport) -> Blocks:
    """Yield the paragraphs and tables of `report`."""
    mean = "" if report["success"] is None else f" Mean success: {report['success']:.2f}."
    counts = f"Answers: {report['answers']}. Complete learners: {report['complete']}. Left out: {report['incomplete']}."
    yield counts + mean
    if report["learners"]:
        yield _create_learner_table("Learner", report["learners"])
    if report["left_out"]:
        yield _create_learner_table("Left out", report["left_out"])
    if topics := sorted(report["topics"].items(), key=lambda entry: entry[1]["success"]):
        rows = [[topic, _format_points(total), format_decimal(total["success"])] for topic, total in topics]
        yield create_table(["Grammar point", "Points", "Success"], rows)
    if gaps := [item for item in report["items"] if "gap" in item]:
        yield _create_gap_table(sorted(gaps, key=lambda item: item["success"]))
    if report["sizes"]:
        yield _create_bundle_table(report)
    if report["errors"]:
        yield create_table(["Error", "Answers"], report["errors"].items())
    if report["sizes"] or len(report["conditions"]) > 1:
        yield from _iter_condition_blocks(report)
    yield from _iter_correlation_blocks(report)


def _format_points(total: Total | None) -> str:
    return f"{total['points']}/{total['of']}" if total else ""


def _get_condition_cell(row: LearnerRow | ItemRow) -> str | None:
    return None if row["condition"] == DEFAULT_CONDITION else row["condition"]


def _create_sparse_table(text_columns: Columns, number_columns: Sequence[tuple[str, Sequence[object]]]) -> Table:
    """Return a table without the columns in which every cell is None or empty."""
    text, numbers = (
        [(header, cells) for header, cells in columns if any(cell not in (None, "") for cell in cells)]
        for columns in (list(text_columns.items()), number_columns)
    )
    headers, columns = zip(*text, *numbers, strict=True)
    return create_table(headers, zip(*columns, strict=True), len(text))


def _create_learner_table(heading: str, learners: Sequence[LearnerRow]) -> Table:
    topics = sorted({topic for row in learners for topic in row.get("by_topic", {})})
    return _create_sparse_table(
        {heading: [row["learner"] for row in learners], "Condition": list(map(_get_condition_cell, learners))},
        [
            ("Points", list(map(_format_points, learners))),
            ("Success", [format_decimal(row["success"]) for row in learners]),
            *((topic, [_format_points(row.get("by_topic", {}).get(topic)) for row in learners]) for topic in topics),
            ("Proficiency", [row.get("proficiency") for row in learners]),
            ("Unanswered", [row.get("unanswered") for row in learners]),
        ],
    )


def _create_gap_table(items: Sequence[ItemRow]) -> Table:
    has_several_exercises = len({item["exercise"] for item in items}) > 1
    return _create_sparse_table(
        {
            "Condition": list(map(_get_condition_cell, items)),
            "Exercise": [item["exercise"] if has_several_exercises else None for item in items],
            "Gap": [item["gap"] for item in items],
            "Sentence": [item.get("sentence") for item in items],
            "Expected": [item["expected"] for item in items],
            "Common errors": [
                ", ".join(f"{answer} ({count})" for answer, count in item["common_errors"].items()) for item in items
            ],
        },
        [("Success", [format_decimal(item["success"]) for item in items])],
    )


def _create_bundle_table(report: GradeReport) -> Table:
    rates_by_bundle: dict[tuple[str, str, str], dict[int, float]] = {}
    for item in report["items"]:
        if "shown" in item:
            rates = rates_by_bundle.setdefault((item["expected"] or "", item["condition"], item["exercise"]), {})
            rates[item["shown"]] = item["success"]
    sizes = [size["shown"] for size in report["sizes"]]
    rows = [
        [*labels, *(format_decimal(rates.get(size)) for size in sizes)]
        for labels, rates in sorted(rates_by_bundle.items())
    ]
    return create_table(["Target", "Condition", "Bundle", *(f"{size} shown" for size in sizes)], rows, 3)


def _iter_condition_blocks(report: GradeReport) -> Blocks:
    comparisons: dict[str, ConditionComparison] = {str(size["shown"]): size for size in report["sizes"]}
    size_header = "Sentences" if comparisons else ""
    rate_headers = [f"{size} shown" for size in comparisons] or ["Success"]
    comparisons = comparisons or {"All items": report}
    rows: list[list[object]] = []
    for name, summary in report["conditions"].items():
        summaries = (comparison["conditions"].get(name) for comparison in comparisons.values())
        rows.append(
            [name, summary["learners"], *(format_decimal(each["success"]) if each else "" for each in summaries)]
        )
    yield create_table(["Condition", "Learners", *rate_headers], rows)
    if anovas := {label: each["anova"] for label, each in comparisons.items() if "anova" in each}:
        rows = [
            [label, "{}, {}".format(*anova["df"]), format_decimal(anova["f"]), format_p_value(anova["p"])]
            for label, anova in anovas.items()
        ]
        yield create_table([size_header, "df", "ANOVA F", "p"], rows)
        rows = [
            [
                label,
                *pair["conditions"],
                f"{pair['difference']:+.2f}",
                format_p_value(pair["tukey_p"]),
                format_p_value(pair["scheffe_p"]),
            ]
            for label in anovas
            for pair in comparisons[label]["pairs"]
        ]
        yield create_table([size_header, "Condition", "Against", "Difference", "Tukey p", "Scheffé p"], rows, 3)
    if len(report["conditions"]) > 1:
        reasons = dict.fromkeys(each["untested"] for each in comparisons.values() if "untested" in each)
        yield from (f"Not tested: {reason}" for reason in reasons)


def _iter_correlation_blocks(report: GradeReport) -> Blocks:
    correlations = report["proficiency"].items()
    rows = [
        [name, each["learners"], format_decimal(each["r"]), format_p_value(each["p"])]
        for name, each in correlations
        if "r" in each
    ]
    if rows:
        yield create_table(["Condition", "Learners", "r with proficiency", "p"], rows)
    yield from (f"No correlation for {name}: {each['untested']}" for name, each in correlations if "untested" in each)
