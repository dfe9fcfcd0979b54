"""Finds blanks: the drawn placeholders of a worksheet, such as `____` and `……`, which have no answer."""

import re

from gaptools.readers.cleaning.headings import strip_form_fields
from gaptools.readers.cleaning.terms import compile_lazily

BLANK = "____"
"""What a reader emits for a blank that is not made of characters, such as an empty form field."""

_WORDS_PER_BLANK = 30
_DOTTED_UNDERSCORES = r"_++[.…]{2,}+_++|_++…_++"
_NUMBERED = r"(?:_{2,}+|[.…]{3,}+) ?\(?\d{1,3}\)? ?(?:_{2,}+|[.…]{3,}+)"
_ELLIPSIS = r"\[[.… ]++\]|\([.… ]++\)|[.…]{3,}+|…[.…]*+"
_DRAWN = (
    rf"{_NUMBERED}|{_DOTTED_UNDERSCORES}|[_＿‗](?: ?[_＿‗]){{2,}}+|_ ?_(?!\w)|[.…]{{5,}}+|……[.…]*+|\.(?: \.){{4,}}+"
    rf"|(?<!\S)(?:-{{4,}}+|[–—]{{3,}}+)(?!\w)|(?:{_ELLIPSIS})(?=\s?\(\w+\))"
)
_NO_PAGE_NUMBER = r"(?!\s*+\d+$)"
# Excludes a withheld name (B____), a field after a label (Ville : ____) and the leader before a page number.
STRICT_BLANK = compile_lazily(
    rf"(?=[-–—_＿‗.…(\[])(?:(?<![^\W\d])(?<![.…])(?<!:\s)(?<!_ )(?:{_DRAWN})|(?<=[^\W\d_][a-zß-ÿ])_{{3,}}+)"
    + _NO_PAGE_NUMBER
)
BLANK_PATTERNS = (compile_lazily(rf"{_DRAWN}|[.…]{{4,}}+"), STRICT_BLANK, compile_lazily(rf"{_DRAWN}|{_ELLIPSIS}|_++"))
"""Alternative definitions of a blank, in order of preference, for when an answer key confirms the count."""

_BLANK_SUBSTRINGS = ("__", "_ _", "_..", "...", "…", ". . .", "---", "——", "––", "＿", "‗", "[ ]", "( )")
_DOTTED_BLANK = compile_lazily(rf"(?<!_)(?:{_DOTTED_UNDERSCORES})")


def normalize_blanks(text: str) -> str:
    """Replace each `_..._` in `text`, which would otherwise be parsed as italics, by `BLANK`."""
    return _DOTTED_BLANK.sub(BLANK, text) if "_." in text or "_…" in text else text


def find_blanks(line: str, pattern: re.Pattern[str] = STRICT_BLANK) -> list[re.Match[str]]:
    """Return the matches of `pattern` in `line`, except in form fields and in horizontal rules."""
    if not pattern.search(line) or not any(map(str.isalnum, line)):
        return []
    return list(pattern.finditer(strip_form_fields(line)))


def count_blanks(text: str) -> int:
    """Return the number of blanks in `text`."""
    if not any(substring in text for substring in _BLANK_SUBSTRINGS):
        return 0
    return sum(len(find_blanks(line)) for line in text.split("\n") if any(map(str.isalpha, line)))


def is_unanswered_sheet(text: str) -> bool:
    """Return whether `text`, which has no gaps, has enough blanks to be an exercise."""
    blank_count = count_blanks(text)
    if blank_count == 1:  # a single blank that ends a line is a field to sign
        lines = (line for line in text.split("\n") if "___" in line and not line.endswith("_"))
        blank_count = sum(map(count_blanks, lines))
    max_word_count = blank_count * _WORDS_PER_BLANK
    return max_word_count > len(text.split(maxsplit=max_word_count))
