import unicodedata

import pytest
from commands import answers, exercise, run

PASSAGES = [
    ("fr", "M. Dupont dort.| Mme Roux et MM. Petit et Le Gall veillent.| M. Le Gall ronfle."),
    ("fr", "«\xa0Tu pars\xa0?\xa0» dit-il.| Elle rit."),
    ("fr", "«\u202fJe pars.\u202f»| Elle rit.| « Déjà ? »"),
    ("fr", "— Viens ! cria-t-il.| — Non.| — Ah ! que tu es têtu !"),
    ("fr", "Il a crié : « Viens ! Vite ! » et il est parti.| Personne n'a bougé."),
    ("fr", "L’école [publique] d’Albi ferme."),
    ("fr", "Il hésita… puis partit...| Où allait-il ?!| Nul ne le sait."),
    ("fr", "Voir p. 12 et art. 3.| J. K. Rowling en a.| Il vit en 52 av. J.-C.| Il meurt jeune."),
    ("fr", "Des pommes, des poires, etc.| Tout coûte 3.50 sur www.fruits.fr.| 20 clients attendent."),
    ("fr", "Voici le plan B.| Ça ira."),
    ("fr", "1) Il dort.| 2) Il dort."),
    ("fr", "1. Il en a 2.| 2. Elle rit| 3. Nous partons."),
    ("fr", "a) Il dort.| b) elle rit."),
    ("fr", "Il écrit […] Victor Hugo le cite.[12]| Fin."),
    ("en", 'Dr. Lee lives in the U.S.| She said, "No."| So did I.| We left at 5 p.m. on Monday.'),
    ("en", "I said no.| Room no. 5 is free (it was cleaned. Twice.) today."),
    ("de", "Am 3. Mai kam z. B. Dr. Weber.| Er ist 30.| Maria lebte im 19. Jahrhundert."),
    ("de", "Er ging.| »Komm!«| „Nein.“| Sie blieb."),
    ("es", "—¿Vienes? —preguntó la Sra. Ruiz.| ¡Claro!| ¿Y tú?"),
    (None, "M. Dupont met Mrs. Lee.| Ils parlent."),
    ("fr-CA", "Un titre|\nune ligne|\r\n\r\nUne autre|\u2028La dernière."),
]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_sentence_boundaries_match_expected(form):
    passages = [(lang, unicodedata.normalize(form, text)) for lang, text in PASSAGES]
    records = [{"id": text, "lang": lang, "text": text.replace("|", "")} for lang, text in passages]
    actual = {}
    for sentence in run("gf-split", stdin=records).records:
        actual.setdefault(sentence["source"]["id"], []).append(sentence["text"])
    assert actual == {text: [part.strip() for part in text.split("|")] for _, text in passages}


def test_sentence_has_gaps_gold_source_and_other_fields():
    record = exercise("Il dort. Elle [[rit]].", id="a.txt", level="A2", gold=[{"start": 3, "end": 7, "answer": "dort"}])
    record["gaps"][0]["note"] = "kept"
    first, second = run("gf-split", stdin=[record]).records
    assert (first["gaps"], first["gold"]) == ([], record["gold"])
    assert second == {
        "id": "a.txt#9-18",
        "text": "Elle rit.",
        "gaps": [{"start": 5, "end": 8, "answer": "rit", "note": "kept"}],
        "gold": [],
        "level": "A2",
        "source": {"id": "a.txt", "offset": 9, "starts_line": False},
    }


def test_starts_line_is_preserved_by_second_split():
    passages = run("gf-split", "--words", 4, stdin=[{"text": "Il dort. Il rit. Il lit.\n  Il va. Il court."}])
    sentences = run("gf-split", stdin=passages.data).records
    assert [sentence["source"]["starts_line"] for sentence in sentences] == [True, False, False, True, False]


def test_no_boundary_falls_inside_gap():
    sentences = run("gf-split", stdin=[exercise("Il [[dort. Elle]] rit. Un [[long\nsilence]]. [[Fin. ]]")]).records
    assert [answers(sentence) for sentence in sentences] == [["dort. Elle"], ["long\nsilence"], ["Fin. "]]


def test_missing_gaps_field_is_not_added():
    assert "gaps" not in run("gf-split", stdin=[{"text": "Il dort."}]).records[0]


def test_records_without_ids_get_unique_ids():
    sentences = run("gf-split", stdin=[{"text": "Oui. Oui."}, {"text": "Oui. Non."}]).records
    assert len({sentence["id"] for sentence in sentences}) == 4
    assert len({sentence["source"]["id"] for sentence in sentences}) == 2


def test_bundle_is_rejected_and_other_records_are_split():
    result = run("gf-split", stdin=[exercise("I [[eat]].", kind="bundle", target="eat"), {"text": "Oui."}], status=1)
    assert "line 1" in result.stderr and "bundle" in result.stderr
    assert [record["text"] for record in result.records] == ["Oui."]


def test_long_repeated_punctuation_is_not_split():
    texts = [unit * 50_000 + "fin" for unit in (".", "« a. ", "(", "M. ", "a", "a ", "1) ")]
    assert [record["text"] for record in run("gf-split", stdin=[{"text": text} for text in texts]).records] == texts


def test_plain_text_input_is_reported_in_two_messages():
    result = run("gf-split", stdin="Il pleut.\n" * 50 + '{"text": "Il neige."}\n', status=1)
    first, summary = result.stderr.splitlines()
    assert "gf-clean" in first
    assert "50 lines" in summary
    assert [record["text"] for record in result.records] == ["Il neige."]
