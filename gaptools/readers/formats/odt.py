"""Reads the body of an OpenDocument text with changes accepted, without headers, notes, comments or hidden text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gaptools.errors import InputError
from gaptools.readers.cleaning.headings import is_exercise_heading
from gaptools.readers.common.containers import Archive, get_attribute, get_local_name, parse_integer
from gaptools.readers.common.named_styles import NamedStyles
from gaptools.readers.common.rich_text import RichTextBuilder, Styles, format_list_label
from gaptools.readers.context import ReaderContext
from gaptools.records import Record

_IGNORED_ELEMENTS = frozenset(
    (
        *("annotation", "note", "note-ref", "tracked-changes", "table-of-content", "ruby-text", "title", "desc"),
        *("binary-data", "covered-table-cell", "number", "forms"),
    )
)
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_SUPERSCRIPT_POSITION = re.compile(r"super|[1-9]")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the records of the odt file whose bytes are `data`."""
    archive = Archive(data)
    if "META-INF/manifest.xml" in archive.names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError("this document is locked by a password; save a copy without one")
    content = archive.read_xml("content.xml")
    parts = [archive.read_xml("styles.xml"), content] if "styles.xml" in archive.names else [content]
    walker = _DocumentWalker(parts, RichTextBuilder(context.options.gap_styles), _is_form_unanswered(content))
    for body in content.iterfind("{*}body"):
        walker.visit_children(body, {})
    return context.build_records(walker.builder.build_text())


def _parse_text_properties(properties: Element | None) -> Styles:
    styles: Styles = {}
    if weight := get_attribute(properties, "font-weight"):
        styles["bold"] = weight in ("bold", "600", "700", "800", "900")
    for attribute, style in (("text-underline-style", "underline"), ("text-line-through-style", "struck")):
        if line_style := get_attribute(properties, attribute):
            styles[style] = line_style != "none"
    if position := get_attribute(properties, "text-position"):
        styles["superscript"] = _SUPERSCRIPT_POSITION.match(position) is not None
    if display := get_attribute(properties, "display"):
        styles["hidden"] = display == "none"
    return styles


def _is_hidden(element: Element) -> bool:
    """Return whether `element` is a hidden section, hidden text, or a paragraph with a field that hides it."""
    fields = (child for child in element if child.tag.endswith("}hidden-paragraph"))
    return get_attribute(element, "display") == "none" or any(
        get_attribute(candidate, "is-hidden") == "true" for candidate in (element, *fields)
    )


def _parse_dropdown(fieldmark: Element) -> tuple[list[str], int]:
    """Return the entries of a drop-down field imported from Word, and the selected index, which may be out of range."""
    parameters = [(get_attribute(child, "name"), get_attribute(child, "value")) for child in fieldmark]
    choices = [text for key, text in parameters if key == "Dropdown_ListEntry"]
    return choices, parse_integer(dict(parameters).get("Dropdown_Selected", str(len(choices))))


def _is_form_unanswered(content: Element) -> bool:
    """Return whether several drop-down fields all show their first entry, which is how no selection is saved."""
    dropdowns = [dropdown for dropdown in map(_parse_dropdown, content.iterfind(".//{*}fieldmark")) if dropdown[0]]
    return len(dropdowns) > 1 and not any(0 < index < len(choices) for choices, index in dropdowns)


class _DocumentWalker:
    """Passes the content of a document to `builder`. `parts` are the XML parts that define its styles."""

    def __init__(self, parts: list[Element], builder: RichTextBuilder, is_form_unanswered: bool) -> None:
        self.builder = builder
        self._is_form_unanswered = is_form_unanswered
        self._field_text: list[str] | None = None  # the content of the open text field
        self._styles = {"paragraph": NamedStyles(), "text": NamedStyles()}
        self._list_levels: dict[tuple[str, int], Element] = {}
        self._open_lists: list[str] = []
        self._last_numbers: dict[tuple[str, int], int] = {}
        self._frames: list[Element] | None = None
        for part in parts:
            for style in part.iterfind("*/{*}style"):
                styles = _parse_text_properties(style.find("{*}text-properties"))
                for family, named_styles in self._styles.items():
                    if get_attribute(style, "family", family) == family:
                        named_styles.add(
                            get_attribute(style, "name"), get_attribute(style, "parent-style-name"), styles
                        )
            for style in part.iterfind("*/{*}list-style"):
                for level in style:
                    self._list_levels[get_attribute(style, "name"), parse_integer(get_attribute(level, "level"))] = (
                        level
                    )

    def visit_children(self, parent: Element, styles: Styles) -> None:
        """Visit the text and the children of `parent`, which inherit `styles`."""
        self._add_text(parent.text, styles)
        for element in parent:
            name = get_local_name(element)
            if name not in _IGNORED_ELEMENTS and not _is_hidden(element):
                self._visit_element(element, name, styles)
            self._add_text(element.tail, styles)

    def _add_text(self, text: str | None, styles: Styles) -> None:
        if text and self._field_text is None:
            self.builder.add_text(_WHITE_SPACE.sub(" ", text), styles)
        elif text and self._field_text is not None and not (styles.get("hidden") or styles.get("struck")):
            self._field_text.append(_WHITE_SPACE.sub(" ", text))

    def _visit_element(self, element: Element, name: str, styles: Styles) -> None:
        match name:
            case "span":
                self.visit_children(
                    element, styles | self._styles["text"].resolve(get_attribute(element, "style-name"))
                )
            case "p" | "h":
                self._visit_paragraph(element)
            case "fieldmark-start" if get_attribute(element, "type").endswith(".FORMTEXT"):
                if self._field_text is None and not (styles.get("hidden") or styles.get("struck")):
                    self._field_text = []
            case "fieldmark-end" if self._field_text is not None:
                self.builder.add_field("".join(self._field_text))
                self._field_text = None
            case "s" | "tab" | "line-break" if self._field_text is not None:
                self._field_text.append(" ")
            case "s" | "tab":
                is_wide = name == "tab" or get_attribute(element, "c", "1") not in ("1", "2")
                self.builder.add_text("\t" if is_wide else " ", styles)
            case "line-break":
                self.builder.end_line()
            case "a":
                self.visit_children(element, styles | {"link": True})
            case "list":
                self._visit_list(element)
            case "table-row":
                self.builder.start_row()
                self.visit_children(element, styles)
                self.builder.end_row()
            case "table-cell":
                self.builder.start_cell()
                self.visit_children(element, styles)
            case "frame" | "custom-shape" | "text-box" if self._frames is not None:
                self._visit_frame(element, styles)
            case "drop-down" | "text-input" | "placeholder" | "content-control" | "fieldmark":
                if not (styles.get("hidden") or styles.get("struck")):
                    self._visit_field(element, name, styles)
            case _:
                self.visit_children(element, styles)

    def _visit_paragraph(self, paragraph: Element) -> None:
        self.builder.end_paragraph()
        frames: list[Element] = []
        outer_frames, self._frames = self._frames, frames
        self.visit_children(paragraph, self._styles["paragraph"].resolve(get_attribute(paragraph, "style-name")))
        if self._field_text is not None:  # a text field that spans paragraphs
            self.builder.add_text("".join(self._field_text), {})
            self._field_text = None
        self.builder.end_paragraph()
        # Frames follow the paragraph that anchors them, so that they do not split a sentence.
        self._frames = None
        for frame in frames:
            self.visit_children(frame, {})
        self._frames = outer_frames

    def _visit_frame(self, frame: Element, styles: Styles) -> None:
        text = "".join(frame.itertext()).strip()
        if len(text) == 1 and text.isupper() and (frame.tail or "")[:1].islower():  # a drop cap
            self.builder.add_text(text, styles)
        elif self._frames is not None and not styles.get("hidden"):
            self._frames.append(frame)

    def _visit_list(self, element: Element) -> None:
        style_name = get_attribute(element, "style-name") or "".join(self._open_lists[-1:])
        self._open_lists.append(style_name)
        key = style_name, len(self._open_lists)
        level = self._list_levels.get(key)
        number = parse_integer(get_attribute(level, "start-value", "1")) - 1
        if get_attribute(element, "continue-numbering") == "true" or get_attribute(element, "continue-list"):
            number = self._last_numbers.get(key, number)
        for item in element:
            if get_local_name(item) == "list-item" and len(item) and get_local_name(item[0]) == "p":
                number = parse_integer(get_attribute(item, "start-value", str(number + 1)))
                label = f"{get_attribute(level, 'num-prefix')[:40]}{number}"
                if not (number_format := get_attribute(level, "num-format")):
                    label = "•"
                elif not is_exercise_heading(label):
                    label = format_list_label(number, number_format in ("a", "A"))
                self.builder.set_label(label)
            self.visit_children(item, {})
            self.builder.set_label("")
        self._last_numbers[key] = number
        self._open_lists.pop()

    def _visit_field(self, element: Element, name: str, styles: Styles) -> None:
        value = "".join(element.itertext())
        if name == "placeholder" or get_attribute(element, "showing-place-holder") == "true":
            self.builder.add_blank()
        elif name == "fieldmark":
            choices, index = _parse_dropdown(element)
            if choices:
                self.builder.add_field("" if self._is_form_unanswered else "".join(choices[index : index + 1]), choices)
        elif options := [child for child in element if get_local_name(child) in ("label", "list-item")]:
            choices = [get_attribute(option, "display-text") or get_attribute(option, "value") for option in options]
            self.builder.add_field(value, choices)
        elif name == "text-input" or get_attribute(element, "plain-text") == "true":
            self.builder.add_field(value)
        else:
            self.visit_children(element, styles)
