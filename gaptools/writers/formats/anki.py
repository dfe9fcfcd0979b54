"""An Anki package: a cloze note for each sentence that has gaps, and one for each bundle."""

import hashlib
import itertools
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing

import genanki

from gaptools.errors import InputError
from gaptools.records import create_rng
from gaptools.text.normalization import strip_accents
from gaptools.text.segments import IdAllocator
from gaptools.writers.common.archive import get_source_date, make_zip
from gaptools.writers.common.escaping import build_entity_table
from gaptools.writers.common.templating import TEMPLATE_DIRECTORY
from gaptools.writers.layout import Blank, Exercise
from gaptools.writers.registry import ExportOptions
from gaptools.writers.sheet import Sheet

_MAX_CLOZES = 499
_MAX_BANK_WORDS = 8
# Besides clozes, Anki acts on [sound:...] and [latex]; MathJax acts on \( unless an element splits it.
_ESCAPES = build_entity_table("{}:[") | {ord("\\"): "<span>\\</span>"}
_FRONT, _BACK, _STYLE = (
    (TEMPLATE_DIRECTORY / "anki" / name).read_text("utf-8") for name in ("front.html", "back.html", "card.css")
)
# The package brings its own note type, since the built-in one has another name in each of Anki's languages.
_NOTE_TYPE = genanki.Model(
    1_739_402_117,
    "gaptools cloze",
    fields=[{"name": name} for name in ("Text", "Instruction", "Word bank", "Alternatives", "Source")],
    templates=[{"name": "Cloze", "qfmt": _FRONT, "afmt": _FRONT + _BACK}],
    css=_STYLE,
    model_type=genanki.Model.CLOZE,
)


def check(exercise: Exercise) -> None:
    if len(exercise.blanks) > _MAX_CLOZES and any(
        len(card.blanks) > _MAX_CLOZES for card in exercise.split_into_cards()
    ):
        raise InputError(f"Anki holds at most {_MAX_CLOZES} gaps in one sentence; split the sentence")


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    sheet = Sheet(exercises, options)
    deck = genanki.Deck(2**30 + int(hashlib.blake2b(sheet.title.encode(), digest_size=4).hexdigest(), 16), sheet.title)
    for exercise in sheet.exercises:
        bank = {word.lower(): word for word in exercise.bank}
        allocator = IdAllocator()
        for card in exercise.split_into_cards():
            fields = _build_fields(card, exercise, _sample_word_bank(card, exercise, bank))
            deck.add_note(
                genanki.Note(_NOTE_TYPE, fields, guid=_compute_guid(card, exercise, allocator), due=len(deck.notes))
            )
    now = get_source_date()
    if now is None:
        now = int(time.time())  # Anki updates a note only from a later one
    # Package.write_to_file would leave its database in the temporary directory, and stamp the archive with the clock.
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(deck).write_to_db(database.cursor(), now, itertools.count(now * 1000 + 1))
        database.commit()
        yield make_zip({"collection.anki2": database.serialize(), "media": "{}"})


def _compute_guid(card: Exercise, exercise: Exercise, allocator: IdAllocator) -> str:
    """Identify a note by its task and by the letters of its sentence, since different texts may have one id.

    A second import therefore updates a note whose gaps, hints, punctuation, accents or capitals were corrected.
    """
    letters = "".join(filter(str.isalnum, strip_accents(card.record["text"]).lower()))
    task = exercise.options.title or "", exercise.record.get("instruction", "")
    return str(genanki.guid_for(exercise.id, *task, allocator.allocate(letters)))


def _build_fields(card: Exercise, exercise: Exercise, bank: list[str]) -> list[str]:
    cloze_numbers = _assign_cloze_numbers(card)

    def format_segment(segment: str | Blank) -> str:
        if isinstance(segment, str):
            return _escape(segment)
        return _format_cloze(segment, card, cloze_numbers[segment.gap["start"]])

    text = "<br>".join("".join(map(format_segment, paragraph)) for paragraph in card.paragraphs)
    others = [other for item in card.items for other in item.solutions[1:]]
    alternatives = f"{exercise.labels['also']} {' / '.join(others)}" if others else ""
    plain_fields = exercise.instruction, " · ".join(bank), alternatives, exercise.title or exercise.source
    return [text, *map(_escape, plain_fields)]


def _assign_cloze_numbers(card: Exercise) -> dict[int, int]:
    """Return the cloze number of each gap by its start. Clozes of one number, such as a verb's parts, make one card."""
    numbers: dict[int, int] = {}
    for blank in card.blanks:
        previous_start = blank.gap["start"] - blank.gap.get("continues", 0)
        numbers[blank.gap["start"]] = numbers.get(previous_start, card.get_item(blank).number)
    return numbers


def _format_cloze(blank: Blank, card: Exercise, number: int) -> str:
    """Anki compares with one spelling, so use the one that a keyboard types."""
    item = card.get_item(blank)
    answer = _escape(card.list_accepted(item)[0].replace("’", "'"))
    prompt = _escape(": ".join(filter(None, (blank.hint, " / ".join(item.choices)))))
    return f"{blank.stem}{{{{c{number}::{answer}{f'::{prompt}' if prompt else ''}}}}}{blank.tail}"


def _sample_word_bank(card: Exercise, exercise: Exercise, bank: dict[str, str]) -> list[str]:
    """Return the words of `card` with a sample of the other words of `exercise`, which `bank` has by lower case."""
    if not (exercise.bank and card.bank_blanks):
        return []
    own = [" ".join(blank.answer.lower().split()) for blank in card.bank_blanks]
    rng = create_rng(exercise.options.seed, card.id)
    words = {*rng.sample(exercise.bank, min(len(exercise.bank), _MAX_BANK_WORDS))}
    return sorted(words | {bank[word] for word in own if word in bank}, key=lambda word: (word.lower(), word))


def _escape(text: str) -> str:
    return text.translate(_ESCAPES)
