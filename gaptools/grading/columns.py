"""The meaning of a table's columns. A long table has one answer a row, and a wide table one learner a row."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from gaptools.errors import InputError
from gaptools.grading import host_exports, terms
from gaptools.grading.key import AnswerKey
from gaptools.grading.responses import normalize_name
from gaptools.grading.tables import Row

# Matches "3", "(3)", "Q3", "Trou n° 3" and "3. Il ___ déjà", but neither a date nor "20 points".
_GAP_HEADER = re.compile(
    rf"(?:{terms.GAP_LABEL.pattern})?[ _-]?(?:#|n[°o.]|nr\.?)? ?[(\[]?(\d{{1,3}})"
    r"(?:\.0|[.:)\]]|(?:[.:)\]]| [:–-]) (.*))?"
)
_IDENTITY_HEADERS = (
    terms.FIELD_HEADERS["learner"],
    terms.FIRST_NAME_HEADER,
    terms.LAST_NAME_HEADER,
    terms.NAME_QUESTION_HEADER,
    terms.EMAIL_HEADER,
)
_MAX_LISTED_VALUES = 8

type Fields = dict[str, str]


class AnswerColumn(NamedTuple):
    """A column of a wide table."""

    exercise_id: str | None
    """None if the row's "exercise" cell names it."""
    gap_numbers: Sequence[int]
    """Empty for a column that is headed by an id alone, whose exercise must have a shared answer."""
    split_cell: Callable[[str], list[str]] | None = None
    """Splits a host's cell, which has the answers to all the gaps."""

    def parse_cell(self, cell: str, title: str) -> list[Fields]:
        fields = {"exercise": self.exercise_id} if self.exercise_id else {}
        if not self.gap_numbers:
            return [{**fields, "answer": cell}]
        answers = (self.split_cell(cell) or [""] * len(self.gap_numbers)) if self.split_cell else [cell]
        if len(answers) != len(self.gap_numbers):
            raise InputError(
                f"the cell under {title[:40]!r} has {len(answers)} answers for {len(self.gap_numbers)} gaps, so they "
                "cannot be matched; edit the cell so that an unanswered gap has an empty part"
            )
        numbered_answers = zip(self.gap_numbers, answers, strict=True)
        return [{**fields, "gap": str(number), "answer": answer} for number, answer in numbered_answers]


def has_identity_column(header: Iterable[str]) -> bool:
    """Test whether a cell of `header` heads a column that identifies learners."""
    return any(pattern.fullmatch(terms.normalize_label(cell)) for cell in header for pattern in _IDENTITY_HEADERS)


class ColumnLayout:
    """The role of each column of a table, given its `header`, the `rows` below it and the answer `key`."""

    def __init__(self, header: list[str], rows: Sequence[Row], key: AnswerKey) -> None:
        self.header = header
        self._key = key
        metadata_indices = host_exports.find_form_metadata_columns(header)
        self._fields = {
            index: terms.get_field_name(cell) for index, cell in enumerate(header) if index not in metadata_indices
        }
        self._email_indices = self._find_columns(terms.EMAIL_HEADER)
        self._name_question_indices: list[int] = []
        self._name_indices: list[int] = []
        if "learner" not in self._fields.values():
            self._name_question_indices = self._find_columns(terms.NAME_QUESTION_HEADER)
            self._name_indices = self._find_columns(terms.FIRST_NAME_HEADER) + self._find_columns(
                terms.LAST_NAME_HEADER
            )
        self._canvas_id_index = host_exports.find_canvas_id_column(header)
        self._mismatched_titles: list[str] = []
        self._answer_columns: dict[int, AnswerColumn] = {}
        if not {"answer", "gap"} & set(self._fields.values()):
            self._answer_columns = self._find_question_columns(rows) or self._find_gap_columns()
        for index in (*self._name_question_indices, *self._name_indices, *self._answer_columns):
            self._fields.pop(index, None)

    @property
    def has_answers(self) -> bool:
        return bool(self._answer_columns or self._mismatched_titles) or "answer" in self._fields.values()

    def _find_columns(self, pattern: re.Pattern[str]) -> list[int]:
        return [index for index in self._fields if pattern.fullmatch(terms.normalize_label(self.header[index]))]

    def _find_question_columns(self, rows: Sequence[Row]) -> dict[int, AnswerColumn]:
        questions = host_exports.find_question_columns(self.header, rows)
        exercises = host_exports.match_questions(questions, self.header, rows, self._key)
        columns = {}
        for question in questions:
            for index in (question.index, *question.metadata_indices):
                self._fields.pop(index, None)
            if exercise := exercises.get(question.index):
                gap_numbers = range(1, exercise.item_count + 1)
                columns[question.index] = AnswerColumn(exercise.id, gap_numbers, question.split_cell)
        return columns

    def _find_gap_columns(self) -> dict[int, AnswerColumn]:
        columns = {index: self._parse_gap_header(normalize_name(self.header[index])) for index in self._fields}
        return {index: column for index, column in columns.items() if column}

    def _parse_gap_header(self, title: str) -> AnswerColumn | None:
        exercises, has_exercise_column = self._key.exercises, "exercise" in self._fields.values()
        exercise_id, _, number = title.rpartition(" ")
        if exercise_id in exercises and re.fullmatch(r"\d{1,9}", number) and title not in exercises:
            return AnswerColumn(exercise_id, [int(number)])
        if not has_exercise_column and (gap := host_exports.find_gap_by_context(title, self._key)):
            return AnswerColumn(gap[0].id, [gap[1]])
        if match := _GAP_HEADER.fullmatch(terms.casefold_text(title)):
            if not host_exports.is_consistent_title(match[2] or "", int(match[1]), self._key):
                self._mismatched_titles.append(title)
                return None
            is_implied = len(exercises) == 1 and not has_exercise_column
            return AnswerColumn(next(iter(exercises)) if is_implied else None, [int(match[1])])
        return AnswerColumn(title, []) if title in exercises else None

    def validate(self, started_only: bool) -> None:
        """Raise `InputError` unless the columns map to the key's gaps unambiguously.

        With `started_only`, other exercises of the worksheet need no columns.
        """
        if self._mismatched_titles and not self._answer_columns:
            raise InputError(
                f"the text of the column {self._mismatched_titles[0][:60]!r} matches no gap of the key; check that the "
                "key is this quiz's, or head each column with its gap's number alone"
            )
        roles = [f'"{field}"' for field in self._fields.values() if field in terms.FIELD_HEADERS]
        gap_numbers: defaultdict[str | None, list[int]] = defaultdict(list)
        for exercise_id, numbers, _ in self._answer_columns.values():
            gap_numbers[exercise_id] += numbers
            suffix = f" of {exercise_id!r}" if exercise_id else ""
            roles += [f"gap {number}{suffix}" for number in numbers] or [repr(exercise_id)]
        if duplicates := [role for role, column_count in Counter(roles).items() if column_count > 1]:
            raise InputError(f"two columns both stand for {duplicates[0]}; rename or remove one")
        if None in gap_numbers and "exercise" not in self._fields.values():
            raise InputError(
                f"the key has {len(self._key.exercises)} exercises, and the numbered columns do not say which is "
                f'meant; add a column "exercise", or head each with an id and a gap\'s number, as in '
                f"'{next(iter(self._key.exercises))} 1'"
            )
        exercise_ids = list(filter(None, gap_numbers))
        for exercise_id in exercise_ids:
            self._validate_coverage(exercise_id, gap_numbers[exercise_id])
        unstarted = self._key.find_unstarted_exercises(exercise_ids)
        if unstarted and not started_only and (description := self._describe_unrecognized_columns()):
            raise InputError(
                f"no column has the answers to {next(iter(unstarted)).id!r}, which is on the same worksheet"
                f"{description}; head its columns with its id, or pass --started-only if it was not set"
            )

    def _validate_coverage(self, exercise_id: str, gap_numbers: Collection[int]) -> None:
        """A gap with no column would be wrong for every learner. The grader reports numbers that are out of range."""
        exercise = self._key.exercises.get(exercise_id)
        if exercise is None or exercise.kind.has_shared_answer:
            return
        if gap_numbers and set(gap_numbers) < exercise.blanks.keys():
            uncovered = sorted(exercise.blanks.keys() - set(gap_numbers))
            raise InputError(
                f"no column has the answers to gap {_format_values(uncovered)} of {exercise_id!r}"
                f"{self._describe_unrecognized_columns()}; head one column with each gap's number"
            )

    def _describe_unrecognized_columns(self) -> str:
        titles = [
            field[:40]
            for index, field in self._fields.items()
            if field and field not in terms.FIELD_HEADERS and index not in self._email_indices
        ]
        return f" (unrecognized columns: {_format_values(titles)})" if titles else ""

    def is_unanswered(self, cells: list[str]) -> bool:
        """Test whether a row of a wide table has no answer at all, like an absent learner's or a footnote."""
        if not self._answer_columns:
            return False
        answer_cells = (
            (column.split_cell or str.strip)(cells[index])
            for index, column in self._answer_columns.items()
            if index < len(cells)
        )
        return not any(answer_cells)

    def validate_row(self, cells: list[str], delimiter: str) -> None:
        """Raise `InputError` if a CSV row with this `delimiter` has a quoting error."""
        if "".join(cells[len(self.header) :]).strip():
            raise InputError(f"this row has more cells than the header; quote a cell that contains {delimiter!r}")
        if "".join(cells).count(delimiter) < 2:
            return
        for index in (*self._name_question_indices, *self._name_indices, *self._answer_columns, *self._fields):
            if index < len(cells) and any(line.count(delimiter) >= 2 for line in cells[index].splitlines()[1:]):
                raise InputError("a quote opens here and includes the rows below; close it or remove it")

    def parse_row(self, cells: list[str]) -> list[Fields]:
        """Return the fields of each answer in a row. A row of totals or of solutions has no answers."""
        cells = cells + [""] * (len(self.header) - len(cells))
        fields = {field: cells[index] for index, field in self._fields.items() if field and cells[index]}
        for indices in (self._name_indices, self._name_question_indices):
            if name := " ".join(cells[index] for index in indices).strip():
                fields["learner"] = name
        if address := next((cells[index] for index in self._email_indices if "@" in cells[index]), None):
            fields["email"] = address.strip()
        if self._canvas_id_index is not None and (canvas_id := cells[self._canvas_id_index].strip()):
            fields["canvas_id"] = canvas_id
        answers = [
            fields | answer
            for index, column in self._answer_columns.items()
            for answer in column.parse_cell(cells[index], self.header[index])
        ]
        answers = answers or [fields]
        label = terms.normalize_label(fields.get("learner", ""))
        if terms.SOLUTION_ROW_LABEL.fullmatch(label):
            return []
        if terms.SUMMARY_ROW_LABEL.fullmatch(label) and not any(
            character.isalpha() for answer in answers for character in answer.get("answer", "")
        ):
            return []
        if "exercise" in fields and (columns := self._answer_columns.values()):
            gap_numbers = [number for column in columns if not column.exercise_id for number in column.gap_numbers]
            self._validate_coverage(normalize_name(fields["exercise"]), gap_numbers)
        return answers


def _format_values(values: Sequence[object]) -> str:
    return ", ".join(map(repr, values[:_MAX_LISTED_VALUES])) + (", ..." if len(values) > _MAX_LISTED_VALUES else "")
