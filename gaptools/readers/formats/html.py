"""Reads the visible main text of an HTML page."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from gaptools.errors import InputError
from gaptools.readers.cleaning.unwrap import unwrap
from gaptools.readers.common import css
from gaptools.readers.common.boilerplate import Boilerplate, find_boilerplate, has_gap_markup, has_reportable_text
from gaptools.readers.common.containers import parse_integer
from gaptools.readers.common.rich_text import RichTextBuilder, Styles, format_list_label
from gaptools.readers.context import ReaderContext, check_length, check_limit
from gaptools.records import Record
from gaptools.text.normalization import normalize_line, normalize_text, strip_gutenberg

MAX_TAGS = 1_000_000
MAX_OPEN_BLOCKS = 500
MAX_OPEN_TAGS = 5000  # old pages leave many <font> elements unclosed

DATA_URL = re.compile(r"(?<=;base64,)[\w+/=]{100,}+")
"""The payload of an embedded image or font, which does not count toward the length limits."""


def _split_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCK_TAGS = _split_names(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul"
)
_NON_TEXT_TAGS = _split_names(
    "audio button canvas iframe noscript object rp rt script style svg template textarea video"
)
_SELF_CLOSING_TAGS = _split_names(
    "area base br col dd dt embed hr img input li link meta option p param source td th tr wbr"
)
_STYLE_BY_TAG = {
    **{"b": "bold", "strong": "bold", "u": "underline", "ins": "underline", "sup": "superscript"},
    **dict.fromkeys(("s", "del", "strike"), "struck"),
}
_DROP_CAP_CLASS = re.compile(r"drop-?cap|lettrine|initial", re.IGNORECASE)
_ABSOLUTE_URL = re.compile(r"\s*+(?:[a-zA-Z][\w+.-]*+:|/|$)")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)[^<>]*+>")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the records of the HTML page whose bytes are `data`."""
    extractor = PageExtractor(context)
    text = extractor.extract_text(context.decode_document(data), partial(_read_local_style_sheet, context))
    extractor.report_skipped_prose()
    return context.build_records(text)


def _read_local_style_sheet(context: ReaderContext, href: str) -> str:
    """Return the CSS that the relative URL `href` names, or "" if it is no file under the directory of the page."""
    if _ABSOLUTE_URL.match(href):
        return ""
    page = Path(context.name)
    try:
        path = (page.parent / unquote(re.split("[?#]", href)[0])).resolve()
        if page.is_file() and path.is_relative_to(page.parent.resolve()) and path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace") as stream:
                return stream.read(css.MAX_CSS_LENGTH + 1)
    except OSError, ValueError:
        pass
    context.note(f"the style sheet {href[:80]!r} was not read, so text that it hides is kept")
    return ""


@dataclass
class PageExtractor:
    """Extracts the text of the pages of one document, whose tags count toward one limit."""

    context: ReaderContext
    _tag_count: int = 0
    _skipped_prose: list[str] = field(default_factory=list)

    def extract_text(self, source: str, read_style_sheet: Callable[[str], str] = lambda href: "") -> str:
        """Return the main text of the page `source`. `read_style_sheet` returns the CSS that a link's `href` names."""
        self._tag_count += source.count("<")
        _check_tag_count(self._tag_count)
        page = _parse_html(source)
        walker = _PageWalker(page, self.context.options.gap_styles, read_style_sheet, is_document=True)
        if page.body is None:
            return ""
        walker.boilerplate = find_boilerplate(page.body)
        text = walker.build_text()
        self._skipped_prose += walker.skipped_prose
        return strip_gutenberg(text)

    def report_skipped_prose(self) -> None:
        """Warn about the text that was skipped as hidden or peripheral."""
        if self._skipped_prose:
            word_count = sum(len(text.split()) for text in self._skipped_prose)
            self.context.note(f"skipped {word_count} words that are hidden or outside the main text")


def extract_fragment_text(source: str, gap_styles: frozenset[str] = frozenset(), *, is_document: bool = False) -> str:
    """Return all visible text of the HTML fragment `source`, with words in `gap_styles` as gaps.

    `is_document` says that the result will be cleaned as a document, and so needs list labels and escaped code.
    """
    _check_tag_count(source.count("<"))
    return _PageWalker(_parse_html("<body>" + source), gap_styles, lambda href: "", is_document).build_text()


def _check_tag_count(tag_count: int) -> None:
    if tag_count > MAX_TAGS:
        raise InputError(f"the HTML has more than the limit of {MAX_TAGS:,} tags; split the document")


def _parse_html(source: str) -> LexborHTMLParser:
    """Parse `source` after checking its length and nesting depth. Parsing time is quadratic in the depth."""
    check_length(len(source := DATA_URL.sub("", source) if ";base64," in source else source))
    if source.count("<") > MAX_OPEN_BLOCKS:
        open_tags: Counter[str] = Counter()
        for tag in _TAG.finditer(source):
            name = tag[2].lower()
            if name not in _SELF_CLOSING_TAGS and not (tag[0].endswith("/>") and name not in _BLOCK_TAGS):
                open_tags[name] = max(0, open_tags[name] + (-1 if tag[1] else 1))
                if open_tags[name] > (limit := MAX_OPEN_BLOCKS if name in _BLOCK_TAGS else MAX_OPEN_TAGS):
                    raise InputError(f"<{name}> is nested deeper than the limit of {limit:,}")
    return LexborHTMLParser(source)


def _is_inside_sentence(control: LexborNode) -> bool:
    """Return whether text adjoins the form `control` as it does a blank, unlike a search or login field."""
    before, after = (node.text().strip() if node and node.is_text_node else "" for node in (control.prev, control.next))
    return bool(after) and (bool(before) or after.endswith((".", "?", "!", ")")))


class _PageWalker:
    """Converts the body of `page` to text. `is_document` has the same meaning as in `extract_fragment_text`."""

    def __init__(
        self,
        page: LexborHTMLParser,
        gap_styles: frozenset[str],
        read_style_sheet: Callable[[str], str],
        is_document: bool,
    ) -> None:
        style_sheets: list[str] = []
        css_length = 0
        for node in page.css("style, link[rel~=stylesheet]:not([rel~=alternate])"):
            if css.is_screen_media(node.attrs.get("media")) and not (node.parent and node.parent.tag == "noscript"):
                is_linked = node.tag == "link"
                style_sheets.append(read_style_sheet(node.attrs.get("href") or "") if is_linked else node.text())
                css_length += len(style_sheets[-1]) * is_linked
                check_limit(css_length, css.MAX_CSS_LENGTH, "characters of linked CSS")
        page.strip_tags(sorted(_NON_TEXT_TAGS), recursive=True)
        self.boilerplate = Boilerplate(set(), set())
        self.skipped_prose: list[str] = []
        self._body = page.body
        self._rule_styles = css.compute_styles(page, list(filter(None, style_sheets)), bool(gap_styles))
        self._builder = RichTextBuilder(gap_styles)
        self._is_document = is_document
        self._labels: dict[int, str] = {}
        # The stack holds nodes to visit, and the builder methods that close the open blocks.
        self._stack: list[tuple[LexborNode, Styles] | Callable[[], None]] = []

    def build_text(self) -> str:
        """Return the text of the nodes that are visible and not in `boilerplate`."""
        if self._body:  # the body's own styles are ignored: scripts reveal a hidden body once it has loaded
            self._push_children(self._body, {})
        while self._stack:
            entry = self._stack.pop()
            if not isinstance(entry, tuple):
                entry()
                continue
            node, styles = entry
            if node.mem_id in self.boilerplate.node_ids:
                if node.mem_id not in self.boilerplate.annotation_ids and has_reportable_text(node):
                    self.skipped_prose.append(node.text(separator=" "))
            elif node.is_text_node:
                self._add_text(_WHITE_SPACE.sub(" ", node.text_content or ""), styles)
            elif node.is_element_node:
                self._visit_element(node, styles)
        return self._builder.build_text(with_labels=self._is_document)

    def _push_children(self, node: LexborNode, styles: Styles) -> None:
        self._stack += [(child, styles) for child in node.iter(include_text=True)][::-1]

    def _add_text(self, text: str, styles: Styles) -> None:
        if styles.get("hidden") or styles.get("zero_size"):
            self.skipped_prose += [text] * any(map(str.isalpha, text))
            return
        if styles.get("code") and self._is_document and "[" in text:
            text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
        if styles.get("preformatted"):
            text = "\n\n".join(map(unwrap, re.split(r"\n ?\n", normalize_text(text))))
        self._builder.add_text(text, styles)

    def _visit_element(self, node: LexborNode, styles: Styles) -> None:
        tag, attributes = node.tag or "", node.attributes
        own_styles = self._rule_styles.get(node.mem_id, {})
        if declarations := attributes.get("style"):
            own_styles = own_styles | css.parse_declarations(declarations)
        if "hidden" in attributes or own_styles.get("undisplayed") or own_styles.get("transparent"):
            if has_reportable_text(node) or has_gap_markup(node):
                self.skipped_prose.append(node.text(separator=" "))
            return
        if tag in _STYLE_BY_TAG:
            styles = styles | {_STYLE_BY_TAG[tag]: True}
        if own_styles:  # a descendant cannot remove an ancestor's text decoration
            styles = styles | own_styles | {key: True for key in ("underline", "struck") if styles.get(key)}
        is_drop_cap = "class" in attributes and _DROP_CAP_CLASS.search(attributes["class"] or "")
        if tag in _BLOCK_TAGS and not (is_drop_cap and len(node.text(strip=True)) == 1):
            self._open_block(node, tag)
        match tag:
            case "br":
                self._builder.end_line()
            case "a" if "href" in attributes:
                self._push_children(node, styles | {"link": True})
            case "code":
                self._push_children(node, styles | {"code": True})
            case "pre":
                self._add_text(node.text(), styles | {"preformatted": True, "code": bool(node.css_first("code"))})
            case "img" if is_drop_cap and len(letter := attributes.get("alt") or "") == 1:
                self._builder.add_text(letter, styles)
            case "input" | "select":
                if (
                    self._is_document
                    and not (styles.get("hidden") or styles.get("zero_size"))
                    and _is_inside_sentence(node)
                ):
                    self._visit_form_control(node)
            case _:
                self._push_children(node, styles)

    def _open_block(self, node: LexborNode, tag: str) -> None:
        self._builder.end_paragraph()
        self._stack.append(self._builder.end_row if tag == "tr" else self._builder.end_paragraph)
        if tag == "tr":
            self._builder.start_row()
        elif tag in ("td", "th"):
            self._builder.start_cell()
        elif tag == "li":
            self._builder.set_label(self._labels.pop(node.mem_id, ""))
            self._stack.insert(-1, lambda: self._builder.set_label(""))
        elif tag in ("ol", "ul"):
            items = [child for child in node.iter() if child.tag == "li"]
            is_alphabetic = node.attrs.get("type") in ("a", "A")
            for number, item in enumerate(items, parse_integer(node.attrs.get("start") or "1")):
                self._labels[item.mem_id] = format_list_label(number, is_alphabetic) if tag == "ol" else "•"

    def _visit_form_control(self, control: LexborNode) -> None:
        if control.tag == "select":
            selected = control.css_first("option[selected]:not([disabled])")
            choices = [normalize_line(option.text()) for option in control.css("option:not([disabled])")]
            self._builder.add_field(selected.text() if selected else "", choices)
        elif (control.attrs.get("type") or "text").lower() == "text":
            self._builder.add_field(control.attrs.get("value") or "")
