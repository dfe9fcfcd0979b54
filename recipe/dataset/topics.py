"""Sampling of topics from patterns, whose syntax `recipe.grammar.config` defines."""

import random
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaptools.models.word_features import Integers
from recipe.dataset.arrays import Dataset

type Clause = tuple[int, ...]  # label codes, at least one of which a span must have
MAX_SAMPLED_SPANS = 20_000
MIN_SPAN_COUNT = 8


class Topic(NamedTuple):
    """An instance of a pattern, with the indices of the spans that match it."""

    name: str
    spans: Integers  # sorted
    subsets: list[Integers]  # an exemplar must contain a span from each


class TopicIndex:
    """An inverted index from labels to the spans of `dataset`. It ignores the labels in `held_out`."""

    def __init__(self, dataset: Dataset, held_out: frozenset[str] = frozenset()) -> None:
        self.dataset = dataset
        self._names = dataset.labels.names
        self._codes = {name: code for code, name in enumerate(self._names) if name not in held_out}
        self._postings = dataset.label_matrix.tocsc()
        self._keys = np.array([name.partition("=")[0] if name in self._codes else "" for name in self._names])
        self._get_matching_spans = lru_cache(maxsize=1000)(self._find_matching_spans)
        self._get_value_weights = lru_cache(maxsize=1000)(self._compute_value_weights)

    def sample_topic(self, lang: str, pattern: str, rng: random.Random) -> Topic | None:
        """Sample a topic from `pattern` in `lang`. Return None if too few spans match the sampled values."""
        alternatives, subsets, names = [], [], []
        for alternative in pattern.split(" + "):
            clauses: tuple[Clause, ...] = ()
            required_clauses = []
            for text in alternative.split():
                key, _, values = text.removeprefix("!").partition("=")
                clause = self._sample_clause(f"{lang}/{key}", values, clauses, rng)
                if not clause:
                    return None
                if text.startswith("!"):
                    required_clauses.append(clause)
                else:
                    clauses += (clause,)
            multivalued_clause = next((clause for clause in reversed(clauses) if len(clause) > 1), clauses[-1])
            subsets += [
                self._get_matching_spans((*clauses, refinement))
                for refinement in (*required_clauses, *((code,) for code in multivalued_clause))
            ]
            if required_clauses and len(subsets[-len(multivalued_clause) - 1]) < MIN_SPAN_COUNT:
                return None
            alternatives.append(self._get_matching_spans(clauses))
            names.append(
                " ".join(
                    "|".join(self._names[code].partition("/")[2] for code in clause)
                    for clause in (*clauses, *required_clauses)
                )
            )
        spans = _merge_sorted(alternatives)
        if len(spans) < MIN_SPAN_COUNT:
            return None
        return Topic(" + ".join(names), spans, [subset for subset in subsets if len(subset)])

    def find_spans(self, name: str) -> Integers:
        """Return the sorted indices of the spans with the label `name`, such as "fr/word=dont"."""
        return self._get_matching_spans(((self._codes[name],),)) if name in self._codes else np.zeros(0, dtype=np.int64)

    def _sample_clause(
        self, key: str, values: str, preceding_clauses: tuple[Clause, ...], rng: random.Random
    ) -> Clause:
        if values.startswith("*"):
            codes, weights = self._get_value_weights(preceding_clauses, key)
            min_count, _, max_count = values[1:].partition("-")
            value_count = rng.randint(int(min_count), int(max_count or min_count))
            return tuple(sorted(set(rng.choices(codes, weights, k=value_count)))) if codes else ()
        options = values.lstrip("?~").split("|")
        if values[0] in "?~":
            options = rng.sample(options, 1 if values[0] == "?" else rng.randint(2, min(4, len(options))))
        return tuple(sorted({self._codes[name] for option in options if (name := f"{key}={option}") in self._codes}))

    def _find_matching_spans(self, clauses: tuple[Clause, ...]) -> Integers:
        if len(clauses) == 1:
            starts = self._postings.indptr
            return _merge_sorted([self._postings.indices[starts[code] : starts[code + 1]] for code in clauses[0]])
        smaller, larger = sorted(
            (self._get_matching_spans(clauses[:-1]), self._get_matching_spans(clauses[-1:])), key=len
        )
        return smaller[is_in_sorted(smaller, larger)]

    def _compute_value_weights(self, clauses: tuple[Clause, ...], key: str) -> tuple[list[int], list[float]]:
        """Return the label codes of `key` is_in_sorted the spans that match `clauses`, and their sampling weights."""
        codes = np.flatnonzero(self._keys == key)
        counts = np.diff(self._postings.indptr)[codes]
        if clauses:
            spans = self._get_matching_spans(clauses)
            sample = self.dataset.label_matrix[spans[:: len(spans) // MAX_SAMPLED_SPANS + 1]]
            counts = np.bincount(sample.indices, minlength=len(self._names))[codes]
        is_frequent = counts >= MIN_SPAN_COUNT
        exponent = 0.9 if is_frequent.sum() > 100 else 0.4  # with many values, the rare ones would dominate
        return codes[is_frequent].tolist(), (counts[is_frequent] ** exponent).tolist()


def _merge_sorted(groups: list[Integers]) -> Integers:
    if len(groups) == 1:
        return groups[0]
    merged = np.sort(np.concatenate(groups), kind="stable")
    return merged[np.diff(merged, prepend=-1) > 0]


def is_in_sorted(values: Integers, sorted_values: Integers) -> NDArray[np.bool_]:
    """Return a mask of the `values` that occur in `sorted_values`."""
    if not len(sorted_values):
        return np.zeros(len(values), dtype=bool)
    positions = np.searchsorted(sorted_values, values.astype(sorted_values.dtype, copy=False))
    return np.asarray(sorted_values[np.minimum(positions, len(sorted_values) - 1)] == values)
