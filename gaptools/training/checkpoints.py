"""Saves and restores the complete state of a training run, in one safetensors file."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any, NotRequired, TypedDict

import ujson
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from gaptools.errors import GapToolsError
from gaptools.training.workspace import Workspace, flush_to_disk

Weights = dict[str, Tensor]


class Epoch(TypedDict):
    """The line that gf-train writes for an epoch."""

    stage: str
    negative_ratio: float
    epoch: int
    pairs: int
    loss: float
    dev: NotRequired[dict[str, float]]


@dataclass
class Progress:
    epochs: list[Epoch] = field(default_factory=list)
    batches: int = 0  # completed in the current epoch
    loss: float = 0.0  # summed over those batches


@dataclass
class Checkpoint:
    progress: Progress
    weights: Weights
    best_weights: Weights  # empty unless the run ends at its best epoch
    optimizer: dict[int, Weights]  # by parameter index


class CheckpointStore:
    """Stores the latest checkpoint in `workspace`. It is loaded only by a run with the same `identity`."""

    def __init__(self, workspace: Workspace, identity: dict[str, Any]) -> None:
        self._workspace = workspace
        self._identity = identity

    def save(self, checkpoint: Checkpoint) -> None:
        groups = {"weights": checkpoint.weights, "best": checkpoint.best_weights}
        groups |= {str(index): state for index, state in checkpoint.optimizer.items()}
        tensors = {f"{group}/{name}": tensor for group, state in groups.items() for name, tensor in state.items()}
        metadata = {"identity": ujson.dumps(self._identity), "progress": ujson.dumps(asdict(checkpoint.progress))}
        temporary_path = self._workspace.temporary_directory / self._workspace.checkpoint_path.name
        try:
            save_file(tensors, temporary_path, metadata)
        except SafetensorError as error:
            raise GapToolsError(
                f"cannot write a checkpoint in {self._workspace.directory}: {error}; free disk space, then add --resume"
            ) from None
        flush_to_disk(temporary_path)
        temporary_path.replace(self._workspace.checkpoint_path)

    def load(self) -> Checkpoint | None:
        """Return the checkpoint, or None if there is none. Raises `GapToolsError` if it cannot be resumed."""
        path = self._workspace.checkpoint_path
        if not path.exists():
            return None
        try:
            with safe_open(path, "pt") as file:
                identity, progress = (ujson.loads(file.metadata()[key]) for key in ("identity", "progress"))
            if changed := [name for name, value in self._identity.items() if identity.get(name) != value]:
                raise self.build_unusable_error(
                    f"comes from a run that differs in its {' and '.join(changed).replace('_', ' ')}"
                )
            groups: defaultdict[str, Weights] = defaultdict(dict)
            for key, tensor in load_file(path).items():
                group, _, name = key.partition("/")
                groups[group][name] = tensor.clone()  # detach from the mapped file, which the next save replaces
            weights, best_weights = groups.pop("weights"), groups.pop("best", {})
            optimizer = {int(index): state for index, state in groups.items()}
            return Checkpoint(Progress(**progress), weights, best_weights, optimizer)
        except SafetensorError, ValueError, KeyError, TypeError, AttributeError:
            raise self.build_unusable_error("is damaged") from None

    def build_unusable_error(self, cause: str) -> GapToolsError:
        return GapToolsError(f"the checkpoint {cause}; to start again, delete {self._workspace.directory}")
