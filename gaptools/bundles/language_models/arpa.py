"""Exact top-k substitutes from a back-off n-gram model in ARPA format, the paper's own kind of model."""

import gzip
import math
import re
import zlib
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaptools.bundles.language_models.base import TOP_FILLERS, Fillers, GapContext, LogProbabilities
from gaptools.errors import GapToolsError
from gaptools.text.tokenizer import casefold_word, find_token_spans, is_word, normalize_typography

_GAP = -1  # in an n-gram, the position that each word of the vocabulary fills in turn
_UNKNOWN = -2
_SECTION = re.compile(rb"\\(\d+)-grams:")
_HASH_BASE = 0x9E3779B97F4A7C15
_ADVICE = "a model in ARPA format runs from \\data\\ to \\end\\, in UTF-8"


class _Ngrams:
    """The n-grams of one order, with an index for each position that the gap can have in them."""

    def __init__(self, order: int, ids: array[int], weights: array[float]) -> None:
        self._ids = np.array(ids, dtype=np.int32).reshape(-1, order)
        self.log_probabilities, self.backoffs = np.array(weights).reshape(-1, 2).T
        self._indexes: dict[int | None, tuple[NDArray[np.uint64], NDArray[np.intp]]] = {}

    def find(self, ngram: list[int]) -> tuple[NDArray[np.int32] | slice, NDArray[np.intp]] | None:
        """Return the fillers with which `ngram` is listed (all fillers if it has no gap), and the row for each."""
        gap = ngram.index(_GAP) if _GAP in ngram else None
        fixed = [index for index in range(len(ngram)) if index != gap]
        if gap not in self._indexes:
            hashes = _hash(self._ids[:, fixed])
            order = np.argsort(hashes)
            self._indexes[gap] = (hashes[order], order)
        hashes, order = self._indexes[gap]
        requested = np.array([ngram], dtype=np.int32)[:, fixed]
        key = _hash(requested)[0]
        rows = order[hashes.searchsorted(key) : hashes.searchsorted(key, side="right")]
        rows = rows[(self._ids[rows][:, fixed] == requested).all(axis=1)]
        if not len(rows):
            return None
        return (slice(None), rows[:1]) if gap is None else (self._ids[rows, gap], rows)


def _hash(ngrams: NDArray[np.int32]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(ngrams), dtype=np.uint64)
    for column in ngrams.T:
        hashes = hashes * np.uint64(_HASH_BASE) + column.astype(np.uint64)
    return hashes


class ArpaModel:
    """Scores the whole vocabulary in each gap at once, so the list is the one that FASTSUBS would find."""

    def __init__(self, path: Path) -> None:
        try:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
                tokens, self._orders = _parse(lines)
        except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise GapToolsError(f"{path}: {error}; {_ADVICE}") from None
        self._size = len(tokens)
        self._ids = {normalize_typography(token): index for index, token in enumerate(tokens)} | {
            token: index for index, token in enumerate(tokens)
        }
        self._fillers = [index for index, token in enumerate(tokens) if is_word(token) and token[0] != "<"]
        self._words, self._word_of_filler = np.unique(
            [casefold_word(tokens[i]) for i in self._fillers], return_inverse=True
        )
        if not self._fillers:
            raise GapToolsError(f"{path}: this model has no words; {_ADVICE}")

    def predict_fillers(self, gap_contexts: Sequence[GapContext]) -> list[Fillers]:
        return [self._compute_fillers(gap_context) for gap_context in gap_contexts]

    def search_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[LogProbabilities]:
        return [{} for _ in gap_contexts]

    def score_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[float | None]:
        return [None for _ in gap_contexts]

    def find_similar_words(self, word: str) -> dict[str, float]:
        return {}

    def _compute_fillers(self, gap_context: GapContext) -> Fillers:
        # Tokenize the whole sentence, since "l'" and "'s" are tokens only beside a word.
        sentence, start = "".join(gap_context), len(gap_context.before)
        spans = find_token_spans(sentence)
        before = ["<s>", *(sentence[a : min(b, start)] for a, b in spans if a < start)]
        end = start + len(gap_context.word)
        after = [*(sentence[max(a, end) : b] for a, b in spans if b > end), "</s>"]
        ids = [*map(self._get_id, before), _GAP, *map(self._get_id, after)]
        max_order = len(self._orders)
        log10 = np.zeros(self._size)
        for last in range(len(before), min(len(ids), len(before) + max_order)):
            log10 += self._compute_conditional(ids[max(0, last + 1 - max_order) : last + 1])
        scores = log10[self._fillers]
        weights = np.bincount(self._word_of_filler, 10 ** (scores - scores.max()))
        top = np.argsort(-weights, kind="stable")[:TOP_FILLERS]
        return Fillers.from_probabilities(
            zip(self._words[top].tolist(), (weights[top] / weights.sum()).tolist(), strict=True)
        )

    def _compute_conditional(self, ngram: list[int]) -> NDArray[np.float64]:
        """Return log10 P(last word of `ngram` | its other words) for each filler, with back-off."""
        log10 = np.zeros(self._size)
        for length in range(1, len(ngram) + 1):
            if length > 1 and (history := self._orders[length - 2].find(ngram[-length:-1])):
                log10[history[0]] += self._orders[length - 2].backoffs[history[1]]
            if listed := self._orders[length - 1].find(ngram[-length:]):
                log10[listed[0]] = self._orders[length - 1].log_probabilities[listed[1]]
        return log10

    def _get_id(self, token: str) -> int:
        spellings = (token, token.lower(), token.upper(), "<unk>", "<UNK>")
        return next((self._ids[spelling] for spelling in spellings if spelling in self._ids), _UNKNOWN)


def _parse(lines: Iterable[bytes]) -> tuple[list[str], list[_Ngrams]]:
    vocabulary: dict[bytes, int] = {}
    sections: list[tuple[array[int], array[float]]] = []
    for index, line in enumerate(lines, 1):
        fields, order = line.split(), len(sections)
        if fields == [b"\\end\\"] and sections:
            tokens = [token.decode() for token in vocabulary]
            return tokens, [_Ngrams(order, *section) for order, section in enumerate(sections, 1)]
        if len(fields) == 1 and (section := _SECTION.fullmatch(fields[0])) and int(section[1]) == order + 1:
            sections.append((array("i"), array("d")))
        elif fields and sections:
            if order == 1 and len(fields) > 1:
                vocabulary.setdefault(fields[1], len(vocabulary))
            try:
                (backoff,) = fields[order + 1 :] or [b"0"]
                weights = (max(float(fields[0]), -99.0), max(float(backoff), -99.0))
                ids = [vocabulary[word] for word in fields[1 : order + 1]]
            except ValueError, KeyError:
                ids = []
            if len(ids) != order or not math.isfinite(sum(weights)):
                raise ValueError(f"line {index} is not a {order}-gram of listed words with its log-probability")
            sections[-1][0].extend(ids)
            sections[-1][1].extend(weights)
    raise ValueError("this file is truncated" if sections else "this file lists no n-grams")
