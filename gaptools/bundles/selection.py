"""Selects a bundle's sentences greedily (Meyer et al. 2016, equation 1), or by one of the paper's two controls."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gaptools.bundles.candidates import Candidate
from gaptools.bundles.disambiguation import DisambiguationResult, DisambiguationScorer
from gaptools.bundles.language_models.base import GapContext
from gaptools.bundles.sentence_filters import find_letter_runs
from gaptools.bundles.settings import DEFAULT_SIZE, Strategy

FINALIST_COUNT = 4
# With similar words to rule out, `maximize` minimizes a risk: the sum of a term for D and one for each margin.
D_RISK_WEIGHT = 0.5
REPEATED_NEIGHBOR_PENALTY = 0.5


class Thresholds(NamedTuple):
    """What a clear bundle must reach.

    Attributes:
        d: The minimum D.
        margin: The minimum margin against every similar word.
        short_d: The minimum D of a bundle with fewer than `DEFAULT_SIZE` sentences, if that is higher.
    """

    d: float
    margin: float = -math.inf
    short_d: float = -math.inf

    def get_min_d(self, sentence_count: int) -> float:
        return max(self.d, self.short_d) if sentence_count < DEFAULT_SIZE else self.d

    def is_clear(self, result: DisambiguationResult) -> bool:
        return result.d >= self.get_min_d(result.sentence_count) and result.min_margin >= self.margin


@dataclass(frozen=True)
class SentenceSelector:
    strategy: Strategy
    scorer: DisambiguationScorer
    thresholds: Thresholds

    def is_clear(self, bundle: Sequence[Candidate]) -> bool:
        return self.thresholds.is_clear(self.scorer.score_bundle([candidate.context for candidate in bundle]))

    def extend(
        self, bundle: Sequence[Candidate], pool: Sequence[Candidate], size: int, min_size: int, rng: random.Random
    ) -> list[Candidate]:
        """Return `bundle` with sentences of `pool` added, until it has `size`, or has `min_size` and is clear."""
        bundle, remaining = list(bundle), [candidate for candidate in pool if candidate not in bundle]
        while remaining and len(bundle) < size and not (len(bundle) >= min_size and self.is_clear(bundle)):
            selected = rng.choice(remaining) if self.strategy == "random" else self._select_next(bundle, remaining)
            bundle.append(selected)
            remaining.remove(selected)
        return bundle

    def _select_next(self, bundle: list[Candidate], pool: list[Candidate]) -> Candidate:
        contexts = [candidate.context for candidate in bundle]
        bounds = self.scorer.compute_upper_bounds(contexts, [candidate.context for candidate in pool])
        ranked = sorted(zip(bounds, pool, strict=True), key=lambda pair: (pair[0], pair[1].context), reverse=True)
        if self.strategy == "minimize":
            return ranked[-1][1]
        if self.scorer.compute_margins(contexts):
            return min(ranked, key=lambda pair: self._compute_log_risk([*contexts, pair[1].context], pair[0]))[1]
        # Compound rivals are expensive to find, so stop at the first candidate whose upper bound cannot win.
        best, max_d = ranked[0][1], -math.inf
        for bound, candidate in ranked[:FINALIST_COUNT]:
            if bound > max_d and (d := self.scorer.score_bundle([*contexts, candidate.context]).d) > max_d:
                best, max_d = candidate, d
        return best

    def _compute_log_risk(self, contexts: list[GapContext], d: float) -> float:
        """A sentence with the same word beside its gap as an earlier one repeats a construction, which is penalized."""
        margins = self.scorer.compute_margins(contexts).values()
        risk = math.exp(-D_RISK_WEIGHT * d) + sum(math.exp(-margin) for margin in margins)
        *earlier, neighbors = map(_get_neighbors, contexts)
        return math.log(risk) + REPEATED_NEIGHBOR_PENALTY * sum(len(neighbors & other) for other in earlier)


def _get_neighbors(context: GapContext) -> set[tuple[str, str]]:
    return {
        *(("before", word) for word in find_letter_runs(context.before.lower())[-1:]),
        *(("after", word) for word in find_letter_runs(context.after.lower())[:1]),
    }
