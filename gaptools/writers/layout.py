"""An exercise as every format shows it: paragraphs of text and blanks, an instruction and a word bank."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from gaptools.errors import InputError
from gaptools.lang import get_language
from gaptools.records import Gap, Record, format_line, get_language_code
from gaptools.text.answer_matching import list_accepted_answers, normalize_answer
from gaptools.text.blanks import enumerate_blanks
from gaptools.text.normalization import LINE_BREAK, normalize_line
from gaptools.text.segments import get_document_id, split_sentences
from gaptools.writers.registry import CONTROL_CHARACTER, ExportOptions
from gaptools.writers.regroup import is_anonymous
from gaptools.writers.word_bank import build_word_bank, has_sentence_capital, to_lowercase_initial

_LANGUAGE_TAG = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z0-9]{1,8})*")
_LETTERS = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


class Blank(NamedTuple):
    """A gap to fill in. If it covers part of a word, as in a C-test, `stem` and `tail` hold the rest of the word."""

    number: int
    gap: Gap
    answer: str
    hint: str
    stem: str
    tail: str
    choices: Sequence[str] = ()

    @property
    def is_partial(self) -> bool:
        return bool(self.stem or self.tail)

    @property
    def solutions(self) -> list[str]:
        """The answer and its alternatives, as a key shows them: "l'" and "l’" are one solution."""
        return _deduplicate([self.answer, *self.gap.get("alternatives", ())])

    @property
    def correct_choices(self) -> list[str]:
        solutions = set(map(normalize_answer, self.solutions))
        return [choice for choice in self.choices if normalize_answer(choice) in solutions]


Paragraph = list[str | Blank]


class Exercise:
    """The layout of a `record` that has an id and gaps. Each blank takes one answer.

    A subclass stands for each other `kind` of record, and `kind` also selects the templates that show it.
    """

    kind = "exercise"
    has_numbered_blanks = True

    def __init__(self, record: Record, options: ExportOptions) -> None:
        self.record = record
        self.options = options
        self.id = record["id"]
        self.language = get_language_code(record)
        self.labels = get_language(self.language).messages
        self.title = normalize_line(record.get("title", ""))

    def check(self) -> None:
        """Raise `InputError` if no worksheet or quiz could show this exercise."""
        shown = [self.id, self.title, self.record["text"], self.instruction, self.source]
        for blank in self.blanks:
            if not blank.answer:
                raise InputError(f"gap {blank.number} holds only spaces, so nobody could answer it")
            if blank.choices and not blank.correct_choices:
                raise InputError(f"the choices of gap {blank.number} do not include its answer {blank.answer[:60]!r}")
            shown += blank.hint, *blank.gap.get("alternatives", ()), *blank.choices
        if match := re.search(CONTROL_CHARACTER, " ".join([*shown, *(item.answer for item in self.items)])):
            raise InputError(f"this format cannot hold the control character U+{ord(match[0]):04X}; remove it")

    @property
    def ignores_case(self) -> bool:
        return self.options.ignore_case

    @property
    def public_id(self) -> str:
        """The id that a learner may see."""
        return self.id

    @cached_property
    def digest(self) -> str:
        """A digest of the id, the text and the blanks, by which gf-grade matches saved answers to this sheet."""
        spans = [(gap["start"], gap["end"]) for _, gap in enumerate_blanks(self.record)]
        return hashlib.blake2b(format_line([self.id, self.record["text"], spans]), digest_size=8).hexdigest()

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        return _build_paragraphs(self.record)

    @cached_property
    def blanks(self) -> list[Blank]:
        return [segment for paragraph in self.paragraphs for segment in paragraph if isinstance(segment, Blank)]

    @cached_property
    def items(self) -> list[Blank]:
        """The blanks that take an answer, and are each worth one point."""
        return self.blanks

    @cached_property
    def bank_blanks(self) -> list[Blank]:
        """The blanks whose answers belong in the word bank."""
        is_requested = self.options.word_bank
        if is_requested is False or (is_requested is None and any(blank.is_partial for blank in self.blanks)):
            return []
        typed_blanks = (blank for blank in self.blanks if blank.answer and not blank.choices)
        return [blank for blank in typed_blanks if is_requested or not blank.hint]

    @property
    def allows_single_word_bank(self) -> bool:
        """A bank of one word is the answer itself, so only an explicit request shows it, and never in a test."""
        return bool(self.options.word_bank) and not self.options.hide_answers

    @cached_property
    def bank(self) -> list[str]:
        words = build_word_bank(self.record, [blank.gap for blank in self.bank_blanks], self.options.seed)
        return words if len(words) > 1 or self.allows_single_word_bank else []

    @cached_property
    def instruction(self) -> str:
        return normalize_line(self.record.get("instruction", "")) or self.labels[self._get_instruction_key()]

    @cached_property
    def source(self) -> str:
        """The name of the text's file, without its directories."""
        if is_anonymous(self.record):
            return ""
        return normalize_line(PurePosixPath(get_document_id(self.record).replace("\\", "/")).name)

    @property
    def language_tag(self) -> str:
        """The language with its region, such as "fr-CA", if it is well formed."""
        tag = self.record.get("lang", "").replace("_", "-")
        return tag if _LANGUAGE_TAG.fullmatch(tag) else "en"

    def get_item(self, blank: Blank) -> Blank:
        """Return the item that answers `blank`."""
        return blank

    def get_output_name(self) -> str:
        """Return the path that `--out-dir` mirrors for this exercise."""
        return get_document_id(self.record)

    def split_into_cards(self) -> list[Exercise]:
        """Return the smallest parts that a learner can solve alone."""
        return [Exercise(sentence, self.options) for sentence in split_sentences(self.record) if sentence["gaps"]]

    def list_accepted(self, blank: Blank) -> list[str]:
        """Return every spelling of the answer to `blank`, for a host that compares strings exactly."""
        return list_accepted_answers(self.build_key_gap(blank), self.language)

    def build_key_gap(self, blank: Blank) -> Gap:
        """Return the gap of `blank` as the sheet shows it. At a sentence's start, it accepts the bank's spelling."""
        gap = blank.gap.copy()
        gap.pop("choices", None)
        if blank.choices:
            gap["choices"] = list(blank.choices)
        elif self.bank and has_sentence_capital(self.record, gap):
            solutions = blank.solutions
            spellings = (word for word in map(to_lowercase_initial, solutions) if word not in solutions)
            if copied := [word for word in spellings if normalize_answer(word) in self._normalized_bank]:
                gap["alternatives"] = [*gap.get("alternatives", ()), *copied]
        if "hint" in gap:
            gap["hint"] = blank.hint
        return gap

    @cached_property
    def _normalized_bank(self) -> set[str]:
        return set(map(normalize_answer, self.bank))

    def _get_instruction_key(self) -> str:
        has_hints = any(blank.hint for blank in self.blanks)
        if any(blank.choices for blank in self.blanks):
            return "fill_choices" if all(blank.choices for blank in self.blanks) else "fill"
        if self.bank:
            return "fill" if has_hints else "fill_bank"
        if has_hints:
            return "fill_hints"
        return "fill_words" if all(blank.is_partial for blank in self.blanks) else "fill"


def _build_paragraphs(record: Record) -> list[Paragraph]:
    """Return the non-empty lines of `record`. In each, text and blanks alternate, with text first and last."""
    paragraphs: list[Paragraph] = [[]]
    for segment in _iter_segments(record):
        if isinstance(segment, Blank):
            paragraphs[-1].append(segment)
        else:
            before = paragraphs[-1][-1] if paragraphs[-1] else None
            if isinstance(before, Blank) and normalize_answer(before.answer).endswith("'") and segment[:1].isalnum():
                # Without a space, the layout would reveal an elided answer. gf-clean removes a no-break space here.
                segment = f"\xa0{segment}"
            first, *others = LINE_BREAK.split(unicodedata.normalize("NFC", segment))
            paragraphs[-1].append(first)
            paragraphs += [[line] for line in others]
    return [paragraph for paragraph in paragraphs if len(paragraph) > 1 or str(paragraph[0]).strip()]


def _iter_segments(record: Record) -> Iterator[str | Blank]:
    text = record["text"]
    gaps = enumerate_blanks(record)
    written_offset = 0
    for number, gap in gaps:
        answer = gap["answer"].strip() or gap["answer"]
        choices = _deduplicate(gap.get("choices", ()))
        start = text.index(answer, gap["start"])  # spaces at a gap's edges stay in the text
        end = start + len(answer)
        next_start = gaps[number][1]["start"] if number < len(gaps) else len(text)
        stem = _match_letters(text[max(written_offset, start - 40) : start][::-1])[::-1] if answer[0].isalnum() else ""
        tail = _match_letters(text[end : min(next_start, end + 40)]) if answer[-1].isalnum() else ""
        yield text[written_offset : start - len(stem)]
        yield Blank(
            number,
            gap,
            normalize_line(answer),
            normalize_line(gap.get("hint", "")),
            normalize_line(stem),
            normalize_line(tail),
            choices if len(choices) > 1 else (),
        )
        written_offset = end + len(tail)
    yield text[written_offset:]


def _deduplicate(answers: Iterable[str]) -> list[str]:
    """Return the non-empty `answers`, each on one line, without those that grading cannot tell from an earlier one."""
    distinct: dict[str, str] = {}
    for answer in filter(None, map(normalize_line, answers)):
        distinct.setdefault(normalize_answer(answer), answer)
    return list(distinct.values())


def _match_letters(text: str) -> str:
    return found[0] if (found := _LETTERS.match(text)) else ""
