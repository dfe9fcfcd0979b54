"""The architectures that a manifest can name, and `load_model`, which loads a model directory of any of them.

To add an architecture, implement `base.GapModel`, add it to `ARCHITECTURES`, and register its learner in
`training.learners.registry`. The loaders import lazily, so that only models over an encoder require `tokenizers`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gaptools.models.base import GapModel
from gaptools.models.matcher import MatcherModel
from gaptools.models.model_directory import SHIPPED_MODEL_DIRECTORY, TRANSFORMER_MATCHER, Manifest, ModelError


@dataclass(frozen=True)
class Architecture:
    load: Callable[[Path], GapModel]
    uses_constraints: bool = False  # whether prediction applies `ExemplarConstraints` and drops outlier gaps
    needs_exemplar: bool = True


@dataclass(frozen=True)
class LoadedModel:
    manifest: Manifest
    gap_model: GapModel
    grammar_model: MatcherModel  # its states are the input of the tagger, from which hints are derived
    grammar_directory: Path  # contains the files of `grammar_model` and of the tagger
    uses_constraints: bool
    needs_exemplar: bool


@cache
def _load_shipped_model() -> MatcherModel:
    return MatcherModel(SHIPPED_MODEL_DIRECTORY)


def _load_transformer_matcher(model_directory: Path) -> GapModel:
    from gaptools.models.transformer_matcher import TransformerMatcherModel

    return TransformerMatcherModel(model_directory)


def _load_span_classifier(model_directory: Path, uses_exemplar: bool) -> GapModel:
    from gaptools.models.span_classifier import SpanClassifierModel

    return SpanClassifierModel(model_directory, uses_exemplar)


# Models over a Hugging Face encoder are not post-processed, so that they are comparable with published results.
ARCHITECTURES = {
    "matcher": Architecture(MatcherModel, uses_constraints=True),
    TRANSFORMER_MATCHER: Architecture(_load_transformer_matcher),
    "baseline": Architecture(lambda directory: _load_span_classifier(directory, False), needs_exemplar=False),
    "paper": Architecture(lambda directory: _load_span_classifier(directory, True)),
}


def load_model(model_directory: Path | None = None) -> LoadedModel:
    """Load the model in `model_directory`, or the shipped model for None. Raises `ModelError` if it is invalid.

    A model without a tagger of its own uses the shipped model as its grammar model.
    """
    model_directory = model_directory or SHIPPED_MODEL_DIRECTORY
    manifest = Manifest.load(model_directory)
    if manifest.arch not in ARCHITECTURES:
        raise ModelError(model_directory, f"{manifest.arch!r} is not a known architecture")
    gap_model = ARCHITECTURES[manifest.arch].load(model_directory)
    if isinstance(gap_model, MatcherModel):
        return build_loaded_model(manifest, gap_model, gap_model, model_directory)
    return build_loaded_model(manifest, gap_model)


def build_loaded_model(
    manifest: Manifest,
    gap_model: GapModel,
    grammar_model: MatcherModel | None = None,
    grammar_directory: Path = SHIPPED_MODEL_DIRECTORY,
) -> LoadedModel:
    """Combine `gap_model`, of the architecture in `manifest`, with `grammar_model` (by default the shipped model)."""
    architecture = ARCHITECTURES[manifest.arch]
    return LoadedModel(
        manifest,
        gap_model,
        grammar_model or _load_shipped_model(),
        grammar_directory,
        architecture.uses_constraints,
        architecture.needs_exemplar,
    )
