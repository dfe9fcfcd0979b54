"""The size of a set of exercises, as in table 1 of Bitew et al. (2023)."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from gaptools.records import Record
from gaptools.scoring.schema import CorpusCounts, CorpusReport
from gaptools.text.segments import find_record_sentence_spans, get_document_id


class Corpus:
    """Accumulates the counts of the exercises in the file `name`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.documents: set[str] = set()
        self.sizes: Counter[str] = Counter()
        self.types: Counter[str] = Counter()

    def add(self, exercise: Record) -> None:
        gaps = exercise.get("gaps", [])
        self.documents.add(get_document_id(exercise))
        self.sizes["records"] += 1
        self.sizes["sentences"] += len(find_record_sentence_spans(exercise))
        self.sizes["gaps"] += len(gaps)
        for gap in gaps:
            if "type" in gap:
                self.types[gap["type"]] += 1


def build_corpus_report(files: Sequence[Corpus]) -> CorpusReport:
    """Return the total counts of `files` and, if there are several, those of each."""
    report = cast(CorpusReport, {"kind": "exercises", **_sum_counts(files)})
    if len(files) > 1:
        report["files"] = [{"file": file.name, **_sum_counts([file])} for file in files]
    return report


def _sum_counts(files: Sequence[Corpus]) -> CorpusCounts:
    types: Counter[str] = sum((file.types for file in files), Counter())
    return {
        "documents": len(set().union(*(file.documents for file in files))),
        "records": sum(file.sizes["records"] for file in files),
        "sentences": sum(file.sizes["sentences"] for file in files),
        "gaps": sum(file.sizes["gaps"] for file in files),
        "types": dict(sorted(types.items())),
    }
