"""gf-predict: gap texts the way an example does."""

import os
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command

COUNT = click.IntRange(min=1)


def _list_examples(context: click.Context, _: click.Parameter, requested: bool) -> None:
    if requested and not context.resilient_parsing:
        from gaptools.prediction.builtin_examples import list_builtin_examples

        examples = list_builtin_examples()
        width = max(map(len, examples))
        for name, path in examples.items():
            click.echo(f"{name:{width}}  {path.read_text('utf-8').splitlines()[0]}".encode())
        context.exit()


def _complete_example(_context: click.Context, _parameter: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from gaptools.prediction.builtin_examples import list_builtin_examples

    names = [name for name in list_builtin_examples() if "/" in start and name.startswith(start)]
    return names or [CompletionItem(start, type="file")]


@define_command(
    "gf-predict",
    "gf-clean story.txt | gf-predict -e fr/imparfait --explain",
    "gf-clean story.txt | gf-split --words 200 | gf-predict -e last-week.txt --max-gaps 12",
    "gf-clean story.txt | gf-predict -e fr/imparfait -e fr/negation --each",
    "gf-pairs --halves test.jsonl | gf-predict --model model/ | gf-score",
)
@options.input_files
@click.option(
    "-e",
    "--example",
    "examples",
    multiple=True,
    metavar="FILE|NAME",
    shell_complete=_complete_example,
    help="An exercise to follow: any file that gf-clean reads, or a built-in name. Repeat it to combine topics.",
)
@click.option("--each", is_flag=True, help="Write one version of each text for each example.")
@click.option("--explain", is_flag=True, help="Say what each example's gaps share, and how many matches a text has.")
@click.option(
    "--list-examples",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_examples,
    help="List the built-in examples and exit.",
)
@click.option("--model", type=click.Path(path_type=Path), metavar="DIR", help="A directory that gf-train wrote.")
@click.option("--threshold", type=click.FloatRange(0, 1), help="The minimum score of a gap.  [default: 0.5]")
@click.option("--hints/--no-hints", default=True, help="Give verbs, nouns and adjectives their base form as a hint.")
@click.option("--keep-gaps", is_flag=True, help="Keep the input's own gaps; only add hints, and thin.")
@click.option("--c-test", is_flag=True, help="Make a C-test: hide the second half of every second word.")
@click.option("--every", type=click.IntRange(min=2), metavar="N", help="Make a classic cloze: hide every Nth word.")
@click.option(
    "--max-gaps", type=COUNT, metavar="N", help="Keep at most N gaps a record: the most confident and varied."
)
@click.option("--min-distance", type=click.IntRange(0), default=0, metavar="N", help="Leave N words between gaps.")
@click.option("--max-repeats", type=COUNT, metavar="N", help="Gap one answer at most N times a record.")
@click.option("--lead-in", type=click.IntRange(0), default=0, metavar="N", help="Leave the first N words intact.")
@click.option("--drill", is_flag=True, help="Drop the sentences that have no gap, and put the others one a line.")
@click.option("-j", "--jobs", type=COUNT, metavar="N", help="Threads to use.  [default: the available cores]")
@options.output
def main(
    messages: Messages,
    files: tuple[str, ...],
    examples: tuple[str, ...],
    model: Path | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """Gap texts the way an example exercise does.

    Reads records, and writes each with the gaps that match the example, their scores and their hints. Without -e,
    each record brings its own exemplar. Any gaps of the input move to "gold", for gf-score.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads that nothing here uses
    from gaptools.cli.streams import get_output_guard, map_records, with_progress, write_lines
    from gaptools.prediction.gap_filter import Thinning
    from gaptools.prediction.options import PredictOptions
    from gaptools.prediction.predictor import Predictor
    from gaptools.readers.examples import read_examples
    from gaptools.records import Record
    from gaptools.sheet_index import is_invalidation_record

    get_output_guard()
    thinning = Thinning(**{name: settings.pop(name) for name in Thinning.__dataclass_fields__})
    predict_options = PredictOptions(thinning=thinning, **settings)
    records = {name: record for example in examples for name, record in read_examples(example, messages.note).items()}
    invalidation_records: list[Record] = []

    def map_texts(step: Callable[[Record], object]) -> Iterator[object]:
        def route_record(record: Record) -> object:
            if not is_invalidation_record(record):
                return step(record)
            invalidation_records.append(record)
            return None

        return (result for result in map_records(files, messages, route_record) if result is not None)

    predictions = Predictor(model).predict(map_texts, records, predict_options, messages.note)
    # Invalidation records come last, so that an interrupted run removes no sheet.
    write_lines(chain(with_progress(predictions, messages, "Records"), invalidation_records), output)
