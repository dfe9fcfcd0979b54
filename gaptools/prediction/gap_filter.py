"""Filters a record's gaps down to a number that a learner can solve, keeping confident and varied ones."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gaptools.records import Gap, Record, get_language_code
from gaptools.text.segments import join_records, split_sentences
from gaptools.text.tokenizer import find_token_spans, is_word, normalize_typography

REPEAT_PENALTY = 0.15


def spread_evenly[T](items: Sequence[T]) -> list[T]:
    """Reorder `items` so that every prefix is spread over the whole sequence, by multiples of the golden ratio."""
    return [items[index] for index in sorted(range(len(items)), key=lambda index: index * 0.6180339887 % 1)]


@dataclass(frozen=True)
class Thinning:
    """The filter options of gf-predict, under the names of their flags. Distances are in words.

    The default values keep every gap.
    """

    max_gaps: int | None = None
    min_distance: int = 0
    max_repeats: int | None = None
    lead_in: int = 0
    drill: bool = False

    def apply(self, record: Record) -> Record | None:
        """Return `record` with its gaps filtered, or None if `drill` leaves it no sentence."""
        if self.max_gaps or self.min_distance or self.max_repeats or self.lead_in:
            record = {**record, "gaps": self._select_gaps(record)}
        return _keep_gapped_sentences(record) if self.drill else record

    def _select_gaps(self, record: Record) -> list[Gap]:
        text = record["text"]
        starts = [
            start for start, end in find_token_spans(text, lang=get_language_code(record)) if is_word(text[start:end])
        ]
        selected_spans: list[tuple[int, int]] = []  # each kept gap's first word, and the word after its last
        repeats, kept = Counter[str](), list[Gap]()
        for item in _rank_items(_group_linked_gaps(record)):
            spans = [(max(0, bisect_right(starts, gap["start"]) - 1), bisect_left(starts, gap["end"])) for gap in item]
            is_too_close = any(self._is_too_close(span, selected_spans) for span in spans)
            answer = " ".join(normalize_typography(gap["answer"]).lower() for gap in item)
            fits = self.max_gaps is None or len(kept) + len(item) <= self.max_gaps
            if fits and spans[0][0] >= self.lead_in and not is_too_close and repeats[answer] != self.max_repeats:
                for span in spans:
                    insort(selected_spans, span)
                repeats[answer] += 1
                kept += item
        return sorted(kept, key=lambda gap: gap["start"])

    def _is_too_close(self, span: tuple[int, int], selected_spans: list[tuple[int, int]]) -> bool:
        (first, stop), index = span, bisect_left(selected_spans, span)
        neighbors = selected_spans[max(0, index - 1) : index + 1]
        return any(max(0, first - end, start - stop) < self.min_distance for start, end in neighbors)


def _group_linked_gaps(record: Record) -> list[list[Gap]]:
    """Group the gaps of `record` that are kept or dropped together, which are the parts of one verb."""
    items: list[list[Gap]] = []
    item_at: dict[int, list[Gap]] = {}
    for gap in sorted(record["gaps"], key=lambda gap: gap["start"]):
        distance = gap.get("continues")
        item = item_at.get(gap["start"] - distance, []) if distance is not None else []
        if not item:
            items.append(item)
        item.append(gap)
        item_at[gap["start"]] = item
    return items


def _rank_items(items: list[list[Gap]]) -> list[list[Gap]]:
    """Sort `items` by score, minus a penalty for each better item with the same base form. Ties are spread out."""

    def get_confidence(item: list[Gap]) -> float:
        return round(item[0].get("score", 1.0), 1)

    seen, ranked = Counter[str](), []
    for item in sorted(spread_evenly(items), key=get_confidence, reverse=True):
        word = normalize_typography(item[0].get("hint", item[0]["answer"])).lower()
        ranked.append((get_confidence(item) - REPEAT_PENALTY * seen[word], item))
        seen[word] += 1
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _keep_gapped_sentences(record: Record) -> Record | None:
    sentences = split_sentences(record)
    gapped = [sentence for sentence in sentences if sentence["gaps"]]
    if not gapped:
        return None
    joined = join_records(gapped, "\n")
    drill: Record = {**record, "text": joined["text"], "gaps": joined["gaps"]}
    if "gold" in joined:
        drill["gold"] = joined["gold"]
    if "source" in record and drill["text"] != record["text"]:
        drill["source"] = {"id": record["source"]["id"]}  # it no longer stands at any one offset
    elif "source" in record:
        # otherwise gf-export would join the sentences on one line
        drill["source"] = {**record["source"], "starts_line": True}
    return drill
