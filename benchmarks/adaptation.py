"""Adapt the shipped model to every second exercise of each author in EVAL_DIRECTORY, and score it on the others.

The adapted models are trained on evaluation data, so they are deleted.
"""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import ujson

from benchmarks.accuracy import format_f1, score_predictions
from benchmarks.commands import run_command
from recipe.grammar.config import LANGUAGES

MIN_EXERCISE_COUNT = 14


def evaluate_pairs(pairs: bytes, *model_options: str) -> str:
    """Return the formatted F1 of gf-predict, with `model_options`, on the JSON Lines `pairs`."""
    return format_f1(score_predictions(run_command("gf-predict", "-q", *model_options, stdin=pairs)))


@click.command(help=__doc__)
@click.argument("eval_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(eval_directory: Path) -> None:
    exercises_by_author: dict[str, list[bytes]] = defaultdict(list)
    for lang in LANGUAGES:
        for line in (eval_directory / f"{lang}_exercises.jsonl").read_bytes().splitlines(keepends=True):
            exercises_by_author[f"{lang}/{ujson.loads(line)['id'].partition('/')[0]}"].append(line)
    tense_paths = (eval_directory / "fr_tense_exemplars.jsonl", eval_directory / "fr_tenses.jsonl")
    tense_pairs = run_command("gf-pairs", "-q", "--exemplars", *tense_paths)
    for author, exercises in exercises_by_author.items():
        if len(exercises) < MIN_EXERCISE_COUNT:
            continue
        training_pairs = run_command("gf-pairs", "-q", stdin=b"".join(exercises[::2]))
        test_pairs = run_command("gf-pairs", "-q", "--halves", stdin=b"".join(exercises[1::2]))
        with TemporaryDirectory() as temporary_directory:
            model_directory = f"{temporary_directory}/model"
            run_command("gf-train", "-q", "--out", model_directory, stdin=training_pairs)
            before, after = evaluate_pairs(test_pairs), evaluate_pairs(test_pairs, "--model", model_directory)
            click.echo(f"{author}, {len(exercises)} exercises: before {before}, after {after}")
            click.echo(f"  fr_tenses: {evaluate_pairs(tense_pairs, '--model', model_directory)}")


if __name__ == "__main__":
    main()
