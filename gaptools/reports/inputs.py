"""Classifying and accumulating the input of gf-score: predictions, bundles, graded answers or plain exercises."""

from functools import cache
from typing import Literal, cast

from gaptools.errors import InputError, Notify
from gaptools.grading.responses import validate_graded_answer
from gaptools.grading.study import Study
from gaptools.records import Record, is_bundle, validate
from gaptools.scoring.corpus import Corpus
from gaptools.scoring.run import Run

type InputKind = Literal["predictions", "bundles", "graded answers", "exercises"]


def detect_kind(value: object, as_bundles: bool) -> InputKind:
    """Classify a parsed line. With `as_bundles`, an exercise without "gold" or "model" is a bundle."""
    if not isinstance(value, dict):
        raise InputError("a record must be a JSON object")
    if value.get("kind") == "graded":
        return "graded answers"
    if is_bundle(cast(Record, value)):
        return "bundles"
    if "learner" in value and "text" not in value:
        raise InputError("this answer has not been graded; pass it through gf-grade first")
    if "gold" in value or "model" in value:
        return "predictions"
    if as_bundles:
        return "bundles"
    # Another tool's predictions may lack "model". As exercises, they would give a report without any score.
    gaps = value["gaps"] if isinstance(value.get("gaps"), list) else []
    has_scores = any(isinstance(gap, dict) and "score" in gap for gap in gaps)
    return "predictions" if has_scores or value.get("exemplar") or value.get("example") else "exercises"


class ReportInputs:
    """Accumulates parsed lines, file by file. The first valid line determines `kind`.

    With `keep_misses`, the errors of predictions are stored. `as_bundles` is as in `detect_kind`.
    """

    def __init__(self, on_warning: Notify, keep_misses: bool = False, as_bundles: bool = False) -> None:
        self.kind: InputKind | None = None
        self.runs: list[Run] = []
        self.corpora: list[Corpus] = []
        self.bundles: list[Record] = []
        self.study = Study()
        self._on_warning = cache(on_warning)  # each distinct warning is reported once
        self._keep_misses = keep_misses
        self._as_bundles = as_bundles

    def start_file(self, name: str) -> None:
        self.runs.append(Run(name, self._keep_misses))
        self.corpora.append(Corpus(name))

    def add(self, value: object) -> Record | None:
        """Add a parsed line to the current file, and return it as a record unless it is a graded answer.

        Raise `InputError` if it is invalid or of another kind.
        """
        kind = detect_kind(value, self._as_bundles)
        if self.kind not in (None, kind):
            qualifier = ' with "gold"' if (self.kind, kind) == ("predictions", "exercises") else ""
            raise InputError(f"expected {self.kind}{qualifier} like the earlier records; score {kind} separately")
        if kind == "graded answers":
            self.study.add(validate_graded_answer(value, self._on_warning))
        elif kind == "predictions":
            self.runs[-1].add(validate(value))
        elif kind == "bundles":
            from gaptools.scoring.bundles import get_gap_contexts

            get_gap_contexts(bundle := validate(value))  # validates the bundle while its line number is known
            self.bundles.append(bundle)
        else:
            self.corpora[-1].add(validate(value))
        self.kind = kind
        return None if kind == "graded answers" else cast(Record, value)
