"""The interface between prediction and a gap model of any architecture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gaptools.models.word_features import Integers, WordFeatures
from gaptools.records import Record
from gaptools.text.tokenizer import normalize_typography

MAX_SENTENCE_WORDS = 64

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Sentence:
    """At most `MAX_SENTENCE_WORDS` words, as offsets into `text`. A longer sentence is split into windows."""

    text: str
    words: list[tuple[int, int]]
    lang: str | None

    def get_normalized_words(self, first: int, last: int) -> list[str]:
        """Return the words with indices `first` to `last`, inclusive, lowercased and with normalized typography."""
        return [
            normalize_typography(self.text[start:end]).lower() for start, end in self.words[max(first, 0) : last + 1]
        ]


class ScoredSpan(NamedTuple):
    """The words with indices `first` to `last`, inclusive, of the sentence with index `sentence`."""

    sentence: int
    first: int
    last: int
    score: float


class EncodedSentences(NamedTuple):
    """The concatenated words of some sentences, with one encoder state per word."""

    states: Floats
    words: WordFeatures
    starts: Integers  # the offset of each sentence, followed by the total word count

    def get_graph_inputs(self, prefix: str) -> dict[str, np.ndarray]:
        """Return the arrays by their ONNX input names, each name preceded by `prefix`."""
        return {
            f"{prefix}states": self.states,
            f"{prefix}keys": self.words.keys,
            f"{prefix}open": self.words.candidate_mask,
        }


class EncodedBatch(Protocol):
    """Encoded sentences, which can be matched against any number of exemplars."""

    @property
    def grammar_states(self) -> EncodedSentences | None:
        """The states, if the tagger can reuse them. None if `LoadedModel.grammar_model` has another encoder."""
        ...

    def match(self, exemplar: Record, threshold: float) -> list[ScoredSpan]:
        """Return every span whose score for `exemplar` is at least `threshold`. The spans may overlap."""
        ...


class GapModel(Protocol):
    def encode_sentences(self, sentences: Sequence[Sentence]) -> EncodedBatch:
        """Encode `sentences`. The scores of a sentence must not depend on the others in the batch."""
        ...
