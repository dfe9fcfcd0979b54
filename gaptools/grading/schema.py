"""The types of learners' answers, of graded answers, and of the report on them. Success rates are from 0 to 1."""

from typing import Literal, NamedTuple, NotRequired, TypedDict


class Response(TypedDict):
    """One learner's answer to a gap, or to a bundle after seeing `shown` sentences. Other fields pass through."""

    learner: str
    answer: str
    exercise: NotRequired[str]
    sheet: NotRequired[str]  # the digest of the exercise as it was exported
    gap: NotRequired[int]
    shown: NotRequired[int]
    email: NotRequired[str]
    canvas_id: NotRequired[str]  # the student's id in a Canvas report, which has no addresses
    group: NotRequired[str]
    proficiency: NotRequired[float]


class GradedAnswer(Response):
    kind: Literal["graded"]
    correct: bool
    error: str | None  # "wrong", "missing", or some of "accent", "case" and "spelling" joined by "+"
    expected: NotRequired[str]
    sentence: NotRequired[str]  # only on an incorrect answer to a gap
    topic: NotRequired[str]
    target: NotRequired[str]
    strategy: NotRequired[str]
    skipped: NotRequired[bool]  # the learner has no row for any part of the exercise


class Question(NamedTuple):
    """A gap of an exercise, or a bundle with `shown` sentences. The number that does not apply is 0."""

    exercise: str
    gap: int
    shown: int

    @classmethod
    def from_answer(cls, answer: GradedAnswer) -> Question:
        return cls(answer["exercise"], answer.get("gap", 0), answer.get("shown", 0))

    @property
    def item(self) -> tuple[str, int]:
        """The unit that is worth one point: a gap, or a bundle at any size."""
        return self.exercise, self.gap


class Anova(TypedDict):
    f: float
    df: list[int]
    p: float


class PairwiseTest(TypedDict):
    conditions: list[str]
    difference: float
    tukey_p: float
    scheffe_p: float


class SignificanceTests(TypedDict, total=False):
    """Either `anova` and `pairs`, or in `untested` the reason for their absence."""

    anova: Anova
    pairs: list[PairwiseTest]
    untested: str


class Correlation(TypedDict, total=False):
    learners: int
    r: float
    p: float
    untested: str


class ConditionSummary(TypedDict):
    learners: int
    success: float
    deviation: float | None


class ConditionComparison(SignificanceTests):
    success: float | None
    conditions: dict[str, ConditionSummary]


class SizeComparison(ConditionComparison):
    shown: int


class Total(TypedDict):
    points: int
    of: int
    success: float


class LearnerRow(Total):
    learner: str
    condition: str
    email: NotRequired[str]
    by_topic: NotRequired[dict[str, Total]]
    by_size: NotRequired[dict[str, float]]
    proficiency: NotRequired[float]
    unanswered: NotRequired[int]


class ItemRow(TypedDict):
    condition: str
    exercise: str
    gap: NotRequired[int]
    shown: NotRequired[int]
    expected: str | None
    success: float
    common_errors: dict[str, int]
    sentence: NotRequired[str]
    topic: NotRequired[str]


class GradeReport(ConditionComparison):
    kind: Literal["graded"]
    answers: int
    complete: int
    incomplete: int
    sizes: list[SizeComparison]
    proficiency: dict[str, Correlation]
    errors: dict[str, int]
    topics: dict[str, Total]
    items: list[ItemRow]
    learners: list[LearnerRow]
    left_out: list[LearnerRow]
