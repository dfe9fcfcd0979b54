"""Draws a seeded sample of each target's sentences, in one pass over a base of any size."""

import hashlib
import re
import unicodedata
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from gaptools.bundles import sentence_filters
from gaptools.bundles.language_models.base import GapContext
from gaptools.records import Record, Source, get_language_code
from gaptools.text.language_detection import guess_language
from gaptools.text.segments import extract_segment
from gaptools.text.sentence_splitter import find_sentence_spans
from gaptools.text.suitability import is_suitable
from gaptools.text.tokenizer import TYPOGRAPHY_REPLACEMENTS, casefold_word

_OVERSAMPLING_FACTOR = 3  # near-duplicates are dropped after sampling
_CASE_OVERRIDE_RATIO = 10
_LETTERS = re.compile(r"[^\W_]+")


class Candidate(NamedTuple):
    """A sentence that hides `sentence[start:end]`. `source` is None for a sentence that the teacher typed."""

    sentence: str
    start: int
    end: int
    context: GapContext
    source: Source | None = None


class Sample(NamedTuple):
    target: str  # as the base spells it inside a sentence, such as "Haus" for "haus"
    lang: str | None
    candidates: list[Candidate]  # in seeded order, with no near-duplicates
    sentence_count: int  # of all sentences that contain the target, suitable or not


@dataclass
class _Reservoir:
    """The sentences with the lowest hashes, which are a uniform sample whatever the order of the base."""

    seen_count: int = 0
    entries: list[tuple[bytes, Candidate]] = field(default_factory=list)


class _Usage(NamedTuple):
    lang: str | None
    is_capitalized: bool | None  # None at the start of a sentence


class Sampler:
    """Keeps up to `limit` sentences of at most `max_words` words for each of `targets`. `lang` overrides the base's."""

    def __init__(self, targets: Iterable[str], limit: int, max_words: int, seed: int, lang: str | None) -> None:
        self._limit, self._max_words, self._seed, self._lang = limit, max_words, seed, lang
        self._reservoirs: dict[str, defaultdict[_Usage, _Reservoir]] = {
            casefold_word(target): defaultdict(_Reservoir) for target in targets
        }
        self._targets_by_key: defaultdict[str, list[str]] = defaultdict(list)
        for target in self._reservoirs:
            self._targets_by_key[max(_find_keys(target), key=len)].append(target)

    def read(self, record: Record) -> None:
        """Add the sentences of `record` to the samples."""
        text = record["text"]
        if self._targets_by_key.keys().isdisjoint(_find_keys(text)):
            return
        lang = self._lang or get_language_code(record)
        for start, end in find_sentence_spans(text, lang):
            for key in self._targets_by_key.keys() & _find_keys(text[start:end]):
                for target in self._targets_by_key[key]:
                    self._add_sentence(target, record, start, end, lang)

    def _add_sentence(self, target: str, record: Record, start: int, end: int, lang: str | None) -> None:
        sentence = record["text"][start:end]
        if not (spans := sentence_filters.find_occurrences(sentence, target, lang)):
            return
        context = GapContext.from_span(sentence, *spans[0])
        is_capitalized = None if sentence_filters.is_sentence_initial(context) else context.word[0].isupper()
        reservoir = self._reservoirs[target][_Usage(lang, is_capitalized)]
        reservoir.seen_count += 1
        entries, capacity = reservoir.entries, _OVERSAMPLING_FACTOR * self._limit
        rank = hashlib.blake2b("\0".join((str(self._seed), *context)).encode(), digest_size=8).digest()
        if (len(entries) == capacity and rank >= entries[-1][0]) or any(rank == other for other, _ in entries):
            return
        if is_suitable(sentence, lang, self._max_words, target.split()) and not sentence_filters.contains_target(
            context, lang
        ):
            source = extract_segment({**record, "gaps": [], "gold": []}, start, end)["source"]
            insort(entries, (rank, Candidate(sentence, *spans[0], context, source)), key=lambda entry: entry[0])
            del entries[capacity:]

    def sample(self, target: str, excluded: Iterable[Candidate] = (), lang: str | None = None) -> Sample:
        """Return the sentences of `target` that resemble none of `excluded`, in `lang` or else in its main language.

        All have the target in one capitalization, so that "new" is not taken from "New York".
        """
        reservoirs = self._reservoirs[casefold_word(target)]
        language_counts: Counter[str | None] = Counter()
        for usage, reservoir in reservoirs.items():
            if usage.lang:
                language_counts[usage.lang] += reservoir.seen_count
        lang = lang or min(language_counts, key=lambda code: (-language_counts[code], code), default=None)
        usages = {usage: reservoir for usage, reservoir in reservoirs.items() if usage.lang in (lang, None)}
        case_counts: Counter[bool | None] = Counter()
        for usage, reservoir in usages.items():
            case_counts[usage.is_capitalized] += reservoir.seen_count
        is_capitalized = target[0].isupper()
        if case_counts[not is_capitalized] > _CASE_OVERRIDE_RATIO * case_counts[is_capitalized]:
            is_capitalized = not is_capitalized
        entries = [
            entry
            for usage, reservoir in usages.items()
            if usage.is_capitalized in (is_capitalized, None)
            for entry in reservoir.entries
        ]
        ranked = [candidate for _, candidate in sorted(entries, key=lambda entry: entry[0])]
        candidates = list(islice(_remove_near_duplicates(ranked, excluded), self._limit))
        spellings = Counter(
            candidate.sentence[candidate.start : candidate.end]
            for candidate in ranked
            if not sentence_filters.is_sentence_initial(candidate.context)
        )
        return Sample(
            max(spellings, key=spellings.__getitem__, default=target),
            lang or guess_language(" ".join(candidate.sentence for candidate in (*excluded, *candidates))),
            candidates,
            case_counts.total(),
        )


def _find_keys(text: str) -> list[str]:
    """Return the letter runs of `text` for a fast prefilter. Spellings that case-fold alike have the same runs."""
    if not text.isascii():
        text = text.lower()
        for character, replacement in TYPOGRAPHY_REPLACEMENTS.items():  # str.translate is slow on long non-ASCII text
            text = text.replace(character, replacement)
        text = unicodedata.normalize("NFKC", text)
    return _LETTERS.findall(text.lower())


def _remove_near_duplicates(candidates: list[Candidate], excluded: Iterable[Candidate]) -> Iterator[Candidate]:
    seen = [sentence_filters.get_trigrams(candidate.context) for candidate in excluded]
    for candidate in candidates:
        trigrams = sentence_filters.get_trigrams(candidate.context)
        if not any(sentence_filters.is_near_duplicate(trigrams, other) for other in seen):
            seen.append(trigrams)
            yield candidate
