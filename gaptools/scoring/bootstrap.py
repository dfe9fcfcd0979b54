"""Seeded percentile bootstrap intervals for span scores, and the paired comparison of two systems."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_RESAMPLE_BATCH_SIZE = 50


def sample_totals(counts: Array, resample_count: int, seed: int) -> Array:
    """Resample the first axis of `counts` with replacement `resample_count` times, and return each resample's sum.

    Units with equal counts share one multinomial category, which is faster and independent of their order.
    """
    rows, multiplicities = np.unique(counts.reshape(len(counts), -1), axis=0, return_counts=True)
    rng = np.random.default_rng(seed % 2**64)
    starts = range(0, resample_count, _RESAMPLE_BATCH_SIZE)
    batch_sizes = [min(_RESAMPLE_BATCH_SIZE, resample_count - start) for start in starts]
    totals = [rng.multinomial(len(counts), multiplicities / len(counts), size) @ rows for size in batch_sizes]
    return np.concatenate(totals).reshape(resample_count, *counts.shape[1:])


def compute_rates(totals: Array, macro_columns: Sequence[int]) -> dict[str, Array]:
    """Return precision, recall and F1 in percent, and macro F1 over the type indices in `macro_columns`.

    The last two axes of `totals` are the gap type and the three fields of `SpanCounts`.
    """
    correct, predicted, gold = np.moveaxis(totals, -1, 0)
    scores = {
        "precision": _compute_percentage(correct.sum(-1), predicted.sum(-1)),
        "recall": _compute_percentage(correct.sum(-1), gold.sum(-1)),
        "f1": _compute_percentage(2 * correct.sum(-1), (predicted + gold).sum(-1)),
    }
    if macro_columns:
        scores["macro_f1"] = _compute_percentage(2 * correct, predicted + gold)[..., list(macro_columns)].mean(-1)
    return scores


def _compute_percentage(numerator: Array, denominator: Array) -> Array:
    return np.asarray(100 * numerator / np.maximum(denominator, 1))


def compute_interval(samples: Array) -> list[float]:
    """Return the 2.5th and 97.5th percentiles of `samples`."""
    return [round(float(bound), 2) for bound in np.percentile(samples, [2.5, 97.5])]


def compute_two_sided_p(differences: Array) -> float:
    """Return twice the smaller tail probability of the resampled `differences` at zero, with add-one smoothing."""
    tail_count = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (tail_count + 1) / (len(differences) + 1))
