"""The speed figures of docs/bundles.md.

    python -m benchmarks.bundle_speed DATA [--baseline CHECKOUT]

DATA holds eval/ and sentences/. The first table compares the gaps scored per second with transformers' fill-mask
pipeline on roberta-base, without loading times. The second times a whole gf-bundle process, and compares it with the
same call in another CHECKOUT of gaptools if one is given.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile

import click

from benchmarks.bundle_quality import print_row, read_base
from gaptools.bundles.language_models.base import GapContext
from gaptools.bundles.sentence_filters import find_occurrences
from gaptools.bundles.settings import BundleSettings
from gaptools.cores import count_usable_cores
from gaptools.fillers.model import FillerQuery, load_filler_model
from gaptools.records import format_line
from gaptools.text.suitability import is_suitable

PEER_MODEL = "FacebookAI/roberta-base"
ENGLISH_WORDS = ("make", "want", "add", "people", "new")
FRENCH_WORDS = ("jardin", "oublier", "anniversaire")
GAP_COUNT = 160
WARM_UP_COUNT = 8
PEER_BATCH_SIZE = 16
PEER_FILLER_COUNT = 5  # the pipeline's default


def measure_rate(score: Callable[[Sequence[GapContext]], object], contexts: Sequence[GapContext]) -> float:
    score(contexts[:WARM_UP_COUNT])
    start = time.perf_counter()
    score(contexts[WARM_UP_COUNT:])
    return (len(contexts) - WARM_UP_COUNT) / (time.perf_counter() - start)


def compare_with_pipeline(data: Path) -> None:
    """Both sides use all cores, read one sentence for each gap, and return its most probable fillers."""
    import transformers

    sentences = [record["text"] for record in read_base("en", data / "eval/en_gum_sentences.txt.gz")]
    contexts = [
        GapContext.from_span(sentence, *span)
        for sentence in sentences
        if is_suitable(sentence, "en", BundleSettings.max_words)
        for word in ENGLISH_WORDS
        for span in find_occurrences(sentence, word, "en")
    ]
    contexts = random.Random(0).sample(contexts, WARM_UP_COUNT + GAP_COUNT)
    model = load_filler_model("en")

    def find_top_fillers(context: GapContext) -> list[str]:
        query = FillerQuery(len(context.before), len(context.before) + len(context.word))
        [scores] = model.score_spans("".join(context), [query])
        return [model.words[index] for index in scores.words.argpartition(-PEER_FILLER_COUNT)[-PEER_FILLER_COUNT:]]

    with ThreadPoolExecutor(count_usable_cores()) as pool:
        own_rate = measure_rate(lambda batch: list(pool.map(find_top_fillers, batch)), contexts)
    pipeline = transformers.pipeline("fill-mask", PEER_MODEL, device="cpu")
    print_row("Scorer", "Gaps per second", "Ratio of gaptools to it")
    print_row("gaptools", own_rate, 1.0)
    for batch_size in (1, PEER_BATCH_SIZE):

        def run_pipeline(batch: Sequence[GapContext], batch_size: int = batch_size) -> object:
            return pipeline([f"{before}<mask>{after}" for before, _, after in batch], batch_size=batch_size)

        rate = measure_rate(run_pipeline, contexts)
        print_row(f"fill-mask, in batches of {batch_size}", rate, own_rate / rate)


def measure_processes(data: Path, checkouts: Sequence[Path]) -> None:
    print_row("Checkout", "Seconds", "Peak MB")
    with NamedTemporaryFile(suffix=".jsonl") as base:
        base.writelines(map(format_line, read_base("fr", data / "sentences/fr_tatoeba.txt.gz")))
        base.flush()
        for checkout in checkouts:
            command = [sys.executable, "-c", "from gaptools.cli.bundle import main; main()", *FRENCH_WORDS]
            start = time.perf_counter()
            process = subprocess.Popen(
                [*command, "--no-cache", "--from", base.name], cwd=checkout, stdout=subprocess.DEVNULL
            )
            *_, usage = os.wait4(process.pid, 0)
            print_row(checkout.name, time.perf_counter() - start, usage.ru_maxrss // 1024)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--baseline", metavar="CHECKOUT", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path, baseline: Path | None) -> None:
    # A child process starts with its parent's peak memory, so this comes before torch is imported.
    measure_processes(data, [Path(__file__).parent.parent, *filter(None, [baseline])])
    compare_with_pipeline(data)


if __name__ == "__main__":
    main()
