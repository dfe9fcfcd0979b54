"""Grading learners' answers against the key of their worksheet."""

import codecs
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

from gaptools.errors import InputError, Notify, UsageError
from gaptools.grading.answer_files import AnswerReader
from gaptools.grading.key import AnswerKey, KeyExercise, UnknownDigestError, read_key
from gaptools.grading.learners import normalize_learner_names
from gaptools.grading.responses import validate_response
from gaptools.grading.schema import GradedAnswer, Response
from gaptools.grading.spelling import classify_error
from gaptools.input_sources import InputSource, get_source_label, raise_error, report_errors


@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    """The options of gf-grade."""

    ignore_accents: bool = False
    """Accept an answer with a wrong or missing accent."""
    ignore_case: bool = False
    """Accept an answer in the wrong case. A key that was exported with --ignore-case implies this."""
    ignore_spelling: bool = False
    """Accept transliterations, such as ss for ß and ae for ä."""
    started_only: bool = False
    """Count only the exercises for which a learner has a row, instead of their whole worksheet."""
    encoding: str | None = None
    """The encoding of the answer files. By default, Unicode and Windows-1252 are detected."""

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError, ValueError:
            raise UsageError(
                f"encoding (--encoding) must name a text encoding, such as windows-1250, got {self.encoding!r}"
            ) from None


def grade_answers(
    key: InputSource,
    *answers: InputSource,
    options: GradeOptions | None = None,
    on_warning: Notify = warnings.warn,
    on_error: Notify = raise_error,
    on_file_error: Notify | None = None,
) -> list[GradedAnswer]:
    """Grade answers as gf-grade does, and append a "missing" answer for each blank or bundle that a learner omitted.

    Args:
        key: The records that `gf-export --key` saved, as a path, a binary stream or an iterable of records.
        answers: Each is a path or binary stream of JSON Lines, CSV, xlsx or ods, or an iterable of answers.
        options: Which errors to accept, and how to read the files.
        on_warning: Receives each message that does not affect a grade.
        on_error: Receives a message for each invalid file or row, which is then skipped. The default raises
            `GapToolsError`.
        on_file_error: Replaces `on_error` for a file that is unreadable as a whole.
    """
    on_file_error = on_file_error or on_error
    grader = Grader(read_key(key, on_error, on_file_error), options or GradeOptions(), cache(on_warning), on_error)
    graded: list[GradedAnswer] = []
    for source in answers:
        with report_errors(get_source_label(source), on_file_error):
            graded += grader.grade_source(source)
    normalize_learner_names(graded, on_warning, on_error)
    if missing := list(grader.iter_missing_answers(graded)):
        on_warning(f"blanks and bundles that have no row, graded as missing: {len(missing)}")
    return graded + missing


class Grader:
    """Grades answers against `key`. The other parameters are those of `grade_answers`."""

    def __init__(self, key: AnswerKey, options: GradeOptions, on_warning: Notify, on_error: Notify) -> None:
        self._key = key
        self._options = options
        self._on_warning = on_warning
        self._on_error = on_error
        encoding = options.encoding and codecs.lookup(options.encoding).name
        self._reader = AnswerReader(key, encoding, options.started_only, on_warning)
        flags = {"accent": options.ignore_accents, "case": options.ignore_case, "spelling": options.ignore_spelling}
        self._ignored_errors = {error for error, is_ignored in flags.items() if is_ignored}

    def grade_source(self, source: InputSource) -> list[GradedAnswer]:
        """Grade one file, or raise `InputError` if it is unreadable.

        If one of a learner's answers is from another sheet, all their answers in this file are omitted.
        """
        graded: list[GradedAnswer] = []
        rejected_learners: set[str] = set()
        for location, parse in self._reader.iter_rows(source):
            try:
                responses = [validate_response(value, self._on_warning) for value in parse()]
                graded += [self._grade_response(each, self._key.find_exercise(each)) for each in responses]
            except UnknownDigestError as error:
                if responses[0]["learner"] not in rejected_learners:
                    rejected_learners.add(responses[0]["learner"])
                    self._on_error(f"{location}: {error}")
            except InputError as error:
                self._on_error(f"{location}: {error}")
        return [answer for answer in graded if answer["learner"] not in rejected_learners]

    def _grade_response(self, response: Response, exercise: KeyExercise) -> GradedAnswer:
        graded = cast(GradedAnswer, {**response, "exercise": exercise.id, "kind": "graded"})
        has_shared_answer = exercise.kind.has_shared_answer
        (_set_shared_answer_fields if has_shared_answer else _set_gap_fields)(graded, exercise)
        gap_number = graded.get("gap", 1)
        accepted_answers = exercise.list_accepted_answers(gap_number)
        error = classify_error(response["answer"], accepted_answers, exercise.lang, any_case=has_shared_answer)
        ignored_errors = self._ignored_errors | {"case"} if exercise.ignore_case else self._ignored_errors
        is_correct = error is None or ignored_errors.issuperset(error.split("+"))
        graded.update({"correct": is_correct, "error": error, "expected": accepted_answers[0]})
        if topic := exercise.get_topic(gap_number):
            graded["topic"] = topic
        if not is_correct and not has_shared_answer:
            graded.setdefault("sentence", exercise.get_sentence(gap_number))
        return graded

    def iter_missing_answers(self, graded: Sequence[GradedAnswer]) -> Iterator[GradedAnswer]:
        """Yield an empty answer for each item of a learner's worksheets that is not in `graded`."""
        by_learner: defaultdict[str, defaultdict[str, list[GradedAnswer]]] = defaultdict(lambda: defaultdict(list))
        for answer in graded:
            by_learner[answer["learner"]][answer["exercise"]].append(answer)
        for by_exercise in by_learner.values():
            for exercise_id, answers in by_exercise.items():
                if not (exercise := self._key.exercises[exercise_id]).kind.has_shared_answer:
                    for gap_number in sorted(exercise.blanks.keys() - {answer["gap"] for answer in answers}):
                        yield self._create_missing_answer(answers[0], exercise, gap_number)
            unstarted = {} if self._options.started_only else self._key.find_unstarted_exercises(by_exercise)
            for exercise, started_id in unstarted.items():
                for gap_number in range(1, exercise.item_count + 1):
                    missing = self._create_missing_answer(by_exercise[started_id][0], exercise, gap_number)
                    yield {**missing, "skipped": True}

    def _create_missing_answer(self, other_answer: Response, exercise: KeyExercise, gap_number: int) -> GradedAnswer:
        response: Response = {
            "learner": other_answer["learner"],
            "exercise": exercise.id,
            "gap": gap_number,
            "answer": "",
        }
        if "group" in other_answer:
            response["group"] = other_answer["group"]
        return self._grade_response(response, exercise)


def _set_shared_answer_fields(graded: GradedAnswer, exercise: KeyExercise) -> None:
    kind_name = exercise.kind.name
    if graded.pop("gap", 1) != 1 and "shown" not in graded:
        raise InputError(f'a {kind_name} has one answer; give the number of sentences seen as "shown", not "gap"')
    sentence_count = len(exercise.blanks)
    if not 1 <= graded.setdefault("shown", sentence_count) <= sentence_count:
        raise InputError(f'"shown" is {graded["shown"]}, but this {kind_name} has sentences 1 to {sentence_count}')
    graded["target"] = exercise.record["target"]
    if "strategy" in exercise.record:
        graded["strategy"] = exercise.record["strategy"]


def _set_gap_fields(graded: GradedAnswer, exercise: KeyExercise) -> None:
    if "gap" not in graded:
        raise InputError(f'{exercise.id!r} is not a bundle, so this answer needs the number of its "gap"')
    if graded["gap"] not in exercise.blanks:
        valid_range = f"gaps 1 to {len(exercise.blanks)}" if exercise.blanks else "no gaps"
        raise InputError(f'"gap" is {graded["gap"]}, but {exercise.id!r} has {valid_range}')
    graded.pop("shown", None)
