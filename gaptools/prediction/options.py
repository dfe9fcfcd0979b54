"""The options of gf-predict."""

from dataclasses import dataclass, field

from gaptools.errors import UsageError
from gaptools.prediction.gap_filter import Thinning


@dataclass(frozen=True, kw_only=True)
class PredictOptions:
    """The options under the names of their flags.

    Attributes:
        threshold: The minimum score of a gap, or None for the model's own.
        hints: Whether to add hints.
        each: Whether to write one prediction for each example, and not one for their union.
        explain: Whether to report each example's topic and each document's match count.
        keep_gaps: Whether to annotate the input's own gaps and predict none.
        c_test: Whether to make a C-test, with no model.
        every: The distance in words between the gaps of a classic cloze, which uses no model.
        thinning: The filter for each prediction's gaps.
        jobs: The number of threads, or None for the available cores.
    """

    threshold: float | None = None
    hints: bool = True
    each: bool = False
    explain: bool = False
    keep_gaps: bool = False
    c_test: bool = False
    every: int | None = None
    thinning: Thinning = field(default_factory=Thinning)
    jobs: int | None = None

    @property
    def uses_rule(self) -> bool:
        return self.c_test or self.every is not None

    def validate(self, has_examples: bool, has_model: bool) -> None:
        """Raise `UsageError` if an option is out of range, or conflicts with another or with an example or a model."""
        if has_examples + self.keep_gaps + self.c_test + (self.every is not None) > 1:
            raise UsageError("-e, --keep-gaps, --c-test and --every each choose the gaps; give only one of them")
        if (self.each or self.explain) and not has_examples:
            raise UsageError("--each and --explain need an example: give one with -e")
        if self.threshold is not None and (self.keep_gaps or self.uses_rule):
            raise UsageError("--threshold only applies to gaps that an example chooses")
        if has_model and self.uses_rule:
            raise UsageError("--c-test and --every follow a rule, and use no --model")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"threshold (--threshold) must be a number from 0 to 1, got {self.threshold}")
        if self.every is not None and self.every < 2:
            raise UsageError(f"every (--every) must be at least 2, got {self.every}")
