"""A seeded train/dev/test partition that keeps all records of a document together."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from gaptools.atomic_write import OutputTransaction
from gaptools.datasets.validation import copy_exercises
from gaptools.errors import GapToolsError, InputError, UsageError
from gaptools.output_guard import OutputGuard
from gaptools.records import Record, create_rng, format_line
from gaptools.text.segments import get_document_id

PARTITIONS = ("train", "dev", "test")


def validate_shares(shares: Sequence[float]) -> None:
    """Raise `UsageError` unless `shares` are three finite, non-negative numbers with a positive sum."""
    if len(shares) != len(PARTITIONS) or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise UsageError("shares (--partition) must be three numbers for train, dev and test, such as 80/10/10")


def partition_records(records: Iterable[Record], shares: Sequence[float] = (80, 10, 10), seed: int = 0) -> list[Record]:
    """Return copies of `records`, in order, whose field "partition" is "train", "dev" or "test".

    `shares` are the relative document counts of the three partitions. Documents are ranked by a random number that
    depends only on `seed` and their id, so the order of `records` does not affect the result.
    """
    validate_shares(shares)
    records = list(copy_exercises(records))
    document_ids = list(map(get_document_id, records))
    ranked_ids = sorted(
        set(document_ids), key=lambda document_id: (create_rng(seed, document_id).random(), document_id)
    )
    sizes = _compute_sizes(len(ranked_ids), shares)
    partitions = [partition for partition, size in zip(PARTITIONS, sizes, strict=True) for _ in range(size)]
    partition_by_id = dict(zip(ranked_ids, partitions, strict=True))
    return [
        cast(Record, {**record, "partition": partition_by_id[document_id]})
        for record, document_id in zip(records, document_ids, strict=True)
    ]


def _compute_sizes(document_count: int, shares: Sequence[float]) -> list[int]:
    """Apportion `document_count` by largest remainder, with at least one document for each positive share."""
    sizes = [int(share > 0) for share in shares]
    if document_count < sum(sizes):
        raise GapToolsError(
            f"{sum(sizes)} partitions need at least {sum(sizes)} documents, and the input has {document_count}; "
            "all exercises of one file, such as a.txt#1 and a.txt#2, are one document"
        )
    quotas = [document_count * share / sum(shares) for share in shares]
    for _ in range(document_count - sum(sizes)):
        sizes[max(range(len(sizes)), key=lambda index: quotas[index] - sizes[index])] += 1
    return sizes


def group_by_partition(records: Iterable[Record]) -> dict[str, list[Record]]:
    """Return `records`, which come from `partition_records`, grouped under each of `PARTITIONS`."""
    groups: dict[str, list[Record]] = {partition: [] for partition in PARTITIONS}
    for record in records:
        if not isinstance(record, dict) or record.get("partition") not in PARTITIONS:
            raise InputError(f'"partition" in a record must be one of {", ".join(PARTITIONS)}')
        groups[str(record.get("partition"))].append(record)
    return groups


def get_partition_paths(output_directory: Path) -> list[Path]:
    """Return the path of each of `PARTITIONS` in `output_directory`."""
    return [output_directory / f"{partition}.jsonl" for partition in PARTITIONS]


def write_partitions(
    records: Iterable[Record], output_directory: str | os.PathLike[str], input_paths: Iterable[str | Path] = ()
) -> None:
    """Write `records`, from `partition_records`, to train.jsonl, dev.jsonl and test.jsonl in `output_directory`.

    Either all files are replaced or none is. An empty partition has no file. Raises `UsageError` if a file is one of
    `input_paths`, or is the source of one of the records.
    """
    paths = get_partition_paths(Path(output_directory))
    guard = OutputGuard(paths)
    for input_path in input_paths:
        guard.check_input(input_path)
    groups = group_by_partition(map(guard.check_record, copy_exercises(records)))
    records_by_path = dict(zip(paths, groups.values(), strict=True))
    for path, group in records_by_path.items():
        if not group and path.exists():
            raise UsageError(f"{path} is from an earlier partition and would overlap this one; remove it first")
    Path(output_directory).mkdir(parents=True, exist_ok=True)
    with OutputTransaction() as transaction:
        for path, group in records_by_path.items():
            if group:
                with transaction.open(path) as stream:
                    stream.writelines(map(format_line, group))
