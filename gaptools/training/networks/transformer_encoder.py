"""The Hugging Face encoder that `gf-train --encoder` starts from: loading, batched encoding and ONNX export."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel

from gaptools.errors import GapToolsError
from gaptools.models.subword_tokenizer import GAP_MARKERS, SubwordTokenizer
from gaptools.training.learner import get_device
from gaptools.training.networks.pretrained import load_pretrained
from gaptools.training.onnx_export import export_graph

MAX_SUBWORDS = 512  # longer inputs are split even for an encoder that accepts them, to bound memory
MAX_CPU_PADDING = 48  # in subwords; on a CPU, one more encoder call costs about as much


class TransformerEncoder(nn.Module):
    """Maps subword ids to one hidden state per subword."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.transformer = transformer
        self.hidden_size: int = transformer.config.hidden_size

    def forward(self, ids: Tensor) -> Tensor:
        states: Tensor = self.transformer(input_ids=ids).last_hidden_state
        return states

    def encode_sequences(self, sequences: Sequence[list[int]]) -> tuple[Tensor, list[int]]:
        """Return the concatenated states of `sequences` of subword ids, and the offset of each sequence in them."""
        device = get_device(self)
        lengths = list(map(len, sequences))
        starts = list(accumulate(lengths[:-1], initial=0))
        # One embedding lookup serves all groups, because each lookup has a gradient as large as the vocabulary.
        embeddings = self.transformer.get_input_embeddings()(torch.tensor(list(chain(*sequences)), device=device))
        states = embeddings.new_empty(len(embeddings), self.hidden_size)
        for group in _group_by_length(lengths, MAX_CPU_PADDING if device == "cpu" else math.inf):
            start, length = torch.tensor([(starts[row], lengths[row]) for row in group], device=device).T[..., None]
            offsets = torch.arange(lengths[group[0]], device=device)
            mask = offsets < length
            positions = start + offsets * mask
            outputs = self.transformer(inputs_embeds=embeddings[positions], attention_mask=mask.long())
            states[positions[mask]] = outputs.last_hidden_state[mask]
        return states, starts


def _group_by_length(lengths: Sequence[int], max_padding: float) -> Iterator[list[int]]:
    """Yield groups of indices into `lengths`, longest first, that each need at most `max_padding` padding tokens."""
    group, padding = list[int](), 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if group and (padding := padding + lengths[group[0]] - lengths[row]) > max_padding:
            yield group
            group, padding = [], 0
        group.append(row)
    yield group


def load_encoder(name_or_directory: str) -> tuple[TransformerEncoder, SubwordTokenizer]:
    """Load an encoder from the Hugging Face Hub or a directory, and add `GAP_MARKERS` as special tokens."""
    # Unlike the fused kernels, eager attention has reproducible gradients on a GPU, and every encoder supports it.
    transformer, tokenizer = load_pretrained(AutoModel, name_or_directory, attn_implementation="eager")
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.add_special_tokens(list(GAP_MARKERS))
    # The RoBERTa family reserves two positions for padding.
    max_positions = getattr(transformer.config, "max_position_embeddings", MAX_SUBWORDS + 2) - 2
    try:
        if transformer.config.is_encoder_decoder:
            raise ValueError("it is an encoder-decoder model")
        subword_tokenizer = SubwordTokenizer(backend, min(MAX_SUBWORDS, max_positions, tokenizer.model_max_length))
    except ValueError as error:
        raise GapToolsError(
            f"cannot use the encoder {name_or_directory}: {error}; --encoder takes a model such as BERT or XLM-RoBERTa"
        ) from error
    vocabulary_size = max(backend.get_vocab().values()) + 1
    if vocabulary_size > transformer.get_input_embeddings().num_embeddings:
        # Mean resizing would initialize both markers to the same embedding.
        transformer.resize_token_embeddings(vocabulary_size, mean_resizing=False)
    return TransformerEncoder(transformer), subword_tokenizer


def export_encoder(
    module: nn.Module, path: Path, inputs: Mapping[str, Tensor], dynamic_axes: Mapping[str, Sequence[int]]
) -> None:
    """Call `export_graph` on a `module` that contains a user-selected encoder, which the exporter may not support."""
    try:
        export_graph(module, path, inputs, ["states"], dynamic_axes)
    except torch.onnx.OnnxExporterError as error:
        raise GapToolsError(
            "torch cannot export this encoder to ONNX; upgrade torch and add --resume, or choose another --encoder"
        ) from error
