"""Moodle, H5P and QTI files, read by their hosts' rules."""

import json
import re
from functools import partial
from xml.etree import ElementTree

import pytest
from commands import answers, exercise, run
from export import hosts, samples

READERS = {
    "moodle": hosts.parse_moodle,
    "moodle-unguarded": partial(hosts.parse_moodle, guarded=False),
    "h5p": hosts.parse_h5p,
    "qti": hosts.parse_qti,
}
parametrize_hosts = pytest.mark.parametrize("host", READERS)


def export(host, records, *options, status=0):
    return run("gf-export", "--to", host.partition("-")[0], *options, stdin=records, status=status)


def export_questions(host, records, *options):
    return READERS[host](export(host, records, *options).data)


@parametrize_hosts
def test_hints_follow_inputs_and_all_spellings_are_accepted(host):
    [question] = export_questions(host, [samples.make_story()])
    assert question.text.endswith("Nous ▢ (partir) tôt. Ma sœur ▢ (se lever) la première.\nJ’▢ (déjà / manger).")
    assert question.inputs == [["sommes partis", "sommes parties"], ["s’est levée", "s'est levée"], ["ai déjà mangé"]]


@pytest.mark.parametrize("host", ["moodle", "moodle-unguarded", "qti"])
def test_quiz_syntax_in_answers_is_escaped(host):
    record = exercise("Départ à [[8:30]] [[et/ou]] après*. [[l'a]] [[C#]] [[a}b]] [[5*3]] {1:SA:=x} [gap1]")
    [question] = export_questions(host, [record], "--no-word-bank")
    assert question.text.endswith("Départ à ▢ ▢ après*. ▢ ▢ ▢ ▢ {1:SA:=x} [gap1]")
    assert question.inputs == [["8:30"], ["et/ou"], ["l'a", "l’a"], ["C#"], ["a}b"], ["5*3"]]


@parametrize_hosts
def test_answers_are_normalized(host):
    [question] = export_questions(host, [exercise("Elle [[a\xa0fini]]. Tu [[viens\xa0]]? [[e\u0301te\u0301]] [[œuf]]")])
    assert question.inputs == [["a fini"], ["viens"], ["été"], ["œuf", "oeuf"]]
    assert "Tu ▢\xa0?" in question.text


@parametrize_hosts
def test_reserved_characters_are_preserved(host):
    records = list(samples.generate_reserved_character_exercises(150, 4, "*/:" if host == "h5p" else ""))
    actual = export_questions(host, records)
    assert [accepted[0] for question in actual for accepted in question.inputs] == [
        gap["answer"] for record in records for gap in record["gaps"]
    ]
    lines = {line for question in actual for line in question.text.split("\n")}
    for record in records:
        shown = record["text"]
        for gap in reversed(record["gaps"]):
            shown = f"{shown[: gap['start']]}▢ ({gap['hint']}){shown[gap['end'] :]}"
        assert (shown.replace("*", "∗") if host == "h5p" else shown) in lines


@parametrize_hosts
def test_markup_is_escaped_in_all_fields(host):
    record, markup = samples.make_markup_exercise()
    [question] = export_questions(host, [record])
    assert question.text.endswith(f"{markup} ▢ ({markup}) {markup} ▢")


@parametrize_hosts
def test_bundle_has_one_input_and_hides_target(host):
    [question] = export_questions(host, [samples.make_bundle()])
    assert question.inputs == [["add"]]
    assert question.text.count("________") == 3
    assert "add" not in question.text.lower()


@parametrize_hosts
def test_c_test_input_is_adjacent_to_stem(host):
    [question] = export_questions(host, [samples.make_c_test()])
    assert question.text.endswith("Most peo▢ walk t▢ work.")


@pytest.mark.parametrize(
    ("host", "answer"),
    [
        ("moodle", "a~b"),
        ("moodle", "a\\"),
        ("moodle", "R&"),
        *(("h5p", answer) for answer in ("<b>", "8:30", "et/ou", "5*3")),
    ],
)
def test_unsupported_answer_is_reported(host, answer, tmp_path):
    records = [exercise(f"Un [[{answer}]].", id="odd"), samples.make_story()]
    result = export(host, records, "--key", tmp_path / "key", status=1)
    assert "'odd' is left out" in result.stderr
    assert repr(answer) in result.stderr
    assert len(READERS[host](result.data)) == 1
    assert json.loads((tmp_path / "key").read_bytes())["id"] == "textes/lyon.txt"


@pytest.mark.parametrize("name", ["quiz.xml", "quiz.h5p"])
def test_quiz_round_trips_through_gf_clean(name, tmp_path):
    records = [
        samples.make_story(),
        samples.make_pronouns(),
        samples.make_c_test(),
        *samples.generate_reserved_character_exercises(100, 5, "*/:" if name == "quiz.h5p" else ""),
    ]
    records += [
        exercise("[[L']]école est près de [[l’]]église. The [[boys']] toys (n) :-) [[sont]] là."),
        samples.with_fields(exercise("Je crois [[qu']]il dort."), {"hint": "y"}),
        samples.make_choice_exercise(),
    ]
    run("gf-export", "-o", tmp_path / name, stdin=records)
    parsed_records = run("gf-clean", tmp_path / name).records
    assert [(item["text"], item["gaps"]) for item in parsed_records] == [
        (item["text"], item["gaps"]) for item in records
    ]


def test_moodle_case_sensitivity_matches_gf_grade():
    assert export("moodle", [samples.make_story()]).stdout.count(":SHORTANSWER_C:") == 3
    assert export("moodle", [samples.make_story()], "--ignore-case").stdout.count(":SHORTANSWER:") == 3
    assert "{1:SHORTANSWER:=add~" in export("moodle", [samples.make_bundle()]).stdout


def test_moodle_category_escapes_slash():
    assert "<text>$course$/a//à</text>" in export("moodle", [samples.make_story()], "--title", "a/à").stdout


def test_h5p_merges_exercises_beyond_31_questions():
    actual = export_questions("h5p", [exercise(f"Il [[mot{number}]].") for number in range(70)])
    assert [accepted for question in actual for accepted in question.inputs] == [
        [f"mot{number}"] for number in range(70)
    ]


def test_h5p_settings_and_labels():
    data = export("h5p", [samples.make_story()], "--h5p-version", "1.12").data
    manifest, content = json.loads(hosts.read_members(data)["h5p.json"]), hosts.read_h5p_content(data)
    assert (manifest["title"], manifest["language"]) == ("À Lyon", "fr")
    assert manifest["preloadedDependencies"] == [{"machineName": "H5P.Blanks", "majorVersion": 1, "minorVersion": 12}]
    assert (hosts.extract_text(content["text"]), content["checkAnswer"]) == ("Conjuguez au passé composé.", "Vérifier")
    assert (content["behaviour"]["caseSensitive"], content["behaviour"]["acceptSpellingErrors"]) == (True, False)


def test_h5p_bundle_ignores_case_in_mixed_package():
    assert not hosts.read_h5p_content(export("h5p", [samples.make_bundle()]).data)["behaviour"]["caseSensitive"]
    assert export_questions("h5p", [samples.make_story(), samples.make_bundle()])[1].inputs == [["add", "Add", "ADD"]]


def test_qti_divides_score_equally_between_blanks():
    [item] = hosts.read_qti_items(export("qti", [samples.make_story()]).data)
    fields = [entry.text for entry in item.findall(".//{*}fieldentry")]
    assert fields == ["fill_in_multiple_blanks_question", "3"]
    first_labels = {
        response.get("ident"): response.find(".//{*}response_label").get("ident")
        for response in item.findall(".//{*}response_lid")
    }
    assert {test.get("respident"): test.text for test in item.findall(".//{*}varequal")} == first_labels
    assert sum(float(share.text) for share in item.findall(".//{*}setvar")) == pytest.approx(100, abs=0.01)


def export_moodle_html(records, *options):
    quiz = ElementTree.fromstring(export("moodle", records, *options).data)
    return [element.text for element in quiz.iterfind("question/questiontext/text")]


@pytest.mark.parametrize("marked", ["[[on]] it [[in front of the]] x [[under]]", "Most peo[[ple]] walk t[[o]] work."])
def test_moodle_inputs_have_equal_width(marked):
    [html] = export_moodle_html([exercise(marked)])
    option_lists = re.findall(r"SHORTANSWER_C:(.*?)}", html)
    assert len({max(len(answer.lstrip("=")) for answer in options.split("~")) for options in option_lists}) == 1


@pytest.mark.parametrize("emoticon", ["(n)", "(y)", "(heart)", "8-)", "B-)", ":-("])
def test_moodle_emoticon_filter_finds_no_match(emoticon):
    record = exercise(f"Oui {emoticon} [[a]] [[{emoticon}]] [[c]] [[d]]", instruction=f"Lisez {emoticon}")
    samples.with_fields(record, {"hint": emoticon.strip("()")}, {}, {"choices": ["c", emoticon]})
    [html] = export_moodle_html([record])
    assert emoticon not in re.sub(r'<span class="nolink">.*?</span>|\{1:SHORTANSWER.*?}', "", html)
    assert f"Oui {emoticon} " in hosts.extract_text(html)


def test_moodle_c_test_word_does_not_wrap():
    [html] = export_moodle_html([exercise("Il habi[[tait]] dans un [[im]]meuble.")])
    words = re.findall('<span style="white-space:nowrap">(.*?)</span>', re.sub(r"\{.*?}", "▢", html))
    assert words == ["habi▢", "▢meuble"]


@pytest.mark.parametrize("count", [12, 100])
def test_question_names_sort_in_sheet_order(count):
    records = [exercise(f"Il [[mot{index}]].", lang=("fr", "de")[index % 2]) for index in range(count)]
    names = [name.text for name in ElementTree.fromstring(export("moodle", records).data).iterfind("*/name/text")]
    assert names == sorted(set(names)) and len(names) == count


def test_h5p_content_is_unchanged_by_editor(tmp_path):
    record = exercise("Le chat* [[dort]] et 2 * 3 [[font]] six, à 8:30 et/ou [[R&D]].", instruction="Lisez*")
    records = [samples.with_fields(record, {"hint": "a*b: c/d"}), samples.make_choice_exercise(), samples.make_c_test()]
    data = export("h5p", records).data
    saved = hosts.simulate_h5p_editor(data)
    assert hosts.parse_h5p(saved) == hosts.parse_h5p(data)
    assert hosts.parse_h5p(saved)[0].inputs == [["dort"], ["font"], ["R&D"]]
    (tmp_path / "saved.h5p").write_bytes(saved)
    parsed = run("gf-clean", tmp_path / "saved.h5p").records
    assert [(item["text"], item["gaps"]) for item in parsed] == [(item["text"], item["gaps"]) for item in records]


@pytest.mark.parametrize(
    "marked",
    [
        " ".join(f"Le chat numéro {index} [[dort{index}]] sous la table & le lit." for index in range(600)),
        "Il [[part]]. " + "Rien ne bouge dans la maison.\n" * 1500 + "Elle [[revient]].",
        "un deux [[trois quatre]] cinq " * 1500,
    ],
    ids=["many gaps", "long text without gaps", "one sentence"],
)
def test_long_canvas_exercise_is_split(marked, tmp_path):
    record = exercise(marked, id="long.txt", lang="fr")
    result = export("qti", [record], "--key", tmp_path / "key")
    items, questions = hosts.read_qti_items(result.data), hosts.parse_qti(result.data)
    assert f"split into {len(items)}" in result.stderr
    assert max(len(item.findtext("{*}presentation/{*}material/{*}mattext")) for item in items) <= 16_384
    lines = [line for item in questions for line in item.text.split("\n") if not line.startswith(("Compl", "Mots"))]
    assert " ".join(lines).split() == re.sub(r"\[\[.*?]]", "▢", marked).split()
    key = [json.loads(line) for line in (tmp_path / "key").read_bytes().splitlines()]
    assert [[[answer] for answer in answers(part)] for part in key] == [q.inputs for q in questions if q.inputs]
    assert [answer for part in key for answer in answers(part)] == answers(record)
    assert all(set(answers(part)) <= set(part["word_bank"]) for part in key if len(set(answers(record))) > 1)


def test_unsplittable_canvas_exercise_is_reported():
    result = export("qti", [exercise("x" * 17_000 + " [[a]]", id="long"), samples.make_story()], status=1)
    assert "'long' is left out: a Canvas question holds" in result.stderr
