"""Which answers count, out of how many, and for whom."""

import json
from pathlib import Path

import pytest
from commands import exercise, jsonl, run

STORY = exercise("Il [[dormait]]. Elle [[rêvait]]. Tu [[lisais]].", id="story", lang="fr")
SOLUTIONS = ["dormait", "rêvait", "lisais"]
RELEASED = Path(__file__).parent / "released"


def make_bundle(number, **fields):
    return exercise(f"[[w{number}]] a\nb [[w{number}]]", id=f"b{number}", kind="bundle", target=f"w{number}", **fields)


def make_answers(learner, gap_numbers=(1, 2, 3), **fields):
    return [{"learner": learner, "gap": number, "answer": SOLUTIONS[number - 1], **fields} for number in gap_numbers]


def make_bundle_answers(learner, numbers, **fields):
    return [{"learner": learner, "exercise": f"b{number}", "answer": f"w{number}", **fields} for number in numbers]


@pytest.mark.parametrize("content", [b"junk", b'{"learner": "x", "gap": 9}', b"\x00\x01\xff", b"PK\x03\x04"])
def test_invalid_file_does_not_change_other_learners_marks(grade_with_key, get_marks, tmp_path, content):
    (tmp_path / "junk.csv").write_bytes(content)
    result = grade_with_key([STORY], make_answers("Zoé", [1]), "-", "junk.csv", status=1)
    assert "junk.csv" in result.stderr and get_marks(result) == {"Zoé": (1, 3)}


def test_unreadable_file_does_not_replace_earlier_marks(grade_with_key, tmp_path):
    grade_with_key([STORY], make_answers("Zoé") + make_answers("Luc"), "-o", "graded.jsonl")
    expected = (tmp_path / "graded.jsonl").read_bytes()
    grade_with_key([STORY], make_answers("Zoé"), "-", "absent.csv", "-o", "graded.jsonl", status=1)
    assert (tmp_path / "graded.jsonl").read_bytes() == expected


def test_skipped_bundles_count_as_wrong(grade_with_key, get_marks):
    key = [make_bundle(number) for number in range(10)]
    assert get_marks(grade_with_key(key, make_bundle_answers("Luc", range(3)))) == {"Luc": (3, 10)}
    answers = make_bundle_answers("Luc", range(3), shown=1) + make_bundle_answers("Zoé", range(10))
    assert get_marks(grade_with_key(key, answers)) == {"Luc": (3, 10), "Zoé": (10, 10)}


def test_only_exercises_of_started_worksheets_count(grade_with_key, get_marks):
    key = [STORY | {"worksheet": "1"}, make_bundle(1, worksheet="1"), make_bundle(2, worksheet="2")]
    assert get_marks(grade_with_key(key, make_bundle_answers("Luc", [1]))) == {"Luc": (1, 4)}
    assert get_marks(grade_with_key(key, make_bundle_answers("Luc", [2]))) == {"Luc": (1, 1)}
    assert get_marks(grade_with_key(key, make_bundle_answers("Luc", [1]), "--started-only")) == {"Luc": (1, 1)}


def test_dropout_is_excluded_from_comparison_of_strategies(grade_with_key):
    key = [make_bundle(number, strategy="random" if number < 2 else "maximize") for number in range(4)]
    answers = make_bundle_answers("1", [0, 1]) + make_bundle_answers("2", [2, 3]) + make_bundle_answers("3", [2])
    [report] = run("gf-score", stdin=grade_with_key(key, answers).data).records
    assert [(row["learner"], row["points"], row["of"]) for row in report["left_out"]] == [("3", 1, 2)]
    assert (report["complete"], report["success"]) == (2, 1)


def test_misspelled_bundle_column_is_rejected(grade_with_key):
    result = grade_with_key([make_bundle(1), make_bundle(2)], "learner,b1,b 2nd\nZoé,w1,w2\n", status=1)
    assert "'b2'" in result.stderr and "'b 2nd'" in result.stderr and not result.data


def test_digest_identifies_exercise_and_id_is_written(grade_with_key):
    key = [make_bundle(1, sheet="aaaa0001"), make_bundle(2, sheet="aaaa0002")]
    answer = {"learner": "Zoé", "exercise": "aaaa0002", "sheet": "aaaa0002", "shown": 2, "answer": "w2"}
    first = grade_with_key(key, [answer]).records[0]
    assert (first["exercise"], first["correct"]) == ("b2", True)


@pytest.mark.parametrize("key_fields", [{"sheet": "aaaa0001"}, {}])
def test_answers_from_another_sheet_are_rejected_whole(grade_with_key, get_marks, key_fields):
    key = [STORY | key_fields, make_bundle(1, sheet="aaaa0002")]
    stale = make_bundle_answers("Luc", [1], sheet="aaaa0002") + make_answers("Luc", exercise="story", sheet="bbbb0001")
    result = grade_with_key(key, stale + make_answers("Zoé", exercise="story"), status=1)
    [message] = result.stderr.splitlines()
    assert "'Luc' were saved from another sheet" in message and get_marks(result) == {"Zoé": (3, 3)}


def test_teachers_column_named_sheet_is_not_a_digest(grade_with_key, get_marks):
    assert get_marks(grade_with_key([STORY], "learner,sheet,1,2,3\nZoé,A,dormait,,\n")) == {"Zoé": (1, 3)}


def test_ignore_case_in_key_applies_to_its_exercise(grade_with_key):
    key = [STORY | {"ignore_case": True}, STORY | {"id": "strict"}]
    answers = [{"learner": "Zoé", "exercise": name, "gap": 1, "answer": "Dormait"} for name in ("story", "strict")]
    graded = grade_with_key(key, answers).records[:2]
    assert [(row["correct"], row["error"]) for row in graded] == [(True, "case"), (False, "case")]


def test_released_key_and_saved_answers_are_graded(get_marks):
    result = run("gf-grade", RELEASED / "key.jsonl", RELEASED / "saved.jsonl")
    assert [(row["exercise"], row["error"]) for row in result.records] == [
        *(("story", None), ("story", "accent"), ("story", "missing")),
        *(("pain-maximize-1", "wrong"), ("pain-maximize-1", None), ("eau-maximize-1", "missing")),
    ]
    assert get_marks(result) == {"Zoé": (2, 5)}


def test_name_variants_are_one_learner(grade_with_key, get_marks):
    result = grade_with_key([STORY], make_answers("zoé", [1]) + make_answers("Zoe", [2]) + make_answers("Zoé", [3]))
    assert get_marks(result) == {"Zoé": (3, 3)} and "as one learner" in result.stderr


def test_name_variants_with_overlapping_answers_are_reported(grade_with_key, get_marks):
    result = grade_with_key([STORY], make_answers("Noé") + make_answers("Noe", [1]), "--quiet", status=1)
    assert "'Noé' and 'Noe'" in result.stderr and get_marks(result) == {"Noé": (3, 3), "Noe": (1, 3)}


def test_name_variants_in_different_groups_are_different_learners(grade_with_key, get_marks):
    answers = make_answers("Zoé", [1], group="5A") + make_answers("Zoe", [2], group="5B")
    assert get_marks(grade_with_key([STORY], answers)) == {"Zoé": (1, 3), "Zoe": (1, 3)}


def test_proficiency_test_is_matched_across_name_variants(grade_with_key, tmp_path):
    (tmp_path / "test.jsonl").write_bytes(grade_with_key([STORY], make_answers("zoe", [1])).data)
    graded = grade_with_key([STORY], make_answers("Zoé")).data
    [report] = run("gf-score", "--proficiency", tmp_path / "test.jsonl", stdin=graded).records
    assert report["learners"][0]["proficiency"] == 0.3333


def test_email_address_identifies_learner(grade_with_key, get_marks):
    assert get_marks(grade_with_key([STORY], "E-mail,1,2,3\nZ@example.org,dormait,,\n")) == {"z@example.org": (1, 3)}
    answers = make_answers("Léa Roy", [1], email="a@example.org") + make_answers("Léa Roy", email="b@example.org")
    answers += make_answers("Zoé", [1], email="c@example.org") + make_answers("Roy Zoé", [2], email="C@example.org")
    answers += make_answers("Luc Roy", [3], email="c@example.org")
    assert get_marks(grade_with_key([STORY], answers)) == {
        "Léa Roy <a@example.org>": (1, 3),
        "Léa Roy <b@example.org>": (3, 3),
        "Roy Zoé": (2, 3),
        "Luc Roy": (1, 3),
    }


@pytest.mark.parametrize(
    ("text", "expected"), [("B1", 3), ("a2+", 2.5), ("C2", 6), ("１２．５", 12.5), ("good", None), ("1e999", None)]
)
def test_proficiency_never_discards_row(grade_with_key, text, expected):
    result = grade_with_key([STORY], f"learner,proficiency,1,2,3\nZoé,{text},dormait,rêvait,lisais\n")
    assert [(row["correct"], row.get("proficiency")) for row in result.records] == [(True, expected)] * 3
    assert len(result.stderr.splitlines()) == (expected is None)


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "iso-8859-15"])
def test_encoding_option_decodes_answers(grade_with_key, get_marks, encoding):
    table = "learner,1,2,3\nZoé,dormait,rêvait,lisais\n".encode(encoding)
    assert get_marks(grade_with_key([STORY], table, "--encoding", encoding)) == {"Zoé": (3, 3)}


def test_unknown_encoding_is_usage_error(grade_with_key):
    assert "--encoding" in grade_with_key([STORY], jsonl(make_answers("Zoé")), "--encoding", "x", status=2).stderr


TRANSLITERATION_CASES = [
    ("Straße", "Strasse", "spelling"),
    ("Äpfel", "Aepfel", "spelling"),
    ("Größe", "Groesse", "spelling"),
    ("Größe", "Grösse", "spelling"),
    ("Größe", "Grosse", "accent+spelling"),
    ("Straße", "STRASSE", "case+spelling"),
    ("Äpfel", "Apfel", "accent"),
    ("dass", "daß", "wrong"),
    ("müssen", "müßen", "wrong"),
    ("Straße", "Strase", "wrong"),
]


@pytest.mark.parametrize("options", [[], ["--ignore-spelling"]])
def test_german_transliteration_is_spelling_error(grade_with_key, options):
    key = [exercise(" ".join(f"[[{word}]]" for word, _, _ in TRANSLITERATION_CASES), lang="de")]
    answers = [{"learner": "1", "gap": n, "answer": case[1]} for n, case in enumerate(TRANSLITERATION_CASES, 1)]
    assert [(row["error"], row["correct"]) for row in grade_with_key(key, answers, *options).records] == [
        (error, bool(options) and error == "spelling") for *_, error in TRANSLITERATION_CASES
    ]


def test_transliteration_is_wrong_in_other_languages(grade_with_key):
    [row] = grade_with_key([exercise("El [[pingüino]].", lang="es")], "learner,1\nAna,pingueino\n").records
    assert row["error"] == "wrong"


def test_exported_key_carries_digest_worksheet_and_case_rule(get_marks, tmp_path):
    def export_key(name, story):
        arguments = ["--ignore-case", "--key", tmp_path / f"{name}.jsonl", "-o", tmp_path / f"{name}.html"]
        run("gf-export", *arguments, stdin=[story, make_bundle(1)])
        return tmp_path / f"{name}.jsonl"

    old_key, new_key = export_key("old", STORY), export_key("new", STORY | {"gaps": STORY["gaps"][1:]})
    digest = json.loads(old_key.read_text().splitlines()[0])["sheet"]
    answers = [{"learner": "Zoé", "exercise": "story", "sheet": digest, "gap": 1, "answer": "DORMAIT"}]
    assert get_marks(run("gf-grade", old_key, stdin=answers)) == {"Zoé": (1, 4)}
    assert run("gf-grade", new_key, stdin=answers, status=1).data == b""
