"""Counts the matches in each document, for `--explain` and for the warning about texts that have hardly any."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from gaptools.errors import Notify
from gaptools.prediction.batching import TaskResult
from gaptools.records import get_source_id

MIN_WORDS_FOR_WARNING = 40  # a sentence or two often has no match
EXPECTED_WORDS_PER_MATCH = 150
MIN_EXPECTED_MATCHES = 3


def report_match_counts(results: Iterable[TaskResult], on_warning: Notify, explain: bool) -> Iterator[TaskResult]:
    """Yield `results`, and warn of each document with few matches. With `explain`, report every document's count."""
    for document, parts in groupby(results, key=lambda result: get_source_id(result.task.record) or "the text"):
        word_count, match_counts = 0, Counter[str]()
        for result in parts:
            word_count += result.word_count
            for exemplar, gaps in zip(result.task.exemplars, result.gaps, strict=True):
                match_counts[exemplar.name] += len(gaps)
            yield result
        expected_count = min(MIN_EXPECTED_MATCHES, word_count / EXPECTED_WORDS_PER_MATCH)
        for name, count in match_counts.items():
            message = f"{document}: {count or 'no'} match{'es' * (count != 1)} for {name}"
            if word_count >= MIN_WORDS_FOR_WARNING and count < expected_count:
                on_warning(f"{message}; another text may suit it better")
            elif explain:
                on_warning(message)
