"""Converts formatted text to lines of gap markup, for the readers of HTML, Markdown, EPUB, docx and odt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from gaptools.readers.cleaning import headings
from gaptools.readers.cleaning.blanks import BLANK, STRICT_BLANK
from gaptools.readers.cleaning.gap_syntax import format_choice_gap
from gaptools.readers.cleaning.marks import format_superscript
from gaptools.readers.cleaning.terms import TERMS, compile_lazily
from gaptools.readers.cleaning.unwrap import ends_sentence, starts_in_lower_case
from gaptools.readers.cleaning.worksheet import is_worksheet
from gaptools.readers.common.letter_marks import is_letter_note_mark
from gaptools.text.markup import TOKEN, format_gap
from gaptools.text.normalization import normalize_line, normalize_text

Styles = dict[str, bool]
"""Which of "bold", "underline", "superscript", "struck", "hidden" and "link" are switched on or off."""

_GAP_PADDING = ' \xa0\u202f\t.,;:!?…«»“”"'
_MAX_JOINED_CELL_LENGTH = 40
_MAX_JOINED_CELL_COUNT = 30
_MAX_FIELD_WORDS = 6
_PLACEHOLDER_MARK = "\U000f0000"
_GAP_PLACEHOLDER_MARK = "\U000f0001"
_PLACEHOLDER = compile_lazily(rf"[{_PLACEHOLDER_MARK}{_GAP_PLACEHOLDER_MARK}](\d{{1,9}}){_PLACEHOLDER_MARK}")
_DROPDOWN_PROMPT = compile_lazily(rf"[\W_]*+(?:$|{TERMS.dropdown_prompts}(?:\s\w|\s?[.…:–-]))", re.IGNORECASE)
_CUE_OR_PUNCTUATION = compile_lazily(r"\([^()]++\)[.!?]?|[.!?,]")


class _Run(NamedTuple):
    text: str
    is_gap: bool = False


@dataclass(slots=True)
class _Line:
    runs: list[_Run]
    label: str = ""
    """The automatic list label, which is not part of the runs."""
    ends_paragraph: bool = False

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs).strip()


@dataclass
class RichTextBuilder:
    """Collects runs of text. Runs in one of `gap_styles` become gaps; hidden and struck runs are discarded."""

    gap_styles: frozenset[str]
    _lines: list[_Line] = field(default_factory=list)
    _runs: list[_Run] = field(default_factory=list)
    _superscript: list[str] = field(default_factory=list)
    _label: str = ""
    _cell_starts: list[list[int]] = field(default_factory=list)
    """For each open table row, the index of the first line of each cell."""
    _row_number: int = 0

    def add_text(self, text: str | None, styles: Styles) -> None:
        """Append `text`, formatted with `styles`, to the current line."""
        if not text or styles.get("hidden") or styles.get("struck"):
            return
        if styles.get("superscript") and not any(map(str.isalpha, text)):
            self._superscript.append(text)
        elif styles.get("superscript") and is_letter_note_mark(text, "".join(run.text for run in self._runs[-4:])):
            self.add_text(text[len(text.rstrip()) :], {})
        elif styles.get("underline") and text.isspace() and (len(text) > 3 or "\t" in text):
            self.add_blank()
        else:
            self._append_run(text, not styles.get("link") and any(map(styles.get, self.gap_styles)))

    def add_blank(self) -> None:
        """Append a blank, or extend the blank that ends the current line."""
        if not (self._runs and self._runs[-1].text.strip() == BLANK):
            self._append_run(f" {BLANK}" if self._runs and self._runs[-1].text[-1:].isalnum() else BLANK)

    def add_field(self, value: str, choices: Sequence[str] = ()) -> None:
        """Append a form field: a blank if `value` is empty or a prompt, and otherwise a gap with `choices`."""
        value = normalize_line(value)
        previous = "".join(run.text for run in self._runs[-3:]).strip()
        if not value or (choices and _DROPDOWN_PROMPT.match(value)):
            self.add_blank()
        elif "[[" in value or headings.is_form_line(previous):
            self._append_run(value)
        elif choices:
            options = [choice for choice in map(normalize_line, choices) if not _DROPDOWN_PROMPT.match(choice)]
            self._append_run(format_choice_gap([value], options))
        else:
            self._append_run(value, len(value.split()) <= _MAX_FIELD_WORDS and not previous.endswith(":"))

    def set_label(self, label: str) -> None:
        """Give the next line the automatic list `label`, such as "2." or "•"."""
        self._label = label

    def _append_run(self, text: str, is_gap: bool = False) -> None:
        self._flush_superscript()
        if self._runs and self._runs[-1].text.strip() == BLANK and text[0].isalnum():
            self._runs.append(_Run(" "))
        self._runs.append(_Run(text, is_gap))

    def _flush_superscript(self) -> None:
        if self._superscript:
            self._runs.append(_Run(format_superscript("".join(self._superscript))))
            self._superscript.clear()

    def start_row(self) -> None:
        """Open a table row."""
        self.end_paragraph()
        self._cell_starts.append([])

    def start_cell(self) -> None:
        """Open a cell in the current table row."""
        self.end_paragraph()
        if self._cell_starts:
            self._cell_starts[-1].append(len(self._lines))

    def end_row(self) -> None:
        """Close a table row, and join its cells where they form one item or sentence."""
        self.end_paragraph()
        bounds = [*self._cell_starts.pop(), len(self._lines)]
        is_one_line_per_cell = all(end - start <= 1 for start, end in pairwise(bounds))
        if is_one_line_per_cell and 1 < bounds[-1] - bounds[0] <= _MAX_JOINED_CELL_COUNT:
            cells = self._lines[bounds[0] :]
            if cells[0].text in ("1", str(self._row_number + 1)):
                self._row_number = int(cells[0].text)
                cells[0].runs = [_Run(f"{self._row_number}.")]
            self._lines[bounds[0] :] = _join_cells(cells)

    def end_line(self) -> None:
        """Close the current line, unless it is empty."""
        self._flush_superscript()
        if self._runs:
            if any(run.text.strip() for run in self._runs):
                self._lines.append(_Line(self._runs, self._label))
                self._label = ""
            self._runs = []

    def end_paragraph(self) -> None:
        """Close the current line and its paragraph."""
        self.end_line()
        if self._lines:
            self._lines[-1].ends_paragraph = True

    def build_text(self, *, with_labels: bool = True) -> str:
        """Return the lines, with an empty line after each paragraph.

        `with_labels` adds automatic list labels to a worksheet, whose cleaning uses them like typed labels.
        """
        self.end_paragraph()
        lines = [_format_line(line.runs).strip() + ("\n" if line.ends_paragraph else "") for line in self._lines]
        text = "\n".join(lines)
        if with_labels and any(line.label for line in self._lines) and (_has_gap(text) or is_worksheet(text)):
            text = "\n".join(map(_prepend_label, (line.label for line in self._lines), lines, strict=True))
        return normalize_text(text)


def _prepend_label(label: str, text: str) -> str:
    is_labelled = headings.ITEM_LABEL.match(text) or headings.is_exercise_heading(text)
    return f"{label} {text}" if label and not is_labelled else text


def _has_gap(text: str) -> bool:
    return "[[" in text or _GAP_PLACEHOLDER_MARK in text


def _join_cells(cells: list[_Line]) -> list[_Line]:
    """Join the single-line `cells` of a row that continue each other, such as "1.", "Il", "[[dort]]" and "ici."."""
    texts = [cell.text for cell in cells]
    has_unstyled_word = _has_unstyled_word([run for cell in cells for run in cell.runs])
    has_gaps = [
        _has_gap(text)
        or bool(STRICT_BLANK.search(text))
        or (has_unstyled_word and any(run.is_gap for run in cell.runs))
        for cell, text in zip(cells, texts, strict=True)
    ]
    lines, start = [cells[0]], 0
    for index in range(1, len(cells)):
        previous, text = lines[-1].text, texts[index]
        follows_gap = any(has_gaps[start:index])
        if headings.ITEM_LABEL.fullmatch(previous + " ") or (follows_gap and _CUE_OR_PUNCTUATION.fullmatch(text)):
            is_joined = True
        elif ends_sentence(previous) or headings.ITEM_LABEL.match(text + " "):
            is_joined = False
        elif has_gaps[index] and not follows_gap and len(previous) <= _MAX_JOINED_CELL_LENGTH:
            is_joined = True
        else:
            is_continuation = has_gaps[index - 1] or has_gaps[index] or starts_in_lower_case(text)
            is_joined = is_continuation and any(map(ends_sentence, texts[index:]))
        if is_joined:
            separator = "" if previous.endswith(("'", "’")) or text.startswith((".", ",")) else " "
            lines[-1].runs += _Run(separator), *cells[index].runs
        else:
            lines.append(cells[index])
            start = index
    return lines


def _has_unstyled_word(runs: list[_Run]) -> bool:
    return any(any(map(str.isalpha, run.text)) for run in runs if not run.is_gap)


def _format_line(runs: list[_Run]) -> str:
    """Return the text of `runs` with gap markup, except in headings, instructions and lines wholly in a gap style."""
    line = "".join(run.text for run in runs)
    if not any(run.is_gap for run in runs) or not _has_unstyled_word(runs) or "[[" in line:
        return line
    stripped = line.strip()
    key_heading = headings.match_key_heading(stripped)
    is_key_heading = key_heading and (key_heading["unambiguous"] or next(r for r in runs if r.text.strip()).is_gap)
    if is_key_heading or headings.is_exercise_heading(stripped) or headings.parse_instruction(stripped):
        return line
    segments: list[str] = []
    for is_gap, group in groupby(runs, key=lambda run: run.is_gap):
        text = "".join(run.text for run in group)
        answer = text.strip(_GAP_PADDING)
        is_label = not segments and (text.rstrip().endswith(":") or headings.ITEM_LABEL.fullmatch(text.strip() + " "))
        if is_gap and any(map(str.isalnum, answer)) and not is_label:
            text = text.replace(answer, format_gap([" ".join(answer.split())]), 1)
        segments.append(text)
    return "".join(segments)


def format_list_label(number: int, is_alphabetic: bool) -> str:
    """Return the label of list item `number`, counted from 1, as a letter if `is_alphabetic`."""
    return f"{chr(ord('a') + number - 1)})" if is_alphabetic and 1 <= number <= 26 else f"{number % 1000}."


class PlaceholderMap:
    """Replaces markup by placeholders, so that an HTML or Markdown parser does not interpret its punctuation."""

    def __init__(self) -> None:
        self.hidden: list[str] = []

    def hide(self, marked: str) -> str:
        """Store `marked` and return its placeholder."""
        self.hidden.append(marked)
        opening = _GAP_PLACEHOLDER_MARK if marked.startswith("[[") else _PLACEHOLDER_MARK
        return f"{opening}{len(self.hidden) - 1}{_PLACEHOLDER_MARK}"

    def hide_markup(self, text: str) -> str:
        """Replace each gap and each escaped bracket in `text` by a placeholder."""
        return TOKEN.sub(lambda match: self.hide(match[0]), text)

    def split(self, text: str) -> list[str]:
        """Split `text` at its placeholders. The odd indices of the result hold the stored markup."""
        parts = _PLACEHOLDER.split(text)
        parts[1::2] = (self.hidden[int(index)] if int(index) < len(self.hidden) else "" for index in parts[1::2])
        return parts

    def restore(self, text: str) -> str:
        """Replace each placeholder in `text` by its stored markup."""
        return "".join(self.split(text))
