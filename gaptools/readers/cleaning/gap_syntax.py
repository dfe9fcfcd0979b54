"""Extensions of the gap markup that only the readers use: Anki cloze deletions, and the choices of a gap."""

import re
from collections.abc import Sequence

from gaptools.errors import InputError
from gaptools.readers.cleaning.terms import compile_lazily
from gaptools.records import Gap
from gaptools.text.markup import format_gap, parse_markup

MAX_CHOICES = 200

# The markup has no syntax for choices, so they pass through it as alternatives with a private-use prefix.
_CHOICE_PREFIX = "\U000f0002"
_STYLE_TAG = compile_lazily(r"</?(?:[biu]|em|strong|span|font|su[bp])(?:\s[^<>]*+)?>")
_CLOZE = compile_lazily(r"\{\{c\d++(?:,\d++)*+::((?:[^{}]|\{\{c\d++::[^{}]*+\}\})*+)\}\}")


def format_choice_gap(answers: Sequence[str], choices: Sequence[str], hint: str = "") -> str:
    """Return the markup of a gap with the accepted `answers`, the `choices` in display order, and `hint`."""
    choices = list(dict.fromkeys(filter(None, choices)))
    if len(choices) > MAX_CHOICES:
        raise InputError(f"a gap has {len(choices):,} choices, more than the limit of {MAX_CHOICES}")
    return format_gap([*answers, *(_CHOICE_PREFIX + choice for choice in choices)], hint)


def parse_choice_markup(marked: str) -> tuple[str, list[Gap]]:
    """Parse `marked` as `parse_markup` does, and restore the choices that `format_choice_gap` wrote."""
    text, gaps = parse_markup(marked)
    for gap in gaps if _CHOICE_PREFIX in marked else ():
        values = gap.pop("alternatives", [])
        if alternatives := [value for value in values if not value.startswith(_CHOICE_PREFIX)]:
            gap["alternatives"] = alternatives
        choices = list(dict.fromkeys(value[1:] for value in values if value.startswith(_CHOICE_PREFIX)))
        if len(choices) > 1 and gap["answer"] in choices:
            gap["choices"] = choices
    return text, gaps


def convert_cloze_markup(text: str) -> str:
    """Convert each Anki deletion `{{c1::answer::hint}}` in `text` to a gap. Of nested deletions, the outer is used."""
    return _CLOZE.sub(_convert_deletion, text) if "{{c" in text else text


def _convert_deletion(deletion: re.Match[str]) -> str:
    content = _STYLE_TAG.sub("", deletion[1]) if "</" in deletion[1] else deletion[1]
    answer, _, hint = _CLOZE.sub(lambda inner: inner[1].partition("::")[0], content).partition("::")
    if not answer.strip():
        return deletion[0]
    gap = format_gap([" ".join(answer.split())], " ".join(hint.split()))
    return " " * answer[0].isspace() + gap + " " * answer[-1].isspace()
