"""Finds sentence boundaries in one pass, which looks a bounded distance around each final punctuation mark."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from gaptools.lang.abbreviations import AbbreviationRules, get_abbreviation_rules
from gaptools.text.normalization import LINE_BREAK_CHARACTERS

Span = tuple[int, int]

_LINE = re.compile(rf"\S(?:[^{LINE_BREAK_CHARACTERS}]*\S)?")
_ITEM = re.compile(r"(?<!\S)(?:[•⁃]\s?)?(\d{1,3}|[a-z])(\.?\)|\.)(?=\s+\S)")
# French sets a space before its closing guillemet; in German, » against a word opens.
_CLOSER = r"""["'’”“‘»«›)\]_*]|\s{1,2}[»”›](?![\w¿¡])|\[\d{1,3}\]"""
_ENDING = re.compile(rf"([.!?…][.!?…]*+)((?:{_CLOSER})*+)(\s*+)")
_NEXT_WORD = re.compile(r"""[\s"'‘“„«»‹(\[¿¡—–―\-_*•]{0,12}+([a-z]\)|[A-Z]\.|\w[\w\u0300-\u036f]{0,15}|.?)""")
_LAST_WORD = re.compile(r"(?:[\w°]|\.-?)*")  # matched against the text reversed
_LIST_MARKER = re.compile(r"[\W_]{0,3}(?:\d{1,3}(?:\.\d{1,2}){0,3}|[a-zA-Z]|[IVX]{1,5})")
_SPACED_DATE_START = re.compile(r"(?<![\d.])\d{1,2}\. \d{1,2}\Z")
_DAY_AND_MONTH = re.compile(r"(?:[0-2]?\d|3[01])\.(?:0?\d|1[0-2])")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]")
_PARENTHETICAL = re.compile(
    r'«[^«»]{1,160}+»|“[^“”]{1,160}+”|„[^„“]{1,160}+“|\([^()]{1,160}+\)|"(?<!\S")\w[^"]{1,160}+"'
)
_WORD_CHARACTER = re.compile(r"[^\W\d_]")
_LOOKBEHIND_LENGTH = 24


def find_sentence_spans(text: str, lang: str | None, protected_spans: Sequence[Span] = ()) -> list[Span]:
    """Return the offsets of each sentence of `text` in the language `lang`, without surrounding whitespace.

    A line break always ends a sentence, except inside one of `protected_spans`, in which no sentence starts or ends.
    """
    rules = get_abbreviation_rules(lang)
    items = (item for line in _LINE.finditer(text) for item in _split_list_items(text, *line.span()))
    spans = [span for item in items for span in _split_line(text, *item, rules)]
    return _merge_overlapping([*spans, *protected_spans]) if protected_spans else spans


def _split_list_items(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the line `text[start:end]`, or its items if it is a list on one line: "1) Il dort 2) Elle rit"."""
    if marker := _ITEM.match(text, start, end):
        for other in _ITEM.finditer(text, marker.end(), end):
            successor = str(int(marker[1]) + 1) if marker[1].isdigit() else chr(ord(marker[1]) + 1)
            # In "1. Il en a 2. 2. Elle rit.", the first 2 ends a sentence.
            if other.groups() == (successor, marker[2]) and not text.startswith(f" {other[0]}", other.end()):
                yield start, start + len(text[start : other.start()].rstrip())
                start, marker = other.start(), other
    yield start, end


def _split_line(text: str, start: int, end: int, rules: AbbreviationRules) -> Iterator[Span]:
    parentheticals = None
    parenthetical = (start, start)
    for ending in _ENDING.finditer(text, start, end):
        if not ending[3] or not _ends_sentence(text, start, end, ending, rules):
            continue
        boundary = ending.start(3)
        parentheticals = parentheticals or _PARENTHETICAL.finditer(text, start, end)
        while parenthetical[1] <= boundary:
            parenthetical = found.span() if (found := next(parentheticals, None)) else (end, end + 1)
        # A short quotation or parenthesis that opens after the sentence's first word is a part of it.
        if parenthetical[0] < boundary and _WORD_CHARACTER.search(
            text, max(start, parenthetical[0] - _LOOKBEHIND_LENGTH), parenthetical[0]
        ):
            continue
        yield start, boundary
        start = ending.end()
    yield start, end


def _ends_sentence(text: str, start: int, end: int, ending: re.Match[str], rules: AbbreviationRules) -> bool:
    following = match[1] if (match := _NEXT_WORD.match(text, ending.end(), end)) else ""
    if not following or following in ".,;:!?…)]" or (following[0].islower() and following[-1] != ")"):
        return False
    stop = ending.start()
    if stop == start or text.startswith(("[...]", "(...)", "[…]", "(…)"), stop - 1):
        return False
    if ending[1] == "." and _LIST_MARKER.fullmatch(text, start, stop):
        return False
    if ending[1] != "." or ending[2]:
        return True
    before = unicodedata.normalize("NFC", text[max(start, stop - _LOOKBEHIND_LENGTH) : stop])
    return _is_full_stop(before, unicodedata.normalize("NFC", following), rules)


def _is_full_stop(before: str, following: str, rules: AbbreviationRules) -> bool:
    """Return whether the period after `before` ends a sentence, and not an abbreviation, an initial or an ordinal."""
    word = match[0][::-1] if (match := _LAST_WORD.match(before[::-1])) else ""
    if word in rules.leading:
        return False
    if word in rules.numbering and following[0].isdigit():
        return False
    if _DAY_AND_MONTH.fullmatch(word) and not rules.before_date.isdisjoint(before.replace(",", " ").split()[-2:]):
        return following in rules.openers
    if word.isdigit():
        previous = before.split()[-2:][0]
        if (
            len(word) <= 2
            and _SPACED_DATE_START.search(before)
            and not rules.before_date.isdisjoint(before.split()[-3:])
        ):
            return following in rules.openers
        return len(word) > 3 or not (previous in rules.before_ordinal or following in rules.after_ordinal)
    if word in rules.ambiguous or (len(word) == 1 and word.isupper()) or _DOTTED.fullmatch(word):
        return following in rules.openers
    return True


def _merge_overlapping(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if not merged or start >= merged[-1][1]:
            merged.append((start, end))
        elif end > merged[-1][1]:
            merged[-1] = (merged[-1][0], end)
    return merged
