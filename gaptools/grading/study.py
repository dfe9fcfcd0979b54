"""The report on graded answers: a class's marks, and the analysis of Meyer et al. (2016), section 4."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import cast

from gaptools.errors import InputError, Notify
from gaptools.grading.learners import normalize_learner_names
from gaptools.grading.schema import (
    ConditionComparison,
    Correlation,
    GradedAnswer,
    GradeReport,
    ItemRow,
    LearnerRow,
    Question,
    SignificanceTests,
    Total,
)
from gaptools.grading.significance import compare_conditions, compute_correlation
from gaptools.grading.terms import casefold_text

DEFAULT_CONDITION = "all"
_COMMON_ERROR_COUNT = 3

type Conditions = Mapping[str, Sequence[Participant]]


@dataclass
class Participant:
    """One learner under one condition."""

    learner: str
    condition: str
    proficiency: float | None
    answers: dict[Question, GradedAnswer] = field(default_factory=dict)

    @cached_property
    def final_answers(self) -> list[GradedAnswer]:
        """One answer for each gap, and for each bundle the answer with the most sentences shown."""
        return list({question.item: self.answers[question] for question in sorted(self.answers)}.values())

    def compute_success(self, shown: int | None = None) -> float | None:
        """Return the success rate on all items or, given `shown`, on the bundles answered at that size."""
        answers = self.final_answers if shown is None else [a for q, a in self.answers.items() if q.shown == shown]
        return fmean(answer["correct"] for answer in answers) if answers else None


class Study:
    """Accumulates graded answers. A group or proficiency on one answer applies to all of that learner's answers."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, str | None, Question], GradedAnswer] = {}
        self._proficiencies: dict[tuple[str, str | None], float] = {}

    def add(self, answer: GradedAnswer) -> None:
        """Add `answer`. Raise `InputError` if it repeats or contradicts an earlier one, which stays in effect."""
        learner, group = answer["learner"], answer.get("group")
        if self._answers.setdefault((learner, group, Question.from_answer(answer)), answer) is not answer:
            raise InputError(f"learner {learner!r} has answered this question before; only the first answer counts")
        if "proficiency" in answer:
            first = self._proficiencies.setdefault((learner, group), answer["proficiency"])
            if first != answer["proficiency"]:
                raise InputError(f"learner {learner!r} has two proficiency scores; only the first, {first}, counts")

    def list_participants(self, on_warning: Notify) -> list[Participant]:
        """Group the answers by learner and condition: the learner's group or, without one, the bundles' strategy."""
        normalize_learner_names(list(self._answers.values()), on_warning, on_warning)
        by_learner: defaultdict[str, list[GradedAnswer]] = defaultdict(list)
        for answer in self._answers.values():
            by_learner[answer["learner"]].append(answer)
        participants: dict[tuple[str, str], Participant] = {}
        for learner, answers in by_learner.items():
            only_group = _get_unique_value(answer.get("group") for answer in answers)
            only_strategy = _get_unique_value(answer.get("strategy") for answer in answers)
            by_group = {each.get("group"): each["proficiency"] for each in reversed(answers) if "proficiency" in each}
            for answer in answers:
                strategy = answer.get("strategy") or only_strategy
                condition = answer.get("group") or only_group or strategy or DEFAULT_CONDITION
                if (learner, condition) not in participants:
                    proficiency = by_group.get(condition, by_group.get(None))
                    participants[learner, condition] = Participant(learner, condition, proficiency)
                participants[learner, condition].answers.setdefault(Question.from_answer(answer), answer)
        return list(participants.values())

    def compute_success_rates(self, on_warning: Notify) -> dict[str, float]:
        """Return each learner's success rate, for use as their proficiency in another study."""
        marks: defaultdict[str, list[bool]] = defaultdict(list)
        for participant in self.list_participants(on_warning):
            marks[participant.learner] += (answer["correct"] for answer in participant.final_answers)
        return {learner: fmean(learner_marks) for learner, learner_marks in marks.items()}


def _get_unique_value(values: Iterable[str | None]) -> str | None:
    distinct = set(filter(None, values))
    return distinct.pop() if len(distinct) == 1 else None


def build_grade_report(
    participants: Sequence[Participant], proficiencies: Mapping[str, float] | None = None
) -> GradeReport:
    """Report on `participants`. Incomplete ones are listed under "left_out", and count in no other figure.

    `proficiencies` maps learners' names to scores, and overrides the proficiency in their answers.
    """
    if proficiencies is not None:
        _assign_proficiencies(participants, proficiencies)
    unanswered_counts = _count_unanswered(participants)
    complete = [each for each, count in zip(participants, unanswered_counts, strict=True) if not count]
    conditions: dict[str, list[Participant]] = {name: [] for name in sorted({each.condition for each in complete})}
    for participant in complete:
        conditions[participant.condition].append(participant)
    sizes = sorted({question.shown for participant in complete for question in participant.answers} - {0})
    errors = Counter(answer.get("error") for participant in complete for answer in participant.answers.values())
    return {
        "kind": "graded",
        "answers": sum(len(participant.answers) for participant in participants),
        "complete": len(complete),
        "incomplete": len(participants) - len(complete),
        **_compare_success(conditions, None),
        "sizes": [{"shown": size, **_compare_success(conditions, size)} for size in sizes],
        "proficiency": _compute_correlations(conditions),
        "errors": {error: count for error, count in errors.most_common() if error},
        "topics": _sum_by_topic(answer for participant in complete for answer in participant.final_answers),
        "items": [row for name, members in conditions.items() for row in _iter_item_rows(name, members)],
        "learners": [_build_learner_row(participant, sizes) for participant in complete],
        "left_out": [
            {**_build_learner_row(participant, []), "unanswered": count}
            for participant, count in zip(participants, unanswered_counts, strict=True)
            if count
        ],
    }


def _assign_proficiencies(participants: Sequence[Participant], proficiencies: Mapping[str, float]) -> None:
    """A name that has no exact match takes the only unused score whose name differs in case or accents."""
    names = {participant.learner for participant in participants}
    unused: defaultdict[str, list[float]] = defaultdict(list)
    for name in proficiencies.keys() - names:
        unused[casefold_text(name)].append(proficiencies[name])
    for participant in participants:
        similar = unused[casefold_text(participant.learner)]
        participant.proficiency = proficiencies.get(participant.learner, similar[0] if len(similar) == 1 else None)


def _count_unanswered(participants: Sequence[Participant]) -> list[int]:
    """Count, for each participant, what they lack of all that was answered in their condition.

    In a comparison of strategies, every size of a bundle is required and a skipped exercise marks a dropout, as in
    the paper. In a class, any size will do and a skipped exercise is a wrong answer.
    """
    strategies = {answer.get("strategy") for participant in participants for answer in participant.answers.values()}
    answered: list[Collection[object]]
    if len(strategies - {None}) > 1:
        answered = [
            {question for question, answer in participant.answers.items() if answer.get("skipped") is not True}
            for participant in participants
        ]
    else:
        answered = [{question.item for question in participant.answers} for participant in participants]
    required: defaultdict[str, set[object]] = defaultdict(set)
    for participant, questions in zip(participants, answered, strict=True):
        required[participant.condition].update(questions)
    return [len(required[each.condition]) - len(own) for each, own in zip(participants, answered, strict=True)]


def _compare_success(conditions: Conditions, shown: int | None) -> ConditionComparison:
    """Summarize the learners' success in each condition, and test whether the means differ."""
    samples = {
        name: sample
        for name, participants in conditions.items()
        if (sample := [rate for each in participants if (rate := each.compute_success(shown)) is not None])
    }
    pooled = [rate for sample in samples.values() for rate in sample]
    learners = [participant.learner for name in samples for participant in conditions[name]]
    tests: SignificanceTests = {"untested": "a learner is in more than one condition"}
    if len(set(learners)) == len(learners):
        tests = compare_conditions(samples)
    return {
        "success": round(fmean(pooled), 4) if pooled else None,
        "conditions": {
            name: {
                "learners": len(sample),
                "success": round(fmean(sample), 4),
                "deviation": round(stdev(sample), 4) if len(sample) > 1 else None,
            }
            for name, sample in samples.items()
        },
        **tests,
    }


def _compute_correlations(conditions: Conditions) -> dict[str, Correlation]:
    correlations: dict[str, Correlation] = {}
    for name, participants in conditions.items():
        points = [(each.proficiency, each.compute_success()) for each in participants if each.proficiency is not None]
        if points:
            correlations[name] = {"learners": len(points), **compute_correlation(*zip(*points, strict=True))}
    return correlations


def _sum_points(answers: Sequence[GradedAnswer]) -> Total:
    points = sum(answer["correct"] for answer in answers)
    return {"points": points, "of": len(answers), "success": round(points / len(answers), 4)}


def _sum_by_topic(answers: Iterable[GradedAnswer]) -> dict[str, Total]:
    by_topic: defaultdict[str, list[GradedAnswer]] = defaultdict(list)
    for answer in answers:
        by_topic[answer.get("topic", "")].append(answer)
    return {topic: _sum_points(by_topic[topic]) for topic in sorted(by_topic) if topic}


def _iter_item_rows(condition: str, participants: Sequence[Participant]) -> Iterator[ItemRow]:
    by_question: defaultdict[Question, list[GradedAnswer]] = defaultdict(list)
    for participant in participants:
        for question, answer in participant.answers.items():
            by_question[question].append(answer)
    exercise_order = {name: index for index, name in enumerate(dict.fromkeys(each.exercise for each in by_question))}
    for question in sorted(by_question, key=lambda question: (exercise_order[question.exercise], question)):
        answers = by_question[question]
        wrong_counts = Counter(answer["answer"] for answer in answers if answer["answer"] and not answer["correct"])
        row: ItemRow = {
            "condition": condition,
            "exercise": question.exercise,
            "expected": answers[0].get("expected"),
            "success": _sum_points(answers)["success"],
            "common_errors": dict(wrong_counts.most_common(_COMMON_ERROR_COUNT)),
        }
        if question.shown:
            row["shown"] = question.shown
        else:
            row["gap"] = question.gap
        for name in ("sentence", "topic"):
            if value := next((answer[name] for answer in answers if answer.get(name)), None):
                row[name] = value
        yield row


def _build_learner_row(participant: Participant, sizes: Sequence[int]) -> LearnerRow:
    answers = participant.final_answers
    row = cast(LearnerRow, {"learner": participant.learner, "condition": participant.condition, **_sum_points(answers)})
    if email := next((answer["email"] for answer in answers if "@" in answer.get("email", "")), None):
        row["email"] = email
    if by_topic := _sum_by_topic(answers):
        row["by_topic"] = by_topic
    if sizes:
        row["by_size"] = {
            str(size): round(rate, 4) for size in sizes if (rate := participant.compute_success(size)) is not None
        }
    if participant.proficiency is not None:
        row["proficiency"] = round(participant.proficiency, 4)
    return row
