"""The layouts of the kinds of record other than a plain exercise, and the registry of all kinds."""

from functools import cached_property

from gaptools.errors import InputError
from gaptools.records import Gap, Record
from gaptools.text.normalization import normalize_line
from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.registry import ExportOptions


class BundleExercise(Exercise):
    """Several sentences that take one answer. The record's id contains that answer, so no learner sees it."""

    kind = "bundle"
    has_numbered_blanks = False

    def __init__(self, record: Record, options: ExportOptions) -> None:
        super().__init__(record, options)
        self.target = normalize_line(record.get("target", ""))
        if not self.target:
            raise InputError('a bundle needs the field "target"')
        self.bank_blanks = []
        self.source = ""

    def check(self) -> None:
        if any(len(paragraph) != 3 for paragraph in self.paragraphs):
            raise InputError("a bundle needs one sentence a line, and one gap in each")
        super().check()

    @property
    def ignores_case(self) -> bool:
        return True

    @property
    def public_id(self) -> str:
        return self.digest

    @cached_property
    def items(self) -> list[Blank]:
        alternatives = dict.fromkeys(solution for blank in self.blanks for solution in blank.solutions[1:])
        gap: Gap = {**self.blanks[0].gap, "answer": self.target, "alternatives": list(alternatives)}
        return [Blank(1, gap, self.target, hint="", stem="", tail="")]

    def get_item(self, blank: Blank) -> Blank:
        return self.items[0]

    def get_output_name(self) -> str:
        return f"bundle-{self.digest}" if self.options.hide_answers else super().get_output_name()

    def split_into_cards(self) -> list[Exercise]:
        return [self]

    def _get_instruction_key(self) -> str:
        return "fill_bundle"


_EXERCISE_TYPES = (BundleExercise,)


def create_exercise(record: Record, options: ExportOptions) -> Exercise:
    """Return the layout for the `kind` of `record`. Raises `InputError` if it lacks a field of that kind."""
    return next((type_ for type_ in _EXERCISE_TYPES if type_.kind == record.get("kind")), Exercise)(record, options)
