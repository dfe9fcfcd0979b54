"""How ambiguous bundles are under a solver model, after each of their sentences."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from gaptools import __version__
from gaptools.bundles.disambiguation import DisambiguationScorer
from gaptools.bundles.language_models.base import GapContext
from gaptools.bundles.language_models.loader import LanguageModelLoader, get_default_model
from gaptools.errors import InputError, Notify
from gaptools.records import Record, get_language_code, validate
from gaptools.text.blanks import enumerate_blanks
from gaptools.text.language_detection import guess_language
from gaptools.text.segments import get_record_id
from gaptools.text.tokenizer import casefold_word

UNSTATED_STRATEGY = "unstated"


def get_gap_contexts(bundle: Record) -> list[GapContext]:
    """Return the sentences of `bundle`, each split around its gap. Raises `InputError` if it is malformed."""
    text, gap_contexts = bundle["text"], []
    blanks = [gap for _, gap in enumerate_blanks(bundle)]
    if not blanks:
        raise InputError("this bundle has no gaps; it needs one in each sentence")
    target, line_end = bundle.get("target", blanks[0]["answer"]), -1
    for gap in blanks:
        if casefold_word(gap["answer"]) != casefold_word(target):
            raise InputError(f"this bundle hides both {target!r} and {gap['answer']!r}; every gap must hide one word")
        if gap["start"] < line_end:
            raise InputError("a line of this bundle has two gaps; write one sentence a line, with one gap each")
        start, line_end = text.rfind("\n", 0, gap["start"]) + 1, f"{text}\n".index("\n", gap["end"])
        gap_contexts.append(GapContext.from_span(text[start:line_end], gap["start"] - start, gap["end"] - start))
    return gap_contexts


def score_bundles(
    bundles: Iterable[Record],
    lm: str | None = None,
    *,
    device: str | None = None,
    cache: Path | bool = True,
    one_piece: bool = False,
    notify: Notify = lambda message: None,
) -> dict[str, Any]:
    """Report D at each size of each of `bundles`, and whether the solver `lm` ranks the target first.

    `lm` defaults to gf-bundle's model for each bundle's language. `device`, `cache` and `one_piece` are as in
    `BundleSettings`, and `notify` receives warnings. A malformed bundle raises `InputError`.
    """
    models = LanguageModelLoader(device, cache, notify)
    items = []
    for bundle in map(validate, bundles):
        gap_contexts = get_gap_contexts(bundle)
        solver = lm or get_default_model(get_language_code(bundle) or guess_language(bundle["text"]))
        items.append(
            {
                "id": get_record_id(bundle),
                "target": bundle.get("target", gap_contexts[0].word),
                "strategy": bundle.get("strategy", UNSTATED_STRATEGY),
                "lm": solver,
                "sizes": _score_sizes(gap_contexts, DisambiguationScorer(models.open(solver), one_piece)),
            }
        )
    by_strategy = defaultdict(list)
    for item in items:
        by_strategy[item["strategy"]].append(item)
    solvers = ",".join(dict.fromkeys(str(item["lm"]) for item in items))
    return {
        "kind": "bundles",
        "signature": f"gaptools:{__version__}|lm:{solvers}|rivals:{'one-piece' if one_piece else 'whole-word'}",
        "bundles": len(items),
        "strategies": {strategy: _summarize(group) for strategy, group in by_strategy.items()},
        "items": items,
    }


def _score_sizes(gap_contexts: list[GapContext], scorer: DisambiguationScorer) -> list[dict[str, Any]]:
    results = scorer.score_prefixes(gap_contexts)
    return [
        {"size": size, "d": round(d, 2), "solved": d > 0, "rival": rivals[0][0] if rivals else None}
        for size, (d, rivals, *_) in enumerate(results, 1)
    ]


def _summarize(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    by_size = defaultdict(list)
    for item in items:
        for score in item["sizes"]:
            by_size[score["size"]].append(score)
    return [
        {
            "size": size,
            "bundles": len(scores),
            "solved": round(fmean(score["solved"] for score in scores), 4),
            "mean_d": round(fmean(score["d"] for score in scores), 2),
        }
        for size, scores in by_size.items()
    ]
