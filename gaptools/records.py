"""The record that every command reads and writes, its validation, and its JSON Lines form."""

import random
import re
from collections.abc import Iterator
from typing import IO, Any, Literal, NamedTuple, NotRequired, Required, TypedDict, cast

import ujson

from gaptools.errors import InputError, UsageError

MAX_LINE_BYTES = 256 * 2**20
MAX_EXEMPLAR_DEPTH = 8


class Gap(TypedDict):
    """A span of a record's text, counted in code points."""

    start: int
    end: int
    answer: str
    hint: NotRequired[str]
    alternatives: NotRequired[list[str]]
    score: NotRequired[float]
    rivals: NotRequired[list[str]]  # other fillers that may also be right, most probable first
    distractors: NotRequired[list[str]]  # fillers of the same kind that are wrong here, most plausible first
    choices: NotRequired[list[str]]  # the options that the learner sees, in display order
    type: NotRequired[str]
    continues: NotRequired[int]  # the distance in characters back to the start of the verb's previous part


class Source(TypedDict):
    """The record that a segment was extracted from, and the segment's offset in its text."""

    id: str
    offset: NotRequired[int]
    starts_line: NotRequired[bool]


class Origin(TypedDict):
    """The file that gf-clean read a record from, and a digest of all that its sheet depends on."""

    path: str
    revision: NotRequired[str]


class Record(TypedDict, total=False):
    """A text and its gaps. Fields that are not listed here pass through every command."""

    text: Required[str]
    id: str
    lang: str
    title: str
    instruction: str
    gaps: list[Gap]
    source: Source
    gaptools_origin: Origin
    # Pairs
    exemplar: Record
    negative: bool
    type: str
    # Predictions
    model: str
    gold: list[Gap]
    example: str
    # Bundles
    kind: Literal["bundle"]
    target: str
    strategy: str
    # Keys
    sheet: str
    worksheet: str
    source_digest: str
    word_bank: list[str]
    ignore_case: bool


class ExerciseKind(NamedTuple):
    """The properties that a record's `kind` stands for.

    Attributes:
        name: The value of `kind`, which is also the noun for the record in messages.
        has_shared_answer: Whether all gaps take one answer, the record's `target`, in place of one answer each. That
            answer is worth one point, and is accepted in any case, since one of its gaps may start a sentence.
    """

    name: str
    has_shared_answer: bool = False


PLAIN_EXERCISE = ExerciseKind("exercise")
BUNDLE = ExerciseKind("bundle", has_shared_answer=True)
EXERCISE_KINDS = (PLAIN_EXERCISE, BUNDLE)

_RECORD_FIELDS: dict[str, type] = {
    **dict.fromkeys(("text", "id", "lang", "title", "instruction", "type", "model", "target", "strategy"), str),
    **{"gaps": list, "gold": list, "source": dict, "gaptools_origin": dict, "exemplar": dict, "negative": bool},
}
_STRING_LIST_FIELDS = ("alternatives", "rivals", "distractors", "choices")
_GAP_FIELDS: dict[str, type] = {
    **dict.fromkeys(("answer", "hint", "type"), str),
    **dict.fromkeys(_STRING_LIST_FIELDS, list),
    **{"start": int, "end": int, "continues": int, "score": float},
}
_SOURCE_FIELDS: dict[str, type] = {"id": str, "offset": int}
_ORIGIN_FIELDS: dict[str, type] = {"path": str, "revision": str}
_JSON_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_JSON_LINES_ADVICE = "gf-clean makes records of texts"
_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def make_gap(text: str, start: int, end: int) -> Gap:
    """Return the gap on `text[start:end]`."""
    return {"start": start, "end": end, "answer": text[start:end]}


def shift_gap(gap: Gap, offset: int) -> Gap:
    """Return a copy of `gap` with `offset` added to its start and end."""
    return {**gap, "start": gap["start"] + offset, "end": gap["end"] + offset}


def get_source_id(record: Record) -> str | None:
    """Return the id of the record that `record` was extracted from, or else its own id."""
    return record["source"]["id"] if "source" in record else record.get("id")


def get_language_code(record: Record) -> str | None:
    """Return the language of `record` without its region, such as "fr" for "fr-CA"."""
    return re.split("[-_]", record.get("lang", ""))[0].lower() or None


def parse_language_tag(tag: str) -> str:
    """Return a user's `tag`, such as "FR-ca", with its language in lower case. Raise `UsageError` if it is invalid."""
    if not (match := re.fullmatch(r"([A-Za-z]{2,3})([-_][A-Za-z0-9-]+)?", tag)):
        raise UsageError(f"lang (--lang) must be a language's code, such as fr, en, de or es, got {tag!r}")
    return match[1].lower() + (match[2] or "")


def create_rng(seed: int, *names: str) -> random.Random:
    """Return a generator that depends only on `seed` and `names`, such as a record's id."""
    return random.Random("\0".join((str(seed), *names)))


def get_exercise_kind(record: Record) -> ExerciseKind:
    """Return the kind of `record`, which is `PLAIN_EXERCISE` if its `kind` is absent or not in `EXERCISE_KINDS`."""
    return next((kind for kind in EXERCISE_KINDS if kind.name == record.get("kind")), PLAIN_EXERCISE)


def is_bundle(record: Record) -> bool:
    return record.get("kind") == BUNDLE.name


def validate_not_bundle(record: Record) -> Record:
    """Return `record`, or raise `InputError` if it is a bundle."""
    if is_bundle(record):
        raise InputError("this record is a bundle, which is finished; pass it to gf-export or gf-score")
    return record


def validate(value: object, depth: int = 0) -> Record:
    """Return the parsed JSON `value` as a record, with nulls dropped and missing answers filled in, in place.

    `depth` is the number of records that `value` is nested in. Raises `InputError` if it breaks the contract.
    """
    if depth > MAX_EXEMPLAR_DEPTH:
        raise InputError(f"exemplars are nested deeper than the limit of {MAX_EXEMPLAR_DEPTH}")
    if isinstance(value, dict) and type(value.get("id")) is int:
        value["id"] = str(value["id"])
    record = _check_fields(value, _RECORD_FIELDS, "a record", required=("text",))
    for field in ("gaps", "gold"):
        if record.get(field):
            _check_gaps(record[field], record["text"], field)
    if "source" in record:
        _check_fields(record["source"], _SOURCE_FIELDS, '"source"', required=("id",))
    if "gaptools_origin" in record:
        _check_fields(record["gaptools_origin"], _ORIGIN_FIELDS, '"gaptools_origin"', required=("path",))
    if "exemplar" in record:
        try:
            validate(record["exemplar"], depth + 1)
        except InputError as error:
            raise InputError(f"in the exemplar, {error}" if depth == 0 else str(error)) from None
    return cast(Record, record)


def copy_record(value: object) -> Record:
    """Return a validated deep copy of a `value` that a Python caller passed as a record."""
    return parse_record(format_line(value))


def _check_fields(value: object, types: dict[str, type], description: str, required: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{description} must be a JSON object")
    for name in [name for name, field in value.items() if type(field) is not types.get(name, type(field))]:
        if value[name] is None:
            del value[name]
        elif (type(value[name]), types[name]) != (int, float):
            raise InputError(f'"{name}" in {description} must be {_JSON_NAMES[types[name]]}')
    for name in required:
        if name not in value:
            raise InputError(f'{description} needs the field "{name}"')
    return value


def _check_gaps(gaps: list[Any], text: str, field: str) -> None:
    for gap_number, value in enumerate(gaps, 1):
        description = f'gap {gap_number} of "{field}"'
        gap = _check_fields(value, _GAP_FIELDS, description, required=("start", "end"))
        start, end = gap["start"], gap["end"]
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"{description} runs from {start} to {end}, which is empty or outside the text's {len(text)} characters"
            )
        if gap.setdefault("answer", text[start:end]) != text[start:end]:
            raise InputError(
                f"{description} has the answer {gap['answer'][:60]!r}, but its offsets hold {text[start:end][:60]!r}; "
                "offsets count Unicode code points from 0"
            )
        for name in _STRING_LIST_FIELDS:
            if name in gap and not all(isinstance(item, str) for item in gap[name]):
                raise InputError(f'"{name}" in {description} must be a list of strings')
    previous_end = 0
    for start, end in sorted((gap["start"], gap["end"]) for gap in gaps if "type" not in gap):
        if start < previous_end:
            raise InputError(f'two of "{field}" overlap at offset {start}; only gaps with a "type" may')
        previous_end = end


def iter_numbered_lines(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yield the non-blank lines of `stream` with their numbers. Only a line feed ends a line, not U+2028."""
    for line_number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"line {line_number} is longer than the limit of {MAX_LINE_BYTES // 2**20} MB")
        if line.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError("this is UTF-16, and records are UTF-8; pass it through gf-clean first")
        if line.strip(b" \t\r\n\xef\xbb\xbf"):
            yield line_number, line


def parse_json(data: bytes, expected: str = "one JSON object on one line", advice: str = _JSON_LINES_ADVICE) -> Any:
    """Parse UTF-8 `data` into a value that `format_line` can write. `expected` and `advice` go into the error."""
    try:
        value = ujson.loads(data.decode("utf-8-sig"))
        if b"NaN" in data or b"Infinity" in data or _ESCAPED_SURROGATE.search(data):
            format_line(value)
    except UnicodeError:
        raise InputError("this is not valid UTF-8; pass the file through gf-clean first") from None
    except (ValueError, OverflowError) as error:
        raise InputError(f"this is not {expected} ({error}); {advice}") from None
    return value


def parse_record(line: bytes) -> Record:
    return validate(parse_json(line))


def format_line(value: object) -> bytes:
    """Return `value` as one line of strict JSON, or raise `InputError` if it has no such form."""
    try:
        return ujson.dumps(value, ensure_ascii=False, escape_forward_slashes=False, allow_nan=False).encode() + b"\n"
    except UnicodeError:
        raise InputError("a string holds half of a surrogate pair, which is not valid UTF-8") from None
    except (ValueError, OverflowError, TypeError) as error:
        raise InputError(f"this is not valid JSON ({error}); write null in place of NaN or Infinity") from None
