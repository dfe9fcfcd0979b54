"""Document formats, and the joining of their lines."""

import json
import subprocess
import textwrap

import pytest
from clean.samples import (
    STORY,
    assert_read_as,
    build_docx,
    build_epub,
    build_odt,
    build_pdf,
    build_run,
    clean,
    format_marked_text,
)
from commands import run


def test_prose_with_gift_syntax_is_read_as_text(tmp_path):
    prose = "Moodle lit ce format.\n\nUne réponse {=a} va entre accolades.\n\nRien de plus."
    assert_read_as(tmp_path, {prose: prose.replace("\n\n", "\n")})


def test_wrapped_prose_is_joined_at_any_width(tmp_path):
    def wrap_story(width):
        return "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in STORY.split("\n"))

    nouns = "Es regnet. Meine Tante kauft trotzdem frisches\nBrot. Danach besucht sie ihre liebe, alte\nMutter."
    cases = {wrap_story(width): STORY for width in range(40, 101, 3)}
    assert_read_as(tmp_path, cases | {nouns: nouns.replace("\n", " ")})


def test_one_sentence_per_line_is_not_joined(tmp_path):
    lines = [
        "Le chat dort sur le canapé du salon",
        "La fille mange une pomme au jardin",
        "Les enfants jouent dans la rue",
    ]
    texts = ["\n".join(lines), "\n".join(lines).lower(), ".\n".join(lines) + "."]
    assert_read_as(tmp_path, {text: text for text in texts})


def test_typesetting_and_gutenberg_boilerplate_are_removed(tmp_path):
    book = (
        "The licence.\n\n*** START OF THE PROJECT GUTENBERG EBOOK LE FOUR ***\n\nProduced by volunteers\nonline.\n\n"
        "Il dort.\n\n*** END OF THE PROJECT GUTENBERG EBOOK LE FOUR ***\nMore licence."
    )
    assert_read_as(
        tmp_path,
        {
            book: "Il dort.",
            "Une ﬁlle au bou-\nlanger, dit-\nil, à Saint-\nMalo.": "Une fille au boulanger, dit-il, à Saint-Malo.",
            "Il dort,--dans la _salle_, sans --help ni a_b_c.": "Il dort,—dans la salle, sans --help ni a_b_c.",
        },
    )


def test_language_is_detected(tmp_path):
    texts = {
        "Il [[dort]].\nElle [[mange]].": "fr",
        "IL DORMAIT DANS SA CHAMBRE.": "fr",
        "She went home early.": "en",
        "Er geht nach Hause.": "de",
        "Ella come una manzana roja.": "es",
        "Il ragazzo mangia una mela e poi va a scuola.": "it",
        "O menino come uma maçã.": "pt",
        "12 345": None,
    }
    files = {f"{n}.txt": text for n, text in enumerate(texts)}
    assert [record.get("lang") for record in clean(tmp_path, files).records] == list(texts.values())
    assert {record["lang"] for record in clean(tmp_path, files, "--lang", "FR").records} == {"fr"}
    assert "such as fr" in run("gf-clean", "--lang", "French", status=2).stderr


def test_lines_option_gives_one_record_per_line():
    result = run("gf-clean", "--lines", stdin="Il dort\n\nici [[rit]] (rire)\nElle [[lit\nFin.", status=1)
    assert [(record["id"], format_marked_text(record), record["source"]["offset"]) for record in result.records] == [
        ("stdin#1", "Il dort", 0),
        ("stdin#3", "ici [[rit::rire]]", 8),
        ("stdin#5", "Fin.", 16),
    ]
    assert "stdin, line 4" in result.stderr
    page = run("gf-clean", "--lines", stdin="<p>Il dort.</p><p>On [[rit]].</p>")
    assert list(map(format_marked_text, page.records)) == ["Il dort.", "On [[rit]]."]


def test_html_main_text(tmp_path):
    page = """<html><head><title>Site</title><script>x = 1</script></head><body class="has-sidebar menu">
        <header><a href="/">Accueil</a></header><nav>Menu</nav><div class="cookie-banner">Accepter</div>
        <div><a href="/c">Trois</a> | <a href="/d">Quatre</a> | <a href="/e">Contact</a></div>
        <ul><li><a href="/a">Un</a><li><a href="/b">Deux</a></ul>
        <h1>Le four</h1><p>Il <i>dor</i>mait&nbsp;!<sup><a href="#n">1</a></sup>
        Elle &amp; lui [[<b>riaient</b>]].<br>Fin.</p><p hidden>Caché</p><footer>Mentions</footer>"""
    cases = {page: "Il dormait\xa0! Elle & lui [[riaient]].\nFin.", "<p>Un seul mot.": "Un seul mot."}
    assert assert_read_as(tmp_path, cases, suffix=".HTM")[0]["title"] == "Le four"


def test_markdown(tmp_path):
    assert_read_as(
        tmp_path,
        {
            "---\ntitle: x\n---\n# Le four\n\nIl *dort* dans\nla [salle](a.html).\n\n- Un\n- Deux": (
                "Le four\nIl dort dans la salle.\nUn\nDeux"
            ),
            "Il [[dort]](dormir).\nOn [[5*3|3*5]] fait.": "Il [[dort::dormir]].\nOn [[5*3|3*5]] fait.",
        },
        suffix=".md",
    )


def test_docx_odt_and_epub(tmp_path):
    box = f"<w:r><w:txbxContent><w:p>{build_run('Encadré.')}</w:p></w:txbxContent></w:r>"
    word = (
        f"<w:p>{build_run('Il [')}{build_run('[dor', '<w:i/>')}{box}<w:ins>{build_run('t]]')}</w:ins>"
        f"<w:del>{build_run(' ôté')}</w:del>{build_run(' caché', '<w:vanish/>')}{build_run(' ici.')}</w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{build_run('Cellule.')}</w:p></w:tc></w:tr></w:tbl>"
    )
    open_document = (
        "<text:p>Il<text:s/>[[dort]]<text:note><text:p>Note.</text:p></text:note> ici.<text:line-break/>Fin.</text:p>"
    )
    files = {
        "a.docx": build_docx(word),
        "a.odt": build_odt(open_document),
        "a.epub": build_epub(["<p>Un été.</p>", "<p>Deux.</p>"]),
    }
    assert list(map(format_marked_text, clean(tmp_path, files).records)) == [
        "Il [[dort]] ici.\nEncadré.\nCellule.",
        "Il [[dort]] ici.\nFin.",
        "Un été.\nDeux.",
    ]


def test_styled_words_are_gaps_on_request(tmp_path):
    line, named = '<w:u w:val="single"/>', '<w:rStyle w:val="U"/>'
    word = (
        f"<w:p>{build_run('Le titre', line)}</w:p><w:p>{build_run('Il ')}{build_run('a dor', line)}"
        f"{build_run('mi ', named)}{build_run('(dormir) ')}{build_run('ici.', '<w:b/>')}</w:p>"
    )
    styles = (
        '<style:style style:name="U"><style:text-properties style:text-underline-style="solid"/></style:style>'
        '<style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>'
    )
    spans = '<text:span text:style-name="U">a dormi</text:span> (dormir) <text:span text:style-name="B">ici</text:span>'
    files = {
        "a.docx": build_docx(word, f'<w:style w:styleId="U"><w:rPr>{line}</w:rPr></w:style>'),
        "a.odt": build_odt(f"<text:p>Il {spans}.</text:p>", styles),
        "a.html": "<style>.c{text-decoration:underline}</style>Il <u>a </u><i class=c>dormi</i> (dormir) <b>ici.</b>",
    }
    for options, expected in {
        ("--gaps", "underline"): "Il [[a dormi::dormir]] ici.",
        ("--gaps", "underline", "--gaps", "bold"): "Il [[a dormi::dormir]] [[ici]].",
    }.items():
        assert list(map(format_marked_text, clean(tmp_path, files, *options).records)) == [expected] * 3
    assert not any("gaps" in record for record in clean(tmp_path, files).records)


def test_pdf(tmp_path):
    first = [
        "Le four",
        "Ce matin, le boulanger ouvrit sa boutique et prépa-",
        "ra la pâte pour toute la journée avec sa sœur, qui",
        "1",
    ]
    second = ["Le four", "venait de Lyon.", "Elle riait.", "2"]
    result = clean(
        tmp_path,
        {"a.pdf": build_pdf(first, second), "scan.pdf": build_pdf(None), "part.pdf": build_pdf(["Il dort."], None)},
        status=1,
    )
    assert result.records[0]["text"] == (
        "Ce matin, le boulanger ouvrit sa boutique et prépara la pâte pour toute la journée avec sa sœur, "
        "qui venait de Lyon.\nElle riait."
    )
    assert "scan.pdf: this PDF is a scan" in result.stderr
    assert "part.pdf: 1 of 2 pages" in result.stderr


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("ISO-8859-15", "iso-8859-15", "Ma sœur a payé 5 €."),
        ("windows-1250", "cp1250", "Żółw śpi."),
        ("macintosh", "mac-roman", "Un été à Noël."),
        ("ISO-8859-15", "utf-8", "Ma sœur a payé 5 €."),
        ("ISO-8859-1", "cp1252", "Ma sœur a payé 5 €."),
    ],
)
def test_declared_html_encoding_is_used(label, encoding, text):
    page = f'<html><meta http-equiv="Content-Type" content="text/html; charset={label}"><p>{text}'
    assert run("gf-clean", stdin=page.encode(encoding)).records[0]["text"] == text


def test_a_markdown_table_joins_a_gap_to_the_cell_before_it():
    table = "| je | [[suis|étais]] |\n|-|-|\n| tu | [[es]] |\n"
    assert (
        format_marked_text(run("gf-clean", "--from", "markdown", stdin=table).records[0])
        == "je [[suis|étais]]\ntu [[es]]"
    )


def test_a_json_list_may_be_named_jsonl(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps([{"text": "Il dort."}, {"text": "Elle rit."}], indent=2))
    assert [record["text"] for record in run("gf-clean", tmp_path).records] == ["Il dort.", "Elle rit."]


def test_jsonl():
    complete_record = {"id": "a", "lang": "de", "text": "x\u2028y  [[z]]", "gaps": [], "level": 2}
    lines = [
        "```",
        json.dumps(complete_record, ensure_ascii=False),
        "",
        "{oops",
        '{"text": "<p>Elle [[mangeait]] (manger) bien.</p>"}',
    ]
    for encoding in ("utf-8-sig", "utf-16"):
        result = run("gf-clean", stdin="\r\n".join(lines).encode(encoding), status=1)
        first, second = result.records
        assert first == complete_record
        assert (second["id"], second["lang"], format_marked_text(second)) == (
            "stdin#5",
            "fr",
            "Elle [[mangeait::manger]] bien.",
        )
        assert "stdin, line 4" in result.stderr


def test_long_record_is_unchanged_by_a_second_pass():
    once = run("gf-clean", stdin=(STORY + "\n") * 2000).data
    assert run("gf-clean", stdin=once * 2).data.startswith(once)


@pytest.mark.slow
def test_libreoffice_exports_are_read(tmp_path):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in STORY.split("\n"))
    (tmp_path / "a.html").write_text(f'<meta charset="utf-8">{paragraphs.replace("riait", "<u>riait</u>")}')
    for target in ("odt", "docx:MS Word 2007 XML", "pdf", "epub"):
        source = ["--infilter=HTML (StarWriter)", "a.html"] if target == "odt" else ["a.odt"]
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--headless", "--convert-to", target, *source], cwd=tmp_path, check=True)
    *styled, printed, book = run(
        "gf-clean", "--gaps", "underline", "a.odt", "a.docx", "a.pdf", "a.epub", cwd=tmp_path
    ).records
    assert list(map(format_marked_text, styled)) == [STORY.replace("riait", "[[riait]]")] * 2
    assert printed["text"].split() == STORY.split()
    assert book["text"] == STORY


def test_a_gap_is_joined_to_the_cell_before_it(tmp_path):
    rows = [
        ("Sujet", "Verbe"),
        ("", "[[y]]"),
        ("j’", "[[ai]]"),
        ("nous", "[[avons]]"),
        ("Fini.", "Il [[dort]]."),
        ("[[a]]", "[[b]]"),
    ]

    def format_table(row, cell):
        return "".join(row.format("".join(map(cell.format, cells))) for cells in rows)

    files = {
        "t.html": "<p>Voici.</p><table>" + format_table("<tr>{}</tr>", "\n<td>\n<p>{}</p>\n</td>"),
        "t.docx": build_docx(
            f"<w:p>{build_run('Voici.')}</w:p>"
            + format_table("<w:tr>{}</w:tr>", f"<w:tc><w:p>{build_run('{}')}</w:p></w:tc>")
        ),
        "t.odt": build_odt(
            "<text:p>Voici.</text:p>"
            + format_table("<table-row>{}</table-row>", "<table-cell><text:p>{}</text:p></table-cell>")
        ),
    }
    expected = "Voici.\nSujet\nVerbe\n[[y]]\nj’[[ai]]\nnous [[avons]]\nFini.\nIl [[dort]].\n[[a]]\n[[b]]"
    assert [format_marked_text(record) for record in clean(tmp_path, files).records] == [expected] * 3
    underlined = {"<table><td>tu<td><u>es</u>": "tu [[es]]", "<table><td>tu<td></table>Il <u>a</u>": "tu\nIl [[a]]"}
    assert_read_as(tmp_path, underlined, "--gaps", "underline", suffix=".html")


def test_html_input_fields_are_blanks(tmp_path):
    pages = {"quiz.html": "<p>Il <input> hier.<p>Elle <input type=text> tôt.", "search.html": "<p>Il dort. <input>"}
    result = clean(tmp_path, pages, status=1)
    assert [record["text"] for record in result.records] == ["Il dort."]
    assert "quiz.html: this sheet has blanks but not their answers" in result.stderr


def test_scan_with_a_text_stamp_is_refused(tmp_path):
    assert "is a scan" in clean(tmp_path, {"a.pdf": build_pdf([None, "Scanned with a phone"])}, status=1).stderr


def test_typed_line_numbers_are_removed(tmp_path):
    lines = textwrap.wrap(paragraph := STORY.replace("\n", " "), 33, break_on_hyphens=False)
    numbered = "\n".join(f"{number if number % 5 == 0 else '':<4}{line}" for number, line in enumerate(lines, 1))
    assert clean(tmp_path, {"a.txt": numbered}).records[0]["text"].split() == paragraph.split()
