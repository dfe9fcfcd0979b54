"""gf-export: exercises and bundles to worksheets and quiz files."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from gaptools.cli import options as shared
from gaptools.cli.command import Messages, define_command
from gaptools.errors import UsageError
from gaptools.writers.registry import FORMATS, ExportOptions, load_writer, resolve_format

_DIRECTORY = click.Path(file_okay=False, readable=False, path_type=Path)


def _parse_version(context: click.Context, parameter: click.Parameter, value: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([0-9]{1,5})\.([0-9]{1,5})(?:\.[0-9]+)?", value)):
        raise click.BadParameter("give a version such as 1.14")
    return int(match[1]), int(match[2])


@define_command(
    "gf-export",
    "gf-clean story.txt | gf-predict -e fr/imparfait | gf-export -o sheet.html",
    "gf-export --to docx -o sheet.docx --key key.jsonl gaps.jsonl",
    "gf-export --to moodle --out-dir quizzes gaps.jsonl",
)
@shared.input_files
@click.option(
    "-t",
    "--to",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="The format.  [default: by the extension of --output, or else text]",
)
@shared.output
@click.option(
    "--out-dir", type=_DIRECTORY, help="Write one file for each source into this directory, mirroring its path."
)
@click.option(
    "--relative-to", type=_DIRECTORY, default=".", help="With --out-dir, mirror paths from this directory down."
)
@click.option(
    "--key",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Save the exported records to this file, for gf-grade. With --out-dir, it keeps those of other sources.",
)
@click.option("--title", help="The sheet's title.  [default: that of its exercises]")
@click.option("--instruction", help="Replace each exercise's instruction.")
@click.option(
    "--word-bank/--no-word-bank",
    default=None,
    help="List the answers, shuffled.  [default: those with no hint or choices]",
)
@click.option(
    "--regroup/--no-regroup",
    default=None,
    help="Join consecutive records of one source.  [default: sentences, but not passages]",
)
@click.option("--hide-answers", is_flag=True, help="For a test: an html or docx sheet with no key and no checking.")
@click.option("--ignore-case", is_flag=True, help="Accept answers in any case, in html, moodle and h5p.")
@click.option(
    "--h5p-version",
    default="1.14",
    show_default=True,
    callback=_parse_version,
    help="The host's version of H5P.Blanks.",
)
@shared.seed
def main(
    messages: Messages,
    files: tuple[str, ...],
    to: str | None,
    output: Path | None,
    out_dir: Path | None,
    relative_to: Path,
    key: Path | None,
    **export_options: Any,
) -> None:
    """Turn exercises and bundles into a worksheet or a quiz file.

    \b
    text    [[ ]] markup to edit and read back; on a terminal, a coloured preview
    html    one page that checks and saves answers, and prints with its key
    docx    an editable sheet with its key
    moodle  Moodle XML, with cloze questions
    h5p     an H5P "Fill in the Blanks" package
    anki    an Anki deck (.apkg)
    qti     a QTI 1.2 package for Canvas

    Consecutive sentences of one source become one exercise. Records with no gap are skipped.
    """
    from gaptools.atomic_write import OutputTransaction
    from gaptools.cli.streams import get_output_guard, read_records, validate_complete, with_progress
    from gaptools.output_guard import validate_key_output
    from gaptools.writers.export import prepare_exercises, write_exercises
    from gaptools.writers.foreign_files import validate_sheet_output

    options = ExportOptions(to=resolve_format(to, output), **export_options)
    is_stdout = not out_dir and str(output or "-") == "-"
    if output and out_dir:
        raise UsageError("give -o or --out-dir, not both")
    if key and os.path.realpath(key) == os.path.realpath("-" if is_stdout else output or out_dir or ""):
        raise UsageError("--key needs a file of its own")
    if is_stdout and sys.stdout.isatty() and options.output_format.is_binary:
        suffix = options.output_format.suffixes[0]
        raise UsageError(f"{options.to} is a binary format, not for a terminal; add -o sheet{suffix}")
    records = with_progress(read_records(files, messages), messages, "records")
    get_output_guard()
    if output and not is_stdout:
        validate_sheet_output(output, options.to)
    if key:
        validate_key_output(key)
    if out_dir:
        from gaptools.writers.output_directory import export_to_directory

        export_to_directory(records, options, out_dir, relative_to, key, messages.note, messages.fail)
        return
    preview = None
    if is_stdout and sys.stdout.isatty() and options.output_format.is_source:
        preview = load_writer("terminal")
    with OutputTransaction() as transaction:
        exercises = prepare_exercises(records, options, messages.note, messages.fail)
        sheet_output = output if output and not is_stdout else sys.stdout.buffer
        write_exercises(exercises, transaction, sheet_output, sys.stdout.buffer if str(key) == "-" else key, preview)
        validate_complete([output, key])
