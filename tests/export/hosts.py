"""Parsers that follow each host's rules for a quiz file, and share no code with the writers.

Each returns a question's visible text, with ▢ for each input, and the answers that each input accepts.
"""

import html
import io
import json
import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree


class Question(NamedTuple):
    text: str
    inputs: list[list[str]]


def extract_text(markup):
    return html.unescape(re.sub("<[^>]*>", "", re.sub("</p>|<br>", "\n", markup))).strip()


def read_members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def parse_moodle(data, guarded=True):
    """With `guarded`, parse as the Moodle versions do in which an answer cannot end after "&" or "&amp;"."""
    guard = r"(?<!\\)(?<!&)(?<!&amp;)" if guarded else r"(?<!\\)"
    option = rf"(=|%-?\d+%)?(.+?{guard}(?=[~#}}]|$))(?:#.*?(?<!\\)(?=[~}}]|$))?"
    gap = re.compile(rf"\{{\d*:(?:SHORTANSWER_C|SHORTANSWER|SAC|SA):(?P<options>{option}(?:~{option})*)\}}", re.S)
    questions = []
    for question in ElementTree.fromstring(data).findall("question[@type='cloze']"):
        source = question.findtext("questiontext/text")
        inputs = [
            [
                _parse_moodle_answer(found[2])
                for found in re.finditer(f"~?{option}", match["options"], re.S)
                if found[1] == "="
            ]
            for match in gap.finditer(source)
        ]
        questions.append(Question(extract_text(gap.sub("▢", source)), inputs))
    return questions


def _parse_moodle_answer(source):
    pattern = html.unescape(source).replace("\\}", "}").replace("\\#", "#")
    return re.sub(r"(?<!\\)\*", "<anything>", pattern).replace("\\*", "*")


def read_h5p_content(data):
    return json.loads(read_members(data)["content/content.json"])


def simulate_h5p_editor(data):
    """Return the package `data` as H5P's editor saves it: with numeric entities decoded, and without spans."""
    files = read_members(data)
    content = re.sub(r"</?span[^>]*>", "", files["content/content.json"].decode())
    files["content/content.json"] = re.sub(r"&#\d+;", lambda entity: html.unescape(entity[0]), content)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return buffer.getvalue()


def parse_h5p(data):
    questions = []
    for source in read_h5p_content(data)["questions"][:31]:
        segments = source.split("*")
        inputs = [
            [html.unescape(answer.strip()) for answer in accepted.split(":")[0].split("/")]
            for accepted in segments[1::2]
        ]
        questions.append(Question(extract_text("▢".join(segments[::2])), inputs))
    return questions


def read_qti_items(data):
    files = read_members(data)
    resource = ElementTree.fromstring(files["imsmanifest.xml"]).find(".//{*}resource[@type='imsqti_xmlv1p2']")
    return ElementTree.fromstring(files[resource.find("{*}file").get("href")]).findall(".//{*}item")


def parse_qti(data):
    questions = []
    for item in read_qti_items(data):
        source = item.findtext("{*}presentation/{*}material/{*}mattext")
        inputs = []
        for response in item.findall(".//{*}response_lid"):
            source = source.replace(f"[{response.findtext('{*}material/{*}mattext')}]", "▢")
            inputs.append([label.findtext(".//{*}mattext") for label in response.findall(".//{*}response_label")])
        questions.append(Question(extract_text(source), inputs))
    return questions
