"""Trains a new matcher jointly with a Hugging Face encoder, for a language that the shipped model lacks."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from gaptools.models.base import EncodedSentences, Sentence
from gaptools.models.matcher import WordEncoder, featurize_sentences, get_gap_span_indices
from gaptools.models.model_directory import ENCODER_FILE, TRANSFORMER_MATCHER, Manifest
from gaptools.models.registry import LoadedModel, build_loaded_model
from gaptools.models.subword_tokenizer import SubwordTokenizer
from gaptools.models.transformer_matcher import EMPTY_VOCABULARY
from gaptools.models.windows import get_windows, has_word_gap
from gaptools.records import Record
from gaptools.training.learner import Hyperparameters, get_device
from gaptools.training.learners.collation import MatcherBatch
from gaptools.training.learners.torch_matcher import TorchMatcherModel
from gaptools.training.matcher_files import save_matcher
from gaptools.training.networks.encoder import HIDDEN_SIZE
from gaptools.training.networks.matcher import Matcher
from gaptools.training.networks.transformer_encoder import TransformerEncoder, export_encoder, load_encoder


class WordPoolingEncoder(nn.Module):
    """Computes a word's state from its first and last subword, which approximate its stem and its suffix."""

    def __init__(self, encoder: TransformerEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.project = nn.Sequential(nn.Linear(2 * encoder.hidden_size, HIDDEN_SIZE), nn.LayerNorm(HIDDEN_SIZE))

    def forward(self, ids: Tensor, word_bounds: Tensor) -> Tensor:
        return self.pool_subwords(self.encoder(ids).flatten(0, 1), word_bounds)

    def pool_subwords(self, subword_states: Tensor, word_bounds: Tensor) -> Tensor:
        """Return the word states. `word_bounds` has the shape (words, 2) and indexes `subword_states`."""
        states: Tensor = self.project(subword_states[word_bounds].flatten(1))
        return states


class _TorchWordEncoder(WordEncoder):
    def __init__(self, network: WordPoolingEncoder, tokenizer: SubwordTokenizer) -> None:
        super().__init__()
        self._network, self._tokenizer = network, tokenizer

    def compute_states(self, sentences: Sequence[Sentence]) -> Tensor:
        device = get_device(self._network)
        states = torch.zeros(sum(len(sentence.words) for sentence in sentences), HIDDEN_SIZE, device=device)
        if passages := self._tokenizer.build_word_passages(sentences):
            subword_states, starts = self._network.encoder.encode_sequences([passage.ids for passage in passages])
            word_bounds = torch.cat(
                [torch.tensor(passage.word_bounds) + start for passage, start in zip(passages, starts, strict=True)]
            )
            word_indices = torch.tensor([index for passage in passages for index in passage.word_indices])
            states[word_indices.to(device)] = self._network.pool_subwords(subword_states, word_bounds.to(device))
        return states

    @torch.no_grad()
    def encode(self, sentences: Sequence[Sentence]) -> EncodedSentences:
        states = self.compute_states(sentences).cpu().numpy()
        return EncodedSentences(states, *featurize_sentences(EMPTY_VOCABULARY, sentences))


class TransformerMatcherLearner:
    """Trains a randomly initialized matcher over the encoder with the Hub name or directory `encoder_name`."""

    defaults = Hyperparameters(epochs=30, batch_size=16, learning_rate=5e-5)

    def __init__(self, encoder_name: str) -> None:
        transformer, self._tokenizer = load_encoder(encoder_name)
        self._word_encoder, self._matcher = WordPoolingEncoder(transformer), Matcher()
        self.network = nn.ModuleDict({"words": self._word_encoder, "matcher": self._matcher})

    def select_training_pairs(self, pairs: Sequence[Record]) -> list[Record]:
        return [pair for pair in pairs if has_word_gap(pair["exemplar"])]

    def compute_loss(self, pairs: Sequence[Record]) -> Tensor:
        batch_sentences, texts = list[Sentence](), []
        for record in (record for pair in pairs for record in (pair["exemplar"], pair)):
            windows = get_windows(record)
            sentences = [window.sentence for window in windows]
            words, starts = featurize_sentences(EMPTY_VOCABULARY, sentences)
            batch_sentences += sentences
            texts.append((words, get_gap_span_indices(record, windows, words, starts)))
        states = self._create_encoder().compute_states(batch_sentences)
        return MatcherBatch.from_texts(texts).compute_loss(self._matcher, states)

    def create_model(self) -> LoadedModel:
        gap_model = TorchMatcherModel(self._create_encoder(), self._matcher, is_grammar_encoder=False)
        return build_loaded_model(Manifest(TRANSFORMER_MATCHER, TRANSFORMER_MATCHER, []), gap_model)

    def save(self, directory: Path, name: str, languages: list[str]) -> None:
        ids = torch.tensor(self._tokenizer.encode_exemplar_parts({"text": "a b c"}))
        inputs = {"ids": ids, "ends": torch.ones(3, 2, dtype=torch.int64)}
        export_encoder(self._word_encoder, directory / ENCODER_FILE, inputs, {"ids": [1], "ends": [0]})
        save_matcher(self._matcher, directory)
        self._tokenizer.save(directory)
        Manifest(name, TRANSFORMER_MATCHER, languages).save(directory)

    def _create_encoder(self) -> _TorchWordEncoder:
        """Return a new encoder, because an existing one has cached exemplar states from older weights."""
        return _TorchWordEncoder(self._word_encoder, self._tokenizer)
