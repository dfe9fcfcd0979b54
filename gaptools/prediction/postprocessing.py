"""Post-processes span scores with constraints inferred from the exemplar.

The parts of a discontinuous verb share one score, and spans that split a multiword expression are removed.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from gaptools.lang.grammar import Grammar
from gaptools.models.base import ScoredSpan
from gaptools.models.tagger import AnalyzedGap, TaggedText, TaggedWord
from gaptools.prediction.annotation.annotator import resolve_language
from gaptools.prediction.annotation.verb_groups import find_verb_groups, is_particle
from gaptools.prediction.expressions import is_partial_expression

MIN_VERB_PART_SCORE = 0.1  # the minimum score of a span that may still become a gap as part of a verb


@dataclass(frozen=True)
class ExemplarConstraints:
    """How an exemplar segments its gaps. The default values change no span."""

    preserves_expressions: bool = False
    gaps_auxiliary_and_verb: bool = False  # [hat] … [gekauft], [Do] you [play]
    gaps_verb_and_particle: bool = False  # [steht] … [auf]
    targets_particles: bool = False

    @classmethod
    def from_exemplar(cls, text: TaggedText, gaps: Sequence[AnalyzedGap]) -> ExemplarConstraints:
        """Infer the constraints from an exemplar's tagged `text` and its `gaps`."""
        spans = [ScoredSpan(*gap.span, 1.0) for gap in gaps]
        tenses, particles = _count_verb_segmentations(text, spans)
        # The ratios tolerate one omitted gap or one mistagged word.
        return cls(
            preserves_expressions=not any(_is_partial_expression(text, span) for span in spans),
            gaps_auxiliary_and_verb=tenses["separate"] > 2 * tenses["partial"],
            gaps_verb_and_particle=particles["separate"] > 2 * particles["partial"],
            targets_particles=particles.total() > 4 * tenses.total(),
        )

    @property
    def _joins_verbs(self) -> bool:
        return self.gaps_auxiliary_and_verb or self.gaps_verb_and_particle

    def get_min_score(self, threshold: float) -> float:
        """Return the minimum score of the spans that `apply_constraints` needs at `threshold`."""
        return min(threshold, MIN_VERB_PART_SCORE) if self._joins_verbs else threshold

    def apply_constraints(self, text: TaggedText, spans: Sequence[ScoredSpan], threshold: float) -> list[ScoredSpan]:
        """Return the gaps that reach `threshold`, given non-overlapping `spans` of `text` in reading order."""
        if self._joins_verbs:
            matched_sentences = {span.sentence for span in spans if span.score >= threshold}
            sentences = _group_by_sentence(text, [span for span in spans if span.sentence in matched_sentences])
            spans = [
                span
                for words, sentence_spans in sentences
                for span in self._unify_verb_scores(words, sentence_spans, _get_grammar(text, sentence_spans))
            ]
        gaps = (span for span in spans if span.score >= threshold)
        return [gap for gap in gaps if not (self.preserves_expressions and _is_partial_expression(text, gap))]

    def _unify_verb_scores(
        self, words: list[TaggedWord], spans: list[ScoredSpan], grammar: Grammar
    ) -> list[ScoredSpan]:
        """Give all parts of each verb in `words` one score, so that either all are gaps or none is."""
        scores = {span[:3]: span.score for span in spans}
        for verb in find_verb_groups(words, grammar):
            covering, has_particle = _find_covering_spans(verb, spans), is_particle(words[verb[-1]])
            if not covering or not (self.gaps_verb_and_particle if has_particle else self.gaps_auxiliary_and_verb):
                continue
            parts = list(
                dict.fromkeys(covering.get(index) or ScoredSpan(spans[0].sentence, index, index, 0.0) for index in verb)
            )
            if not has_particle:
                score = _average_odds([part.score for part in parts])
            elif self.targets_particles:
                score = max(part.score for part in parts)
            else:  # the topic is a tense or a mood, which the particle does not mark
                score = parts[0].score
            scores |= {part[:3]: score for part in parts}
        return sorted(ScoredSpan(*position, score) for position, score in scores.items())


def _get_grammar(text: TaggedText, sentence_spans: Sequence[ScoredSpan]) -> Grammar:
    return resolve_language(text.sentences[sentence_spans[0].sentence]).grammar


def _is_partial_expression(text: TaggedText, span: ScoredSpan) -> bool:
    return is_partial_expression(text.sentences[span.sentence], span.first, span.last)


def _count_verb_segmentations(text: TaggedText, gaps: Sequence[ScoredSpan]) -> tuple[Counter[str], Counter[str]]:
    """Count "partial", "separate" and "single" gapping, for verbs without a particle and for verbs with one."""
    counts = Counter[str](), Counter[str]()
    for words, spans in _group_by_sentence(text, gaps):
        for verb in find_verb_groups(words, _get_grammar(text, spans)):
            if covering := _find_covering_spans(verb, spans):
                segmentation = "separate" if len(set(covering.values())) > 1 else "single"
                counts[is_particle(words[verb[-1]])][segmentation if len(covering) == len(verb) else "partial"] += 1
    return counts


def _group_by_sentence(
    text: TaggedText, spans: Sequence[ScoredSpan]
) -> Iterator[tuple[list[TaggedWord], list[ScoredSpan]]]:
    groups = {index: list(group) for index, group in groupby(spans, attrgetter("sentence"))}
    tagged = text.get_words([(index, 0, len(text.sentences[index].words) - 1) for index in groups])
    return zip(tagged, groups.values(), strict=True)


def _find_covering_spans(verb: Sequence[int], spans: Sequence[ScoredSpan]) -> dict[int, ScoredSpan]:
    return {index: span for index in verb for span in spans if span.first <= index <= span.last}


def _average_odds(scores: Sequence[float]) -> float:
    """Return the probability whose odds are the geometric mean of the odds of `scores`."""
    positive, negative = (
        math.prod(factors) ** (1 / len(scores)) for factors in (scores, [1 - score for score in scores])
    )
    return positive and positive / (positive + negative)
