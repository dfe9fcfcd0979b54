"""Reads the chapters of an EPUB book in reading order, as one text."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from urllib.parse import unquote

from gaptools.errors import InputError
from gaptools.readers.common.containers import Archive, get_attribute
from gaptools.readers.context import ReaderContext
from gaptools.readers.formats.html import PageExtractor
from gaptools.records import Record

# XHTML allows any tag to be self-closing; an HTML parser would read the rest of the chapter as a title or a script.
_SELF_CLOSED = re.compile(r"(<(?!br\b)([a-z]\w*+)[^<>]*)/>")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the records of the EPUB file whose bytes are `data`."""
    archive = Archive(data)
    encrypted = _find_encrypted_parts(archive)
    extractor = PageExtractor(context)

    @cache
    def read_style_sheet(name: str) -> str:
        return archive.read(name).decode(errors="replace") if name in archive.names else ""

    def read_linked_style_sheet(chapter_name: str, href: str) -> str:
        return read_style_sheet(_resolve_href(chapter_name, href))

    chapters: list[str] = []
    for name in _iter_spine(archive):
        if name in encrypted:
            raise InputError("this book is locked by DRM; use a copy without it")
        source = _SELF_CLOSED.sub(r"\1></\2>", context.decode_document(archive.read(name)))
        chapters.append(extractor.extract_text(source, partial(read_linked_style_sheet, name)))
    extractor.report_skipped_prose()
    return context.build_records("\n".join(chapters))


def _resolve_href(referrer_name: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(referrer_name), unquote(href)))


def _iter_spine(archive: Archive) -> Iterator[str]:
    package_name = get_attribute(archive.read_xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    package = archive.read_xml(package_name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is None or reference.get("linear") == "no" or "nav" in item.get("properties", "").split():
            continue
        yield _resolve_href(package_name, item.get("href", ""))


def _find_encrypted_parts(archive: Archive) -> set[str]:
    if "META-INF/encryption.xml" not in archive.names:
        return set()
    references = archive.read_xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
