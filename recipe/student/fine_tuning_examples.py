"""Fine-tuning data: each synthetic exercise after the encoder, with corpus sentences that the base matcher labels."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched, pairwise, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaptools.models.base import EncodedSentences
from gaptools.models.matcher import MatcherModel
from gaptools.models.windows import get_windows
from gaptools.models.word_features import MAX_SPAN_WORDS, WordFeatures, get_flat_span_index
from gaptools.records import Record
from recipe.corpora.decontamination import is_contaminated
from recipe.corpora.sampling import sample_sentences
from recipe.corpora.synthetic_exercises import load_training_exercises

SENTENCES_PER_LANGUAGE = 8000
BATCH_SENTENCES = 400
MAX_SEARCHED_BATCHES = 3
MIN_RETRIEVAL_PROBABILITY = 0.02
TARGET_RETRIEVED_COUNT = 60


class EncodedSentence(NamedTuple):
    """The encoder states and features of one sentence, with its soft gap labels."""

    states: NDArray[np.float32]
    words: WordFeatures
    probabilities: dict[int, float]
    """The gap probability by flat span index. A span that is absent has probability 0."""

    @property
    def gaps(self) -> list[int]:
        return [span for span, probability in self.probabilities.items() if probability > 0.5]


class FineTuningExample(NamedTuple):
    """An exercise, and corpus sentences labeled by the base matcher with the whole exercise as exemplar."""

    exercise: list[EncodedSentence]
    retrieved: list[EncodedSentence]
    """The corpus sentences with a span of at least `MIN_RETRIEVAL_PROBABILITY`."""
    negatives: list[EncodedSentence]


def build_fine_tuning_examples(
    model_directory: Path, data_directory: Path, langs: Sequence[str], evaluation_keys: frozenset[str]
) -> list[FineTuningExample]:
    """Return an example for each training exercise of `langs`, encoded by the model in `model_directory`.

    The corpus sentences come from `data_directory`, without those in `evaluation_keys`.
    """
    model, examples = MatcherModel(model_directory), list[FineTuningExample]()
    for lang in langs:
        sampled = sample_sentences(data_directory / "sentences", lang, SENTENCES_PER_LANGUAGE)
        texts = [text for text in sampled if not is_contaminated(text, lang, evaluation_keys)]
        examples += _generate_examples(model, load_training_exercises(lang, evaluation_keys), texts, lang)
    return examples


def _generate_examples(
    model: MatcherModel, exercises: Sequence[Record], texts: Sequence[str], lang: str
) -> Iterator[FineTuningExample]:
    rng = random.Random(0)
    sentences = [window.sentence for text in texts for window in get_windows({"text": text, "lang": lang})]
    encoded_batches = [model.encode_sentences(batch) for batch in batched(sentences, BATCH_SENTENCES, strict=False)]
    unlabeled_batches = [_split_sentences(batch.encoded) for batch in encoded_batches]
    for exercise in exercises:
        encoded, gaps = model.encode_gapped(exercise)
        example = FineTuningExample(_split_sentences(encoded), [], [])
        for gap in gaps:
            index = int(encoded.starts.searchsorted(gap // MAX_SPAN_WORDS, side="right")) - 1
            example.exercise[index].probabilities[gap - int(encoded.starts[index]) * MAX_SPAN_WORDS] = 1.0
        for batch_index in rng.sample(range(len(encoded_batches)), min(len(encoded_batches), MAX_SEARCHED_BATCHES)):
            probabilities: dict[int, dict[int, float]] = defaultdict(dict)
            for index, first, last, score in encoded_batches[batch_index].match(exercise, MIN_RETRIEVAL_PROBABILITY):
                probabilities[index][get_flat_span_index(first, last)] = score
            for index, sentence in enumerate(unlabeled_batches[batch_index]):
                if index in probabilities:
                    example.retrieved.append(sentence._replace(probabilities=probabilities[index]))
                else:
                    example.negatives.append(sentence)
            if len(example.retrieved) >= TARGET_RETRIEVED_COUNT:
                break
        yield example


def _split_sentences(encoded: EncodedSentences) -> list[EncodedSentence]:
    return [
        EncodedSentence(encoded.states[rows], WordFeatures._make(column[rows] for column in encoded.words), {})
        for rows in starmap(slice, pairwise(encoded.starts.tolist()))
    ]
