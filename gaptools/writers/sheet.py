"""The exercises that go into one file, and the headings between them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gaptools.text.normalization import normalize_line
from gaptools.writers.layout import Exercise
from gaptools.writers.registry import ExportOptions


class Section(NamedTuple):
    """An exercise with the headings to print above it and the source to print below it."""

    exercise: Exercise
    label: str
    sortable_label: str
    title: str
    instruction: str
    source: str


class Sheet:
    """The exercises that go into one file."""

    def __init__(self, exercises: Iterable[Exercise], options: ExportOptions) -> None:
        self.exercises = exercises = list(exercises)
        self.options = options
        self.language_tag = exercises[0].language_tag
        self.labels = exercises[0].labels
        titles = {exercise.title for exercise in exercises}
        shared_title = titles.pop() if len(titles) == 1 else ""
        self.title = normalize_line(options.title or "") or shared_title or self.labels["worksheet"]

    def get_max_answer_length(self, *, partial: bool) -> int:
        """Return the longest answer's length among the `partial` or the whole blanks, which sets all their widths."""
        blanks = (blank for exercise in self.exercises for blank in exercise.blanks)
        return max((len(blank.answer) for blank in blanks if blank.is_partial == partial), default=0)

    def iter_sections(self) -> Iterator[Section]:
        """Yield each exercise with its headings, omitting those that would repeat an adjacent section's."""
        digit_count = len(str(len(self.exercises)))
        for index, exercise in enumerate(self.exercises):
            before = self.exercises[index - 1] if index else None
            after = self.exercises[index + 1] if index + 1 < len(self.exercises) else None
            yield Section(
                exercise,
                label=f"{exercise.labels['exercise']} {index + 1}" if before or after else "",
                sortable_label=f"{self.labels['exercise']} {index + 1:0{digit_count}}" if before or after else "",
                title="" if exercise.title in (self.title, before and before.title) else exercise.title,
                instruction="" if before and before.instruction == exercise.instruction else exercise.instruction,
                source="" if after and after.source == exercise.source else exercise.source,
            )
