"""The statistics that are accumulated from one run's predictions: counts, calibration and misses."""

import zlib
from collections import Counter, defaultdict
from typing import NamedTuple

from gaptools.records import Gap, Record
from gaptools.scoring.schema import Miss
from gaptools.scoring.spans import SpanCounts, count_spans, get_requested_type, get_span_set
from gaptools.text.segments import get_document_id

BAND_COUNT = 10
_CONTEXT_LENGTH = 40


class Outcome(NamedTuple):
    """The counts of one prediction. `item_digest` covers its text, type and gold, so it is the same in every run."""

    item_digest: int
    document_id: str
    model: str | None
    type: str | None
    counts: SpanCounts


class Run:
    """The predictions in the file `name`. With `keep_misses`, each missed and spurious gap is stored."""

    def __init__(self, name: str, keep_misses: bool = False) -> None:
        self.name = name
        self.outcomes: list[Outcome] = []
        self.anonymous_count = 0
        """The number of predictions with neither "source" nor "id", whose document is unknown."""
        self.bands: defaultdict[int, list[tuple[float, bool]]] = defaultdict(list)
        """The score and correctness of each predicted gap, by calibration band."""
        self.typed_gold_counts: Counter[tuple[str, bool]] = Counter()
        """Gold gaps by their own type and by whether they were predicted, where the exemplar has no type."""
        self.misses: list[Miss] | None = [] if keep_misses else None

    @property
    def models(self) -> frozenset[str]:
        return frozenset(outcome.model for outcome in self.outcomes if outcome.model is not None)

    def add(self, prediction: Record) -> None:
        """Add a validated `prediction`. Raise `InputError` if it has no "gold"."""
        counts, gap_type = count_spans(prediction), get_requested_type(prediction)
        gaps, gold = prediction.get("gaps", []), get_span_set(prediction["gold"])
        item_digest = zlib.crc32(f"{prediction['text']}{gap_type}{sorted(gold)}".encode())
        model = prediction.get("model")
        self.outcomes.append(Outcome(item_digest, get_document_id(prediction), model, gap_type, counts))
        self.anonymous_count += "source" not in prediction and "id" not in prediction
        for gap in gaps:
            if 0 <= (score := gap.get("score", -1)) <= 1:
                band = min(int(score * BAND_COUNT), BAND_COUNT - 1)
                self.bands[band].append((score, (gap["start"], gap["end"]) in gold))
        if gap_type is None:
            predicted = get_span_set(gaps)
            typed_gold = (gap for gap in prediction["gold"] if "type" in gap)
            self.typed_gold_counts.update((gap["type"], (gap["start"], gap["end"]) in predicted) for gap in typed_gold)
        if self.misses is not None:
            self.misses += _list_misses(prediction, gap_type)

    def extend(self, other: Run) -> None:
        """Add all predictions of `other`."""
        self.outcomes += other.outcomes
        self.anonymous_count += other.anonymous_count
        self.typed_gold_counts += other.typed_gold_counts
        for band, scores in other.bands.items():
            self.bands[band] += scores
        if self.misses is not None:
            self.misses += other.misses or []

    def compute_digest(self) -> str:
        """Return a digest of the test set that is independent of the order of its records."""
        return f"{sum(outcome.item_digest for outcome in self.outcomes) % 2**32:08x}"


def _list_misses(prediction: Record, gap_type: str | None) -> list[Miss]:
    """Return the gold gaps that were not predicted and the predicted gaps that are not gold, in text order."""
    gaps, gold, text = prediction.get("gaps", []), prediction["gold"], prediction["text"]
    correct_spans = get_span_set(gaps) & get_span_set(gold)

    def describe_miss(error: str, gap: Gap) -> Miss:
        start, end = gap["start"], gap["end"]
        before, after = text[max(0, start - _CONTEXT_LENGTH) : start], text[end : end + _CONTEXT_LENGTH]
        context = " ".join(f"{before}[[{gap['answer']}]]{after}".split())
        miss: Miss = {"id": prediction.get("id"), "error": error, **gap, "context": context}
        if gap_type is not None:
            miss["type"] = gap_type
        return miss

    errors = [("missed", gap) for gap in gold] + [("spurious", gap) for gap in gaps]
    errors.sort(key=lambda error: error[1]["start"])
    return [describe_miss(error, gap) for error, gap in errors if (gap["start"], gap["end"]) not in correct_spans]
