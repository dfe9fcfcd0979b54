"""The student's training stages: the encoder, and then the matcher and the lemma rules over the frozen encoder."""

import random
from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from gaptools.training.networks.encoder import HIDDEN_SIZE
from recipe.dataset.arrays import CategoricalColumn
from recipe.dataset.batches import POOL_BATCH_COUNT, BatchBuilder, batch_by_key
from recipe.dataset.episodes import Episode, EpisodeSampler
from recipe.student.network import Student
from recipe.trainer import TrainingRun, fit_network, get_autocast_dtype, use_autocast

BATCH_WORDS = 2000
BATCH_EPISODES = 24
ENCODER_LEARNING_RATE = 1.5e-3
EMBEDDING_LEARNING_RATE = 6e-3
MATCHER_LEARNING_RATE = 2e-3
LEMMA_RULE_LEARNING_RATE = 3e-3


def train_encoder(student: Student, builder: BatchBuilder, run: TrainingRun) -> None:
    """Train the encoder and tagger heads of `student` on the sentences of `builder`, for the duration of `run`."""

    def generate_losses(seed: int) -> Iterator[dict[str, Tensor]]:
        for batch in builder.generate_sentence_batches(BATCH_WORDS, seed):
            yield student.compute_tagging_losses(batch.to(run.device))

    embeddings = [*student.encoder.embedding.parameters(), *student.lemmas.parameters()]
    others = [
        parameter for parameter in student.train().parameters() if all(parameter is not table for table in embeddings)
    ]
    fit_network(student, {ENCODER_LEARNING_RATE: others, EMBEDDING_LEARNING_RATE: embeddings}, generate_losses, run)


@torch.no_grad()
def compute_frozen_states(student: Student, builder: BatchBuilder, device: str) -> Tensor:
    """Return the encoder state of every word of `builder`, computed by `student` on `device`.

    Word dropout applies as in training, so that later stages are exposed to the encoder's errors on unknown words.
    """
    student.to(device).eval()
    sentence_count, rng = len(builder.dataset.lengths), np.random.default_rng(0)
    states = torch.empty(len(builder.dataset.tags), HIDDEN_SIZE, dtype=torch.bfloat16)
    with use_autocast(device):
        for sentences in np.array_split(np.arange(sentence_count), sentence_count // 200 + 1):
            batch = builder.build_sentence_batch(sentences, rng).to(device)
            states[builder.get_word_indices(sentences)] = student.encode_words(batch).to(states)
    return states


def train_matcher(student: Student, builder: BatchBuilder, states: Tensor, run: TrainingRun) -> None:
    """Train the matcher of `student` on episodes from `builder`, over the frozen `states`, until `run` ends."""
    sampler = EpisodeSampler(builder.dataset, hold_out=True)

    def generate_losses(seed: int) -> Iterator[dict[str, Tensor]]:
        rng = random.Random(seed)
        stream = sampler.generate_episodes(rng)
        while True:
            pool = islice(stream, POOL_BATCH_COUNT * BATCH_EPISODES)
            for episodes in batch_by_key(pool, Episode.count_exemplar_gaps, BATCH_EPISODES, rng):
                sentences, batch = builder.build_episode_batch(episodes, rng)
                batch_states = states[builder.get_word_indices(sentences)].to(
                    run.device, get_autocast_dtype(run.device)
                )
                yield {"gaps": batch.compute_loss(student.matcher, batch_states)}

    student.matcher.train().reader.requires_grad_(False)
    parameters = [parameter for parameter in student.matcher.parameters() if parameter.requires_grad]
    fit_network(student, {MATCHER_LEARNING_RATE: parameters}, generate_losses, run)


def train_lemma_rules(student: Student, sources: list[tuple[BatchBuilder, Tensor]], run: TrainingRun) -> None:
    """Train only the lemma rule head of `student`, for the duration of `run`.

    `sources` pairs each dataset's builder with its frozen states. Rare words need hints most, and are oversampled.
    """
    rules_by_source = [builder.rule_id_by_code[builder.dataset.rules.codes] for builder, _ in sources]
    states = torch.cat([states[rules >= 0] for (_, states), rules in zip(sources, rules_by_source, strict=True)])
    words = CategoricalColumn.concatenate([builder.dataset.words for builder, _ in sources])
    rules = np.concatenate(rules_by_source)
    cumulative_weights, rules = np.cumsum(words.count_codes()[words.codes[rules >= 0]] ** -0.65), rules[rules >= 0]

    def generate_losses(seed: int) -> Iterator[dict[str, Tensor]]:
        rng = np.random.default_rng(seed)
        while True:
            indices = np.searchsorted(
                cumulative_weights, rng.random(BATCH_WORDS) * cumulative_weights[-1], side="right"
            )
            logits = student.tagger.rules(states[indices].to(run.device, get_autocast_dtype(run.device)))
            yield {"rules": cross_entropy(logits, torch.from_numpy(rules[indices]).to(run.device))}

    fit_network(student, {LEMMA_RULE_LEARNING_RATE: list(student.tagger.rules.parameters())}, generate_losses, run)
