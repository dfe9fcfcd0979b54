"""Builds pairs of an input and an exemplar, for training and the two tests of Bitew et al. (2023), 4.2 and 4.3."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from random import Random

from gaptools.datasets.validation import copy_exercises, validate_count, validate_exemplar
from gaptools.errors import GapToolsError, Notify, UsageError
from gaptools.records import Record, create_rng
from gaptools.text.segments import (
    GAP_FIELDS,
    extract_segments,
    find_record_sentence_spans,
    get_document_id,
    get_record_id,
    get_source,
    join_records,
    split_sentences,
)

MAX_NEGATIVE_RATIO = 100


class _Exercise:
    """An exercise, split into the sentences from which inputs and exemplars are sampled."""

    def __init__(self, record: Record) -> None:
        self.id = get_record_id(record)
        self.document_id = get_document_id(record)
        self.sentences = split_sentences({**record, "gaps": record.get("gaps", [])})
        self.gapped_indices = [index for index, sentence in enumerate(self.sentences) if sentence["gaps"]]
        self._exemplar_template = _to_exemplar({**record, "text": "", "gaps": []})
        self._exemplar_template["source"] = {"id": get_source(record)["id"]}

    def get_input_indices(self) -> list[int]:
        """Return the indices of the sentences for which some other sentence has a gap."""
        return [index for index in range(len(self.sentences)) if self.gapped_indices not in ([], [index])]

    def sample_exemplar(self, rng: Random, max_sentences: int, excluded_index: int | None = None) -> Record:
        """Return 1 to `max_sentences` sentences in their original order, at least one of which has a gap."""
        available_count = len(self.sentences) - (excluded_index is not None)
        sentence_count = 1 + _sample_index(rng, min(max_sentences, available_count))
        while (gapped_index := self.gapped_indices[_sample_index(rng, len(self.gapped_indices))]) == excluded_index:
            pass
        indices = {gapped_index}
        while len(indices) < sentence_count:
            if (index := _sample_index(rng, len(self.sentences))) != excluded_index:
                indices.add(index)
        joined = join_records([self.sentences[index] for index in sorted(indices)], "\n")
        return {**self._exemplar_template, "text": joined["text"], "gaps": joined["gaps"]}


def _sample_index(rng: Random, length: int) -> int:
    """Like `randrange`, but based on `random`, the only method whose sequence is stable across Python versions."""
    return int(rng.random() * length)


def _to_exemplar(record: Record) -> Record:
    exemplar: Record = {"text": record["text"], "gaps": record["gaps"]}
    for field in ("lang", "instruction"):
        if field in record:
            exemplar[field] = record[field]
    if "source" in record:
        exemplar["source"] = record["source"]
    return exemplar


class _NegativeSampler:
    """Samples the exercises for negative exemplars. They are sorted, so that the input order affects no sample."""

    def __init__(self, exercises: Sequence[_Exercise]) -> None:
        gapped_exercises = (exercise for exercise in exercises if exercise.gapped_indices)
        self._exercises = sorted(gapped_exercises, key=lambda exercise: (exercise.document_id, exercise.id))
        self._indices = {exercise: index for index, exercise in enumerate(self._exercises)}
        self._ranges_by_document: dict[str, range] = {}
        for index, exercise in enumerate(self._exercises):
            start = self._ranges_by_document.get(exercise.document_id, range(index, index)).start
            self._ranges_by_document[exercise.document_id] = range(start, index + 1)

    def __len__(self) -> int:
        return len(self._exercises)

    def sample(self, rng: Random, exercise: _Exercise) -> _Exercise:
        """Return another exercise, from another document if there is one: a document usually has a single topic."""
        excluded = self._ranges_by_document[exercise.document_id]
        if len(excluded) == len(self._exercises):
            excluded = range(self._indices[exercise], self._indices[exercise] + 1)
        index = _sample_index(rng, len(self._exercises) - len(excluded))
        return self._exercises[index + len(excluded) * (index >= excluded.start)]


def generate_training_pairs(
    records: Iterable[Record],
    notify: Notify,
    *,
    max_sentences: int = 3,
    negative_ratio: float = 1.0,
    rounds: int = 1,
    seed: int = 0,
) -> Iterator[Record]:
    """Yield the positive pairs of each of the exercises `records`, followed by its negative pairs.

    Each sentence is the input of `rounds` positive pairs, whose exemplars are up to `max_sentences` other sentences
    of its exercise. For each positive pair there are `negative_ratio` negative ones, which have no gaps and an
    exemplar from another exercise. `seed` determines the samples, and `notify` receives the warnings.
    """
    validate_count(max_sentences, "max_sentences (--max-sentences)")
    validate_count(rounds, "rounds (--rounds)")
    if not 0 <= negative_ratio <= MAX_NEGATIVE_RATIO:
        raise UsageError(
            f"negative_ratio (--negative-ratio) must be from 0 to {MAX_NEGATIVE_RATIO}, such as 0.5, "
            f"got {negative_ratio}"
        )
    exercises = list(map(_Exercise, copy_exercises(records)))
    sampler = _NegativeSampler(exercises)
    skipped_count = 0
    for exercise in exercises:
        input_indices = exercise.get_input_indices() * rounds
        if not input_indices:
            skipped_count += 1
            continue
        rng = create_rng(seed, exercise.id)
        for pair_number, index in enumerate(input_indices, 1):
            exemplar = exercise.sample_exemplar(rng, max_sentences, excluded_index=index)
            yield _build_training_pair(exercise.sentences[index], pair_number, exemplar, is_negative=False)
        if len(sampler) > 1:
            negative_count = int(negative_ratio * len(input_indices) + rng.random())
            shuffled = sorted(exercise.sentences, key=lambda _: rng.random())
            for pair_number, sentence in enumerate(islice(cycle(shuffled), negative_count), len(input_indices) + 1):
                exemplar = sampler.sample(rng, exercise).sample_exemplar(rng, max_sentences)
                yield _build_training_pair(sentence, pair_number, exemplar, is_negative=True)
    if skipped_count:
        notify(
            f"skipped {skipped_count} of {len(exercises)} exercises: "
            "a pair needs two sentences, and a gap in one of them"
        )
    if negative_ratio and len(sampler) == 1:
        notify("made no negative pairs: they need a second exercise with gaps")


def _build_training_pair(sentence: Record, pair_number: int, exemplar: Record, is_negative: bool) -> Record:
    pair: Record = {**sentence, "id": f"{sentence['id']}@{pair_number}", "exemplar": exemplar, "negative": is_negative}
    if is_negative:
        pair["gaps"] = []
        if "gold" in pair:
            pair["gold"] = []
    return pair


def generate_half_pairs(records: Iterable[Record], notify: Notify) -> Iterator[Record]:
    """Yield two pairs for each of the exercises `records`, in which each half is the exemplar for the other.

    An exercise is skipped if no sentence boundary has gaps on both sides. `notify` receives the count.
    """
    exercise_count = skipped_count = gap_count = skipped_gap_count = 0
    for record in copy_exercises(records):
        pairs = _build_half_pairs(record)
        yield from pairs
        exercise_count += 1
        gap_count += len(record.get("gaps", ()))
        if not pairs:
            skipped_count += 1
            skipped_gap_count += len(record.get("gaps", ()))
    if skipped_count:
        notify(
            f"skipped {skipped_count} of {exercise_count} exercises ({skipped_gap_count} of {gap_count} gaps): "
            "no sentence break leaves gaps on both sides"
        )


def _build_half_pairs(record: Record) -> list[Record]:
    gap_starts = [gap["start"] for gap in record.get("gaps", ())]
    if not gap_starts:
        return []
    spans = find_record_sentence_spans(record)
    first_gap_start, last_gap_start = min(gap_starts), max(gap_starts)
    boundaries = [index for index in range(1, len(spans)) if first_gap_start < spans[index][0] <= last_gap_start]
    if not boundaries:
        return []
    start, end = spans[0][0], spans[-1][1]
    boundary = min(boundaries, key=lambda index: abs(2 * spans[index][0] - start - end))
    first_half, second_half = extract_segments(record, [(start, spans[boundary - 1][1]), (spans[boundary][0], end)])
    record_id = get_record_id(record)
    return [
        {**second_half, "id": f"{record_id}@1", "exemplar": _to_exemplar(first_half)},
        {**first_half, "id": f"{record_id}@2", "exemplar": _to_exemplar(second_half)},
    ]


def generate_exemplar_pairs(records: Iterable[Record], exemplars: Iterable[Record], notify: Notify) -> Iterator[Record]:
    """Yield a pair for each of `records` with each of `exemplars`.

    If an exemplar has a "type", its pairs keep only the gaps of that type. `notify` receives the types that no gap has.
    """
    exemplars_by_name = _index_exemplars(list(map(validate_exemplar, copy_exercises(exemplars))))
    if not exemplars_by_name:
        raise GapToolsError("there are no exemplars (--exemplars) to pair the records with")
    unmatched_types = {exemplar["type"] for exemplar in exemplars_by_name.values() if "type" in exemplar}
    for record in copy_exercises(records):
        record_id, source = get_record_id(record), get_source(record)
        for name, exemplar in exemplars_by_name.items():
            pair: Record = {**record, "id": f"{record_id}@{name}", "source": source, "exemplar": exemplar}
            if "type" in exemplar:
                pair["type"] = exemplar["type"]
                for field in GAP_FIELDS:
                    if field in record:
                        pair[field] = [gap for gap in record[field] if gap.get("type") == exemplar["type"]]
            yield pair
        unmatched_types -= {gap.get("type") for gap in record.get("gaps", ())}
    if unmatched_types:
        notify(f"no gap in the input has the type {', '.join(sorted(unmatched_types))}")


def _index_exemplars(exemplars: Sequence[Record]) -> dict[str, Record]:
    """Key `exemplars` by id or type if those are unique, and otherwise by their 1-based position."""
    exemplars_by_name = {exemplar.get("id", exemplar.get("type", "")): exemplar for exemplar in exemplars}
    if len(exemplars_by_name) == len(exemplars) and "" not in exemplars_by_name:
        return exemplars_by_name
    return {str(position): exemplar for position, exemplar in enumerate(exemplars, 1)}
