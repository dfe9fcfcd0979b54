"""gf-score: report on predictions, bundles, graded answers or plain exercises."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.errors import UsageError

if TYPE_CHECKING:
    from gaptools.reports.schema import Report


@define_command(
    "gf-score",
    "gf-pairs --halves test.jsonl | gf-predict | gf-score --min-f1 80",
    "gf-score --table seed1.jsonl seed2.jsonl seed3.jsonl",
    "gf-score --lm google-bert/bert-base-cased bundles.jsonl",
    "gf-grade key.jsonl answers.csv | gf-score --table --plot figures/",
    "gf-grade key.jsonl answers.csv | gf-score -o marks.csv",
)
@options.input_files
@click.option("--table", is_flag=True, help="Write tables for people, not JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Write the learners' marks as CSV. -o FILE.csv implies this.")
@click.option("--field", metavar="NAME", help="Write only this field of the report, such as f1 or types.IM.recall.")
@click.option("--min-f1", type=float, metavar="PERCENT", help="End with status 1 if micro F1 is lower.")
@click.option("--min-macro-f1", type=float, metavar="PERCENT", help="End with status 1 if macro F1 is lower.")
@click.option(
    "--min-support",
    type=click.IntRange(min=0),
    default=10,
    show_default=True,
    help="Macro F1 leaves out types with fewer gold gaps.",
)
@click.option("--misses", is_flag=True, help="List each missed and each spurious gap.")
@click.option("--baseline", metavar="FILE", help="Compare with these predictions for the same test set.")
@click.option("--average", is_flag=True, help="Average the files as seeds, whatever their paths.")
@click.option(
    "--bootstrap",
    type=click.IntRange(0, 100_000),
    default=1000,
    show_default=True,
    help="Resamples for the 95% intervals; 0 for none.",
)
@click.option(
    "--lm",
    metavar="NAME",
    help="The solver of bundles: a masked language model's name or directory, or an ARPA file.  [default: gf-bundle's]",
)
@options.one_piece
@options.device
@options.cache
@options.no_cache
@click.option("--proficiency", metavar="FILE", help="Take each learner's proficiency from these graded answers.")
@click.option(
    "--plot",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Draw success by item, by condition and against proficiency into this directory.",
)
@click.option(
    "--plot-format",
    type=click.Choice(["png", "svg", "pdf"]),
    default="png",
    show_default=True,
    help="File type of the figures.",
)
@options.seed
@options.output
def main(
    messages: Messages,
    files: tuple[str, ...],
    table: bool,
    as_csv: bool,
    field: str | None,
    no_cache: bool,
    output: Path | None,
    **settings: Any,
) -> None:
    """Write one report on predictions, bundles, graded answers or plain exercises.

    \b
    Predictions      exact-span precision, recall and F1 in percent, by type
    Bundles          ambiguity and share solved at each size, by strategy
    Graded answers   marks by learner, grammar point, gap and condition
    Exercises        counts of documents, sentences and gaps

    Files of predictions for the same test set are averaged as runs if their paths differ only in a seed's number, or
    with --average. --plot and the significance tests need the study extra.
    """
    from gaptools.cli.streams import get_output_guard, get_stdin, open_output, with_progress, write_lines
    from gaptools.input_sources import EmptyInputError
    from gaptools.reports.build import ScoreOptions, build_report
    from gaptools.reports.outputs import is_csv_output, validate_not_key, validate_text_output
    from gaptools.reports.schema import get_report_field

    guard = get_output_guard()
    as_csv = as_csv or is_csv_output(output)
    if table + as_csv + bool(field) > 1:
        raise UsageError("choose one of --table, --field and --csv, which -o FILE.csv implies")
    if output and (table or as_csv):
        validate_text_output(output, as_csv)
    settings["cache"] = options.resolve_cache(settings["cache"], no_cache)
    settings |= {name: get_stdin() for name in ("baseline", "proficiency") if settings[name] == "-"}
    score_options = ScoreOptions(**settings)

    def track_records(records: Iterable[Any], description: str, total: int | None) -> Iterator[Any]:
        for record in with_progress(records, messages, description, total):
            yield record and guard.check_record(record)

    try:
        report = build_report(
            *(get_stdin() if file == "-" else file for file in files or ["-"]),
            options=score_options,
            on_warning=messages.note,
            on_error=messages.fail,
            on_file_error=messages.report_missing_input,
            track_progress=track_records,
        )
    except EmptyInputError:
        if not messages.failed:
            raise
    else:
        if output and report["kind"] == "graded":
            validate_not_key(output)
        if table or as_csv:
            content = _render_text(report, as_csv, is_terminal=output is None and sys.stdout.isatty())
            with open_output(output) as stream:
                stream.write(content)
        else:
            write_lines([get_report_field(report, field) if field else report], output)


def _render_text(report: Report, as_csv: bool, is_terminal: bool) -> bytes:
    if as_csv:
        from gaptools.reports.markbook import render_markbook

        return render_markbook(report).encode("utf-8-sig")  # Excel needs the byte order mark to read UTF-8
    from gaptools.reports.tables import render_report

    return render_report(report, is_terminal).encode()
