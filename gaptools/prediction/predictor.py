"""Predicts the gaps of records. gf-predict, the API and the evaluation during training all call `Predictor.predict`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gaptools.errors import Notify
from gaptools.prediction.cloze import build_cloze_prediction
from gaptools.prediction.options import PredictOptions
from gaptools.records import Record

if TYPE_CHECKING:
    from gaptools.models.registry import LoadedModel
    from gaptools.prediction.model_predictor import ModelPredictor

type RecordSource = Callable[[Callable[[Record], object]], Iterable[object]]
"""Maps a function over records, and may report and skip those for which it raises `InputError`."""


class Predictor:
    """`model` is a model directory, a loaded model, or None for the shipped one. It is loaded when first needed."""

    def __init__(self, model: LoadedModel | Path | None = None) -> None:
        self._model = model

    def predict(
        self,
        records: Iterable[Record] | RecordSource,
        examples: Mapping[str, Record] | None = None,
        options: PredictOptions | None = None,
        on_warning: Notify = lambda message: None,
    ) -> Iterator[Record]:
        """Return the predictions for validated `records`, in order. The options and the examples are checked at once.

        `examples` are exercises by name. Without them, each record must have an `exemplar` or `options` must choose
        the gaps in another way. A record that cannot be predicted raises `InputError`.
        """
        options = options or PredictOptions()
        options.validate(has_examples=bool(examples), has_model=self._model is not None)

        def map_records[T](step: Callable[[Record], T]) -> Iterable[T]:
            return records(step) if callable(records) else map(step, records)  # type: ignore[return-value]

        if options.uses_rule:
            predictions = map_records(lambda record: build_cloze_prediction(record, options.every, on_warning))
        else:
            exemplars = self._model_predictor.prepare_exemplars(examples or {}, options, on_warning)
            tasks = map_records(lambda record: self._model_predictor.create_task(record, exemplars, options))
            predictions = self._model_predictor.run_tasks(tasks, options, on_warning if exemplars else None)
        return filter(None, map(options.thinning.apply, predictions))

    @cached_property
    def _model_predictor(self) -> ModelPredictor:
        from gaptools.models.registry import LoadedModel, load_model
        from gaptools.prediction.model_predictor import ModelPredictor

        return ModelPredictor(self._model if isinstance(self._model, LoadedModel) else load_model(self._model))
