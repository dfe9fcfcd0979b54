"""A Word document to edit and print, with the key on a page of its own."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.section import WD_SECTION
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from docx.shared import Mm

from gaptools.writers.common.archive import get_source_date, make_zip
from gaptools.writers.common.templating import render_template
from gaptools.writers.layout import Exercise
from gaptools.writers.registry import ExportOptions
from gaptools.writers.sheet import Sheet

_MAX_TITLE_LENGTH = 255


def check(exercise: Exercise) -> None:
    """Accept `exercise`, since this format has no limits of its own."""


def render(exercises: Iterable[Exercise], options: ExportOptions) -> Iterator[bytes]:
    sheet = Sheet(exercises, options)
    document = _create_document(sheet)
    blank = "_" * min(max(round(sheet.get_max_answer_length(partial=False) * 1.3), 12), 30)
    partial_blank = "_" * min(max(sheet.get_max_answer_length(partial=True) + 1, 5), 12)
    _append_paragraphs(document, _render_elements("sheet", sheet=sheet, blank=blank, partial_blank=partial_blank))
    if not options.hide_answers:
        title, *paragraphs = _render_elements("key", sheet=sheet)
        _append_paragraphs(document, [title])
        _start_two_column_section(document)
        _append_paragraphs(document, paragraphs)
    buffer = io.BytesIO()
    document.save(buffer)
    with zipfile.ZipFile(buffer) as archive:  # python-docx stamps each member with the current time
        yield make_zip({name: archive.read(name) for name in archive.namelist()})


def _render_elements(template_name: str, **variables: Any) -> list[Any]:
    """Return the children of the template's root. XML is much faster than python-docx, which adds text by character."""
    return list(parse_xml(render_template(f"docx/{template_name}.xml.j2", namespace_uri=nsmap["w"], **variables)))


def _append_paragraphs(document: Document, paragraphs: Iterable[Any]) -> None:
    section_properties = document.element.body.sectPr
    for paragraph in paragraphs:
        section_properties.addprevious(paragraph)


def _start_two_column_section(document: Document) -> None:
    """End the section at the last paragraph. python-docx's `add_section` would add an empty paragraph for that."""
    section_properties = document.element.body.sectPr
    section_properties.getprevious().set_sectPr(deepcopy(section_properties))
    document.sections[-1].start_type = WD_SECTION.CONTINUOUS
    section_properties.find(qn("w:cols")).set(qn("w:num"), "2")


def _create_document(sheet: Sheet) -> Document:
    document = docx.Document()
    styles = document.styles.element
    for element in styles.findall(qn("w:style")):
        styles.remove(element)
    styles.extend(_render_elements("styles", language_tag=sheet.language_tag))
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")  # otherwise Word opens the document in compatibility mode
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
    page.footer.paragraphs[0]._p.extend(_render_elements("footer"))
    properties = document.core_properties
    properties.title, properties.author, properties.comments = sheet.title[:_MAX_TITLE_LENGTH], "", ""
    if (date := get_source_date()) is not None:
        properties.created = properties.modified = datetime.fromtimestamp(date, UTC)
    relations = document.part.package.rels
    for name in [name for name, relation in relations.items() if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[name]  # the thumbnail shows python-docx's default document
    return document
