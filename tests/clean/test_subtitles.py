"""Subtitle files, of which only the speech is kept."""

import pytest
from clean.samples import (
    assert_read_as,
    clean,
    list_marked_texts,
    read_cases,
)
from commands import run


def test_subtitles():
    captions = ["<i>Je crois que</i>\nPaul dort,", "et qu'il rêve.", "- Oui ?\n- Non."]
    srt = "".join(f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{text}\r\n\r\n" for n, text in enumerate(captions, 1))
    assert run("gf-clean", stdin=srt).records[0]["text"] == "Je crois que Paul dort, et qu'il rêve.\n- Oui ?\n- Non."


@pytest.mark.parametrize(
    "times",
    ["00:00:03,000 --> 00:00:04,000", "00:00:03 --> 00:00:04", "0:03,5 -> 0:04", "00:00:03,000 - 00:00:04,000"],
)
def test_caption_text_with_timestamps_is_kept(times):
    captions = ["Son record est de 2:03:59,10.", "Elle passe de 2:05:10,20 à 2:04:01,50.", "Il est 10:30.", "1984"]
    srt = "Le marathon\n\n" + "".join(f"{n}\n{times}\n{text}\n\n" for n, text in enumerate(captions, 1))
    result = run("gf-clean", "--from", "srt", stdin=srt)
    assert (result.records[0]["text"].split("\n"), result.stderr) == (["Le marathon", *captions], "")


def test_webvtt_metadata_and_repeated_captions_are_removed():
    vtt = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "intro\n00:01.000 --> 00:02.000 align:start\n<v Léa>Paul<00:01.200><c> &amp;</c><00:01.500><c> moi</c>\n\n"
        "NOTE à revoir\nplus tard\n\n"
        "suite\n00:02.000 --> 00:03.000\nPaul &amp; moi\npartons<00:02.500> demain.\n"
    )
    result = run("gf-clean", stdin=vtt)
    assert (result.records[0]["text"], result.stderr) == ("Paul & moi partons demain.", "")


def format_srt(*captions):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(captions, 1))


def test_subtitles_keep_speech_in_upper_case_and_in_parentheses(tmp_path):
    speech = [
        "I LOVE YOU",
        "(We must leave now, they are coming.)",
        "I told you (and I meant it) to stay.",
        "(Der Zug kommt gleich.)",
        "Paul (le frère de Léa) dort.",
        "Remember: Never run.",
    ]
    result = clean(tmp_path, {"a.srt": format_srt("JOHN: Go.", *speech)})
    assert (result.records[0]["text"].split("\n"), result.stderr) == (["Go.", *speech], "")


def test_subtitles_report_removed_labels_descriptions_and_credits(tmp_path):
    captions = ["Anna: Go.", "Peter: No.", "Anna: Fine.", "DOG BARKING", "(door slams)", "Sous-titres : Studio"]
    result = clean(tmp_path, {"a.srt": format_srt(*captions, "Subtitles by SomeGroup")})
    assert list_marked_texts(result) == ["Go.\nNo.\nFine."]
    assert "or credits (words: 11)" in result.stderr


def test_subtitles_keep_only_speech(tmp_path):
    assert list_marked_texts(read_cases("sdh-en.srt")) == ["He sleeps all day and he never eats.\n- She knows."]
    described = [
        "*Tür knarrt*",
        "Mia: Wer ist da?",
        "MANN 2 (leise): Ich.",
        "♪ la la ♪",
        "[lacht\nlaut]",
        "Mia: Sieh an: du.",
    ]
    cases = {
        format_srt(*described, "EIN HUND BELLT"): "Wer ist da?\nIch.\nSieh an: du.",
        format_srt("♪ Il pleut sur la ville ♪", "♪ Et je chante ♪"): "Il pleut sur la ville\nEt je chante",
        format_srt("[rires] Il [[dort]] (dormir)."): "Il [[dort::dormir]].",
    }
    assert_read_as(tmp_path, cases, suffix=".srt")
