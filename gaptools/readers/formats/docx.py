"""Reads the body of a Word document with changes accepted, without headers, notes, comments or hidden text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree.ElementTree import Element

from gaptools.readers.cleaning.headings import is_exercise_heading
from gaptools.readers.common.containers import Archive, get_attribute, get_local_name, parse_integer
from gaptools.readers.common.named_styles import NamedStyles
from gaptools.readers.common.rich_text import RichTextBuilder, Styles, format_list_label
from gaptools.readers.context import ReaderContext
from gaptools.records import Record

# "Fallback" repeats a text box for older programs.
_IGNORED_ELEMENTS = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"))
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_STYLE_BY_PROPERTY = {"b": "bold", "u": "underline", "vanish": "hidden", "strike": "struck", "dstrike": "struck"}
_PARAGRAPH_LEVEL_STYLES = ("hidden", "struck")


def read(data: bytes, context: ReaderContext) -> Iterator[Record]:
    """Return the records of the docx file whose bytes are `data`."""
    archive = Archive(data)
    parts = (
        link.get("Target", "")
        for link in archive.read_xml("_rels/.rels")
        if link.get("Type", "").endswith("/officeDocument")
    )
    document = archive.read_xml(next(parts, "word/document.xml").lstrip("/"))
    walker = _DocumentWalker(archive, document, RichTextBuilder(context.options.gap_styles))
    walker.visit_children(document, {})
    return context.build_records(walker.builder.build_text())


def _get_value(parent: Element | None, path: str, default: str = "") -> str:
    """Return the `val` attribute of the descendant at `path`, a list of local names separated by slashes."""
    for name in path.split("/"):
        parent = _find_child(parent, name)
    return get_attribute(parent, "val", default)


def _find_child(parent: Element | None, name: str) -> Element | None:
    suffix = "}" + name
    return next((child for child in (() if parent is None else parent) if child.tag.endswith(suffix)), None)


def _parse_run_properties(properties: Element | None) -> Styles:
    styles: Styles = {}
    enabled: set[str] = set()
    for child in () if properties is None else properties:
        name = get_local_name(child)
        if name == "vertAlign":
            styles["superscript"] = get_attribute(child, "val") == "superscript"
        elif style := _STYLE_BY_PROPERTY.get(name):
            if get_attribute(child, "val") not in ("0", "false", "off", "none"):
                enabled.add(style)
            styles[style] = style in enabled
    return styles


class _Numbering:
    """The counters of the automatic lists that `root`, the numbering part, defines."""

    def __init__(self, root: Element) -> None:
        self._levels = {
            (get_attribute(definition, "abstractNumId"), parse_integer(get_attribute(level, "ilvl"))): level
            for definition in root.iterfind("{*}abstractNum")
            for level in definition.iterfind("{*}lvl")
        }
        self._definition_ids = {
            get_attribute(instance, "numId"): _get_value(instance, "abstractNumId")
            for instance in root.iterfind("{*}num")
        }
        self._restarts = {
            (get_attribute(instance, "numId"), parse_integer(get_attribute(override, "ilvl"))): parse_integer(start)
            for instance in root.iterfind("{*}num")
            for override in instance.iterfind("{*}lvlOverride")
            if (start := _get_value(override, "startOverride"))
        }
        self._counters: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def generate_label(self, list_id: str, depth: int) -> str:
        """Advance the counter of list `list_id` at `depth`, and return the item's label."""
        definition_id = self._definition_ids.get(list_id, "")
        level = self._levels.get((definition_id, depth))
        number_format = _get_value(level, "numFmt", "decimal")
        if level is None or number_format in ("bullet", "none"):
            return "•" if number_format == "bullet" else ""
        counters = self._counters[definition_id]
        number = counters[depth] + 1 if depth in counters else parse_integer(_get_value(level, "start", "1"))
        number = self._restarts.pop((list_id, depth), number)
        self._counters[definition_id] = {key: value for key, value in counters.items() if key < depth} | {depth: number}
        label = re.sub(r"%\d", str(number), _get_value(level, "lvlText")[:40])
        return label if is_exercise_heading(label) else format_list_label(number, number_format.endswith("Letter"))


@dataclass
class _Field:
    """A complex field between its `begin` and `end` characters."""

    form_data: Element | None
    instruction: str = ""
    result: list[str] = field(default_factory=list)


class _DocumentWalker:
    """Passes the content of `document`, the main part of `archive`, to `builder`."""

    def __init__(self, archive: Archive, document: Element, builder: RichTextBuilder) -> None:
        self.builder = builder
        self._archive = archive
        self._document = document
        self._styles = NamedStyles()
        self._paragraph_properties: dict[str, Element | None] = {}
        self._default_style = ""
        self._fields: list[_Field] = []
        self._has_tab_leader = False
        self._is_in_paragraph = False
        self._text_boxes: list[Element] = []
        for style in self._read_optional_part("word/styles.xml").iterfind("{*}style"):
            name = get_attribute(style, "styleId")
            styles = _parse_run_properties(_find_child(style, "rPr"))
            if _get_value(style, "name").lower() in ("hyperlink", "followedhyperlink"):
                styles["link"] = True
            self._styles.add(name, _get_value(style, "basedOn"), styles)
            self._paragraph_properties[name] = _find_child(style, "pPr")
            if get_attribute(style, "type") == "paragraph" and get_attribute(style, "default") in ("1", "true"):
                self._default_style = name

    def _read_optional_part(self, name: str) -> Element:
        return self._archive.read_xml(name) if name in self._archive.names else Element("empty")

    @cached_property
    def _numbering(self) -> _Numbering:
        return _Numbering(self._read_optional_part("word/numbering.xml"))

    @cached_property
    def _is_form_unanswered(self) -> bool:
        """Whether there are several drop-down fields and none has a selection, so that each shows its first entry."""
        dropdowns = self._document.findall(".//{*}ddList")
        return len(dropdowns) > 1 and not any(_get_value(d, "result") or _get_value(d, "default") for d in dropdowns)

    def visit_children(self, parent: Element, styles: Styles) -> None:
        """Visit the children of `parent`, which inherit `styles`."""
        for element in parent:
            match name := get_local_name(element):
                case "r":
                    self._visit_run(element, styles)
                case "t" | "tab" | "ptab" | "noBreakHyphen":
                    self._add_text(_CHARACTERS.get(name, element.text or ""), styles)
                case "p":
                    self._visit_paragraph(element, styles)
                case "br" | "cr":
                    self.builder.end_line()
                case "tbl":
                    self.visit_children(
                        element, styles | self._resolve_block_style(_get_value(element, "tblPr/tblStyle"))
                    )
                case "tr":
                    self.builder.start_row()
                    self.visit_children(element, styles)
                    self.builder.end_row()
                case "tc":
                    self.builder.start_cell()
                    self.visit_children(element, styles)
                case "sdt":
                    self._visit_content_control(element, styles)
                case "fldChar":
                    self._visit_field_character(element)
                case "instrText" if self._fields:
                    self._fields[-1].instruction = (self._fields[-1].instruction + (element.text or ""))[:100]
                case "hyperlink" | "fldSimple" if name == "hyperlink" or "HYPERLINK" in get_attribute(element, "instr"):
                    self.visit_children(element, styles | {"link": True})
                case "txbxContent":
                    self._text_boxes.append(element)
                case _ if len(element) and name not in _IGNORED_ELEMENTS:
                    self.visit_children(element, styles)

    def _resolve_block_style(self, name: str) -> Styles:
        styles = self._styles.resolve(name)
        return {key: styles[key] for key in _PARAGRAPH_LEVEL_STYLES if key in styles}

    def _resolve_run_styles(self, run: Element, inherited: Styles) -> Styles:
        if (properties := _find_child(run, "rPr")) is None:
            return inherited
        return inherited | self._styles.resolve(_get_value(properties, "rStyle")) | _parse_run_properties(properties)

    def _visit_run(self, run: Element, inherited: Styles) -> None:
        styles = self._resolve_run_styles(run, inherited)
        if not (styles.get("hidden") or styles.get("struck")):
            self.visit_children(run, styles)
        elif self._fields and get_attribute(_find_child(run, "fldChar"), "fldCharType") == "end":
            self._fields.pop()
        elif get_attribute(_find_child(run, "fldChar"), "fldCharType") == "begin":
            self._fields.append(_Field(None))

    def _add_text(self, text: str, styles: Styles) -> None:
        current = self._fields[-1] if self._fields else None
        if current and current.form_data is not None:
            current.result.append(text)
        elif text == "\t" and self._has_tab_leader:
            self.builder.add_blank()
        else:
            self.builder.add_text(
                text, styles | {"link": True} if current and "HYPERLINK" in current.instruction else styles
            )

    def _visit_paragraph(self, paragraph: Element, inherited: Styles) -> None:
        properties = _find_child(paragraph, "pPr")
        style_name = _get_value(properties, "pStyle", self._default_style)
        ancestors = map(self._paragraph_properties.get, self._styles.list_ancestors(style_name))
        cascade = [element for element in (properties, *ancestors) if element is not None]

        def find_property(name: str) -> Element | None:
            return next((found for element in cascade if (found := _find_child(element, name)) is not None), None)

        styles = inherited | self._resolve_block_style(style_name)
        if (numbering := find_property("numPr")) is not None and not styles.get("hidden"):
            label = self._numbering.generate_label(
                _get_value(numbering, "numId"), parse_integer(_get_value(numbering, "ilvl"))
            )
            if is_exercise_heading(label) or find_property("outlineLvl") is None:
                self.builder.set_label(label)
        tabs = find_property("tabs")
        leaders = {get_attribute(tab, "leader") for tab in (() if tabs is None else tabs)}
        # In a table of contents, the leader precedes a page number.
        self._has_tab_leader = bool(leaders & {"underscore", "dot"}) and not _get_text(paragraph)[-1:].isdigit()
        self._is_in_paragraph = True
        self.visit_children(paragraph, styles)
        self._is_in_paragraph = False
        if get_attribute(find_property("framePr"), "dropCap") in ("drop", "margin"):
            return  # Word stores a drop cap as a paragraph of its own
        while self._fields and self._fields[-1].form_data is not None:  # a text field that spans paragraphs
            self.builder.add_text("".join(self._fields.pop().result), {})
        self.builder.end_paragraph()
        self.builder.set_label("")
        # Text boxes follow the paragraph that anchors them, so that they do not split a sentence.
        text_boxes, self._text_boxes = self._text_boxes, []
        for text_box in text_boxes:
            self.visit_children(text_box, {})

    def _visit_field_character(self, character: Element) -> None:
        character_type = get_attribute(character, "fldCharType")
        if character_type == "begin":
            self._fields.append(_Field(_find_child(character, "ffData")))
        elif character_type == "end" and self._fields and (closed := self._fields.pop()).form_data is not None:
            if (dropdown := _find_child(closed.form_data, "ddList")) is not None:
                choices = [get_attribute(entry, "val") for entry in dropdown.iterfind("{*}listEntry")]
                index = parse_integer(_get_value(dropdown, "result") or _get_value(dropdown, "default"))
                is_answered = index < len(choices) and not self._is_form_unanswered
                self.builder.add_field(choices[index] if is_answered else "", choices)
            elif _find_child(closed.form_data, "checkBox") is None:
                self.builder.add_field("".join(closed.result))

    def _visit_content_control(self, control: Element, styles: Styles) -> None:
        properties = {get_local_name(child): child for child in control.iterfind("{*}sdtPr/*")}
        run_styles = [self._resolve_run_styles(run, styles) for run in control.iterfind("{*}sdtContent/{*}r")]
        is_inline = self._is_in_paragraph and not any(run.get("hidden") or run.get("struck") for run in run_styles)
        options = properties.get("dropDownList", properties.get("comboBox"))
        if "showingPlcHdr" in properties and get_attribute(properties["showingPlcHdr"], "val") not in ("0", "false"):
            if is_inline:
                self.builder.add_blank()
            elif control.find("{*}sdtContent/{*}tc") is not None:
                self.builder.start_cell()
                self.builder.add_blank()
        elif is_inline and options is not None:
            items = (item for item in options if get_attribute(item, "value"))
            choices = [get_attribute(item, "displayText") or get_attribute(item, "value") for item in items]
            self.builder.add_field(_get_text(control), choices)
        elif is_inline and "text" in properties and "dataBinding" not in properties:
            self.builder.add_field(_get_text(control))
        else:
            self.visit_children(control, styles)


def _get_text(element: Element) -> str:
    return "".join(text.text or "" for text in element.iterfind(".//{*}t"))
