"""gf-clean: documents and exercises in, records out."""

import codecs
from pathlib import Path

import click

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.errors import UsageError
from gaptools.readers.registry import READERS
from gaptools.records import parse_language_tag


def _check_encoding(_context: click.Context, _parameter: click.Parameter, value: str | None) -> str | None:
    try:
        "a".encode(value or "utf-8")
    except LookupError, ValueError:
        raise click.BadParameter("give an encoding's name, such as utf-8 or windows-1250") from None
    return value and codecs.lookup(value).name


@define_command(
    "gf-clean",
    "gf-clean story.pdf | gf-predict -e last-week.txt",
    "gf-clean --gaps underline worksheets/ -o exercises.jsonl",
    "gf-clean --lines --lang fr sentences.txt.gz",
    "gf-clean --state seen.json inbox/ -o new.jsonl",
    "gf-clean --sheets out/ --depends-on drill.txt inbox/ |",
    "    gf-predict -e drill.txt | gf-export --to html --out-dir out/",
)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--lang", metavar="CODE", help="The language, in place of detecting it for each document and each JSON record."
)
@click.option("--lines", is_flag=True, help="Write one record for each line. Plain text then streams, at any size.")
@click.option(
    "--gaps",
    "gap_styles",
    type=click.Choice(["underline", "bold"]),
    multiple=True,
    help="Take words in this style as gaps, in HTML, Markdown, EPUB, docx and odt. May be repeated.",
)
@click.option(
    "--from",
    "format_name",
    metavar="FORMAT",
    type=click.Choice(list(READERS), case_sensitive=False),
    help=f"The format, in place of detecting it: {', '.join(READERS)}.",
)
@click.option(
    "--encoding",
    metavar="NAME",
    callback=_check_encoding,
    help="The encoding, in place of detecting it.",
)
@click.option(
    "--state",
    "state_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Read only files that are new or changed since the run that wrote this file, then update it.",
)
@click.option(
    "--sheets",
    "sheet_directory",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Read only files whose sheets in DIR, which gf-export --out-dir wrote, are missing or out of date.",
)
@click.option(
    "--depends-on",
    "dependencies",
    metavar="FILE|TEXT",
    multiple=True,
    help="With --sheets or --state, read every file again when this changes, as the example might. May be repeated.",
)
@options.output
def main(
    messages: Messages,
    paths: tuple[str, ...],
    lang: str | None,
    lines: bool,
    gap_styles: tuple[str, ...],
    format_name: str | None,
    encoding: str | None,
    state_path: Path | None,
    sheet_directory: Path | None,
    dependencies: tuple[str, ...],
    output: Path | None,
) -> None:
    """Read texts and exercises from files, directories or stdin, and write a JSON record for each.

    Texts may be plain text, Markdown, HTML, docx, odt, PDF, EPUB, subtitles or JSON Lines, gzipped or not.
    Exercises are any of these with gaps written [[answer|alternative::hint]], or Moodle XML, GIFT, H5P and JCloze
    files. Tags go, wrapped lines are joined, a cue such as "(aller)" becomes its gap's hint, and the instruction
    moves to a field of its own.
    """
    from gaptools.cli.pipes import wait_until_stdout_is_read
    from gaptools.cli.streams import get_stdin, with_progress, write_lines
    from gaptools.readers.context import ReadOptions
    from gaptools.readers.file_set import FileSetReader
    from gaptools.readers.state import State
    from gaptools.sheet_index import SheetIndex

    if state_path and sheet_directory:
        raise UsageError("give --state or --sheets, not both")
    if dependencies and not (state_path or sheet_directory):
        raise UsageError("--depends-on goes with --sheets or --state")
    state = State(state_path) if state_path else None
    sheet_index = SheetIndex(sheet_directory) if sheet_directory else None
    reader = FileSetReader(
        ReadOptions(format_name, encoding, lang and parse_language_tag(lang), lines, frozenset(gap_styles)),
        messages.note,
        messages.fail,
        messages.report_missing_input,
        state,
        sheet_index,
        dependencies,
    )
    files = reader.find_files(paths or ["-"], filter(None, (output, state_path, Path("/dev/stdout"))))
    records = (
        record
        for file in with_progress(files, messages, "Reading", len(files))
        for record in (reader.read(get_stdin(), "stdin") if file == "-" else reader.read_path(file))
    )
    write_lines(records, output)
    if sheet_index:
        sheet_index.enable_incremental_mode()
    if state:
        wait_until_stdout_is_read()
        state.save()
