"""Saves and loads the matcher's files: two ONNX graphs for inference, and the weights for further training."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from gaptools.models.matcher import MATCHER_FILE, PROPOSER_FILE
from gaptools.models.model_directory import ModelError
from gaptools.models.word_features import KEY_COUNT, MAX_SPAN_WORDS
from gaptools.training.networks.encoder import HIDDEN_SIZE
from gaptools.training.networks.matcher import EncodedText, Matcher
from gaptools.training.onnx_export import export_graph

WEIGHTS_FILE = "matcher.safetensors"


class UnbatchedMatcher(nn.Module):
    """The matcher with the arguments of its ONNX graphs. It scores `candidates`, or proposes them if they are None."""

    def __init__(self, matcher: Matcher) -> None:
        super().__init__()
        self.matcher = matcher

    def forward(
        self,
        exemplar_states: Tensor,
        exemplar_keys: Tensor,
        exemplar_candidate_mask: Tensor,
        gaps: Tensor,
        states: Tensor,
        keys: Tensor,
        candidate_mask: Tensor,
        candidates: Tensor | None = None,
    ) -> Tensor:
        exemplar = EncodedText(exemplar_states[None], exemplar_keys[None], exemplar_candidate_mask[None])
        inputs = (exemplar, gaps[None], EncodedText(states[None], keys[None], candidate_mask[None]))
        return (
            self.matcher.propose_candidates(*inputs)
            if candidates is None
            else self.matcher.score_spans(*inputs, candidates)
        )


def _build_sample_inputs(prefix: str, word_count: int) -> dict[str, Tensor]:
    return {
        f"{prefix}states": torch.ones(word_count, HIDDEN_SIZE),
        f"{prefix}keys": torch.ones(word_count, KEY_COUNT, dtype=torch.int64),
        f"{prefix}open": torch.ones(word_count, MAX_SPAN_WORDS, dtype=torch.bool),
    }


def save_matcher(matcher: Matcher, directory: Path) -> None:
    """Write the graphs and the float16 weights of `matcher` to the model directory `directory`."""
    inputs = {**_build_sample_inputs("exemplar_", 21), "gaps": torch.arange(3), **_build_sample_inputs("", 37)}
    export_graph(UnbatchedMatcher(matcher), directory / PROPOSER_FILE, inputs, ["spans"], dict.fromkeys(inputs, (0,)))
    inputs["candidates"] = torch.arange(5)
    export_graph(UnbatchedMatcher(matcher), directory / MATCHER_FILE, inputs, ["scores"], dict.fromkeys(inputs, (0,)))
    (directory / WEIGHTS_FILE).write_bytes(save({name: weight.half() for name, weight in matcher.state_dict().items()}))


def load_matcher(directory: Path) -> Matcher:
    """Load the matcher's weights from the model directory `directory`."""
    matcher = Matcher()
    try:
        matcher.load_state_dict(load_file(directory / WEIGHTS_FILE))
    except OSError, SafetensorError, RuntimeError:
        raise ModelError(directory, f"{WEIGHTS_FILE} is missing or damaged") from None
    return matcher
