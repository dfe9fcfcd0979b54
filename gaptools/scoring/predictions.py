"""The report on predictions: scores overall and by type, their deviation over runs, and their intervals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, Literal, cast

import numpy as np

from gaptools import __version__
from gaptools.errors import GapToolsError, Notify
from gaptools.scoring import bootstrap
from gaptools.scoring.run import BAND_COUNT, Run
from gaptools.scoring.schema import BaselineSummary, CalibrationBand, GoldTypeRecall, PredictionReport, SpanSummary
from gaptools.scoring.spans import MIN_SUPPORT, SpanCounts, SpanScores, score_counts

_MIN_DOCUMENT_COUNT = 10
_SEED_NUMBER = re.compile(r"seed[ _=.-]?\d+", re.IGNORECASE)
_COMPARISON_ADVICE = "compare them with --baseline, or pass one file for each with --average if they are seeds"

type BootstrapUnit = Literal["document", "record"]
type Metrics = Mapping[str, float | None]


@dataclass(frozen=True)
class PredictionScoreSettings:
    """The options of `ScoreOptions` that affect the report on predictions."""

    min_support: int = MIN_SUPPORT
    resample_count: int = 1000
    seed: int = 0
    average: bool = False


def build_prediction_report(
    files: Sequence[Run], settings: PredictionScoreSettings, baseline: Run | None, on_warning: Notify
) -> PredictionReport:
    """Score the predictions in `files`, and compare them with `baseline` if it is given.

    Files with different test sets are pooled. Files with the same test set are averaged as runs if `settings.average`
    or their names identify them as seeds, and otherwise raise `GapToolsError`.
    """
    pooled = Run("all", keep_misses=files[0].misses is not None)
    for file in files:
        pooled.extend(file)
    runs = _select_runs(files, pooled, settings.average, on_warning)
    if baseline and baseline.compute_digest() != runs[0].compute_digest():
        raise GapToolsError(f"{baseline.name} cannot be the baseline: its texts or gold differ from the input's")
    scores = [_score_run(run, settings) for run in runs]
    fields = {
        "kind": "predictions",
        "records": len(runs[0].outcomes),
        **_summarize_overall(scores),
        "types": {
            gap_type: {
                **_summarize_metrics([_get_metrics(score.by_type[gap_type]) for score in scores]),
                "in_macro": counts.gold >= max(settings.min_support, 1),
            }
            for gap_type, counts in scores[0].by_type.items()
        },
        "calibration": _compute_calibration(pooled),
        "signature": _build_signature(pooled, runs, settings),
    }
    report = cast(PredictionReport, fields)
    if len(runs) > 1:
        report["runs"] = [
            {"file": run.name, **_summarize_overall([score])} for run, score in zip(runs, scores, strict=True)
        ]
    if baseline:
        summary = _summarize_overall([_score_run(baseline, settings)])
        report["baseline"] = cast(BaselineSummary, {"file": baseline.name, **summary})
    if settings.resample_count:
        unit = _choose_bootstrap_unit(runs[0], on_warning)
        _add_intervals(report, runs, baseline, unit, settings)
        report["signature"] += f"|unit:{unit}"
    if pooled.typed_gold_counts:
        report["recall_by_gold_type"] = _compute_recall_by_gold_type(pooled, len(runs))
    if pooled.misses is not None:
        report["misses"] = pooled.misses
    return report


def _select_runs(files: Sequence[Run], pooled: Run, average: bool, on_warning: Notify) -> list[Run]:
    if len({file.compute_digest() for file in files}) > 1:
        if average:
            raise GapToolsError("average (--average) needs files with the same texts and gold, but these differ")
        _validate_one_model_per_record(pooled)
        on_warning("the files differ in their texts or gold, so they are pooled, not averaged as runs")
        return [pooled]
    for file in files:
        _validate_one_model_per_record(file)
    # A trained model's name is a digest that includes its seed, so only the files' names can identify seeds.
    # Equal model names do not identify runs of one system, since the exemplars or the threshold may differ.
    has_seed_names = len({_SEED_NUMBER.sub("", file.name) for file in files}) == 1 and _SEED_NUMBER.search(
        files[0].name
    )
    if len(files) > 1 and not (average or has_seed_names):
        descriptions = ", ".join(f"{file.name} ({', '.join(sorted(file.models)) or 'no model'})" for file in files)
        raise GapToolsError(
            f"these may be predictions of different models or settings: {descriptions}; {_COMPARISON_ADVICE}"
        )
    return list(files)


def _validate_one_model_per_record(run: Run) -> None:
    models: dict[tuple[str, int], str | None] = {}
    for outcome in run.outcomes:
        first_model = models.setdefault((outcome.document_id, outcome.item_digest), outcome.model)
        if first_model != outcome.model:
            raise GapToolsError(
                f"a record of {outcome.document_id!r} has predictions of different models, {first_model!r} and "
                f"{outcome.model!r}; {_COMPARISON_ADVICE}"
            )


def _score_run(run: Run, settings: PredictionScoreSettings) -> SpanScores:
    return score_counts(((outcome.type, outcome.counts) for outcome in run.outcomes), settings.min_support)


def _get_metrics(counts: SpanCounts) -> Metrics:
    rates = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {**rates, "correct": counts.correct, "predicted": counts.predicted, "support": counts.gold}


def _summarize_overall(scores: Sequence[SpanScores]) -> SpanSummary:
    return _summarize_metrics([{**_get_metrics(score.micro), "macro_f1": score.macro_f1} for score in scores])


def _summarize_metrics(runs: Sequence[Metrics]) -> SpanSummary:
    """Return each metric's mean over `runs` and, if there are several, each rate's sample standard deviation."""
    samples = {name: [value for run in runs if (value := run[name]) is not None] for name in runs[0]}
    summary: dict[str, Any] = {
        name: round(values[0] if len(set(values)) == 1 else fmean(values), 2) if values else None
        for name, values in samples.items()
    }
    if len(runs) > 1:
        rate_names = [name for name, value in runs[0].items() if isinstance(value, float)]
        summary["deviation"] = {name: round(stdev(samples[name]), 2) for name in rate_names}
    return cast(SpanSummary, summary)


def _choose_bootstrap_unit(run: Run, on_warning: Notify) -> BootstrapUnit:
    """The errors within a document are correlated, so the unit is the document whenever that is possible."""
    document_count, record_count = len({outcome.document_id for outcome in run.outcomes}), len(run.outcomes)
    if run.anonymous_count and record_count > 1:
        on_warning(
            f'{run.anonymous_count} of {record_count} records have neither "source" nor "id", so the bootstrap treats '
            'each text as independent; give the records of one document the same "source"'
        )
    if run.anonymous_count == record_count:
        return "record"
    if document_count >= _MIN_DOCUMENT_COUNT:
        return "document"
    if document_count < record_count:
        on_warning(
            f"resampling documents needs {_MIN_DOCUMENT_COUNT} and the input has {document_count}, so the bootstrap "
            "resamples records; its intervals apply to these documents only"
        )
    return "record"


def _add_intervals(
    report: PredictionReport,
    runs: Sequence[Run],
    baseline: Run | None,
    unit: BootstrapUnit,
    settings: PredictionScoreSettings,
) -> None:
    counts = _count_by_unit([*runs, baseline] if baseline else runs, list(report["types"]), unit)
    totals = bootstrap.sample_totals(counts, settings.resample_count, settings.seed)
    macro_columns = [index for index, summary in enumerate(report["types"].values()) if summary["in_macro"]]
    rates = bootstrap.compute_rates(totals, macro_columns)
    means = {name: samples[:, : len(runs)].mean(axis=1) for name, samples in rates.items()}
    report["intervals"] = {name: bootstrap.compute_interval(samples) for name, samples in means.items()}
    report["bootstrap"] = {"level": 0.95, "resamples": settings.resample_count, "unit": unit, "units": len(counts)}
    if baseline:
        scores, baseline_scores = (cast(Mapping[str, float], each) for each in (report, report["baseline"]))
        gains = {name: samples - rates[name][:, -1] for name, samples in means.items()}
        report["baseline"]["gains"] = {
            name: {
                "gain": round(scores[name] - baseline_scores[name], 2),
                "interval": bootstrap.compute_interval(samples),
                "p": round(bootstrap.compute_two_sided_p(samples), 4),
            }
            for name, samples in gains.items()
        }


def _count_by_unit(runs: Sequence[Run], gap_types: list[str], unit: BootstrapUnit) -> bootstrap.Array:
    """Return the span counts in an array whose axes are unit, run, type and the fields of `SpanCounts`."""
    aligned_runs = [sorted(run.outcomes, key=lambda outcome: outcome.item_digest) for run in runs]
    rows = list(range(len(aligned_runs[0])))
    if unit == "document":
        row_by_document: dict[str, int] = {}
        rows = [row_by_document.setdefault(outcome.document_id, len(row_by_document)) for outcome in aligned_runs[0]]
    column_by_type = {gap_type: column for column, gap_type in enumerate([*gap_types, None])}
    counts = np.zeros((max(rows) + 1, len(runs), len(column_by_type), len(SpanCounts._fields)))
    for run_index, outcomes in enumerate(aligned_runs):
        columns = [column_by_type[outcome.type] for outcome in outcomes]
        np.add.at(counts, (rows, run_index, columns), [outcome.counts for outcome in outcomes])
    return counts


def _compute_recall_by_gold_type(pooled: Run, run_count: int) -> dict[str, GoldTypeRecall]:
    counts = pooled.typed_gold_counts
    supports = {gap_type: counts[gap_type, True] + counts[gap_type, False] for gap_type, _ in sorted(counts)}
    return {
        gap_type: {"recall": round(100 * counts[gap_type, True] / support, 2), "support": support // run_count}
        for gap_type, support in supports.items()
    }


def _compute_calibration(run: Run) -> list[CalibrationBand]:
    """Return the precision and the mean score of the predicted gaps in each band of scores."""
    return [
        {
            "from": band / BAND_COUNT,
            "to": (band + 1) / BAND_COUNT,
            "gaps": len(gaps),
            "mean_score": round(fmean([score for score, _ in gaps]), 3),
            "share_right": round(fmean([is_correct for _, is_correct in gaps]), 3),
        }
        for band, gaps in sorted(run.bands.items())
    ]


def _build_signature(pooled: Run, runs: Sequence[Run], settings: PredictionScoreSettings) -> str:
    fields = {
        "gaptools": __version__,
        "match": "exact-span",
        "model": ",".join(sorted(pooled.models)) or "none",
        "gold": runs[0].compute_digest(),
        "runs": len(runs),
        "min-support": settings.min_support,
        "bootstrap": settings.resample_count,
        "seed": settings.seed,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())
