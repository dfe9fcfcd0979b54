"""Builds bundles from a sentence base and a list of targets."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import cast

from gaptools.bundles.builder import MODEL_DEFAULTS, BundleBuilder
from gaptools.bundles.candidates import Candidate, Sampler
from gaptools.bundles.schema import Bundle
from gaptools.bundles.sentence_filters import is_sentence_initial
from gaptools.bundles.settings import BundleSettings
from gaptools.bundles.suggestions import WordFrequencies
from gaptools.bundles.targets import MAX_TARGET_WORDS, deduplicate_targets, is_valid_target, parse_first_sentence
from gaptools.errors import Notify, UsageError
from gaptools.records import Record, format_line, parse_json, validate, validate_not_bundle
from gaptools.text.tokenizer import casefold_word

_ATTEMPTS_PER_SUGGESTION = 4


def build_bundles(
    base: Iterable[Record],
    words: Sequence[str] = (),
    settings: BundleSettings = BundleSettings(),  # noqa: B008 (frozen)
    *,
    first: Sequence[str] = (),
    suggest: int = 0,
    fill_from: Iterable[Record] = (),
    notify: Notify = lambda message: None,
    fail: Notify = warnings.warn,
    progress: Callable[[Sequence[str]], Iterable[str]] = iter,
) -> Iterator[Bundle]:
    """Yield bundles as gf-bundle does. Each base is read once.

    Args:
        base: The records to take sentences from.
        words: The words and phrases to hide.
        settings: The other options.
        first: Sentences that each start a bundle, with their word in [[ ]].
        suggest: The number of further words to select from `base`.
        fill_from: A second base, for the bundles that `base` leaves short or ambiguous.
        notify: Receives warnings.
        fail: Receives the reason why a word gave fewer bundles than were requested.
        progress: Wraps the list of targets, to show progress.
    """
    typed_targets = deduplicate_targets([words] if isinstance(words, str) else words)
    openers = [parse_first_sentence(sentence, typed_targets) for sentence in first]
    targets = deduplicate_targets(chain(typed_targets, map(_get_marked_word, openers)))
    if not targets and not suggest:
        raise UsageError("name the words to hide, or give --words, --first or --suggest")
    for target in targets:
        if not is_valid_target(target):
            fail(f"{target!r} is neither a word nor a phrase of at most {MAX_TARGET_WORDS} words")
    targets = list(filter(is_valid_target, targets))
    sampler, suggestions = _read_base(_validate_records(base), targets, suggest, settings)
    fallback_sampler = _sample(_validate_records(fill_from), [*targets, *suggestions], settings)
    builder = BundleBuilder(sampler, fallback_sampler, settings, notify)
    for target in progress(targets):
        own_openers = [opener for opener in openers if casefold_word(opener.context.word) == casefold_word(target)]
        yield from builder.build(target, own_openers, fail)
    # A suggestion that gives no bundle is not an error, since the next one replaces it.
    attempts = (list(builder.build(word, [], on_error=lambda message: None)) for word in progress(suggestions))
    supported_count = 0
    for bundles in islice(filter(None, attempts), suggest):
        supported_count += 1
        yield from bundles
    if supported_count < suggest:
        fail(f"the base supports {supported_count} of the {suggest} words asked for; more text would help")


def _get_marked_word(opener: Candidate) -> str:
    return opener.context.word.lower() if is_sentence_initial(opener.context) else opener.context.word


def _validate_records(records: Iterable[Record]) -> Iterator[Record]:
    return (validate_not_bundle(validate(record)) for record in records)


def _sample(records: Iterable[Record], targets: Sequence[str], settings: BundleSettings) -> Sampler:
    candidate_count = settings.candidates or max(defaults.candidate_count for defaults in MODEL_DEFAULTS.values())
    limit = max(candidate_count, settings.max_size * settings.count)
    sampler = Sampler(targets, limit, settings.max_words, settings.seed, settings.language)
    for record in records:
        sampler.read(record)
    return sampler


def _read_base(
    base: Iterable[Record], targets: list[str], suggest: int, settings: BundleSettings
) -> tuple[Sampler, list[str]]:
    """Return the samples and the suggestions. Those need word counts first, so `base` is then spooled to a file."""
    if not suggest:
        return _sample(base, targets, settings), []
    frequencies = WordFrequencies(settings.language)
    with TemporaryFile() as spool:
        for record in base:
            frequencies.read(record)
            spool.write(format_line(record))
        ranked = deduplicate_targets(chain(targets, frequencies.rank_suggestions(settings.max_size, settings.seed)))
        words = ranked[: len(targets) + _ATTEMPTS_PER_SUGGESTION * (suggest + 2)]
        spool.seek(0)
        return _sample((cast(Record, parse_json(line)) for line in spool), words, settings), words[len(targets) :]
