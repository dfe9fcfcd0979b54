"""Tells the wiki links of a Markdown note from gaps, which have the same syntax."""

import re
from collections.abc import Callable

from gaptools.readers.cleaning.headings import is_exercise_heading, parse_instruction
from gaptools.readers.cleaning.terms import TERMS, compile_lazily

# The first alternative skips code, in which double brackets stay as they are.
_LINK = compile_lazily(
    r"^```(?s:.*?)(?:^```|\Z)|`[^`\n]++`|(?<=\n\n)(?:(?: {4}|\t)(?![-*+] ).*+\n?)++"
    r"|(?P<embed>(?<!\S)!)?(?<!\\)\[\[(?P<target>[^\[\]|\n]++)(?:\|(?P<alias>[^\[\]\n]++))?\]\](?P<cue>\s?\()?",
    re.MULTILINE,
)
# A heading anchor, a file name, the date of a daily note, or a path that starts with a directory name.
_PAGE_TARGET = compile_lazily(r"#\^?\w|\.(?:md|pdf|png|jpe?g|gif|svg|mp[34])$|^\d{4}-\d\d-\d\d$|^\w{4,}/[A-Z]")
_LINK_LABEL = compile_lazily(rf"(?:{TERMS.teaser_labels}|\b{TERMS.link_labels})\s?:?\s$", re.IGNORECASE)
_NOTE_METADATA = compile_lazily(r"^(?:aliases|tags|cssclasses):", re.MULTILINE)


def convert_wiki_links(source: str, front_matter: str, warn: Callable[[str], None]) -> str:
    """Replace each wiki link in the Markdown `source` by the text that it displays.

    A link is recognized by its target or by a label before it. In a document that has such a link, a page title or
    note metadata in `front_matter`, and no sign of an exercise, every capitalized target is a link too. So are
    the lower-case targets, if there is a capitalized one inside a sentence. `warn` reports such inferred links.
    """
    if "[[" not in source:
        return source
    links = [match for match in _LINK.finditer(source) if match["target"]]
    is_note = bool(_NOTE_METADATA.search(front_matter)) or any(not link["embed"] and _is_link(link) for link in links)
    is_note |= all(link["target"][0].isupper() for link in links) and any(map(_is_page_title, links))
    is_note |= any(map(_has_inflected_alias, links))
    is_note = is_note and not (
        any(link["cue"] or "::" in link[0] for link in links if not _is_link(link))
        or any(parse_instruction(line) or is_exercise_heading(line) for line in re.split(r"\n[#* ]*+", "\n" + source))
    )
    ambiguous = [link for link in links if is_note and not _is_link(link)]
    if not any(link["target"][0].isupper() and _follows_word(link) for link in ambiguous):
        ambiguous = [link for link in ambiguous if link["target"][0].isupper()]
    if inferred_offsets := {link.start() for link in ambiguous}:
        warn("double brackets were read as wiki links; if they are gaps, add an instruction above them")

    def replace_link(match: re.Match[str]) -> str:
        if not match["target"] or not (_is_link(match) or match.start() in inferred_offsets):
            return match[0]
        text = match["alias"] or match["target"].replace("#", " ").rpartition("/")[2].removesuffix(".md").strip()
        return ("" if match["embed"] else text) + (match["cue"] or "")

    return _LINK.sub(replace_link, source)


def _follows_word(link: re.Match[str]) -> bool:
    return link.string[max(0, link.start() - 2) : link.start()].rstrip(" ").islower()


def _has_inflected_alias(link: re.Match[str]) -> bool:
    """Return whether the alias of `link` is a phrase with a longer form of its target, as in `[[Gaul|the Gauls]]`."""
    target, (_, _, tail) = link["target"], (link["alias"] or "").partition(" ")
    return target[0].isupper() and len(tail) > len(target) > 2 and tail.startswith(target)


def _is_page_title(link: re.Match[str]) -> bool:
    """Return whether `link` is inside a sentence and has several words or an alias, as few capitalized answers do."""
    return _follows_word(link) and (" " in link["target"].strip() or (link["alias"] or "").islower())


def _is_link(match: re.Match[str]) -> bool:
    if match["embed"] or _PAGE_TARGET.search(match["target"]):
        return True
    label = _LINK_LABEL.search(match.string, max(0, match.start() - 40), match.start())
    starts_sentence = label and (label[0][0].isupper() or match.string[label.start() - 1] == "(")
    return bool(starts_sentence) and match["target"][0].isupper()
