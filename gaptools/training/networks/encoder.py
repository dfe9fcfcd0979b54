"""The shipped model's encoder: a small transformer with one position per word."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gaptools.models.word_features import FEATURE_GROUPS

HIDDEN_SIZE = 256
LAYER_COUNT = 4
HEAD_COUNT = 4
EMBEDDING_SIZE = 64
MAX_RELATIVE_DISTANCE = 16  # larger distances are clipped to this value


def build_initial_distance_bias() -> Tensor:
    """Return attention biases that initially favor a narrow or wide, left or right context for each head."""
    offsets = torch.arange(-MAX_RELATIVE_DISTANCE, MAX_RELATIVE_DISTANCE + 1)
    return torch.stack(
        [-slope * (offsets - center).abs() for slope, center in ((0.8, -2), (0.8, 2), (0.2, -2), (0.1, 1))]
    )


def compute_distance_indices(length: int, device: torch.device) -> Tensor:
    """Return the clipped relative distance of every pair of `length` positions, as an index into a distance bias."""
    positions = torch.arange(length, device=device)
    return (positions - positions[:, None]).clamp(-MAX_RELATIVE_DISTANCE, MAX_RELATIVE_DISTANCE) + MAX_RELATIVE_DISTANCE


def get_neighbors(words: Tensor) -> tuple[Tensor, Tensor]:
    """Return the previous and the next vector for each of `words`, (batch, words, size), padded with zeros."""
    return pad(words, (0, 0, 1, 0))[:, :-1], pad(words, (0, 0, 0, 1))[:, 1:]


class Layer(nn.Module):
    """A pre-norm transformer layer with an additive attention bias."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(HIDDEN_SIZE), nn.Linear(HIDDEN_SIZE, 3 * HIDDEN_SIZE))
        self.merge = nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(HIDDEN_SIZE),
            nn.Linear(HIDDEN_SIZE, 3 * HIDDEN_SIZE),
            nn.ReLU(),
            nn.Linear(3 * HIDDEN_SIZE, HIDDEN_SIZE),
        )

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.project(states).unflatten(-1, (3, HEAD_COUNT, -1)).permute(2, 0, 3, 1, 4).unbind()
        attended = (query @ key.mT / 8 + bias).softmax(-1) @ value
        states = states + self.merge(attended.transpose(1, 2).flatten(2))
        return torch.add(states, self.feed_forward(states))


class Encoder(nn.Module):
    """Encodes words from a vocabulary of `features` features. Positions are relative, so any length is supported."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.embedding: nn.Module = nn.Embedding(features + 1, EMBEDDING_SIZE, padding_idx=0)
        self.embedding.weight.data.mul_(0.05)
        self.word = nn.Sequential(nn.LayerNorm(len(FEATURE_GROUPS) * EMBEDDING_SIZE), nn.Dropout(0.1))
        self.with_neighbours = nn.Linear(3 * len(FEATURE_GROUPS) * EMBEDDING_SIZE, HIDDEN_SIZE)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYER_COUNT))
        self.norm = nn.LayerNorm(HIDDEN_SIZE)
        self.distance_bias = nn.Parameter(build_initial_distance_bias().repeat(LAYER_COUNT, 1, 1))

    def forward(self, features: Tensor, sentences: Tensor | None = None) -> Tensor:
        """Encode `features`, (rows, words, features). If a row packs several sentences, `sentences` has their ids."""
        words = self.word(torch.cat([part.sum(2) for part in self.embedding(features).split(FEATURE_GROUPS, 2)], -1))
        before, after = get_neighbors(words)
        biases = self.distance_bias[:, None, :, compute_distance_indices(features.shape[1], features.device)]
        if sentences is not None:
            before = before * (sentences == sentences.roll(1, 1))[..., None]
            after = after * (sentences == sentences.roll(-1, 1))[..., None]
            biases = biases - 1e4 * (sentences[:, None, :, None] != sentences[:, None, None, :])
        states = self.with_neighbours(torch.cat([before, words, after], -1))
        for layer, bias in zip(self.layers, biases.unbind(), strict=True):
            states = layer(states, bias)
        normalized: Tensor = self.norm(states)
        return normalized
