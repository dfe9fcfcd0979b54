"""Extracts positioned fragments of text from a PDF page, with raised marks, accents and drawn blanks resolved."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import median_low

import pypdfium2
from pypdfium2 import raw as pdfium

from gaptools.readers.cleaning.blanks import BLANK
from gaptools.readers.cleaning.marks import format_superscript
from gaptools.readers.common.letter_marks import is_letter_note_mark

MIN_GUTTER = 0.8
"""The least horizontal distance between two fragments, in line heights."""

_COMBINING_ACCENTS = dict(
    zip("´`ˆ^¨˜~¸ˇ˚", "\u0301\u0300\u0302\u0302\u0308\u0303\u0303\u0327\u030c\u030a", strict=True)
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING_ACCENTS))}]")
_LINE_END_HYPHENS = "\ufffe\x02"  # PDFium replaces the hyphen and the line break by one of these
_REMOVED = "\x00"
# Numbers and asterisks are tokens of their own, since they may be raised.
_TOKEN = re.compile(r"[^\s\d*†‡]++|[\d*†‡]++")
_MARK = re.compile(r"[\d*†‡]")
_LINE = re.compile(rf"\S(?:[^\r\n{_LINE_END_HYPHENS}]*\S)?")
_FINAL_LETTER = re.compile(r"(?<=[^\s\d*†‡]{2})[a-z](?!\w)")
_MAX_STYLED_LINE_OBJECTS = 7
_SAMPLING_INTERVAL = 8
_MIN_MEAN_CHARACTER_WIDTH = 0.4  # in font sizes
_MAX_WORD_SPACE = 0.5  # in font sizes
_MAX_STRAY_ACCENTS = 200
_MIN_SIZE_RATIO = 0.9
_MIN_DROP_CAP_RATIO = 1.7
_MAX_RULES = 500

_Span = tuple[int, int]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, with the y axis pointing up."""


@dataclass(slots=True)
class Fragment:
    """Text on one baseline without a wide space. `order` is its rank in the page's drawing order."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    order: int
    height: float = field(init=False)

    def __post_init__(self) -> None:
        self.height = self.top - self.bottom

    def is_on_row_of(self, other: Fragment) -> bool:
        """Return whether this fragment and `other` overlap vertically by more than half the smaller height."""
        return min(self.top, other.top) - max(self.bottom, other.bottom) > min(self.height, other.height) / 2


class PageText:
    """The characters of `page`."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._text_page = page.get_textpage()
        count = self._text_page.count_chars()
        self.text: str = self._text_page.get_text_range()
        if len(self.text) != count:  # the string omits some characters, so its indices would be wrong
            code_points = (pdfium.FPDFText_GetUnicode(self._text_page, index) for index in range(count))
            self.text = "".join(chr(min(code_point, 0x10FFFF)) for code_point in code_points)
        self._handle = self._text_page.raw
        self._quarter_turns, self._size_scale, self._typical_size = 0, 1.0, 0.0
        if samples := [index for index in range(0, count, count // 9 + 1) if not self.text[index].isspace()]:
            angles = (max(0, pdfium.FPDFText_GetCharAngle(self._handle, index)) for index in samples)
            self._quarter_turns = median_low(round(angle / (math.pi / 2)) % 4 for angle in angles)
            size = median_low(map(self._get_font_size, samples))
            height = max(top - bottom for _, top, _, bottom in map(self._get_box, samples))
            # The nominal size of a bitmap font is unrelated to the size of its glyphs.
            self._size_scale = height / size if not size / 5 < height < size * 5 else 1.0
            self._typical_size = size * self._size_scale

    def _get_font_size(self, index: int) -> float:
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        size: float = abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return max(size * self._size_scale, 0.001)

    def _get_box(self, index: int) -> Box:
        """Return the box of character `index`, rotated so that the text runs left to right. Only its width is exact."""
        rectangle = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, rectangle)
        return self._rotate_boxes([(rectangle.left, rectangle.top, rectangle.right, rectangle.bottom)])[0]

    def _get_origins(self, indices: list[int]) -> list[tuple[float, float]]:
        """Return the point on the baseline at which each character in `indices` starts."""
        x, y = ctypes.c_double(), ctypes.c_double()
        get_origin, arguments = pdfium.FPDFText_GetCharOrigin, (ctypes.byref(x), ctypes.byref(y))
        origins = [(x.value, y.value) for index in indices if get_origin(self._handle, index, *arguments) is not None]
        for _ in range(self._quarter_turns):
            origins = [(-second, first) for first, second in origins]
        return origins

    def _rotate_boxes(self, boxes: list[Box]) -> list[Box]:
        for _ in range(self._quarter_turns):
            boxes = [(-top, right, -bottom, left) for left, top, right, bottom in boxes]
        return boxes

    @cached_property
    def _capital_boxes(self) -> list[tuple[int, Box]]:
        return [(match.start(), self._get_box(match.start())) for match in re.finditer("[ACEINOU]", self.text)]

    def _attach_accents(self) -> str:
        """Return the text with each spacing accent that overlaps a letter composed with it. Indices do not change."""
        characters = list(self.text) if _ACCENT.search(self.text) else []
        stray_count = 0
        for accent in _ACCENT.finditer(self.text):
            index = accent.start()
            neighbors = (i for i in (index + 1, index - 1, index + 2, index - 2) if self.text[i : i + 1].isalpha())
            base = self._find_base_letter(index, ((neighbor, self._get_box(neighbor)) for neighbor in neighbors))
            if base is None and (stray_count := stray_count + 1) < _MAX_STRAY_ACCENTS:
                # The accent of a capital is on a higher baseline, and PDFium moves it away from its letter.
                base = self._find_base_letter(index, self._capital_boxes)
            if base is not None:
                composed = unicodedata.normalize(
                    "NFC", characters[base].replace("ı", "i") + _COMBINING_ACCENTS[accent[0]]
                )
                if len(composed) == 1:
                    characters[base], characters[index] = composed, _REMOVED
                    if abs(base - index) == 2 and self.text[(base + index) // 2] == " ":  # inferred by PDFium
                        characters[(base + index) // 2] = _REMOVED
        return "".join(characters) or self.text

    def _find_base_letter(self, accent_index: int, candidates: Iterable[tuple[int, Box]]) -> int | None:
        left, _, right, _ = self._get_box(accent_index)
        for index, box in candidates:
            if box[0] < (left + right) / 2 < box[2]:
                (_, accent_baseline), (_, baseline) = self._get_origins([accent_index, index])
                if abs(accent_baseline - baseline) < self._get_font_size(index) / 2:
                    return index
        return None

    def _find_runs(self, text: str) -> Iterator[_Span]:
        """Yield the spans of `text` whose words share a baseline and are separated by ordinary spaces."""
        text = text.replace(_REMOVED, " ")
        lines = [line.span() for line in _LINE.finditer(text)]
        # A line that is one text object is almost always one run. A sample of such lines confirms it for the page.
        simple_lines = [
            (start, end)
            for start, end in lines
            if not _MARK.search(text, start, end) and pdfium.FPDFText_CountRects(self._handle, start, end - start) == 1
        ]
        is_confirmed = all(
            len(list(self._split_line(text, line, MIN_GUTTER))) == 1 for line in simple_lines[::_SAMPLING_INTERVAL]
        )
        runs = set(simple_lines) if is_confirmed else set()
        for line in lines:
            yield from [line] if line in runs else self._split_line(text, line, _MAX_WORD_SPACE)

    def _find_raised_letter_bounds(self, text: str, start: int, end: int) -> Iterator[int]:
        """Yield the start and end of each word's last letter that is above the baseline, in the line `text[start:end]`.

        The lookups are slow, so a line that is drawn word by word is skipped.
        """
        if 1 < pdfium.FPDFText_CountRects(self._handle, start, end - start) <= _MAX_STYLED_LINE_OBJECTS:
            for letter in _FINAL_LETTER.finditer(text, start, end):
                (_, baseline), (_, letter_baseline) = self._get_origins([letter.start() - 1, letter.start()])
                if letter_baseline - baseline > self._typical_size / 8:
                    yield from letter.span()

    def _split_line(self, text: str, line: _Span, space_ratio: float) -> Iterator[_Span]:
        """Split `line` where the baseline changes or a space is wider than `space_ratio` times the font size."""
        bounds = pairwise([line[0], *self._find_raised_letter_bounds(text, *line), line[1]])
        spans = [token.span() for start, end in bounds for token in _TOKEN.finditer(text, start, end)]
        origins = self._get_origins([start for start, _ in spans])
        min_width, max_space = _MIN_MEAN_CHARACTER_WIDTH * self._typical_size, space_ratio * self._typical_size
        # A call into PDFium is slow, so the right edge of a word is only looked up if the next word starts far away.
        boundaries = [
            index
            for index, ((start, end), (x, y), (next_x, next_y)) in enumerate(
                zip(spans, origins, origins[1:], strict=False), 1
            )
            if next_y != y
            or next_x < x
            or (next_x - x > min_width * (end - start) + max_space and next_x - self._get_box(end - 1)[2] > max_space)
        ]
        for first, last in pairwise([0, *boundaries, len(spans)] if spans else []):
            yield spans[first][0], spans[last - 1][1]

    def _build_fragment(self, text: str, start: int, end: int, order: int) -> Fragment:
        ((left, baseline),) = self._get_origins([start])
        middle = next((index for index in range((start + end - 1) // 2, end) if not text[index].isspace()), start)
        size, right = self._get_font_size(middle), max(left, self._get_box(end - 1)[2])
        return Fragment(
            " ".join(text[start:end].split()), left, baseline + 0.85 * size, right, baseline - 0.25 * size, order
        )

    def extract_fragments(self) -> list[Fragment]:
        """Return the fragments of the page in drawing order."""
        text = self._attach_accents()
        fragments: list[Fragment] = []
        previous_end = 0
        for start, end in self._find_runs(text):
            fragment = self._build_fragment(text, start, end, len(fragments))
            if text[start].isupper() and end > start + 1 and self._is_drop_cap(start, fragment):
                fragments.append(self._build_fragment(text, start, start + 1, len(fragments)))
                fragment = self._build_fragment(text, start + 1, end, len(fragments))
            if not (fragments and _extend_fragment(fragments[-1], fragment, " " in text[previous_end:start])):
                fragments.append(fragment)
            previous_end = end
        for fragment in fragments:
            fragment.text = fragment.text.replace(_REMOVED, "").replace("\ufffe", "-").replace("\x02", "-")
        return self._insert_drawn_blanks(fragments)

    def _is_drop_cap(self, index: int, fragment: Fragment) -> bool:
        """Return whether character `index`, the first of `fragment`, stands a line below the letter after it."""
        (_, baseline), (_, next_baseline) = self._get_origins([index, index + 1])
        return self.text[index + 1].isalpha() and next_baseline - baseline > 0.8 * fragment.height

    def _find_rules(self) -> list[Box]:
        """Return the horizontal lines of the page, without those that touch a vertical one, as table borders do."""
        page, boxes = self._page.raw, []
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        for index in range(pdfium.FPDFPage_CountObjects(page)):
            page_object = pdfium.FPDFPage_GetObject(page, index)
            if pdfium.FPDFPageObj_GetType(page_object) == pdfium.FPDF_PAGEOBJ_PATH:
                pdfium.FPDFPageObj_GetBounds(page_object, left, bottom, right, top)
                boxes.append((left.value, top.value, right.value, bottom.value))
        boxes = self._rotate_boxes(boxes) if len(boxes) <= _MAX_RULES else []
        verticals = [box for box in boxes if box[2] - box[0] < 4 < box[1] - box[3]]
        return [
            box
            for box in boxes
            if box[1] - box[3] < 3
            and not any(box[0] - 3 < v[0] < box[2] + 3 and v[3] - 3 < box[3] < v[1] + 3 for v in verticals)
        ]

    def _insert_drawn_blanks(self, fragments: list[Fragment]) -> list[Fragment]:
        """Add a blank for each rule that lies on a baseline, adjoins text and underlines none."""
        for left, top, right, bottom in self._find_rules():
            row = [f for f in fragments if f.bottom - f.height / 6 < (top + bottom) / 2 < f.bottom + f.height / 3]
            if not row or any(min(f.right, right) - max(f.left, left) > f.height / 2 for f in row):
                continue
            height = row[0].height
            before = next((f for f in row if abs(left - f.right) < 0.6 * height), None)
            after = next((f for f in row if abs(f.left - right) < 0.6 * height and f is not before), None)
            if right - left > 1.5 * height and (target := before or after):
                tail = "" if after is None else after.text if after.text[:1] in ".," else " " + after.text
                target.text = (f"{before.text} " if before else "") + BLANK + tail
                target.left, target.right = min(target.left, left), after.right if after else right
                if before and after:
                    fragments = [fragment for fragment in fragments if fragment is not after]
        return fragments


def _extend_fragment(current: Fragment, token: Fragment, has_space: bool) -> bool:
    """Append `token` to `current` if it continues it, and return whether it does."""
    if token.top < current.bottom or token.bottom > current.top:
        return False
    height, distance = max(current.height, token.height), token.left - current.right
    smaller, larger = sorted((current, token), key=lambda fragment: fragment.height)
    rise = smaller.bottom - larger.bottom - 0.23 * (larger.height - smaller.height)
    has_superscript = smaller.height < _MIN_SIZE_RATIO * height and height / 8 < rise < 0.75 * height
    is_raised, follows_mark = has_superscript and smaller is token, has_superscript and smaller is current
    is_initial = len(larger.text) <= 3 and larger.text.isupper() and height > _MIN_DROP_CAP_RATIO * smaller.height
    if (is_initial and (len(smaller.text) > 4 or not has_superscript)) or not (
        has_superscript or current.is_on_row_of(token)
    ):
        return False
    max_distance = height * (0.45 if current.text.isdigit() and not follows_mark else MIN_GUTTER)
    if not -height < distance < max_distance and unicodedata.bidirectional(token.text[0]) not in ("R", "AL"):
        return False
    if follows_mark and len(current.text) < 5:
        current.text = format_superscript(current.text)
        current.top, current.bottom, current.height = token.top, token.bottom, token.height
    separator = (
        " "
        if distance > height / 6 or (has_space and not is_raised and not -height / 8 < distance < height / 20)
        else ""
    )
    if not (is_raised and is_letter_note_mark(token.text, current.text + separator)):
        current.text += separator + (format_superscript(token.text) if is_raised else token.text)
    current.left, current.right = min(current.left, token.left), max(current.right, token.right)
    return True
