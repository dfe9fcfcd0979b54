"""Parses the entries of a typed answer key, and fills the blanks of a worksheet from them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

from gaptools.readers.cleaning.blanks import BLANK_PATTERNS, find_blanks
from gaptools.readers.cleaning.headings import EXERCISE_HEADING, ITEM_LABEL, parse_instruction
from gaptools.readers.cleaning.key_gaps import (
    EMPTY_ANSWER,
    WORD,
    Answer,
    Blank,
    build_replacements,
    list_words,
    remove_cues,
)
from gaptools.readers.cleaning.key_options import find_option_lists
from gaptools.readers.cleaning.key_variants import PADDING, rewrite_parenthesized_variants
from gaptools.readers.cleaning.terms import TERMS, compile_lazily
from gaptools.text.markup import TOKEN, has_gap

_MAX_ANSWER_WORDS = 8
_ENTRY_LABEL = compile_lazily(
    r"(?<![^\s,;])(?:[(\[]?(\d{1,3})(?:\s?[.)\]:=→–-]\)?(?!\d)\s*+|\s++(?=\D)|(?=[a-hA-H](?:[,;]?\s\d|\.?$)))"
    r"|\(?([a-z])(?:\)\s*+|\.\s++))"
)
_ANSWER_SEPARATOR = compile_lazily(r"[,;|]|\s[–—-]\s|\.{3,}+|…")
_SCORE = compile_lazily(
    rf"(?:^|(?<=[^\d\s][\s.])|(?<=\w[.,;]\s)){TERMS.score_labels}\s?:\s?[\d_./].*|(?<=[^\W\d]) \d(?:[.,]\d+)? ?pts?\b",
    re.IGNORECASE,
)
_REMARK = compile_lazily(rf"(?:[,;.]\s|\s[–—-]\s|→|[=-]>)\s*+{TERMS.remark_openers}(?!\w).*", re.IGNORECASE)
_ANNOTATION = compile_lazily(r"\s\[[^\[\]]*+\]|\*++$|(?<=[^\W\d])\s/\d++$")
_PARENTHESIZED_LETTER = compile_lazily(r"^\(([a-hA-H])\)")
_NUMBER_BEFORE = compile_lazily(r"(?<!\w)[(\[]?(\d{1,3})[.)\]]?\s?$")
_NUMBER_AFTER = compile_lazily(r"\s?\((\d{1,3})\)")
# The label of a section, as in "II. a) suis", and the entry for a blank that must stay empty.
_SECTION_LABEL = compile_lazily(
    r"^(?:[A-H]|[IVX]{1,4}|\d{1,2}(?=[.)]\s*+\(?a[.)]\s\S+.*(?<!\d[.)])\sb[.)]))"
    r"[.):]\s*+(?=\(?(?:1[.)\s]|a[.)]))"
)
_EMPTY_ANSWER_MARK = compile_lazily(r"[-–—/Øø∅][\s,;.]*")


class Entry(NamedTuple):
    """One line or numbered part of a key. `exercise` is the number of the exercise heading above it."""

    exercise: str
    label: str
    text: str


@dataclass
class _Item:
    """The blanks that one entry answers. `segments` holds the text around them, if they share a line."""

    exercise: str
    label: str
    blanks: list[Blank]
    segments: list[str]


def strip_markup(line: str) -> str:
    """Replace each gap in `line` by its first answer."""
    return TOKEN.sub(lambda token: re.split(r"\||::", token["gap"])[0] if token["gap"] else token[0], line)


def parse_entries(key_lines: list[str]) -> list[Entry]:
    """Split `key_lines` at line ends and at labels such as "2." and "b)"."""
    entries: list[Entry] = []
    exercise = ""
    for line in map(strip_markup, key_lines):
        if heading := EXERCISE_HEADING.match(line):
            exercise, line = heading["number"], line[heading.end() :]
        labels = _find_entry_labels(line := _SCORE.sub("", _SECTION_LABEL.sub("", line)).rstrip())
        for label, following in zip_longest(labels, labels[1:]):
            text = line[label.end() : following.start() if following else None]
            text = _PARENTHESIZED_LETTER.sub(r"\1)", text)
            if text := EMPTY_ANSWER if _EMPTY_ANSWER_MARK.fullmatch(text) else text.strip(PADDING):
                entries.append(Entry(exercise, label[1] or label[2], text))
        if not labels and WORD.search(line) and parse_instruction(line, strict=True) is None:
            bullet = ITEM_LABEL.match(line)
            entries.append(Entry(exercise, "", line[bullet.end() if bullet else 0 :].strip(PADDING)))
    return entries


def _find_entry_labels(line: str) -> list[re.Match[str]]:
    """Return the labels in `line`. A number inside an entry is a label only if it fits the sequence."""
    labels: list[re.Match[str]] = []
    for match in _ENTRY_LABEL.finditer(line):
        if not labels:
            if match.start() == 0 or line[: match.start()].rstrip().endswith(":"):
                labels.append(match)
            continue
        previous = labels[-1]
        if match[1] and previous[1]:  # a key in columns skips numbers
            step = int(match[1]) - int(previous[1])
            is_label = step == 1 or (step > 1 and match[0].strip().lstrip("0123456789") in (".", ")"))
        else:
            is_label = bool(match[2] and previous[2]) and match[2] > previous[2]
        if is_label and match.start() > previous.end() and match.end() < len(line):
            labels.append(match)
    return labels


def fill_blanks(lines: list[str], entries: list[Entry]) -> list[str]:
    """Return `lines` with blanks replaced by gaps, in each exercise whose blanks correspond to its `entries`."""
    entries_by_exercise: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        entries_by_exercise[entry.exercise].append(entry)
    is_per_exercise = any(entries_by_exercise) and any(map(EXERCISE_HEADING.match, lines))
    filled_exercises: set[str] = set()
    replacements: dict[Blank, str] = {}
    option_lists = find_option_lists(lines)
    for pattern in BLANK_PATTERNS:
        items_by_exercise: defaultdict[str, list[_Item]] = defaultdict(list)
        for item in _find_items(lines, pattern):
            items_by_exercise[item.exercise if is_per_exercise else ""].append(item)
        for exercise in items_by_exercise.keys() - filled_exercises:
            items = _split_numbered_blanks(items_by_exercise[exercise], lines)
            own_entries = entries_by_exercise[exercise] if is_per_exercise else entries
            if answers := _match_answers(items, own_entries) or _align_passage(items, own_entries, lines):
                filled_exercises.add(exercise)
                blanks = [blank for item in items for blank in item.blanks]
                own_lists = [options for options in option_lists if options.exercise == exercise or not is_per_exercise]
                replacements |= build_replacements(lines, blanks, answers, own_lists)
    return _replace_spans(lines, replacements)


def _replace_spans(lines: list[str], replacements: dict[Blank, str]) -> list[str]:
    """Return `lines` with `replacements` applied, without the lines of which at most an item label remains."""
    segments: list[list[str]] = [[] for _ in lines]
    offsets = [0] * len(lines)
    for (index, start, end), replacement in sorted(replacements.items()):
        segments[index] += lines[index][offsets[index] : start], replacement
        offsets[index] = end
    result: list[str] = []
    for parts, line, offset in zip(segments, lines, offsets, strict=True):
        line = ("".join(parts) + line[offset:]).rstrip() if parts else line
        if not parts or (line and not ITEM_LABEL.fullmatch(line + " ")):
            result.append(line)
    return result


def _find_items(lines: list[str], pattern: re.Pattern[str]) -> list[_Item]:
    items: list[_Item] = []
    exercise = label = ""
    open_item = None
    for index, line in enumerate(lines):
        offset = 0
        if heading := EXERCISE_HEADING.match(line):
            exercise, label, open_item = heading["number"], "", None
        elif item_label := ITEM_LABEL.match(line):
            label, offset, open_item = (item_label["ordinal"] or "").lower(), item_label.end(), None
        matches = [match for match in find_blanks(line, pattern) if match.start() >= offset]
        if not matches or (has_gap(line) and pattern is BLANK_PATTERNS[-1]):
            continue
        blanks = [Blank(index, *match.span()) for match in matches]
        if open_item and label:  # a further line of a numbered item
            open_item.blanks += blanks
            open_item.segments = []
        else:
            bounds = [offset, *(bound for match in matches for bound in match.span()), len(line)]
            segments = [line[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
            items.append(open_item := _Item(exercise, label, blanks, segments))
    return items


def _split_numbered_blanks(items: list[_Item], lines: list[str]) -> list[_Item]:
    """Return one item for each blank if the blanks are numbered consecutively, as in "(3) ____", or else `items`."""
    blanks = [blank for item in items for blank in item.blanks]
    before, inside, after = [], [], []
    for blank in blanks:
        line = lines[blank.line_index]
        if number := _NUMBER_BEFORE.search(line, max(0, blank.start - 7), blank.start):
            before.append((number[1], blank._replace(start=number.start())))
        if number := re.search(r"\d+", line[blank.start : blank.end]):
            inside.append((number[0], blank))
        if number := _NUMBER_AFTER.match(line, blank.end):
            after.append((number[1], blank._replace(end=number.end())))
    for numbered in (inside, after, before):
        is_consecutive = all(int(second) == int(first) + 1 for (first, _), (second, _) in pairwise(numbered))
        if len(numbered) == len(blanks) > 1 and is_consecutive and any(blank.start for _, blank in numbered):
            return [_Item("", label, [blank], []) for label, blank in numbered]
    return items


def _match_answers(items: list[_Item], entries: list[Entry]) -> list[Answer] | None:
    """Return one answer for each blank of `items`, or None if `entries` cannot be assigned with certainty."""
    entries = [entry for entry in entries if entry.label] or entries
    by_label = {entry.label: entry for entry in entries}
    item_labels = {item.label for item in items}
    has_unique_labels = len(by_label) == len(entries) and "" not in by_label
    if has_unique_labels:
        entries = sorted(entries, key=lambda entry: entry.label.zfill(3))
    paired: list[Entry] = []
    if has_unique_labels and len(item_labels) == len(items) and item_labels <= by_label.keys():
        paired = [by_label[item.label] for item in items]
    elif len(items) == len(entries):
        is_mismatched = any(
            item.label != entry.label != "" != item.label for item, entry in zip(items, entries, strict=True)
        )
        if is_mismatched and not _continues_numbering(items, entries):
            return None
        paired = entries
    if paired:
        is_complete = len(items) == len(entries)
        parts = [_split_entry(entry.text, item, is_complete) for item, entry in zip(items, paired, strict=True)]
        if all(parts):
            return [answer for answers in parts for answer in answers]
    answers = [_remove_remarks(entry.text) for entry in entries]
    if "" in by_label:
        answers = [part for text in answers for part in _ANSWER_SEPARATOR.split(text) if WORD.search(part)]
        answers = answers[0].split("/") if len(answers) == 1 else answers
    elif any(map(_ANSWER_SEPARATOR.search, answers)):
        return None
    is_matched = len(answers) == sum(len(item.blanks) for item in items) and not (paired and len(answers) == len(items))
    return list(map(Answer, answers)) if is_matched and all(map(_is_answer, answers)) else None


def _continues_numbering(items: list[_Item], entries: list[Entry]) -> bool:
    """Return whether the numbers of `entries` follow those of `items`, as in one automatic list for both."""
    labels = [item.label for item in items] + [entry.label for entry in entries]
    return all(map(str.isdecimal, labels)) and all(int(second) == int(first) + 1 for first, second in pairwise(labels))


def _remove_remarks(text: str) -> str:
    return remove_cues(rewrite_parenthesized_variants(_ANNOTATION.sub("", _REMARK.sub("", text)))).strip(PADDING)


def _split_entry(text: str, item: _Item, may_split_words: bool) -> list[Answer]:
    """Return the answers that the entry `text` gives for the blanks of `item`, or an empty list."""
    context = [list_words(remove_cues(segment)) for segment in item.segments]
    if answers := _align_sentence(remove_cues(rewrite_parenthesized_variants(text)), context):
        return answers
    text = _remove_remarks(text)
    if answers := _align_sentence(text, context) or _align_excerpt(text, context):
        return answers
    context_words = {word for words in context for word in words}
    shared_count = len(context_words.intersection(list_words(text)))
    if shared_count > 1 and 2 * shared_count > len(context_words):  # a sentence that differs from the item
        return []
    candidates = [[text]] if len(item.blanks) == 1 else [_ANSWER_SEPARATOR.split(text), text.split("/")]
    if may_split_words:
        candidates.append(text.split())
    matching = (parts for parts in candidates if len(parts) == len(item.blanks) and all(map(_is_answer, parts)))
    return list(map(Answer, next(matching, [])))


def _align_excerpt(text: str, context: list[list[str]]) -> list[Answer]:
    """Return the answers in `text` if it spans several blanks and omits an end of the sentence, as "Do you like"."""
    if len(context) < 3 or _ANSWER_SEPARATOR.search(text) or "/" in text:
        return []
    for first, last in ((context[0], []), ([], context[-1]), ([], [])):
        answers = _align_sentence(text, [first, *context[1:-1], last])
        if answers and not any(set(list_words(answers[index].text)) & set(context[index]) for index in (0, -1)):
            return answers
    return []


def _align_passage(items: list[_Item], entries: list[Entry], lines: list[str]) -> list[Answer]:
    """Return the answers for `items` from `entries` that repeat the whole passage, with any line breaks."""
    blanks = [blank for item in items for blank in item.blanks]
    bounds = [(blanks[0].line_index, 0), *((blank.line_index, offset) for blank in blanks for offset in blank[1:])]
    bounds.append((blanks[-1].line_index, len(lines[blanks[-1].line_index])))
    context: list[list[str]] = []
    for (first, start), (last, end) in zip(bounds[::2], bounds[1::2], strict=True):
        parts = (
            [lines[first][start:end]]
            if first == last
            else [lines[first][start:], *lines[first + 1 : last], lines[last][:end]]
        )
        context.append(list_words(remove_cues(" ".join(parts))))
    return _align_sentence(remove_cues(" ".join(entry.text for entry in entries)), context)


def _align_sentence(sentence: str, context: list[list[str]]) -> list[Answer]:
    """Return the parts of `sentence` between the word sequences of `context`, or an empty list if one is missing."""
    if not any(context) or not all(context[1:-1]):
        return []
    matches = list(WORD.finditer(sentence))
    words = list_words(sentence)
    if words[: len(context[0])] != context[0]:
        return []
    answers: list[Answer] = []
    position = len(context[0])
    for index, segment in enumerate(context[1:], 2):
        ends = range(position + 1, min(position + _MAX_ANSWER_WORDS, len(words)) + 1)
        if index == len(context):
            end = next((end for end in ends if words[end:] == segment), None)
        else:
            end = next((end for end in ends if words[end : end + len(segment)] == segment), None)
        if end is None:
            return []
        start, stop = matches[position].start(), matches[end - 1].end()
        if position and sentence[matches[position - 1].end() : start] in ("'", "’"):  # the gap may need the elision
            start = matches[position - 1].start()
        answers.append(Answer(sentence[start : stop + sentence.startswith(("'", "’", ")"), stop)], is_aligned=True))
        position = end + len(segment)
    return answers


def _is_answer(text: str) -> bool:
    return 0 < len(WORD.findall(text)) <= _MAX_ANSWER_WORDS
