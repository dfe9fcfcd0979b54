"""Writes a man page for each command from its click definition. `make man` runs it."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import click

from gaptools import __version__
from gaptools.cli.command import Command

COMMANDS = ("clean", "split", "pairs", "train", "predict", "bundle", "score", "export", "grade")
OUTPUT_DIRECTORY = Path(__file__).parent.parent / "man" / "man1"
DATE = "2027-01-02"
EXIT_STATUSES = {
    "0": "All input was processed.",
    "1": "Some input failed, or the job could not be done. Each cause has one message on standard error.",
    "2": "The call was wrong.",
}


def _escape_roff(line: str) -> str:
    line = line.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    line = re.sub(r"[^\x00-\x7f]", lambda match: f"\\[u{ord(match[0]):04X}]", line)
    return "\\&" + line if line.startswith(".") else line


def _wrap_paragraph(text: str) -> list[str]:
    return textwrap.wrap(_escape_roff(" ".join(text.split())), 78, break_on_hyphens=False, break_long_words=False)


def _format_preformatted(text: str) -> list[str]:
    return [".nf", *map(_escape_roff, text.splitlines()), ".fi"]


def _iter_page_lines(command: Command) -> Iterator[str]:
    name = str(command.name)
    context = click.Context(command, info_name=name, **command.context_settings)
    paragraphs = inspect.cleandoc(command.help or "").split("\n\n")
    summary = " ".join(paragraphs[0].split()).removesuffix(".")
    yield f'.TH {name.upper()} 1 {DATE} "gaptools {__version__}" "gaptools manual"'
    yield from (".SH NAME", *_wrap_paragraph(f"{name} - {summary[0].lower()}{summary[1:]}"))
    yield from (
        ".SH SYNOPSIS",
        f".B {_escape_roff(name)}",
        *_wrap_paragraph(" ".join(command.collect_usage_pieces(context))),
    )
    yield ".SH DESCRIPTION"
    for index, paragraph in enumerate(paragraphs):
        yield from [".PP"] * (index > 0)
        yield from _format_preformatted(paragraph[2:]) if paragraph.startswith("\b\n") else _wrap_paragraph(paragraph)
    yield ".SH OPTIONS"
    help_records = (option.get_help_record(context) for option in command.get_params(context))
    for flags, description in filter(None, help_records):
        yield from (".TP", f"\\fB{_escape_roff(flags)}\\fR", *_wrap_paragraph(description))
    yield ".SH EXIT STATUS"
    for status, description in EXIT_STATUSES.items():
        yield from (".TP", f".B {status}", *_wrap_paragraph(description))
    yield from (".SH EXAMPLES", *_format_preformatted("\n".join(command.examples)))
    yield from (".SH SEE ALSO", ".BR gaptools\\-jsonl (5),", ".BR gaptools (7)")


def render_pages() -> dict[Path, str]:
    """Return the roff source of each command's man page, by its output path."""
    commands = [import_module(f"gaptools.cli.{name}").main for name in COMMANDS]
    return {OUTPUT_DIRECTORY / f"{command.name}.1": "\n".join(_iter_page_lines(command)) + "\n" for command in commands}


if __name__ == "__main__":
    for path, page in render_pages().items():
        path.write_text(page, encoding="ascii")
