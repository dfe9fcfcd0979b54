"""The output formats and the export options. This is all that `gf-export --help` imports."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from gaptools.errors import UsageError

if TYPE_CHECKING:
    from gaptools.writers.layout import Exercise

CONTROL_CHARACTER = r"[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
"""Matches the characters that XML cannot hold."""


class OutputFormat(NamedTuple):
    """`is_source` marks the teacher's editable form, which keeps every character and each id as it is."""

    suffixes: tuple[str, ...]
    is_binary: bool = False
    can_hide_answers: bool = False
    is_source: bool = False


FORMATS = {
    "text": OutputFormat((".txt",), is_source=True),
    "html": OutputFormat((".html", ".htm"), can_hide_answers=True),
    "docx": OutputFormat((".docx",), is_binary=True, can_hide_answers=True),
    "moodle": OutputFormat((".xml",)),
    "h5p": OutputFormat((".h5p",), is_binary=True),
    "anki": OutputFormat((".apkg",), is_binary=True),
    "qti": OutputFormat((".zip",), is_binary=True),
}
"""Each format by the name of its module in `gaptools.writers.formats`, which implements `Writer`."""


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """The options of gf-export, under the names of its flags.

    With `word_bank=None`, the gaps that have no hint get a bank. With `regroup=None`, consecutive sentences are joined
    and passages are not.
    """

    to: str = "text"
    title: str | None = None
    instruction: str | None = None
    word_bank: bool | None = None
    regroup: bool | None = None
    seed: int = 0
    ignore_case: bool = False
    hide_answers: bool = False
    h5p_version: tuple[int, int] = (1, 14)

    def __post_init__(self) -> None:
        if self.to not in FORMATS:
            raise UsageError(f"to (--to) must be one of {', '.join(FORMATS)}, got {self.to!r}")
        if self.hide_answers and not self.output_format.can_hide_answers:
            raise UsageError(f"--hide-answers goes with html or docx; a {self.to} file must hold its answers")
        for name, value in (("title", self.title), ("instruction", self.instruction)):
            if value and re.search(CONTROL_CHARACTER, value):
                raise UsageError(f"{name} (--{name}) holds a control character, or is not UTF-8")

    @property
    def output_format(self) -> OutputFormat:
        return FORMATS[self.to]


class Writer(Protocol):
    """The module of an output format."""

    def check(self, exercise: Exercise) -> None:
        """Raise `InputError` if the format cannot hold `exercise`, and `ExerciseTooLongError` to have it split."""

    def render(self, exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
        """Yield the chunks of one file that holds `exercises`, of which there is at least one."""


def load_writer(format_name: str) -> Writer:
    """Import the writer of `format_name`, which is a key of `FORMATS` or "terminal"."""
    return cast(Writer, import_module(f"gaptools.writers.formats.{format_name}"))


def resolve_format(format_name: str | None, path: Path | None) -> str:
    """Return `format_name`, or else the format that the suffix of `path` stands for, or else "text"."""
    from gaptools.output_guard import COMPRESSION_SUFFIXES, FORMAT_SUFFIXES, JSON_SUFFIXES

    suffix = path.suffix.lower() if path else ""
    suffix_format = next((name for name, entry in FORMATS.items() if suffix in entry.suffixes), None)
    unsupported = COMPRESSION_SUFFIXES if format_name else FORMAT_SUFFIXES | JSON_SUFFIXES
    if suffix in unsupported and not suffix_format:
        supported = ", ".join(entry.suffixes[0] for entry in FORMATS.values())
        raise UsageError(f"there is no {suffix} format; export to one of {supported}, and convert or print that file")
    return format_name or suffix_format or "text"
