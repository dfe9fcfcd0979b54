"""Identifying a learner across the spellings of their name, their e-mail address and their Canvas id."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from gaptools.errors import Notify
from gaptools.grading.schema import GradedAnswer, Question
from gaptools.grading.terms import casefold_text


@dataclass(eq=False)
class _Learner:
    names: list[str]
    email: str
    canvas_id: str
    answers: list[GradedAnswer] = field(default_factory=list)

    @property
    def display_name(self) -> str:
        """The most complete spelling: a name before an address, then the longest, with accents and capitals."""
        return max(self.names, key=lambda name: ("@" not in name, len(name), not name.isascii(), name.istitle()))

    def has_other_identifier(self, other: _Learner) -> bool:
        pairs = ((self.email, other.email), (self.canvas_id, other.canvas_id))
        return any(first and second and first != second for first, second in pairs)

    def has_other_group(self, other: _Learner) -> bool:
        first, second = ({answer["group"] for answer in each.answers if "group" in answer} for each in (self, other))
        return bool(first and second and first.isdisjoint(second))

    def has_common_question(self, other: _Learner) -> bool:
        return not set(map(Question.from_answer, self.answers)).isdisjoint(map(Question.from_answer, other.answers))

    def has_compatible_name(self, other: _Learner) -> bool:
        """Siblings may share an address, so one name must contain all words of the other, or be the address."""
        first, second = (set(casefold_text(each.display_name).split()) for each in (self, other))
        return first <= second or second <= first or {casefold_text(self.email)} in (first, second)


def normalize_learner_names(answers: Sequence[GradedAnswer], on_warning: Notify, on_ambiguity: Notify) -> None:
    """Set "learner" in `answers` so that each person has one name, and no two addresses or ids have the same one.

    Names that differ only in case or accents are merged and reported to `on_warning`. If both answered the same
    question, they may be two people: they stay apart, and are reported to `on_ambiguity`.
    """
    variants: dict[tuple[str, str, str], _Learner] = {}
    for answer in answers:
        name, email = answer["learner"], answer.get("email", "").strip().lower()
        canvas_id = answer.get("canvas_id", "")
        if (name, email, canvas_id) not in variants:
            variants[name, email, canvas_id] = _Learner([name], email if "@" in email else "", canvas_id)
        variants[name, email, canvas_id].answers.append(answer)
    learners = _merge_variants(list(variants.values()), on_ambiguity)
    name_counts = Counter(learner.display_name for learner in learners)
    for learner in learners:
        name = learner.display_name
        if len(spellings := dict.fromkeys(learner.names)) > 1:
            on_warning(f"counted {' and '.join(map(repr, spellings))} as one learner, {name!r}")
        if name_counts[name] > 1 and (learner.canvas_id or learner.email):
            name += f" <id {learner.canvas_id}>" if learner.canvas_id else f" <{learner.email}>"
        for answer in learner.answers:
            answer["learner"] = name


def _merge_variants(variants: list[_Learner], on_ambiguity: Notify) -> list[_Learner]:
    learners = []
    by_identifier: defaultdict[str, list[_Learner]] = defaultdict(list)
    for variant in variants:
        identifiers = list(filter(None, (variant.email, casefold_text(variant.names[0]))))
        candidates = dict.fromkeys(each for identifier in identifiers for each in by_identifier[identifier])
        learner = _find_same_learner(variant, list(candidates), on_ambiguity)
        if learner is None:
            learners.append(learner := variant)
        else:
            learner.names += variant.names
            learner.answers += variant.answers
            learner.email = learner.email or variant.email
            learner.canvas_id = learner.canvas_id or variant.canvas_id
        for identifier in identifiers:
            by_identifier[identifier].append(learner)
    return learners


def _find_same_learner(variant: _Learner, candidates: list[_Learner], on_ambiguity: Notify) -> _Learner | None:
    [name] = variant.names
    candidates = [each for each in candidates if not each.has_other_identifier(variant)]
    for candidate in candidates:
        has_same_email = variant.email and candidate.email == variant.email
        if name in candidate.names or (has_same_email and candidate.has_compatible_name(variant)):
            return candidate
    similar = [
        each
        for each in candidates
        if casefold_text(name) in map(casefold_text, each.names) and not each.has_other_group(variant)
    ]
    if len(similar) == 1 and not similar[0].has_common_question(variant):
        return similar[0]
    if similar:
        on_ambiguity(
            f"the learners {similar[0].display_name!r} and {name!r} differ only in case or accents, and are counted "
            "separately because their answers overlap; remove one attempt if they are one person, or else rename one"
        )
    return None
