"""The filler network: two LSTM towers after context2vec (Melamud et al. 2016), for fillers of any length."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from gaptools.fillers.features import AFFIX_BUCKET_COUNT, CASE_COUNT, MAX_FILLER_TOKENS, get_slot_id


@dataclass(frozen=True)
class NetworkConfig:
    """Sizes of the network. `vocabulary_size` words have an embedding of their own; all others have only affixes."""

    vocabulary_size: int = 35_000
    embedding_size: int = 128
    tower_size: int = 192
    tower_layer_count: int = 2
    head_size: int = 256
    dropout: float = 0.0


class WordEncoder(nn.Module):
    """Composes a word's vector from its own embedding and those of its affixes. Input and output share the vectors."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.vocabulary_size = config.vocabulary_size
        # The last row is shared by all words outside the vocabulary.
        self.words = nn.Embedding(config.vocabulary_size + 1, config.embedding_size)
        self.affixes = nn.Embedding(AFFIX_BUCKET_COUNT, config.embedding_size, padding_idx=0)
        self.biases = nn.Parameter(torch.zeros(config.vocabulary_size + 1))
        self.words.weight.data.mul_(0.05)
        self.affixes.weight.data.mul_(0.02)

    def forward(self, word_ids: Tensor, affix_ids: Tensor) -> tuple[Tensor, Tensor]:
        """Return the vector of each word, and its learned offset from the log unigram probability."""
        rows = word_ids.clamp(max=self.vocabulary_size)
        vectors = self.words(rows) + self.affixes(affix_ids).sum(-2)
        return functional.layer_norm(vectors, vectors.shape[-1:]), self.biases[rows]


class Tower(nn.Module):
    """Stacked LSTM layers with residual connections."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        input_sizes = [config.embedding_size] + [config.tower_size] * (config.tower_layer_count - 1)
        self.layers = nn.ModuleList(nn.LSTM(size, config.tower_size) for size in input_sizes)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, vectors: Tensor) -> Tensor:
        """Map `vectors`, (tokens, rows, embedding_size), to the state after each token."""
        # cuDNN would autocast to float16, whose gradients underflow without loss scaling.
        with torch.autocast(vectors.device.type, enabled=False):
            states: Tensor = self.layers[0](vectors)[0]
            for layer in list(self.layers)[1:]:
                states = states + layer(self.dropout(states))[0]
        dropped: Tensor = self.dropout(states)
        return dropped


class GatedLayer(nn.Module):
    """A SwiGLU layer, whose products let the left and the right context interact."""

    def __init__(self, input_size: int, hidden_size: int, output_size: int) -> None:
        super().__init__()
        self.input = nn.Linear(input_size, 2 * hidden_size)
        self.output = nn.Linear(hidden_size, output_size)

    def forward(self, inputs: Tensor) -> Tensor:
        gates, values = self.input(inputs).chunk(2, -1)
        outputs: Tensor = self.output(functional.silu(gates) * values)
        return outputs


class FillerNetwork(nn.Module):
    """Models P(filler | left, right) as P(length | left, right) times P(token | left, right, length, previous tokens).

    Neither tower reads the gap, so one pass over a text gives the contexts of all its spans.
    """

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = WordEncoder(config)
        self.cases = nn.Embedding(CASE_COUNT, config.embedding_size)
        self.left_tower, self.right_tower = Tower(config), Tower(config)
        self.dropout = nn.Dropout(config.dropout / 2)
        size = config.head_size
        self.context_norm = nn.LayerNorm(2 * config.tower_size)
        self.projection = nn.Linear(2 * config.tower_size + 3 * config.embedding_size, size)
        self.slots = nn.Embedding(get_slot_id(MAX_FILLER_TOKENS + 1, 0), size)
        self.hidden_norm, self.output_norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.hidden = GatedLayer(size, size * 3 // 2, size)
        self.output = nn.Linear(size, config.embedding_size)
        self.length_head = GatedLayer(2 * config.tower_size, 64, MAX_FILLER_TOKENS)
        self.cases.weight.data.mul_(0.3)
        self.slots.weight.data.mul_(0.3)
        self.output.weight.data.mul_(0.1)

    def add_case(self, vectors: Tensor, case_ids: Tensor) -> Tensor:
        """Return the input vectors of tokens, given the `vectors` of their lower-case words."""
        inputs: Tensor = self.dropout(vectors + self.cases(case_ids))
        return inputs

    def join_states(self, left_states: Tensor, right_states: Tensor) -> Tensor:
        """Return the context of each gap, given the towers' states on either side of it."""
        contexts: Tensor = self.context_norm(torch.cat([left_states, right_states], -1))
        return contexts

    def compute_queries(self, contexts: Tensor, neighbors: Tensor, slot_ids: Tensor) -> Tensor:
        """Return the vectors whose dot product with a word's vector is that word's logit.

        Args:
            contexts: (queries, 2 * tower_size): the result of `join_states`.
            neighbors: (queries, 3, embedding_size): the input vectors of the two tokens before the predicted one,
                which may belong to the filler, and of the first token after the gap.
            slot_ids: (queries,): the result of `get_slot_id`.
        """
        hidden = self.projection(torch.cat([contexts, neighbors.flatten(1)], -1)) + self.slots(slot_ids)
        hidden = hidden + self.hidden(self.hidden_norm(hidden))
        queries: Tensor = self.output(self.dropout(self.output_norm(hidden)))
        return queries
