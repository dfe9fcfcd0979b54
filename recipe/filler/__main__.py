"""Builds the filler model of each language into OUT. Run it again after an interruption, and it resumes.

CORPORA holds text/LANG_SOURCE.txt.bz2 and the evaluation sets in eval/. WORK holds token arrays and checkpoints.
"""

import logging
from pathlib import Path
from typing import Any

import click
import torch

from gaptools.cores import count_usable_cores
from gaptools.lang import SUPPORTED_LANGUAGES
from gaptools.training.devices import resolve_device
from recipe.corpora.decontamination import load_evaluation_keys
from recipe.filler.corpus import Corpus, build_corpus
from recipe.filler.network import NetworkConfig
from recipe.filler.onnx_export import export_filler_model
from recipe.filler.training import train_filler_network
from recipe.trainer import TrainingRun

_DIRECTORY = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=_DIRECTORY)
@click.argument("out", type=_DIRECTORY)
@click.option("--lang", "langs", multiple=True, default=SUPPORTED_LANGUAGES, show_default=True)
@click.option("--minutes", default=120.0, show_default=True, help="The training time for each language.")
@click.option("--vocabulary-size", default=NetworkConfig.vocabulary_size, show_default=True)
@click.option("--tower-size", default=NetworkConfig.tower_size, show_default=True)
@click.option("--tower-layer-count", default=NetworkConfig.tower_layer_count, show_default=True)
@click.option("--head-size", default=NetworkConfig.head_size, show_default=True)
@click.option("--dropout", default=NetworkConfig.dropout, show_default=True)
def main(corpora: Path, work: Path, out: Path, langs: tuple[str, ...], minutes: float, **sizes: Any) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("recipe").setLevel(logging.INFO)
    torch.set_num_threads(1)  # training forks, which a thread pool does not survive
    work.mkdir(parents=True, exist_ok=True)
    for lang in langs:
        corpus_path = work / f"{lang}.npz"
        if not corpus_path.exists():
            build_corpus(corpora / "text", lang, load_evaluation_keys(corpora / "eval")).save(corpus_path)
        corpus = Corpus.load(corpus_path)
        run = TrainingRun(work / lang, minutes, resolve_device(None).type, count_usable_cores())
        export_filler_model(train_filler_network(corpus, NetworkConfig(**sizes), run), corpus, out / lang)


if __name__ == "__main__":
    main()
