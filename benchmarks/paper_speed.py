"""Compare the throughput of the shipped model with that of the paper's network on XLM-R, in float32 torch.

The comparison favors the paper's network: it encodes no exemplar, its batches are sorted by length, and only its
forward pass is timed. Its scorer is untrained, which does not affect its speed.
"""

import time
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import torch

from benchmarks.commands import PipelineTimer
from benchmarks.speed import PREDICT_COMMAND, write_inputs
from gaptools.models.windows import get_windows
from gaptools.records import Record
from gaptools.training.networks.span_classifier import SpanClassifierNetwork
from gaptools.training.networks.transformer_encoder import load_encoder

SAMPLED_PARAGRAPHS = 100
BATCH_SENTENCES = 32


@torch.inference_mode()
def time_paper_network(record: Record) -> float:
    encoder, tokenizer = load_encoder("FacebookAI/xlm-roberta-base")
    network = SpanClassifierNetwork(encoder).eval()
    passages = [
        passage for sentence, core in get_windows(record) for passage in tokenizer.build_passages(sentence, core)
    ]
    start_time = time.perf_counter()
    for batch in batched(sorted(passages, key=lambda passage: len(passage.ids)), BATCH_SENTENCES, strict=False):
        network(batch, [0] * len(batch), [[]])
    return time.perf_counter() - start_time


@click.command(help=__doc__)
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data_directory: Path) -> None:
    with TemporaryDirectory() as work_directory:
        timer, word_count = (
            PipelineTimer(Path(work_directory), run_count=1),
            write_inputs(data_directory, Path(work_directory)),
        )
        shipped_rate = word_count / timer.measure(f"gf-clean --lines large.txt | {PREDICT_COMMAND}").seconds
        paragraphs = Path(work_directory, "large.txt").read_text("utf-8").split("\n\n")
    sample = "\n\n".join(paragraphs[:: len(paragraphs) // SAMPLED_PARAGRAPHS])
    paper_rate = len(sample.split()) / time_paper_network({"text": sample, "lang": "fr"})
    click.echo(f"gf-predict: {shipped_rate:.0f} words/s; the paper's network: {paper_rate:.0f} words/s")
    click.echo(f"speedup: {shipped_rate / paper_rate:.1f}")


if __name__ == "__main__":
    main()
