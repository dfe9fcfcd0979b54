"""Finds the parts of a web page that are not its main text: navigation, notes, captions and teasers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from gaptools.readers.cleaning.terms import TERMS

_MAX_BOILERPLATE_SHARE = 0.7
_MAX_TEASER_LENGTH = 300
_MAX_CREDIT_LENGTH = 100
_MIN_CONTENT_WORDS = 8
_MIN_REPORTED_WORDS = 3
_SENTENCE = re.compile(r"(?<!\S)(?:\S++\s++){3}[^\s.!?]*+\s?[.!?](?!\w)")
_PERIPHERAL_SELECTOR = (
    "nav, aside, footer, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], "
    "[role=search], [role=dialog], [role=note]"
)
_NOTE_TYPE = re.compile(r"(?:^|\s|doc-)(?:noteref|pagebreak|backlink|(?:foot|end|rear)notes?|page-list)(?!\S)")
_NAME_PATTERN = r"(?:^|\s)(?:(?:site|main|top|page|primary)[-_]?)?(?:{})(?!\S)"
# Elements with these class names or ids are annotations of the text.
_ANNOTATION_NAME = re.compile(
    _NAME_PATTERN.format(
        r"page-?num(?:ber)?|pageno|line-?num(?:ber)?|fnanchor|noteref|footnotes?(?:-ref)?|sr-only|skip-link"
        r"|mw-(?:editsection|jump)|pg-boilerplate"
    ),
    re.IGNORECASE,
)
_CAPTION_NAME = re.compile(TERMS.caption_class_names, re.IGNORECASE)
# Elements with these names are peripheral even if they hold prose.
_PERIPHERAL_NAME = re.compile(
    _NAME_PATTERN.format(
        r"footer|cookies?(?:[-_]\w+)?|comments|ads?|advert\w*|newsletter|noprint|copyright|reflist|infobox|catlinks"
        r"|printfooter|sitesub|navbox|references"
        rf"|(?:wp|thumb|image|img|photo|media|figure)[-_]*{TERMS.caption_class_names}s?(?:-text)?"
    ),
    re.IGNORECASE,
)
# Elements with these names are peripheral only if they consist mainly of links, or of a few words.
_NAVIGATION_NAME = re.compile(
    _NAME_PATTERN.format(
        r"nav(?:bar|igation)?|menu|sidebar|breadcrumbs?|toc|share|social|reference|(?:related|teaser|read-?more)[\w-]*"
    ),
    re.IGNORECASE,
)
_NAME_PATTERNS = {
    "annotation": _ANNOTATION_NAME,
    "peripheral": _PERIPHERAL_NAME,
    "navigation": _NAVIGATION_NAME,
    "caption": _CAPTION_NAME,
}
_TEASER = re.compile(rf"\W*+{TERMS.teaser_labels}\b", re.IGNORECASE)
_CREDIT = re.compile(r"[(\[]?(?:©|(?:\w+ )?(?:ph|f)otos?\s?[:©])", re.IGNORECASE)
_NOTE_LINK_TEXT = re.compile(r"[(\[](?:\w{1,3}|note \d+)[)\]]|[*†‡↩↑\ufe0e]++|(?P<bare>\d{1,3})")


class Boilerplate(NamedTuple):
    """The `mem_id` of each node to skip, and the subset that are notes, credits and teasers and need no warning."""

    node_ids: set[int]
    annotation_ids: set[int]


def has_gap_markup(node: LexborNode) -> bool:
    """Return whether the text of `node` has a gap, in this project's markup or in Anki's."""
    text = node.text()
    return "[[" in text or "{{c" in text


def has_prose(node: LexborNode) -> bool:
    """Return whether `node` holds a sentence and does not consist mainly of links."""
    return _SENTENCE.search(node.text(separator=" ")) is not None and _compute_link_share(node) < 0.5


def has_reportable_text(node: LexborNode) -> bool:
    """Return whether skipping `node` needs a warning: it has several words and does not consist mainly of links."""
    words = [word for word in node.text(separator=" ").split() if any(map(str.isalpha, word))]
    return (len(words) >= _MIN_REPORTED_WORDS and _compute_link_share(node) < 0.5) or has_prose(node)


def find_boilerplate(body: LexborNode) -> Boilerplate:
    """Return the boilerplate in `body`. An element that holds a gap is never boilerplate."""
    main = _find_main_element(body)
    max_length = _get_text_length(main) * _MAX_BOILERPLATE_SHARE
    annotations = list(find_note_marks(body))
    peripheral = body.css(_PERIPHERAL_SELECTOR)
    peripheral += (node for node in body.css("body > header") if node.css_first("nav, a"))
    for node in body.css("[class], [id]"):
        attributes = node.attributes
        name_type = _classify_names(attributes.get("class") or "") or _classify_names(attributes.get("id") or "")
        is_annotation = name_type == "annotation"
        is_peripheral = name_type == "peripheral" or (name_type == "navigation" and _is_navigation(node))
        is_peripheral |= name_type == "caption" and _is_beside_image(node)
        if (is_annotation or is_peripheral) and _get_text_length(node) < max_length:
            (annotations if is_annotation else peripheral).append(node)
    peripheral += (node for node in body.css("figcaption") if _get_text_length(node) < max_length)
    annotations += *_find_teasers(body), *_find_credits(body)
    peripheral += filter(_is_link_list, body.css("ul, ol, :is(div, p, td):has(> a ~ a ~ a):not(:has(> p, > div))"))
    ancestor_ids = {main.mem_id}
    while main.mem_id != body.mem_id and (parent := main.parent):
        siblings = (node for node in parent.iter(include_text=True) if node.mem_id != main.mem_id)
        peripheral += (node for node in siblings if not _is_content(node))
        ancestor_ids.add((main := parent).mem_id)
    annotation_ids = {node.mem_id for node in annotations if not has_gap_markup(node)}
    peripheral = [node for node in peripheral if node.mem_id not in ancestor_ids and not has_gap_markup(node)]
    return Boilerplate((annotation_ids | {node.mem_id for node in peripheral}) - ancestor_ids, annotation_ids)


@lru_cache(maxsize=4096)
def _classify_names(names: str) -> str | None:
    """Return the type of boilerplate that `names`, the value of a class or id attribute, indicates."""
    return next((name_type for name_type, pattern in _NAME_PATTERNS.items() if pattern.search(names)), None)


def find_note_marks(root: LexborNode) -> Iterator[LexborNode]:
    """Yield the note links, notes and page marks in `root`."""
    for node in root.css(r"[epub\:type], [role]"):
        if _NOTE_TYPE.search(f"{node.attrs.get('epub:type')} {node.attrs.get('role')}"):
            yield node
    yield from (node for node in root.css("sup") if node.css_first("a[href*='#']"))
    for link in root.css("a[href*='#']"):
        if mark := _NOTE_LINK_TEXT.fullmatch(link.text(strip=True)):
            follows_space = link.prev is None or link.prev.text()[-1:].isspace()
            if not (mark["bare"] and follows_space) or link.css_first("sup"):
                yield link


def _get_text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _compute_link_share(node: LexborNode) -> float:
    links = node.css("a[href]") if node.is_element_node else []
    return sum(map(_get_text_length, links)) / max(1, _get_text_length(node))


def _find_main_element(body: LexborNode) -> LexborNode:
    for selector, min_share in (("main, [role=main]", 0.1), ("article", 0.5)):
        nodes = body.css(selector)
        if len({node.mem_id for node in nodes}) == 1 and _get_text_length(nodes[0]) > min_share * _get_text_length(
            body
        ):
            return nodes[0]
    return body


def _is_content(node: LexborNode) -> bool:
    """Return whether `node`, which lies outside the main element, is part of the text."""
    is_long = len(node.text(separator=" ").split()) >= _MIN_CONTENT_WORDS or node.tag in ("p", "section", "h2", "h3")
    return not node.is_comment_node and (has_prose(node) or (is_long and _compute_link_share(node) < 0.3))


def _is_navigation(node: LexborNode) -> bool:
    text = node.text(separator=" ")
    is_label = len(text.split()) < 3 and not text.rstrip().endswith((".", "!", "?"))
    return is_label or _compute_link_share(node) > (0.5 if _SENTENCE.search(text) else 0.2)


def _is_link_list(node: LexborNode) -> bool:
    return len(node.css("a[href]")) > 1 and _compute_link_share(node) > 0.8


def _is_beside_image(node: LexborNode) -> bool:
    """Return whether an image is in `node` or in one of the four nodes before it."""
    candidate: LexborNode | None = node
    for _ in range(5):
        if candidate is None:
            break
        if candidate.is_element_node and candidate.css_first("img, picture"):
            return True
        candidate = candidate.prev
    return False


def _find_credits(body: LexborNode) -> Iterator[LexborNode]:
    """Yield each short photo credit, such as "© Agency", among the four nodes after an image or after its parent."""
    for image in body.css("img"):
        for node in (image, image.parent):
            for _ in range(4):
                if node is None or (node := node.next) is None:
                    break
                text = node.text().strip()
                if len(text) < _MAX_CREDIT_LENGTH and _CREDIT.match(text) and not has_prose(node):
                    yield node


def _find_teasers(body: LexborNode) -> Iterator[LexborNode]:
    """Yield each short block that consists of a label such as "Read more" and a link."""
    for node in body.css(":is(p, div, li, section, blockquote):has(> a[href], > * > a[href])"):
        if len(text := node.text()) < _MAX_TEASER_LENGTH and (label := _TEASER.match(text)):
            label_share = len(label[0]) / _get_text_length(node)
            if label_share + _compute_link_share(node) > 0.8:
                yield node
