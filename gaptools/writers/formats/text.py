"""The editable text sheet, which is the only format that streams."""

from collections.abc import Iterable, Iterator

from gaptools.text.sheet import format_sheet
from gaptools.writers.layout import Exercise
from gaptools.writers.registry import ExportOptions


def check(exercise: Exercise) -> None:
    """Accept `exercise`, since this format has no limits of its own."""


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    return (chunk.encode() for chunk in format_sheet(exercise.record for exercise in exercises))
