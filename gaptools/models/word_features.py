"""The input features of the shipped encoder, and the mask of the spans that are gap candidates.

A word is represented by its spelling, suffixes, prefixes and shape, so an unseen form still has most of its features.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gaptools.text.normalization import strip_accents
from gaptools.text.tokenizer import is_word, normalize_typography

MAX_SPAN_WORDS = 8
FEATURE_GROUPS = (2, 6, 3, 1)  # the number of spelling, suffix, prefix and shape features of a word
KEY_COUNT = 5
VOCABULARY_FILE = "vocabulary.txt"

Integers = NDArray[np.int64]


def get_word_features(word: str) -> list[str]:
    """Return the features of `word`, whose typography is normalized. An affix longer than `word` is empty."""
    lower = word.lower()
    shape = "0" if word[:1].isdigit() else "a" if word == lower else "A" if word[1:] == lower[1:] else "AA"
    return [
        f"={lower}",
        f"={strip_accents(lower)}",
        *(f">{lower[-size:]}" if size <= len(lower) else "" for size in (1, 2, 3, 4, 5, 6)),
        *(f"<{lower[:size]}" if size <= len(lower) else "" for size in (3, 4, 6)),
        f"#{shape}{'-' * ('-' in word)}",
    ]


class WordFeatures(NamedTuple):
    """The features of the concatenated words of some sentences."""

    features: Integers  # (words, features)
    keys: Integers  # (words, KEY_COUNT): hashes of the word, its unaccented form, its suffix and its two neighbors
    candidate_mask: NDArray[np.bool_]  # (words, MAX_SPAN_WORDS): by first word and width, whether a span can be a gap


class FeatureVocabulary:
    """Maps each of `features` to its index plus 1. Unknown features have the id 0."""

    def __init__(self, features: Sequence[str]) -> None:
        self.features = features
        self._ids = dict(zip(features, range(1, len(features) + 1), strict=True))
        self._get_row = lru_cache(maxsize=2**15)(self._make_row)

    @classmethod
    def load(cls, directory: Path) -> FeatureVocabulary:
        return cls((directory / VOCABULARY_FILE).read_text(encoding="utf-8").splitlines())

    def save(self, directory: Path) -> None:
        (directory / VOCABULARY_FILE).write_text("\n".join(self.features) + "\n", encoding="utf-8")

    def _make_row(self, token: str) -> bytes:
        word = normalize_typography(token)
        features = get_word_features(word)
        hashes = [crc32(feature.encode()) + 1 for feature in (features[0], features[1], features[3])]
        ids = [self._ids.get(feature, 0) for feature in features]
        return np.array([*ids, *hashes, is_word(word)], dtype=np.int64).tobytes()

    def encode_words(self, words: Iterable[str]) -> Integers:
        """Return one row for each of `words`: its feature ids, three hashes, and whether it is not punctuation."""
        return np.frombuffer(b"".join(map(self._get_row, words)), dtype=np.int64).reshape(-1, sum(FEATURE_GROUPS) + 4)


def build_word_features(rows: Integers, lengths: Integers) -> WordFeatures:
    """Convert `rows` from `encode_words`, for sentences of `lengths` words. No span crosses a sentence boundary."""
    features, hashes, word_mask = rows[:, :-4], rows[:, -4:-1], rows[:, -1] > 0
    positions = np.arange(len(rows))
    remaining_lengths = np.repeat(np.cumsum(lengths), lengths) - positions
    previous_hashes = np.roll(hashes[:, 0] * (remaining_lengths > 1), 1)
    next_hashes = np.roll(hashes[:, 0], -1) * (remaining_lengths > 1)
    widths = np.arange(MAX_SPAN_WORDS)
    last_positions = np.minimum(positions[:, None] + widths, len(rows) - 1)
    candidate_mask = word_mask[:, None] & word_mask[last_positions] & (widths < remaining_lengths[:, None])
    return WordFeatures(features, np.column_stack([hashes, previous_hashes, next_hashes]), candidate_mask)


def get_flat_span_index(first: int, last: int) -> int:
    """Return the index of the words `first` to `last` in the flattened `candidate_mask`. A long span is truncated."""
    return first * MAX_SPAN_WORDS + min(last - first, MAX_SPAN_WORDS - 1)
