"""Reads Markdown. Double brackets in code and wiki links are not gaps."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from gaptools.errors import InputError
from gaptools.readers.cleaning.blanks import normalize_blanks
from gaptools.readers.cleaning.gap_syntax import convert_cloze_markup
from gaptools.readers.cleaning.marks import remove_line_numbers
from gaptools.readers.cleaning.unwrap import unwrap
from gaptools.readers.common.rich_text import PlaceholderMap
from gaptools.readers.common.wiki_links import convert_wiki_links
from gaptools.readers.context import ReaderContext, check_limit
from gaptools.readers.formats.html import DATA_URL, extract_fragment_text
from gaptools.readers.formats.plain import check_markup
from gaptools.records import Record
from gaptools.text.normalization import normalize_text

MAX_LENGTH = 10_000_000
MAX_SYNTAX_CHARACTERS = 300_000
MAX_NESTING = 30

_SYNTAX_CHARACTERS = "\n*_[`<|~"
_FRONT_MATTER = re.compile(r"\A---\n\w+:.{0,5000}?\n(?:---|\.\.\.)\n", re.DOTALL)
# A fence around a whole document, as copied from a chat, does not make it code.
_OUTER_FENCE = re.compile(r"\A\s*+```(?:markdown|md|te?xt)?\n((?:(?!```).*+\n)++)```\s*+\Z")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)[^\n]{1,1000}?\1")
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:.*+(?:\n(?:  |\t).*+)*+|\[\^[\w-]{1,40}\]", re.MULTILINE)
# The parser would read two blanks on one line as emphasis.
_MASKED_UNDERSCORE = "\U000f0004"
_UNDERSCORE_BLANK = re.compile(r"(?<![\w\n])(?<!\A)(?:_{2,}+\(?\d{1,3}\)?_{2,}+|_{3,}+(?!\w))")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the records of the Markdown file whose bytes are `data`."""
    source = DATA_URL.sub("", re.sub("\r\n?", "\n", context.decode_document(data)))
    check_limit(len(source), MAX_LENGTH, "characters of Markdown")
    check_limit(sum(map(source.count, _SYNTAX_CHARACTERS)), MAX_SYNTAX_CHARACTERS, "line breaks and Markdown marks")
    front_matter = match[0] if (match := _FRONT_MATTER.match(source)) else ""
    source = "\n" * front_matter.count("\n") + _OUTER_FENCE.sub(r"\n\1", source[len(front_matter) :])
    placeholders = PlaceholderMap()
    masked = _FOOTNOTE.sub(lambda note: "\n" * note[0].count("\n"), source)
    masked = convert_wiki_links(masked, front_matter, context.note)
    masked = placeholders.hide_markup(convert_cloze_markup(normalize_blanks(remove_line_numbers(masked))))
    masked = _UNDERSCORE_BLANK.sub(lambda blank: blank[0].replace("_", _MASKED_UNDERSCORE), masked)
    # Line breaks are kept and then unwrapped as in plain text, since drills are typed with one item a line.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    tokens = parser.parse(masked)
    if any(token.level >= MAX_NESTING - 1 for token in tokens):  # the parser discards deeper content
        raise InputError(f"lists or quotations are nested deeper than the limit of {MAX_NESTING // 2 - 1}")
    check_markup(_mask_code(masked, tokens, placeholders))
    for token in (child for parent in tokens for child in parent.children or [parent]):
        if token.type in ("fence", "code_block", "code_inline"):
            token.content = placeholders.restore(token.content)
    html = parser.renderer.render(tokens, parser.options, {}).replace(_MASKED_UNDERSCORE, "_")
    text = extract_fragment_text(html, context.options.gap_styles, is_document=True)
    return context.build_records(unwrap(normalize_text(placeholders.restore(text))))


def _mask_code(source: str, tokens: Sequence[Token], placeholders: PlaceholderMap) -> str:
    """Return `source` with its markup restored and its code removed, keeping the line numbers."""
    lines = source.split("\n")
    for token in tokens:
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = [""] * (end - start)
    return placeholders.restore(_CODE_SPAN.sub("code", "\n".join(lines)))
