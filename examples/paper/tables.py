"""Tables 2 and 3 of Bitew et al. (2023), from three architectures with the same pairs, encoder and budget."""

import json
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Semaphore
from typing import Any

import click

from gaptools.records import format_line
from recipe.corpora.synthetic_exercises import load_synthetic_exercises

ARCHITECTURES = ("baseline", "paper", "matcher")
TEST_SETS = ("halves", "tenses")
METRICS = ("precision", "recall", "f1")

Report = dict[str, Any]  # the JSON output of gf-score


def run_command(*command: object) -> None:
    subprocess.run([*map(str, command), "--quiet"], check=True, stdout=subprocess.DEVNULL)


def write_pairs(eval_directory: Path, output_directory: Path, exercise_count: int) -> None:
    """Write the pairs for the first `exercise_count` exercises. New exercises are appended, so these do not change."""
    dev_count = exercise_count // 4
    for partition, count, options in [("train", exercise_count - dev_count, []), ("dev", dev_count, ["--halves"])]:
        source = output_directory / f"{partition}-exercises.jsonl"
        exercises = load_synthetic_exercises("fr", development=partition == "dev")[:count]
        source.write_bytes(b"".join(map(format_line, exercises)))
        run_command("gf-pairs", *options, source, "-o", output_directory / f"{partition}.jsonl")
    (eval_directory / "fr_halves.jsonl").copy(output_directory / "halves.jsonl")
    tense_paths = (eval_directory / "fr_tense_exemplars.jsonl", eval_directory / "fr_tenses.jsonl")
    run_command("gf-pairs", "--exemplars", *tense_paths, "-o", output_directory / "tenses.jsonl")


@dataclass(frozen=True)
class Experiment:
    output_directory: Path
    encoder: str
    epochs: int
    rates: Sequence[float]
    seeds: int
    semaphore: Semaphore

    def evaluate_architecture(self, arch: str) -> dict[str, Report]:
        """Choose the learning rate on the dev pairs with the first seed; only then run the other seeds, and test."""
        with ThreadPoolExecutor(len(self.rates) + self.seeds) as pool:
            dev = dict(zip(self.rates, pool.map(lambda rate: self._train(arch, rate, 0), self.rates), strict=True))
            best = max(dev, key=dev.__getitem__)
            model_directories = list(
                pool.map(lambda seed: self._predict_test_sets(arch, best, seed), range(self.seeds))
            )
        reports: dict[str, Report] = {"search": {"best": best, "dev": dev}}
        for name in TEST_SETS:
            report = self.output_directory / f"{arch}-{name}.json"
            run_command(
                "gf-score", *(model_directory / f"{name}.jsonl" for model_directory in model_directories), "-o", report
            )
            reports[name] = json.loads(report.read_bytes())
        return reports

    def _get_model_directory(self, arch: str, rate: float, seed: int) -> Path:
        return self.output_directory / f"{arch}-rate-{rate:g}-seed-{seed}-epochs-{self.epochs}"

    def _train(self, arch: str, rate: float, seed: int) -> float:
        """Train the model unless it exists, and return its F1 on the dev pairs."""
        model_directory = self._get_model_directory(arch, rate, seed)
        if not model_directory.exists():
            model_options = ["--arch", arch, "--encoder", self.encoder, "--seed", seed]
            schedule = ["--learning-rate", rate, "--epochs", self.epochs, "--dev", self.output_directory / "dev.jsonl"]
            pairs_path = self.output_directory / "train.jsonl"
            with self.semaphore:
                run_command("gf-train", *model_options, *schedule, "--resume", "--out", model_directory, pairs_path)
        return float(json.loads((model_directory / "training.json").read_bytes())["kept"]["dev"]["f1"])

    def _predict_test_sets(self, arch: str, rate: float, seed: int) -> Path:
        self._train(arch, rate, seed)
        model_directory = self._get_model_directory(arch, rate, seed)
        for name in TEST_SETS:
            pairs_path = self.output_directory / f"{name}.jsonl"
            with self.semaphore:
                run_command(
                    "gf-predict", "--model", model_directory, pairs_path, "-o", model_directory / pairs_path.name
                )
        return model_directory


def format_score(scores: Report, metric: str) -> str:
    deviation = f" ± {scores['deviation'][metric]:.1f}" if "deviation" in scores else ""
    return f"{scores[metric]:.1f}{deviation}"


def format_interval(report: Report, metric: str) -> str:
    return "{:.1f} to {:.1f}".format(*report["intervals"][metric])


def print_table(title: str, *rows: Sequence[object]) -> None:
    head, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    print(title, "", head, "|---" * len(rows[0]) + "|", *body, "", sep="\n")


def print_tables(results: dict[str, dict[str, Report]], rates: Sequence[float]) -> None:
    searches, halves, tenses = (
        {f"`{arch}`": reports[name] for arch, reports in results.items()} for name in ("search", *TEST_SETS)
    )
    print_table(
        "F1 on the dev pairs, by learning rate",
        ["`--arch`", *rates, "Chosen"],
        *([arch, *(f"{f1:.1f}" for f1 in search["dev"].values()), search["best"]] for arch, search in searches.items()),
    )
    print_table(
        "Table 2: F1 by tense",
        ["Tense", *tenses, "Gold gaps"],
        *(
            [tense, *(format_score(report["types"][tense], "f1") for report in tenses.values()), scores["support"]]
            for tense, scores in next(iter(tenses.values()))["types"].items()
        ),
        ["Macro F1", *(format_score(report, "macro_f1") for report in tenses.values()), ""],
        ["95% interval", *(format_interval(report, "macro_f1") for report in tenses.values()), ""],
    )
    print_table(
        "Table 3: each half of an exercise against the other",
        ["`--arch`", "Precision", "Recall", "F1", "95% interval of F1"],
        *(
            [arch, *(format_score(report, metric) for metric in METRICS), format_interval(report, "f1")]
            for arch, report in halves.items()
        ),
    )


@click.command(context_settings={"show_default": True})
@click.argument("eval_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("encoder")
@click.argument("output_directory", type=click.Path(file_okay=False, path_type=Path))
@click.option("--arch", "archs", type=click.Choice(ARCHITECTURES), multiple=True, default=ARCHITECTURES)
@click.option(
    "--exercises", "exercise_count", type=click.IntRange(4), default=612, help="The number of exercises to use."
)
@click.option("--epochs", type=click.IntRange(1), default=2, help="The number of epochs of each run.")
@click.option("--rate", "rates", type=float, multiple=True, default=[3e-4], help="Give several to choose on dev.")
@click.option("--seeds", type=click.IntRange(1), default=3, help="Runs of each architecture at its best rate.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="The number of parallel commands.")
def main(
    eval_directory: Path, output_directory: Path, archs: Sequence[str], exercise_count: int, jobs: int, **budget: Any
) -> None:
    """Train from ENCODER, score on the French test sets in EVAL_DIRECTORY, and print the tables as Markdown.

    Models, predictions and reports go to OUTPUT_DIRECTORY. Repeating the command resumes an interrupted run.
    """
    output_directory.mkdir(parents=True, exist_ok=True)
    write_pairs(eval_directory, output_directory, exercise_count)
    experiment = Experiment(output_directory, semaphore=Semaphore(jobs), **budget)
    with ThreadPoolExecutor(len(archs)) as pool:
        print_tables(dict(zip(archs, pool.map(experiment.evaluate_architecture, archs), strict=True)), experiment.rates)


if __name__ == "__main__":
    main()
