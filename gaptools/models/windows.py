"""Splits a text into windows of bounded length, so that time and memory are linear in the length of the text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from gaptools.models.base import MAX_SENTENCE_WORDS, Sentence
from gaptools.records import Gap, Record, get_language_code, make_gap
from gaptools.text.sentence_splitter import find_sentence_spans
from gaptools.text.tokenizer import find_token_spans, is_word

LEFT_CONTEXT_WORDS = 10
RIGHT_CONTEXT_WORDS = 14  # the maximum span length, plus some words after the span


class Window(NamedTuple):
    sentence: Sentence
    core: range  # the indices of the words at which this window's spans may start; the other words are context


class GappedText(NamedTuple):
    """The fields of a record that determine its encoding. It is hashable, so that it can be a cache key."""

    text: str
    lang: str | None
    gap_offsets: tuple[tuple[int, int], ...]

    @classmethod
    def from_record(cls, record: Record) -> GappedText:
        gap_offsets = tuple((gap["start"], gap["end"]) for gap in record.get("gaps", ()))
        return cls(record["text"], get_language_code(record), gap_offsets)

    def to_record(self) -> Record:
        gaps = [make_gap(self.text, start, end) for start, end in self.gap_offsets]
        return {"text": self.text, "lang": self.lang or "", "gaps": gaps}


def get_windows(record: Record) -> list[Window]:
    """Return the windows of `record`. No sentence boundary falls inside one of its gaps."""
    text, lang, gap_offsets = GappedText.from_record(record)
    return list(iter_windows(text, lang, list(gap_offsets)))


def iter_windows(text: str, lang: str | None, protected_spans: list[tuple[int, int]]) -> Iterator[Window]:
    """Yield one window per sentence of `text`, or several for a long sentence. Each word is in exactly one core.

    `lang` selects the sentence splitting rules. No sentence boundary falls inside the offsets `protected_spans`.
    """
    for start, end in find_sentence_spans(text, lang, protected_spans):
        words = find_token_spans(text, start, end, lang)
        core_start = 0
        while core_start < len(words):
            first = max(0, core_start - LEFT_CONTEXT_WORDS)
            stop = first + MAX_SENTENCE_WORDS
            core_stop = len(words) if stop >= len(words) else stop - RIGHT_CONTEXT_WORDS
            yield Window(Sentence(text, words[first:stop], lang), range(core_start - first, core_stop - first))
            core_start = core_stop


def group_gaps_by_window(windows: Iterable[Window], gaps: Iterable[Gap]) -> Iterator[list[Gap]]:
    """For each of `windows`, yield those of `gaps` that overlap it, by binary search."""
    sorted_gaps = sorted(gaps, key=lambda gap: gap["start"])
    starts = [gap["start"] for gap in sorted_gaps]
    max_ends = list(accumulate((gap["end"] for gap in sorted_gaps), max))  # gaps with a type may be nested
    for window in windows:
        start, end = window.sentence.words[0][0], window.sentence.words[-1][1]
        yield [
            gap for gap in sorted_gaps[bisect_right(max_ends, start) : bisect_left(starts, end)] if gap["end"] > start
        ]


def find_overlapping_words(words: Sequence[tuple[int, int]], gap: Gap) -> tuple[int, int]:
    """Return the indices of the first and last of `words` that overlap `gap`. If none does, first exceeds last."""
    first = bisect_right(words, gap["start"], key=lambda word: word[1])
    return first, bisect_left(words, gap["end"], key=lambda word: word[0]) - 1


def find_covered_words(window: Window, gaps: Iterable[Gap]) -> list[tuple[int, int]]:
    """Return the first and last word index of each of `gaps` that starts in the core of `window`.

    A gap is extended to whole words, and leading and trailing punctuation is excluded.
    """
    text, words = window.sentence.text, window.sentence.words
    spans = []
    for gap in gaps:
        first, last = find_overlapping_words(words, gap)
        word_indices = [index for index in range(first, last + 1) if is_word(text[slice(*words[index])])]
        if word_indices and word_indices[0] in window.core:
            spans.append((word_indices[0], word_indices[-1]))
    return list(dict.fromkeys(spans))


def has_word_gap(record: Record) -> bool:
    """Return whether a gap of `record` covers a word, as opposed to only punctuation or whitespace."""
    windows = get_windows(record)
    window_gaps = group_gaps_by_window(windows, record.get("gaps", []))
    return any(map(find_covered_words, windows, window_gaps, strict=True))
