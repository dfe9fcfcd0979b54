"""The training loss of the filler network, and its held-out loss."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gaptools.fillers.features import MAX_FILLER_TOKENS, get_slot_id, hash_affixes
from recipe.filler.corpus import BLOCK_LENGTH, Corpus
from recipe.filler.network import FillerNetwork

ROW_LENGTH = 48
MULTI_TOKEN_SHARE = 0.3
NEGATIVE_SAMPLING_EXPONENT = 0.6
# The softmax denominator estimates the mass of all words outside the vocabulary from this many of them.
UNLISTED_SAMPLE_SIZE = 512


class FillerObjective:
    """Holds `corpus` on `device`, and computes the losses of `network` on it."""

    def __init__(self, network: FillerNetwork, corpus: Corpus, device: str) -> None:
        self.network = network
        self.device = device
        self.word_ids = torch.from_numpy(corpus.word_ids).to(device)
        self.case_ids = torch.from_numpy(corpus.case_ids).to(device)
        self.block_weights = torch.from_numpy(corpus.block_weights).float().to(device)
        self.affix_ids = torch.from_numpy(np.array([hash_affixes(word.lower()) for word in corpus.words])).to(device)
        self.probabilities = torch.from_numpy(corpus.compute_word_probabilities()).float().to(device)
        self.noise = functional.normalize(self.probabilities**NEGATIVE_SAMPLING_EXPONENT, 1, 0)
        self.cumulative_noise = self.noise.double().cumsum(0)[:-1]

    def generate_losses(self, row_count: int) -> Iterator[dict[str, Tensor]]:
        """Yield the losses of batches of `row_count` rows, drawn with torch's global generator."""
        while True:
            blocks = torch.multinomial(self.block_weights, row_count, replacement=True)
            starts = torch.randint(BLOCK_LENGTH - ROW_LENGTH + 1, (row_count,), device=self.device)
            columns = starts + torch.arange(ROW_LENGTH, device=self.device)[:, None]
            yield self._compute_losses(self.word_ids[blocks, columns].long(), self.case_ids[blocks, columns].long())

    def _compute_losses(self, word_ids: Tensor, case_ids: Tensor) -> dict[str, Tensor]:
        """Return a sampled softmax loss over the batch's own words and drawn ones, and the loss on filler lengths."""
        token_count, row_count = word_ids.numel(), word_ids.shape[1]
        draws = torch.rand(token_count // 4, device=self.device, dtype=torch.float64)
        negatives = torch.searchsorted(self.cumulative_noise, draws)
        candidates, indices = torch.unique(torch.cat([word_ids.flatten(), negatives]), return_inverse=True)
        targets = indices[:token_count]
        vectors, biases = self.network.encoder(candidates, self.affix_ids[candidates])
        expected_counts = token_count * self.probabilities[candidates] + len(negatives) * self.noise[candidates]
        biases = biases + self.probabilities[candidates].log() - (-torch.expm1(-expected_counts)).log()
        states = self._encode_rows(functional.embedding(targets.view_as(word_ids), vectors), case_ids)

        # Tokens are addressed by their index in the flattened (tokens, rows) batch.
        single_starts = torch.arange(2 * row_count, token_count - row_count, device=self.device)
        span_count = int(MULTI_TOKEN_SHARE * token_count)
        span_starts = self._draw_integers(2 * row_count, token_count - MAX_FILLER_TOKENS * row_count, span_count)
        # The minimum of two draws favors the short fillers that exercises have.
        span_lengths = self._draw_integers(2, MAX_FILLER_TOKENS + 1, 2 * span_count).view(2, -1).amin(0)
        span_offsets = (torch.rand(span_count, device=self.device) * span_lengths).long()
        starts = torch.cat([single_starts, span_starts])
        lengths = torch.cat([torch.ones_like(single_starts), span_lengths])
        offsets = torch.cat([torch.zeros_like(single_starts), span_offsets])
        queries = self._compute_queries(states, row_count, starts, lengths, offsets)
        # The product has no bias term, since bfloat16 would round the log probabilities.
        word_loss = functional.cross_entropy(
            (queries @ vectors.T).float() + biases, targets[starts + offsets * row_count]
        )

        # With uniform lengths, P(length | context) P(tokens | context, length) is proportional to P(text).
        true_lengths = self._draw_integers(1, MAX_FILLER_TOKENS + 1, span_count)
        length_logits = self.network.length_head(self._get_contexts(states, row_count, span_starts, true_lengths))
        return {"word": word_loss, "length": 0.3 * functional.cross_entropy(length_logits, true_lengths - 1)}

    def _draw_integers(self, low: int, high: int, count: int) -> Tensor:
        return torch.randint(low, high, (count,), device=self.device)

    def _encode_rows(self, vectors: Tensor, case_ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the input vectors, the left states and the right states, each flattened to (tokens * rows, size)."""
        inputs = self.network.add_case(vectors, case_ids)
        left_states, right_states = self.network.left_tower(inputs), self.network.right_tower(inputs.flip(0)).flip(0)
        return inputs.flatten(0, 1), left_states.flatten(0, 1), right_states.flatten(0, 1)

    def _get_contexts(self, states: tuple[Tensor, ...], stride: int, starts: Tensor, lengths: Tensor) -> Tensor:
        _, left_states, right_states = states
        return self.network.join_states(
            left_states.index_select(0, starts - stride), right_states.index_select(0, starts + lengths * stride)
        )

    def _compute_queries(
        self, states: tuple[Tensor, ...], stride: int, starts: Tensor, lengths: Tensor, offsets: Tensor
    ) -> Tensor:
        """Return the query for the token at `offsets` in each span; `stride` is the distance between two tokens."""
        neighbor_indices = starts[:, None] + torch.stack([offsets - 2, offsets - 1, lengths], 1) * stride
        neighbors = states[0].index_select(0, neighbor_indices.flatten()).view(len(starts), 3, -1)
        contexts = self._get_contexts(states, stride, starts, lengths)
        return self.network.compute_queries(contexts, neighbors, get_slot_id(lengths, offsets))

    @torch.no_grad()
    def build_output_layer(self) -> tuple[Tensor, Tensor]:
        """Return the vectors and biases of the vocabulary, followed by those of a sample of the unlisted words."""
        size = self.network.config.vocabulary_size
        unlisted = self.probabilities[size:].cpu()
        sample = size + torch.multinomial(
            unlisted, UNLISTED_SAMPLE_SIZE, True, generator=torch.Generator().manual_seed(0)
        )
        word_ids = torch.cat([torch.arange(size), sample]).to(self.device)
        vectors, biases = self.network.encoder(word_ids, self.affix_ids[word_ids])
        priors = self.probabilities[word_ids]
        priors[size:] = unlisted.sum() / UNLISTED_SAMPLE_SIZE
        return vectors, biases + priors.log()

    @torch.no_grad()
    def compute_held_out_loss(self) -> float:
        """Return the mean negative log probability of the held-out tokens, listed or not, as one-token fillers."""
        self.network.eval()
        output_vectors, output_biases = self.build_output_layer()
        losses = []
        for block in (self.block_weights == 0).nonzero()[:, 0]:
            word_ids, case_ids = (ids[block].long().view(-1, 64).T for ids in (self.word_ids, self.case_ids))
            vectors, biases = self.network.encoder(word_ids, self.affix_ids[word_ids])
            stride = word_ids.shape[1]
            starts = torch.arange(8 * stride, 56 * stride, device=self.device)
            states = self._encode_rows(vectors, case_ids)
            queries = self._compute_queries(states, stride, starts, torch.ones_like(starts), torch.zeros_like(starts))
            biases = (biases + self.probabilities[word_ids].log()).flatten()[starts]
            logits = (queries * vectors.flatten(0, 1)[starts]).sum(-1) + biases
            losses.append(torch.addmm(output_biases, queries, output_vectors.T).logsumexp(-1) - logits)
        return float(torch.cat(losses).mean())
