"""Whole-word fillers from a masked language model.

A word of k subwords stands in k masks, which are filled from right to left: its probability is the product of k
conditional ones. Endings come first since a few of them serve most words, and one pass then ranks every stem.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaptools.bundles.language_models.base import TOP_FILLERS, Fillers, GapContext, LogProbabilities, round_log
from gaptools.bundles.language_models.subwords import Choices, Ids, SubwordVocabulary, get_placement
from gaptools.bundles.language_models.torch_backend import MaskedNetwork, Query
from gaptools.text.tokenizer import casefold_word

_BEAM_WIDTH = 6
_STEMS_PER_ENDING = 12
_MIN_ENDING_PROBABILITY = 1e-3
_MIN_WORD_PROBABILITY = 1e-5
_FIRST_LENGTHS = (2, 3, 4)


class _Hypothesis(NamedTuple):
    """A word whose last subwords are known, with `masks` still to fill before them."""

    masks: int
    ending: Ids
    probability: float


class MaskedModel:
    def __init__(self, network: MaskedNetwork) -> None:
        self._network = network
        self._subwords = SubwordVocabulary(
            network.tokenizer, network.mask, max_context_length=network.max_subwords // 3
        )
        self._encode_context = lru_cache(maxsize=1024)(self._subwords.encode_context)
        self._max_word_subwords = network.max_subwords // 4

    def predict_fillers(self, gap_contexts: Sequence[GapContext]) -> list[Fillers]:
        short: dict[int, Fillers] = {}
        for index, row in self._network.predict(
            [self._build_query(gap_context, 1, ()) for gap_context in gap_contexts]
        ):
            # Twice the list's length leaves room for the case variants that merge.
            top = _select_top_subwords(
                row, self._subwords.get_word_starts(get_placement(gap_contexts[index])), 2 * TOP_FILLERS
            )
            spellings = self._subwords.spellings
            short[index] = Fillers.from_probabilities((spellings[subword], probability) for subword, probability in top)
        return [
            short[index] if own is None else short[index].merge({casefold_word(gap_contexts[index].word): own})
            for index, own in enumerate(self.score_compound_fillers(gap_contexts))
        ]

    def score_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[float | None]:
        requested: defaultdict[Query, list[tuple[int, int]]] = defaultdict(list)
        for index, gap_context in enumerate(gap_contexts):
            ids = self._subwords.encode_word(gap_context.word, get_placement(gap_context))
            is_short = len(ids) == 1 and self._subwords.spellings.get(ids[0]) == casefold_word(gap_context.word)
            if not is_short and len(ids) <= self._max_word_subwords:
                for position, subword in enumerate(ids):
                    requested[self._build_query(gap_context, position + 1, ids[position + 1 :])].append(
                        (index, subword)
                    )
        factors: defaultdict[int, list[float]] = defaultdict(list)
        readers = list(requested.values())
        for query_index, row in self._network.predict(list(requested)):
            for index, subword in readers[query_index]:
                factors[index].append(float(row[subword]))
        # Sorted, since rows arrive in an order that depends on the batch.
        return [round_log(math.prod(sorted(factors[i]))) if i in factors else None for i in range(len(gap_contexts))]

    def search_compound_fillers(self, gap_contexts: Sequence[GapContext]) -> list[LogProbabilities]:
        """Search the common lengths together, then one subword more for as long as the longest yields a word."""
        found: list[defaultdict[str, float]] = [defaultdict(float) for _ in gap_contexts]
        searching: Iterable[int] = range(len(gap_contexts))
        lengths: Sequence[int] = _FIRST_LENGTHS
        while searching and lengths[-1] <= self._max_word_subwords:
            beams = {index: [_Hypothesis(length, (), 1.0) for length in lengths] for index in searching}
            words = sorted(self._search(gap_contexts, beams))
            for index, word, _, probability in words:
                found[index][word] += probability
            searching = {index for index, _, length, _ in words if length == lengths[-1]}
            lengths = [lengths[-1] + 1]
        return [{word: round_log(probability) for word, probability in words.items()} for words in found]

    def find_similar_words(self, word: str) -> dict[str, float]:
        return {}

    def _search(
        self, gap_contexts: Sequence[GapContext], beams: dict[int, list[_Hypothesis]]
    ) -> Iterator[tuple[int, str, int, float]]:
        """Run a beam search in all gaps at once. Yield a gap's index, a word, its subword count and its probability."""
        while steps := [(index, hypothesis) for index, beam in beams.items() for hypothesis in beam]:
            extended: defaultdict[int, list[_Hypothesis]] = defaultdict(list)
            queries = [
                self._build_query(gap_contexts[index], hypothesis.masks, hypothesis.ending)
                for index, hypothesis in steps
            ]
            for query_index, row in self._network.predict(queries):
                index, hypothesis = steps[query_index]
                for longer in self._extend(gap_contexts[index], hypothesis, row):
                    if longer.masks:
                        extended[index].append(longer)
                    elif word := self._subwords.decode_word(longer.ending, get_placement(gap_contexts[index])):
                        yield index, word, len(longer.ending), longer.probability
            beams = {
                index: heapq.nlargest(_BEAM_WIDTH, beam, lambda hypothesis: (hypothesis.probability, hypothesis))
                for index, beam in extended.items()
            }

    def _extend(
        self, gap_context: GapContext, hypothesis: _Hypothesis, row: NDArray[np.float32]
    ) -> Iterator[_Hypothesis]:
        if hypothesis.masks == 1:
            choices, count, min_probability = (
                self._subwords.get_stems(get_placement(gap_context)),
                _STEMS_PER_ENDING,
                _MIN_WORD_PROBABILITY,
            )
        else:
            choices = self._subwords.middles if hypothesis.ending else self._subwords.endings
            count, min_probability = _BEAM_WIDTH, _MIN_ENDING_PROBABILITY
        for subword, probability in _select_top_subwords(row, choices, count):
            if (joint := hypothesis.probability * probability) >= min_probability:
                yield _Hypothesis(hypothesis.masks - 1, (subword, *hypothesis.ending), joint)

    def _build_query(self, gap_context: GapContext, masks: int, ending: Ids) -> Query:
        left, right = self._encode_context(gap_context)
        return Query(left + (self._subwords.mask,) * masks + ending + right, len(left) + masks - 1)


def _select_top_subwords(row: NDArray[np.float32], choices: Choices, count: int) -> Iterator[tuple[int, float]]:
    if len(choices) > count:
        choices = np.sort(choices[np.argpartition(row[choices], -count)[-count:]])
    return zip(choices.tolist(), row[choices].tolist(), strict=True)
