"""Passages: runs of whole sentences, short enough for one worksheet."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from gaptools.records import Record
from gaptools.text.normalization import LINE_BREAK
from gaptools.text.segments import find_record_sentence_spans
from gaptools.text.sentence_splitter import Span

_WORD = re.compile(r"\w\S*")
_MIN_LENGTH_RATIO = 1 / 4


def find_passage_spans(record: Record, max_words: int) -> Iterator[Span]:
    """Yield the offsets of passages of `record` with at most `max_words` words. Only one sentence can be longer.

    A passage ends at the last paragraph break that fits, unless that would make it very short.
    """
    text, sentences = record["text"], find_record_sentence_spans(record)
    words_before = [0, *accumulate(len(_WORD.findall(text, *span)) for span in sentences)]
    min_words = max_words * _MIN_LENGTH_RATIO

    def find_end_index(first: int, words: float) -> int:
        return max(first + 1, bisect_right(words_before, words_before[first] + words) - 1)

    def starts_paragraph(index: int) -> bool:
        return index == len(sentences) or bool(LINE_BREAK.search(text, sentences[index - 1][1], sentences[index][0]))

    first = 0
    while first < len(sentences):
        limit = find_end_index(first, max_words)
        end_index = next((index for index in range(limit, first, -1) if starts_paragraph(index)), first)
        if end_index < len(sentences) and words_before[end_index] - words_before[first] < min_words:
            # The paragraph must be split. Near the end of the text, split it evenly to avoid a very short passage.
            remaining_words = words_before[-1] - words_before[first]
            end_index = find_end_index(first, remaining_words / 2) if remaining_words < max_words + min_words else limit
        yield sentences[first][0], sentences[end_index - 1][1]
        first = end_index
