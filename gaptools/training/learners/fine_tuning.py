"""Adapts a trained matcher to a user's exercises. The encoder is frozen, so this takes minutes on a CPU."""

import shutil
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gaptools.models.base import EncodedSentences
from gaptools.models.matcher import MatcherModel
from gaptools.models.model_directory import ENCODER_FILE, Manifest, ModelError
from gaptools.models.registry import LoadedModel, build_loaded_model
from gaptools.models.tagger import LABELS_FILE, TAGGER_GRAPH
from gaptools.models.windows import GappedText, get_windows, has_word_gap
from gaptools.models.word_features import VOCABULARY_FILE
from gaptools.records import Record
from gaptools.training.learner import Hyperparameters, get_device
from gaptools.training.learners.collation import MatcherBatch
from gaptools.training.learners.torch_matcher import TorchMatcherModel
from gaptools.training.matcher_files import load_matcher, save_matcher
from gaptools.training.networks.matcher import Matcher

FROZEN_FILES = (ENCODER_FILE, VOCABULARY_FILE, TAGGER_GRAPH, LABELS_FILE)
FALSE_NEGATIVE_THRESHOLD = 0.2
DISTILLATION_WEIGHT = 2.0

_EncodedText = tuple[EncodedSentences, list[int]]  # with the flat span indices of the gaps


class FineTuningLearner:
    """Trains the matcher of the model in `base_directory`."""

    defaults = Hyperparameters(epochs=4, batch_size=16, learning_rate=2e-4)

    def __init__(self, base_directory: Path) -> None:
        self._base_directory, self._manifest = base_directory, Manifest.load(base_directory)
        for filename in FROZEN_FILES:
            if not (base_directory / filename).is_file():
                raise ModelError(base_directory, f"{filename} is missing")
        self._base_model = MatcherModel(base_directory)
        self.network: Matcher = load_matcher(base_directory)
        self.network.reader.requires_grad_(False)
        self._teacher = deepcopy(self.network).requires_grad_(False).eval()
        self._encode_cached = lru_cache(maxsize=20_000)(lambda text: self._base_model.encode_gapped(text.to_record()))

    def _encode(self, record: Record) -> _EncodedText:
        return self._encode_cached(GappedText.from_record(record))

    def select_training_pairs(self, pairs: Sequence[Record]) -> list[Record]:
        """Drop false negatives: if all exercises have one topic, the "negative" inputs contain matching spans."""
        return [pair for pair in pairs if has_word_gap(pair["exemplar"]) and not self._is_false_negative(pair)]

    def _is_false_negative(self, pair: Record) -> bool:
        if not pair.get("negative"):
            return False
        batch = self._base_model.encode_sentences([window.sentence for window in get_windows(pair)])
        return bool(batch.match(pair["exemplar"], FALSE_NEGATIVE_THRESHOLD))

    def compute_loss(self, pairs: Sequence[Record]) -> Tensor:
        """Return the supervised loss on `pairs`, plus `DISTILLATION_WEIGHT` times a distillation loss.

        The latter pairs exemplar i with input i + 1 and uses the probabilities of the frozen base matcher as targets,
        to limit catastrophic forgetting of the topics that the user's exercises lack.
        """
        self._teacher.to(get_device(self.network))
        exemplars = [self._encode(pair["exemplar"]) for pair in pairs]
        inputs = [self._encode(pair) for pair in pairs]
        batch, states = self._build_batch(exemplars, inputs)
        shifted_batch, shifted_states = self._build_batch(exemplars, inputs[1:] + inputs[:1])
        distillation_loss = shifted_batch.compute_distillation_loss(self.network, self._teacher, shifted_states)
        return batch.compute_loss(self.network, states) + DISTILLATION_WEIGHT * distillation_loss

    def _build_batch(self, exemplars: list[_EncodedText], inputs: list[_EncodedText]) -> tuple[MatcherBatch, Tensor]:
        texts = [text for pair in zip(exemplars, inputs, strict=True) for text in pair]
        states = torch.from_numpy(np.concatenate([encoded.states for encoded, _ in texts]))
        batch = MatcherBatch.from_texts([(encoded.words, gaps) for encoded, gaps in texts])
        return batch, states.to(get_device(self.network))

    def create_model(self) -> LoadedModel:
        gap_model = TorchMatcherModel(self._base_model, self.network, is_grammar_encoder=True)
        manifest = replace(self._manifest, languages=[])
        return build_loaded_model(manifest, gap_model, self._base_model, self._base_directory)

    def save(self, directory: Path, name: str, languages: list[str]) -> None:
        for filename in FROZEN_FILES:
            shutil.copyfile(self._base_directory / filename, directory / filename)
        save_matcher(self.network, directory)
        all_languages = list(dict.fromkeys(self._manifest.languages + languages))
        replace(self._manifest, name=name, languages=all_languages).save(directory)
