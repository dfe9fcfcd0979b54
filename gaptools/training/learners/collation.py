"""Pads exemplars and inputs of different lengths into one batch for the matcher."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gaptools.models.matcher import MAX_EXEMPLAR_GAPS, select_diverse_gaps
from gaptools.models.word_features import MAX_SPAN_WORDS, WordFeatures
from gaptools.training.networks.matcher import TRAINING_CANDIDATE_COUNT, EncodedText, Matcher


class Part(NamedTuple):
    """An exemplar or an input: its word count, and the flat span indices of its gaps."""

    length: int
    gaps: list[int]


class PaddedParts(NamedTuple):
    positions: Tensor
    keys: Tensor
    candidate_mask: Tensor
    gapped: Tensor


class MatcherBatch(NamedTuple):
    exemplars: PaddedParts
    inputs: PaddedParts
    gaps: Tensor
    gap_mask: Tensor

    @classmethod
    def from_texts(cls, texts: Sequence[tuple[WordFeatures, list[int]]]) -> MatcherBatch:
        """Collate `texts`, which alternate between exemplar and input. Each is its words and its flat gap indices."""
        words = WordFeatures(*map(np.concatenate, zip(*(words for words, _ in texts), strict=True)))
        return cls.from_parts(words, [Part(len(text_words.keys), gaps) for text_words, gaps in texts])

    @classmethod
    def from_parts(cls, words: WordFeatures, parts: Sequence[Part]) -> MatcherBatch:
        """Collate `parts`, which alternate between exemplar and input, and are concatenated in `words`."""
        starts = np.cumsum([0, *(part.length for part in parts[:-1])])
        exemplars, inputs = (_pad(words, parts[side::2], starts[side::2]) for side in (0, 1))
        gap_rows = [_limit_gaps(words, part, start) for part, start in zip(parts[::2], starts[::2], strict=True)]
        counts = np.array(list(map(len, gap_rows)))
        gaps = torch.tensor([row + row[:1] * (counts.max() - len(row)) for row in gap_rows])
        gap_mask = torch.from_numpy(np.arange(counts.max()) < counts[:, None])
        return cls(
            exemplars._replace(candidate_mask=exemplars.candidate_mask & ~exemplars.gapped), inputs, gaps, gap_mask
        )

    def _get_arguments(self, states: Tensor) -> tuple[EncodedText, Tensor, Tensor, EncodedText]:
        device = states.device
        exemplars, inputs = (
            EncodedText(states[side.positions.to(device)], side.keys.to(device), side.candidate_mask.to(device))
            for side in self[:2]
        )
        return exemplars, self.gaps.to(device), self.gap_mask.to(device), inputs

    def compute_loss(self, matcher: Matcher, states: Tensor) -> Tensor:
        """Return the loss of `matcher`. `states` is the encoder's output for the concatenated words."""
        return matcher.compute_loss(*self._get_arguments(states), self.inputs.gapped.to(states.device))

    def compute_distillation_loss(self, matcher: Matcher, teacher: Matcher, states: Tensor) -> Tensor:
        """Return the loss of `matcher` with the probabilities of `teacher` as targets, instead of the gaps."""
        arguments = self._get_arguments(states)
        return matcher.compute_loss(*arguments, teacher.compute_probabilities(*arguments))


def _limit_gaps(words: WordFeatures, exemplar: Part, start: int) -> list[int]:
    """Select gaps as inference does, because the cost of the support set is quadratic in their number."""
    if len(exemplar.gaps) <= MAX_EXEMPLAR_GAPS:
        return exemplar.gaps
    return select_diverse_gaps(words._replace(keys=words.keys[start:]), exemplar.gaps)


def _pad(words: WordFeatures, parts: Sequence[Part], starts: np.ndarray) -> PaddedParts:
    lengths = np.array([part.length for part in parts])
    offsets = np.arange(max(int(lengths.max()), TRAINING_CANDIDATE_COUNT // MAX_SPAN_WORDS))
    word_mask = offsets < lengths[:, None]
    positions = (starts[:, None] + offsets) * word_mask
    gapped = np.zeros((*positions.shape, MAX_SPAN_WORDS), dtype=bool)
    for row, part in zip(gapped, parts, strict=True):
        row.flat[part.gaps] = True
    arrays = (positions, words.keys[positions], words.candidate_mask[positions] & word_mask[..., None], gapped)
    return PaddedParts(*map(torch.from_numpy, arrays))
