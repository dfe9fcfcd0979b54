"""Parses the words to hide, and the first sentences that a teacher gives for them."""

import re
from collections.abc import Iterable, Sequence

from gaptools.bundles import sentence_filters
from gaptools.bundles.candidates import Candidate
from gaptools.bundles.language_models.base import GapContext
from gaptools.errors import InputError, UsageError
from gaptools.text.markup import parse_markup
from gaptools.text.normalization import normalize_text
from gaptools.text.tokenizer import casefold_word, find_token_spans, is_word

MAX_TARGET_WORDS = 4

_SEPARATORS = re.compile(r"[,;\t]")
_NOT_WORDS = re.compile(r"#.*|^```.*|^sep=.$")
_DECORATION = re.compile(r"""^(?:\d+[.)]|[-*•])\s+|^["“«*]+\s*|\s*["”»*.]+$""")


def parse_word_list(text: str) -> list[str]:
    """Return the entries of `text`, separated by lines, commas, semicolons or tabs, without bullets and comments."""
    lines = (_NOT_WORDS.sub("", line) for line in text.splitlines())
    cells = (normalize_text(cell).strip() for line in lines for cell in _SEPARATORS.split(line))
    entries = (_DECORATION.sub("", cell).strip() for cell in cells)
    return [entry for entry in entries if entry]


def is_valid_target(target: str) -> bool:
    """Return whether `target` is a word, or a phrase of at most `MAX_TARGET_WORDS` words."""
    tokens = [target[start:end] for start, end in find_token_spans(target)]
    return 0 < len(target.split()) <= MAX_TARGET_WORDS and bool(tokens) and is_word(tokens[0]) and is_word(tokens[-1])


def deduplicate_targets(words: Iterable[str]) -> list[str]:
    """Return the first spelling of each of `words` that differ in more than case, typography and spacing."""
    first_spellings: dict[str, str] = {}
    for word in (" ".join(word.split()) for word in words):
        first_spellings.setdefault(casefold_word(word), word)
    return list(first_spellings.values())


def parse_first_sentence(marked: str, targets: Sequence[str]) -> Candidate:
    """Parse the sentence `marked`, which has its word in [[ ]] or contains exactly one of `targets`."""
    try:
        sentence, gaps = parse_markup(" ".join(re.split(r"\s*\n\s*", marked.strip())))
    except InputError as error:
        raise UsageError(f"in the first sentence {marked!r}: {error}") from None
    spans = [(gap["start"], gap["end"]) for gap in gaps] or [
        found[0] for target in targets if (found := sentence_filters.find_occurrences(sentence, casefold_word(target)))
    ]
    if len(spans) != 1:
        raise UsageError(f"mark the one word to hide in {marked!r}, as in 'We [[make]] tea.'")
    word = sentence[slice(*spans[0])]
    found = sentence_filters.find_occurrences(sentence, casefold_word(word))
    if spans[0] not in found:
        raise UsageError(f"the gap in {marked!r} must be one whole word or a phrase of whole words")
    if len(found) > 1:
        raise UsageError(f"{word!r} occurs twice in {marked!r}, which would give it away")
    return Candidate(sentence, *spans[0], GapContext.from_span(sentence, *spans[0]))
