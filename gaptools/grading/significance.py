"""The tests of Meyer et al. (2016), section 4: one-way ANOVA, Tukey's HSD, Scheffé's test and Pearson's r.

SciPy is optional. Without it, each result has only "untested", which names the extra to install.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean, variance

from gaptools.grading.schema import Correlation, SignificanceTests

type Samples = Mapping[str, Sequence[float]]

# Tukey's test computes a numerical integral for each pair of conditions.
MAX_CONDITIONS = 30
STUDY_EXTRA_MESSAGE = 'this needs the study extra; in the gaptools directory, run: pip install ".[study]"'


def compare_conditions(samples: Samples) -> SignificanceTests:
    """Run an ANOVA, and both post-hoc tests for each pair of conditions.

    `samples` maps each condition to its learners' success rates.
    """
    if len(samples) < 2 or min(map(len, samples.values())) < 2:
        return {"untested": "this needs at least two conditions, with at least two complete learners in each"}
    if len(samples) > MAX_CONDITIONS:
        return {"untested": f"there are more than {MAX_CONDITIONS} conditions"}
    if all(len(set(sample)) == 1 for sample in samples.values()):
        return {"untested": "the scores have no variance within any condition"}
    try:
        from scipy import stats
    except ModuleNotFoundError:
        return {"untested": STUDY_EXTRA_MESSAGE}

    anova, tukey = stats.f_oneway(*samples.values()), stats.tukey_hsd(*samples.values())
    between_df, within_df = _get_degrees_of_freedom(samples)
    return {
        "anova": {
            "f": _round_significant(anova.statistic),
            "df": [between_df, within_df],
            "p": _round_significant(anova.pvalue),
        },
        "pairs": [
            {
                "conditions": [first, second],
                "difference": round(float(tukey.statistic[row, column]), 4),
                "tukey_p": _round_significant(tukey.pvalue[row, column]),
                "scheffe_p": _round_significant(
                    stats.f.sf(_compute_scheffe_f(samples, first, second), between_df, within_df)
                ),
            }
            for (row, first), (column, second) in combinations(enumerate(samples), 2)
        ],
    }


def _get_degrees_of_freedom(samples: Samples) -> tuple[int, int]:
    return len(samples) - 1, sum(map(len, samples.values())) - len(samples)


def _compute_scheffe_f(samples: Samples, first_condition: str, second_condition: str) -> float:
    """Scheffé (1953) for two of k means: (m₁ - m₂)² / (MSE (1/n₁ + 1/n₂) (k - 1)), on the ANOVA's F distribution."""
    between_df, within_df = _get_degrees_of_freedom(samples)
    mean_square_error = sum((len(sample) - 1) * variance(sample) for sample in samples.values()) / within_df
    first, second = samples[first_condition], samples[second_condition]
    return (fmean(first) - fmean(second)) ** 2 / (mean_square_error * (1 / len(first) + 1 / len(second)) * between_df)


def compute_correlation(x_values: Sequence[float], y_values: Sequence[float]) -> Correlation:
    """Return Pearson's r between the paired `x_values` and `y_values`, with its two-sided p."""
    if len(x_values) < 3 or len(set(x_values)) == 1 or len(set(y_values)) == 1:
        return {"untested": "this needs at least three learners, and variance in both scores"}
    try:
        from scipy import stats
    except ModuleNotFoundError:
        return {"untested": STUDY_EXTRA_MESSAGE}

    result = stats.pearsonr(x_values, y_values)
    return {"r": round(float(result.statistic), 4), "p": _round_significant(result.pvalue)}


def _round_significant(number: float) -> float:
    return float(f"{number:.5g}")
