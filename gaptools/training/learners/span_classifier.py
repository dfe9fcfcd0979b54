"""Trains the baseline and the example-aware model of Bitew et al. (2023)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from gaptools.models.base import ScoredSpan, Sentence
from gaptools.models.model_directory import ENCODER_FILE, Manifest
from gaptools.models.registry import ARCHITECTURES, LoadedModel, build_loaded_model
from gaptools.models.span_classifier import SCORER_FILE, build_scored_spans
from gaptools.models.subword_tokenizer import Passage
from gaptools.models.windows import find_overlapping_words, get_windows, group_gaps_by_window
from gaptools.records import Record
from gaptools.training.learner import Hyperparameters
from gaptools.training.networks.span_classifier import ExemplarParts, SpanClassifierNetwork
from gaptools.training.networks.transformer_encoder import export_encoder, load_encoder
from gaptools.training.onnx_export import export_graph

EVALUATION_BATCH_SIZE = 64  # in passages


class SpanClassifierLearner:
    """Trains `arch`, which is "baseline" or "paper", over the encoder with the Hub name or directory `encoder_name`."""

    defaults = Hyperparameters(epochs=30, batch_size=16, learning_rate=2e-5)  # section 4.2

    def __init__(self, arch: str, encoder_name: str) -> None:
        transformer, self._tokenizer = load_encoder(encoder_name)
        self._arch = arch
        self._uses_exemplar = ARCHITECTURES[arch].needs_exemplar
        self.network = SpanClassifierNetwork(transformer)

    def select_training_pairs(self, pairs: Sequence[Record]) -> list[Record]:
        """Without the exemplar, a negative pair would teach the baseline that its sentence has no gaps."""
        return [pair for pair in pairs if self._uses_exemplar or not pair.get("negative")]

    def compute_loss(self, pairs: Sequence[Record]) -> Tensor:
        passages, pair_indices, labels = list[Passage](), list[int](), list[bool]()
        for pair_index, pair in enumerate(pairs):
            windows = get_windows(pair)
            for window, gaps in zip(windows, group_gaps_by_window(windows, pair.get("gaps", ())), strict=True):
                gold_spans = {find_overlapping_words(window.sentence.words, gap) for gap in gaps}
                for passage in self._tokenizer.build_passages(window.sentence, window.core):
                    passages.append(passage)
                    pair_indices.append(pair_index)
                    labels += [span in gold_spans for span in passage.word_spans]
        if not labels:  # every word exceeds the maximum span length
            return torch.zeros(())
        logits = self.network(passages, pair_indices, [self.tokenize_exemplar(pair["exemplar"]) for pair in pairs])
        return binary_cross_entropy_with_logits(logits, logits.new_tensor(labels))

    def tokenize_exemplar(self, exemplar: Record) -> ExemplarParts:
        """Return the subword ids of the parts of `exemplar`, or no parts for the baseline."""
        return self._tokenizer.encode_exemplar_parts(exemplar) if self._uses_exemplar else []

    def create_model(self) -> LoadedModel:
        return build_loaded_model(Manifest(self._arch, self._arch, []), self)

    def encode_sentences(self, sentences: Sequence[Sentence]) -> _TorchBatch:
        """Implement `GapModel` with the current weights."""
        passages = [
            (sentence_index, passage)
            for sentence_index, sentence in enumerate(sentences)
            for passage in self._tokenizer.build_passages(sentence)
        ]
        return _TorchBatch(self, passages)

    def save(self, directory: Path, name: str, languages: list[str]) -> None:
        size = self.network.encoder.hidden_size
        ids = torch.tensor(self._tokenizer.encode_exemplar_parts({"text": "a b c"}))
        export_encoder(self.network.encoder, directory / ENCODER_FILE, {"ids": ids}, {"ids": [1]})
        export_graph(
            self.network.scorer,
            directory / SCORER_FILE,
            {"states": torch.zeros(5, size), "spans": torch.zeros(3, 2).long(), "exemplar": torch.zeros(size)},
            ["probabilities"],
            {"states": [0], "spans": [0]},
        )
        self._tokenizer.save(directory)
        Manifest(name, self._arch, languages).save(directory)


@dataclass(frozen=True)
class _TorchBatch:
    """An `EncodedBatch` that encodes its passages together with the exemplar, as training does."""

    learner: SpanClassifierLearner
    passages: list[tuple[int, Passage]]  # each with its sentence index
    grammar_states: None = None

    @torch.no_grad()
    def match(self, exemplar: Record, threshold: float) -> list[ScoredSpan]:
        exemplar_parts, spans = self.learner.tokenize_exemplar(exemplar), []
        for batch in batched(self.passages, EVALUATION_BATCH_SIZE, strict=False):
            passages = [passage for _, passage in batch]
            logits = self.learner.network(passages, [0] * len(passages), [exemplar_parts])
            scores = logits.sigmoid().cpu().split([len(passage.word_spans) for passage in passages])
            for (sentence_index, passage), probabilities in zip(batch, scores, strict=True):
                spans += build_scored_spans(sentence_index, passage, probabilities.numpy(), threshold)
        return spans
