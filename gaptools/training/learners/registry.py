"""The learner for each value of `gf-train --arch`. The factories import torch lazily, to keep --help fast."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaptools.training.learner import Learner

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class LearnerFactory:
    from_encoder: Callable[[str], Learner]  # takes the name or directory of a Hugging Face encoder
    from_model: Callable[[Path], Learner] | None = None  # takes the model directory to adapt, if that is supported
    uses_negative_pairs: bool = True


def _create_fine_tuning_learner(model_directory: Path) -> Learner:
    from gaptools.training.learners.fine_tuning import FineTuningLearner

    return FineTuningLearner(model_directory)


def _create_transformer_matcher_learner(encoder_name: str) -> Learner:
    from gaptools.training.learners.transformer_matcher import TransformerMatcherLearner

    return TransformerMatcherLearner(encoder_name)


def _create_span_classifier_learner(arch: str, encoder_name: str) -> Learner:
    from gaptools.training.learners.span_classifier import SpanClassifierLearner

    return SpanClassifierLearner(arch, encoder_name)


LEARNERS = {
    "matcher": LearnerFactory(_create_transformer_matcher_learner, from_model=_create_fine_tuning_learner),
    "baseline": LearnerFactory(
        lambda name: _create_span_classifier_learner("baseline", name), uses_negative_pairs=False
    ),
    "paper": LearnerFactory(lambda name: _create_span_classifier_learner("paper", name)),
}
