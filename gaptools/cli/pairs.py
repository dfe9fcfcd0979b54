"""gf-pairs: make pairs of an input and an exemplar from exercises."""

import gc
from pathlib import Path

import click
from click.core import ParameterSource

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.errors import UsageError

_TRAINING_OPTIONS = ("max_sentences", "negative_ratio", "rounds")


def _parse_ratio(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"expected a number such as 0.5, got {text!r}") from None


@define_command(
    "gf-pairs",
    "gf-clean exercises/ | gf-pairs | gf-train --out model/",
    "gf-pairs --halves test.jsonl | gf-predict | gf-score",
    "gf-pairs --exemplars tenses.jsonl typed.jsonl | gf-predict | gf-score --table",
)
@options.input_files
@click.option(
    "-m",
    "--max-sentences",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help="The maximum number of sentences in the exemplar of a training pair.",
)
@click.option(
    "--negative-ratio",
    type=_parse_ratio,
    metavar="RATIO",
    default=1.0,
    show_default=True,
    help="Negative training pairs for each positive one.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, 1000),
    default=1,
    show_default=True,
    help="How often each sentence is the input of a training pair, each time with a new exemplar.",
)
@click.option("--halves", is_flag=True, help="Write test pairs: each half of an exercise against the other.")
@click.option(
    "--exemplars",
    "exemplar_file",
    metavar="FILE",
    help="Write test pairs: each record against each exemplar in this file of records. "
    'An exemplar with a "type" keeps only the gaps of that type.',
)
@options.seed
@options.output
def main(
    messages: Messages,
    files: tuple[str, ...],
    max_sentences: int,
    negative_ratio: float,
    rounds: int,
    halves: bool,
    exemplar_file: str | None,
    seed: int,
    output: Path | None,
) -> None:
    """Make pairs of an input and an exemplar from exercises, for training or testing.

    A training pair has one sentence as its input and other sentences of the same exercise as its exemplar.
    A negative pair has no gaps, and an exemplar from another exercise.
    """
    from gaptools.cli.streams import map_records, with_progress, write_lines
    from gaptools.datasets.pairs import generate_exemplar_pairs, generate_half_pairs, generate_training_pairs
    from gaptools.datasets.validation import validate_exemplar
    from gaptools.records import validate_not_bundle

    get_source = click.get_current_context().get_parameter_source
    has_training_options = any(get_source(name) is not ParameterSource.DEFAULT for name in _TRAINING_OPTIONS)
    if halves + (exemplar_file is not None) + has_training_options > 1:
        raise UsageError("choose one kind of pair: --halves, --exemplars, or the options for training pairs")

    records = map_records(files, messages, validate_not_bundle)
    if halves:
        pairs = generate_half_pairs(records, messages.note)
    elif exemplar_file is not None:
        exemplars = list(map_records([exemplar_file], messages, validate_exemplar))
        if not exemplars and messages.failed:
            return
        pairs = generate_exemplar_pairs(records, exemplars, messages.note)
    else:
        gc.disable()  # all records stay in memory and have no reference cycles; collection would take 20% of the time
        pairs = generate_training_pairs(
            records,
            messages.note,
            max_sentences=max_sentences,
            negative_ratio=negative_ratio,
            rounds=rounds,
            seed=seed,
        )
    write_lines(with_progress(pairs, messages, "pairs"), output)
