"""Builds the bundles of one target from its sampled sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gaptools.bundles.candidates import Candidate, Sample, Sampler
from gaptools.bundles.disambiguation import DisambiguationResult, DisambiguationScorer
from gaptools.bundles.language_models.loader import (
    LanguageModelLoader,
    ModelFamily,
    get_default_model,
    get_model_family,
)
from gaptools.bundles.schema import Bundle
from gaptools.bundles.selection import SentenceSelector, Thresholds
from gaptools.bundles.settings import BundleSettings
from gaptools.errors import Notify
from gaptools.records import Gap, create_rng, make_gap, shift_gap
from gaptools.text.suitability import MIN_WORDS


class ModelDefaults(NamedTuple):
    thresholds: Thresholds
    candidate_count: int


# docs/bundles.md gives the evidence for the thresholds.
MODEL_DEFAULTS: dict[ModelFamily, ModelDefaults] = {
    "builtin": ModelDefaults(Thresholds(0.0, margin=1.0, short_d=5.0), 120),
    "masked": ModelDefaults(Thresholds(5.0), 40),
    "ngram": ModelDefaults(Thresholds(1.0), 40),
}


class BundleBuilder:
    """Takes sentences from `sampler`, and from `fallback_sampler` where those leave a bundle short or unclear."""

    def __init__(self, sampler: Sampler, fallback_sampler: Sampler, settings: BundleSettings, notify: Notify) -> None:
        self._sampler = sampler
        self._fallback_sampler = fallback_sampler
        self._settings = settings
        self._loader = LanguageModelLoader(settings.device, settings.cache, notify)

    def build(self, target: str, openers: Sequence[Candidate], on_error: Notify) -> Iterator[Bundle]:
        """Yield the bundles of `target`, the first of which start with `openers`. Shortfalls go to `on_error`."""
        settings = self._settings
        sample, own, fallback = self._sample(target, openers)
        if len(own) + len(fallback) + bool(openers) < settings.required_size:
            on_error(self._describe_shortage(sample, f"a bundle needs {settings.required_size - bool(openers)}"))
            return
        lm = settings.lm or get_default_model(sample.lang)
        thresholds = MODEL_DEFAULTS[get_model_family(lm)].thresholds
        if settings.threshold is not None:
            thresholds = Thresholds(settings.threshold)
        selector = SentenceSelector(
            settings.strategy, DisambiguationScorer(self._loader.open(lm), settings.one_piece), thresholds
        )
        count = max(settings.count, len(openers))
        can_open_from_base = len(own) + len(fallback) >= settings.required_size
        first_sentences = [*openers, *(own + fallback if can_open_from_base else ())][:count]
        used = list(first_sentences)
        for number, first in enumerate(first_sentences, 1):
            selected = self._select(selector, first, own, fallback, used)
            results = selector.scorer.score_prefixes([candidate.context for candidate in selected])
            is_clear = thresholds.is_clear(results[-1])
            if not is_clear and len(selected) < settings.max_size:
                on_error(self._describe_shortage(sample, f"{len(selected)} leave its bundle ambiguous"))
            elif not is_clear and settings.strategy == "maximize" and not settings.keep_ambiguous:
                name = f"bundle {number} for" if count > 1 else "the bundle for"
                on_error(f"left out {name} {target!r}: {_describe_ambiguity(results[-1], thresholds, lm)}")
            else:
                used += selected
                yield self._build_record(sample, number, selected, results, lm, is_clear)
        if len(first_sentences) < count:
            on_error(self._describe_shortage(sample, f"that made {len(first_sentences)} of {count} bundles"))

    def _sample(self, target: str, openers: Sequence[Candidate]) -> tuple[Sample, list[Candidate], list[Candidate]]:
        """Return a summary of both bases, the candidates of the main one, and those of the fallback."""
        settings = self._settings
        own = self._sampler.sample(target, openers)
        fallback = self._fallback_sampler.sample(
            own.target, [*openers, *own.candidates], own.lang if own.candidates else None
        )
        summary = (own if own.candidates or not fallback.candidates else fallback)._replace(
            candidates=own.candidates + fallback.candidates, sentence_count=own.sentence_count + fallback.sentence_count
        )
        default_count = MODEL_DEFAULTS[get_model_family(settings.lm or get_default_model(summary.lang))].candidate_count
        limit = max(settings.candidates or default_count, settings.max_size * settings.count)
        return summary, own.candidates[:limit], fallback.candidates[:limit]

    def _select(
        self,
        selector: SentenceSelector,
        first: Candidate,
        own: list[Candidate],
        fallback: list[Candidate],
        used: list[Candidate],
    ) -> list[Candidate]:
        """Return the first acceptable bundle, preferring the main base and sentences that are not yet `used`."""
        settings, size = self._settings, self._settings.max_size
        pools = [([c for c in own if c not in used], [c for c in fallback if c not in used]), (own, fallback)]
        if sum(map(len, pools[0])) < size - 1 or len(used) == 1:
            del pools[0]
        for own_pool, fallback_pool in pools:
            rng = create_rng(settings.seed, *first.context)
            own_part = selector.extend([first], own_pool, size, settings.min_size or size, rng)
            for own_count in range(len(own_part), 0, -1) if fallback_pool else [len(own_part)]:
                selected = selector.extend(own_part[:own_count], fallback_pool, size, settings.min_size or size, rng)
                if settings.strategy != "maximize" or selector.is_clear(selected):
                    return selected
        return selected

    def _build_record(
        self,
        sample: Sample,
        number: int,
        selected: list[Candidate],
        results: list[DisambiguationResult],
        lm: str,
        is_clear: bool,
    ) -> Bundle:
        text = ""
        gaps: list[Gap] = []
        for candidate in selected:
            gaps.append(shift_gap(make_gap(candidate.sentence, candidate.start, candidate.end), len(text)))
            text += f"{candidate.sentence}\n"
        bundle: Bundle = {
            "id": f"{sample.target}-{self._settings.strategy}-{number}",
            "kind": "bundle",
            "target": sample.target,
            "strategy": self._settings.strategy,
            "text": text.removesuffix("\n"),
            "gaps": gaps,
            "lm": lm,
            "disambiguation": [round(result.d, 2) for result in results],
            "rivals": [{"word": word, "d": round(lead, 2)} for word, lead in results[-1].rivals],
            "ambiguous": not is_clear,
            "sources": [candidate.source for candidate in selected],
        }
        if sample.lang:
            bundle["lang"] = sample.lang
        return bundle

    def _describe_shortage(self, sample: Sample, consequence: str) -> str:
        if not sample.sentence_count:
            return f"no sentence holds {sample.target!r}; check its spelling, or add more text"
        return (
            f"too few sentences for {sample.target!r}: {len(sample.candidates)} of the {sample.sentence_count} that "
            f"hold it are fit for a class (complete, distinct, inoffensive, of {MIN_WORDS} to "
            f"{self._settings.max_words} words), and {consequence}; more text would help, such as with --fill-from"
        )


def _describe_ambiguity(result: DisambiguationResult, thresholds: Thresholds, lm: str) -> str:
    min_d = thresholds.get_min_d(result.sentence_count)
    if result.d >= min_d:
        rival = min(result.margins, key=result.margins.__getitem__)
        cause = f"{rival!r} may fit its gaps too, since no sentence rules it out"
    else:
        rival = f"{result.rivals[0][0]!r} may fit its gaps too" if result.rivals else "it is ambiguous"
        cause = f"{rival} (D is {result.d:.1f}, and a clear bundle has {min_d:g})"
    unlisted = "" if result.is_target_listed else f", and {lm} never proposes the word itself"
    return f"{cause}{unlisted}; more text would help, or a larger --size; --keep-ambiguous keeps it"
