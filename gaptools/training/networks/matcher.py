"""The matcher: a few-shot classifier that predicts whether a span is in the same class as the exemplar's gaps.

A cheap proposer selects the candidate spans of the input, and the hard negatives of the exemplar: spans that resemble
its gaps but are not gaps. Each span is encoded as a set of unit vectors, called facets. The gaps and hard negatives
form the support set, whose members exchange messages based on their per-facet similarities. Each candidate is then
scored against the support set. The topic is never an input.

Attribute names of the modules are state dict keys in model format 1, and must not change.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from gaptools.models.word_features import KEY_COUNT, MAX_SPAN_WORDS
from gaptools.training.networks.encoder import HIDDEN_SIZE

FACET_COUNT, FACET_SIZE = 14, 16
LEMMA_SIZE = 48
PROPOSAL_SIZE = 32
INTERACTION_SIZE = 64
HARD_NEGATIVE_COUNT = 32
TRAINING_CANDIDATE_COUNT = 48
PROPOSAL_POSITIVE_WEIGHT = 20.0  # the cost of the proposer's false negatives relative to its false positives
PROPOSAL_LOGIT_THRESHOLD = -2.0
SIMILARITY_COUNT = FACET_COUNT + 2 + KEY_COUNT + 3
MASK_LOGIT = -1e4


class EncodedText(NamedTuple):
    """A padded batch of encoded texts. `keys` and `candidate_mask` are as in `WordFeatures`."""

    states: Tensor  # (batch, words, HIDDEN_SIZE)
    keys: Tensor
    candidate_mask: Tensor


class EncodedSpans(NamedTuple):
    """The representations by which spans are compared. Each has the shape (batch, spans, ...)."""

    facets: Tensor
    lemmas: Tensor  # of the first word and of the last
    keys: Tensor
    context: Tensor


def select_rows(values: Tensor, indices: Tensor) -> Tensor:
    """Return `values[b, indices[b, ...]]` for each row b of the batch."""
    rows = torch.arange(values.shape[0], device=values.device).view(-1, *[1] * (indices.dim() - 1))
    return values.flatten(0, 1)[rows * values.shape[1] + indices.clamp(max=values.shape[1] - 1)]


def decode_span_indices(spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return the first word, width - 1 and last word of `spans`, given as `first * MAX_SPAN_WORDS + width - 1`."""
    first, extra = spans // MAX_SPAN_WORDS, spans % MAX_SPAN_WORDS
    return first, extra, first + extra


def get_span_window(spans: Tensor) -> tuple[Tensor, Tensor]:
    """Return the `MAX_SPAN_WORDS` word indices from the start of each of `spans`, and the mask of those inside it."""
    first, extra, _ = decode_span_indices(spans)
    steps = torch.arange(MAX_SPAN_WORDS, device=spans.device)
    return first[..., None] + steps, steps <= extra[..., None]


class SpanReader(nn.Module):
    """Embeds the grammar of a span and the lemma of a word. It is trained jointly with the encoder."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Linear(3 * HIDDEN_SIZE, HIDDEN_SIZE)
        self.width = nn.Embedding(MAX_SPAN_WORDS, HIDDEN_SIZE)
        self.finish = nn.Sequential(nn.ReLU(), nn.LayerNorm(HIDDEN_SIZE))
        self.lemma = nn.Linear(HIDDEN_SIZE, LEMMA_SIZE)

    def forward(self, states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Return the vectors of `spans`, and the `states` of their first and last words."""
        first, extra, last = decode_span_indices(spans)
        window, inside = get_span_window(spans)
        mean = (select_rows(states, window) * inside[..., None]).sum(-2) / (extra[..., None] + 1)
        ends = select_rows(states, torch.stack([first, last], -1))
        return self.finish(self.words(torch.cat([ends.flatten(-2), mean], -1)) + self.width(extra)), ends


class SpanProposer(nn.Module):
    """Scores every span from its first and last word only, which is cheap enough for all spans."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(HIDDEN_SIZE, 4 * PROPOSAL_SIZE)
        self.widths = nn.Parameter(torch.zeros(MAX_SPAN_WORDS, MAX_SPAN_WORDS))
        self.same_word = nn.Parameter(torch.ones(()))

    def forward(self, text: EncodedText, exemplar: EncodedText, gaps: Tensor) -> Tensor:
        """Return the logits of the spans of `text`, with the shape (batch, words * MAX_SPAN_WORDS)."""
        first, extra, last = decode_span_indices(gaps)
        first_vectors, last_vectors, start_queries, end_keys = self.project(text.states).split(PROPOSAL_SIZE, -1)

        def compute_similarity(vectors: Tensor, gap_words: Tensor, part: int) -> Tensor:
            gap_vectors = self.project(select_rows(exemplar.states, gap_words)).split(PROPOSAL_SIZE, -1)[part]
            is_same_word = text.keys[:, :, None, 0] == select_rows(exemplar.keys, gap_words)[:, None, :, 0]
            return (
                10 * (normalize(vectors, dim=-1) @ normalize(gap_vectors, dim=-1).mT)
                + 3 * self.same_word * is_same_word
            )

        positions = torch.arange(text.states.shape[1], device=gaps.device)
        last_indices = get_span_window(positions * MAX_SPAN_WORDS)[0].expand(gaps.shape[0], -1, -1)
        boundary_similarities = compute_similarity(first_vectors, first, 0)[:, :, None] + select_rows(
            compute_similarity(last_vectors, last, 1), last_indices
        )
        max_similarity = (boundary_similarities + 3 * self.widths[extra].mT[:, None]).amax(-1)
        cohesion = (select_rows(end_keys, last_indices) @ start_queries[..., None])[..., 0] / 4
        logits: Tensor = max_similarity + cohesion - 16
        return logits.masked_fill(~text.candidate_mask, MASK_LOGIT).flatten(1)


class PairwiseInteraction(nn.Module):
    """Computes each span's message from its similarities to a set of references, with max and mean pooling."""

    def __init__(self) -> None:
        super().__init__()
        self.similarity = nn.Linear(SIMILARITY_COUNT, INTERACTION_SIZE, bias=False)
        self.own, self.other = (
            nn.Linear(INTERACTION_SIZE, INTERACTION_SIZE),
            nn.Linear(INTERACTION_SIZE, INTERACTION_SIZE, bias=False),
        )
        self.pair = nn.Sequential(nn.ReLU(), nn.Linear(INTERACTION_SIZE, INTERACTION_SIZE), nn.ReLU())

    def forward(self, similarities: Tensor, own: Tensor, others: Tensor, valid_mask: Tensor) -> Tensor:
        pairs = self.pair(3 * self.similarity(similarities) + self.own(own)[:, :, None] + self.other(others)[:, None])
        pairs = pairs * valid_mask[..., None]
        return torch.cat([pairs.amax(2), pairs.sum(2) / valid_mask.sum(2, keepdim=True).clamp(min=1)], -1)


class MessagePassingLayer(nn.Module):
    """Updates span contexts with messages from the gaps and from the hard negatives."""

    def __init__(self) -> None:
        super().__init__()
        self.comparisons = nn.ModuleList([PairwiseInteraction(), PairwiseInteraction()])
        self.update = nn.Sequential(
            nn.Linear(5 * INTERACTION_SIZE, 3 * INTERACTION_SIZE),
            nn.ReLU(),
            nn.Linear(3 * INTERACTION_SIZE, INTERACTION_SIZE),
        )
        self.norm = nn.LayerNorm(INTERACTION_SIZE)

    def forward(self, own: Tensor, similarities: Tensor, references: Tensor, valid_mask: Tensor) -> Tensor:
        """Update the contexts `own`. `references` are the gaps, followed by `HARD_NEGATIVE_COUNT` hard negatives."""
        parts = (slice(None, -HARD_NEGATIVE_COUNT), slice(-HARD_NEGATIVE_COUNT, None))
        messages = [
            compare(similarities[:, :, part], own, references[:, part], valid_mask[:, :, part])
            for compare, part in zip(self.comparisons, parts, strict=True)
        ]
        updated: Tensor = self.norm(own + self.update(torch.cat([own, *messages], -1)))
        return updated


def compute_similarities(queries: EncodedSpans, references: EncodedSpans) -> Tensor:
    """Return cosines and key matches, with the shape (batch, queries, references, SIMILARITY_COUNT)."""
    cosines = [
        (own.transpose(1, 2) @ other.permute(0, 2, 3, 1)).permute(0, 2, 3, 1)
        for own, other in ((queries.facets, references.facets), (queries.lemmas, references.lemmas))
    ]
    return torch.cat([*cosines, (queries.keys[:, :, None] == references.keys[:, None]).to(cosines[0].dtype)], -1)


class Matcher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reader = SpanReader()
        self.screen = SpanProposer()
        self.facets = nn.Linear(3 * HIDDEN_SIZE, FACET_COUNT * FACET_SIZE)
        # A noisy bottleneck on the span's own vector: it passes the word class, but too little to identify a topic.
        self.nature = nn.Sequential(
            nn.Linear(HIDDEN_SIZE, 16), nn.Tanh(), nn.Dropout(0.15), nn.Linear(16, INTERACTION_SIZE)
        )
        self.role = nn.Linear(4, INTERACTION_SIZE)
        self.rounds = nn.ModuleList([MessagePassingLayer(), MessagePassingLayer()])
        self.summary = nn.Linear(2 * INTERACTION_SIZE, INTERACTION_SIZE)
        self.last_round = MessagePassingLayer()
        self.verdict = nn.Sequential(
            nn.Linear(INTERACTION_SIZE, 2 * INTERACTION_SIZE), nn.ReLU(), nn.Linear(2 * INTERACTION_SIZE, 1)
        )

    def encode_spans(self, text: EncodedText, spans: Tensor) -> EncodedSpans:
        """Encode the spans of `text` with the flat indices `spans`."""
        vectors, ends = self.reader(text.states, spans)
        facets = self.facets(torch.cat([vectors, ends.flatten(-2)], -1)).unflatten(-1, (FACET_COUNT, FACET_SIZE))
        window, inside = get_span_window(spans)
        first, extra, last = decode_span_indices(spans)
        first_keys, last_keys = select_rows(text.keys, first), select_rows(text.keys, last)
        span_hashes = (select_rows(text.keys[..., :2], window) * inside[..., None]).sum(-2)
        keys = [span_hashes, first_keys[..., [0, 3]], last_keys[..., [0, 2, 4]], extra[..., None]]
        lemmas = normalize(self.reader.lemma(ends), dim=-1)
        return EncodedSpans(normalize(facets, dim=-1), lemmas, torch.cat(keys, -1), self.nature(vectors))

    def encode_support_set(
        self, exemplar: EncodedText, gaps: Tensor, gap_mask: Tensor, proposal_logits: Tensor
    ) -> tuple[EncodedSpans, Tensor]:
        """Return the `gaps` and hard negatives of `exemplar` after message passing, and the mask of non-padding."""
        top_logits, hard_negatives = proposal_logits.detach().topk(HARD_NEGATIVE_COUNT)
        spans, valid_mask = (
            torch.cat([gaps, hard_negatives], 1),
            torch.cat([gap_mask, top_logits > MASK_LOGIT / 2], 1),
        )
        references = self.encode_spans(exemplar, spans)
        first, _, last = decode_span_indices(spans)
        is_gap = torch.cat([gap_mask, torch.zeros_like(hard_negatives, dtype=torch.bool)], 1)
        overlaps = (first[:, :, None] <= last[:, None]) & (last[:, :, None] >= first[:, None]) & is_gap[:, None]
        count = gap_mask.float().sum(1, keepdim=True).expand_as(spans)
        roles = torch.stack([is_gap.float(), overlaps.float().amax(-1), count.clamp(max=16).log(), 1 / count], -1)
        context = references.context + self.role(roles)
        order = torch.arange(spans.shape[1], device=spans.device)
        pair_similarities, others = (
            compute_similarities(references, references),
            valid_mask[:, None] & (order[:, None] != order),
        )
        for compare in self.rounds:
            context = compare(context, pair_similarities, context, others)
        return references._replace(context=context), valid_mask

    def score_candidates(
        self, text: EncodedText, candidates: Tensor, references: EncodedSpans, valid_mask: Tensor
    ) -> Tensor:
        """Return the logits of the spans `candidates` of `text` against the support set `references`."""
        spans = self.encode_spans(text, candidates)
        gaps, gap_mask = references.context[:, :-HARD_NEGATIVE_COUNT], valid_mask[:, :-HARD_NEGATIVE_COUNT, None]
        pooled = [(gaps * gap_mask).sum(1) / gap_mask.sum(1), gaps.masked_fill(~gap_mask, MASK_LOGIT).amax(1)]
        own = spans.context + self.summary(torch.cat(pooled, -1))[:, None]
        hidden = self.last_round(own, compute_similarities(spans, references), references.context, valid_mask[:, None])
        logits: Tensor = self.verdict(hidden)[..., 0]
        return logits

    def compute_loss(
        self, exemplar: EncodedText, gaps: Tensor, gap_mask: Tensor, text: EncodedText, gold: Tensor
    ) -> Tensor:
        """Return the proposer loss plus the candidate loss for the targets `gold`, shaped like `text.candidate_mask`.

        `gaps` is padded by repeating a gap, and `gap_mask` is false for the padding.
        """
        proposal_logits, gold = self.screen(text, exemplar, gaps).float(), gold.flatten(1).float()
        gold = gold * text.candidate_mask.flatten(1)
        weights = text.candidate_mask.flatten(1) * (1 + (PROPOSAL_POSITIVE_WEIGHT - 1) * gold)
        proposal_loss = binary_cross_entropy_with_logits(proposal_logits, gold, weights, reduction="sum")
        with torch.no_grad():
            top_logits, candidates = (proposal_logits + 100 * gold).topk(TRAINING_CANDIDATE_COUNT)
            exemplar_logits = self.screen(exemplar, exemplar, gaps)
        logits = self.score_candidates(
            text, candidates, *self.encode_support_set(exemplar, gaps, gap_mask, exemplar_logits)
        ).float()
        valid_mask = (top_logits > MASK_LOGIT / 2).float()
        candidate_loss = binary_cross_entropy_with_logits(
            logits, gold.gather(1, candidates), valid_mask, reduction="sum"
        )
        return (candidate_loss + proposal_loss / PROPOSAL_POSITIVE_WEIGHT) / len(gaps)

    @torch.no_grad()
    def compute_probabilities(self, exemplar: EncodedText, gaps: Tensor, gap_mask: Tensor, text: EncodedText) -> Tensor:
        """Return the probability of every span of `text`, in the form that `compute_loss` takes as `gold`."""
        top_logits, candidates = self.screen(text, exemplar, gaps).topk(TRAINING_CANDIDATE_COUNT)
        logits = self.score_candidates(
            text, candidates, *self.encode_support_set(exemplar, gaps, gap_mask, self.screen(exemplar, exemplar, gaps))
        )
        zeros = torch.zeros_like(text.candidate_mask.flatten(1), dtype=logits.dtype)
        return zeros.scatter(1, candidates, logits.sigmoid() * (top_logits > PROPOSAL_LOGIT_THRESHOLD))

    def propose_candidates(self, exemplar: EncodedText, gaps: Tensor, text: EncodedText) -> Tensor:
        """Return the flat indices of the spans that the proposer accepts. The batch size must be 1."""
        passed: Tensor = self.screen(text, exemplar, gaps)[0] > PROPOSAL_LOGIT_THRESHOLD
        return passed.nonzero()[:, 0]

    def score_spans(self, exemplar: EncodedText, gaps: Tensor, text: EncodedText, candidates: Tensor) -> Tensor:
        """Return the probabilities of `candidates`, for a batch of 1. `exemplar.candidate_mask` must exclude `gaps`."""
        support_set = self.encode_support_set(exemplar, gaps, gaps >= 0, self.screen(exemplar, exemplar, gaps))
        # Pad with 2 rows: MatMul uses other kernels for 0 or 1 rows, whose rounding would make results batch-dependent.
        padded = torch.cat([candidates.new_zeros(2), candidates])
        return self.score_candidates(text, padded[None], *support_set)[0, 2:].sigmoid()
