"""Arranges the fragments of a PDF page into blocks of lines in reading order, by a recursive XY-cut."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from gaptools.lang.en.tokenization import ARTICLE_PHRASE
from gaptools.readers.cleaning.headings import ITEM_LABEL
from gaptools.readers.cleaning.hyphenation import is_known_word
from gaptools.readers.cleaning.unwrap import ends_sentence, starts_in_lower_case
from gaptools.readers.common.pdf_text import MIN_GUTTER, Fragment

Block = list[Fragment]
"""Consecutive lines of one column in one font size, each merged into a single fragment."""

_Interval = tuple[float, float]
_MAX_COLUMN_DEPTH = 8
_MAX_DROP_CAPS = 50
_MAX_MARGIN_NUMBERS = 200
_MIN_COLUMN_WORDS = 3
_LINE_NUMBER_STEP = 5
_INNER_PUNCTUATION = re.compile(r"\w\w[.,!?] \w")
_DROP_CAP = re.compile(r"[«“\"'‘¿¡—]?\s?[^\W\d_]['’]?")
_ONE_LETTER_WORDS = "AÀIOÔYEU"


def split_bands(fragments: list[Fragment]) -> list[list[Fragment]]:
    """Group `fragments`, from the top down, into bands whose members overlap vertically."""
    bands: list[list[Fragment]] = []
    bottom = 0.0
    for fragment in sorted(fragments, key=lambda fragment: -fragment.top):
        if bands and fragment.top - bottom > fragment.height * 0.4:
            bands[-1].append(fragment)
            bottom = min(bottom, fragment.bottom)
        else:
            bands.append([fragment])
            bottom = fragment.bottom
    return bands


def merge_drop_caps(fragments: list[Fragment]) -> list[Fragment]:
    """Return `fragments` with each large initial letter prepended to the first line beside it."""
    merged_orders: set[int] = set()
    for initial in [fragment for fragment in fragments if _DROP_CAP.fullmatch(fragment.text)][:_MAX_DROP_CAPS]:
        lines = [
            line
            for line in fragments
            if line.height * 1.6 < initial.height
            and initial.bottom - line.height / 2 < line.bottom < initial.top - initial.height / 4
            and -line.height < line.left - initial.right < 1.5 * line.height
        ]
        if lines and initial.text.isupper():
            line = max(lines, key=lambda line: line.top)
            line.text = initial.text + " " * _is_separate_word(initial.text[-1], line.text) + line.text
            for line in lines:
                line.left = initial.left
            merged_orders.add(initial.order)
    return [fragment for fragment in fragments if fragment.order not in merged_orders]


def _is_separate_word(letter: str, line: str) -> bool:
    """Return whether the drop cap `letter` is a word of its own before `line`. Its position does not show this."""
    rest = re.split(r"\W", line)[0]
    if letter not in _ONE_LETTER_WORDS or not is_known_word(rest):
        return False
    return not is_known_word(letter + rest) or re.match(ARTICLE_PHRASE, f"{letter} {line}") is not None


def remove_margin_numbers(fragments: list[Fragment]) -> list[Fragment]:
    """Return `fragments` without line numbers. Numbers that label the items of a list gain a full stop."""
    numbers = [fragment for fragment in fragments if fragment.text.isdecimal() and len(fragment.text) < 5]
    if not numbers:
        return fragments
    lines = [fragment for fragment in fragments if not fragment.text.isdecimal()]
    columns: list[list[Fragment]] = []
    for number in sorted(numbers, key=lambda number: number.left):
        if columns and number.left < columns[-1][0].right + number.height / 2:
            columns[-1].append(number)
        else:
            columns.append([number])
    removed_orders: set[int] = set()
    for column in columns:
        rows = [
            (number, [line for line in lines if number.is_on_row_of(line)])
            for number in sorted(column, key=lambda number: -number.top)[:_MAX_MARGIN_NUMBERS]
        ]
        leading = [(n, min(row, key=lambda line: (line.left < n.left, line.left))) for n, row in rows if row]
        trailing = [(n, min(row, key=lambda line: (line.left > n.left, -line.left))) for n, row in rows if row]
        if leading and (_is_line_numbering(leading, lines) or _is_line_numbering(trailing, lines)):
            removed_orders.update(number.order for number, _ in leading)
        elif len(leading) > 1 and all(int(b.text) == int(a.text) + 1 for (a, _), (b, _) in pairwise(leading)):
            for number, line in leading:
                if number.right <= line.left:
                    line.text, line.left = f"{number.text}. {line.text}", number.left
                    removed_orders.add(number.order)
    return [fragment for fragment in fragments if fragment.order not in removed_orders]


def _is_line_numbering(pairs: list[tuple[Fragment, Fragment]], lines: list[Fragment]) -> bool:
    """Return whether the numbers in `pairs`, each with its nearest line, count the `lines` of their column."""
    first_line = pairs[0][1]
    column = [line for line in lines if line.left < first_line.right and line.right > first_line.left]
    steps = [int(second.text) - int(first.text) for (first, _), (second, _) in pairwise(pairs)]
    if not steps:
        number = pairs[0][0]
        is_in_margin = not any(line.left < number.right and line.right > number.left for line in column)
        return is_in_margin and len(column) > 2 and int(number.text) % _LINE_NUMBER_STEP == 0
    if set(steps) == {1}:  # the items of a list are numbered consecutively too
        texts = [line.text for _, line in pairs]
        is_prose = 4 * sum(map(starts_in_lower_case, texts)) >= len(texts) and 2 * sum(map(ends_sentence, texts)) < len(
            texts
        )
        if not is_prose or median(len(text.split()) for text in texts) <= _MIN_COLUMN_WORDS:
            return False
    counts = [
        sum(second.top - 1 < line.top < first.top - 1 for line in column) for (_, first), (_, second) in pairwise(pairs)
    ]
    return 2 * sum(abs(count - step) <= step // 3 for count, step in zip(counts, steps, strict=True)) > len(steps)


def build_blocks(fragments: list[Fragment]) -> list[Block]:
    """Return the blocks that `fragments` form, in reading order."""
    blocks: list[Block] = []
    for region in _split_regions(fragments, 0):
        lines = _merge_rows(region)
        pitches = sorted(upper.bottom - lower.bottom for upper, lower in pairwise(lines))
        for index, line in enumerate(lines):
            if index and _is_block_continuation(lines[index - 1], line, pitches[len(pitches) // 3]):
                blocks[-1].append(line)
            else:
                blocks.append([line])
    return blocks


def has_same_size(first: Fragment, second: Fragment) -> bool:
    """Return whether the font sizes of `first` and `second` differ by less than 12%."""
    return abs(first.height - second.height) <= 0.12 * max(first.height, second.height)


def _is_block_continuation(previous: Fragment, line: Fragment, pitch: float) -> bool:
    is_near = previous.bottom - line.bottom < min(max(1.25 * pitch, 1.1 * line.height), 3 * line.height)
    return is_near and has_same_size(previous, line) and line.left < previous.right and previous.left < line.right


def _merge_rows(fragments: list[Fragment]) -> list[Fragment]:
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: -fragment.top - fragment.bottom):
        if rows and rows[-1][0].is_on_row_of(fragment):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    lines: list[Fragment] = []
    for row in rows:
        row.sort(key=lambda fragment: fragment.left)
        main = max(row, key=lambda fragment: len(fragment.text))
        text = row[0].text + "".join(
            " " * (b.left - a.right > a.height / 8 or b.left < a.right - a.height) + b.text for a, b in pairwise(row)
        )
        lines.append(Fragment(text, row[0].left, main.top, row[-1].right, main.bottom, main.order))
    return lines


def _merge_intervals(intervals: list[_Interval], min_gutter: float) -> list[_Interval]:
    merged: list[_Interval] = []
    for left, right in sorted(intervals):
        if merged and left - merged[-1][1] < min_gutter:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _split_regions(fragments: list[Fragment], depth: int) -> Iterator[list[Fragment]]:
    """Yield the single-column regions of `fragments` in reading order."""
    bands = split_bands(fragments)
    pending: list[Fragment] = []
    start = 0
    while start < len(bands):
        end, gutters = _find_column_extent(bands, start) if depth < _MAX_COLUMN_DEPTH else (start + 1, [])
        for gutter in gutters:
            stop = _trim_extent(bands, start, end, gutter)
            group = [fragment for band in bands[start:stop] for fragment in band]
            if _has_text_columns(group, gutter):
                # Either column may start higher than the other.
                while pending and _starts_column(pending[-1], group, gutter):
                    group.append(pending.pop())
                yield pending
                yield from _split_regions([fragment for fragment in group if fragment.left < gutter], depth + 1)
                yield from _split_regions([fragment for fragment in group if fragment.left >= gutter], depth + 1)
                pending, end = [], stop
                break
        else:
            pending += (fragment for band in bands[start:end] for fragment in band)
        start = end
    yield pending


def _find_column_extent(bands: list[list[Fragment]], start: int) -> tuple[int, list[float]]:
    """Return the end of the run of bands from `start` that share a gutter, and the x coordinate of each gutter."""
    if len(bands[start]) == 1:
        return start + 1, []
    min_gutter = MIN_GUTTER * min(fragment.height for fragment in bands[start])
    intervals: list[_Interval] = []
    end = start
    while end < len(bands):
        extended = _merge_intervals(intervals + [(f.left, f.right) for f in bands[end]], min_gutter)
        # A band that closes a wide gutter ends the run, even if a narrow one after list labels remains.
        if len(extended) < 2 or (
            intervals and not any(left > intervals[0][0] + 6 * min_gutter for left, _ in extended)
        ):
            break
        intervals, end = extended, end + 1
    return max(end, start + 1), [left - min_gutter / 2 for left, _ in intervals[1:_MAX_COLUMN_DEPTH]]


def _trim_extent(bands: list[list[Fragment]], start: int, end: int, gutter: float) -> int:
    """Return the index of the first band that belongs below the columns, as a short heading does, or `end`."""
    right_column = [fragment for band in bands[start:end] for fragment in band if fragment.left >= gutter]
    first_order = min(fragment.order for fragment in right_column)
    for index in range(start + 1, end):
        above, band = bands[index - 1], bands[index]
        is_spaced = min(f.bottom for f in above) - band[0].top > 0.6 * band[0].height
        is_left_only = all(f.left < gutter and f.order > first_order for f in band)
        right_ends = [f.text for other in bands[max(start, index - 2) : index] for f in other if f.left >= gutter]
        if is_spaced and is_left_only and right_ends and ends_sentence(right_ends[-1]):
            return index
    return end


def _has_text_columns(fragments: list[Fragment], gutter: float) -> bool:
    """Return whether the text on both sides of `gutter` is running text or lists, and not the cells of rows."""
    left = _merge_rows([fragment for fragment in fragments if fragment.left < gutter])
    right = _merge_rows([fragment for fragment in fragments if fragment.left >= gutter])
    if len(right) == 1 and len(left) > 2:  # the last line of a text, at the top of the second column
        is_continued = not ends_sentence(left[-1].text) and starts_in_lower_case(right[0].text)
        return is_continued and ends_sentence(right[0].text) and _is_wrapped_prose(left)
    if len(left) < 2 or len(right) < 2:
        return False
    if _is_wrapped_prose(left) and _is_wrapped_prose(right):
        return True
    if all(2 * sum(bool(ITEM_LABEL.match(line.text)) for line in side) > len(side) for side in (left, right)):
        return True
    if not all(median(len(line.text.split()) for line in side) >= _MIN_COLUMN_WORDS for side in (left, right)):
        return False
    # In a table of sentence halves, every right cell ends a sentence and no left cell does.
    is_split_sentences = all(ends_sentence(line.text) for line in right) and not any(
        ends_sentence(line.text) for line in left
    )
    return not (len(left) == len(right) and (is_split_sentences or all(line.text.startswith("(") for line in right)))


def _is_wrapped_prose(lines: list[Fragment]) -> bool:
    """Return whether sentences in `lines` end inside lines and continue across line breaks."""
    continued_count = sum(not ends_sentence(a.text) and starts_in_lower_case(b.text) for a, b in pairwise(lines))
    return 2 * continued_count >= len(lines) > 2 and any(_INNER_PUNCTUATION.search(line.text) for line in lines)


def _starts_column(fragment: Fragment, group: list[Fragment], gutter: float) -> bool:
    is_near = fragment.bottom - max(other.top for other in group) < fragment.height
    return is_near and fragment.left >= gutter
