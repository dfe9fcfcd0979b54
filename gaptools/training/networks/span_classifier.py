"""The span detector of Bitew et al. 2023, section 3."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor, nn

from gaptools.models.subword_tokenizer import MAX_SPAN_SUBWORDS, Passage
from gaptools.training.networks.transformer_encoder import TransformerEncoder

WIDTH_EMBEDDING_SIZE = 64  # not specified in the paper
# Near the log-odds of the positive class (about 1%), so that early updates do not fit the class prior.
INITIAL_BIAS = -5.0

ExemplarParts = Sequence[list[int]]


class SpanScorer(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.width = nn.Embedding(MAX_SPAN_SUBWORDS, WIDTH_EMBEDDING_SIZE)
        self.ffnn = nn.Sequential(nn.Linear(2 * size + WIDTH_EMBEDDING_SIZE, size), nn.ReLU(), nn.Linear(size, size))
        self.classifier = nn.Linear(size, 1)
        nn.init.constant_(self.classifier.bias, INITIAL_BIAS)

    def compute_logits(self, states: Tensor, spans: Tensor, exemplar: Tensor) -> Tensor:
        """h·w + h·h_exemplar + b, where h = FFNN(h_start ⊕ h_end ⊕ h_width). The baseline has h_exemplar = 0."""
        start, end = spans[:, 0], spans[:, 1]
        span = self.ffnn(torch.cat([states[start], states[end], self.width(end - start)], dim=1))
        logits: Tensor = self.classifier(span)[:, 0] + (span * exemplar).sum(dim=1)
        return logits

    def forward(self, states: Tensor, spans: Tensor, exemplar: Tensor) -> Tensor:
        return torch.sigmoid(self.compute_logits(states, spans, exemplar))


class SpanClassifierNetwork(nn.Module):
    """A shared encoder for inputs and exemplars, followed by the span scorer."""

    def __init__(self, encoder: TransformerEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.scorer = SpanScorer(encoder.hidden_size)

    def forward(
        self, passages: Sequence[Passage], exemplar_indices: Sequence[int], exemplars: Sequence[ExemplarParts]
    ) -> Tensor:
        """Return the concatenated span logits of `passages`. Passage i is scored for `exemplars[exemplar_indices[i]]`.

        An exemplar's vector is the mean [CLS] state of its parts, or zeros if it has no parts, as in the baseline.
        """
        states, starts = self.encoder.encode_sequences([*(passage.ids for passage in passages), *chain(*exemplars)])
        cls_states = torch.split(states[starts[len(passages) :]], list(map(len, exemplars)))
        vectors = torch.stack([parts.sum(dim=0) / max(len(parts), 1) for parts in cls_states])
        spans = [
            (exemplar_index, start + first, start + last)
            for passage, exemplar_index, start in zip(passages, exemplar_indices, starts, strict=False)
            for first, last in passage.subword_spans
        ]
        rows, positions = torch.split(torch.tensor(spans, device=states.device), [1, 2], dim=1)
        return self.scorer.compute_logits(states, positions, vectors[rows[:, 0]])
