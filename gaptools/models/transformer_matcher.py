"""Inference for a model from `gf-train --encoder NAME`: a Hugging Face encoder, then the matcher."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaptools.models.base import EncodedSentences, Sentence
from gaptools.models.matcher import (
    MATCHER_FILE,
    PROPOSER_FILE,
    MatcherEncodedBatch,
    MatcherGraphs,
    WordEncoder,
    featurize_sentences,
)
from gaptools.models.model_directory import ENCODER_FILE, ModelError, open_graph
from gaptools.models.subword_tokenizer import TOKENIZER_FILE, SubwordTokenizer
from gaptools.models.word_features import FeatureVocabulary
from gaptools.records import make_gap

# The matcher compares words by their hashes, which require no vocabulary.
EMPTY_VOCABULARY = FeatureVocabulary(())


class TransformerMatcherModel(WordEncoder):
    """Encodes one passage per call: without padding, no sentence affects the scores of another. Thread-safe."""

    def __init__(self, directory: Path) -> None:
        super().__init__()
        self._tokenizer = SubwordTokenizer.load(directory)
        self._encoder = open_graph(directory / ENCODER_FILE)
        self._matcher = MatcherGraphs(directory)
        try:
            batch = self.encode_sentences([Sentence("a", [(0, 1)], None)])
            batch.match({"text": "a", "gaps": [make_gap("a", 0, 1)]}, 1.0)
        except Exception as error:  # ONNX Runtime's errors share no other base class
            cause = f"{ENCODER_FILE}, {PROPOSER_FILE}, {MATCHER_FILE} and {TOKENIZER_FILE} are incompatible"
            raise ModelError(directory, cause) from error

    def encode_sentences(self, sentences: Sequence[Sentence]) -> MatcherEncodedBatch:
        return MatcherEncodedBatch(self, self._matcher, self.encode(sentences))

    def encode(self, sentences: Sequence[Sentence]) -> EncodedSentences:
        words, starts = featurize_sentences(EMPTY_VOCABULARY, sentences)
        states = np.zeros((starts[-1], self._encoder.get_outputs()[0].shape[-1]), np.float32)
        for ids, word_bounds, word_indices in self._tokenizer.build_word_passages(sentences):
            inputs = {"ids": np.array([ids], np.int64), "ends": np.array(word_bounds, np.int64)}
            [states[word_indices]] = self._encoder.run(None, inputs)
        return EncodedSentences(states, words, starts)
