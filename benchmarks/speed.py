"""Time each command, reader and writer as a whole process, on one page and on a large input, against the peer."""

import compileall
import csv
import gzip
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import gaptools
from benchmarks.commands import PEER_SCRIPT, PipelineTimer
from gaptools.records import format_line, parse_record
from gaptools.writers.registry import FORMATS
from scripts.man_pages import COMMANDS

PAGE_PATH = Path(__file__).parent.parent / "examples" / "texts" / "le-dernier-train.txt"
EXAMPLE_ARGUMENT = shlex.quote(str(PAGE_PATH.parent.parent / "imparfait.txt"))
PREDICT_COMMAND = f"gf-predict -q -e {EXAMPLE_ARGUMENT}"
EXAMPLE_NAMES = (
    "imparfait present passe-compose futur-simple subjonctif imperatif negation pronoms-relatifs "
    "adjectifs-possessifs articles-partitifs"
)


def write_inputs(data_directory: Path, work_directory: Path) -> int:
    """Write page.txt, large.txt (about 100,000 words) and tenfold.txt. Return the word count of large.txt."""
    lines = gzip.decompress((data_directory / "sentences" / "fr_commonvoice.txt.gz").read_bytes()).decode().splitlines()
    paragraphs = [" ".join(lines[start : start + 8]) for start in range(0, len(lines), 8)][::6]
    text = "\n\n".join(paragraphs) + "\n"
    (work_directory / "large.txt").write_text(text, encoding="utf-8")
    (work_directory / "tenfold.txt").write_text(text * 10, encoding="utf-8")
    (work_directory / "page.txt").write_bytes(PAGE_PATH.read_bytes())
    return len(text.split())


def write_answers(key_path: Path, path: Path, learner_count: int) -> int:
    """Write to `path` answers for the gaps in `key_path`, a third of them incorrect. Return their count."""
    records = [parse_record(line) for line in key_path.read_bytes().splitlines()]
    gaps = [(record["id"], number, gap["answer"]) for record in records for number, gap in enumerate(record["gaps"], 1)]
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["learner", "exercise", "gap", "answer"])
        for learner in range(learner_count):
            writer.writerows([learner, name, n, answer + "s" * ((learner + n) % 3 == 0)] for name, n, answer in gaps)
    return learner_count * len(gaps)


def time_large_input(timer: PipelineTimer, peer_command: str, word_count: int) -> None:
    timer.print_header(f"{word_count:,} words")
    peer_result = timer.print_row("spaCy peer", f"{peer_command} <large.jsonl")
    timer.print_row("spaCy peer, two processes", f"PEER_JOBS=2 {peer_command} <large.jsonl", peer_result, run_count=1)
    predict_result = timer.print_row("gf-predict", f"{PREDICT_COMMAND} large.jsonl", peer_result)
    timer.print_row("gf-predict --jobs 1", f"{PREDICT_COMMAND} --jobs 1 large.jsonl", peer_result, run_count=1)
    timer.print_row("gf-predict --jobs 8", f"{PREDICT_COMMAND} --jobs 8 large.jsonl", peer_result, run_count=1)
    timer.print_row("gf-predict, as one record", f"gf-clean large.txt | {PREDICT_COMMAND}", peer_result, run_count=1)
    for step in ("gf-clean large.txt", "gf-split large.jsonl", "gf-pairs gaps.jsonl", "gf-score scored-gaps.jsonl"):
        timer.print_row(step.split()[0], f"{step} -q", peer_result)
    for name in FORMATS:
        timer.print_row(f"gf-export --to {name}", f"gf-export -q --to {name} gaps.jsonl", peer_result)

    timer.print_header("Scaling, relative to the base run")
    example_options = " ".join(f"-e fr/{name}" for name in EXAMPLE_NAMES.split())
    timer.print_row(
        "gf-predict --each, ten examples", f"gf-predict -q --each {example_options} large.jsonl", predict_result
    )
    timer.print_row("gf-predict, ten times the input", f"{PREDICT_COMMAND} tenfold.jsonl", predict_result, run_count=1)
    for step in ("gf-clean --lines {}.txt", "gf-split {}.jsonl"):
        base_result = timer.print_row(step.partition(" {")[0], step.format("large"))
        timer.print_row("The same, ten times the input", step.format("tenfold"), base_result)


def time_page(timer: PipelineTimer, peer_command: str) -> None:
    timer.print_header("One page, from a cold start")
    peer_result, run_count = timer.print_row("spaCy peer", f"{peer_command} <page.jsonl"), 3 * timer.run_count
    timer.print_row("gf-predict", f"{PREDICT_COMMAND} page.jsonl", peer_result, run_count)
    timer.print_row(
        "gf-clean, gf-predict, gf-export",
        f"gf-clean page.txt | {PREDICT_COMMAND} | gf-export --to html",
        peer_result,
        run_count,
    )
    for step in ("gf-split page.jsonl", "gf-pairs --halves page-gaps.jsonl", "gf-score scored-page-gaps.jsonl"):
        timer.print_row(step.split()[0], f"{step} -q", peer_result)
    for name in FORMATS:
        timer.print_row(f"gf-export --to {name}", f"gf-export --to {name} page-gaps.jsonl", peer_result)


def time_other_jobs(timer: PipelineTimer, data_directory: Path) -> None:
    timer.print_header("gf-clean on real files")
    for path in sorted((data_directory / "documents").iterdir()):
        timer.print_row(f"{path.name}, {path.stat().st_size // 1000} kB", f"gf-clean -q {shlex.quote(str(path))}")

    timer.print_header("Grading and adapting")
    for key_path in ("page-gaps.jsonl", "gaps.jsonl"):
        answer_count = write_answers(
            timer.work_directory / key_path, timer.work_directory / "answers.csv", learner_count=30
        )
        timer.print_row(f"gf-grade, {answer_count:,} answers", f"gf-grade -q {key_path} answers.csv")
    timer.measure("gf-pairs -q gaps.jsonl | sed -n 1,250p >pairs.jsonl")
    timer.print_row("gf-train, 250 pairs", "gf-train -q --out adapted pairs.jsonl", run_count=1)

    timer.print_header("--help")
    base_result = timer.print_row(
        "python -c 'import click'", f"{sys.executable} -c 'import click'", run_count=3 * timer.run_count
    )
    for name in COMMANDS:
        timer.print_row(f"gf-{name}", f"gf-{name} --help", base_result, run_count=3 * timer.run_count)


@click.command(help=__doc__)
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--peer-python", required=True, type=Path, help="A Python with spaCy and fr_core_news_md.")
@click.option("--runs", "run_count", default=3, show_default=True)
def main(data_directory: Path, peer_python: Path, run_count: int) -> None:
    compileall.compile_dir(Path(gaptools.__file__).parent, quiet=1)  # as pip does during installation
    with TemporaryDirectory() as work_directory:
        timer = PipelineTimer(Path(work_directory), run_count)
        word_count = write_inputs(data_directory, timer.work_directory)
        peer_command = shlex.join([str(peer_python.absolute()), str(PEER_SCRIPT), "fr_core_news_md", "example.jsonl"])
        timer.measure(f"gf-clean {EXAMPLE_ARGUMENT} >example.jsonl; gf-clean page.txt >page.jsonl")
        for name in ("large", "tenfold"):
            timer.measure(f"gf-clean --lines {name}.txt >{name}.jsonl")
        timer.measure(f"{PREDICT_COMMAND} large.jsonl >gaps.jsonl; {PREDICT_COMMAND} page.jsonl >page-gaps.jsonl")
        for name in ("gaps", "page-gaps"):
            records = map(parse_record, (timer.work_directory / f"{name}.jsonl").read_bytes().splitlines())
            scored = (format_line({**record, "gold": record["gaps"][1:]}) for record in records)
            (timer.work_directory / f"scored-{name}.jsonl").write_bytes(b"".join(scored))
        time_large_input(timer, peer_command, word_count)
        time_page(timer, peer_command)
        time_other_jobs(timer, data_directory)


if __name__ == "__main__":
    main()
