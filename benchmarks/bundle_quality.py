"""The quality figures of docs/bundles.md.

    python -m benchmarks.bundle_quality DATA [PART]... [--lm NAME]

DATA holds eval/ and sentences/. `--lm` replaces the shipped model as the builder. The parts `test` and `development`
print each bundle, for a reader to judge whether it has one answer.
"""

import gzip
import math
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import click
import ujson
from scipy import stats

from gaptools.bundles.build import build_bundles
from gaptools.bundles.disambiguation import DisambiguationScorer
from gaptools.bundles.language_models.base import GapContext
from gaptools.bundles.language_models.loader import LanguageModelLoader, get_default_model
from gaptools.bundles.settings import DEFAULT_SIZE, STRATEGIES, BundleSettings
from gaptools.records import Record, parse_record
from gaptools.scoring.bundles import get_gap_contexts, score_bundles
from gaptools.text.markup import format_markup
from gaptools.text.tokenizer import casefold_word

ENGLISH_SOLVER = "google-bert/bert-base-cased"
ENGLISH_WORDS = (
    *("add", "best", "final", "full", "information", "language", "make", "new", "people", "want"),
    *("room", "give", "house", "idea", "take", "important", "help", "story", "open", "young"),
)
BUNDLES_PER_WORD = 3
WORDS_PATH = Path(__file__).with_name("bundle_words.toml")


def read_base(lang: str, path: Path) -> list[Record]:
    """Return a record in the language `lang` for each line of the gzip file at `path`."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [{"text": line.strip(), "lang": lang} for line in lines]


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def compare_strategies(data: Path, lm: str | None) -> None:
    """Print the share of English bundles that the solver solves at each size. A missing bundle counts as unsolved."""
    base = read_base("en", data / "eval/en_gum_sentences.txt.gz")
    print_row("Strategy", *range(1, DEFAULT_SIZE + 1), "Built", "Clear", "Clear and solved")
    for strategy in STRATEGIES:
        settings = BundleSettings(
            strategy=strategy, size=DEFAULT_SIZE, count=BUNDLES_PER_WORD, keep_ambiguous=True, lm=lm
        )
        bundles = list(build_bundles(base, ENGLISH_WORDS, settings, fail=print))
        solved = [
            [size["solved"] for size in item["sizes"]] for item in score_bundles(bundles, ENGLISH_SOLVER)["items"]
        ]
        rates = (sum(column) / (BUNDLES_PER_WORD * len(ENGLISH_WORDS)) for column in zip(*solved, strict=True))
        clear = [sizes[-1] for sizes, bundle in zip(solved, bundles, strict=True) if not bundle["ambiguous"]]
        print_row(strategy, *rates, len(bundles), len(clear), sum(clear))


def print_bundles(word_set: str, data: Path, lm: str | None) -> None:
    """Print the bundle of each word in `word_set` on Tatoeba with its scores, and how many are clear."""
    for lang, words in tomllib.loads(WORDS_PATH.read_text("utf-8"))[word_set].items():
        base = read_base(lang, data / f"sentences/{lang}_tatoeba.txt.gz")
        bundles = list(build_bundles(base, words.split(), BundleSettings(keep_ambiguous=True, lm=lm), fail=print))
        scorer = DisambiguationScorer(LanguageModelLoader(None, True, print).open(lm or get_default_model(lang)))
        for bundle in bundles:
            result = scorer.score_bundle(get_gap_contexts(bundle))
            status = "ambiguous" if bundle["ambiguous"] else "clear"
            print_row(
                status, result.d, result.min_margin, format_markup(bundle["text"], bundle["gaps"]).replace("\n", " / ")
            )
        print_row(lang, f"{sum(not bundle['ambiguous'] for bundle in bundles)} of {len(words.split())} are clear")


def score_paper_bundles(data: Path, lm: str | None) -> None:
    """Print the mean D at each size, and the number solved, for the bundles in the appendix of Meyer et al."""
    bundles = [parse_record(line) for line in (data / "eval/en_paper_bundles.jsonl").read_bytes().splitlines()]
    report = score_bundles(bundles, lm)
    solved_count = sum(item["sizes"][-1]["solved"] for item in report["items"])
    print_row(*(size["mean_d"] for size in report["strategies"]["maximize"]), f"{solved_count} of {len(bundles)}")


def compare_with_cloze_norms(data: Path, lm: str | None) -> None:
    """Print the correlation between each response's share among people and the model's smoothed probability of it."""
    model = LanguageModelLoader(None, True, print).open(lm or get_default_model("en"))
    human_shares, probabilities, agreements = list[float](), list[float](), []
    for norm in map(ujson.loads, (data / "eval/en_cloze_norms.jsonl").read_bytes().splitlines()):
        before, after = norm["text"].split("___")
        context = GapContext(before, "a", after)  # the model must not see a response before it ranks the fillers
        shares = {casefold_word(word): share for word, share in norm["responses"].items() if word.isalpha()}
        [gap] = model.predict_fillers([context])
        agreements.append(shares.get(max(gap.words, key=gap.words.__getitem__)) == max(shares.values()))
        scores = model.score_compound_fillers([context._replace(word=word) for word in shares])
        words = gap.merge({word: score for word, score in zip(shares, scores, strict=True) if score is not None}).words
        human_shares += shares.values()
        probabilities += (math.exp(words.get(word, -math.inf)) + math.exp(gap.floor) for word in shares)
    print_row("Responses", "Pearson's r", "Spearman's rho", "Same first choice")
    correlations = (float(function(human_shares, probabilities)[0]) for function in (stats.pearsonr, stats.spearmanr))
    print_row(len(human_shares), *correlations, fmean(agreements))


PARTS: dict[str, Callable[[Path, str | None], None]] = {
    "english": compare_strategies,
    "paper": score_paper_bundles,
    "cloze": compare_with_cloze_norms,
    "development": partial(print_bundles, "development"),
    "test": partial(print_bundles, "test"),
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--lm", metavar="NAME")
def main(data: Path, parts: tuple[str, ...], lm: str | None) -> None:
    for name in parts or PARTS:
        PARTS[name](data, lm)
        print()


if __name__ == "__main__":
    main()
