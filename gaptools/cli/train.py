"""gf-train: train a gap model on pairs."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.training.learners.registry import DEFAULT_ENCODER, LEARNERS


def _parse_ratios(_: click.Context, __: click.Parameter, value: str | None) -> list[float]:
    try:
        return [] if value is None else [float(part) for part in value.split(",")]
    except ValueError:
        raise click.BadParameter(f"expected comma-separated numbers such as 0,0.5,1, got {value!r}") from None


@define_command(
    "gf-train",
    "gf-clean exercises/ | gf-pairs | gf-train --out model/",
    "gf-train --encoder FacebookAI/xlm-roberta-base --out model/ dutch.jsonl",
    "gf-train --arch paper --dev dev.jsonl --out model/ train.jsonl",
    "gf-train --arch paper --dev dev.jsonl --negative-ratio 0,0.5,1 \\",
    "    --resume --out model/ train.jsonl",
)
@options.input_files
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The model directory to write: new, empty, or a model to replace.",
)
@click.option(
    "--arch",
    type=click.Choice(list(LEARNERS)),
    default="matcher",
    help="matcher (the default) is the shipped model's; baseline and paper are those of Bitew et al. (2023).",
)
@click.option(
    "--model",
    "base",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Adapt this model instead of the shipped one.",
)
@click.option(
    "--encoder",
    metavar="NAME",
    help="Train a new model over this Hugging Face encoder, by name or directory.  "
    f"[default: {DEFAULT_ENCODER} for baseline and paper]",
)
@click.option(
    "--dev",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="Score these pairs, from other exercises, after each epoch, and keep the best epoch.",
)
@click.option(
    "--negative-ratio",
    "negative_ratios",
    metavar="R[,R...]",
    callback=_parse_ratios,
    help="Keep at most R negative pairs for each positive one. Given several, choose the best on --dev, "
    "then train on train plus dev.  [default: keep all]",
)
@click.option(
    "--epochs", metavar="N", type=click.IntRange(1), help="Passes over the pairs.  [default: 30; 4 when adapting]"
)
@click.option("--batch-size", metavar="N", type=click.IntRange(1), help="Pairs in a batch.  [default: 16]")
@click.option(
    "--learning-rate",
    metavar="RATE",
    type=float,
    help="Adam's learning rate.  [default: 2e-5; 5e-5 for a new matcher; 2e-4 when adapting]",
)
@click.option("--resume", is_flag=True, help="Continue from the checkpoint in DIR.checkpoint, if there is one.")
@options.device
@options.seed
def main(messages: Messages, files: tuple[str, ...], dev: str | None, **settings: Any) -> None:
    """Train a gap model on pairs from gf-pairs, and write a directory for gf-predict --model.

    With neither --arch nor --encoder, adapt the shipped model to your own exercises. Each epoch gives one JSON line on
    stdout, and a checkpoint.
    """
    from gaptools.cli.streams import map_records, validate_complete, with_progress, write_lines
    from gaptools.datasets.validation import validate_pair
    from gaptools.models.model_directory import MANIFEST_FILE
    from gaptools.training.job import Job, train

    job = Job(**settings)
    pairs = list(map_records(files, messages, validate_pair))
    dev_pairs = None if dev is None else list(map_records([dev], messages, validate_pair))
    validate_complete([job.out / MANIFEST_FILE])
    epochs = train(
        job,
        pairs,
        dev_pairs,
        messages.note,
        lambda batches, title: with_progress(batches, messages, title, len(batches)),
    )
    with closing(epochs):
        for epoch in epochs:
            write_lines([epoch])
            sys.stdout.flush()
