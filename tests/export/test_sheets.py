"""The layout of the Word document, and the word bank."""

import io
import re
import subprocess

import docx
import pytest
from commands import exercise, run
from docx.oxml.ns import qn
from export import samples


def export_lines(records, *options):
    document = docx.Document(io.BytesIO(run("gf-export", "--to", "docx", *options, stdin=records).data))
    return [paragraph.text for paragraph in document.paragraphs]


def export_bank(record, *options):
    page = run("gf-export", "--to", "html", *options, stdin=[record]).stdout
    return re.findall("<li>(.*?)</li>", "".join(re.findall('<div class="bank">.*', page)))


def test_sheet_has_headings_numbered_blanks_source_and_key():
    assert [re.sub("_+", "_", " ".join(line.split())) for line in export_lines([samples.make_story()])] == [
        "À Lyon",
        "Nom _ Date _",
        "Conjuguez au passé composé.",
        "Nous 1 _ (partir) tôt. Ma sœur 2 _ (se lever) la première.",
        "J’3 _ (déjà / manger).",
        "Source : lyon.txt",
        "Corrigé · À Lyon",
        "Exercice textes/lyon.txt",
        "1. sommes partis / sommes parties",
        "2. s’est levée",
        "3. ai déjà mangé",
    ]


def test_blanks_have_one_width():
    assert len(set(re.findall("_+", " ".join(export_lines([samples.make_story(), samples.make_pronouns()])[2:])))) == 1


def test_elided_answer_is_spaced_and_listed_once():
    record = exercise("Voici [[l']]école.", lang="fr")
    record["gaps"][0]["alternatives"] = ["l’"]
    sheet = [re.sub("_+", "_", " ".join(line.split())) for line in export_lines([record])]
    assert "Voici 1 _ école." in sheet
    assert sheet[-1] == "1. l'"


def test_c_test_blank_is_adjacent_to_stem():
    sheet = export_lines([samples.make_c_test()])
    assert "The day starts early. Most 1\u202fpeo_____ walk 2\u202ft_____ work." in sheet
    assert sheet[-2:] == ["1.\tpeople", "2.\tto"]


def test_hide_answers_omits_key():
    sheet = " ".join(export_lines([samples.make_story(), samples.make_bundle()], "--hide-answers", "--title", "Test 2"))
    assert sheet.startswith("Test 2")
    assert not re.search("sommes|add", sheet, re.IGNORECASE)


def test_markup_is_escaped():
    record, markup = samples.make_markup_exercise()
    assert export_lines([record])[0] == markup


@pytest.mark.parametrize(
    ("lang", "labels"),
    [
        ("fr-CA", ["Complétez", "Mots à placer", "Corrigé"]),
        ("en", ["Fill in", "Word bank", "Answer key"]),
        ("de", ["Ergänzen Sie", "Wortliste", "Lösungen"]),
        ("es", ["Completa", "Banco de palabras", "Soluciones"]),
        ("it", ["Fill in", "Word bank", "Answer key"]),
    ],
)
def test_labels_use_exercise_language(lang, labels):
    page = run("gf-export", "--to", "html", stdin=[exercise("[[a]] [[b]]", lang=lang)]).stdout
    assert f'<html lang="{lang}">' in page
    assert all(label in page for label in labels)


def test_bank_lists_unhinted_answers():
    record = samples.with_fields(samples.make_pronouns(), {}, {"hint": "de"})
    assert sorted(export_bank(record)) == ["où", "qui"]
    assert sorted(export_bank(record, "--word-bank")) == ["dont", "où", "qui"]
    assert export_bank(record, "--no-word-bank") == []


def test_single_word_bank_is_omitted():
    record = samples.with_fields(exercise("Elle [[lavait]] et [[cousait]].", lang="fr"), {"hint": "laver"})
    assert export_bank(record) == []


@pytest.mark.parametrize(
    "record", [samples.make_story(), samples.make_c_test(), samples.make_bundle(), exercise("[[A]] b [[a]].")]
)
def test_redundant_or_revealing_bank_is_omitted(record):
    assert export_bank(record) == []


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("fr", "[[Le]] chat voit [[le]] chien. « [[Où]] ? »\n2) [[Ça]] va\n— [[Y]] a", {"le", "où", "ça", "y"}),
        ("fr", "[[Lyon]] est loin de Lyon et de [[Paris]]. M. [[Roux]] rit.", {"Lyon", "Paris", "Roux"}),
        ("en", "[[I]] know. [[NASA]] does. [[It]] is.", {"I", "NASA", "it"}),
        ("de", "[[Der]] [[Hund]] bellt.", {"der", "Hund"}),
        ("es", "Dime, ¿[[Qué]] [[es]]?", {"qué", "es"}),
    ],
)
def test_bank_lowercases_sentence_initial_words(lang, text, words):
    assert sorted(export_bank(exercise(text, lang=lang))) == sorted(words)


def test_bank_order_depends_on_seed_not_text_order():
    words = [f"[[w{number}]]" for number in range(12)]
    original, reversed_order = exercise(" ".join(words), id="a"), exercise(" ".join(reversed(words)), id="a")
    assert export_bank(original) == export_bank(reversed_order) != export_bank(original, "--seed", 1)


@pytest.mark.slow
def test_libreoffice_renders_key_on_separate_page(tmp_path):
    run("gf-export", "-o", tmp_path / "sheet.docx", stdin=[samples.make_story(), samples.make_bundle()])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "sheet.docx"], cwd=tmp_path, check=True)
    sheet, key, _ = subprocess.check_output(["pdftotext", tmp_path / "sheet.pdf", "-"], text=True).split("\f")
    assert "(se lever)" in sheet
    assert "sommes partis" not in sheet
    assert key.startswith("Corrigé")
    assert "sommes partis" in key


def test_only_docx_key_has_two_columns():
    def get_column_counts(*options):
        data = run("gf-export", "--to", "docx", *options, stdin=[samples.make_story()]).data
        return [int(cols.get(qn("w:num"), 1)) for cols in docx.Document(io.BytesIO(data)).element.iter(qn("w:cols"))]

    assert get_column_counts() == [1, 2]
    assert get_column_counts("--hide-answers") == [1]
