"""Separates typed answer keys, such as "Corrigé : 1. dormait", from the exercises that precede them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from gaptools.readers.cleaning import headings
from gaptools.readers.cleaning.blanks import find_blanks
from gaptools.readers.cleaning.key_entries import parse_entries, strip_markup
from gaptools.readers.cleaning.key_gaps import WORD, remove_cues
from gaptools.readers.cleaning.terms import TERMS, compile_lazily
from gaptools.readers.cleaning.unwrap import ends_sentence
from gaptools.text.markup import TOKEN, has_gap

_MAX_AMBIGUOUS_KEY_DISTANCE = 3
_MIN_PROSE_WORDS = 4
_NUMBER_ROW = compile_lazily(r"(?:\d{1,3}[.)]?(?: |$))++")
_SOLUTION_HEADING = compile_lazily(TERMS.solution_headings, re.IGNORECASE)
_INLINE_HEADING = compile_lazily(
    rf" (?<=[.!?…\])»”] )(?=[(\[]?(?=[A-Z])(?i:{TERMS.key_headings}|{TERMS.ambiguous_key_headings})\s?:)"
)


@dataclass
class KeyedSection:
    """The lines of one or more exercises, and the lines of the answer key that follows them."""

    lines: list[str] = field(default_factory=list)
    key_lines: list[str] = field(default_factory=list)
    has_ambiguous_heading: bool = False
    """Whether the key's heading, such as "Solutions", could also title a part of an article."""


@dataclass
class _ExerciseIndex:
    """What the exercises since the previous key contain, for comparison with a candidate key."""

    answer_words: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    signatures: set[tuple[str, ...]] = field(default_factory=set)
    """The words of each line that has a gap or a blank."""
    exercise_numbers: set[str] = field(default_factory=set)
    has_blanks: bool = False
    gap_count: int = 0
    """The number of gaps and blanks."""
    distance: int = 0
    """The number of lines since the last gap or blank."""

    def add_line(self, line: str) -> None:
        self.distance += 1
        if heading := headings.EXERCISE_HEADING.match(line):
            self.exercise_numbers.add(heading["number"])
        if has_gap(line) or find_blanks(line):
            self.distance = 0
            self.gap_count += line.count("[[") + len(find_blanks(line))
            self.has_blanks |= bool(find_blanks(line))
            self.signatures.add(signature := _get_signature(strip_markup(line)))
            self.words.update(signature)
            self.answer_words.update(WORD.findall(" ".join(filter(None, TOKEN.findall(line))).lower()))

    def is_new_item(self, line: str) -> bool:
        """Return whether `line` has a blank, or has gaps and is not a solved copy of an indexed line."""
        if not has_gap(line):
            return bool(find_blanks(line))
        context = _get_signature(TOKEN.sub(" ", line))
        return bool(context) and self.signatures.isdisjoint((context, _get_signature(strip_markup(line))))

    def repeats_exercise(self, line: str) -> bool:
        """Return whether most words of `line` occur in the indexed lines."""
        words = _get_signature(strip_markup(line))
        return 2 * sum(word in self.words for word in words) > len(words) or not any(map(str.isalnum, line))

    def is_unrelated_prose(self, line: str) -> bool:
        words = WORD.findall(line.lower())
        if len(words) < _MIN_PROSE_WORDS or not ends_sentence(line) or headings.parse_instruction(line):
            return False
        has_answer = any(len(word) > 2 and word in self.answer_words for word in words)
        return not has_answer and 2 * sum(word in self.words for word in words) < len(words)


def split_key_sections(marked: str) -> Iterator[KeyedSection]:
    """Split `marked`, a document with one paragraph a line, after each answer key."""
    lines, continuation_indices = _split_inline_headings(marked)
    section, index = KeyedSection(), _ExerciseIndex()
    position = 0
    while position < len(lines):
        line = lines[position]
        if heading := headings.match_key_heading(line):
            end = _find_key_end(lines, position, heading, index)
            body = list(filter(None, [_strip_heading(heading), *lines[position + 1 : end]]))
            if end > position and _is_key(heading, body, index, follows_key=bool(section.key_lines)):
                exercise = headings.EXERCISE_HEADING.search(heading[0])
                section.key_lines += [exercise[0], *body] if exercise else body
                term = heading["unambiguous"]
                section.has_ambiguous_heading |= not term or _SOLUTION_HEADING.fullmatch(term) is not None
                position = end
                continue
        if section.key_lines:
            yield section
            section, index = KeyedSection(), _ExerciseIndex()
        index.add_line(line)
        if position in continuation_indices and section.lines:
            section.lines[-1] += " " + line
        else:
            section.lines.append(line)
        position += 1
    yield section


def _split_inline_headings(marked: str) -> tuple[list[str], set[int]]:
    """Return the lines of `marked`, also split before a key heading, and the indices of the parts split off."""
    lines: list[str] = []
    continuation_indices: set[int] = set()
    for line in _transpose_key_tables(marked.split("\n")):
        parts = _INLINE_HEADING.split(line, maxsplit=1)
        lines += parts
        if len(parts) > 1:
            continuation_indices.add(len(lines) - 1)
    return lines, continuation_indices


def _transpose_key_tables(lines: list[str]) -> Iterator[str]:
    """Yield `lines`, with a key's row of consecutive numbers and the cells below it combined into numbered entries."""
    position, follows_heading = 0, False
    while position < len(lines):
        end = position
        while follows_heading and end < len(lines) and _NUMBER_ROW.fullmatch(lines[end]):
            end += 1
        numbers = [int(number) for line in lines[position:end] for number in re.findall(r"\d+", line)]
        cells = lines[end : end + len(numbers)]
        if len(cells) == len(numbers) > 1 and all(second == first + 1 for first, second in pairwise(numbers)):
            yield from (f"{number}. {cell}" for number, cell in zip(numbers, cells, strict=True))
            position = end + len(cells)
        else:
            yield lines[position]
            follows_heading = headings.match_key_heading(lines[position]) is not None
            position += 1


def _count_labels(line: str) -> int:
    return sum(bool(entry.label) for entry in parse_entries([line]))


def _strip_heading(heading: re.Match[str]) -> str:
    body = heading.string[heading.end() :]
    return body.rstrip(".").removesuffix(")").removesuffix("]") if heading[0].startswith(("(", "[")) else body


def _get_signature(line: str) -> tuple[str, ...]:
    label = headings.ITEM_LABEL.match(line)
    return tuple(
        word for word in WORD.findall(remove_cues(line[label.end() if label else 0 :]).lower()) if word.isalpha()
    )


def _find_key_end(lines: list[str], start: int, heading: re.Match[str], index: _ExerciseIndex) -> int:
    """Return the index after the last line of the key that `lines[start]` would open, or `start` if it is an item."""
    inline_body = _strip_heading(heading)
    if index.is_new_item(inline_body) or (inline_body and not any(map(str.isalnum, inline_body))):
        return start
    prose_start = heading_start = instruction_start = None
    label_count = _count_labels(inline_body)
    is_labelled = label_count > 0
    for position in range(start + 1, len(lines)):
        line = lines[position]
        exercise = headings.EXERCISE_HEADING.match(line)
        is_new_exercise = exercise and index.exercise_numbers and exercise["number"] not in index.exercise_numbers
        next_heading = headings.match_key_heading(line)
        if is_new_exercise or (next_heading and not headings.parse_instruction(line)):
            return prose_start or position
        if index.is_new_item(line):
            return min(filter(None, (prose_start, heading_start, instruction_start, position)))
        has_entries = bool(inline_body) or position > start + 1
        if prose_start and not exercise and label_count >= index.gap_count > 0 and _count_labels(line):
            return prose_start  # the key is complete, so this is another list
        label_count += (line_label_count := _count_labels(line))
        if exercise:
            heading_start, prose_start, is_labelled = position, None, line_label_count > 0
        elif headings.parse_instruction(line, strict=True) is not None:
            instruction_start = instruction_start or position
            prose_start = prose_start or (position if is_labelled else None)
        elif line_label_count or (headings.ITEM_LABEL.match(line) and not is_labelled):
            prose_start = heading_start = instruction_start = None
            is_labelled = line_label_count > 0
        elif (is_labelled and not index.repeats_exercise(line)) or (has_entries and index.is_unrelated_prose(line)):
            prose_start = prose_start or position
    return prose_start or len(lines)


def _is_key(heading: re.Match[str], body: list[str], index: _ExerciseIndex, follows_key: bool) -> bool:
    """Return whether `body`, the lines under `heading`, is the key of the exercises in `index`."""
    entries = parse_entries(body)
    labels = [entry.label for entry in entries if entry.label]
    is_bare = not (heading["prefix"] or heading["suffix"])
    is_explicit = (is_bare and heading["unambiguous"]) or headings.EXERCISE_HEADING.search(heading[0])
    if not entries:
        return False
    if not index.signatures:  # only the key can confirm that an ellipsis is a blank
        return bool(is_explicit) and len(labels) > 1
    words = [word for entry in entries for word in WORD.findall(entry.text.lower())]
    is_prose = not labels and not index.has_blanks and all(map(index.is_unrelated_prose, body))
    if ((is_explicit or (follows_key and is_bare)) and not is_prose) or (
        labels and (is_bare or heading["unambiguous"])
    ):
        return True
    if 2 * sum(word in index.answer_words for word in words) >= len(words) > 0:
        return True
    if any(_get_signature(entry.text) in index.signatures for entry in entries):
        return True
    return index.has_blanks and (len(labels) > 1 or (is_bare and index.distance < _MAX_AMBIGUOUS_KEY_DISTANCE))
