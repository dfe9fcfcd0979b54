"""Collation of the sentences and episodes of a dataset into tensors."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import batched
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gaptools.models.base import MAX_SENTENCE_WORDS
from gaptools.models.word_features import (
    FEATURE_GROUPS,
    MAX_SPAN_WORDS,
    Integers,
    WordFeatures,
    build_word_features,
    get_flat_span_index,
)
from gaptools.training.learners.collation import MatcherBatch, Part
from recipe.dataset.arrays import NO_TAG, Dataset, compute_starts, concatenate_ranges
from recipe.dataset.episodes import Episode, GappedSentence
from recipe.dataset.vocabularies import ModelVocabularies, map_to_indices

MAX_TRAINING_EXEMPLAR_GAPS = 20
POOL_BATCH_COUNT = 8  # the number of batches whose examples `batch_by_key` sorts together


class SentenceBatch(NamedTuple):
    """The encoder's inputs and targets for a set of sentences."""

    # Inputs: sentences packed into rows, and the flat position of each word in those rows
    features: Tensor
    sentence_ids: Tensor
    word_positions: Tensor
    # Word targets
    tags: Tensor
    inflected_words: Tensor
    rules: Tensor
    lemmas: Tensor
    lemma_index_by_word: Tensor
    # Span targets: each column of `span_label_pairs` is an index into `spans` and a label id
    spans: Tensor
    span_label_pairs: Tensor

    def to(self, device: str) -> SentenceBatch:
        """Return the batch on `device`."""
        return SentenceBatch(*(tensor.to(device, non_blocking=True) for tensor in self))


class BatchBuilder:
    """Builds batches from `dataset`, with the ids of `vocabularies`. `sentences` parameters are sentence indices."""

    def __init__(self, dataset: Dataset, vocabularies: ModelVocabularies) -> None:
        self.dataset = dataset
        self.tagged_sentences = np.flatnonzero(dataset.tags[dataset.starts, 0] != NO_TAG)
        self.rule_id_by_code = map_to_indices(dataset.rules.names, vocabularies.rules)
        self._feature_rows = vocabularies.features.encode_words(dataset.words.names)
        self._label_codes = map_to_indices(vocabularies.labels, dataset.labels.names)
        # Rare words are dropped more often, so that the encoder learns to infer unknown words from affixes and context.
        self._word_dropout_rates = 0.02 + 3 / (5 + dataset.words.count_codes())

    @cached_property
    def _label_matrix(self) -> sparse.csr_array:
        if not self.dataset.labels.names:
            return sparse.csr_array((0, 0))
        return self.dataset.label_matrix[:, self._label_codes]

    def get_word_indices(self, sentences: Integers) -> Integers:
        """Return the dataset indices of the words of `sentences`."""
        return concatenate_ranges(self.dataset.starts[sentences], self.dataset.lengths[sentences])

    def build_word_features(self, sentences: Integers) -> WordFeatures:
        """Return the features of the words of `sentences`, without dropout."""
        codes = self.dataset.words.codes[self.get_word_indices(sentences)]
        return build_word_features(self._feature_rows[codes], self.dataset.lengths[sentences])

    def build_sentence_batch(self, sentences: Integers, rng: np.random.Generator) -> SentenceBatch:
        """Return the batch of `sentences`. `rng` draws the word dropout and the negative spans."""
        dataset, word_indices, words = (
            self.dataset,
            self.get_word_indices(sentences),
            self.build_word_features(sentences),
        )
        lengths, features = dataset.lengths[sentences], words.features.copy()
        scaled_samples = rng.random(len(features)) / self._word_dropout_rates[dataset.words.codes[word_indices]]
        features[scaled_samples < 1, : FEATURE_GROUPS[0]] = 0
        features[scaled_samples < 0.4, 6:11] = 0  # the two longest suffixes, and the prefixes
        positions, row_count = _pack_sentences(lengths)
        packed = np.zeros((row_count * MAX_SENTENCE_WORDS, features.shape[1]), dtype=np.int64)
        sentence_ids = np.zeros(row_count * MAX_SENTENCE_WORDS, dtype=np.int64)
        packed[positions], sentence_ids[positions] = features, np.repeat(np.arange(1, len(lengths) + 1), lengths)
        tags = dataset.tags[word_indices].astype(np.int64)
        rules = self.rule_id_by_code[dataset.rules.codes[word_indices]]
        lemmas, lemma_indices = np.unique(dataset.lemmas.codes[word_indices].astype(np.int64), return_inverse=True)
        is_tagged = tags[:, 0] != NO_TAG
        arrays = (
            packed.reshape(row_count, MAX_SENTENCE_WORDS, -1),
            sentence_ids.reshape(row_count, -1),
            positions,
            tags,
            np.flatnonzero(rules >= 0),
            rules[rules >= 0],
            lemmas,
            np.where(is_tagged, lemma_indices, -1),
            *self._sample_span_targets(sentences, words.candidate_mask & is_tagged[:, None], rng),
        )
        return SentenceBatch(*map(torch.from_numpy, arrays))

    def _sample_span_targets(
        self, sentences: Integers, candidate_mask: np.ndarray, rng: np.random.Generator
    ) -> tuple[Integers, Integers]:
        """Return the flat indices of the labeled spans and of sampled unlabeled spans, and the span-label pairs."""
        dataset, lengths = self.dataset, self.dataset.lengths[sentences]
        spans = concatenate_ranges(dataset.span_starts[sentences], dataset.span_counts[sentences])
        first, last = dataset.spans[spans].astype(np.int64).T
        offsets = np.repeat(compute_starts(lengths), dataset.span_counts[sentences])
        flat_indices = (offsets + first) * MAX_SPAN_WORDS + last - first
        is_candidate = candidate_mask.flat[flat_indices]
        spans, flat_indices = spans[is_candidate], flat_indices[is_candidate]
        negative_mask = candidate_mask & (rng.random(candidate_mask.shape) < 0.3 / np.arange(1, MAX_SPAN_WORDS + 1))
        negative_mask.flat[flat_indices] = False
        span_label_pairs = np.stack(self._label_matrix[spans].nonzero()).astype(np.int64)
        return np.concatenate([flat_indices, np.flatnonzero(negative_mask)]), span_label_pairs

    def generate_sentence_batches(self, word_count: int, seed: int) -> Iterator[SentenceBatch]:
        """Yield batches of about `word_count` words without end, in an order that depends on `seed`."""
        rng = np.random.default_rng(seed)
        size = int(word_count / self.dataset.lengths.mean())
        while True:
            order = rng.permutation(self.tagged_sentences)
            for start in range(0, max(len(order) - size, 1), size):
                yield self.build_sentence_batch(order[start : start + size], rng)

    def build_episode_batch(self, episodes: list[Episode], rng: random.Random) -> tuple[Integers, MatcherBatch]:
        """Return the sentences of `episodes` and the batch over their words. `rng` subsamples the exemplar gaps."""
        sentences, parts = [], []
        for episode in episodes:
            exemplar, inputs = self._build_part(episode.exemplar), self._build_part(episode.inputs)
            rng.shuffle(exemplar.gaps)
            parts += [exemplar, inputs]
            sentences += [gapped.sentence for gapped in (*episode.exemplar, *episode.inputs)]
        batch = MatcherBatch.from_parts(self.build_word_features(np.array(sentences)), parts)
        columns = slice(MAX_TRAINING_EXEMPLAR_GAPS)
        return np.array(sentences), batch._replace(gaps=batch.gaps[:, columns], gap_mask=batch.gap_mask[:, columns])

    def _build_part(self, sentences: list[GappedSentence]) -> Part:
        length, spans = 0, []
        for sentence, gaps in sentences:
            spans += [get_flat_span_index(length + first, length + last) for first, last in gaps]
            length += int(self.dataset.lengths[sentence])
        return Part(length, spans)


def batch_by_key[T](pool: Iterable[T], key: Callable[[T], int], batch_size: int, rng: random.Random) -> list[list[T]]:
    """Return `pool` in shuffled batches of up to `batch_size` items with similar `key`, which minimizes padding."""
    batches = [list(batch) for batch in batched(sorted(pool, key=key), batch_size, strict=False)]
    return rng.sample(batches, len(batches))


def _pack_sentences(lengths: Integers) -> tuple[Integers, int]:
    """Pack sentences of `lengths` into rows by best-fit decreasing. Return each word's position and the row count."""
    offsets_by_capacity: list[list[int]] = [[] for _ in range(MAX_SENTENCE_WORDS + 1)]
    starts, row_count = np.zeros_like(lengths), 0
    for index in np.argsort(-lengths).tolist():
        length = int(lengths[index])
        capacity = next(
            (size for size in range(length, MAX_SENTENCE_WORDS) if offsets_by_capacity[size]), MAX_SENTENCE_WORDS
        )
        if capacity == MAX_SENTENCE_WORDS:
            offsets_by_capacity[capacity].append(row_count * MAX_SENTENCE_WORDS)
            row_count += 1
        starts[index] = start = offsets_by_capacity[capacity].pop()
        offsets_by_capacity[capacity - length].append(start + length)
    return concatenate_ranges(starts, lengths), row_count
