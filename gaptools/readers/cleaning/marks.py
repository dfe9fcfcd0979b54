"""Removes typed references that are not part of a text: note marks, page marks and line numbers."""

import re

from gaptools.readers.cleaning.terms import TERMS, compile_lazily

_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TO_SUPERSCRIPT = str.maketrans("0123456789", _SUPERSCRIPT_DIGITS, "()[]*†‡ ")
_RAISED_MARK = compile_lazily(r"[(\[]?(?:\d{1,3}(?:, ?\d{1,3})*+|[*†‡]++)[)\]]?")
_SUPERSCRIPT = compile_lazily(rf"[{_SUPERSCRIPT_DIGITS}⁽][{_SUPERSCRIPT_DIGITS}⁾]*+(?:,[{_SUPERSCRIPT_DIGITS}]++)*+")
# A unit, a variable or a number other than a year takes an exponent.
_EXPONENT_BASE = compile_lazily(r"(?:(?<![^\W\d])(?<!['’])(?:[kcdm]m|ft|[b-z])|(?<!\d)\d{1,3}|[⁻⁺]|[-+=]\s?\w\))$")
_OPERATOR = compile_lazily(r" ?[+=×]")
_BRACKETED_MARK = compile_lazily(
    rf"\[(?<![\[\\]\[)(?:(?:(?<=[^\W\d_]{{2}}\[)|(?<=[.,;:!?»”’\"]\[)|(?<=\]\]\[)|(?<=\d{{4}}\[))"
    rf"[1-9]\d{{0,2}}\](?:\[\d{{1,3}}\])*+|(?i:{TERMS.page_labels}) ?\d{{1,4}}\])(?!\])"
)
_LINE_NUMBER_STEP = 5
_LINE_NUMBERS = (
    compile_lazily(r"^[ \t]*+(\d{0,3}[05])[ \t]++(?=\D)", re.MULTILINE),
    compile_lazily(r"[ \t](\d{0,3}[05])[ \t]*+$", re.MULTILINE),
)


def format_superscript(text: str) -> str:
    """Return raised `text` as plain text: a number becomes superscript digits, and an asterisk or dagger is removed."""
    if not _RAISED_MARK.fullmatch(mark := text.strip()):
        return text
    return text.replace(mark, mark.translate(_TO_SUPERSCRIPT))


def remove_note_marks(text: str) -> str:
    """Remove superscript numbers other than exponents, marks such as "word[1]" and page marks such as "[Pg 14]"."""
    if any(digit in text for digit in _SUPERSCRIPT_DIGITS):
        spans = [
            mark.span()
            for mark in _SUPERSCRIPT.finditer(text)
            if not _EXPONENT_BASE.search(text, max(0, mark.start() - 4), mark.start())
            and not _OPERATOR.match(text, mark.end())
        ]
        text = _remove_marks(text, spans)
    return _remove_marks(text, [mark.span() for mark in _BRACKETED_MARK.finditer(text)]) if "[" in text else text


def _remove_marks(text: str, spans: list[tuple[int, int]]) -> str:
    segments: list[str] = []
    offset = 0
    for start, end in spans:
        if text[start - 2 : start] == "[[" and text.startswith("]]", end):  # the mark is a gap's whole answer
            continue
        has_spare_space = text[start - 1 : start] in (" ", "\xa0", "\u202f") and text[end : end + 1] in " .,\n"
        segments.append(text[offset : start - has_spare_space])
        offset = end
    return "".join(segments) + text[offset:]


def remove_line_numbers(text: str) -> str:
    """Remove the numbers at the start or end of every fifth line of `text`, if at least two are in sequence."""
    for pattern in _LINE_NUMBERS:
        spans: set[tuple[int, int]] = set()
        previous = None
        for match in pattern.finditer(text):
            if previous and int(match[1]) == int(previous[1]) + _LINE_NUMBER_STEP:
                lines = [line for line in text[previous.start(1) : match.end(1)].split("\n") if line.strip()]
                is_list = any(re.search(r"^\s*\d|\d\s*$", line) for line in lines[1:2] + lines[-2:-1])
                if len(lines) == _LINE_NUMBER_STEP + 1 and not is_list:
                    spans |= {previous.span(), match.span()}
            previous = match
        text = _remove_marks(text, sorted(spans))
    return text
