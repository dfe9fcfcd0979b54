"""Property tests of round trips, and fuzzing of the readers. Every test has a fixed seed."""

import io
import json
import unicodedata
from html import escape

import pytest
from clean.samples import build_docx, build_epub, build_moodle, build_odt, build_paragraph, build_pdf, build_run
from commands import run
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from gaptools.errors import InputError
from gaptools.readers.context import ReaderContext, ReadOptions
from gaptools.readers.formats import plain
from gaptools.readers.read import read_stream
from gaptools.records import format_line, parse_record
from gaptools.text.markup import format_markup, parse_markup

WORDS = ["dort", "été", "l'a", "s’est", "sœur", "paie", "Il", "8:30", "et/ou", "C#", "5*3", "a}b", "{1}", "R&D", "1<2"]
WORDS += [
    "(aller)",
    "[[",
    "]]",
    "[x]",
    "a|b",
    "a::b",
    "a\\b",
    '"',
    "&amp;",
    "=",
    "%50%",
    "1.",
    "Complétez",
    "😀",
    "___",
]
FRAGMENTS = [
    *WORDS,
    *"[]|:\\ \n\r\t\xa0\x00\x10\u2028\ufeff",
    "e\u0301",
    "\\u{41}",
    "\n\n",
    "=== exercise",
    "\nid: x",
    "\n",
]


def configure_examples(count, shrinks=True):
    """Return a decorator that runs a property on `count` examples from a fixed seed."""
    phases = [Phase.generate, Phase.shrink] if shrinks else [Phase.generate]
    configure = settings(
        max_examples=count, deadline=None, database=None, phases=phases, suppress_health_check=list(HealthCheck)
    )
    return lambda test: seed(1)(configure(test))


def generate_record(rng, fragments, separator):
    def generate_phrase():
        return separator.join(rng.choices(fragments, k=rng.randint(1, 3)))

    text, gaps = "", []
    for _ in range(rng.randint(1, 5)):
        text += rng.choice([separator, "\n"]) if text else ""
        text += rng.choice(["", generate_phrase() + separator])
        answer = generate_phrase()
        gap = {"start": len(text), "end": len(text) + len(answer), "answer": answer}
        if rng.random() < 0.4:
            gap["hint"] = generate_phrase()
        if rng.random() < 0.4:
            gap["alternatives"] = [f"{generate_phrase()}{n}" for n in range(rng.randint(1, 2))]
        gaps.append(gap)
        text += answer + rng.choice(["", separator + generate_phrase()])
    return {"text": text, "gaps": gaps}


def list_contents(records):
    return [(record["text"], record["gaps"]) for record in records]


@configure_examples(300)
@given(st.randoms())
def test_markup_round_trip(rng):
    record = generate_record(rng, FRAGMENTS, "")
    assert parse_markup(format_markup(record["text"], record["gaps"])) == (record["text"], record["gaps"])


@configure_examples(200)
@given(
    st.lists(
        st.lists(st.sampled_from(["dort", "a", "été", "s'est levé", "ging"]), min_size=1, max_size=3),
        min_size=2,
        max_size=6,
    ),
    st.sampled_from(["\n", " "]),
)
def test_answer_key_fills_each_blank_with_its_answer(items, entry_separator):
    sheet = "".join(f"{n}. Paul {' puis '.join(['____'] * len(answers))} ici.\n" for n, answers in enumerate(items, 1))
    key = entry_separator.join(f"{n}. {', '.join(answers)}" for n, answers in enumerate(items, 1))
    (record,) = read_bytes(f"{sheet}\nCorrigé\n{key}".encode(), ReadOptions("text", lang="fr"))
    assert record["text"] == "\n".join(f"Paul {' puis '.join(answers)} ici." for answers in items)
    assert [record["text"][gap["start"] : gap["end"]] for gap in record["gaps"]] == [a for item in items for a in item]


# The round trips through commands draw one large batch, since each example costs several processes.
@configure_examples(1, shrinks=False)
@given(rng=st.randoms(use_true_random=True))
def test_sheet_round_trip_survives_editor_changes(rng):
    records = []
    for number in range(300):
        record = generate_record(rng, FRAGMENTS, "")
        fields = {name: "".join(rng.choices(FRAGMENTS, k=3)) for name in ("id", "title", "instruction")}
        records.append({**record, **fields, "id": f"{fields['id']}{number}", "lang": "fr"})
    bundle = {"kind": "bundle", "target": "dort", "strategy": "random", "id": "b", "lang": "fr", "text": "Il dort."}
    records.append({**bundle, "gaps": [{"start": 3, "end": 7, "answer": "dort"}]})
    sheet = run("gf-export", "--to", "text", stdin=records).stdout
    edited = unicodedata.normalize("NFD", sheet).replace("\n", " \r\n")
    for saved in (sheet.encode(), edited.encode("utf-16")):
        assert run("gf-clean", stdin=saved).records == records


def test_invalid_sheet_section_is_skipped():
    sheet = "=== exercise\nid: a\n\nIl [[dort.\n\n=== exercise\ntitel: x\n\nIl [[rit]].\n"
    sheet += "=== exercise\n\n1. On [[lit]] (lire).\n"
    result = run("gf-clean", stdin=sheet, status=1)
    assert [record["text"] for record in result.records] == ["1. On lit (lire)."]
    assert "line 4: [[ is never closed" in result.stderr and "line 7: a header holds only" in result.stderr


@pytest.mark.parametrize("quiz", ["moodle", "h5p"])
@configure_examples(1, shrinks=False)
@given(rng=st.randoms(use_true_random=True))
def test_quiz_round_trip(quiz, rng):
    words = [word for word in WORDS if quiz != "h5p" or set(word).isdisjoint("*/:")]  # no H5P answer holds these
    records = [
        {**generate_record(rng, words, " "), "id": str(number), "lang": "fr", "instruction": rng.choice(WORDS)}
        for number in range(200)
    ]
    for exported in (records, records[:1]):
        imported = run("gf-clean", stdin=run("gf-export", "--to", quiz, stdin=exported).data).records
        assert list_contents(imported) == list_contents(exported)
        assert [record["instruction"] for record in imported] == [record["instruction"] for record in exported]


SYNTAX = [
    *FRAGMENTS,
    *"{}~=#*%/<>()&-_",
    "<p>",
    "</p>",
    "<b>",
    "<br>",
    "->",
    "::",
    "{1:SA:",
    "\n2. ",
    "\U000f00001\U000f0000",
    *(
        "\nCorrigé : ",
        "\nExercice 2\n",
        "{{c1::",
        "}}",
        "...",
        "(2) ",
        "²",
        "[1]",
        "`",
        "♪",
        "\U000f0002",
        "0",
        "9" * 12,
    ),
]
DRILL = (
    "Exercice 1\nComplétez.\n1. Il (dormir) [[dort|rêve::x]] (ici) bien. (rire)\n2. Elle [[rit (rire)]] et pré-\npare."
)
WORKSHEET = (
    "Exercice 1\n1. Il ____ (dormir) et __2__.\n2. J'……. {{c1::a::b}}\nExercice 2\nOn (1) ___ et (2) ___.\n\n"
    "Corrigé\nExercice 1 : 1. dort, rit 2. J'ai.\nExercice 2\n1 lit / relit\n2 boit"
)
DOCX_FIELDS = (
    '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="a"/>'
    '<w:listEntry w:val="b"/></w:ddList></w:ffData></w:fldChar><w:fldChar w:fldCharType="end"/></w:r>'
)
SEEDS = {
    "text-key": (WORKSHEET, str),
    "markdown-links": (f"Voir [[A#b|c]] `[[d]]`[^1]\n\n{WORKSHEET}", str),
    "html-styles": (
        "<style>.a, #b > i{display:none}</style><main><ol start=2><li>Il <select><option selected>a"
        "<option>b</select> ici."
        "<sup>1</sup><li class=a>x</ol><table><tr><td>1<td>Il<td>[[dort]]<td>ici.</table>"
        "</main><p>Lire aussi <a href=#a>1</a>",
        str,
    ),
    "anki": ("#separator:tab\nIl {{c1::<b>dort</b>::dormir}}.\tx\n", str),
    "json-drag-text": ("Il *dort:a* et *rit*.", lambda text: json.dumps({"textField": text, "distractors": text})),
    "moodle-choices": (
        "Il [[1]] [[2]].",
        lambda html: build_moodle(html, kind="ddwtos", extra="<dragbox><text>a</text></dragbox>" * 2),
    ),
    "docx-fields": ("Il |dort|1|[[rit]]", lambda text: build_docx_table(escape(text).split("|"))),
    "pdf": (f"N\n5\n{WORKSHEET}\nl'´et´e\n10", lambda text: build_scattered_pdf(text)),
    "text": (DRILL, str),
    "markdown": (f"# Titre\n\n{DRILL}\n\n**Un** mot.", str),
    "html": (f"<ul class=menu><li><a href=a>a</a></ul><pre>{DRILL}</pre><p>Il <b>dort</b> <u>ici</u>.</p>", str),
    "sheet": ("=== bundle\nid: a\ntarget: b\n\nIl [[dort]] \\u{41}.\n\n=== exercise\n\nOn [[rit]].", str),
    "srt": ("1\n00:00:01,000 --> 00:00:02,000\nIl dort...\n\n2\n00:00:03,000 --> 00:00:04,000\n...ici.\n", str),
    "jsonl": ('{"id": 1, "text": "<p>Il [[dort]].</p>"}\n{"text": "ab", "gaps": [{"start": 0, "end": 1}]}', str),
    "gift": ("::a::[html]Il {=dort#b =%50%c} ici.\n\nQui ___ ? {~a =b}\n\n{T}", str),
    "moodle": (
        '<p class="instruction"><strong>a</strong></p>{1:SA:=a#b~%100%c} <span class="hint">(d)</span> {:NM:=1}',
        build_moodle,
    ),
    "json": (
        "<p>Il *dort/rêve:dormir* (x) et *rit*.</p>",
        lambda html: json.dumps({"questions": [html], "text": html}),
    ),
    "jcloze": (
        "Il <question-record><answer><text>dort</text></answer><clue>x</clue></question-record>.",
        lambda body: f"<hotpot-jcloze-file><data><gap-fill>{body}</gap-fill></data></hotpot-jcloze-file>",
    ),
    "docx": (f"<w:p>{build_run('Il ')}{build_run('dort', '<w:b/>')}</w:p>", build_docx),
    "odt": ('<text:p>Il<text:s text:c="2"/>[[dort]].</text:p>', build_odt),
    "epub": ("<p>Il <b>dort</b>.</p>", lambda body: build_epub([body])),
}


def build_docx_table(cells):
    row = "".join(f"<w:tc>{build_paragraph(cell, DOCX_FIELDS * (len(cell) % 2))}</w:tc>" for cell in cells)
    return build_docx(f"<w:tbl><w:tr>{row}</w:tr></w:tbl>")


def build_scattered_pdf(text):
    """Return a PDF of two pages on which the position and size of each line of `text` depend on its content."""
    lines = [line.encode("cp1252", "ignore") for line in text.split("\n")]
    page = [
        (
            50 + sum(line) % 3 * 150,
            700 - index // 2 * 13,
            "".join(f"\\{byte:03o}" for byte in line),
            (11, 11, 7, 30)[len(line) % 4],
        )
        for index, line in enumerate(lines)
    ]
    return build_pdf([*page, b"50 698 100 0.5 re f"], page[::2])


def read_bytes(data, options):
    """Return the records of `data`, or none if it is refused. An unexpected exception propagates."""
    try:
        return list(read_stream(io.BytesIO(data), ReaderContext("a", options, len, len)))
    except InputError as error:
        if error.__cause__ is not None:
            raise error.__cause__ from None
        return []


def test_fuzzer_sees_an_unexpected_exception(monkeypatch):
    monkeypatch.setattr(plain, "unwrap", lambda text: text[len(text)])
    with pytest.raises(IndexError):
        read_bytes(b"Il dort.", ReadOptions("text"))


MUTATIONS = st.lists(
    st.tuples(st.integers(0, 1000), st.sampled_from(["", *SYNTAX]), st.sampled_from([0, 0, 1, 5])), max_size=5
)


@pytest.mark.parametrize("name", SEEDS)
def test_mutated_input_gives_valid_records_or_an_input_error(name, example_count=150):
    record_counts = []

    @configure_examples(example_count)
    @given(MUTATIONS, st.sampled_from([name.partition("-")[0], None]), st.sampled_from([False, False, True]))
    def check_reader(mutations, format_name, splits_lines):
        text, build_file = SEEDS[name]
        for position, inserted, deleted_count in mutations:
            index = position % (len(text) + 1)
            text = text[:index] + inserted + text[index + deleted_count :]
        content = build_file(text)
        options = ReadOptions(format_name, lang="fr", lines=splits_lines, gap_styles=frozenset(["bold"]))
        records = read_bytes(content.encode() if isinstance(content, str) else content, options)
        record_counts.append(len(records))
        assert [parse_record(format_line(record)) for record in records] == records

    check_reader()
    assert any(record_counts)
