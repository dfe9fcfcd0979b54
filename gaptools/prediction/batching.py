"""Runs a model over a stream of records in batches, on several threads, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from gaptools.models.base import GapModel, Sentence
from gaptools.models.tagger import TaggedText
from gaptools.models.windows import Window, iter_windows
from gaptools.prediction.annotation.annotator import AlignedGap, Annotator, align_gaps
from gaptools.prediction.decoding import select_non_overlapping_spans
from gaptools.prediction.exemplar import Exemplar
from gaptools.records import Gap, Record, get_language_code, make_gap

BATCH_WORDS = 4000
RECORD_COST = 4  # in words, so that a run of empty records also fills a batch


_WindowGaps = list[tuple[int, Gap]]  # each gap with the index of its window


class Task(NamedTuple):
    """A record to match with `exemplars`. If there is none, its own gaps are annotated."""

    record: Record
    exemplars: tuple[Exemplar, ...]
    hints: bool


class TaskResult(NamedTuple):
    """`gaps` has one list for each exemplar of `task` or, if it has none, one list of the annotated gaps."""

    task: Task
    gaps: list[list[Gap]]
    word_count: int


class _Chunk(NamedTuple):
    """The windows of `task` that are in one batch."""

    task: Task
    windows: list[Window]
    is_last: bool


@dataclass(frozen=True)
class BatchRunner:
    model: GapModel
    annotator: Annotator
    threshold: float

    def run_tasks(self, tasks: Iterable[Task], thread_count: int) -> Iterator[TaskResult]:
        """Yield the result of each of `tasks` in order, computed on `thread_count` threads."""
        pending: list[list[list[Gap]]] = []
        word_count = 0
        for results in _map_in_order(self._run_batch, _iter_batches(tasks), thread_count):
            for chunk, gaps in results:
                pending.append(gaps)
                word_count += sum(len(window.core) for window in chunk.windows)
                if chunk.is_last:
                    yield TaskResult(
                        chunk.task, [list(chain(*lists)) for lists in zip(*pending, strict=True)], word_count
                    )
                    pending, word_count = [], 0

    def _run_batch(self, batch: list[_Chunk]) -> list[tuple[_Chunk, list[list[Gap]]]]:
        """Chunks with the same exemplars and the same setting for hints are encoded together."""
        results = [(chunk, [list[Gap]() for _ in range(len(chunk.task.exemplars) or 1)]) for chunk in batch]
        groups: dict[tuple[tuple[Exemplar, ...], bool], list[int]] = {}
        for index, (task, windows, _) in enumerate(batch):
            if windows:
                groups.setdefault((task.exemplars, task.hints), []).append(index)
        for (exemplars, hints), indices in groups.items():
            chunks = [batch[index] for index in indices]
            chunk_indices = [index for index in indices for _ in batch[index].windows]
            gap_lists = self._match(chunks, exemplars, hints) if exemplars else [self._annotate_own(chunks, hints)]
            for list_index, gaps in enumerate(gap_lists):
                for window_index, gap in gaps:
                    results[chunk_indices[window_index]][1][list_index].append(gap)
        return results

    def _match(self, chunks: list[_Chunk], exemplars: tuple[Exemplar, ...], hints: bool) -> Iterator[_WindowGaps]:
        windows = [window for chunk in chunks for window in chunk.windows]
        sentences = [window.sentence for window in windows]
        encoded = self.model.encode_sentences(sentences)
        text = self.annotator.tag_sentences(sentences, encoded.grammar_states)
        for exemplar in exemplars:
            spans = encoded.match(exemplar.record, exemplar.constraints.get_min_score(self.threshold))
            spans = select_non_overlapping_spans(span for span in spans if span.first in windows[span.sentence].core)
            aligned_gaps = []
            for index, first, last, score in exemplar.constraints.apply_constraints(text, spans, self.threshold):
                sentence = sentences[index]
                gap = make_gap(sentence.text, sentence.words[first][0], sentence.words[last][1])
                aligned_gaps.append(AlignedGap({**gap, "score": round(score, 3)}, index, first, last))
            yield self._annotate(text, aligned_gaps, hints and exemplar.hints)

    def _annotate_own(self, chunks: list[_Chunk], hints: bool) -> _WindowGaps:
        sentences, aligned_gaps = list[Sentence](), []
        for task, windows, _ in chunks:
            for gap, index, first, last in align_gaps(windows, task.record["gaps"]):
                words = windows[index].sentence.words
                if gap["start"] <= words[first][0] and words[last][1] <= gap["end"]:  # part of a word needs no hint
                    aligned_gaps.append(AlignedGap(gap, len(sentences) + index, first, last))
            sentences += (window.sentence for window in windows)
        return self._annotate(self.annotator.tag_sentences(sentences), aligned_gaps, hints)

    def _annotate(self, text: TaggedText, aligned_gaps: list[AlignedGap], hints: bool) -> _WindowGaps:
        gaps = self.annotator.annotate(text, aligned_gaps, hints)
        return [(aligned.sentence, gap) for aligned, gap in zip(aligned_gaps, gaps, strict=True)]


def _iter_batches(tasks: Iterable[Task]) -> Iterator[list[_Chunk]]:
    batch: list[_Chunk] = []
    size = 0
    for task in tasks:
        record, windows = task.record, list[Window]()
        # Gaps that will be scored as gold must not affect the sentence boundaries.
        protected_spans = [] if task.exemplars else [(gap["start"], gap["end"]) for gap in record.get("gaps", [])]
        for window in iter_windows(record["text"], get_language_code(record), protected_spans):
            windows.append(window)
            if (size := size + len(window.sentence.words)) >= BATCH_WORDS:
                yield [*batch, _Chunk(task, windows, False)]
                batch, windows, size = [], [], 0
        batch.append(_Chunk(task, windows, True))
        if (size := size + RECORD_COST) >= BATCH_WORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _map_in_order[T, U](function: Callable[[T], U], items: Iterable[T], thread_count: int) -> Iterator[U]:
    """Map `function` over `items` in threads. `Executor.map` would hold results back until its buffer was full."""
    pool = ThreadPoolExecutor(thread_count)
    running: deque[Future[U]] = deque()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            while running and (len(running) > thread_count + 1 or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
