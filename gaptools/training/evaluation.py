"""Scores a model on the dev pairs during training, with the same prediction code as gf-predict."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from gaptools.errors import InputError
from gaptools.models.registry import LoadedModel
from gaptools.prediction.options import PredictOptions
from gaptools.prediction.predictor import Predictor
from gaptools.records import Record
from gaptools.scoring.spans import score_spans


def evaluate_model(model: LoadedModel, batches: Iterable[Sequence[Record]]) -> dict[str, float]:
    """Return the precision, recall, F1 and, if the pairs have types, macro F1 of `model` on the pairs in `batches`."""
    scores = score_spans(predict_pairs(model, chain.from_iterable(batches)))
    micro = scores.micro
    metrics = {"precision": micro.precision, "recall": micro.recall, "f1": micro.f1, "macro_f1": scores.macro_f1}
    return {name: round(value, 2) for name, value in metrics.items() if value is not None}


def predict_pairs(model: LoadedModel, pairs: Iterable[Record]) -> Iterator[Record]:
    """Yield the prediction of `model` for each of `pairs`, with the pair's gaps as "gold".

    A pair is skipped only if gf-predict rejects it for every model, for example if its exemplar has no gap on a word.
    """

    def map_valid_pairs(create_task: Callable[[Record], object]) -> Iterator[object]:
        for pair in pairs:
            with suppress(InputError):
                yield create_task({**pair, "gold": pair.get("gaps", [])})

    return Predictor(model).predict(map_valid_pairs, options=PredictOptions(hints=False, jobs=1))
