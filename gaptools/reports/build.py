"""Building the report of gf-score from files or records."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from gaptools.errors import GapToolsError, Notify, UsageError
from gaptools.grading.schema import GradeReport
from gaptools.grading.significance import STUDY_EXTRA_MESSAGE
from gaptools.grading.study import build_grade_report
from gaptools.input_sources import EmptyInputError, InputSource, get_source_label, map_values, raise_error
from gaptools.reports.inputs import InputKind, ReportInputs
from gaptools.reports.schema import Report
from gaptools.scoring.corpus import build_corpus_report
from gaptools.scoring.schema import BundleReport, PredictionReport
from gaptools.scoring.spans import MIN_SUPPORT

MAX_RESAMPLE_COUNT = 100_000

type TrackProgress = Callable[[Iterable[Any], str, int | None], Iterable[Any]]
"""Wraps an iterable of records (None for a graded answer), given its description and its length if that is known."""

_OPTIONS_BY_KIND: dict[InputKind, tuple[str, ...]] = {
    "predictions": ("min_f1", "min_macro_f1", "misses", "baseline", "average"),
    "bundles": ("lm", "device", "one_piece"),
    "graded answers": ("proficiency", "plot"),
}


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    """The options of gf-score. Setting one that is for another kind of input raises `UsageError`."""

    # Predictions
    min_f1: float | None = None
    """The micro F1, in percent, below which `on_error` is called."""
    min_macro_f1: float | None = None
    """The same for macro F1."""
    min_support: int = MIN_SUPPORT
    """The number of gold gaps that a type needs to count in macro F1."""
    misses: bool = False
    """List each missed and each spurious gap."""
    baseline: InputSource | None = None
    """Another system's predictions for the same test set, to compare with."""
    average: bool = False
    """Average the inputs as seeds of one system, although their paths do not identify them as seeds."""
    bootstrap: int = 1000
    """The number of resamples for the 95% intervals, or 0 for no intervals."""
    seed: int = 0
    """The seed of the bootstrap."""

    # Bundles
    lm: str | None = None
    """The language model that solves the bundles. The default is that of gf-bundle."""
    one_piece: bool = False
    """Skip the search for rivals of several subwords."""
    device: str | None = None
    """The torch device of a masked language model."""
    cache: Path | bool = True
    """The directory that caches the model's results, True for the default one, or False for none."""

    # Graded answers
    proficiency: InputSource | None = None
    """The graded answers to another test. Each learner's success rate in it becomes their proficiency."""
    plot: str | os.PathLike[str] | None = None
    """The directory to write the figures to."""
    plot_format: str = "png"
    """The file type of the figures: png, svg or pdf."""

    def __post_init__(self) -> None:
        for name, value in (("min_f1", self.min_f1), ("min_macro_f1", self.min_macro_f1)):
            if value is not None and not (value == 0 or 1 <= value <= 100):
                raise UsageError(f"{_describe_option(name)} is in percent and must be from 1 to 100, got {value:g}")
        if not 0 <= self.bootstrap <= MAX_RESAMPLE_COUNT:
            raise UsageError(f"bootstrap (--bootstrap) must be from 0 to {MAX_RESAMPLE_COUNT}, got {self.bootstrap}")
        if self.baseline is not None and not self.bootstrap:
            raise UsageError("--baseline needs a --bootstrap above 0")
        if self.plot_format not in ("png", "svg", "pdf"):
            raise UsageError(f"plot_format (--plot-format) must be png, svg or pdf, got {self.plot_format!r}")


def build_report(
    *inputs: InputSource,
    options: ScoreOptions | None = None,
    on_warning: Notify = warnings.warn,
    on_error: Notify = raise_error,
    on_file_error: Notify | None = None,
    track_progress: TrackProgress = lambda items, _description, _total: items,
) -> Report:
    """Build the report that gf-score writes. The first valid record determines its kind.

    Args:
        inputs: Each is a path or binary stream of JSON Lines, or an iterable of records, and counts as one file.
        options: The settings of the report.
        on_warning: Receives each message about the report that is not an error.
        on_error: Receives a message for each invalid record, which is then skipped, and for each score below its
            minimum. The default raises `GapToolsError`.
        on_file_error: Replaces `on_error` for a file that is unreadable as a whole.
        track_progress: Wraps each long loop, for a progress bar.
    """
    builder = _ReportBuilder(options or ScoreOptions(), on_warning, on_error, on_file_error or on_error, track_progress)
    return builder.build_report(inputs)


def _describe_option(name: str) -> str:
    return f"{name} (--{name.replace('_', '-')})"


@dataclass
class _ReportBuilder:
    options: ScoreOptions
    on_warning: Notify
    on_error: Notify
    on_file_error: Notify
    track_progress: TrackProgress

    def build_report(self, sources: Sequence[InputSource]) -> Report:
        inputs = ReportInputs(self.on_warning, self.options.misses, as_bundles=self.options.lm is not None)
        for source in sources:
            self._read_source(source, inputs)
        if inputs.kind is None:
            raise EmptyInputError("the input is empty, so there is nothing to score")
        self._validate_options(inputs.kind)
        match inputs.kind:
            case "predictions":
                return self._build_prediction_report(inputs)
            case "bundles":
                return self._build_bundle_report(inputs)
            case "graded answers":
                return self._build_grade_report(inputs)
            case "exercises":
                return build_corpus_report(inputs.corpora)

    def _read_source(self, source: InputSource, inputs: ReportInputs) -> None:
        inputs.start_file(get_source_label(source))
        for _ in self.track_progress(
            map_values(source, inputs.add, self.on_error, self.on_file_error), "records", None
        ):
            pass

    def _read_auxiliary_source(self, source: InputSource, expected_kind: InputKind) -> ReportInputs:
        self._read_source(source, inputs := ReportInputs(self.on_warning))
        if inputs.kind != expected_kind:
            raise GapToolsError(f"{get_source_label(source)} has no {expected_kind}")
        return inputs

    def _validate_options(self, input_kind: InputKind) -> None:
        for kind, names in _OPTIONS_BY_KIND.items():
            for name in names if kind != input_kind else ():
                if (value := getattr(self.options, name)) is not None and value is not False:
                    raise UsageError(f"{_describe_option(name)} is for {kind}, but the input has {input_kind}")

    def _build_prediction_report(self, inputs: ReportInputs) -> PredictionReport:
        from gaptools.scoring.predictions import PredictionScoreSettings, build_prediction_report

        options, baseline = self.options, None
        if options.baseline is not None:
            [baseline] = self._read_auxiliary_source(options.baseline, "predictions").runs
        settings = PredictionScoreSettings(options.min_support, options.bootstrap, options.seed, options.average)
        runs = [run for run in inputs.runs if run.outcomes]
        report = build_prediction_report(runs, settings, baseline, self.on_warning)
        self._check_minimum("f1", report["f1"], options.min_f1)
        self._check_minimum("macro_f1", report["macro_f1"], options.min_macro_f1)
        return report

    def _check_minimum(self, name: str, score: float | None, minimum: float | None) -> None:
        if minimum is None:
            return
        if score is None:
            self.on_error("there is no macro F1 to check: no exemplar's type has --min-support gold gaps")
        elif score < minimum:
            self.on_error(f"{name} is {score}, below the minimum of {minimum:g}")

    def _build_bundle_report(self, inputs: ReportInputs) -> BundleReport:
        from gaptools.scoring.bundles import score_bundles

        options = self.options
        report = score_bundles(
            self.track_progress(inputs.bundles, "bundles", len(inputs.bundles)),
            options.lm,
            device=options.device,
            cache=options.cache,
            one_piece=options.one_piece,
            notify=self.on_warning,
        )
        return cast(BundleReport, report)

    def _build_grade_report(self, inputs: ReportInputs) -> GradeReport:
        source, proficiencies = self.options.proficiency, None
        if source is not None:
            test = self._read_auxiliary_source(source, "graded answers")
            proficiencies = test.study.compute_success_rates(self.on_warning)
        report = build_grade_report(inputs.study.list_participants(self.on_warning), proficiencies)
        if report["incomplete"]:
            self.on_warning(
                f"left out {report['incomplete']} of {report['incomplete'] + report['complete']} learners, "
                "who lack answers that others in their condition gave"
            )
        tests = (report, *report["sizes"], *report["proficiency"].values())
        if any(test.get("untested") == STUDY_EXTRA_MESSAGE for test in tests):
            self.on_warning(f"skipped the significance tests: {STUDY_EXTRA_MESSAGE}")
        if source is not None and not report["proficiency"]:
            self.on_error(f"{get_source_label(source)} has none of the complete learners")
        if self.options.plot is not None:
            self._write_figures(report, Path(self.options.plot))
        return report

    def _write_figures(self, report: GradeReport, output_directory: Path) -> None:
        try:
            from gaptools.reports.plots import write_figures
        except ModuleNotFoundError as error:
            if (error.name or "").partition(".")[0] != "matplotlib":
                raise
            self.on_error(f"cannot draw the figures of --plot: {STUDY_EXTRA_MESSAGE}")
        else:
            write_figures(report, output_directory, self.options.plot_format)
