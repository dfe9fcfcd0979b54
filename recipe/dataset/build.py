"""Construction of the student's datasets from the pseudo-labeled sentences and the synthetic exercises."""

import gc
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from gaptools.errors import GapToolsError
from gaptools.models.windows import find_covered_words, get_windows
from gaptools.records import Record
from gaptools.text.tokenizer import normalize_typography
from recipe.corpora.decontamination import is_contaminated
from recipe.corpora.schema import Word, get_pseudo_label_path, load_sentences
from recipe.corpora.synthetic_exercises import load_training_exercises
from recipe.dataset.annotator import AnnotatedSentence, RuleAnnotator
from recipe.dataset.arrays import SYNTHETIC_SUFFIX, Dataset
from recipe.dataset.augmentation import augment_sentences
from recipe.dataset.paradigms import generate_paradigm_sentences
from recipe.grammar.spans import LabeledSpan


def build_datasets(
    data_directory: Path,
    work_directory: Path,
    langs: Sequence[str],
    evaluation_keys: frozenset[str],
    process_count: int,
) -> tuple[Dataset, Dataset]:
    """Return the main dataset and the verb paradigm dataset of `langs`, without the sentences in `evaluation_keys`.

    The pseudo-labels come from `work_directory` and the lexicons from `data_directory`. Up to `process_count` languages
    are processed in parallel, each in a new process, which releases its memory on exit.
    """
    build = partial(_build_language_datasets, data_directory, work_directory, evaluation_keys)
    try:
        with ProcessPoolExecutor(
            process_count, get_context("spawn"), initializer=gc.disable, max_tasks_per_child=1
        ) as pool:
            main_parts, paradigm_parts = zip(*pool.map(build, langs), strict=True)
    except BrokenProcessPool as error:
        raise GapToolsError("a dataset worker exited unexpectedly, possibly because it ran out of memory") from error
    synthetic_parts = [
        Dataset.from_sentences(
            lang + SYNTHETIC_SUFFIX, _convert_exercises(load_training_exercises(lang, evaluation_keys))
        )
        for lang in langs
    ]
    return Dataset.concatenate([*main_parts, *synthetic_parts]), Dataset.concatenate(paradigm_parts)


def _build_language_datasets(
    data_directory: Path, work_directory: Path, evaluation_keys: frozenset[str], lang: str
) -> tuple[Dataset, Dataset]:
    labeled = load_sentences(get_pseudo_label_path(work_directory, lang))
    # The saved labels may be older than some of the evaluation data.
    sentences = [sentence for sentence in labeled if not is_contaminated(sentence.text, lang, evaluation_keys)]
    annotator, rng = RuleAnnotator(lang, data_directory, sentences), random.Random(0)
    main = Dataset.from_sentences(lang, augment_sentences(annotator, sentences, rng))
    paradigms = generate_paradigm_sentences(annotator.lexicon, [sentence.words for sentence in sentences], rng)
    return main, Dataset.from_sentences(lang, paradigms)


def _convert_exercises(exercises: list[Record]) -> Iterator[AnnotatedSentence]:
    """Yield the sentences of `exercises`, untagged, with one span that identifies the exercise and one for each gap."""
    for exercise_index, exercise in enumerate(exercises):
        for window in get_windows(exercise):
            texts = [normalize_typography(exercise["text"][start:end]) for start, end in window.sentence.words]
            gaps = [
                LabeledSpan(*bounds, (f"gap={exercise_index}",))
                for bounds in find_covered_words(window, exercise["gaps"])
            ]
            words = [Word(index, text, text.lower()) for index, text in enumerate(texts)]
            yield AnnotatedSentence(words, [LabeledSpan(0, 0, (f"exercise={exercise_index}",)), *gaps])
