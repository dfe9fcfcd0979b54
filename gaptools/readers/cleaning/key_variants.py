"""Expands the notations for alternative answers in a key, such as "allé(e)" and "doesn't (does not) eat"."""

import re
from itertools import product, takewhile

from gaptools.errors import InputError
from gaptools.readers.cleaning.terms import TERMS, compile_lazily

PADDING = ' \xa0\u202f.,;:!?¿¡…«»“”"|–—-'

_MAX_OPTIONAL_PARTS = 4
_APOSTROPHES = "'’"
_PARENTHESIS = compile_lazily(rf"\s\((?P<disjunction>{TERMS.disjunctions}\s)?(?P<content>[^()]++)\)")
_SEPARATOR = compile_lazily(rf"(\s?/\s?|\s{TERMS.disjunctions}\s)")
_SLASHED_ENDING = compile_lazily(rf"(?<=[^\W\d_]{{2}})(?=[/·.])(?:{TERMS.slashed_endings})(?![\w'’])")
_OPTIONAL_PART = compile_lazily(rf"(?<=[\w)])\(-?({TERMS.optional_endings}|\w(?=\)\w))\)")
_REPLACED_ENDING = compile_lazily(TERMS.replaced_endings)
_IRREGULAR_ENDING = compile_lazily(rf"[\w)]\(|\w{{3}}/(?:-\w|{TERMS.irregular_endings}\b)")
_VARIANT_ENDINGS = compile_lazily(TERMS.variant_endings)


class AmbiguousEntryError(InputError):
    """The entry `text` of an answer key has no certain reading, for `reason`."""

    def __init__(self, text: str, reason: str) -> None:
        super().__init__(
            f'the answer key entry "{text[:80]}" {reason}; write only the answer, with any alternatives in full, '
            'as in "has gone / went"'
        )


def rewrite_parenthesized_variants(text: str) -> str:
    """Replace each parenthesis in `text` that holds an alternative, as in "is ('s)", by "or" and its content."""

    def rewrite(match: re.Match[str]) -> str:
        before, content = text[max(0, match.start() - 80) : match.start()].split(), match["content"].split()
        if not (before and content):
            return match[0]
        is_contracted_phrase = before[-1] == content[-1] and any(mark in text for mark in _APOSTROPHES)
        is_variant = any(are_variants(before[-count:], content) for count in (1, 2))
        is_alternative = match["disjunction"] or is_variant or (is_contracted_phrase and len(content) > 1)
        return f" or {match['content']}" if is_alternative else match[0]

    return _PARENTHESIS.sub(rewrite, text)


def are_variants(first: list[str], second: list[str]) -> bool:
    """Return whether the word lists `first` and `second` differ only in agreement, spelling or contraction."""
    for short, full in ((first, second), (second, first)):
        is_contraction = len(short) == 1 and len(full) <= 2 and any(mark in short[0] for mark in _APOSTROPHES)
        if is_contraction and short[0][-1] == full[-1][-1] and short[0][0] in full[0][0] + _APOSTROPHES:
            return True
    texts = sorted((" ".join(first), " ".join(second)))
    length = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(*texts, strict=False))))
    return length > 1 and _VARIANT_ENDINGS.fullmatch(f"{texts[0][length - 1 :]}/{texts[1][length:]}") is not None


def expand_variants(text: str, is_suffix: bool) -> list[str]:
    """Return each answer that `text` denotes. `is_suffix` says that `text` lists only endings, as in "-er/-e"."""
    normalized = text if is_suffix else _SLASHED_ENDING.sub(_parenthesize_ending, text)
    first, *parts = _SEPARATOR.split(normalized)
    answers = [first.split()]
    for separator, part in zip(parts[::2], parts[1::2], strict=True):
        previous, words = answers[-1], part.split()
        if not (previous and words) or previous[0] == words[0] or previous[-1] == words[-1]:
            answers.append(words)
        elif counts := _find_variant_word_counts(previous, words):
            answers = [answer + words[counts[1] :] for answer in answers] + [previous[: -counts[0]] + words]
        elif separator == "/" and len(previous) != len(words):
            raise AmbiguousEntryError(text, "does not show which words the slash applies to")
        else:
            answers.append(words)
    expanded = [form.strip(PADDING) for words in answers for form in _expand_optional_parts(" ".join(words))]
    if not is_suffix and any(map(_IRREGULAR_ENDING.search, [_OPTIONAL_PART.sub("", normalized), *expanded])):
        raise AmbiguousEntryError(text, "abbreviates an alternative")
    return list(dict.fromkeys(filter(None, expanded))) or [text]


def _parenthesize_ending(match: re.Match[str]) -> str:
    """Return "(e)(s)" for "/e/s" and "(e)s" for "·e·s"."""
    first, *others = re.findall(r"\w+", match[0])
    return f"({first})" + "".join(f"({other})" if match[0][0] == "/" else other for other in others)


def _find_variant_word_counts(left: list[str], right: list[str]) -> tuple[int, int] | None:
    """Return how many words at the end of `left` and at the start of `right` are variants of each other."""
    counts = ((1, 1), (1, 2), (2, 1))
    return next(((end, start) for end, start in counts if are_variants(left[-end:], right[:start])), None)


def _expand_optional_parts(text: str) -> list[str]:
    """Return `text` with each combination of its optional parts: "partis" and "parties" for "parti(e)s"."""
    parts = _OPTIONAL_PART.split(text, maxsplit=_MAX_OPTIONAL_PARTS)
    forms: list[str] = []
    for selection in product(*(("", f"({part})") for part in parts[1::2])):
        parts[1::2] = selection
        forms.append(_OPTIONAL_PART.sub(r"\1", _REPLACED_ENDING.sub("", "".join(parts))))
    return forms
