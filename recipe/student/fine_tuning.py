"""Fine-tuning of the matcher on the synthetic exercises, over the quantized encoder.

Nearly every sentence of an exercise has a gap, so exercises alone would bias the matcher to gap every sentence. Each
input therefore includes corpus sentences labeled by the base matcher, and replay batches distill that matcher.
"""

import logging
import random
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout

from gaptools.errors import GapToolsError
from gaptools.models.word_features import MAX_SPAN_WORDS, WordFeatures
from gaptools.training.learners.collation import MatcherBatch, Part
from gaptools.training.networks.matcher import Matcher
from recipe.dataset.batches import POOL_BATCH_COUNT, batch_by_key
from recipe.dataset.episodes import EXEMPLAR_SIZES
from recipe.student.fine_tuning_examples import EncodedSentence, FineTuningExample
from recipe.trainer import TrainingRun, fit_network

LEARNING_RATE = 5e-4
BATCH_PAIRS = 16
MAX_PART_WORDS = 110
REPLAY_INTERVAL = 3  # batches
REPLAY_INPUT_COUNT = 6  # retrieved sentences
STATE_DROPOUT = 0.1  # the exercises are few enough to overfit
logger = logging.getLogger(__name__)


class _Pair(NamedTuple):
    exemplar: list[EncodedSentence]
    inputs: list[EncodedSentence]


def fine_tune_matcher(matcher: Matcher, examples: list[FineTuningExample], run: TrainingRun) -> None:
    """Train `matcher` in place on `examples` for the duration of `run`. Its span reader stays frozen."""
    if not examples:
        raise GapToolsError("no synthetic exercises remain for fine-tuning after decontamination")
    base_matcher = deepcopy(matcher).eval().to(run.device)
    can_replay = any(
        len(example.retrieved) > REPLAY_INPUT_COUNT and any(sentence.gaps for sentence in example.retrieved)
        for example in examples
    )
    if not can_replay:
        logger.warning("the base matcher predicts too few gaps in the corpus; fine-tuning without replay batches")

    def generate_losses(seed: int) -> Iterator[dict[str, Tensor]]:
        rng = random.Random(seed)
        exercise_batches = _generate_batches(_sample_exercise_pair, examples, rng)
        replay_batches = _generate_batches(_sample_replay_pair, examples, rng)
        for step in count(1):
            if step % REPLAY_INTERVAL or not can_replay:
                batch, states = next(exercise_batches)
                yield {"exercises": batch.compute_loss(matcher, dropout(states.to(run.device), STATE_DROPOUT))}
            else:
                batch, states = next(replay_batches)
                yield {"replay": batch.compute_distillation_loss(matcher, base_matcher, states.to(run.device))}

    matcher.train().reader.requires_grad_(False)
    parameters = [parameter for parameter in matcher.parameters() if parameter.requires_grad]
    fit_network(matcher, {LEARNING_RATE: parameters}, generate_losses, run)


def _sample_exercise_pair(example: FineTuningExample, rng: random.Random) -> _Pair:
    """Split the exercise at random into an exemplar and an input, and add corpus sentences to the input."""
    sentences = rng.sample(example.exercise, len(example.exercise))
    boundary = rng.randint(len(sentences) // 3, len(sentences) * 3 // 4)
    corpus_sentences = [*_sample_up_to(example.retrieved, 2, rng), *_sample_up_to(example.negatives, 1, rng)]
    return _Pair(_truncate_part(sentences[:boundary]), _truncate_part([*corpus_sentences, *sentences[boundary:]]))


def _sample_replay_pair(example: FineTuningExample, rng: random.Random) -> _Pair:
    sentences = _sample_up_to(example.retrieved, 24, rng)
    exemplar = [sentence for sentence in sentences[REPLAY_INPUT_COUNT:] if sentence.gaps][: rng.choice(EXEMPLAR_SIZES)]
    inputs = [*_sample_up_to(example.negatives, 3, rng), *sentences[:REPLAY_INPUT_COUNT]]
    return _Pair(_truncate_part(exemplar), _truncate_part(inputs))


def _sample_up_to(sentences: list[EncodedSentence], max_count: int, rng: random.Random) -> list[EncodedSentence]:
    return rng.sample(sentences, min(max_count, len(sentences)))


def _truncate_part(sentences: list[EncodedSentence]) -> list[EncodedSentence]:
    totals = accumulate(len(sentence.states) for sentence in sentences)
    return [sentence for sentence, total in zip(sentences, totals, strict=True) if total <= MAX_PART_WORDS]


def _generate_batches(
    sample_pair: Callable[[FineTuningExample, random.Random], _Pair],
    examples: list[FineTuningExample],
    rng: random.Random,
) -> Iterator[tuple[MatcherBatch, Tensor]]:
    while True:
        pool = (sample_pair(example, rng) for example in rng.choices(examples, k=POOL_BATCH_COUNT * BATCH_PAIRS))
        pairs = (pair for pair in pool if pair.inputs and _count_exemplar_gaps(pair))
        yield from map(_collate_pairs, batch_by_key(pairs, _count_exemplar_gaps, BATCH_PAIRS, rng))


def _count_exemplar_gaps(pair: _Pair) -> int:
    return sum(len(sentence.gaps) for sentence in pair.exemplar)


def _collate_pairs(pairs: list[_Pair]) -> tuple[MatcherBatch, Tensor]:
    """Return the batch of `pairs`, with soft labels on the inputs, and the encoder states of its words."""
    sides = [_merge_sentences(side) for pair in pairs for side in pair]
    merged = _merge_sentences(sides)
    batch = MatcherBatch.from_parts(merged.words, [Part(len(side.states), side.gaps) for side in sides])
    targets = np.zeros(batch.inputs.gapped.shape, dtype=np.float32)
    for row, side in zip(targets, sides[1::2], strict=True):
        row.flat[list(side.probabilities)] = list(side.probabilities.values())
    return batch._replace(inputs=batch.inputs._replace(gapped=torch.from_numpy(targets))), torch.from_numpy(
        merged.states
    )


def _merge_sentences(sentences: list[EncodedSentence]) -> EncodedSentence:
    starts = accumulate((len(sentence.states) for sentence in sentences), initial=0)
    return EncodedSentence(
        np.concatenate([sentence.states for sentence in sentences]),
        WordFeatures._make(map(np.concatenate, zip(*(sentence.words for sentence in sentences), strict=True))),
        {
            start * MAX_SPAN_WORDS + span: probability
            for sentence, start in zip(sentences, starts, strict=False)
            for span, probability in sentence.probabilities.items()
        },
    )
