"""Choices in each format, and their assignment to the gaps for which the word bank would be unfair."""

import io
import os
import re
from collections import Counter
from xml.etree import ElementTree

import docx
import pytest
from commands import exercise, run
from export import hosts, samples

CONNECTORS = "[[Mais]] il pleut, [[donc]] je lis, [[car]] j’ai le temps, [[puis]] je dors."


def export(format_name, records, *options, status=0):
    return run("gf-export", "--to", format_name, *options, stdin=records, status=status)


def export_key(records, *options):
    return run("gf-export", "-o", os.devnull, "--key", "-", *options, stdin=records).records


def make_connectors(*fields):
    return samples.with_fields(exercise(CONNECTORS, id="pluie.txt", lang="fr"), *fields)


def list_choices(record):
    return [sorted(gap.get("choices", ())) for gap in record["gaps"]]


def test_text_round_trips_choices(tmp_path):
    records = [samples.make_choice_exercise(), *samples.generate_reserved_character_exercises(200, seed=7)]
    for gap in (gap for record in records[1:] for gap in record["gaps"]):
        gap["choices"] = [gap.pop("hint") if gap["start"] % 2 else gap["hint"], gap["answer"], " a|b]\n\\"]
    run("gf-export", "-o", tmp_path / "sheet.txt", stdin=records)
    assert "vor [[dem::das [den|dem|das]]] Haus und geht in [[die [die|der]]]" in (tmp_path / "sheet.txt").read_text()
    parsed = run("gf-clean", tmp_path / "sheet.txt").records
    assert [(item["text"], item["gaps"]) for item in parsed] == [(item["text"], item["gaps"]) for item in records]


def test_choices_can_be_typed_with_spaces():
    [record] = run("gf-clean", stdin="Il va [[ au [ à la | au | aux ] ]] parc [[ce]] soir [a|b].").records
    assert (record["text"], list_choices(record)) == ("Il va au parc ce soir [a|b].", [["au", "aux", "à la"], []])


def test_docx_shows_choices_after_blank():
    paragraphs = docx.Document(io.BytesIO(export("docx", [samples.make_choice_exercise()]).data)).paragraphs
    assert [re.sub("_+", "_", " ".join(paragraph.text.split())) for paragraph in paragraphs[2:4]] == [
        "Wählen Sie für jede Lücke die richtige Antwort.",
        "Er wartet vor 1 _ (das) [den / dem / das] Haus und geht in 2 _ [die / der] Stadt.",
    ]


def test_moodle_dropdown_escapes_choices_and_mixes_with_typed_gaps():
    choices = ["=a", "5*3", "<b>", "C#}", "%50%", "l'a", "l’a", "15"]
    record = samples.with_fields(exercise("[[5*3]] et [[x]]"), {"choices": choices, "alternatives": ["15"]})
    text = ElementTree.fromstring(export("moodle", [record]).data).findtext("*/questiontext/text")
    assert r"{1:MULTICHOICE:%0%=a~=5*3~&amp;lt;b&amp;gt;~C\#\}~%0%%50%~l'a~=15} et {1:SHORTANSWER_C:=x~" in text


def test_canvas_dropdowns_keep_order_and_name_correct_choice():
    data = export("qti", [samples.make_choice_exercise()]).data
    [item], [question] = hosts.read_qti_items(data), hosts.parse_qti(data)
    assert item.findtext(".//{*}fieldentry") == "multiple_dropdowns_question"
    assert question.text.endswith("vor ▢ (das) Haus und geht in ▢ Stadt.")
    assert question.inputs == [["den", "dem", "das"], ["die", "der"]]
    labels = {label.get("ident"): label.findtext(".//{*}mattext") for label in item.findall(".//{*}response_label")}
    assert [labels[condition.text] for condition in item.findall(".//{*}varequal")] == ["dem", "die"]


@pytest.mark.parametrize(("host", "parse"), [("h5p", hosts.parse_h5p), ("qti", hosts.parse_qti)])
def test_choices_follow_typed_input_where_host_cannot_mix(host, parse):
    record = samples.with_fields(exercise("Il [[va]] [[au]] parc."), {"hint": "aller"}, {"choices": ["à <la>", "au"]})
    [question] = parse(export(host, [record]).data)
    assert question.text.endswith("Il ▢ (aller) ▢ [à <la> / au] parc.")
    assert question.inputs == [["va"], ["au"]]


def test_choices_without_answer_are_reported():
    result = export("html", [make_connectors({}, {"choices": ["or", "ni"]}), samples.make_story()], status=1)
    assert "the choices of gap 2 do not include its answer 'donc'" in result.stderr


def test_single_choice_is_not_shown():
    [key] = export_key([make_connectors({}, {"choices": ["donc"]})])
    assert "donc" in key["word_bank"] and list_choices(key) == [[]] * 4


@pytest.mark.parametrize("options", [[], ["--word-bank"]])
def test_gap_with_choices_leaves_bank(options):
    [key] = export_key([make_connectors({}, {"choices": ["or", "donc"]})], *options)
    assert (sorted(key["word_bank"]), key["gaps"][1]["choices"]) == (["car", "mais", "puis"], ["or", "donc"])


def test_gap_with_rival_in_bank_gets_choices():
    record = make_connectors(
        {"rivals": ["Puis", "Or"], "distractors": ["or", "ni", "Dont", "que"]},
        {"rivals": ["alors"], "distractors": ["ni", "dont"]},
        {"rivals": ["puis"], "alternatives": ["puis"], "distractors": ["ni", "dont"]},
    )
    [key] = export_key([record], "--to", "html")
    assert list_choices(key) == [["Dont", "Mais", "Ni"], [], [], []]
    page = export("html", [record]).stdout
    assert re.findall("<option>([^<]+)", page) == key["gaps"][0]["choices"]
    assert re.findall("<li>(.*?)</li>", re.search('<div class="bank">.*', page)[0]) == key["word_bank"]
    assert sorted(key["word_bank"]) == ["car", "donc", "puis"]
    assert list_choices(export_key([record], "--no-word-bank")[0]) == [[]] * 4


def test_bank_words_replace_missing_distractors():
    [key] = export_key([make_connectors({}, {"rivals": ["puis"]})])
    assert list_choices(key)[1] == ["car", "donc", "mais"]


def test_last_bank_word_gets_choices():
    fields = {"rivals": ["puis"], "distractors": ["ni", "dont"]}
    [key] = export_key([make_connectors(fields, fields, fields, {"distractors": ["que"]})])
    assert (key["word_bank"], list_choices(key)[3]) == ([], ["puis", "que"])


def test_answer_position_is_even_and_seeded():
    record = exercise(" ".join(f"x [[w{index}]]" for index in range(30)), id="a")
    samples.with_fields(record, *[{"rivals": ["w0", "w1"], "distractors": ["p", "q"]}] * 30)
    first, repeated, reseeded = (export_key([record], "--seed", seed)[0]["gaps"] for seed in (0, 0, 1))
    assert Counter(gap["choices"].index(gap["answer"]) for gap in first) == {0: 10, 1: 10, 2: 10}
    assert first == repeated != reseeded


def test_key_accepts_bank_spelling_only_at_sentence_start():
    record = exercise("[[Quand]] il voit [[Paris]], [[lorsque]] tout dort. [[Lyon]] est loin de Lyon.", lang="fr")
    samples.with_fields(record, {"alternatives": ["Lorsque"]})
    [key] = export_key([record])
    assert [gap.get("alternatives") for gap in key["gaps"]] == [["Lorsque", "quand", "lorsque"], None, None, None]
    assert export_key([record], "--no-word-bank")[0]["gaps"] == record["gaps"]


@pytest.mark.parametrize("host", ["moodle", "h5p", "qti"])
def test_quiz_accepts_bank_spelling_at_sentence_start(host):
    [question] = getattr(hosts, f"parse_{host}")(export(host, [make_connectors()]).data)
    assert question.inputs[:2] == [["Mais", "mais"], ["donc"]]


def test_printed_key_omits_bank_spelling():
    assert "<ol><li>Mais</li>" in export("html", [make_connectors()]).stdout
