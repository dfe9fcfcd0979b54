"""Splits an exercise that is too long for one question of a host."""

import math
import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from gaptools.errors import InputError
from gaptools.records import Record
from gaptools.text.blanks import enumerate_blanks
from gaptools.text.segments import extract_segments, find_record_sentence_spans
from gaptools.writers.layout import Exercise

_TARGET_FILL_RATIO = 0.8
_EXTRA_BANK_WORD_COUNT = 3


class ExerciseTooLongError(InputError):
    """An exercise is `ratio` times as long as its format allows."""

    def __init__(self, message: str, ratio: float) -> None:
        super().__init__(message)
        self.ratio = ratio


def split_exercise(exercise: Exercise, error: ExerciseTooLongError) -> list[Exercise]:
    """Return consecutive parts of `exercise` of similar length. Raises `error` if it cannot be split."""
    text = exercise.record["text"]
    boundaries = _find_boundaries(exercise.record) if exercise.has_numbered_blanks else []
    if not boundaries:
        raise error
    part_count = math.ceil(error.ratio / _TARGET_FILL_RATIO)
    indices = (bisect_left(boundaries, len(text) * part // part_count) for part in range(1, part_count))
    offsets = sorted({0, len(text), *(boundaries[min(index, len(boundaries) - 1)] for index in indices)})
    parts = [Exercise(record, exercise.options) for record in extract_segments(exercise.record, pairwise(offsets))]
    for part in parts:
        if exercise.bank and part.bank_blanks and not part.bank:  # a part with one bank word needs others beside it
            answer = part.bank_blanks[0].answer.lower()
            own_words = (word for word in exercise.bank if word.lower() == answer)
            part.bank = sorted({*own_words, *exercise.bank[:_EXTRA_BANK_WORD_COUNT]})
    return parts


def _find_boundaries(record: Record) -> list[int]:
    """Return the starts of the sentences after the first or, in a single sentence, of the words outside its gaps."""
    if boundaries := [start for start, _ in find_record_sentence_spans(record)[1:]]:
        return boundaries
    edges = [offset for _, gap in enumerate_blanks(record) for offset in (gap["start"], gap["end"])]
    starts = (match.end() for match in re.finditer(r"(?<=\S)\s++(?=\S)", record["text"]))
    return [start for start in starts if bisect_right(edges, start - 1) % 2 == 0]
