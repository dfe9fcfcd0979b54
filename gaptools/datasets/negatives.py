"""Measures and reduces the ratio of negative to positive training pairs."""

import math
from collections.abc import Sequence

from gaptools.records import Record, create_rng


def compute_negative_ratio(pairs: Sequence[Record]) -> float:
    """Return the number of negative `pairs` per positive one, rounded up so that sampling at it keeps all of them."""
    negative_count = sum(pair.get("negative", False) for pair in pairs)
    return math.ceil(1000 * negative_count / (len(pairs) - negative_count)) / 1000


def sample_negatives(pairs: Sequence[Record], ratio: float, seed: int) -> list[Record]:
    """Return the positive `pairs`, and at most `ratio` negative ones for each, in their original order.

    For one `seed`, the result for a lower ratio is a subset of the result for a higher one.
    """
    negative_indices = [index for index, pair in enumerate(pairs) if pair.get("negative")]
    create_rng(seed, "negatives").shuffle(negative_indices)
    dropped_indices = set(negative_indices[round(ratio * (len(pairs) - len(negative_indices))) :])
    return [pair for index, pair in enumerate(pairs) if index not in dropped_indices]
