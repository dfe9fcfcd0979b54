"""Measure the accuracy of gf-predict on the evaluation sets in EVAL_DIRECTORY and on the development exercises."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import ujson

from benchmarks.commands import PEER_SCRIPT, run_command
from gaptools.records import format_line
from recipe.corpora.synthetic_exercises import load_synthetic_exercises
from recipe.grammar.config import LANGUAGES

PEER_MODELS = {"fr": "fr_core_news_md", "en": "en_core_web_md", "de": "de_core_news_md", "es": "es_core_news_md"}
EXEMPLARS_BY_TYPED_SET = {
    "fr_tenses": "fr_tense_exemplars",
    "fr_tenses_treebank": "fr_tense_exemplars",
    "fr_topics": "fr_topic_exemplars",
    "en_topics": "en_topic_exemplars",
}
REAL_EXERCISE_SETS = ("fr_halves", "en_halves", "de_halves", "es_halves")
CALIBRATION_GROUPS = {"running text": tuple(EXEMPLARS_BY_TYPED_SET), "real exercises": REAL_EXERCISE_SETS}
SCORE_BIN_STARTS = (0, 0.6, 0.85, 0.95)


def iter_pair_sets(eval_directory: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the pairs, as JSON Lines, of each evaluation and development set."""
    for name, exemplar_name in EXEMPLARS_BY_TYPED_SET.items():
        paths = (eval_directory / f"{exemplar_name}.jsonl", eval_directory / f"{name}.jsonl")
        yield name, run_command("gf-pairs", "-q", "--exemplars", *paths)
    for name in (*REAL_EXERCISE_SETS, "fr_hard_cases"):
        yield name, (eval_directory / f"{name}.jsonl").read_bytes()
    for lang in LANGUAGES:
        yield f"{lang}_development", build_development_pairs(lang)


def build_development_pairs(lang: str) -> bytes:
    """Return the half pairs, as JSON Lines, of the model-written development exercises of `lang`."""
    exercises = b"".join(map(format_line, load_synthetic_exercises(lang, development=True)))
    return run_command("gf-pairs", "-q", "--halves", stdin=exercises)


def score_predictions(predictions: bytes) -> dict[str, Any]:
    """Return the report of gf-score on the JSON Lines `predictions`."""
    report: dict[str, Any] = ujson.loads(run_command("gf-score", stdin=predictions))
    return report


def format_f1(report: dict[str, Any]) -> str:
    """Return the macro F1 of `report`, or its F1 if it has no types, with the 95% interval."""
    metric = "macro_f1" if report.get("macro_f1") is not None else "f1"
    low, high = report["intervals"][metric]
    return f"{metric} {report[metric]:.1f} ({low:.1f} to {high:.1f})"


def format_hint_accuracy(path: Path, model_options: list[str]) -> str:
    """Return the percentages of the gaps in `path` whose hint ends in the correct and in an incorrect infinitive."""
    records = [ujson.loads(line) for line in path.read_bytes().splitlines()]
    expected_hints = [gap.pop("hint") for record in records for gap in record["gaps"]]
    output = run_command("gf-predict", "--keep-gaps", *model_options, stdin=b"".join(map(format_line, records)))
    actual_hints = [gap.get("hint") for line in output.splitlines() for gap in ujson.loads(line)["gaps"]]
    matches = [
        _get_infinitive(expected) == _get_infinitive(actual)
        for expected, actual in zip(expected_hints, actual_hints, strict=True)
        if actual
    ]
    correct, incorrect = (100 * matches.count(value) / len(expected_hints) for value in (True, False))
    return f"correct {correct:.1f}, incorrect {incorrect:.1f}"


def _get_infinitive(hint: str) -> str:
    return hint.replace("’", " ").replace("'", " ").split()[-1]


def format_calibration(predictions: bytes) -> str:
    """Return the precision of the gaps of `predictions` in each score bin."""
    bins: dict[float, list[bool]] = {start: [] for start in SCORE_BIN_STARTS}
    for record in map(ujson.loads, predictions.splitlines()):
        gold_spans = {(gap["start"], gap["end"]) for gap in record["gold"]}
        for gap in record["gaps"]:
            bin_start = max(start for start in SCORE_BIN_STARTS if start <= gap["score"])
            bins[bin_start].append((gap["start"], gap["end"]) in gold_spans)
    return ", ".join(
        f"from {start}: {sum(matches)} of {len(matches)} ({sum(matches) / len(matches):.0%})"
        for start, matches in bins.items()
        if matches
    )


@click.command(help=__doc__)
@click.argument("eval_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", help="A model directory to use instead of the shipped model.")
@click.option("--threshold", help="The --threshold of gf-predict.")
@click.option("--peer-python", type=Path, help="A Python with spaCy and its four models, to score the peer too.")
@click.option("--only", "name_filter", default="", help="Score only the sets whose name contains this string.")
def main(
    eval_directory: Path, model: str | None, threshold: str | None, peer_python: Path | None, name_filter: str
) -> None:
    model_options = ["--model", model] if model else []
    threshold_options = ["--threshold", threshold] if threshold else []
    predictions_by_set = {}
    for name, pairs in iter_pair_sets(eval_directory):
        if name_filter not in name:
            continue
        predictions = run_command("gf-predict", "-q", *model_options, *threshold_options, stdin=pairs)
        predictions_by_set[name] = predictions
        report = score_predictions(predictions)
        click.echo(f"{name}: {format_f1(report)}, precision {report['precision']:.1f}, recall {report['recall']:.1f}")
        if types := report.get("types"):
            click.echo("  " + ", ".join(f"{gap_type} {scores['f1']:.0f}" for gap_type, scores in types.items()))
        click.echo(f"  precision by score: {format_calibration(predictions)}")
        if peer_python:
            peer_predictions = run_command(peer_python.absolute(), PEER_SCRIPT, PEER_MODELS[name[:2]], stdin=pairs)
            click.echo(f"  peer: {format_f1(score_predictions(peer_predictions))}")
    for group, names in CALIBRATION_GROUPS.items():
        if predictions_by_set.keys() >= set(names):
            pooled_predictions = b"".join(predictions_by_set[name] for name in names)
            click.echo(f"precision by score on {group}: {format_calibration(pooled_predictions)}")
    if name_filter in "hints":
        click.echo(f"hints on fr_tenses: {format_hint_accuracy(eval_directory / 'fr_tenses.jsonl', model_options)}")


if __name__ == "__main__":
    main()
