"""What the quiz formats share: an exercise as HTML, with the host's own syntax for each input box."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from gaptools.writers.common.templating import render_template
from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.sheet import Section

_MAX_NAME_LENGTH = 200


def _join_with_nowrap(stem: str, input_box: str, tail: str) -> str:
    return f'<span style="white-space:nowrap">{stem}{input_box}{tail}</span>'


class HostSyntax(NamedTuple):
    """How a host needs the text and the input boxes of a question to be written."""

    escape_text: Callable[[str], str]
    """Escapes HTML, and the characters that the host reserves."""
    format_input: Callable[[Blank], str]
    """Returns the input box of a blank, already escaped."""
    has_dropdowns: bool = False
    """Whether `format_input` shows a blank's choices. Otherwise they follow the box in brackets."""
    join_word: Callable[[str, str, str], str] = _join_with_nowrap
    """Joins the stem, the input box and the tail of a partial blank, so that they stay on one line."""


def get_question_name(section: Section, sheet_title: str) -> str:
    """Return the name under which a host lists `section`. It never contains an id, which may reveal an answer."""
    title = section.exercise.title or section.exercise.source or sheet_title
    return (f"{section.sortable_label}: {title}" if section.label else title)[:_MAX_NAME_LENGTH]


def render_question(
    exercise: Exercise, syntax: HostSyntax, parts: Collection[str] = ("instruction", "bank", "text"), heading: str = ""
) -> str:
    """Return the HTML of `exercise` in `syntax`, with those of "instruction", "bank" and "text" that are in `parts`."""
    return render_template("quiz/question.html.j2", exercise=exercise, parts=parts, heading=heading, **syntax._asdict())
