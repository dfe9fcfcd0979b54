"""gf-split and gf-pairs preserve offsets, on seeded random texts with arbitrary gaps."""

import random

import pytest
from commands import run

FRAGMENTS = [*'..!?…«»"()—   \xa0\n\r\u2028\x10', "Il", "dort", "M.", "1)", "2)", "e\u0301", "œ", "😀", ". Elle ", "l’"]


def generate_exercise(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(FRAGMENTS, k=rng.randint(0, 60)))
    boundaries = sorted(rng.sample(range(len(text) + 1), min(len(text), rng.randint(0, 12))))
    spans = list(zip(boundaries[::2], boundaries[1::2], strict=False))
    gaps = [{"start": start, "end": min(end, start + 4), "origin": start} for start, end in spans]
    gaps = [{**gap, "answer": text[gap["start"] : gap["end"]]} for gap in gaps]
    gold = [{**gap, "type": gap_type} for gap in gaps[::2] for gap_type in "AB"]
    return {"id": str(seed), "text": text, "gaps": rng.sample(gaps, len(gaps)), "gold": gold}


EXERCISES = [generate_exercise(seed) for seed in range(400)]


def assert_segment_matches_source(segment):
    """Assert that `segment` is a slice of its source, and that its gaps are gaps of the source."""
    original, offset = EXERCISES[int(segment["source"]["id"])], segment["source"]["offset"]
    assert segment["text"] and original["text"][offset:].startswith(segment["text"])
    for field in ("gaps", "gold"):
        for gap in segment.get(field, ()):
            assert {**gap, "start": gap["start"] + offset, "end": gap["end"] + offset} in original[field]


@pytest.mark.parametrize("arguments", [[], ["--words", "4"]])
def test_splitting_drops_only_whitespace_between_segments(arguments):
    segments = run("gf-split", *arguments, stdin=EXERCISES).records
    assert len({segment["id"] for segment in segments}) == len(segments) > len(EXERCISES)
    for original in EXERCISES:
        own_segments = [segment for segment in segments if segment["source"]["id"] == original["id"]]
        for segment in own_segments:
            assert_segment_matches_source(segment)
        assert "".join("".join(segment["text"] for segment in own_segments).split()) == "".join(
            original["text"].split()
        )
        for field in ("gaps", "gold"):
            assert sum(len(segment[field]) for segment in own_segments) == len(original[field])


def test_training_pairs_preserve_gap_offsets():
    pairs = run("gf-pairs", stdin=EXERCISES).records
    assert len({pair["id"] for pair in pairs}) == len(pairs) > len(EXERCISES)
    for pair in pairs:
        assert_segment_matches_source(pair)
        exemplar = pair["exemplar"]
        originals = {gap["origin"]: gap["answer"] for gap in EXERCISES[int(exemplar["source"]["id"])]["gaps"]}
        assert exemplar["gaps"]
        for gap in exemplar["gaps"]:
            assert exemplar["text"][gap["start"] : gap["end"]] == gap["answer"] == originals[gap["origin"]]


def test_halves_contain_every_gap_once():
    pairs = run("gf-pairs", "--halves", stdin=EXERCISES).records
    assert len(pairs) > 100
    for pair in pairs:
        assert_segment_matches_source(pair)
        assert_segment_matches_source(pair["exemplar"])
        assert pair["gaps"] and pair["exemplar"]["gaps"]
        assert len(pair["gaps"] + pair["exemplar"]["gaps"]) == len(EXERCISES[int(pair["source"]["id"])]["gaps"])
