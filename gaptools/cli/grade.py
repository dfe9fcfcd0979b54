"""gf-grade: grade learners' answers against a key."""

from pathlib import Path
from typing import Any

import click

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.errors import UsageError


@define_command(
    "gf-grade",
    "gf-grade key.jsonl answers.csv | gf-score --table",
    "gf-grade --ignore-accents key.jsonl saved/*.jsonl",
    "gf-grade key.jsonl moodle-responses.xlsx | gf-score -o marks.csv",
)
@click.argument("key_file", metavar="KEY", type=click.Path(readable=False, allow_dash=True))
@options.input_files
@click.option("--ignore-accents", is_flag=True, help="Count an answer with a wrong or missing accent as right.")
@click.option("--ignore-case", is_flag=True, help="Count an answer with wrong capitals as right.")
@click.option("--ignore-spelling", is_flag=True, help="Count ss for ß, and ae, oe and ue for ä, ö and ü, as right.")
@click.option(
    "--started-only", is_flag=True, help="Count only the exercises that a learner began, not their whole worksheet."
)
@click.option(
    "--encoding", metavar="NAME", help="The answers' encoding, if it is not Unicode, Windows-1252 or Latin-1."
)
@options.output
def main(messages: Messages, key_file: str, files: tuple[str, ...], output: Path | None, **settings: Any) -> None:
    """Grade learners' answers against KEY, the records that gf-export --key saved.

    Answers are the files that the HTML worksheet saves, the exports of Moodle, Canvas, Google Forms and Microsoft
    Forms, or your own table as CSV, xlsx or ods. A table has one learner a row, under the columns learner (or first
    name and last name, or email), 1, 2, 3 and so on. It may instead have one answer a row, under learner, exercise,
    gap and answer. For a bundle, shown (the number of sentences) replaces gap. group and proficiency are optional.

    Apostrophe style, Unicode form and spacing never matter. Every other letter does, and a missing answer is wrong.
    """
    from gaptools.cli.streams import get_output_guard, get_stdin, write_lines
    from gaptools.grading.grader import GradeOptions, grade_answers
    from gaptools.input_sources import EmptyInputError

    get_output_guard()
    grade_options = GradeOptions(**settings)
    if key_file == "-" and "-" in (files or ["-"]):
        raise UsageError("the key and the answers cannot both come from stdin")
    key, *answers = (get_stdin() if file == "-" else file for file in (key_file, *(files or ["-"])))
    try:
        graded = grade_answers(
            key,
            *answers,
            options=grade_options,
            on_warning=messages.note,
            on_error=messages.fail,
            on_file_error=messages.report_missing_input,
        )
    except EmptyInputError:
        if not messages.failed:
            raise
    else:
        write_lines(graded, output)
