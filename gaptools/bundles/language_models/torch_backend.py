"""Runs a masked language model in torch, for one position in each input."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from transformers import AutoModelForMaskedLM

from gaptools.errors import GapToolsError
from gaptools.training.devices import resolve_device
from gaptools.training.networks.pretrained import load_pretrained

_MAX_SUBWORDS = 256
_CPU_BATCH_SUBWORDS = 640
_GPU_BATCH_SUBWORDS = 4096


class Query(NamedTuple):
    ids: tuple[int, ...]
    position: int


class MaskedNetwork:
    """The model in `directory`, on the device called `device`, or on CUDA if that is None and CUDA is available."""

    def __init__(self, directory: Path, device: str | None) -> None:
        self._device = resolve_device(device)
        self._model, tokenizer = load_pretrained(AutoModelForMaskedLM, str(directory), local_files_only=True)
        if tokenizer.mask_token_id is None:
            raise GapToolsError(f"the model in {directory} needs a tokenizer.json that has a mask token")
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.mask: int = tokenizer.mask_token_id
        position_count = getattr(self._model.config, "max_position_embeddings", _MAX_SUBWORDS)
        self.max_subwords: int = min(_MAX_SUBWORDS, position_count - 8)
        self._model.to(self._device)

    def predict(self, queries: Sequence[Query]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Yield the index of each of `queries` with the subword probabilities at its position, in arbitrary order."""
        indices_by_length: defaultdict[int, list[int]] = defaultdict(list)
        for index, query in enumerate(queries):
            indices_by_length[len(query.ids)].append(index)
        for length, indices in indices_by_length.items():
            size = max(1, (_CPU_BATCH_SUBWORDS if self._device.type == "cpu" else _GPU_BATCH_SUBWORDS) // length)
            for start in range(0, len(indices), size):
                batch = indices[start : start + size]
                yield from zip(batch, self._run([queries[index] for index in batch]), strict=True)

    def _run(self, batch: list[Query]) -> NDArray[np.float32]:
        """Apply the output layer at the queried positions only, since all logits would take too much memory."""
        positions = (list(range(len(batch))), [query.position for query in batch])

        def select_positions(_: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
            return tuple(states[positions].unsqueeze(1) for states in inputs)

        with torch.inference_mode(), self._model.get_output_embeddings().register_forward_pre_hook(select_positions):
            logits = self._model(input_ids=torch.tensor([query.ids for query in batch], device=self._device)).logits
            # A few architectures bypass that layer's forward method, and return every position.
            probabilities = (logits[:, 0] if logits.shape[1] == 1 else logits[positions]).softmax(dim=-1)
            return np.asarray(probabilities.cpu())
