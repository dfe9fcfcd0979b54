"""The stages of the recipe, in order."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import torch

from gaptools.cores import count_usable_cores
from gaptools.errors import GapToolsError
from gaptools.models.model_directory import Manifest
from gaptools.training.devices import resolve_device
from gaptools.training.matcher_files import load_matcher, save_matcher
from recipe.corpora.decontamination import load_evaluation_keys
from recipe.dataset.arrays import Dataset
from recipe.dataset.batches import BatchBuilder
from recipe.dataset.build import build_datasets
from recipe.dataset.vocabularies import ModelVocabularies
from recipe.grammar.config import LANGUAGES
from recipe.student.fine_tuning import fine_tune_matcher
from recipe.student.fine_tuning_examples import build_fine_tuning_examples
from recipe.student.network import Student
from recipe.student.onnx_export import export_model
from recipe.student.stages import compute_frozen_states, train_encoder, train_lemma_rules, train_matcher
from recipe.teacher.pseudo_labeling import label_corpora
from recipe.trainer import TrainingRun

MODEL_NAME = "gaptools-1"


@dataclass(frozen=True)
class BuildSettings:
    """The options of `python -m recipe`. The two shorter training stages take fixed fractions of these times."""

    langs: tuple[str, ...] = LANGUAGES
    encoder: str = "FacebookAI/xlm-roberta-base"
    grammar_minutes: float = 24.0
    matching_minutes: float = 24.0


def build_model(data_directory: Path, work_directory: Path, output_directory: Path, settings: BuildSettings) -> None:
    """Train a model on `data_directory` and write it to `output_directory`, resuming from `work_directory`."""
    evaluation_keys = load_evaluation_keys(data_directory / "eval")
    device, process_count, langs = resolve_device(None).type, count_usable_cores(), settings.langs

    def create_run(name: str, minutes: float) -> TrainingRun:
        return TrainingRun(work_directory / name, minutes, device, process_count)

    work_directory.mkdir(parents=True, exist_ok=True)
    dataset_path, paradigms_path = work_directory / "dataset.npz", work_directory / "paradigms.npz"
    if not dataset_path.exists():
        label_corpora(data_directory, work_directory, langs, evaluation_keys, settings.encoder, device)
        dataset, paradigms = build_datasets(data_directory, work_directory, langs, evaluation_keys, process_count)
        paradigms.save(paradigms_path)
        dataset.save(dataset_path)
    dataset, paradigms = Dataset.load(dataset_path), Dataset.load(paradigms_path)
    if set(dataset.list_languages()) != set(langs):
        raise GapToolsError(
            f"{dataset_path} has the languages {', '.join(dataset.list_languages())}, not {', '.join(langs)}; "
            "use another work directory"
        )

    torch.set_num_threads(1)  # training forks, and torch's thread pool is not fork-safe
    torch.manual_seed(0)
    vocabularies = ModelVocabularies.from_datasets(dataset, paradigms)
    student = Student(vocabularies)
    builder, paradigm_builder = BatchBuilder(dataset, vocabularies), BatchBuilder(paradigms, vocabularies)
    train_encoder(student, builder, create_run("encoder", settings.grammar_minutes))
    states = compute_frozen_states(student, builder, device)
    train_matcher(student, builder, states, create_run("matcher", settings.matching_minutes))
    sources = [(builder, states), (paradigm_builder, compute_frozen_states(student, paradigm_builder, device))]
    train_lemma_rules(student, sources, create_run("lemma-rules", settings.grammar_minutes / 6))

    base_directory = work_directory / "base-model"
    export_model(student, vocabularies, builder, Manifest(MODEL_NAME, "matcher", list(langs)), base_directory)
    examples = build_fine_tuning_examples(base_directory, data_directory, langs, evaluation_keys)
    matcher = load_matcher(base_directory)
    fine_tune_matcher(matcher, examples, create_run("fine-tuning", settings.matching_minutes / 3))
    shutil.copytree(base_directory, output_directory, dirs_exist_ok=True)
    save_matcher(matcher.cpu(), output_directory)
