"""Trains the filler network of one language."""

import logging

import torch

from recipe.filler.corpus import Corpus
from recipe.filler.network import FillerNetwork, NetworkConfig
from recipe.filler.objective import FillerObjective
from recipe.trainer import TrainingRun, fit_network

LEARNING_RATE = 3e-3
EMBEDDING_LEARNING_RATE = 4e-3
ROW_COUNTS = {"cpu": 48, "cuda": 384}
logger = logging.getLogger(__name__)


def train_filler_network(corpus: Corpus, config: NetworkConfig, run: TrainingRun) -> FillerObjective:
    """Train a network on `corpus`, or resume from the checkpoint of `run`, and return it with its objective."""
    if len(corpus.words) <= config.vocabulary_size:
        raise ValueError(
            f"vocabulary_size must be less than the corpus's {len(corpus.words)} words, got {config.vocabulary_size}"
        )
    torch.manual_seed(0)
    network = FillerNetwork(config)
    objective = FillerObjective(network, corpus, run.device)
    embeddings = list(network.encoder.parameters())
    others = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    learning_rates = {EMBEDDING_LEARNING_RATE: embeddings, LEARNING_RATE: others}
    fit_network(network, learning_rates, lambda _seed: objective.generate_losses(ROW_COUNTS[run.device]), run)
    logger.info("%s: held-out loss %.4f", run.checkpoint.name, objective.compute_held_out_loss())
    return objective
