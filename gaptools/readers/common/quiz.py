"""Builds records from quiz questions, which are HTML with a gap for each input field."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import unescape
from itertools import islice

from gaptools.errors import InputError
from gaptools.lang import SUPPORTED_LANGUAGES
from gaptools.readers.cleaning.cues import remove_spans
from gaptools.readers.cleaning.gap_syntax import format_choice_gap, parse_choice_markup
from gaptools.readers.cleaning.worksheet import clean_line, clean_question, remove_answer_keys
from gaptools.readers.common import exported_markup
from gaptools.readers.common.exported_markup import OWN_INSTRUCTION
from gaptools.readers.common.rich_text import PlaceholderMap
from gaptools.readers.context import MAX_GAPS, ReaderContext, check_limit
from gaptools.readers.formats.html import extract_fragment_text
from gaptools.records import Gap, Record, make_gap, shift_gap
from gaptools.text.answer_matching import list_accepted_answers
from gaptools.text.markup import escape
from gaptools.text.normalization import normalize_line, normalize_text, remove_empty_lines

MAX_QUESTIONS = 50_000

DRAWN_BLANK = re.compile(r"_{3,}+|[.…]{5,}+|……++")
_FIELD_MARK = "::"


class UnsupportedQuestionError(Exception):
    """A valid question of a type without gaps. The message names the type."""


class Question:
    """Collects the gaps of a question while its format is parsed, and then builds the record."""

    def __init__(self) -> None:
        self._placeholders = PlaceholderMap()

    def add_gap(self, answers: Sequence[str], hint: str = "", choices: Sequence[str] = ()) -> str:
        """Return the placeholder of a gap, to insert into the question's HTML.

        The first of `answers` becomes the text, and the others alternatives. `choices` are in display order.
        """
        answers = list(dict.fromkeys(filter(None, map(_normalize_field, answers))))
        if not answers:
            raise InputError(f"gap {len(self._placeholders.hidden) + 1} has no correct answer")
        check_limit(len(self._placeholders.hidden), MAX_GAPS, "gaps")
        marked = format_choice_gap(answers, list(map(_normalize_field, choices)), _normalize_field(hint))
        return self._placeholders.hide(marked)

    def build_record(self, html: str, title: str = "", instruction_html: str = "") -> Record:
        """Return the record for the question `html`, which holds the placeholders that `add_gap` returned."""
        own = OWN_INSTRUCTION.search(html) or OWN_INSTRUCTION.search(instruction_html)
        if own:
            header = instruction_html if OWN_INSTRUCTION.search(instruction_html) else ""
            html, bank = exported_markup.remove_added_markup(header + html, self._hide_field)
            instruction_html = own[1]
        text, gaps = self._extract_text_and_gaps(html)
        if not gaps:
            raise InputError("it has no gap")
        instruction = strip_html(instruction_html)
        if own:
            gaps = [exported_markup.remove_bank_spellings(_remove_implied_spellings(gap), bank) for gap in gaps]
            text, gaps = remove_spans(text, gaps, exported_markup.find_elision_spaces(text, gaps))
            record: Record = {"text": text, "gaps": gaps}
        else:
            marked = _format_gaps(text, gaps)
            record = clean_line(remove_answer_keys(marked)) if instruction else clean_question(marked)
        if title := _normalize_field(title):
            record["title"] = title
        if instruction:
            record["instruction"] = instruction
        return record

    def _hide_field(self, name: str, fragments: list[str]) -> str:
        """Return a placeholder that sets the field `name` of the preceding gap to the text of the HTML `fragments`."""
        return self._placeholders.hide(_FIELD_MARK + "\n".join([name, *map(strip_html, fragments)]))

    def _extract_text_and_gaps(self, html: str) -> tuple[str, list[Gap]]:
        segments = self._placeholders.split(remove_empty_lines(extract_fragment_text(html)))
        gaps: list[Gap] = []
        length = 0
        for index, segment in enumerate(segments):
            if index % 2 and segment.startswith(_FIELD_MARK):
                segments[index] = ""
                name, *values = segment.removeprefix(_FIELD_MARK).split("\n")
                if gaps:
                    gaps[-1].update({"hint": values[0]} if name == "hint" else {"choices": values})
            elif index % 2:
                segments[index], parsed_gaps = parse_choice_markup(segment)
                gaps += (shift_gap(gap, length) for gap in parsed_gaps)
            length += len(segments[index])
        return "".join(segments), gaps


def _format_gaps(text: str, gaps: list[Gap]) -> str:
    segments: list[str] = []
    offset = 0
    for gap in gaps:
        answers = [gap["answer"], *gap.get("alternatives", ())]
        segments += (
            escape(text[offset : gap["start"]]),
            format_choice_gap(answers, gap.get("choices", ()), gap.get("hint", "")),
        )
        offset = gap["end"]
    return "".join(segments) + escape(text[offset:])


def read_questions(questions: Iterable[tuple[str, Callable[[], Record]]], context: ReaderContext) -> Iterator[Record]:
    """Yield the record of each (name, reader) pair in `questions`. Errors and skipped types go to `context`."""
    skipped: Counter[str] = Counter()
    questions = list(islice(questions, MAX_QUESTIONS + 1))
    check_limit(len(questions), MAX_QUESTIONS, "questions")
    for number, (name, read) in enumerate(questions, 1):
        try:
            yield {"id": f"{context.name}#{number}", **read()}
        except UnsupportedQuestionError as kind:
            skipped[str(kind)] += 1
        except InputError as error:
            named = f' "{_normalize_field(name)[:100]}"' if name else ""
            context.fail(f"question {number}{named}: {error}; correct it and export again")
    if skipped:
        kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(skipped.items()))
        context.note(f"skipped questions that are not gap-fill: {kinds}")


def strip_html(html: str) -> str:
    """Return the text of the fragment `html` on one line."""
    return _normalize_field(extract_fragment_text(html) if "<" in html else unescape(html))


def _normalize_field(text: str) -> str:
    return normalize_text(normalize_line(normalize_text(text)))


def _remove_implied_spellings(gap: Gap) -> Gap:
    """Remove the alternatives that gf-export adds for hosts that compare exactly, such as other apostrophes."""
    kept: list[str] = []
    implied: set[str] = set()
    for answer in (gap["answer"], *gap.pop("alternatives", ())):
        if answer not in implied:
            kept.append(answer)
            for lang in SUPPORTED_LANGUAGES:
                implied.update(list_accepted_answers(make_gap(answer, 0, len(answer)), lang))
    return {**gap, "alternatives": kept[1:]} if kept[1:] else gap
