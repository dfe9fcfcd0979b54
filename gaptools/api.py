"""What the commands do, for Python programs. Records are plain dictionaries, as the commands read and write them.

Invalid input raises `GapToolsError`. Warnings go to the callback `notify`.
"""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gaptools.atomic_write import OutputTransaction
from gaptools.bundles.build import build_bundles
from gaptools.bundles.schema import Bundle
from gaptools.bundles.settings import BundleSettings
from gaptools.datasets.pairs import generate_exemplar_pairs, generate_half_pairs, generate_training_pairs
from gaptools.datasets.partition import partition_records
from gaptools.datasets.splitting import split_records
from gaptools.errors import GapToolsError, Notify
from gaptools.grading.grader import GradeOptions, grade_answers
from gaptools.input_sources import raise_error
from gaptools.output_guard import OutputGuard, validate_key_output
from gaptools.prediction.gap_filter import Thinning
from gaptools.prediction.options import PredictOptions
from gaptools.prediction.predictor import Predictor
from gaptools.readers.context import ReadOptions
from gaptools.readers.examples import read_examples
from gaptools.readers.read import read_file
from gaptools.records import Gap, Record, copy_record
from gaptools.reports.build import ScoreOptions, build_report
from gaptools.scoring.bundles import score_bundles
from gaptools.scoring.spans import score_spans
from gaptools.text.markup import parse_markup
from gaptools.training.job import Job, train
from gaptools.writers.export import prepare_exercises, write_exercises
from gaptools.writers.output_directory import export_to_directory
from gaptools.writers.registry import ExportOptions, resolve_format

__all__ = [
    "Bundle",
    "BundleSettings",
    "Gap",
    "GapToolsError",
    "GradeOptions",
    "Job",
    "ReadOptions",
    "Record",
    "ScoreOptions",
    "Thinning",
    "build_bundles",
    "build_report",
    "exercise",
    "export",
    "export_directory",
    "generate_exemplar_pairs",
    "generate_half_pairs",
    "generate_training_pairs",
    "grade_answers",
    "partition_records",
    "predict",
    "read",
    "score_bundles",
    "score_spans",
    "split_records",
    "train",
]

type StrPath = str | os.PathLike[str]

_SHIPPED_PREDICTOR = Predictor()


def read(path: StrPath, notify: Notify = warnings.warn, options: ReadOptions | None = None) -> list[Record]:
    """Return the records of the file at `path`, in any format that gf-clean reads. `options` are gf-clean's."""
    return list(read_file(Path(path), notify, options))


def exercise(marked: str) -> Record:
    """Return the record of the text `marked`, whose gaps are written as `[[answer]]`."""
    text, gaps = parse_markup(marked)
    return {"text": text, "gaps": gaps}


def predict(
    records: Iterable[Record],
    *examples: Record | StrPath,
    model: StrPath | None = None,
    notify: Notify = warnings.warn,
    **options: Any,
) -> Iterator[Record]:
    """Gap `records` as gf-predict does.

    Each of `examples` is a record, a file or a built-in name. `model` is a directory that gf-train wrote. `options` are
    the attributes of `PredictOptions`, such as `threshold`, `hints`, `each` and `thinning`.
    """
    named_examples: dict[str, Record] = {}
    for number, example in enumerate(examples, 1):
        if isinstance(example, str | os.PathLike):
            named_examples |= read_examples(os.fspath(example), notify)
        else:
            named_examples[f"example {number}"] = copy_record(example)
    predictor = Predictor(Path(model)) if model else _SHIPPED_PREDICTOR
    return predictor.predict(map(copy_record, records), named_examples, PredictOptions(**options), notify)


def export(
    records: Iterable[Record],
    path: StrPath,
    *,
    to: str | None = None,
    key: StrPath | None = None,
    notify: Notify = warnings.warn,
    **options: Any,
) -> None:
    """Write `records` to `path` as gf-export does, and their key to `key`.

    The format is `to`, or else follows from the extension. `options` are the attributes of `ExportOptions`.
    """
    output_path, key_path = Path(path), Path(key) if key else None
    export_options = ExportOptions(to=resolve_format(to, output_path), **options)
    exercises = prepare_exercises(_guard_records(records, output_path, key_path), export_options, notify, raise_error)
    with OutputTransaction() as transaction:
        write_exercises(exercises, transaction, output_path, key_path)


def export_directory(
    records: Iterable[Record],
    directory: StrPath,
    *,
    relative_to: StrPath = ".",
    key: StrPath | None = None,
    notify: Notify = warnings.warn,
    **options: Any,
) -> None:
    """Write one file for each source of `records` into `directory`, as `gf-export --out-dir` does.

    Paths are mirrored from `relative_to` down. `key` and `options` are as in `export`, and `options` include `to`.
    """
    key_path = Path(key) if key else None
    records = _guard_records(records, None, key_path)
    export_to_directory(
        records, ExportOptions(**options), Path(directory), Path(relative_to), key_path, notify, raise_error
    )


def _guard_records(records: Iterable[Record], output_path: Path | None, key_path: Path | None) -> Iterator[Record]:
    guard = OutputGuard([output_path, key_path])
    if key_path:
        validate_key_output(key_path)
    return map(guard.check_record, map(copy_record, records))
