"""The teacher: a tagger, lemmatizer and dependency parser over a frozen pretrained encoder."""

from collections.abc import Iterator, Sequence
from functools import cache

import torch
from torch import Tensor, nn
from transformers import AutoModel

from gaptools.models.edit_rules import LemmaRule
from gaptools.text.tokenizer import find_token_spans
from gaptools.training.networks.encoder import (
    HIDDEN_SIZE,
    MAX_RELATIVE_DISTANCE,
    Layer,
    build_initial_distance_bias,
    compute_distance_indices,
    get_neighbors,
)
from gaptools.training.networks.pretrained import load_pretrained
from recipe.corpora.schema import TAGS, LabeledSentence
from recipe.trainer import get_autocast_dtype, use_autocast

ENCODER_LAYER_COUNT = 8  # the middle layers carry the most syntactic information
ENCODER_BATCH_SUBWORDS = 700
INFERENCE_BATCH_WORDS = 8000
ARC_SIZE = 128
LEMMA_CANDIDATE_COUNT = 4


class FrozenEncoder:
    """The first layers of the Hugging Face encoder `name`, on `device`. Its tokenizer must add a start token."""

    def __init__(self, name: str, device: str) -> None:
        model, tokenizer = load_pretrained(
            AutoModel,
            name,
            num_hidden_layers=ENCODER_LAYER_COUNT,
            add_pooling_layer=False,
            dtype=get_autocast_dtype(device),
        )
        self.device = device
        self.feature_size: int = 2 * model.config.hidden_size
        self._model, self._tokenizer, self._pad_id = (
            model.to(device).eval(),
            tokenizer.backend_tokenizer,
            tokenizer.pad_token_id,
        )
        self._tokenizer.enable_padding(pad_id=self._pad_id)

    @torch.no_grad()
    def encode_words(self, sentences: Sequence[LabeledSentence]) -> tuple[Tensor, Tensor]:
        """Return the concatenated states of the first and last subword of each word, and the padding mask."""
        texts = [sentence.text for sentence in sentences]
        encodings = self._tokenizer.encode_batch(texts)
        bounds_by_sentence = [
            [
                (encoding.char_to_token(start) or 1, encoding.char_to_token(end - 1) or 1)
                for start, end in find_token_spans(text)
            ]
            for text, encoding in zip(texts, encodings, strict=True)
        ]
        bounds = pad_rows(bounds_by_sentence, (0, 0))
        subword_ids = torch.tensor([encoding.ids for encoding in encodings], device=self.device)
        lengths = (subword_ids != self._pad_id).sum(1)
        features = torch.zeros(*bounds.shape[:2], self.feature_size, dtype=torch.bfloat16, device=self.device)
        # Chunks of similar length minimize padding.
        for rows in lengths.argsort().chunk(int(lengths.sum()) // ENCODER_BATCH_SUBWORDS + 1):
            chunk = subword_ids[rows, : int(lengths[rows].max())]
            states = self._model(chunk, attention_mask=chunk != self._pad_id).last_hidden_state
            features[rows] = states[torch.arange(len(rows))[:, None, None], bounds[rows.cpu()]].flatten(2).to(features)
        return features, (bounds[..., 0] == 0).to(self.device)


class Teacher(nn.Module):
    """Two transformer layers that predict each word's tags, head and one of `rules`, from `feature_size` features."""

    def __init__(self, rules: list[LemmaRule], feature_size: int) -> None:
        super().__init__()
        self.rules = rules
        self.mean, self.std = nn.Buffer(torch.zeros(feature_size)), nn.Buffer(torch.ones(feature_size))
        self.projection = nn.Linear(feature_size, HIDDEN_SIZE)
        self.convolution = nn.Linear(3 * HIDDEN_SIZE, HIDDEN_SIZE)
        self.layers, self.norm = nn.ModuleList(Layer() for _ in range(2)), nn.LayerNorm(HIDDEN_SIZE)
        self.attention_bias = nn.Parameter(build_initial_distance_bias())
        self.arc_bias = nn.Parameter(-0.03 * torch.arange(-MAX_RELATIVE_DISTANCE, MAX_RELATIVE_DISTANCE + 1).abs())
        self.dependent, self.governor = nn.Linear(HIDDEN_SIZE, ARC_SIZE), nn.Linear(HIDDEN_SIZE, ARC_SIZE)
        sizes = {name: len(values) for name, values in TAGS.items()} | {"lemma": len(rules)}
        self.outputs = nn.ModuleDict({name: nn.Linear(HIDDEN_SIZE, size) for name, size in sizes.items()})

    def forward(self, features: Tensor, padding_mask: Tensor) -> dict[str, Tensor]:
        states = self.projection((features - self.mean) / self.std) * ~padding_mask[..., None]
        previous, following = get_neighbors(states)
        states = states + self.convolution(torch.cat([previous, states, following], -1).relu())
        distances = compute_distance_indices(states.shape[1], states.device)
        for layer in self.layers:
            states = layer(states, self.attention_bias[None, :, distances] - 1e4 * padding_mask[:, None, None])
        states = self.norm(states)
        arcs = self.dependent(states) @ self.governor(states).mT / 11 + 10 * self.arc_bias[distances]
        logits = {name: output(states) for name, output in self.outputs.items()}
        return logits | {"head": arcs.masked_fill(padding_mask[:, None], -1e4)}


def pad_rows(rows: Sequence[Sequence[object]], padding: object) -> Tensor:
    """Return `rows` as one tensor, with `padding` appended to the shorter ones."""
    max_length = max(map(len, rows))
    return torch.tensor([[*row, *[padding] * (max_length - len(row))] for row in rows])


def batch_by_length(sentences: Sequence[LabeledSentence], word_count: int) -> Iterator[list[LabeledSentence]]:
    """Yield `sentences` by ascending length, in batches of about `word_count` words including padding."""
    batch: list[LabeledSentence] = []
    for sentence in sorted(sentences, key=lambda sentence: len(sentence.words)):
        batch.append(sentence)
        if len(batch) * max(len(sentence.words), 8) >= word_count:
            yield batch
            batch = []
    if batch:
        yield batch


@torch.inference_mode()
def label_sentences(teacher: Teacher, encoder: FrozenEncoder, sentences: Sequence[LabeledSentence]) -> None:
    """Set the tags, lemma and head of every word of `sentences` to the predictions of `teacher` over `encoder`."""

    @cache
    def apply_first_matching_rule(word: str, rule_ids: tuple[int, ...]) -> str:
        return next(filter(None, (teacher.rules[rule_id].apply(word) for rule_id in rule_ids)), word)

    candidate_count = min(LEMMA_CANDIDATE_COUNT, len(teacher.rules))
    for batch in batch_by_length(sentences, INFERENCE_BATCH_WORDS):
        with use_autocast(encoder.device):
            logits = teacher(*encoder.encode_words(batch))
        for name, scores in logits.items():
            predictions = scores.topk(candidate_count).indices if name == "lemma" else scores.argmax(-1)
            for sentence, row in zip(batch, predictions.tolist(), strict=True):
                for word, prediction in zip(sentence.words, row, strict=False):
                    if name == "lemma":
                        word.lemma = apply_first_matching_rule(word.lower, tuple(prediction))
                    else:
                        setattr(word, name, prediction if name == "head" else TAGS[name][prediction])
