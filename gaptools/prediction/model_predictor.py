"""Gaps by example: chooses each record's exemplars, runs the model, and builds the predictions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress

from gaptools.cores import count_usable_cores
from gaptools.errors import InputError, Notify
from gaptools.models.registry import LoadedModel
from gaptools.prediction.annotation.annotator import Annotator
from gaptools.prediction.batching import BatchRunner, Task, TaskResult
from gaptools.prediction.decoding import merge_gaps
from gaptools.prediction.diagnostics import report_match_counts
from gaptools.prediction.exemplar import Exemplar, prepare_exemplar, should_add_hints
from gaptools.prediction.explanation import describe
from gaptools.prediction.options import PredictOptions
from gaptools.prediction.output import build_prediction
from gaptools.records import Gap, Record, get_language_code, validate_not_bundle
from gaptools.text.segments import get_record_id

MAX_THREADS = 8  # further threads would only wait for the global interpreter lock
EXEMPLAR_CACHE_SIZE = 256
_EMPTY_EXEMPLAR = Exemplar("the baseline", {"text": ""}, hints=True)


class ModelPredictor:
    def __init__(self, model: LoadedModel) -> None:
        self._model = model
        self._annotator = Annotator(model.grammar_model, model.grammar_directory)
        self._exemplars_by_text: dict[str, tuple[Record, Exemplar]] = {}

    def prepare_exemplars(
        self, examples: Mapping[str, Record], options: PredictOptions, on_warning: Notify
    ) -> list[Exemplar]:
        """Return the named `examples` as exemplars, and describe each to `on_warning` if `options.explain` is set."""
        exemplars = [self._prepare_exemplar(record, name, on_warning) for name, record in examples.items()]
        for exemplar in exemplars:
            if options.explain and exemplar.analysis:
                on_warning(f"{exemplar.name}: {describe(exemplar.analysis.gaps)}")
        return exemplars

    def create_task(self, record: Record, exemplars: Sequence[Exemplar], options: PredictOptions) -> Task:
        """Return the task for `record`, with those of `exemplars` that are in its language, or else with its own."""
        validate_not_bundle(record)
        if options.keep_gaps:
            return self._create_annotation_task(record, options.hints)
        if exemplars:
            record = record.copy()
            record.pop("exemplar", None)
            record.pop("instruction", None)
        elif "exemplar" in record:
            exemplars = [self._get_record_exemplar(record["exemplar"])]
        elif not self._model.needs_exemplar:
            exemplars = [_EMPTY_EXEMPLAR]
        else:
            raise InputError("this record has no exemplar; give an example with -e, such as -e fr/imparfait")
        exemplar_langs = [get_language_code(exemplar.record) for exemplar in exemplars]
        if not get_language_code(record) and (lang := next(filter(None, exemplar_langs), None)):
            record = {**record, "lang": lang}
        name, lang = _get_display_name(record), get_language_code(record)
        self._validate_language(record, name)
        if not (applicable := tuple(compress(exemplars, (other in (None, lang) for other in exemplar_langs)))):
            raise InputError(
                f'{name} is in "{lang}", but {exemplars[0].name} is in "{exemplar_langs[0]}"; '
                "if the text is not, give gf-clean its language with --lang"
            )
        return Task(record, applicable, options.hints)

    def run_tasks(self, tasks: Iterable[Task], options: PredictOptions, on_warning: Notify | None) -> Iterator[Record]:
        """Yield the predictions for `tasks`. `on_warning`, if given, is told of documents with few matches."""
        threshold = self._model.manifest.threshold if options.threshold is None else options.threshold
        runner = BatchRunner(self._model.gap_model, self._annotator, threshold)
        results = runner.run_tasks(tasks, options.jobs or min(count_usable_cores(), MAX_THREADS))
        for result in report_match_counts(results, on_warning, options.explain) if on_warning else results:
            if not result.task.exemplars:
                yield self._build_annotated_record(result)
            elif options.each:
                yield from self._build_versions(result)
            else:
                yield self._build_prediction(result.task.record, result.task.exemplars, result.gaps)

    def _prepare_exemplar(self, record: Record, name: str, on_warning: Notify | None = None) -> Exemplar:
        self._validate_language(validate_not_bundle(record), name)
        return prepare_exemplar(record, name, self._annotator, self._model.uses_constraints, on_warning)

    def _get_record_exemplar(self, record: Record) -> Exemplar:
        """Pairs often share an exemplar, which is then analyzed once, and lets their texts share a batch."""
        cached = self._exemplars_by_text.get(record["text"])
        if cached is None or cached[0] != record:
            if len(self._exemplars_by_text) >= EXEMPLAR_CACHE_SIZE:
                self._exemplars_by_text.clear()
            cached = self._exemplars_by_text[record["text"]] = record, self._prepare_exemplar(record, "the exemplar")
        return cached[1]

    def _create_annotation_task(self, record: Record, hints: bool) -> Task:
        if hints:
            self._validate_language(record, _get_display_name(record))
        if "gaps" not in record:
            raise InputError("this record has no gaps to keep; mark each answer like this: Il [[dormait]].")
        return Task(record, (), hints and should_add_hints(record, self._annotator))

    def _build_annotated_record(self, result: TaskResult) -> Record:
        record, [annotated_gaps] = result.task.record, result.gaps
        annotated = {(gap["start"], gap["end"], gap.get("type")): gap for gap in annotated_gaps}
        gaps = [annotated.get((gap["start"], gap["end"], gap.get("type"))) or gap.copy() for gap in record["gaps"]]
        return build_prediction(record, gaps, record.get("model", self._model.manifest.name))

    def _build_versions(self, result: TaskResult) -> Iterator[Record]:
        record_id = get_record_id(result.task.record)
        for exemplar, gaps in zip(result.task.exemplars, result.gaps, strict=True):
            version = self._build_prediction(result.task.record, [exemplar], [gaps])
            version.setdefault("source", {"id": record_id, "offset": 0})
            yield {**version, "id": f"{record_id}@{exemplar.name}", "example": exemplar.name}

    def _build_prediction(self, record: Record, exemplars: Sequence[Exemplar], gaps: Sequence[list[Gap]]) -> Record:
        prediction = build_prediction(record, merge_gaps(gaps), self._model.manifest.name)
        prediction.pop("example", None)
        matched = list(compress(exemplars, gaps)) or exemplars
        if instructions := dict.fromkeys(filter(None, (exemplar.record.get("instruction") for exemplar in matched))):
            prediction["instruction"] = " / ".join(instructions)
        return prediction

    def _validate_language(self, record: Record, name: str) -> None:
        languages = self._model.manifest.languages
        if languages and get_language_code(record) not in (None, *languages):
            raise InputError(
                f'{name} is in "{record["lang"]}", and the model was trained for {", ".join(languages)}; '
                "if that language is wrong, set it with gf-clean --lang; if not, train a model with gf-train"
            )


def _get_display_name(record: Record) -> str:
    return f"the text {record['id'][:200]!r}" if "id" in record else "the text"
