"""Measures how ambiguous a bundle is, and finds the rivals of its target."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

from gaptools.bundles.language_models.base import (
    Fillers,
    GapContext,
    LanguageModel,
    compute_disambiguation,
    compute_joint_evidence,
)
from gaptools.text.tokenizer import casefold_word

RESCORED_RIVAL_COUNT = 6
REPORTED_RIVAL_COUNT = 3


class DisambiguationResult(NamedTuple):
    """The scores of one bundle.

    Attributes:
        d: The disambiguation level D.
        rivals: The closest rivals, each with the target's lead over it.
        is_target_listed: Whether the model proposes the target in any gap.
        margins: The result of `DisambiguationScorer.compute_margins`.
        sentence_count: The size of the bundle.
    """

    d: float
    rivals: list[tuple[str, float]]
    is_target_listed: bool
    margins: dict[str, float]
    sentence_count: int

    @property
    def min_margin(self) -> float:
        return min(self.margins.values(), default=math.inf)


class DisambiguationScorer:
    """Scores bundles with `model`. With `one_piece`, it does not search for compound rivals."""

    def __init__(self, model: LanguageModel, one_piece: bool = False) -> None:
        self._model = model
        self._one_piece = one_piece

    def score_bundle(self, bundle: Sequence[GapContext]) -> DisambiguationResult:
        target = casefold_word(bundle[0].word)
        gaps = self._model.predict_fillers(bundle)
        evidence = compute_joint_evidence(gaps if self._one_piece else self._add_compound_rivals(bundle, gaps, target))
        rivals = heapq.nlargest(
            REPORTED_RIVAL_COUNT, (word for word in evidence if word != target), evidence.__getitem__
        )
        leads = [(word, evidence.get(target, 0.0) - evidence[word]) for word in rivals]
        d = compute_disambiguation(evidence, target)
        return DisambiguationResult(d, leads, target in evidence, self.compute_margins(bundle), len(bundle))

    def score_prefixes(self, bundle: Sequence[GapContext]) -> list[DisambiguationResult]:
        """Return the result after each sentence of `bundle`."""
        # The whole bundle is scored first, so that the model gets all of its gaps in one batch.
        return [self.score_bundle(bundle[:size]) for size in range(len(bundle), 0, -1)][::-1]

    def compute_margins(self, bundle: Sequence[GapContext]) -> dict[str, float]:
        """Return, for each word that resembles the target, how strongly the best sentence of `bundle` rules it out.

        A frequent word leads its rarer synonym in every sentence, so D grows although both fit. The margin is the
        target's largest lead in a single sentence, minus the lead that its higher frequency explains.
        """
        target, gaps = casefold_word(bundle[0].word), self._model.predict_fillers(bundle)
        return {
            word: max(gap.words[target] - gap.words[word] for gap in gaps) - max(0.0, rarity)
            for word, rarity in self._model.find_similar_words(target).items()
        }

    def compute_upper_bounds(self, bundle: Sequence[GapContext], candidates: Sequence[GapContext]) -> list[float]:
        """Return D of `bundle` with each of `candidates` added, without compound rivals, which could only lower it."""
        target = casefold_word(bundle[0].word)
        evidence = compute_joint_evidence(self._model.predict_fillers(bundle))
        target_evidence = evidence.pop(target, 0.0)
        max_rival_evidence = max(evidence.values(), default=0.0)
        bounds = []
        for added in map(Fillers.compute_evidence, self._model.predict_fillers(candidates)):
            total = target_evidence + added.pop(target, 0.0)
            bounds.append(
                total - max([max_rival_evidence, *(evidence.get(word, 0.0) + value for word, value in added.items())])
            )
        return bounds

    def _add_compound_rivals(self, bundle: Sequence[GapContext], gaps: list[Fillers], target: str) -> list[Fillers]:
        """Pool the compound fillers of all gaps, then score the strongest in the gaps whose search missed them."""
        found = [
            {word: value for word, value in words.items() if word != target}
            for words in self._model.search_compound_fillers(bundle)
        ]
        if not any(found):
            return gaps
        estimates = compute_joint_evidence(gap.merge(words) for gap, words in zip(gaps, found, strict=True))
        pooled = dict.fromkeys(word for words in found for word in words)
        strongest = heapq.nlargest(RESCORED_RIVAL_COUNT, pooled, estimates.__getitem__)
        missed = [(index, word) for index, words in enumerate(found) for word in strongest if word not in words]
        scores = self._model.score_compound_fillers([_replace_word(bundle[index], word) for index, word in missed])
        for (index, word), score in zip(missed, scores, strict=True):
            if score is not None:
                found[index][word] = score
        return [gap.merge(words) for gap, words in zip(gaps, found, strict=True)]


def _replace_word(gap_context: GapContext, word: str) -> GapContext:
    """Return `gap_context` with `word` in its gap, capitalized like the word that it replaces."""
    return gap_context._replace(word=word.capitalize() if gap_context.word[0].isupper() else word)
