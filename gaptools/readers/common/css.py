"""Applies the CSS rules that affect which text of a page is visible and how it is emphasized."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from gaptools.errors import InputError
from gaptools.readers.common.rich_text import Styles

MAX_CSS_LENGTH = 5_000_000
MAX_SELECTOR_TESTS = 200_000_000

_MAX_AT_RULE_DEPTH = 5
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|mso-hide|opacity|font(?:-size|-weight)?|text-decoration|vertical-align)"
    r"(?:-line)?\s*+:([^;{}]*+)"
)
_ZERO = r"\s*+(?:0++\.?0*+|\.0++)(?![\d.])"
_STYLE_PATTERNS = {
    "display": {"undisplayed": re.compile("none")},
    "mso-hide": {"undisplayed": re.compile("all")},
    "visibility": {"hidden": re.compile("hidden|collapse")},
    "opacity": {"transparent": re.compile(f"^{_ZERO}")},
    "font": {"zero_size": re.compile(f"^{_ZERO}")},
    "font-size": {"zero_size": re.compile(f"^{_ZERO}")},
    "font-weight": {"bold": re.compile("bold|[6-9]00")},
    "text-decoration": {"underline": re.compile("underline"), "struck": re.compile("line-through")},
    "vertical-align": {"superscript": re.compile("super")},
}
_EMPHASIS_STYLES = frozenset(("bold", "underline"))
_RELEVANT_VALUE = re.compile(
    rf"display\s*+:\s*+none|(?:opacity|font|font-size)\s*+:{_ZERO}"
    r"|hidden|collapse|mso-hide|line-through|super|underline",
    re.IGNORECASE,
)
_WIDE_SCREEN_QUERY = re.compile(r"(?:only )?(?:screen|all)?(?: and )?(?:\( ?min-width[^()]*+\))?|not print")
_PSEUDO_ELEMENT = re.compile(r"::|:(?:before|after|first-letter|first-line)")


class _Rule(NamedTuple):
    priority: tuple[bool, int, int, int]
    """The `!important` flag, followed by the selector's specificity."""
    selector: str
    required_names: frozenset[str]
    """The classes and ids without which the selector cannot match."""
    styles: Styles


def parse_declarations(declarations: str) -> Styles:
    """Return the styles that `declarations`, the value of a `style` attribute or the body of a rule, set.

    A descendant can override "hidden" and "zero_size", but not "undisplayed" (`display: none`) or "transparent".
    """
    return {
        style: pattern.search(value) is not None
        for name, value in _DECLARATION.findall(declarations.lower())
        for style, pattern in _STYLE_PATTERNS[name].items()
    }


def is_screen_media(media: str | None) -> bool:
    """Return whether the media query list `media` applies on a desktop screen."""
    return any(_WIDE_SCREEN_QUERY.fullmatch(query.strip()) for query in (media or "").lower().split(","))


def compute_styles(page: LexborHTMLParser, style_sheets: list[str], needs_emphasis: bool) -> dict[int, Styles]:
    """Return the styles that `style_sheets` give to the elements of `page`, by `mem_id`.

    Unless `needs_emphasis` is set, rules that only concern bold or underlined text are skipped.
    """
    if not (style_sheets and (needs_emphasis or any(map(_RELEVANT_VALUE.search, style_sheets)))):
        return {}
    if (length := sum(map(len, style_sheets))) > MAX_CSS_LENGTH:
        raise InputError(f"the CSS has {length:,} characters, more than the limit of {MAX_CSS_LENGTH:,}")
    rules = [rule for style_sheet in style_sheets for rule in _parse_style_sheet(style_sheet)]
    enabled = {style for rule in rules for style, is_enabled in rule.styles.items() if is_enabled}
    enabled = enabled | _EMPHASIS_STYLES if needs_emphasis else enabled - _EMPHASIS_STYLES
    if not (rules := [rule for rule in rules if not enabled.isdisjoint(rule.styles)]):
        return {}
    elements = page.css("*")
    names = {
        name for node in elements for key in ("class", "id") for name in (node.attrs.get(key) or "").lower().split()
    }
    rules = [rule for rule in rules if rule.required_names <= names]
    if len(rules) * len(elements) > MAX_SELECTOR_TESTS:
        raise InputError(
            f"{len(rules):,} CSS rules times {len(elements):,} elements exceeds the limit of {MAX_SELECTOR_TESTS:,}"
        )
    styles: defaultdict[int, Styles] = defaultdict(dict)
    for rule in sorted(rules, key=lambda rule: rule.priority):
        try:
            matches = page.css(rule.selector)
        except SelectolaxError:  # browsers also ignore a selector that they cannot parse
            continue
        for node in matches:
            styles[node.mem_id].update(rule.styles)
    return styles


@lru_cache(maxsize=8)  # the chapters of a book share their style sheets
def _parse_style_sheet(source: str) -> list[_Rule]:
    import tinycss2

    try:
        return list(_iter_rules(tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True), 0))
    except RecursionError:
        raise InputError("the CSS is nested deeper than the parser's limit") from None


def _iter_rules(nodes: Iterable[Any], depth: int) -> Iterator[_Rule]:
    import tinycss2

    for node in nodes:
        if node.type == "at-rule" and node.content and depth < _MAX_AT_RULE_DEPTH:
            keyword = node.lower_at_keyword
            if keyword in ("layer", "supports") or (
                keyword == "media" and is_screen_media(tinycss2.serialize(node.prelude))
            ):
                yield from _iter_rules(tinycss2.parse_rule_list(node.content), depth + 1)
        elif node.type == "qualified-rule":
            body = tinycss2.serialize(token for token in node.content if token.type != "{} block")
            for declaration in _DECLARATION.finditer(body := body.lower()):
                if declaration[1] == "opacity" and "animation" in body:  # the element fades in
                    continue
                for is_comma, group in groupby(node.prelude, key=lambda token: token == ","):
                    selector = tinycss2.serialize(tokens := list(group)).strip()
                    if not is_comma and selector and not _PSEUDO_ELEMENT.search(selector):
                        yield _build_rule(selector, tokens, declaration[0])


def _build_rule(selector: str, tokens: list[Any], declaration: str) -> _Rule:
    ids = [token.value.lower() for token in tokens if token.type == "hash"]
    classes = [token.lower_value for previous, token in pairwise(tokens) if previous == "." and token.type == "ident"]
    class_count = sum(token in (".", ":") or token.type == "[] block" for token in tokens)
    type_count = sum(token.type == "ident" for token in tokens) - len(classes)
    priority = ("important" in declaration, len(ids), class_count, type_count)
    return _Rule(priority, selector, frozenset(ids + classes), parse_declarations(declaration))
