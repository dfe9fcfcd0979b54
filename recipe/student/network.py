"""The student in its training form: the encoder, the matcher, and the tagger heads for hints and explanations."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from gaptools.training.networks.encoder import HIDDEN_SIZE, Encoder
from gaptools.training.networks.matcher import LEMMA_SIZE, Matcher, SpanReader
from recipe.corpora.schema import TAGS
from recipe.dataset.arrays import NO_TAG
from recipe.dataset.batches import SentenceBatch
from recipe.dataset.vocabularies import ModelVocabularies

TAG_SIZES = [len(values) for values in TAGS.values()]
_TAG_WEIGHTS = [{"pos": 1.0, "form": 2.0, "relation": 0.5}.get(name, 0.4) for name in TAGS]


class TaggerHeads(nn.Module):
    """Predicts the word tags, lemma rules and span labels of `vocabularies`. It shares `reader` with the matcher."""

    def __init__(self, reader: SpanReader, vocabularies: ModelVocabularies) -> None:
        super().__init__()
        self.reader = reader
        self.tags = nn.Linear(HIDDEN_SIZE, sum(TAG_SIZES))
        self.rules = nn.Sequential(
            nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE), nn.ReLU(), nn.Linear(HIDDEN_SIZE, len(vocabularies.rules))
        )
        self.labels = nn.Linear(HIDDEN_SIZE, len(vocabularies.labels))
        nn.init.constant_(self.labels.bias, -6)


class Student(nn.Module):
    """All the trainable parts of the shipped model, sized for `vocabularies`."""

    def __init__(self, vocabularies: ModelVocabularies) -> None:
        super().__init__()
        self.encoder = Encoder(len(vocabularies.features.features))
        self.matcher = Matcher()
        self.tagger = TaggerHeads(self.matcher.reader, vocabularies)
        self.lemmas = nn.Embedding(2**15, LEMMA_SIZE)

    def encode_words(self, batch: SentenceBatch) -> Tensor:
        """Return the encoder state of each word of `batch`, in sentence order."""
        states: Tensor = self.encoder(batch.features, batch.sentence_ids).flatten(0, 1)[batch.word_positions]
        return states

    def compute_tagging_losses(self, batch: SentenceBatch) -> dict[str, Tensor]:
        """Return the weighted losses for the tags, lemma rules, lemmas and span labels of `batch`."""
        tagger, states = self.tagger, self.encode_words(batch)
        tag_logits = tagger.tags(states).split(TAG_SIZES, -1)
        tag_losses = [
            weight * cross_entropy(logits, targets, ignore_index=NO_TAG)
            for weight, logits, targets in zip(_TAG_WEIGHTS, tag_logits, batch.tags.T, strict=True)
        ]
        # A contrastive loss, with the other lemmas of the batch as negatives.
        lemma_vectors = normalize(self.lemmas(batch.lemmas % self.lemmas.num_embeddings), dim=-1)
        lemma_logits = 14 * normalize(tagger.reader.lemma(states), dim=-1) @ lemma_vectors.T
        label_logits = tagger.labels(tagger.reader(states[None], batch.spans[None])[0][0]).float()
        label_targets = torch.zeros_like(label_logits).index_put_(
            tuple(batch.span_label_pairs), label_logits.new_ones(())
        )
        return {
            "tags": torch.stack(tag_losses).sum(),
            "rules": cross_entropy(tagger.rules(states[batch.inflected_words]), batch.rules),
            "lemmas": 0.3 * cross_entropy(lemma_logits, batch.lemma_index_by_word, ignore_index=-1),
            "labels": 0.4
            * binary_cross_entropy_with_logits(label_logits, label_targets, reduction="sum")
            / len(label_logits),
        }
