"""Validates exercises, training pairs and the numeric parameters that go with them."""

from collections.abc import Iterable, Iterator, Sequence

from gaptools.errors import GapToolsError, InputError, UsageError
from gaptools.records import Record, copy_record, validate_not_bundle
from gaptools.text.segments import get_document_id
from gaptools.text.tokenizer import find_token_spans


def validate_count(value: int, parameter_name: str) -> None:
    """Raise `UsageError`, which names `parameter_name`, unless `value` is a positive integer."""
    if not isinstance(value, int) or value < 1:
        raise UsageError(f"{parameter_name} must be an integer of at least 1, got {value!r}")


def copy_exercises(records: Iterable[Record]) -> Iterator[Record]:
    """Yield a validated copy of each of `records`. Raises `InputError` for an invalid record or a bundle."""
    return (validate_not_bundle(copy_record(record)) for record in records)


def validate_exemplar(record: Record) -> Record:
    """Return `record`, or raise `InputError` if it has no gaps."""
    if not record.get("gaps"):
        raise InputError("this exemplar has no gaps, so it defines no topic")
    return record


def validate_pair(record: Record) -> Record:
    """Return `record`, or raise `InputError` if it is not a pair that a model can be trained or scored on."""
    validate_not_bundle(record)
    if "exemplar" not in record:
        raise InputError('this record has no "exemplar", so it is not a pair; gf-pairs makes pairs of exercises')
    if not any(find_token_spans(gap["answer"]) for gap in record["exemplar"].get("gaps", ())):
        raise InputError("the exemplar has no gaps, so it defines no topic")
    if not find_token_spans(record["text"]):
        raise InputError("the text of this pair is empty")
    if record.get("negative") and record.get("gaps"):
        raise InputError('this pair has both "negative": true and "gaps"; remove one of them')
    return record


def copy_pairs(pairs: Iterable[Record], description: str) -> list[Record]:
    """Return validated copies of `pairs`, at least one of which must have a gap. Errors name them `description`."""
    copies = []
    for pair_number, pair in enumerate(pairs, 1):
        try:
            copies.append(validate_pair(copy_record(pair)))
        except InputError as error:
            raise InputError(f"{description}, record {pair_number}: {error}") from None
    require_gaps(copies, description)
    return copies


def require_gaps(pairs: Sequence[Record], description: str) -> None:
    """Raise `GapToolsError`, which names the `pairs` as `description`, unless one of them has a gap."""
    if not pairs:
        raise GapToolsError(f"there are no {description}; gf-pairs makes pairs of exercises with gaps")
    if not any(pair.get("gaps") for pair in pairs):
        raise GapToolsError(f"none of the {description} has a gap; gf-pairs makes pairs of exercises with gaps")


def validate_disjoint_sources(training_pairs: Sequence[Record], dev_pairs: Sequence[Record]) -> None:
    """Raise `GapToolsError` if an input of `dev_pairs` is from the document of a training input or exemplar."""
    training_ids = {get_document_id(record) for pair in training_pairs for record in (pair, pair["exemplar"])}
    if shared_ids := sorted(training_ids & set(map(get_document_id, dev_pairs))):
        others = f" and {len(shared_ids) - 1} more" if len(shared_ids) > 1 else ""
        raise GapToolsError(
            f"the dev pairs and the training pairs share the source {shared_ids[0][:80]!r}{others}, which would "
            "inflate the dev scores; run gf-split --partition before gf-pairs, or give different documents "
            "different ids"
        )
