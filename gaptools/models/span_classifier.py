"""Inference for a model from `gf-train --arch baseline` or `--arch paper`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from gaptools.models.base import Floats, ScoredSpan, Sentence
from gaptools.models.model_directory import ENCODER_FILE, ModelError, open_graph
from gaptools.models.subword_tokenizer import TOKENIZER_FILE, Passage, SubwordTokenizer
from gaptools.models.windows import GappedText
from gaptools.records import Record

SCORER_FILE = "scorer.onnx"


class SpanClassifierModel:
    """Encodes one passage per call: without padding, no sentence affects the scores of another. Thread-safe.

    `directory` is the model directory. `uses_exemplar` is false for the baseline.
    """

    def __init__(self, directory: Path, uses_exemplar: bool) -> None:
        self._tokenizer = SubwordTokenizer.load(directory)
        self._encoder = open_graph(directory / ENCODER_FILE)
        self._scorer = open_graph(directory / SCORER_FILE)
        self._uses_exemplar = uses_exemplar
        self._get_exemplar_vector = lru_cache(maxsize=256)(self._compute_exemplar_vector)
        try:
            self._zero_vector = np.zeros(self._scorer.get_inputs()[-1].shape, np.float32)
            self.encode_sentences([Sentence("a", [(0, 1)], None)]).match({"text": "a"}, 1.0)
        except Exception as error:  # ONNX Runtime's errors share no other base class
            cause = f"{ENCODER_FILE}, {SCORER_FILE} and {TOKENIZER_FILE} are incompatible"
            raise ModelError(directory, cause) from error

    def encode_sentences(self, sentences: Sequence[Sentence]) -> SpanClassifierBatch:
        passages = [
            (sentence_index, passage, self._encode_ids(passage.ids))
            for sentence_index, sentence in enumerate(sentences)
            for passage in self._tokenizer.build_passages(sentence)
        ]
        return SpanClassifierBatch(self, passages)

    def encode_exemplar(self, exemplar: Record) -> Floats:
        """Return the mean [CLS] state of the parts of `exemplar`, or zeros for the baseline."""
        return self._get_exemplar_vector(GappedText.from_record(exemplar)) if self._uses_exemplar else self._zero_vector

    def score_spans(self, passage: Passage, states: Floats, exemplar_vector: Floats) -> Floats:
        """Return the probability of each candidate span of `passage`, whose encoder output is `states`."""
        spans = np.array(passage.subword_spans, np.int64)
        scores: Floats = self._scorer.run(None, {"states": states, "spans": spans, "exemplar": exemplar_vector})[0]
        return scores

    def _encode_ids(self, ids: Sequence[int]) -> Floats:
        states: Floats = self._encoder.run(None, {"ids": np.array([ids], np.int64)})[0][0]
        return states

    def _compute_exemplar_vector(self, exemplar: GappedText) -> Floats:
        parts = self._tokenizer.encode_exemplar_parts(exemplar.to_record())
        vector: Floats = np.mean([self._encode_ids(part)[0].copy() for part in parts], axis=0)
        return vector


@dataclass(frozen=True)
class SpanClassifierBatch:
    """The `EncodedBatch` of a `SpanClassifierModel`."""

    model: SpanClassifierModel
    passages: list[tuple[int, Passage, Floats]]  # a sentence index, a passage of that sentence, and its states
    grammar_states: None = None

    def match(self, exemplar: Record, threshold: float) -> list[ScoredSpan]:
        exemplar_vector = self.model.encode_exemplar(exemplar)
        return [
            span
            for sentence_index, passage, states in self.passages
            for span in build_scored_spans(
                sentence_index, passage, self.model.score_spans(passage, states, exemplar_vector), threshold
            )
        ]


def build_scored_spans(
    sentence_index: int, passage: Passage, probabilities: Floats, threshold: float
) -> list[ScoredSpan]:
    """Return the candidate spans of `passage` whose `probabilities` reach `threshold`."""
    return [
        ScoredSpan(sentence_index, *passage.word_spans[index], float(probabilities[index]))
        for index in np.flatnonzero(probabilities >= threshold)
    ]
