"""The answer key: the records that `gf-export --key` saved, indexed by id, digest and worksheet."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

from gaptools.errors import InputError, Notify
from gaptools.grading.responses import normalize_name
from gaptools.grading.schema import Response
from gaptools.grading.terms import extract_letters
from gaptools.input_sources import EmptyInputError, InputSource, get_source_label, map_values
from gaptools.records import Record, get_exercise_kind, get_language_code, validate
from gaptools.text.blanks import enumerate_blanks
from gaptools.text.segments import find_record_sentence_spans, get_record_id

_MAX_CONTEXT_LENGTH = 100
_MIN_DIGEST_LENGTH = 8


class UnknownDigestError(InputError):
    """An answer was saved from an exercise that the key does not have."""


class KeyExercise:
    """An exercise of the key, of any kind, with its blanks numbered from 1 as on the worksheet."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.id = normalize_name(get_record_id(record))
        self.blanks = dict(enumerate_blanks(record))
        self.lang = get_language_code(record)
        self.kind = get_exercise_kind(record)
        self._sentences: dict[int, str] = {}
        if self.kind.has_shared_answer and not (record.get("target") and self.blanks):
            raise InputError(f'this {self.kind.name} needs "target" and "gaps" to grade against')
        fields = cast(dict[str, Any], record)
        self.digest = str(fields.get("sheet") or "")
        self.ignore_case = fields.get("ignore_case") is True
        self.worksheet = str(fields.get("worksheet") or "")
        if self.kind.has_shared_answer and not self.worksheet:
            # An older key does not name its worksheets. A study joins the keys of one worksheet for each strategy.
            self.worksheet = f"strategy:{record.get('strategy')}"

    @property
    def item_count(self) -> int:
        """The number of points: one for each blank, or one for a shared answer."""
        return 1 if self.kind.has_shared_answer else len(self.blanks)

    def list_accepted_answers(self, gap_number: int) -> list[str]:
        """Return the expected answer to a blank, followed by its alternatives. A shared answer ignores `gap_number`."""
        if self.kind.has_shared_answer:
            alternatives = (answer for gap in self.blanks.values() for answer in gap.get("alternatives", ()))
            return [self.record["target"], *alternatives]
        gap = self.blanks[gap_number]
        return [gap["answer"], *gap.get("alternatives", ())]

    def get_topic(self, gap_number: int) -> str | None:
        """Return the grammar point of a blank: its `topic`, or else its own or its record's `type`."""
        gap = self.blanks[gap_number]
        topic = gap.get("topic") or gap.get("type") or self.record.get("type")
        return topic if isinstance(topic, str) else None

    def get_sentence(self, gap_number: int) -> str:
        """Return the sentence of a blank, with underscores in place of the answer."""
        if gap_number not in self._sentences:
            self._sentences[gap_number] = self._format_sentence(gap_number)
        return self._sentences[gap_number]

    def _format_sentence(self, gap_number: int) -> str:
        gap, text = self.blanks[gap_number], self.record["text"]
        start, end = self._sentence_spans[bisect_right(self._sentence_spans, (gap["start"], len(text))) - 1]
        start, end = max(start, gap["start"] - _MAX_CONTEXT_LENGTH), min(end, gap["end"] + _MAX_CONTEXT_LENGTH)
        return " ".join(f"{text[start : gap['start']]}___{text[gap['end'] : end]}".split())

    @cached_property
    def letter_segments(self) -> list[str]:
        """The letters of the text's alternating parts: even indices surround the blanks, and odd ones are blanks."""
        offsets = [0, *(offset for gap in self.blanks.values() for offset in (gap["start"], gap["end"])), None]
        return [extract_letters(self.record["text"][offsets[i] : offsets[i + 1]]) for i in range(len(offsets) - 1)]

    @cached_property
    def _sentence_spans(self) -> list[tuple[int, int]]:
        return find_record_sentence_spans(self.record)


class AnswerKey:
    def __init__(self) -> None:
        self.exercises: dict[str, KeyExercise] = {}
        self._by_digest: dict[str, KeyExercise] = {}
        self._by_worksheet: defaultdict[str, dict[str, KeyExercise]] = defaultdict(dict)
        self._shared_ids: set[str] = set()

    def add(self, record: Record) -> None:
        """Index `record`. Raise `InputError` if a different exercise has its id."""
        exercise = KeyExercise(record)
        first = self.exercises.setdefault(exercise.id, exercise)
        if first.record != record and not (first.digest and first.digest == exercise.digest):
            raise InputError(f"two exercises have the id {exercise.id!r}; use the key that gf-export --key writes")
        if first.worksheet != exercise.worksheet:
            self._shared_ids.add(exercise.id)
        if exercise.digest:
            self._by_digest.setdefault(exercise.digest, first)
        if exercise.worksheet:
            self._by_worksheet[exercise.worksheet][exercise.id] = first

    def find_exercise(self, response: Response) -> KeyExercise:
        """Return the exercise that `response` answers, by its digest if it has one, and otherwise by its id."""
        exercise_id, digest = response.get("exercise"), response.get("sheet", "")
        if digest in self._by_digest:
            return self._by_digest[digest]
        if len(digest) >= _MIN_DIGEST_LENGTH and not digest.strip("0123456789abcdef"):  # not a teacher's own column
            raise UnknownDigestError(
                f"the answers of {response['learner']!r} were saved from another sheet, or from an earlier export: the "
                f"key has no exercise with the digest {digest[:64]!r}; use the key that gf-export --key wrote with it"
            )
        if exercise_id is None:
            if len(self.exercises) > 1:
                raise InputError(f'this answer has no "exercise", and the key has {len(self.exercises)} exercises')
            return next(iter(self.exercises.values()))
        if exercise := self.exercises.get(exercise_id) or self._by_digest.get(exercise_id):
            return exercise
        raise InputError(f"the key has no exercise {exercise_id!r}; its first id is {next(iter(self.exercises))!r}")

    def find_unstarted_exercises(self, started_ids: Iterable[str]) -> dict[KeyExercise, str]:
        """Return the other exercises on the worksheets of `started_ids`, each with a started id on its worksheet.

        An exercise that is on several worksheets does not identify any of them.
        """
        started = dict.fromkeys(started_ids)
        worksheets = {self.exercises[each].worksheet: each for each in started if each not in self._shared_ids}
        return {
            exercise: started_id
            for worksheet, started_id in worksheets.items()
            for exercise in self._by_worksheet.get(worksheet, {}).values()
            if exercise.id not in started
        }


def read_key(source: InputSource, on_error: Notify, on_file_error: Notify) -> AnswerKey:
    """Read the key in `source`. The callbacks are as in `map_values`. Raise `EmptyInputError` if it is empty."""
    key = AnswerKey()
    list(map_values(source, lambda value: key.add(validate(value)), on_error, on_file_error))
    if not key.exercises:
        raise EmptyInputError(f"{get_source_label(source)} has no exercise; gf-export --key writes a key")
    return key
