"""The types of the reports on predictions, bundles and exercises. docs/scoring.md describes their fields."""

from typing import Literal, NotRequired, TypedDict

from gaptools.records import Gap


class SpanSummary(TypedDict):
    """Rates in percent, and counts. For several runs, each value is the mean."""

    precision: float
    recall: float
    f1: float
    correct: float
    predicted: float
    support: float
    macro_f1: NotRequired[float | None]
    deviation: NotRequired[dict[str, float]]


class TypeSummary(SpanSummary):
    in_macro: bool


class RunSummary(SpanSummary):
    file: str


class Gain(TypedDict):
    gain: float
    interval: list[float]
    p: float


class BaselineSummary(RunSummary):
    gains: NotRequired[dict[str, Gain]]


class BootstrapSummary(TypedDict):
    level: float
    resamples: int
    unit: Literal["document", "record"]
    units: int


class GoldTypeRecall(TypedDict):
    recall: float
    support: int


CalibrationBand = TypedDict(
    "CalibrationBand", {"from": float, "to": float, "gaps": int, "mean_score": float, "share_right": float}
)


class Miss(Gap):
    id: str | None
    error: str  # "missed" or "spurious"
    context: str


class PredictionReport(SpanSummary):
    kind: Literal["predictions"]
    records: int
    types: dict[str, TypeSummary]
    runs: NotRequired[list[RunSummary]]
    baseline: NotRequired[BaselineSummary]
    intervals: NotRequired[dict[str, list[float]]]
    bootstrap: NotRequired[BootstrapSummary]
    recall_by_gold_type: NotRequired[dict[str, GoldTypeRecall]]
    calibration: list[CalibrationBand]
    misses: NotRequired[list[Miss]]
    signature: str


class CorpusCounts(TypedDict):
    documents: int
    records: int
    sentences: int
    gaps: int
    types: dict[str, int]


class FileCounts(CorpusCounts):
    file: str


class CorpusReport(CorpusCounts):
    kind: Literal["exercises"]
    files: NotRequired[list[FileCounts]]


class BundleSizeScore(TypedDict):
    size: int
    d: float
    solved: bool
    rival: str | None


class BundleScore(TypedDict):
    id: str
    target: str
    strategy: str
    lm: str
    sizes: list[BundleSizeScore]


class StrategySizeScore(TypedDict):
    size: int
    bundles: int
    solved: float
    mean_d: float


class BundleReport(TypedDict):
    kind: Literal["bundles"]
    signature: str
    bundles: int
    strategies: dict[str, list[StrategySizeScore]]
    items: list[BundleScore]
