"""A preview of exercises for a terminal, with the answers in color."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console, Group
from rich.rule import Rule
from rich.text import Text

from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.registry import ExportOptions

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def check(exercise: Exercise) -> None:
    """Accept `exercise`, since the preview replaces the characters that it cannot show."""


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    console = Console()
    for exercise in exercises:
        with console.capture() as capture:
            console.print(_render_preview(exercise))
        yield capture.get().encode(console.encoding, "replace")


def _render_preview(exercise: Exercise) -> Group:
    labels = exercise.labels
    heading = _build_text(
        (exercise.title or exercise.id, "bold"), (f"  {exercise.id}" if exercise.title else "", "dim")
    )
    lines = [_build_text((exercise.instruction, "italic"))]
    if exercise.bank:
        lines.append(_build_text((labels["bank"] + " ", "dim"), (" · ".join(exercise.bank), "cyan")))
    lines.append(Text())
    for paragraph in exercise.paragraphs:
        segments = (
            _build_text((segment, ""))
            if isinstance(segment, str)
            else _render_blank(segment, exercise.has_numbered_blanks)
            for segment in paragraph
        )
        lines.append(Text().join(segments))
    if not exercise.has_numbered_blanks:
        lines.append(_build_text((labels["answer"] + " ", "dim"), (exercise.items[0].answer, "bold green")))
    for blank in exercise.blanks:
        if rivals := " · ".join(blank.gap.get("rivals", ())):
            label = f"{blank.number} {blank.answer}. {labels['rivals']} "
            lines.append(_build_text((label, "dim"), (rivals, "magenta")))
    return Group(Rule(heading, align="left", style="dim"), *lines, Text())


def _render_blank(blank: Blank, is_numbered: bool) -> Text:
    """The brackets keep a gap visible on a terminal without color."""
    return _build_text(
        (blank.stem, ""),
        (f"[{blank.number}\xa0" if is_numbered else "[", "dim"),
        (blank.answer, "bold green"),
        ("".join(f" / {other}" for other in blank.solutions[1:]), "green"),
        ("]", "dim"),
        (blank.tail, ""),
        (f" ({blank.hint})" if blank.hint else "", "yellow"),
        (f" [{' / '.join(blank.choices)}]" if blank.choices else "", "cyan"),
    )


def _build_text(*parts: tuple[str, str]) -> Text:
    return Text.assemble(*((_UNPRINTABLE.sub("\ufffd", text), style) for text, style in parts))
