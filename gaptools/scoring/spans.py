"""Exact-span precision, recall and F1 of predictions, in percent (Bitew et al. 2023, section 4.3)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import index
from statistics import fmean
from typing import NamedTuple

from gaptools.errors import InputError
from gaptools.records import Gap, Record

MIN_SUPPORT = 10


class SpanCounts(NamedTuple):
    """The numbers of correct, predicted and gold spans. A rate whose denominator is 0 is defined as 0."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.predicted + self.gold) if self.correct else 0.0


@dataclass(frozen=True)
class SpanScores:
    micro: SpanCounts
    by_type: dict[str, SpanCounts]
    macro_f1: float | None
    """None when no type has enough gold gaps."""


def get_span_set(gaps: Iterable[Gap]) -> set[tuple[int, int]]:
    """Return the (start, end) offsets of `gaps`. Raise `InputError` if one has none."""
    try:
        return {(index(gap["start"]), index(gap["end"])) for gap in gaps}
    except KeyError, TypeError:
        raise InputError('"gaps" and "gold" must be lists of objects with the integers "start" and "end"') from None


def count_spans(prediction: Record) -> SpanCounts:
    """Compare the "gaps" of `prediction` with its "gold". Raise `InputError` if either is malformed."""
    if not isinstance(prediction, dict):
        raise InputError(f"a prediction must be a dictionary, got {type(prediction).__name__}")
    if prediction.get("gold") is None:
        raise InputError('this prediction has no "gold" to score against; run gf-predict on records that have "gaps"')
    predicted, gold = get_span_set(prediction.get("gaps") or ()), get_span_set(prediction["gold"])
    return SpanCounts(len(predicted & gold), len(predicted), len(gold))


def get_requested_type(prediction: Record) -> str | None:
    """Return the "type" of the prediction's exemplar, or else that of the prediction."""
    exemplar = prediction.get("exemplar") or prediction
    if not isinstance(exemplar, dict):
        raise InputError('"exemplar" in a prediction must be an object')
    gap_type = exemplar.get("type", prediction.get("type"))
    if not isinstance(gap_type, str | None):
        raise InputError(f'"type" in a prediction must be a string, got {gap_type!r}')
    return gap_type


def add_counts(counts: Iterable[SpanCounts]) -> SpanCounts:
    return SpanCounts(*map(sum, zip(*counts, strict=True)))


def compute_macro_f1(by_type: Mapping[str, SpanCounts], min_support: int = MIN_SUPPORT) -> float | None:
    """Return the mean F1 of the types that have at least `min_support` gold gaps."""
    scores = [counts.f1 for counts in by_type.values() if counts.gold >= max(min_support, 1)]
    return fmean(scores) if scores else None


def score_counts(typed_counts: Iterable[tuple[str | None, SpanCounts]], min_support: int = MIN_SUPPORT) -> SpanScores:
    """Sum the (requested type, counts) pairs of single predictions. `min_support` is as in `score_spans`."""
    groups: defaultdict[str | None, list[SpanCounts]] = defaultdict(list)
    for gap_type, counts in typed_counts:
        groups[gap_type].append(counts)
    totals = {gap_type: add_counts(group) for gap_type, group in groups.items()}
    by_type = {gap_type: counts for gap_type, counts in totals.items() if gap_type is not None}
    return SpanScores(add_counts(totals.values()), by_type, compute_macro_f1(by_type, min_support))


def score_spans(predictions: Iterable[Record], min_support: int = MIN_SUPPORT) -> SpanScores:
    """Score predicted gaps by exact span, overall and by the type of their exemplar.

    Args:
        predictions: Records with the predicted "gaps" and the "gold" ones. A malformed record raises `InputError`.
        min_support: The number of gold gaps that a type needs to count in macro F1.
    """
    counts = ((count_spans(record), record) for record in predictions)
    return score_counts(((get_requested_type(record), each) for each, record in counts), min_support)
