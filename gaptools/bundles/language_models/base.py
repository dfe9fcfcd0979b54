"""The interface to the language models that score bundles, and the paper's measure of ambiguity."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from gaptools.text.tokenizer import normalize_typography

TOP_FILLERS = 1000
_MIN_PROBABILITY = 1e-18
_SPACES = re.compile(r"\s+")


class GapContext(NamedTuple):
    """A sentence, split around the `word` or phrase that its gap hides."""

    before: str
    word: str
    after: str

    @classmethod
    def from_span(cls, sentence: str, start: int, end: int) -> GapContext:
        """Return the context of `sentence[start:end]`, with normalized typography and spaces."""
        before, after = (_SPACES.sub(" ", normalize_typography(part)) for part in (sentence[:start], sentence[end:]))
        return cls(before.lstrip(), normalize_typography(sentence[start:end]), after.rstrip())


LogProbabilities = dict[str, float]
"""Natural logs, by case-folded word."""


class Fillers(NamedTuple):
    """The most probable fillers of one gap. `floor` is the log probability of the last one that is listed."""

    words: LogProbabilities
    floor: float

    @classmethod
    def from_probabilities(cls, variants: Iterable[tuple[str, float]]) -> Fillers:
        """Sum the probabilities in `variants` for each case-folded word, and keep the top `TOP_FILLERS`."""
        merged: defaultdict[str, float] = defaultdict(float)
        for word, probability in variants:
            merged[word] += probability
        top = sorted(merged, key=merged.__getitem__, reverse=True)[:TOP_FILLERS]
        words = {word: round_log(merged[word]) for word in top}
        return cls(words, min(words.values(), default=0.0))

    def merge(self, more: LogProbabilities) -> Fillers:
        """Return these fillers with the probabilities in `more` added."""
        words = dict(self.words)
        for word, value in more.items():
            words[word] = round_log(math.exp(value) + math.exp(words.get(word, -math.inf)))
        return Fillers(words, self.floor)

    def compute_evidence(self) -> dict[str, float]:
        """Return each word's log odds against an unlisted word, with `floor` added to all (additive smoothing)."""
        return {word: math.log1p(math.exp(value - self.floor)) for word, value in self.words.items()}


def round_log(probability: float) -> float:
    """Return the log of `probability`, rounded as in the cache, so that fresh and cached runs agree."""
    return round(math.log(max(probability, _MIN_PROBABILITY)), 3)


class LanguageModel(Protocol):
    """A compound filler is one that is not a single entry of the model's vocabulary."""

    def predict_fillers(self, gap_contexts: Sequence[GapContext]) -> list[Fillers]:
        """Return the most probable vocabulary entries for each gap, and its own word if that is compound."""

    def search_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[LogProbabilities]:
        """Return the compound fillers that a bounded search finds for each gap."""

    def score_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[float | None]:
        """Return the log probability of each gap's own word if it is compound, and otherwise None."""

    def find_similar_words(self, word: str) -> dict[str, float]:
        """Return words that may be synonyms of `word`, each with the natural log of how much rarer it is.

        `predict_fillers` lists them in every gap on `word`. A model that has no word vectors returns none.
        """


def compute_joint_evidence(gaps: Iterable[Fillers]) -> dict[str, float]:
    """Return the unnormalized log of the product of the distributions of `gaps` (Wojatzki et al. 2016)."""
    total: defaultdict[str, float] = defaultdict(float)
    for gap in gaps:
        for word, value in gap.compute_evidence().items():
            total[word] += value
    return dict(total)


def compute_disambiguation(evidence: dict[str, float], target: str) -> float:
    """D(b) = log P(target) - log max P(any other word) (Meyer et al. 2016, section 2)."""
    return evidence.get(target, 0.0) - max((value for word, value in evidence.items() if word != target), default=0.0)
