"""How well a model tells a gap's acceptable fillers from wrong ones, as the area under the ROC curve (AUC).

    python -m benchmarks.filler_quality DATA [--lm NAME]

DATA holds eval/acceptable_answers.jsonl. The gaps are those on function words, which have no hint. A gap's acceptable
fillers are the listed ones. Its wrong fillers are the passage's other answers and acceptable fillers, except those that
are acceptable or doubtful for it. Fillers have one word, the context is one sentence on each side, and a filler's score
is log P(filler) - 0.5 log P(answer).
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import ujson
from scipy import stats

from gaptools.bundles.language_models.base import GapContext
from gaptools.bundles.language_models.loader import LanguageModelLoader
from gaptools.fillers.model import FillerQuery, load_filler_model
from gaptools.text.sentence_splitter import find_sentence_spans
from gaptools.text.tokenizer import casefold_word

ANSWER_WEIGHT = 0.5
type Scorer = Callable[[str, GapContext, Sequence[str]], list[float]]


def score_with_builtin(lang: str, context: GapContext, fillers: Sequence[str]) -> list[float]:
    query = FillerQuery(len(context.before), len(context.before) + len(context.word), fillers)
    return load_filler_model(lang).score_spans("".join(context), [query])[0].fillers


def create_masked_scorer(name: str) -> Scorer:
    model = LanguageModelLoader("cpu", True, print).open(name)

    def score(_lang: str, context: GapContext, fillers: Sequence[str]) -> list[float]:
        [gap] = model.predict_fillers([context])
        compound = model.score_compound_fillers([context._replace(word=filler) for filler in fillers])
        return [
            gap.words.get(word, gap.floor) if value is None else value
            for word, value in zip(fillers, compound, strict=True)
        ]

    return score


def iter_labeled_scores(passage: dict[str, Any], score: Scorer) -> Iterator[tuple[bool, float]]:
    """Yield whether each filler of each gap in `passage` is acceptable, and its score."""
    text, gaps = passage["text"], [gap for gap in passage["gaps"] if "hint" not in gap]
    sentences = find_sentence_spans(text, passage["lang"])
    pool = {casefold_word(word) for gap in gaps for word in (gap["answer"], *gap["acceptable"]) if " " not in word}
    for gap in gaps:
        index = next(index for index, (_, end) in enumerate(sentences) if gap["start"] < end)
        start, end = sentences[max(0, index - 1)][0], sentences[min(index + 1, len(sentences) - 1)][1]
        context = GapContext.from_span(text[start:end], gap["start"] - start, gap["end"] - start)
        answer, acceptable = casefold_word(gap["answer"]), set(map(casefold_word, gap["acceptable"]))
        fillers = sorted(pool - {answer, *map(casefold_word, gap["doubtful"])})
        answer_score, *scores = score(passage["lang"], context, [answer, *fillers])
        for filler, value in zip(fillers, scores, strict=True):
            yield filler in acceptable, value - ANSWER_WEIGHT * answer_score


def compute_auc(labeled_scores: Sequence[tuple[bool, float]]) -> float:
    groups = [[score for label, score in labeled_scores if label is value] for value in (True, False)]
    return float(stats.mannwhitneyu(*groups).statistic / math.prod(map(len, groups)))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--lm", help="A masked language model, in place of the shipped filler models.")
def main(data: Path, lm: str | None) -> None:
    score = create_masked_scorer(lm) if lm else score_with_builtin
    by_language: defaultdict[str, list[tuple[bool, float]]] = defaultdict(list)
    for passage in map(ujson.loads, (data / "eval/acceptable_answers.jsonl").read_bytes().splitlines()):
        if passage["topic"] != "vocabulary":
            by_language[passage["lang"]] += iter_labeled_scores(passage, score)
    by_language["all"] = [pair for pairs in by_language.values() for pair in pairs]
    print("| Language | Acceptable fillers | Wrong fillers | AUC |")
    for lang, pairs in by_language.items():
        acceptable_count = sum(label for label, _ in pairs)
        print(f"| {lang} | {acceptable_count} | {len(pairs) - acceptable_count} | {compute_auc(pairs):.3f} |")


if __name__ == "__main__":
    main()
