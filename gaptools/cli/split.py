"""gf-split: split records into sentences or passages, or partition them into train, dev and test."""

from pathlib import Path

import click

from gaptools.cli import options
from gaptools.cli.command import Messages, define_command
from gaptools.errors import UsageError


def _parse_shares(text: str) -> list[float]:
    try:
        return [float(share) for share in text.replace(",", "/").replace(":", "/").split("/")]
    except ValueError:
        raise ValueError(f"expected three numbers such as 80/10/10, got {text!r}") from None


@define_command(
    "gf-split",
    "gf-clean story.txt | gf-split",
    "gf-clean story.txt | gf-split --words 200",
    "gf-split --partition 80/10/10 --out-dir data/ exercises.jsonl",
)
@options.input_files
@click.option(
    "--words",
    type=click.IntRange(min=1),
    metavar="N",
    help="Write passages of at most N words, which end at paragraph breaks where they can.",
)
@click.option(
    "--partition",
    "shares",
    type=_parse_shares,
    metavar="TRAIN/DEV/TEST",
    help='Assign whole documents to train, dev and test in these proportions, in the field "partition".',
)
@click.option(
    "--out-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="With --partition, write train.jsonl, dev.jsonl and test.jsonl into this directory.",
)
@options.seed
@options.output
def main(
    messages: Messages,
    files: tuple[str, ...],
    words: int | None,
    shares: list[float] | None,
    out_dir: Path | None,
    seed: int,
    output: Path | None,
) -> None:
    """Split records into sentences or passages, or partition them into train, dev and test.

    No boundary falls inside a gap. Each segment has its own id, its gaps and gold at their new offsets,
    and a source that names the document and the offset in it.
    """
    from gaptools.cli.streams import map_records, validate_complete, validate_outputs, with_progress, write_lines
    from gaptools.datasets import partition
    from gaptools.datasets.splitting import split_record
    from gaptools.records import validate_not_bundle

    if shares and words:
        raise UsageError("--words and --partition are two steps: pipe one gf-split into another")
    if out_dir and (output or not shares):
        raise UsageError("--out-dir requires --partition, and cannot be combined with -o")

    records = with_progress(map_records(files, messages, validate_not_bundle), messages, "records")
    if not shares:
        write_lines((segment for record in records for segment in split_record(record, words)), output)
        return
    output_paths = partition.get_partition_paths(out_dir) if out_dir else []
    validate_outputs(files, output_paths)
    partitioned = partition.partition_records(records, shares, seed)
    if out_dir:
        validate_complete(output_paths)
        partition.write_partitions(partitioned, out_dir)
    else:
        write_lines(partitioned, output)
    groups = partition.group_by_partition(partitioned)
    messages.note("records: " + ", ".join(f"{len(group)} {name}" for name, group in groups.items()))
