from collections import Counter

import pytest
from commands import answers, exercise, jsonl, run

from gaptools.datasets.pairs import generate_exemplar_pairs, generate_half_pairs, generate_training_pairs
from gaptools.errors import GapToolsError


def build_exercise(name, sentences=6, **fields):
    lines = [f"Phrase {name} {n} " + (f"[[mot{n}]]." if n % 3 == 0 else "sans trou.") for n in range(sentences)]
    return exercise(" ".join(lines), id=name, lang="fr", **fields)


EXERCISES = [build_exercise(name) for name in "abcde"]


def test_each_sentence_is_paired_with_other_sentences_of_its_exercise():
    pairs = run("gf-pairs", "--negative-ratio", 0, "--rounds", 10, stdin=EXERCISES).records
    assert set(Counter(pair["text"] for pair in pairs).values()) == {10}
    assert {len(pair["exemplar"]["text"].split("\n")) for pair in pairs} == {1, 2, 3}
    for pair in pairs:
        lines = pair["exemplar"]["text"].split("\n")
        assert pair["negative"] is False and pair["exemplar"]["gaps"]
        assert pair["text"] not in lines and lines == sorted(set(lines))
        assert {line.split()[1] for line in lines} == {pair["source"]["id"]}
        assert bool(pair["gaps"]) == ("mot" in pair["text"])


def test_negative_pairs_have_no_gaps_and_exemplar_from_other_exercise():
    pairs = run("gf-pairs", "--negative-ratio", 0.5, "-m", 1, stdin=EXERCISES).records
    negatives = [pair for pair in pairs if pair["negative"]]
    assert (len(pairs), len(negatives)) == (45, 15)
    for pair in negatives:
        assert pair["gaps"] == [] and len(pair["exemplar"]["gaps"]) == 1
        assert pair["exemplar"]["text"].split()[1] != pair["source"]["id"]


def test_negative_exemplars_prefer_other_documents():
    parts = [build_exercise(name, source={"id": "one sheet"}) for name in "abcd"]
    for records, expected in ((parts, {"one sheet"}), ([*parts, build_exercise("e")], {"e"})):
        pairs = run("gf-pairs", stdin=records).records
        negatives = [pair for pair in pairs if pair["negative"] and pair["source"]["id"] == "one sheet"]
        assert {pair["exemplar"]["source"]["id"] for pair in negatives} == expected
        assert all(pair["exemplar"]["text"].split()[1] != pair["text"].split()[1] for pair in negatives)


def test_pairs_depend_on_seed_but_not_input_order():
    lines = sorted(run("gf-pairs", stdin=EXERCISES).data.splitlines())
    assert sorted(run("gf-pairs", stdin=EXERCISES[::-1]).data.splitlines()) == lines
    assert sorted(run("gf-pairs", "--seed", 1, stdin=EXERCISES).data.splitlines()) != lines


def test_skipped_exercises_are_counted():
    result = run(
        "gf-pairs", stdin=[exercise("Il [[dort]].", id="one"), {"text": "Rien. Du tout."}, build_exercise("a")]
    )
    assert "skipped 2 of 3" in result.stderr
    assert "no negative pairs" in run("gf-pairs", stdin=[build_exercise("a")]).stderr


def test_halves_split_at_most_central_boundary_with_gaps_on_both_sides():
    records = [
        exercise("[[Un]] chat. [[Un]] lion. [[Un]] ours. [[Un]] loup.", id="even", instruction="Complétez."),
        exercise("[[Un]] chat. [[Le]] lion. Un ours. Un loup. Un cerf. Un rat.", id="early"),
        exercise("[[Un]] chat et [[un]] lion. Un ours.", id="one-sided"),
    ]
    result = run("gf-pairs", "--halves", stdin=records)
    assert [(pair["id"], pair["exemplar"]["text"], pair["text"]) for pair in result.records] == [
        ("even@1", "Un chat. Un lion.", "Un ours. Un loup."),
        ("even@2", "Un ours. Un loup.", "Un chat. Un lion."),
        ("early@1", "Un chat.", "Le lion. Un ours. Un loup. Un cerf. Un rat."),
        ("early@2", "Le lion. Un ours. Un loup. Un cerf. Un rat.", "Un chat."),
    ]
    assert result.records[0]["exemplar"]["instruction"] == "Complétez."
    assert "skipped 1 of 3 exercises (2 of 8 gaps)" in result.stderr


def test_typed_exemplar_keeps_only_gaps_of_its_type(tmp_path):
    exemplars = [exercise("Il [[a]] fini.", id=gap_type, type=gap_type) for gap_type in ("PC", "PCP", "FS")]
    (tmp_path / "tenses.jsonl").write_bytes(jsonl([*exemplars, exercise("Il [[a]] fini.", id="any")]))
    gaps = [{"start": 5, "end": 12, "type": "PC"}, {"start": 7, "end": 12, "type": "PCP"}]
    record = {"id": "s", "text": "Elle a dormi.", "gaps": gaps}
    result = run("gf-pairs", "--exemplars", tmp_path / "tenses.jsonl", stdin=[record])
    assert [(pair["id"], answers(pair)) for pair in result.records] == [
        ("s@PC", ["a dormi"]),
        ("s@PCP", ["dormi"]),
        ("s@FS", []),
        ("s@any", ["a dormi", "dormi"]),
    ]
    assert result.records[0]["exemplar"] == exemplars[0]
    assert "type FS" in result.stderr


def test_exemplar_without_gaps_is_reported(tmp_path):
    (tmp_path / "bad.jsonl").write_bytes(jsonl([{"text": "Rien."}]))
    result = run("gf-pairs", "--exemplars", tmp_path / "bad.jsonl", stdin=EXERCISES, status=1)
    assert "bad.jsonl, line 1" in result.stderr and "no gaps" in result.stderr and not result.data


def test_conflicting_or_invalid_options_are_usage_errors():
    run("gf-pairs", "--halves", "--negative-ratio", 1, stdin=EXERCISES, status=2)
    for ratio in ("nan", "0,5"):
        assert "such as 0.5" in run("gf-pairs", "--negative-ratio", ratio, stdin=EXERCISES, status=2).stderr


def test_exercises_of_one_file_are_one_document_for_negative_sampling():
    records = [*(build_exercise(f"ws.txt#{number}") for number in range(1, 5)), build_exercise("other.txt")]
    negatives = [pair for pair in run("gf-pairs", stdin=records).records if pair["negative"]]
    sources = {pair["exemplar"]["source"]["id"] for pair in negatives if pair["id"].startswith("ws.txt")}
    assert sources == {"other.txt"}


GENERATORS = [
    lambda records: generate_training_pairs(records, print),
    lambda records: generate_half_pairs(records, print),
    lambda records: generate_exemplar_pairs(records, EXERCISES, print),
    lambda records: generate_exemplar_pairs(EXERCISES, records, print),
]


@pytest.mark.parametrize("generate", GENERATORS)
@pytest.mark.parametrize("record", [{}, None, {"text": "Il dort.", "gaps": [{"start": 3}]}])
def test_library_rejects_invalid_record(generate, record):
    with pytest.raises(GapToolsError):
        list(generate([record]))


@pytest.mark.parametrize("name", ["max_sentences", "negative_ratio", "rounds"])
@pytest.mark.parametrize("value", [-1, float("nan")])
def test_library_rejects_invalid_option(name, value):
    with pytest.raises(GapToolsError, match=name):
        list(generate_training_pairs(EXERCISES, print, **{name: value}))
