"""Runs a matcher that is still being trained through the inference interface, without exporting it to ONNX."""

from collections.abc import Sequence

import numpy as np
import torch

from gaptools.models.base import Floats, Sentence
from gaptools.models.matcher import CANDIDATE_BATCH_SIZE, MatcherEncodedBatch, WordEncoder
from gaptools.models.word_features import Integers
from gaptools.training.learner import get_device
from gaptools.training.matcher_files import UnbatchedMatcher
from gaptools.training.networks.matcher import Matcher


class TorchMatcherModel:
    """A `GapModel` of `matcher` over `encoder`. `is_grammar_encoder` tells whether the tagger can reuse the states."""

    def __init__(self, encoder: WordEncoder, matcher: Matcher, is_grammar_encoder: bool) -> None:
        self._encoder = encoder
        self._matcher = UnbatchedMatcher(matcher)
        self._is_grammar_encoder = is_grammar_encoder

    def encode_sentences(self, sentences: Sequence[Sentence]) -> MatcherEncodedBatch:
        encoded = self._encoder.encode(sentences)
        return MatcherEncodedBatch(self._encoder, self, encoded, encoded if self._is_grammar_encoder else None)

    @torch.no_grad()
    def run(self, inputs: dict[str, np.ndarray]) -> tuple[Integers, Floats]:
        """Implement `MatcherBackend`. `inputs` are in the order of the arguments of `UnbatchedMatcher`."""
        tensors = [torch.tensor(array, device=get_device(self._matcher)) for array in inputs.values()]
        span_indices = self._matcher(*tensors)
        scores = torch.cat([self._matcher(*tensors, batch) for batch in span_indices.split(CANDIDATE_BATCH_SIZE)])
        return span_indices.cpu().numpy(), scores.cpu().numpy()
