"""The interface between the training loop and an architecture."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from torch import Tensor, nn

from gaptools.models.registry import LoadedModel
from gaptools.records import Record


@dataclass(frozen=True)
class Hyperparameters:
    epochs: int
    batch_size: int
    learning_rate: float


class Learner(Protocol):
    """A network, together with the code that converts pairs into its inputs.

    The trainer seeds torch, moves the network to the device, and switches it between training and evaluation mode.
    A checkpoint contains only the `state_dict` of the network, so any other state of the learner must be a cache, and
    all randomness must come from torch.
    """

    @property
    def network(self) -> nn.Module:
        """The trainer updates every parameter of it that requires a gradient."""
        ...

    @property
    def defaults(self) -> Hyperparameters: ...

    def select_training_pairs(self, pairs: Sequence[Record]) -> list[Record]:
        """Return those of `pairs` to train on. Called before training starts. Evaluation uses all dev pairs."""
        ...

    def compute_loss(self, pairs: Sequence[Record]) -> Tensor:
        """Return the loss of the batch `pairs`, which come from `select_training_pairs`."""
        ...

    def create_model(self) -> LoadedModel:
        """Return a model that predicts with the current weights, in torch. It is valid until the next update."""
        ...

    def save(self, directory: Path, name: str, languages: list[str]) -> None:
        """Write the model called `name`, with its manifest, to the empty `directory`. The network is on the CPU.

        `languages` are those of the training pairs, or empty if some pair has no language.
        """
        ...


def get_device(network: nn.Module) -> str:
    """Return the name of the device that holds the parameters of `network`."""
    return str(next(network.parameters()).device)
