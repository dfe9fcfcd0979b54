"""Text encodings: detection, repair and refusal."""

import gzip
import unicodedata

from clean.samples import (
    STORY,
    assert_read_as,
    clean,
)
from commands import run


def test_encodings_and_line_endings_give_the_same_record(tmp_path):
    saved = {f"{name}.txt": STORY.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")}
    saved |= {
        "CRLF and spaces.TXT": STORY.replace("\n", "\r\n"),
        "cr": STORY.replace("\n", "\r"),
        "nfd.txt": unicodedata.normalize("NFD", STORY),
        "packed.txt.gz": gzip.compress(STORY.encode()),
        "typeset.txt": STORY.replace("boulanger", "bou\xadlan\u200bger").replace("four", "\x1b[1mfour\x1b[0m"),
    }
    assert clean(tmp_path, saved).records == [{"id": name, "lang": "fr", "text": STORY} for name in saved]


def test_late_named_and_mixed_encodings(tmp_path):
    late = "Il dort.\n" * 40_000 + "Il a rêvé."
    assert clean(tmp_path, {"late.txt": late.encode("latin-1")}).records[0]["text"] == late
    assert clean(tmp_path, {"late.txt": late.encode("latin-1")}, "--lines").records[-1]["text"] == "Il a rêvé."
    assert len(clean(tmp_path, {"late.txt": late.encode("utf-16")}, "--lines").records) == 40_001
    result = clean(tmp_path, {"pl.txt": "Żółw śpi.".encode("cp1250")}, "--encoding", "windows-1250")
    assert result.records[0]["text"] == "Żółw śpi."
    mixed = clean(tmp_path, {"mixed.txt": STORY.encode() + STORY.encode("cp1252")}, status=1)
    assert "mixes UTF-8" in mixed.stderr


def test_short_cp1252_files_are_decoded(tmp_path):
    texts = ["sœur", "año", "é", "17;1;Œuf", "¿Qué?", "Il a mangé", "It’s ok", "learner;1;2;3\nLéa;leisure;the;wash"]
    assert_read_as(tmp_path, {text.encode("cp1252"): text for text in texts})
    assert_read_as(tmp_path, {'<meta charset="utf-8"><p>Ma sœur'.encode("cp1252"): "Ma sœur"}, suffix=".html")
    assert_read_as(tmp_path, {STORY.encode("mac-roman"): STORY}, "--encoding", "mac-roman")


def test_mac_roman_cp850_and_latin_9_are_decoded(tmp_path):
    texts = ["El niño comió mañana en la estación, y después volvió.", "Il a mangé une pomme à côté du château."]
    cases = {text.encode(encoding): text for text in texts for encoding in ("mac-roman", "cp850")}
    assert_read_as(tmp_path, cases | {"Ma sœur dort.".encode("iso-8859-15"): "Ma sœur dort."})


def test_ambiguous_encoding_is_refused():
    result = run("gf-clean", stdin="Ayer comí en casa.".encode("mac-roman"), status=1)
    assert "could be encoded in mac-roman or in windows-1252" in result.stderr


def test_doubly_encoded_utf_8_is_repaired(tmp_path):
    text = "María comió en la estación, à côté de l’école."
    garbled = text.encode().decode("cp1252")
    files = {"a.txt": garbled, "b.md": garbled, "c.html": f"<p>{garbled}", "d.txt": text.encode().decode("latin-1")}
    assert [record["text"] for record in clean(tmp_path, files).records] == [text] * 4
    assert clean(tmp_path, {"a.txt": "cafÃ©"}, "--encoding", "utf-8").records[0]["text"] == "cafÃ©"


def test_plausible_cp1252_is_never_read_as_a_rare_encoding(tmp_path):
    texts = [
        "Sei nicht so frech, sonst sag’ ich’s Oma!",
        "C’est l’heure.",
        "Es rico, ¡no necesita dinero!",
        "Tom’s café isn’t open.",
        "learner;1;2;3\nŽan;Ich;drei;jetzt",
        "learner;1;2;3\nFrançois;better;chain;won’t\nO’Neil;he;me;had\nŽan;stay;better;that",
    ]
    assert_read_as(tmp_path, {text.encode("cp1252"): text for text in texts})


def test_utf_8_once_decoded_as_mac_roman_is_repaired(tmp_path):
    texts = ["El niño comió piña. ¿Dónde está tu mamá?", "Il a mangé à l’école."]
    assert_read_as(tmp_path, {text.encode().decode("mac-roman"): text for text in texts} | {"x = √π": "x = √π"})
