"""The answer exports of quiz hosts, and workbooks."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
from commands import exercise

HOSTS = Path(__file__).parent / "hosts"
RAIN = exercise("Hier, il [[a plu]] toute la nuit. Nous [[sommes restés]] chez nous. Tu [[as lu]] un roman.", id="rain")
DOG = exercise("Der Hund [[bellt]] laut. Er [[läuft]] weg. Wir [[rufen]] ihn.", id="dog")
BUNDLE = exercise("[[Add]] salt.\nWe [[add]] two.", id="add", kind="bundle", target="add")
RAIN_CELL = "part 1: a plu; part 2: sommes restés; part 3: as lu"
DOG_CELL = "part 1: bellt; part 2: lauft; part 3: rufen"


def format_csv(*rows):
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("key", [[RAIN], [DOG, RAIN]], ids=["one exercise", "two exercises"])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("moodle", {"Zoé Roy": (3, 3), "Luc Blin": (2, 3)}),
        ("canvas", {"Zoé Roy": (3, 3)}),
        ("gforms", {"Zoé Roy": (3, 3)}),
        ("msforms-anonymous", {"Zoé Roy": (3, 3), "Luc Blin": (3, 3)}),
        ("msforms-plain", {"Zoé Roy": (3, 3), "Luc Blin": (3, 3)}),
    ],
)
def test_host_export_is_graded(grade_with_key, get_marks, key, name, expected):
    result = grade_with_key(key, (HOSTS / f"{name}.csv").read_bytes())
    assert (get_marks(result), result.stderr) == (expected, "")


@pytest.mark.parametrize(
    ("header", "label"),
    [
        (["Nom de famille", "Prénom", "Adresse de courriel", "Réponse 1"], "partie {}\xa0: "),
        (["Nachname", "Vorname", "E-Mail-Adresse", "Antwort 1"], "Teil {}: "),
        (["Apellido(s)", "Nombre", "Dirección de correo", "Respuesta 1"], "parte {}: "),
    ],
)
def test_moodle_export_is_read_in_site_language(grade_with_key, header, label):
    answers = ["bellt", f"x; {label.format(2)}y", ""]
    cell = "; ".join(label.format(number) + answer for number, answer in enumerate(answers, 1)).strip()
    graded = grade_with_key([DOG], format_csv(header, ["Roy", "Zoé", "z@example.org", cell])).records
    assert [row["error"] for row in graded] == [None, "wrong", "missing"]
    assert (graded[0]["learner"], graded[0]["email"]) == ("Zoé Roy", "z@example.org")


def test_moodle_questions_are_matched_in_any_order(grade_with_key, get_marks):
    table = format_csv(
        ["Name", "Response 1", "Response 2", "Response 3", "Response 4"],
        ["Zoé", DOG_CELL, "part 1: add", "An essay, on its own.", RAIN_CELL],
        ["Luc", "-", "part 1: put", "-", "{a plu} {} {as lu}"],
        ["Absent", "-", "-", "-", "-"],
    )
    assert get_marks(grade_with_key([RAIN, BUNDLE, DOG], table)) == {"Zoé": (6, 7), "Luc": (2, 7)}


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["Response 1", "Right answer 1"], ["part 1: ; part 2: ; part 3:", RAIN_CELL]),
        (
            ["Question 1", "Response 1"],
            [
                "CONJUGUEZ.\n\nHier, il _____ (pleuvoir, PC) toute la nuit, \nNous _____ chez nous. Tu _____ un roman.",
                "part 1: ; part 2: ; part 3:",
            ],
        ),
    ],
)
def test_moodle_question_text_or_right_answer_identifies_exercise(grade_with_key, header, cells):
    graded = grade_with_key([DOG, RAIN], format_csv(["Name", *header], ["Zoé", *cells])).records
    assert [(row["exercise"], row["error"]) for row in graded] == [("rain", "missing")] * 3


@pytest.mark.parametrize(
    ("key", "cell"),
    [([RAIN], DOG_CELL), ([RAIN], "part 1: a plu; part 2: as lu"), ([RAIN, RAIN | {"id": "copy"}], RAIN_CELL)],
    ids=["another quiz", "another gap count", "two candidates"],
)
def test_unmatched_moodle_question_is_rejected(grade_with_key, key, cell):
    result = grade_with_key(key, format_csv(["Name", "Response 1"], ["Zoé", cell]), status=1)
    assert "cannot determine which exercise" in result.stderr and not result.data


def test_canvas_cell_with_omitted_answer_is_rejected(grade_with_key, get_marks):
    table = format_csv(
        ["name", "12:\xa0Der Hund [gap1] laut. Er [gap2] weg. Wir [gap3] ihn.", "3", "13: Eine Frage?", "3.0"],
        ["Zoé", r"bellt,läuft\, oder,rufen", "2.0", "Ja", "3.0"],
        ["Luc", "bellt,rufen", "2.0", "Nein", "0.0"],
    )
    result = grade_with_key([DOG], table, status=1)
    assert "line 3" in result.stderr and "2 answers for 3 gaps" in result.stderr
    assert get_marks(result) == {"Zoé": (2, 3)} and result.records[1]["answer"] == "läuft, oder"


def test_form_titles_are_matched_by_text_before_number(grade_with_key, get_marks):
    titles = ["2. Wir …… (rufen) ihn.", "3. Der Hund ___ laut.", "4. Er ... weg."]
    header = [cell for title in titles for cell in (title, f"{title} [Punktzahl]")]
    table = format_csv(["Dein Name", *header], ["Zoé", "rufen", "1 / 1", "bellt", "1 / 1", "läuft", "1 / 1"])
    assert get_marks(grade_with_key([DOG], table)) == {"Zoé": (3, 3)}


def test_form_title_that_matches_no_gap_is_rejected(grade_with_key):
    table = format_csv(
        ["Name", "Der Hund ___ laut.", "Er ___ weg.", "Sie ___ uns."], ["Zoé", "bellt", "läuft", "rufen"]
    )
    result = grade_with_key([DOG], table, status=1)
    assert "gap 3" in result.stderr and "'Sie ___ uns.'" in result.stderr and not result.data


@pytest.mark.parametrize(
    ("titles", "expected_message"),
    [
        (["1. Tu ___ un livre.", "2. Il ___ cette nuit.", "3. Nous ___ ici."], "'1. Tu ___ un livre.' matches no gap"),
        (["1. Which class?", "2. Hier il a ... quoi ?", "3. Was it hard?"], "'1. Which class?' matches no gap"),
        (["1. Hier, il ___ toute la nuit.", "2. Ils ___ tard.", "3"], "no column has the answers to gap 2"),
    ],
    ids=["reworded and reordered", "unrelated", "one from another quiz"],
)
def test_numbered_title_with_other_text_is_rejected(grade_with_key, titles, expected_message):
    table = format_csv(["Name", *titles], ["Zoé", "as lu", "a plu", "sommes restés"])
    result = grade_with_key([RAIN], table, status=1)
    assert expected_message in result.stderr and not result.data


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["1. (2 points)", "2: sommes restés", "3 - Tu un roman"], []),
        (["1. Hier, il ___ toute la nuit. Nous", "2. Nous ___", "3. Tu ___ un roman.", "exercise"], ["rain"]),
        (["2. Hier, il ___", "3. Nous ___", "4. Tu ___", "1. Which class?"], ["5B"]),
    ],
    ids=["labels", "exercise column", "additional question"],
)
def test_numbered_title_that_fits_its_gap_is_graded(grade_with_key, header, cells):
    table = format_csv(["Name", *header], ["Zoé", "a plu", "sommes restés", "as lu", *cells])
    assert [row["correct"] for row in grade_with_key([RAIN], table).records] == [True] * 3


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["Question 1", "Response 1"], ["Il ___ peu. Ils ___ tard. Elle ___.", "part 1: a plu; part 2: x; part 3: y"]),
        (["47: Il [gap1] peu. Ils [gap2] tard. Elle [gap3].", "3.0"], ["a plu,x,y", "3.0"]),
    ],
    ids=["moodle", "canvas"],
)
def test_question_with_other_text_is_rejected_despite_a_right_answer(grade_with_key, header, cells):
    result = grade_with_key([RAIN], format_csv(["Name", *header], ["Zoé", *cells]), status=1)
    assert "cannot determine which exercise" in result.stderr and not result.data


def test_right_answers_identify_reworded_moodle_question(grade_with_key):
    header = ["Name", "Question 1", "Response 1", "Right answer 1"]
    table = format_csv(header, ["Zoé", "Il ___ hier. Nous ___ ici. Tu ___.", RAIN_CELL, RAIN_CELL])
    assert [row["correct"] for row in grade_with_key([RAIN], table).records] == [True] * 3


def test_question_text_with_html_entities_identifies_exercise(grade_with_key):
    table = format_csv(["name", "4: Tom &amp; Lea [gap1] here.", "1.0"], ["Zoé", "x", "0.0"])
    graded = grade_with_key([exercise("Tom & Lea [[live]] here.", id="a")], table).records
    assert [row["expected"] for row in graded] == ["live"]


def test_canvas_id_separates_students_with_one_name(grade_with_key, get_marks, tmp_path):
    header = ["name", "id", "12: Der Hund [gap1] laut. Er [gap2] weg. Wir [gap3] ihn.", "3.0"]
    rows = [["Zoé", "11", "bellt,läuft,rufen"], ["Luc", "12", "bellt,läuft,x"], ["Zoé", "13", "bellt,x,x"]]
    (tmp_path / "a.csv").write_text(format_csv(header, *rows))
    (tmp_path / "b.csv").write_text(format_csv(header, ["Zoé", "14", "x,x,x"]))
    expected = {"Zoé <id 11>": (3, 3), "Luc": (2, 3), "Zoé <id 13>": (1, 3), "Zoé <id 14>": (0, 3)}
    assert get_marks(grade_with_key([DOG], b"", "a.csv", "b.csv")) == expected


def test_response_id_of_form_does_not_separate_learners(grade_with_key):
    table = format_csv(["ID", "Name", "1", "2", "3"], ["1", "Zoé", "x", "x", "x"], ["2", "Zoé", "y", "y", "y"])
    assert {row["learner"] for row in grade_with_key([DOG], table).records} == {"Zoé"}


@pytest.mark.parametrize("name", ["class.xlsx", "class.ods"])
def test_every_sheet_of_workbook_is_graded(grade_with_key, get_marks, name):
    result = grade_with_key([RAIN], b"", HOSTS / name)
    assert get_marks(result) == {"Zoé Roy": (3, 3), "17": (2, 3)} and "skipped the sheet 'Notes'" in result.stderr


def test_archive_that_is_not_a_workbook_is_rejected(grade_with_key):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("answers.txt", "a plu")
    assert "not a readable xlsx" in grade_with_key([RAIN], buffer.getvalue(), status=1).stderr
