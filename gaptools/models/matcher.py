"""Inference for the shipped architecture: an int8 word encoder, then the matcher of `training.networks.matcher`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from gaptools.models.base import EncodedSentences, Floats, ScoredSpan, Sentence
from gaptools.models.model_directory import ENCODER_FILE, ModelError, open_graph
from gaptools.models.windows import GappedText, Window, find_covered_words, get_windows, group_gaps_by_window
from gaptools.models.word_features import (
    FEATURE_GROUPS,
    MAX_SPAN_WORDS,
    VOCABULARY_FILE,
    FeatureVocabulary,
    Integers,
    WordFeatures,
    build_word_features,
    get_flat_span_index,
)
from gaptools.records import Record

PROPOSER_FILE = "screen.onnx"
MATCHER_FILE = "matcher.onnx"
ENCODER_BATCH_WORDS = 512  # keeps the activations of a batch in the CPU cache
CANDIDATE_BATCH_SIZE = 256  # comparing each candidate with each gap and hard negative dominates memory use
MIN_EXEMPLAR_WORDS = 4  # the matcher selects 32 hard negatives from 8 spans per word
MAX_EXEMPLAR_GAPS = 24  # the maximum in the training data
_GOLDEN_RATIO_FRACTION = 0.618  # its multiples modulo 1 are a low-discrepancy sequence


class MatcherBackend(Protocol):
    def run(self, inputs: dict[str, np.ndarray]) -> tuple[Integers, Floats]:
        """Return the flat indices of the spans proposed for the ONNX `inputs`, and their probabilities."""
        ...


class MatcherGraphs:
    """The `MatcherBackend` that runs the ONNX graphs in the model directory `directory`."""

    def __init__(self, directory: Path) -> None:
        # Optimizing these graphs takes longer than it saves.
        self._proposer = open_graph(directory / PROPOSER_FILE, optimize=False)
        self._scorer = open_graph(directory / MATCHER_FILE, optimize=False)

    def run(self, inputs: dict[str, np.ndarray]) -> tuple[Integers, Floats]:
        [span_indices] = self._proposer.run(None, inputs)
        scores = np.empty(len(span_indices), dtype=np.float32)
        for start in range(0, len(span_indices), CANDIDATE_BATCH_SIZE):
            batch = slice(start, start + CANDIDATE_BATCH_SIZE)
            [scores[batch]] = self._scorer.run(None, inputs | {"candidates": span_indices[batch]})
        return span_indices, scores


class WordEncoder(ABC):
    """Builds the inputs of the matcher from any encoder that returns one state per word."""

    def __init__(self) -> None:
        self._get_cached_exemplar_inputs = lru_cache(maxsize=64)(self._encode_exemplar)

    @abstractmethod
    def encode(self, sentences: Sequence[Sentence]) -> EncodedSentences: ...

    def encode_gapped(self, record: Record) -> tuple[EncodedSentences, list[int]]:
        """Return the encoded sentences of `record`, and the flat span indices of its gaps."""
        windows = get_windows(record)
        encoded = self.encode([window.sentence for window in windows])
        return encoded, get_gap_span_indices(record, windows, encoded.words, encoded.starts)

    def get_exemplar_inputs(self, exemplar: Record) -> dict[str, np.ndarray]:
        """Return the ONNX inputs that describe `exemplar`. The result is cached and must not be modified."""
        return self._get_cached_exemplar_inputs(GappedText.from_record(exemplar))

    def _encode_exemplar(self, exemplar: GappedText) -> dict[str, np.ndarray]:
        encoded, gaps = self.encode_gapped(exemplar.to_record())
        encoded.words.candidate_mask.flat[gaps] = False
        padding = (0, max(0, MIN_EXEMPLAR_WORDS - len(encoded.states)))
        inputs = {
            name: np.pad(array, (padding, (0, 0))) for name, array in encoded.get_graph_inputs("exemplar_").items()
        }
        return {**inputs, "gaps": np.array(select_diverse_gaps(encoded.words, gaps), dtype=np.int64)}


class MatcherModel(WordEncoder):
    """The encoder and the matcher in the model directory `directory`. Thread-safe."""

    def __init__(self, directory: Path) -> None:
        super().__init__()
        try:
            self.vocabulary = FeatureVocabulary.load(directory)
        except OSError, ValueError:
            raise ModelError(directory, f"{VOCABULARY_FILE} is missing or damaged") from None
        self.encoder = open_graph(directory / ENCODER_FILE)
        self.matcher = MatcherGraphs(directory)
        # A truncated vocabulary loads without an error; only the encoder records the number of features.
        if self._accepts_feature_id(len(self.vocabulary.features) + 1):
            raise ModelError(directory, f"{VOCABULARY_FILE} is shorter than the encoder's")
        if not self._accepts_feature_id(len(self.vocabulary.features)):
            raise ModelError(directory, f"{ENCODER_FILE} and {VOCABULARY_FILE} are incompatible")

    def _accepts_feature_id(self, feature_id: int) -> bool:
        try:
            self.encoder.run(None, {"features": np.full((1, 1, sum(FEATURE_GROUPS)), feature_id)})
        except Exception:  # ONNX Runtime's errors share no other base class
            return False
        return True

    def encode_sentences(self, sentences: Sequence[Sentence]) -> MatcherEncodedBatch:
        encoded = self.encode(sentences)
        return MatcherEncodedBatch(self, self.matcher, encoded, grammar_states=encoded)

    def encode(self, sentences: Sequence[Sentence]) -> EncodedSentences:
        """Batch `sentences` by length. Without padding, the states of a sentence do not depend on its batch."""
        words, starts = featurize_sentences(self.vocabulary, sentences)
        lengths = np.diff(starts)
        states = np.empty((starts[-1], self.encoder.get_outputs()[0].shape[-1]), dtype=np.float32)
        for length in set(lengths.tolist()):
            positions = starts[:-1][lengths == length, None] + np.arange(length)
            for batch in np.array_split(positions, -(-positions.size // ENCODER_BATCH_WORDS)):
                [states[batch]] = self.encoder.run(None, {"features": words.features[batch]})
        return EncodedSentences(states, words, starts)


def featurize_sentences(vocabulary: FeatureVocabulary, sentences: Sequence[Sentence]) -> tuple[WordFeatures, Integers]:
    """Return the `words` and `starts` of `EncodedSentences` for `sentences`, with feature ids from `vocabulary`."""
    lengths = np.array([len(sentence.words) for sentence in sentences], dtype=np.int64)
    tokens = [sentence.text[start:end] for sentence in sentences for start, end in sentence.words]
    return build_word_features(vocabulary.encode_words(tokens), lengths), np.concatenate([[0], np.cumsum(lengths)])


def get_gap_span_indices(record: Record, windows: Sequence[Window], words: WordFeatures, starts: Integers) -> list[int]:
    """Return the flat span indices of the gaps of `record`. `words` and `starts` are the features of its `windows`.

    Also clears `words.candidate_mask` for spans that start in the context of a window, which would be counted twice.
    """
    span_indices = []
    window_gaps = group_gaps_by_window(windows, record.get("gaps", []))
    for window, gaps, start in zip(windows, window_gaps, starts[:-1].tolist(), strict=True):
        context = [start + index for index in range(len(window.sentence.words)) if index not in window.core]
        words.candidate_mask[context] = False
        span_indices += [
            get_flat_span_index(start + first, start + last) for first, last in find_covered_words(window, gaps)
        ]
    return span_indices


def select_diverse_gaps(words: WordFeatures, gaps: list[int]) -> list[int]:
    """Select up to `MAX_EXEMPLAR_GAPS` of `gaps`, which are flat span indices into `words`.

    The selection is spread over the whole exemplar, and takes each distinct first word once before repeating any.
    """
    occurrence_counts = Counter[int]()
    word_ranks: dict[int, int] = {}
    priorities = []
    for gap in sorted(gaps, key=lambda gap: gap * _GOLDEN_RATIO_FRACTION % 1):
        word_hash = words.keys[gap // MAX_SPAN_WORDS, 0]
        occurrence_counts[word_hash] += 1
        priorities.append((occurrence_counts[word_hash], word_ranks.setdefault(word_hash, len(word_ranks)), gap))
    return sorted(gap for _, _, gap in sorted(priorities)[:MAX_EXEMPLAR_GAPS])


@dataclass(frozen=True)
class MatcherEncodedBatch:
    """The `EncodedBatch` of the matcher architectures."""

    encoder: WordEncoder
    matcher: MatcherBackend
    encoded: EncodedSentences
    grammar_states: EncodedSentences | None = None

    def match(self, exemplar: Record, threshold: float) -> list[ScoredSpan]:
        inputs = self.encoder.get_exemplar_inputs(exemplar) | self.encoded.get_graph_inputs("")
        return build_scored_spans(self.encoded.starts, *self.matcher.run(inputs), threshold)


def build_scored_spans(starts: Integers, span_indices: Integers, scores: Floats, threshold: float) -> list[ScoredSpan]:
    """Convert the flat `span_indices` whose `scores` reach `threshold`. `starts` are the sentence offsets."""
    positions, extra_words = np.divmod(span_indices[scores >= threshold], MAX_SPAN_WORDS)
    sentence_indices = np.searchsorted(starts, positions, side="right") - 1
    first = positions - starts[sentence_indices]
    columns = (sentence_indices, first, first + extra_words, scores[scores >= threshold])
    return list(map(ScoredSpan, *(column.tolist() for column in columns), strict=True))
