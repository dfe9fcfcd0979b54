"""Refuses outputs that would destroy an input, or whose name promises another format."""

import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

from gaptools.atomic_write import is_replaceable
from gaptools.errors import UsageError
from gaptools.file_names import get_suffix
from gaptools.input_sources import open_source
from gaptools.lang import split_words
from gaptools.records import Record
from gaptools.text.segments import get_document_id

JSON_SUFFIXES = frozenset((".json", ".jsonl", ".ndjson"))
COMPRESSION_SUFFIXES = frozenset((".bz2", ".gz", ".xz", ".zst"))
# Suffixes for which neither JSON Lines nor a text sheet is the format that a user expects.
FORMAT_SUFFIXES = COMPRESSION_SUFFIXES | split_words(
    ".apkg .csv .doc .docx .epub .gift .h5p .htm .html .jcl .ods .odt .pdf .png .pptx .rtf .svg .tsv .xls .xlsx .xml "
    ".yaml .zip"
)
_JSON_START = re.compile(rb'\{["}]|[-\d.e]+$|(?:null|true|false|"[^"]*"|\[[^a-zA-Z\[].*\])$')


class OutputGuard:
    """Raises `UsageError` when it is shown an input that is one of `output_paths`."""

    def __init__(self, output_paths: Iterable[Path | None]) -> None:
        paths = [path for path in output_paths if path and str(path) != "-" and is_replaceable(path)]
        real_paths = list(map(os.path.realpath, paths))
        for path, real_path in zip(paths, real_paths, strict=True):
            if real_paths.count(real_path) > 1:
                raise UsageError(f"{path} is named for two outputs; each needs a file of its own")
        self._existing = [(path, path.stat()) for path in paths if path.exists()]
        self._last_source = ""

    def check_input(self, path: str | Path | int) -> None:
        """Check the input file at `path`, which may be an open file descriptor."""
        if not self._existing:
            return
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError, ValueError:
            return
        for output_path, output_status in self._existing:
            if os.path.samestat(status, output_status):
                raise UsageError(f"{output_path} is an input, and would be replaced; write to another file")

    def check_record(self, record: Record) -> Record:
        """Check the document that an earlier command of the pipeline read `record` from, and return `record`."""
        if self._existing:
            source = record["gaptools_origin"]["path"] if "gaptools_origin" in record else get_document_id(record)
            if source != self._last_source:
                self.check_input(source)
                self._last_source = source
        return record


def validate_json_lines_output(path: Path) -> None:
    """Raise `UsageError` if `path` is named for another format, or holds a document or a learner's answers.

    The latter catches `-o texts/*.txt`, in which the shell makes the first input the output.
    """
    suffix = get_suffix(path.name)
    if suffix in FORMAT_SUFFIXES:
        raise UsageError(
            f"{path} would hold JSON Lines, not {suffix}; name a .jsonl file, and see gf-export for sheets"
        )
    try:
        first_line = read_first_line(path).strip()
    except OSError, EOFError, zlib.error:
        return
    is_json = not first_line or _JSON_START.match(first_line) or suffix in JSON_SUFFIXES
    if not is_json or (first_line.startswith(b'{"learner"') and b'"graded"' not in first_line):
        raise UsageError(f"{path} is not the output of this command, and would be replaced; write to another file")


def validate_key_output(path: Path) -> None:
    """Raise `UsageError` if the key, which is never compressed, cannot be written to `path`."""
    if path.suffix.lower() in COMPRESSION_SUFFIXES:
        raise UsageError(f"{path} would not be compressed; give --key a .jsonl file")
    validate_json_lines_output(path)


def read_first_line(path: Path) -> bytes:
    """Return up to 64 KiB of the first line of the file that the output `path` would replace, or b"" if there is none.

    A .gz file is decompressed. Read errors propagate.
    """
    if not (is_replaceable(path) and path.exists()):
        return b""
    with open_source(path) as stream:
        return stream.readline(2**16)
