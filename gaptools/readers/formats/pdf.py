"""Reads the text layer of a PDF in reading order, without running heads, line numbers and footnotes."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2

from gaptools.errors import InputError
from gaptools.readers.cleaning.blanks import normalize_blanks
from gaptools.readers.cleaning.headings import ITEM_LABEL, is_exercise_heading, match_key_heading, parse_instruction
from gaptools.readers.cleaning.marks import format_superscript, remove_line_numbers
from gaptools.readers.cleaning.terms import TERMS
from gaptools.readers.cleaning.unwrap import ends_sentence, starts_in_lower_case, unwrap
from gaptools.readers.common import pdf_layout
from gaptools.readers.common.pdf_layout import Block, has_same_size
from gaptools.readers.common.pdf_text import Fragment, PageText
from gaptools.readers.context import ReaderContext, check_limit
from gaptools.records import Record
from gaptools.text.normalization import normalize_text, strip_gutenberg

MAX_PAGES = 10_000
MAX_LENGTH = 20_000_000
MAX_PAGE_FRAGMENTS = 5_000

_MAX_STAMP_LENGTH = 50
_MAX_MARGIN_BANDS = 3
_MAX_MARGIN_LENGTH = 120
_MAX_INTERRUPTING_BLOCKS = 4
_MIN_PAGE_NUMBER_DISTANCE = 6  # in line heights
_BLOCK_START = "\U000f0003"
_OCR_ADVICE = "run OCR on it first, such as ocrmypdf"
_PAGE_NUMBER = re.compile(
    rf"[-–—\s]*(?:{TERMS.page_labels} ?)?(\d{{1,4}})(?: ?(?:/|{TERMS.page_count_separators}) ?\d+)?[-–—\s]*", re.I
)
_NUMBER = re.compile(r"\b\d{1,4}\b")
_NOTE_LABEL = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]++|\d{1,3}(?!\d)")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Yield the records of the PDF whose bytes are `data`. Scanned pages among readable ones are reported as errors."""
    pages, scanned_numbers = _read_pages(data)
    page_blocks = [_remove_footnotes(_build_page_blocks(fragments)) for fragments in _remove_running_heads(pages)]
    blocks = _move_interruptions([block for blocks in page_blocks for block in blocks])
    if len(scanned_numbers) == len(pages) > 0 or (scanned_numbers and not blocks):
        raise InputError(f"this PDF is a scan, with images in place of text; {_OCR_ADVICE}")
    yield from context.build_records(_join_blocks(blocks))
    if scanned_numbers:
        context.fail(
            f"{len(scanned_numbers)} of {len(pages)} pages, starting at page {scanned_numbers[0]}, are scanned images "
            f"and were not read; {_OCR_ADVICE}"
        )


def _read_pages(data: bytes) -> tuple[list[list[Fragment]], list[int]]:
    """Return the fragments of each page, and the numbers of the scanned pages."""
    pages: list[list[Fragment]] = []
    scanned_numbers: list[int] = []
    length = 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            check_limit(len(document), MAX_PAGES, "pages")
            for page_number, page in enumerate(document, 1):
                with closing(page):
                    page_text = PageText(page)
                    check_limit(length := length + len(page_text.text), MAX_LENGTH, "characters")
                    is_scan = _is_scan(page, page_text.text.strip())
                    scanned_numbers += [page_number] * is_scan
                    pages.append(page_text.extract_fragments())
                check_limit(len(pages[-1]), MAX_PAGE_FRAGMENTS, f"text fragments on page {page_number}")
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("this PDF is locked by a password; save a copy without one") from None
        raise InputError("this PDF is damaged or incomplete; save or copy it again") from None
    return pages, scanned_numbers


def _is_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    """Return whether images cover much of `page` and its `text` is at most a page number or a scanner's stamp."""
    if len(text) > _MAX_STAMP_LENGTH or "\n" in text:
        return False
    min_share = 0.5 if any(map(str.isalpha, text)) else 0.05
    bounds = (image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    # The bounds of an image inside a form object are not in page coordinates.
    has_nested_image = not area and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(area >= min_share * page.get_width() * page.get_height() or has_nested_image)


def _find_margin_bands(fragments: list[Fragment]) -> Iterator[tuple[list[Fragment], bool]]:
    """Yield the outermost bands of a page, and whether a vertical space separates each from the body."""
    bands = pdf_layout.split_bands(fragments)
    for ordered in (bands, bands[::-1]):
        distances = (
            max(min(f.bottom for f in first) - second[0].top, min(f.bottom for f in second) - first[0].top)
            for first, second in pairwise(ordered[: _MAX_MARGIN_BANDS + 1])
        )
        count = next((i for i, distance in enumerate(distances, 1) if distance > ordered[i][0].height), 0)
        yield from ((band, count > 0) for band in ordered[: count or 1])


def _get_recurrence_keys(text: str, page_index: int) -> list[tuple[str, int | None]]:
    """Return `text` itself, and for each number in it the remaining text and the number's offset from the page."""
    numbers = _NUMBER.finditer(text[:_MAX_MARGIN_LENGTH])
    return [(text, None), *((text[: n.start()] + text[n.end() :], int(n[0]) - page_index) for n in numbers)]


def _match_page_numbers(band: list[Fragment]) -> list[re.Match[str]]:
    return [number for fragment in band if (number := _PAGE_NUMBER.fullmatch(fragment.text[:40]))]


def _find_isolated_page_number(band: list[Fragment], page: list[Fragment]) -> Fragment | None:
    """Return the number at an end of `band` that is far from its text and in no column of numbers on `page`."""
    ordered = sorted(band, key=lambda fragment: fragment.left)
    for number, neighbor in zip((ordered[0], ordered[-1]), (*ordered[1:2], *ordered[-2:-1]), strict=False):
        distance = max(number.left - neighbor.right, neighbor.left - number.right)
        if number.text.isdecimal() and len(number.text) < 4 and distance > _MIN_PAGE_NUMBER_DISTANCE * number.height:
            column = [f for f in page if f.text.isdecimal() and f.left < number.right and f.right > number.left]
            if len(column) == 1:
                return number
    return None


def _remove_running_heads(pages: list[list[Fragment]]) -> list[list[Fragment]]:
    """Remove each margin band that is a page number, holds one, or recurs with only the page number changed."""
    margins = [
        (page_index, " ".join(f.text for f in sorted(band, key=lambda f: f.left)), band, is_separated)
        for page_index, fragments in enumerate(pages)
        for band, is_separated in _find_margin_bands(fragments)
    ]
    texts = {(page_index, text) for page_index, text, _, _ in margins}
    key_counts = Counter(key for page_index, text in texts for key in _get_recurrence_keys(text, page_index))
    page_numbers = {(index, int(number[1])) for index, _, band, _ in margins for number in _match_page_numbers(band)}
    offset_counts = Counter(number - page_index for page_index, number in page_numbers)

    def is_running_head(page_index: int, text: str, band: list[Fragment], is_separated: bool) -> bool:
        if _PAGE_NUMBER.fullmatch(text[:40]):
            return True
        is_content = "[[" in text or is_exercise_heading(text) or ITEM_LABEL.match(text) or parse_instruction(text)
        if len(text) > _MAX_MARGIN_LENGTH or is_content or ("__" in text and ends_sentence(text)):
            return False
        keys = _get_recurrence_keys(text, page_index)
        numbers = _match_page_numbers(band)
        if is_separated and any(not number[0].isdigit() for number in numbers):
            return True
        has_page_number = any(offset_counts[offset] > 1 for _, offset in keys if offset is not None)
        if has_page_number and (text.isupper() or (is_separated and numbers)):
            return True
        if (heading := match_key_heading(text)) and heading["unambiguous"] and not heading["prefix"]:
            return False
        return max(key_counts[key] for key in keys) >= (max(3, len(pages) / 2) if ends_sentence(text) else 2)

    removed = {(margin[0], fragment.order) for margin in margins if is_running_head(*margin) for fragment in margin[2]}
    # A header that occurs once may be the title, so only its page number is removed.
    for page_index, _, band, is_separated in margins:
        if is_separated and (page_number := _find_isolated_page_number(band, pages[page_index])):
            removed.add((page_index, page_number.order))
    return [[f for f in fragments if (index, f.order) not in removed] for index, fragments in enumerate(pages)]


def _build_page_blocks(fragments: list[Fragment]) -> list[Block]:
    fragments = [fragment for fragment in fragments if fragment.text.strip()]
    return pdf_layout.build_blocks(pdf_layout.remove_margin_numbers(pdf_layout.merge_drop_caps(fragments)))


def _remove_footnotes(blocks: list[Block]) -> list[Block]:
    """Remove each block in a smaller font that starts with the number of a note mark in an earlier block."""
    kept: list[Block] = []
    mark_heights: dict[str, float] = {}
    for block in blocks:
        label = _NOTE_LABEL.match(block[0].text)
        is_note = label and block[0].height < 0.93 * mark_heights.get(format_superscript(label[0]), 0)
        if not is_note or any("[[" in line.text for line in block):
            kept.append(block)
            mark_heights |= {
                mark: line.height for line in block for mark in _NOTE_LABEL.findall(line.text) if not mark.isascii()
            }
    return kept


def _ends_inside_sentence(block: Block) -> bool:
    """Return whether the last line of `block` is a nearly full line of prose without terminal punctuation."""
    last = block[-1]
    is_full = last.right - last.left > 0.7 * min((line.right - line.left for line in block[-3:-1]), default=math.inf)
    return is_full and not last.text.isupper() and not ends_sentence(last.text) and ":" not in last.text[-2:]


def _move_interruptions(blocks: list[Block]) -> list[Block]:
    """Move blocks that interrupt a sentence, such as text boxes and captions, behind the block that continues it."""
    blocks = blocks[:]
    for index in range(len(blocks) - 2):
        last, following = blocks[index][-1], blocks[index + 1][0]
        if not _ends_inside_sentence(blocks[index]):
            continue
        if has_same_size(last, following) and (
            starts_in_lower_case(following.text) or ITEM_LABEL.match(following.text)
        ):
            continue
        for other in range(index + 2, min(index + 2 + _MAX_INTERRUPTING_BLOCKS, len(blocks))):
            first, interrupting = blocks[other][0], blocks[other - 1]
            is_open = len(interrupting) > 1 and not ends_sentence(interrupting[-1].text)
            if (is_open and has_same_size(interrupting[-1], first)) or ITEM_LABEL.match(first.text):
                break
            if has_same_size(last, first) and (
                starts_in_lower_case(first.text) or following.height < 0.88 * last.height
            ):
                blocks[index + 1 : other + 1] = [blocks[other], *blocks[index + 1 : other]]
                break
    return blocks


def _ends_paragraph(previous: Fragment, line: Fragment, starts_block: bool) -> bool:
    """Return whether the geometry shows a paragraph boundary between the lines `previous` and `line`."""
    if starts_in_lower_case(line.text) and not ITEM_LABEL.match(line.text):
        return False
    if not starts_block:
        return (
            ends_sentence(previous.text)
            and line.left - previous.left > line.height / 2
            and not ITEM_LABEL.match(previous.text)
        )
    is_below = line.top < previous.top
    return not has_same_size(previous, line) or (
        is_below and (ends_sentence(previous.text) or previous.bottom - line.top > line.height)
    )


def _join_blocks(blocks: list[Block]) -> str:
    """Return the text of `blocks` with one paragraph a line."""
    lines: list[str] = []
    previous = None
    for block in blocks:
        for line in block:
            if previous and _ends_paragraph(previous, line, line is block[0]):
                lines.append("")
            lines.append(line.text.strip() + _BLOCK_START * (line is block[0]))
            previous = line
    # PDFium gives characters beyond the Basic Multilingual Plane as surrogate pairs.
    text = "\n".join(lines).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = strip_gutenberg(normalize_blanks(normalize_text(text)))
    block_starts = {index for index, line in enumerate(text.split("\n")) if line.endswith(_BLOCK_START)}
    return unwrap(remove_line_numbers(text.replace(_BLOCK_START, "")), block_starts)
