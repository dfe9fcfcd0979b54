"""Example exercises: a user's file, or one that ships with gaptools, such as "fr/imparfait"."""

from pathlib import Path

from gaptools.errors import Notify
from gaptools.prediction.builtin_examples import resolve_example_path
from gaptools.readers.context import ReadOptions
from gaptools.readers.read import read_file
from gaptools.records import Record, get_source_id
from gaptools.text.segments import join_records


def read_examples(name: str, notify: Notify) -> dict[str, Record]:
    """Return the exercises of the file or built-in example `name`, each under a name. `notify` receives warnings.

    Sentences that were split from one exercise are joined again.
    """
    path = resolve_example_path(name)
    # The encoding and language of a built-in example are known, which avoids loading two detectors.
    options = ReadOptions() if path == Path(name) else ReadOptions(encoding="utf-8", lang=path.parent.name)
    parts: dict[str | None, list[Record]] = {}
    for record in read_file(path, notify, options):
        parts.setdefault(get_source_id(record), []).append(record)
    exercises = [join_records(records, "\n") for records in parts.values()]
    gapped = [exercise for exercise in exercises if exercise.get("gaps")] or exercises[:1] or [{"text": ""}]
    if len(gapped) == 1:
        return {name: gapped[0]}
    return {f"{name}#{number}": exercise for number, exercise in enumerate(gapped, 1)}
