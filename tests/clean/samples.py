"""Builders of minimal documents, and helpers that read several files in one gf-clean run."""

import io
import zipfile
from pathlib import Path

from commands import run

CASES = Path(__file__).parent / "cases"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "fo", "table", "draw")
)
STORY = (
    "Ce matin-là, le boulanger ouvrit sa boutique plus tôt que d’habitude. Sa sœur, qui venait de Lyon avec "
    "M. Roux, l’attendait déjà devant la porte. Elle portait un panier plein de pommes, et elle riait.\n"
    "«\xa0Tu es en avance\xa0!\xa0» dit-il. Ils entrèrent ensemble, allumèrent le four et préparèrent la pâte pour "
    "toute la journée, sans dire un mot de plus."
)


def build_archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def build_docx(body, styles="", numbering=""):
    return build_archive(
        {
            "_rels/.rels": '<links><link Type="x/officeDocument" Target="word/document.xml"/></links>',
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/numbering.xml": f"<w:numbering {WORD}>{numbering}</w:numbering>",
        }
    )


def build_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def build_paragraph(*contents, properties=""):
    """Return a docx paragraph. Each of `contents` is XML, or the text of a run."""
    runs = "".join(content if content.startswith("<") else build_run(content) for content in contents)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def build_odt(body, styles=""):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    return build_archive({"content.xml": f"<office:document-content {ODF}>{content}</office:document-content>"})


def build_epub(chapters, **members):
    items = "".join(f'<item id="c{n}" href="ch%20{n}.xhtml"/>' for n in reversed(range(len(chapters))))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return build_archive(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
            "book/all.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"book/ch {n}.xhtml": f"<html><head><title/></head><body>{body}</body></html>"
                for n, body in enumerate(chapters)
            },
            **members,
        }
    )


def build_pdf(*pages):
    """Return a PDF. A page lists lines, `(x, y, text, size)` tuples, operators as bytes, or None for a scan."""
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >> >>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for items in pages:
        content = ""
        for index, item in enumerate(items or [None]):
            if item is None:
                content += " q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
            elif isinstance(item, bytes):
                content += f" {item.decode()}"
            else:
                x, y, text, size, *_ = (50, 766 - 14 * index, item, 11) if isinstance(item, str) else (*item, 11)
                content += f" BT /F {size} Tf {x} {y} Td ({text}) Tj ET"
        objects.append(
            f"<< /Type/Page/Parent 2 0 R/MediaBox[0 0 595 842] /Resources {font} /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode("cp1252")


def build_moodle(*questions, kind="cloze", extra=""):
    return "<quiz>{}</quiz>".format(
        "".join(
            f'<question type="{kind}"><name><text>Q{n}</text></name>{extra}'
            f'<questiontext format="html"><text><![CDATA[{html}]]></text></questiontext></question>'
            for n, html in enumerate(questions, 1)
        )
    )


def write(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)


def clean(directory, files, *options, status=0):
    write(directory, files)
    return run("gf-clean", *options, *files, cwd=directory, status=status)


def format_marked_text(record):
    """Return the text of `record` with gap markup, without using the library's formatter."""
    text = record["text"]
    for gap in reversed(record.get("gaps", [])):
        assert text[gap["start"] : gap["end"]] == gap["answer"]
        inside = "|".join([gap["answer"], *gap.get("alternatives", [])]) + (f"::{gap['hint']}" if "hint" in gap else "")
        text = f"{text[: gap['start']]}[[{inside}]]{text[gap['end'] :]}"
    return text


def read_cases(*names, options=(), status=0):
    return run("gf-clean", *options, *names, cwd=CASES, status=status)


def list_marked_texts(result):
    return [format_marked_text(record) for record in result.records]


def list_choices(record):
    return [gap.get("choices") for gap in record["gaps"]]


def assert_read_as(directory, cases, *options, suffix=".txt"):
    """Assert that each key of `cases`, read as a file's content, gives one record with its value as marked text."""
    result = clean(directory, {f"{n}{suffix}": content for n, content in enumerate(cases)}, *options)
    assert [format_marked_text(record) for record in result.records] == list(cases.values())
    return result.records
