"""Validates and analyzes an exercise for use as an exemplar."""

from dataclasses import dataclass, field
from itertools import zip_longest

from gaptools.errors import InputError, Notify
from gaptools.models.windows import get_windows, group_gaps_by_window
from gaptools.prediction.annotation.annotator import AnalyzedExercise, Annotator, resolve_language
from gaptools.prediction.annotation.hints import MIN_GAPS_FOR_SUPPRESSION, should_suppress_hints
from gaptools.prediction.explanation import find_pos_outlier, get_exemplar_warnings
from gaptools.prediction.gap_filter import spread_evenly
from gaptools.prediction.postprocessing import ExemplarConstraints
from gaptools.records import Gap, Record
from gaptools.text.segments import extract_segments, join_records

MAX_EXEMPLAR_CHARACTERS = 200_000
# The matcher compares every span of an exemplar with each of its gaps, so a longer exemplar is sampled.
MAX_ENCODED_CHARACTERS = 8000
SAMPLED_WINDOW_COUNT = 48


@dataclass(frozen=True, eq=False)
class Exemplar:
    """An exercise to follow. `hints` tells whether the gaps that match it get hints."""

    name: str
    record: Record
    hints: bool
    constraints: ExemplarConstraints = field(default_factory=ExemplarConstraints)
    analysis: AnalyzedExercise | None = None


def prepare_exemplar(
    record: Record, name: str, annotator: Annotator, uses_constraints: bool, on_warning: Notify | None = None
) -> Exemplar:
    """Return `record` as the exemplar `name`, or raise `InputError`.

    With `uses_constraints`, an outlier gap is dropped and constraints are inferred. `on_warning` is told of gaps that
    look like mistakes.
    """
    if len(record["text"]) > MAX_EXEMPLAR_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MAX_EXEMPLAR_CHARACTERS:,} characters; use a part")
    record = _sample_windows(record)
    text, gaps = annotator.analyze_exercise(record)
    if not gaps:
        raise InputError(f"{name} has no gaps on words; mark each answer like this: Il [[dormait]].")
    outlier = find_pos_outlier(gaps) if uses_constraints else None
    if on_warning:
        for warning in get_exemplar_warnings(gaps, outlier):
            on_warning(f"{name}: {warning}")
    if outlier:
        gaps = [gap for gap in gaps if gap.gap is not outlier]
        record = {**record, "gaps": [gap for gap in record["gaps"] if gap is not outlier]}
    hints = _has_hints(record) or not should_suppress_hints(gaps, resolve_language(text.sentences[0]).grammar)
    constraints = ExemplarConstraints.from_exemplar(text, gaps) if uses_constraints else ExemplarConstraints()
    return Exemplar(name, record, hints, constraints, AnalyzedExercise(text, gaps))


def should_add_hints(record: Record, annotator: Annotator) -> bool:
    """Return whether the gaps that a teacher marked in `record` should get hints."""
    if _has_hints(record) or len(record["gaps"]) < MIN_GAPS_FOR_SUPPRESSION:
        return True
    text, gaps = annotator.analyze_exercise(_sample_windows(record))
    return not (gaps and should_suppress_hints(gaps, resolve_language(text.sentences[0]).grammar))


def _has_hints(record: Record) -> bool:
    return any("hint" in gap for gap in record["gaps"])


def _sample_windows(record: Record) -> Record:
    """Reduce a long `record` to distinct gapped windows, taking each answer once before any twice."""
    if len(record["text"]) <= MAX_ENCODED_CHARACTERS:
        return record
    windows = get_windows(record)
    gaps: list[Gap] = record.get("gaps", [])
    seen_texts: set[str] = set()
    spans_by_answer: dict[str, list[tuple[int, int]]] = {}
    for window, window_gaps in spread_evenly(list(zip(windows, group_gaps_by_window(windows, gaps), strict=True))):
        span = window.sentence.words[0][0], window.sentence.words[-1][1]
        if record["text"][slice(*span)] in seen_texts:
            continue
        seen_texts.add(record["text"][slice(*span)])
        for gap in window_gaps:
            spans_by_answer.setdefault(gap["answer"].lower(), []).append(span)
    ranked = dict.fromkeys(
        span for spans in zip_longest(*list(spans_by_answer.values())[:SAMPLED_WINDOW_COUNT]) for span in spans if span
    )
    segments = list(extract_segments(record, sorted(list(ranked)[:SAMPLED_WINDOW_COUNT])))
    return join_records(segments, "\n") if segments else {"text": "", "gaps": []}
