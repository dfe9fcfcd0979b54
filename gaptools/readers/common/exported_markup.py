"""Recognizes what gf-export adds to the text of a quiz, so that its quizzes are read back without heuristics."""

import re
from collections.abc import Callable
from html import unescape

from gaptools.records import Gap
from gaptools.text.answer_matching import normalize_answer

OWN_INSTRUCTION = re.compile(r'<p class="instruction"><strong>((?:[^<]++|</?span[^<>]*+>)*+)</strong></p>')
_WORD_BANK = re.compile(r'<p class="word-bank">[^<]*+<em>([^<]*+)</em></p>')
_UNFILTERED_TEXT = re.compile(r'<span class="nolink">([^<]*+)</span>')
# The first release wrote a hint in a span, which the H5P editor removes.
_HINT = re.compile(r'(?: |&nbsp;)(?:<span class="hint">\(([^<]*)\)</span>|\(<em>([^<]*+)</em>\))')
_CHOICES = re.compile(r"(?: |&nbsp;)\[<em>([^<]*+(?:</em> / <em>[^<]*+)++)</em>\]")


def remove_added_markup(html: str, hide_field: Callable[[str, list[str]], str]) -> tuple[str, set[str]]:
    """Return `html` without its instruction and word bank, and the normalized words of that bank.

    Each hint and each list of choices is replaced by `hide_field(name, fragments)`, where `name` is the gap's field.
    """
    html = _UNFILTERED_TEXT.sub(r"\1", OWN_INSTRUCTION.sub("", html))
    bank = {normalize_answer(word) for words in _WORD_BANK.findall(html) for word in unescape(words).split(" · ")}
    html = _HINT.sub(lambda match: hide_field("hint", [match[1] or match[2] or ""]), _WORD_BANK.sub("", html))
    return _CHOICES.sub(lambda match: hide_field("choices", match[1].split("</em> / <em>")), html), bank


def remove_bank_spellings(gap: Gap, bank: set[str]) -> Gap:
    """Remove the alternatives of `gap` that only accept a word of `bank` in place of its capitalized form."""
    solutions = [gap["answer"], *gap.pop("alternatives", ())]
    implied = {solution[0].lower() + solution[1:] for solution in solutions if solution[0].isupper()}
    alternatives = [other for other in solutions[1:] if other not in implied or normalize_answer(other) not in bank]
    return {**gap, "alternatives": alternatives} if alternatives else gap


def find_elision_spaces(text: str, gaps: list[Gap]) -> list[tuple[int, int]]:
    """Return the spans of the no-break spaces that conceal an elided answer, as in "L' école"."""
    ends = (gap["end"] for gap in gaps if gap["answer"].endswith(("'", "’", "ʼ")))
    return [(end, end + 1) for end in ends if text[end : end + 1] == "\xa0" and text[end + 1 : end + 2].isalnum()]
