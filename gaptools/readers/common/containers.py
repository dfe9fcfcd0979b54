"""Opens zip archives and XML within the size limits, without resolving external entities."""

import io
import zipfile
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gaptools import records
from gaptools.errors import InputError
from gaptools.readers.context import MAX_UNPACKED_BYTES, MEGABYTE

MAX_NESTING = 200
MAX_ELEMENTS = 3_000_000


class Archive:
    """The zip file whose bytes are `data`. Only members that are read count toward the limit, so media do not."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except Exception:  # zipfile raises many exception types for a damaged file
            raise InputError("this file is damaged or incomplete; save or copy it again") from None
        self.names = frozenset(self._zip.namelist())
        self._unpacked_size = 0

    def read(self, name: str) -> bytes:
        """Return the decompressed bytes of the member `name`."""
        if name not in self.names:
            raise InputError(f"this file lacks its part {name}; save or copy it again")
        entry = self._zip.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others have no output bound
            raise InputError(f"the part {name} uses a compression method that this format forbids; save the file again")
        self._unpacked_size += entry.file_size
        if self._unpacked_size > MAX_UNPACKED_BYTES:
            raise InputError(f"the file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
        try:
            with self._zip.open(name) as member:
                return member.read(entry.file_size + 1)
        except Exception:
            raise InputError(f"the part {name} is damaged or locked by a password; save the file again") from None

    def read_xml(self, name: str) -> Element:
        """Return the root element of the XML member `name`."""
        return parse_xml(self.read(name))


class _LimitedTreeBuilder(ElementTree.TreeBuilder):
    depth = 0
    element_count = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(f"the XML is nested deeper than the limit of {MAX_NESTING}")
        self.element_count += 1
        if self.element_count > MAX_ELEMENTS:
            raise InputError(f"the XML has more than the limit of {MAX_ELEMENTS:,} elements; split the document")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def parse_xml(source: str | bytes) -> Element:
    """Return the root element of `source`. No DTD or external entity is loaded, and expat bounds entity expansion."""
    try:
        return ElementTree.fromstring(source.lstrip(), ElementTree.XMLParser(target=_LimitedTreeBuilder()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"the XML cannot be read ({error}); export the file again") from None


def parse_json(source: str) -> Any:
    """Parse `source`, the decoded content of a JSON file."""
    return records.parse_json(source.encode(), "valid JSON", "export the file again")


def parse_integer(value: str) -> int:
    """Return the attribute `value` as a non-negative integer, or 0 if it is not one."""
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def get_local_name(element: Element) -> str:
    """Return the tag of `element` without its namespace."""
    return element.tag.rpartition("}")[2]


def get_attribute(element: Element | None, name: str, default: str = "") -> str:
    """Return the attribute `name` of `element` in any namespace, or `default` if either is missing."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), default)
