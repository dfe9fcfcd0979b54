"""The training loop of every architecture: epochs, dev scores, the search over negative ratios, and resuming."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch

from gaptools.datasets.negatives import sample_negatives
from gaptools.errors import GapToolsError
from gaptools.records import Record, create_rng
from gaptools.training.checkpoints import Checkpoint, CheckpointStore, Epoch, Progress, Weights
from gaptools.training.evaluation import evaluate_model
from gaptools.training.learner import Hyperparameters, Learner

CHECKPOINT_INTERVAL_SECONDS = 600.0  # within an epoch; a checkpoint is also saved after each epoch

Batch = Sequence[Record]
ProgressTracker = Callable[[Sequence[Batch], str], Iterable[Batch]]
"""Receives batches and a title, and yields the batches, optionally displaying progress."""


@dataclass(frozen=True)
class _Stage:
    """One training of the network from its initial weights."""

    name: str
    negative_ratio: float
    pairs: Sequence[Record]
    dev: Sequence[Record]
    epochs: int


def find_best_epoch(epochs: Sequence[Epoch]) -> Epoch:
    """Return the last of `epochs` with the best dev macro F1 (Bitew et al. 2023, section 4.2), or F1 without types."""
    return max(reversed(epochs), key=lambda epoch: epoch["dev"].get("macro_f1", epoch["dev"]["f1"]))


class Trainer:
    """Trains `learner`. Each batch is seeded from `seed` and its index, so a resumed run is reproducible."""

    def __init__(
        self,
        learner: Learner,
        hyperparameters: Hyperparameters,
        seed: int,
        checkpoints: CheckpointStore,
        track: ProgressTracker,
    ) -> None:
        self._learner = learner
        self._network = learner.network
        self._hyperparameters = hyperparameters
        self._seed = seed
        self._checkpoints = checkpoints
        self._track = track
        self._optimizer = self._create_optimizer()
        self._best_weights: Weights = {}
        self.progress = Progress()

    def fit(self, pairs: Sequence[Record], dev: Sequence[Record], ratio: float) -> Iterator[Epoch]:
        """Train on `pairs` at the negative `ratio`. Keep the best epoch on `dev`, or without it the last."""
        self._resume()
        if len(self.progress.epochs) + bool(self.progress.batches) > self._hyperparameters.epochs:
            raise self._checkpoints.build_unusable_error(f"is already past epoch {self._hyperparameters.epochs}")
        yield from self._train_stage(_Stage("train", ratio, pairs, dev, self._hyperparameters.epochs))
        if self._best_weights:
            self._network.load_state_dict(self._best_weights)

    def search(
        self, pairs: Sequence[Record], dev: Sequence[Record], ratios: Sequence[float], final_pairs: Sequence[Record]
    ) -> Iterator[Epoch]:
        """Train on `pairs` at each of `ratios`, then on `final_pairs` with the best ratio and epoch count on `dev`."""
        initial_weights = self._copy_weights()
        self._resume()
        for ratio in ratios:
            yield from self._train_stage(
                _Stage("search", ratio, pairs, dev, self._hyperparameters.epochs), initial_weights
            )
        best = find_best_epoch([epoch for epoch in self.progress.epochs if epoch["stage"] == "search"])
        yield from self._train_stage(
            _Stage("final", best["negative_ratio"], final_pairs, (), best["epoch"]), initial_weights
        )

    def _train_stage(self, stage: _Stage, initial_weights: Weights | None = None) -> Iterator[Epoch]:
        epochs = self.progress.epochs
        completed_count = sum(
            (epoch["stage"], epoch["negative_ratio"]) == (stage.name, stage.negative_ratio) for epoch in epochs
        )
        if initial_weights and not completed_count and not self.progress.batches:
            self._network.load_state_dict(initial_weights)
            self._optimizer = self._create_optimizer()
        pairs = sample_negatives(stage.pairs, stage.negative_ratio, self._seed)
        for epoch_number in range(completed_count + 1, stage.epochs + 1):
            loss = self._train_epoch(pairs, epoch_number)
            epoch = Epoch(
                stage=stage.name, negative_ratio=stage.negative_ratio, epoch=epoch_number, pairs=len(pairs), loss=loss
            )
            if stage.dev:
                epoch["dev"] = self._evaluate(stage.dev)
            epochs.append(epoch)
            self.progress.batches, self.progress.loss = 0, 0.0
            if stage.name == "train" and stage.dev and find_best_epoch(epochs) is epoch:
                self._best_weights = self._copy_weights()
            self._save_checkpoint()
            yield epoch

    def _train_epoch(self, pairs: Sequence[Record], epoch_number: int) -> float:
        batches = self._split_batches(create_rng(self._seed, "order", str(epoch_number)).sample(pairs, len(pairs)))
        progress, last_save_time = self.progress, time.monotonic()
        self._network.train()
        for batch in self._track(batches[progress.batches :], f"epoch {epoch_number}"):
            torch.manual_seed(create_rng(self._seed, str(epoch_number), str(progress.batches)).getrandbits(63))
            progress.loss += self._train_batch(batch)
            progress.batches += 1
            if time.monotonic() - last_save_time >= CHECKPOINT_INTERVAL_SECONDS and progress.batches < len(batches):
                self._save_checkpoint()
                last_save_time = time.monotonic()
        return float(f"{progress.loss / len(batches):.6g}")

    def _train_batch(self, batch: Batch) -> float:
        loss = self._learner.compute_loss(batch)
        if not math.isfinite(value := loss.item()):
            raise GapToolsError("the loss is not finite; start again with a lower --learning-rate")
        if loss.requires_grad:  # false if the batch has no candidate span
            torch.autograd.backward(loss)
            self._optimizer.step()
            self._optimizer.zero_grad()
        return value

    def _evaluate(self, dev: Sequence[Record]) -> dict[str, float]:
        self._network.eval()
        return evaluate_model(self._learner.create_model(), self._track(self._split_batches(dev), "dev pairs"))

    def _split_batches(self, pairs: Sequence[Record]) -> list[Batch]:
        size = self._hyperparameters.batch_size
        return [pairs[start : start + size] for start in range(0, len(pairs), size)]

    def _create_optimizer(self) -> torch.optim.Adam:
        parameters = [parameter for parameter in self._network.parameters() if parameter.requires_grad]
        # Without fusion, updating the embeddings of a large vocabulary takes as long as the forward and backward pass.
        return torch.optim.Adam(parameters, lr=self._hyperparameters.learning_rate, fused=True)

    def _copy_weights(self) -> Weights:
        return {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in self._network.state_dict().items()}

    def _save_checkpoint(self) -> None:
        optimizer_state = self._optimizer.state_dict()["state"]
        self._checkpoints.save(Checkpoint(self.progress, self._copy_weights(), self._best_weights, optimizer_state))

    def _resume(self) -> None:
        if (checkpoint := self._checkpoints.load()) is None:
            return
        try:
            self._network.load_state_dict(checkpoint.weights)
        except RuntimeError:
            raise self._checkpoints.build_unusable_error("does not fit this network") from None
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": checkpoint.optimizer})
        self.progress, self._best_weights = checkpoint.progress, checkpoint.best_weights
