"""One self-contained page that checks answers, saves them for gf-grade, and prints with its key."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import ujson

from gaptools.text.answer_matching import COMPARISON
from gaptools.writers.common.templating import TEMPLATE_DIRECTORY, render_template
from gaptools.writers.layout import Blank, Exercise, Paragraph
from gaptools.writers.registry import ExportOptions
from gaptools.writers.sheet import Sheet

_SCRIPT_LABELS = ("correct", "wrong", "missing", "accent", "case", "score", "need_name", "finish")
# Browsers may break a line on either side of an input box, even before a period or after "l'".
_UNBREAKABLE_PREFIX = re.compile(r"\S{1,12}\Z")
_UNBREAKABLE_SUFFIX = re.compile(r"(?:\S|[\xa0\u202f]|\s[;:!?»]){1,12}")


class _InputBox(NamedTuple):
    """A blank, with the adjacent text that must stay on its line."""

    prefix: str
    blank: Blank
    suffix: str


def check(exercise: Exercise) -> None:
    """Accept `exercise`, since this format has no limits of its own."""


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    sheet = Sheet(exercises, options)
    yield render_template(
        "html/page.html.j2",
        sheet=sheet,
        sections=list(sheet.iter_sections()),
        blank_width=min(max(sheet.get_max_answer_length(partial=False) + 2, 10), 26),
        partial_blank_width=min(max(sheet.get_max_answer_length(partial=True) + 1, 4), 12),
        stylesheet=(TEMPLATE_DIRECTORY / "html/sheet.css").read_text("utf-8"),
        script=(TEMPLATE_DIRECTORY / "html/sheet.js").read_text("utf-8"),
        script_data=_format_script_data(sheet),
        attach_adjacent_text=_attach_adjacent_text,
    ).encode()


def _attach_adjacent_text(paragraph: Paragraph) -> Iterator[str | _InputBox]:
    text, *following_texts = (segment for segment in paragraph if isinstance(segment, str))
    blanks = (segment for segment in paragraph if isinstance(segment, Blank))
    for blank, following in zip(blanks, following_texts, strict=True):
        prefix = match[0] if (match := _UNBREAKABLE_PREFIX.search(text[-12:])) else ""
        is_last_element = not (blank.hint or blank.choices)
        suffix = match[0] if is_last_element and (match := _UNBREAKABLE_SUFFIX.match(following)) else ""
        yield text.removesuffix(prefix)
        yield _InputBox(prefix, blank, suffix)
        text = following.removeprefix(suffix)
    yield text


def _format_script_data(sheet: Sheet) -> str:
    exercises = [
        {
            "id": exercise.public_id,
            "sheet": exercise.digest,
            "ignoreCase": exercise.ignores_case,
            "items": [] if sheet.options.hide_answers else [_describe_item(exercise, item) for item in exercise.items],
            "labels": {name: exercise.labels[name] for name in _SCRIPT_LABELS},
        }
        for exercise in sheet.exercises
    ]
    return ujson.dumps({"comparison": COMPARISON, "exercises": exercises}, ensure_ascii=False).replace("<", "\\u003c")


def _describe_item(exercise: Exercise, item: Blank) -> dict[str, list[str]]:
    """Return the solutions that the page shows for `item`, and all the answers that it accepts."""
    gap = exercise.build_key_gap(item)
    return {"solutions": item.solutions, "accepted": [gap["answer"], *gap.get("alternatives", ())]}
