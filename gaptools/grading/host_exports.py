"""The answer columns in the exports of Moodle, Canvas, Google Forms and Microsoft Forms.

No host exports an exercise's id. A column is therefore matched to the key by its question's text, by its right
answers or by the learners' answers, and never by its position.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from gaptools.errors import InputError
from gaptools.grading import terms
from gaptools.grading.key import AnswerKey, KeyExercise
from gaptools.grading.tables import Row
from gaptools.text.answer_matching import find_mistake

# Without a question's text or right answers, the learners' answers identify an exercise if this fraction of them is
# right for it, and this many times more are right for it than for any other.
_MIN_AGREEMENT = 0.2
_MIN_AGREEMENT_RATIO = 2

_MOODLE_GRADE_HEADER = re.compile(r"[^\W\d]+ ?/ ?\d+[.,]\d\d")
_MOODLE_FIRST_PART = re.compile(r"([^\W\d]{1,20}\s?)1\s?:")
_MOODLE_CHOICES = re.compile(r"\{[^{}]*\}(?: \{[^{}]*\})*")
_CANVAS_QUESTION_HEADER = re.compile(r"\d+:\s(.*)", re.DOTALL)
_CANVAS_POINTS_HEADER = re.compile(r"\d+[.,]\d+")
_CANVAS_BLANK = re.compile(r"\[gap\d+\]")
_FORM_BLANK = re.compile(r"_{2,}|[.…]{3,}|…+")
_HINT = re.compile(r"\([^()]*\)")


@dataclass
class QuestionColumn:
    """A column whose cells each hold the answers to all gaps of one question."""

    index: int
    split_cell: Callable[[str], list[str]]
    metadata_indices: list[int]
    """The columns with the question's text, right answers or points."""
    prompt: str = ""
    solutions: list[str] = field(default_factory=list)
    item_count: int = 0
    """The number of gaps, or 0 if only the answers show it."""


def find_question_columns(header: Sequence[str], rows: Sequence[Row]) -> list[QuestionColumn]:
    """Return the questions of a Moodle or Canvas export, or an empty list for any other table."""
    return _find_moodle_questions(header, rows) or _find_canvas_questions(header)


def _find_moodle_questions(header: Sequence[str], rows: Sequence[Row]) -> list[QuestionColumn]:
    """Find each "Response N" of a Responses report, between its optional "Question N" and "Right answer N"."""
    labels = [terms.normalize_label(cell).rpartition(" ") for cell in header]
    questions = []
    for index, (label, _, number) in enumerate(labels):
        if number.isdecimal() and terms.MOODLE_RESPONSE_LABEL.fullmatch(label):
            neighbors = [i for i in (index - 1, index + 1) if 0 <= i < len(labels) and labels[i][2] == number]
            question = QuestionColumn(index, split_moodle_cell, neighbors)
            if index - 1 in neighbors:
                question.prompt = next(iter(_list_cells(rows, index - 1)), "")
            if index + 1 in neighbors:
                question.solutions = split_moodle_cell(next(iter(_list_cells(rows, index + 1)), ""))
                question.item_count = len(question.solutions)
            questions.append(question)
    is_moodle = any(_MOODLE_GRADE_HEADER.fullmatch(cell.strip()) for cell in header) or any(
        _MOODLE_FIRST_PART.match(cell) for question in questions for cell in _list_cells(rows, question.index)
    )
    return questions if is_moodle else []


def _find_canvas_questions(header: Sequence[str]) -> list[QuestionColumn]:
    """Find each "ID: TEXT" of a Student Analysis report. The next header is the question's points, such as "7.0"."""
    return [
        QuestionColumn(index, split_canvas_cell, [index + 1], match[1], item_count=len(_CANVAS_BLANK.findall(match[1])))
        for index, cell in enumerate(header[:-1])
        if (match := _CANVAS_QUESTION_HEADER.fullmatch(cell.strip()))
        and (_CANVAS_BLANK.search(cell) or _CANVAS_POINTS_HEADER.fullmatch(header[index + 1].strip()))
    ]


def find_canvas_id_column(header: Sequence[str]) -> int | None:
    """Return the index of the students' ids in a Canvas report. In other tables, "ID" may number the responses."""
    indices = (index for index, cell in enumerate(header) if terms.normalize_label(cell) == "id")
    return next(indices, None) if _find_canvas_questions(header) else None


def _list_cells(rows: Sequence[Row], index: int) -> list[str]:
    cells = (row.cells[index].strip() for row in rows if index < len(row.cells))
    return [cell for cell in cells if cell not in ("", "-")]


def split_moodle_cell(cell: str) -> list[str]:
    """Split "part 1: a; part 2: b", in any language, or "{a} {b}". An unattempted question has no parts."""
    cell = cell.strip()
    if _MOODLE_CHOICES.fullmatch(cell):
        return cell[1:-1].split("} {")
    if not (first_part := _MOODLE_FIRST_PART.match(cell)):
        return [] if cell in ("", "-") else [cell]
    # Moodle escapes nothing, so only the next number in sequence ends a part.
    answers: list[str] = []
    start = first_part.end()
    for separator in re.finditer(rf";\s?{re.escape(first_part[1])}(\d+)\s?:", cell):
        if separator[1] == str(len(answers) + 2):
            answers.append(cell[start : separator.start()])
            start = separator.end()
    return [*answers, cell[start:]]


def split_canvas_cell(cell: str) -> list[str]:
    """Split at each comma that no backslash escapes. An unattempted question has no parts."""
    return [part.replace("\\,", ",") for part in re.split(r"(?<!\\),", cell)] if cell.strip() else []


def match_questions(
    questions: Sequence[QuestionColumn], header: Sequence[str], rows: Sequence[Row], key: AnswerKey
) -> dict[int, KeyExercise]:
    """Return the exercise of each question, by column index.

    A question that matches nothing is omitted if every exercise of `key` has a column, and otherwise raises
    `InputError`.
    """
    matches = {question.index: _match_question(question, rows, key) for question in questions}
    exercises = {index: exercise for index, exercise in matches.items() if exercise}
    if len(exercises) < len(matches) and len(set(exercises.values())) < len(key.exercises):
        title = header[next(index for index in matches if index not in exercises)]
        raise InputError(
            f"cannot determine which exercise of the key the column {title[:60]!r} answers; check that the key is "
            "this quiz's, and remove the column if it is another question. In Moodle, include the question text and "
            "the right answers in the download"
        )
    return exercises


def _match_question(question: QuestionColumn, rows: Sequence[Row], key: AnswerKey) -> KeyExercise | None:
    responses = [question.split_cell(cell) for cell in _list_cells(rows, question.index)]
    item_count = question.item_count or next(iter(Counter(map(len, responses)).most_common(1)), (0,))[0]
    candidates = [each for each in key.exercises.values() if item_count in (0, each.item_count)]
    if question.solutions:
        candidates = [each for each in candidates if _count_right_answers(each, [question.solutions]) == item_count]
    prompt_letters = terms.extract_letters(html.unescape(question.prompt))
    same_text = [each for each in candidates if prompt_letters and _contains_text(prompt_letters, each)]
    if same_text or (prompt_letters and not question.solutions):
        candidates = same_text  # the learners' answers must not override a question text that differs from the key's
    if len(candidates) == 1 and (same_text or question.solutions):
        return candidates[0]
    ranking = Counter({each: _count_right_answers(each, responses) for each in candidates}).most_common(2)
    best_count, second_count, *_ = *(right_count for _, right_count in ranking), 0, 0
    answer_count = sum(bool(answer.strip()) for answers in responses for answer in answers)
    is_identified = best_count > _MIN_AGREEMENT_RATIO * second_count and best_count >= _MIN_AGREEMENT * answer_count
    return ranking[0][0] if is_identified else None


def _count_right_answers(exercise: KeyExercise, responses: Iterable[list[str]]) -> int:
    return sum(
        find_mistake(answer, exercise.list_accepted_answers(gap_number)) not in ("wrong", "missing")
        for answers in responses
        if len(answers) == exercise.item_count
        for gap_number, answer in enumerate(answers, 1)
    )


def _contains_text(prompt_letters: str, exercise: KeyExercise) -> bool:
    """Test whether the prompt has the text around the exercise's blanks, in order. It may add hints and a word bank."""
    position = 0
    for segment in exercise.letter_segments[::2]:
        if (position := prompt_letters.find(segment, position)) < 0:
            return False
        position += len(segment)
    return position > 0


def find_form_metadata_columns(header: Sequence[str]) -> set[int]:
    """Return the indices of a form's "TITLE [Score]" and "Points - TITLE" columns, in any language."""
    titles = {cell.strip() for cell in header} - {""}
    indices = set()
    for index, cell in enumerate(map(str.strip, header)):
        google_title = cell.rpartition(" [")[0] if cell.endswith("]") else ""
        if google_title.strip() in titles or cell.partition(" - ")[2].strip() in titles:
            indices.add(index)
    return indices


def find_gap_by_context(title: str, key: AnswerKey) -> tuple[KeyExercise, int] | None:
    """Return the exercise and number of the only gap whose context is that of the one blank in `title`."""
    parts = _split_title(title)
    matches = [
        (exercise, number)
        for exercise in key.exercises.values()
        if not exercise.kind.has_shared_answer
        for number in _find_gaps_with_context(parts, exercise)
    ]
    return matches[0] if len(matches) == 1 else None


def is_consistent_title(title: str, gap_number: int, key: AnswerKey) -> bool:
    """Test whether `title`, the text after `gap_number` in a header, fits that gap of an exercise in `key`.

    It fits if it has no letters outside parentheses, or only quotes the gap's context, answer, hint or topic.
    """
    parts = _split_title(title)
    return not any(parts) or any(
        _is_quoted_from_gap(parts, exercise, gap_number)
        for exercise in key.exercises.values()
        if gap_number in exercise.blanks
    )


def _is_quoted_from_gap(parts: Sequence[str], exercise: KeyExercise, gap_number: int) -> bool:
    gap = exercise.blanks[gap_number]
    context = exercise.record["text"] if exercise.kind.has_shared_answer else exercise.get_sentence(gap_number)
    texts = (context, context.replace("___", gap["answer"]), exercise.get_topic(gap_number) or "")
    letters = " ".join(terms.extract_letters(text + gap.get("hint", "")) for text in texts)
    return all(part in letters for part in parts) or gap_number in _find_gaps_with_context(parts, exercise)


def _split_title(title: str) -> list[str]:
    """Return the letters before, between and after the blanks of `title`, without its hints."""
    return [terms.extract_letters(part) for part in _FORM_BLANK.split(_HINT.sub("", title))]


def _find_gaps_with_context(parts: Sequence[str], exercise: KeyExercise) -> list[int]:
    """Return the numbers of the gaps that lie between the two `parts`. A title with no single blank matches none."""
    if len(parts) != 2 or not any(parts):
        return []
    before, after = parts
    letters, offsets = "".join(exercise.letter_segments), list(accumulate(map(len, exercise.letter_segments)))
    return [
        number
        for number in exercise.blanks
        if letters.endswith(before, 0, offsets[2 * number - 2]) and letters.startswith(after, offsets[2 * number - 1])
    ]
