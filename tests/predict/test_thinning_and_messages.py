import pytest
from commands import ROOT, answers, exercise, run

MARKED = "Il [[était]] tard et il [[pleuvait]] fort. Rien ne bouge. Marie [[était]] seule, [[lisait]], [[riait]]."


def filter_gaps(*arguments, scores=(0.9, 0.6, 1.0, 0.8, 0.7)):
    record = exercise(MARKED, lang="fr", id="story", model="earlier")
    for gap, score in zip(record["gaps"], scores, strict=True):
        gap["score"] = score
    return run("gf-predict", "--keep-gaps", *arguments, stdin=[record]).records[0]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], ["était", "pleuvait", "était", "lisait", "riait"]),
        (["--max-gaps", 2], ["était", "lisait"]),
        (["--min-distance", 1], ["était", "pleuvait", "était", "lisait"]),
        (["--min-distance", 4], ["était", "était"]),
        (["--max-repeats", 1], ["pleuvait", "était", "lisait", "riait"]),
        (["--lead-in", 6], ["était", "lisait", "riait"]),
    ],
)
def test_filter_keeps_confident_and_varied_gaps(arguments, expected):
    assert answers(filter_gaps(*arguments)) == expected


def test_a_drill_drops_sentences_and_records_without_a_gap():
    drill = filter_gaps("--drill")
    assert (drill["id"], drill["text"]) == (
        "story",
        "Il était tard et il pleuvait fort.\nMarie était seule, lisait, riait.",
    )
    assert [drill["text"][gap["start"] : gap["end"]] for gap in drill["gaps"]] == answers(filter_gaps())
    assert run("gf-predict", "-e", "fr/imparfait", "--drill", stdin=[{"text": "Il pleut."}]).records == []


def explain(tmp_path, sheet, *arguments, text="Il dormait à midi."):
    (tmp_path / "sheet.txt").write_text(sheet)
    return run("gf-predict", "-e", "sheet.txt", *arguments, stdin=[{"id": "story", "text": text}], cwd=tmp_path).stderr


def test_explain_describes_exemplar(tmp_path):
    assert explain(tmp_path, (ROOT / "examples/imparfait.txt").read_text(), "--explain").splitlines() == [
        "gf-predict: sheet.txt: verbs, imparfait",
        "gf-predict: story: 1 match for sheet.txt",
    ]
    homophones = "Il [[a]] soif.\nJe vais [[à]] Nice.\nElle [[a]] mal [[à]] la main.\n"
    assert "sheet.txt: the words a, à\n" in explain(tmp_path, homophones, "--explain")
    assert explain(tmp_path, homophones) == ""
    homophones = "[[Son]] frère est là.\nIls [[sont]] partis.\n[[On]] mange.\nIls [[ont]] faim.\n"
    assert "sheet.txt: the words son, sont, on, ont\n" in explain(tmp_path, homophones, "--explain")


def test_outlier_gap_is_reported_and_ignored(tmp_path):
    sheet = "Je [[chantais]].\nIl [[lisait]] dans le [[jardin]].\n"
    sheet += "Nous [[partions]].\nTu [[riais]].\nIls [[avaient]] un chien.\n"
    assert 'the gap "jardin" is unlike the others (verbs, imparfait)' in explain(tmp_path, sheet)
    result = run("gf-predict", "-e", tmp_path / "sheet.txt", stdin=[{"text": "Le chat dormait dans la cuisine."}])
    assert answers(result.records[0]) == ["dormait"]


def test_few_matches_cause_warning(tmp_path):
    sheet, text = (ROOT / "examples/imparfait.txt").read_text(), "Il fait beau et je sors avec mes amis. " * 10
    assert "story: no matches for sheet.txt; another text" in explain(tmp_path, sheet, text=text)
    assert explain(tmp_path, sheet, "--quiet", text=text) == ""


def test_rule_based_modes():
    text = {"text": "Voici le début. Les enfants jouent dans le jardin avec leur chien."}
    assert answers(run("gf-predict", "--every", 4, stdin=[text]).records[0]) == ["dans", "leur"]
    assert answers(run("gf-predict", "--c-test", stdin=[text]).records[0]) == ["ants", "ns", "din", "ur"]


@pytest.mark.parametrize(
    "arguments", [("--c-test", "--model", "mine"), ("--every", 5, "--threshold", 0), ("--keep-gaps", "--threshold", 1)]
)
def test_an_option_that_would_do_nothing_is_refused(arguments):
    assert arguments[-2] in run("gf-predict", *arguments, stdin=[exercise(MARKED)], status=2).stderr


def test_versions_of_a_drill_keep_their_names_and_lines_through_export():
    story = {"id": "story", "lang": "fr", "text": "Il pleuvait. Léa a mangé. Paul lisait. Nous avons chanté."}
    sentences = run("gf-split", stdin=[story]).data
    drills = run("gf-predict", "-e", "fr/imparfait", "-e", "fr/passe-compose", "--each", "--drill", stdin=sentences)
    records = run("gf-clean", stdin=run("gf-export", stdin=drills.data).data).records
    assert {record["id"]: record["text"] for record in records} == {
        "story@fr/imparfait": "Il pleuvait.\nPaul lisait.",
        "story@fr/passe-compose": "Léa a mangé.\nNous avons chanté.",
    }
