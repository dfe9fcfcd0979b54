import pytest
from commands import exercise, jsonl, run

SHEET = exercise("Elle [[s’est levée]]. Sa [[sœur]] [[a\xa0fini]].", id="leçon 1", lang="fr")
SHEET["gaps"][2]["alternatives"] = ["a terminé"]
BUNDLE = exercise("[[Add]] salt.\nWe [[add]] two.", id="add", kind="bundle", target="add", strategy="random")


@pytest.fixture
def grade(tmp_path):
    (tmp_path / "key.jsonl").write_bytes(jsonl([SHEET, BUNDLE]))
    return lambda answers, *options, status=0: run(
        "gf-grade", *options, tmp_path / "key.jsonl", stdin=answers, status=status
    )


def make_response(gap, answer, **fields):
    return {"learner": "17", "exercise": "leçon 1", "gap": gap, "answer": answer, **fields}


CASES = [
    (1, "s'est levée", None),
    (1, "  s´ est\u202f leve\u0301e\u200b ", None),
    (2, "soeur", None),
    (3, "a fini", None),
    (3, "a terminé", None),
    (3, "a termine", "accent"),
    (1, "s'est levèe", "accent"),
    (2, "SOEUR", "case"),
    (1, "S'est levee", "accent+case"),
    (1, "s'est levé", "wrong"),
    (3, "afini", "wrong"),
    (2, " ", "missing"),
    (2, None, "missing"),
]


@pytest.mark.parametrize(
    ("options", "ignored_errors"),
    [
        ([], set()),
        (["--ignore-accents"], {"accent"}),
        (["--ignore-case"], {"case"}),
        (["--ignore-accents", "--ignore-case"], {"accent", "case", "accent+case"}),
    ],
)
def test_errors_are_classified_and_accepted_only_with_their_flag(grade, options, ignored_errors):
    graded = grade([make_response(gap, answer) for gap, answer, _ in CASES], *options).records
    assert [(row["error"], row["correct"]) for row in graded] == [
        (error, error is None or error in ignored_errors) for *_, error in CASES
    ]


def test_blank_without_row_is_graded_as_missing(grade):
    result = grade([make_response(2, "sœur", group="A", seconds=4)])
    assert result.records[0] == make_response(2, "sœur", group="A", seconds=4) | {
        **{"kind": "graded", "correct": True, "error": None, "expected": "sœur"}
    }
    assert [(row["gap"], row["error"], row["group"]) for row in result.records[1:]] == [
        (1, "missing", "A"),
        (3, "missing", "A"),
    ]
    assert run("gf-score", "--field", "success", stdin=result.data).stdout == "0.3333\n"


def test_bundle_is_graded_against_target_ignoring_case(grade):
    rows = [{"shown": 1, "answer": "put"}, {"shown": 2, "answer": "ADD"}, {"answer": "add"}]
    graded = grade([{"learner": 17, "exercise": "add", **row} for row in rows]).records
    assert [(row["shown"], row["correct"]) for row in graded] == [(1, False), (2, True), (2, True)]
    assert (graded[0]["learner"], graded[0]["strategy"], graded[0]["target"]) == ("17", "random", "add")


def test_each_invalid_answer_is_reported_once(grade):
    invalid_by_cause = {
        "gaps 1 to 3": make_response(0, "a"),
        "whole number": make_response(1.5, "a"),
        "no exercise 'leçon 2'": make_response(1, "a", exercise="leçon 2"),
        'no "exercise"': make_response(1, "a", exercise=None),
        'no "learner"': make_response(1, "a", learner=" "),
        'number of its "gap"': make_response(None, "a"),
        "sentences 1 to 2": make_response(None, "a", exercise="add", shown=3),
        "string or a number": make_response(1, ["a"]),
    }
    result = grade([*invalid_by_cause.values(), make_response(2, "sœur")], "--quiet", status=1)
    for number, (cause, message) in enumerate(zip(invalid_by_cause, result.stderr.splitlines(), strict=True), 1):
        assert f"line {number}:" in message and cause in message
    assert [row["correct"] for row in result.records] == [True, False, False]


CSV = (
    "learner,exercise,gap,answer,proficiency\n"
    "Zoé,leçon 1,1,s’est levée,12.5\n"
    "Zoé,leçon 1,2,sœur,12.5\n"
    "Zoé,leçon 1,3,,12.5\n"
)
CSV_VARIANTS = {
    "French Excel": CSV.replace(",", ";").replace("12.5", "12,5").replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "BOM and sep": ("sep=,\n" + CSV).encode("utf-8-sig"),
    "title and empty rows": ("Answers, class 5B\n,,,,\n" + CSV.replace("\n", "\n,,,,\n\n")).encode(),
    "headers": CSV.replace("learner,exercise,gap,answer", '" LEARNER ", Exercise ID,Gap #,Réponse').encode(),
    "floats and padding": CSV.replace(",1,", ", 1.0 ,").replace("\n", ",,\r").encode(),
    "two files joined": (CSV + CSV.splitlines()[0]).encode(),
}


@pytest.mark.parametrize("name", CSV_VARIANTS)
def test_csv_dialects_and_encodings_give_same_grades(grade, name):
    assert [
        (row["learner"], row["gap"], row["error"], row["proficiency"]) for row in grade(CSV_VARIANTS[name]).records
    ] == [
        ("Zoé", 1, None, 12.5),
        ("Zoé", 2, None, 12.5),
        ("Zoé", 3, "missing", 12.5),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,text\n1,a\n", "name the columns"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
        (b"learner,exercise,answer,Response\n", "two columns"),
        (b"learner,exercise,answer\n1,add,add, I think\n", "line 2: this row has more cells"),
        (b'learner,exercise,answer\n1,add,"add\n2,add,add\n', "line 2: a quote opens"),
    ],
)
def test_malformed_table_error_names_cause(grade, content, cause):
    result = grade(content, status=1)
    assert cause in result.stderr and not result.data


def test_missing_value_markers_and_capitalized_keys_are_accepted(grade):
    [row] = grade("learner,exercise,gap,shown,answer,proficiency\nNA,add,NA,2,add,n/a\n").records
    assert (row["learner"], row["correct"], "proficiency" in row) == ("NA", True, False)
    assert grade([{"learner": "1", "Exercise": "add", "Answer": "add"}]).records[0]["correct"]


def test_exercise_is_optional_for_single_exercise_key(tmp_path):
    (tmp_path / "key").write_bytes(jsonl([BUNDLE]))
    [row] = run("gf-grade", tmp_path / "key", stdin="Learner,Sentences shown,Answer\n1,1,add\n").records
    assert (row["exercise"], row["shown"], row["correct"]) == ("add", 1, True)


@pytest.mark.parametrize("header", ["Name;Exercise;Gap;Answer", "Schüler;Übung;Lücke;Antwort"])
def test_single_row_in_cp1252_is_decoded(grade, header):
    graded = grade(f"{header}\r\nZoé;leçon 1;2;sœur\r\n".encode("cp1252")).records[0]
    assert (graded["learner"], graded["answer"], graded["correct"]) == ("Zoé", "sœur", True)


def test_csv_summary_row_is_skipped(grade):
    graded = grade("learner,exercise,gap,answer\nZoé,leçon 1,2,sœur\nTotal,leçon 1,2,\n").records
    assert {answer["learner"] for answer in graded} == {"Zoé"}


@pytest.mark.parametrize(
    "names", ["Nom;Prénom", "NOM DE FAMILLE;PRENOM", "Last name;First name", "Name;Vorname", "Apellidos;Nombre"]
)
def test_first_and_last_name_columns_are_joined(grade, names):
    sheet = f"{names};Classe;Exercice;Reponse\nRoy;Zoé;5B;add;add\nRoy;Luc;5B;add;put\n"
    assert [(row["learner"], row["correct"], row["Classe"]) for row in grade(sheet).records] == [
        ("Zoé Roy", True, "5B"),
        ("Luc Roy", False, "5B"),
    ]


@pytest.mark.parametrize(
    "columns",
    [
        "2;1;3",
        "2;1;Phrase 3",
        "Q2;q1;Q3",
        "Trou n° 2;Lücke 1;gap_3",
        "2. Sa ___;(1);Réponse 3",
        "leçon 1 2;leçon 1 1;leçon 1 3",
    ],
)
def test_wide_table_headers_map_to_gaps(grade, columns):
    sheet = (
        f"Contrôle du 12.03\n\nNom;Prénom;Exercice;{columns};12.03\n"
        "Corrigé;;leçon 1;sœur;s’est levée;a fini\n"
        "Roy;Zoé;leçon 1;sœur;s'est levee;a fini;x\n"
        "Roy;Luc;leçon 1;frère\n"
        "Total;;;1;0;1\n"
    )
    assert [(row["learner"], row["gap"], row["error"]) for row in grade(sheet.encode("cp1252")).records] == [
        ("Zoé Roy", 2, None),
        ("Zoé Roy", 1, "accent"),
        ("Zoé Roy", 3, None),
        ("Luc Roy", 2, "wrong"),
        ("Luc Roy", 1, "missing"),
        ("Luc Roy", 3, "missing"),
    ]


def test_wide_table_needs_no_ids_for_single_exercise_key(tmp_path):
    (tmp_path / "key").write_bytes(jsonl([SHEET]))
    graded = run("gf-grade", tmp_path / "key", stdin="Timestamp,Name,1,2,3\n9:00,Zoé,x,sœur,a fini\n")
    assert run("gf-score", "--field", "success", stdin=graded.data).stdout == "0.6667\n"


def test_rows_without_answers_are_skipped(grade):
    result = grade("learner,add\nZoé,add\nLuc,\nExported on Monday\n")
    assert [row["learner"] for row in result.records] == ["Zoé"]
    assert "line 3: left out" in result.stderr and "line 4: left out" in result.stderr


def test_wide_table_has_one_column_per_bundle(grade):
    [row] = grade("learner,add\nZoé,Add\n").records
    assert (row["exercise"], row["shown"], row["correct"]) == ("add", 2, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("learner,1,2\nZoé,a,b\nLuc,a,b\n", "do not say which is meant"),
        ("learner,exercise,1,Q1\nZoé,leçon 1,a,b\n", "two columns both stand for gap 1"),
        (
            "learner,exercise,1,2,Troisième\nZoé,leçon 1,a,b,c\n",
            "gap 3 of 'leçon 1' (unrecognized columns: 'Troisième')",
        ),
        ("learner,leçon 1 1,leçon 1 3\nZoé,a,b\nLuc,a,b\n", "no column has the answers to gap 2"),
        ("learner,exercise,3,4,5\nZoé,leçon 1,a,b,c\n", 'line 2: "gap" is 4'),
    ],
)
def test_ambiguous_wide_table_is_reported_once(grade, content, cause):
    result = grade(content, status=1)
    [message] = result.stderr.splitlines()
    assert cause in message and not result.data
