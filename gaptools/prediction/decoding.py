"""Decodes scored spans, which may overlap, into gaps, which may not."""

from collections.abc import Iterable, Sequence

from gaptools.models.base import ScoredSpan
from gaptools.records import Gap


def select_non_overlapping_spans(spans: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    """Select from `spans` greedily by score, skipping overlaps, and return the selection in reading order."""
    covered_words: set[tuple[int, int]] = set()
    selected = []
    for span in sorted(spans, key=lambda span: (-span.score, span.first, -span.last)):
        words = [(span.sentence, index) for index in range(span.first, span.last + 1)]
        if covered_words.isdisjoint(words):
            covered_words.update(words)
            selected.append(span)
    return sorted(selected)


def merge_gaps(versions: Sequence[Sequence[Gap]]) -> list[Gap]:
    """Return the union of the gaps in `versions`. Of two that overlap, the longer wins, then the higher score."""
    merged: list[Gap] = []
    cluster: list[Gap] = []
    cluster_end = 0
    for gap in sorted((gap for gaps in versions for gap in gaps), key=lambda gap: gap["start"]):
        if gap["start"] >= cluster_end:
            merged += _resolve_overlaps(cluster)
            cluster = []
        cluster.append(gap)
        cluster_end = max(cluster_end, gap["end"])
    return merged + _resolve_overlaps(cluster)


def _resolve_overlaps(gaps: list[Gap]) -> list[Gap]:
    if len(gaps) < 2:
        return gaps
    kept: list[Gap] = []
    for gap in sorted(gaps, key=lambda gap: (gap["start"] - gap["end"], -gap.get("score", 0))):
        if all(gap["end"] <= other["start"] or other["end"] <= gap["start"] for other in kept):
            kept.append(gap)
    return sorted(kept, key=lambda gap: gap["start"])
