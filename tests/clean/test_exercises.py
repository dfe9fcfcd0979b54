"""Gap markup, cues, labels and instructions."""

import pytest
from clean.samples import assert_read_as, clean, format_marked_text

from gaptools import lang
from gaptools.readers.cleaning import terms


def test_gap_markup_variants(tmp_path):
    assert_read_as(
        tmp_path,
        {
            "Nous [[ sommes allés | sommes allées :: aller ]].": "Nous [[sommes allés|sommes allées::aller]].",
            "Il [[ dort ]], et l'[[ aime ]] bien.": "Il [[dort]], et l'[[aime]] bien.",
            "Il[[ dort ]]ici.": "Il [[dort]] ici.",
            "Tu [[viens\xa0]]?": "Tu [[viens]]\xa0?",
            "1) Il [[dort]]. 2) Il [[dort]].": "1) Il [[dort]]. 2) Il [[dort]].",
            "Départ à [[8:30]] [[et/ou]] après.": "Départ à [[8:30]] [[et/ou]] après.",
            "Hier, nous [[sommes\nallés]] au parc.": "Hier, nous [[sommes allés]] au parc.",
            "Bon…\x10 il [[part]].": "Bon… il [[part]].",
        },
    )


def test_brackets_in_prose_are_kept(tmp_path):
    texts = ["L’école [publique] (enfin) ferme.", "a[b[0]] et [[1, 2], [3, 4]]", r"C:\Users et \\hôte"]
    records = clean(tmp_path, {f"{n}.txt": text for n, text in enumerate([*texts, r"Tapez \[\[mot\]\]."])}).records
    assert [record["text"] for record in records] == [*texts, "Tapez [[mot]]."]
    assert not any("gaps" in record for record in records)


def test_cues_become_hints(tmp_path):
    assert_read_as(
        tmp_path,
        {
            "Il [[dort]] (dormir) ici.": "Il [[dort::dormir]] ici.",
            "Il (dormir) [[dort]]. J'(aller) [[irai]].": "Il [[dort::dormir]]. J'[[irai::aller]].",
            "Il [[dort (dormir)]] ici.": "Il [[dort::dormir]] ici.",
            "Tu [[lis]] et il [[rit]] fort. (lire, rire)": "Tu [[lis::lire]] et il [[rit::rire]] fort.",
            "(être) Il [[est]] là.": "Il [[est::être]] là.",
            "Il (avoir) [[a]] (finir) [[fini]].": "Il [[a::avoir]] [[fini::finir]].",
            "Il [[a]] (avoir) [[fini]] (finir).": "Il [[a::avoir]] [[fini::finir]].",
            "She [[went]] (go) and [[ate]] (eat).": "She [[went::go]] and [[ate::eat]].",
            "Il [[vit]] (depuis 1990) ici.": "Il [[vit]] (depuis 1990) ici.",
            "Il [[vit]] (avec sa mère) ici.": "Il [[vit]] (avec sa mère) ici.",
            "Il [[part]] tôt (en voiture).": "Il [[part]] tôt (en voiture).",
            "Il va [[au]] (à + le) parc.": "Il va [[au::à + le]] parc.",
            "Des [[yeux]] (au pluriel).": "Des [[yeux::au pluriel]].",
            "Il [[en a]] (en avoir) trop.": "Il [[en a::en avoir]] trop.",
            "Il [[rit]] (comme tous), [[lit]] et [[dort]].": "Il [[rit]] (comme tous), [[lit]] et [[dort]].",
        },
    )


def test_item_labels_are_removed_and_items_are_not_joined(tmp_path):
    labels = [
        ("1. ", "2. "),
        ("1)", "2)"),
        ("a) ", "b) "),
        ("1 - ", "2 - "),
        ("1.\t", "2.\t"),
        ("• ", "• "),
        ("1.", "2."),
    ]
    cases = {f"{one}Il [[dort]]\n{two}Elle [[rit]]": "Il [[dort]]\nElle [[rit]]" for one, two in labels}
    kept = ["J. Roy [[dort]].\nA. Roy [[rit]].", "je [[suis]]\ntu [[es]]", "A: You [[came]].\nB: I [[did]]."]
    kept.append("Sous le vieux pont\nPasse la rivière\nEt moi je [[chante]]\nLa nuit entière")
    wrapped = "1. Quand j'étais petit, nous [[allions]] tous les étés chez ma\n   tante.\n2. Il [[faisait]] beau."
    cases[wrapped] = "Quand j'étais petit, nous [[allions]] tous les étés chez ma tante.\nIl [[faisait]] beau."
    assert_read_as(tmp_path, cases | {text: text for text in kept})


def test_instruction_is_extracted_and_story_opening_is_kept(tmp_path):
    body = "Il [[dort]].\nElle [[rit]]."
    instructions = [
        "Conjuguez les verbes.",
        "Mets les verbes au présent",
        "Présent ou imparfait ?",
        "Ajoutez ce qui manque.",
        "Put the verbs into the right tense.",
        "Ergänze die Lücken!",
        "Completa las frases.",
    ]
    openings = ["Il était une fois un roi.", "Paul raconte :"]
    cases = {f"{line}\n{body}": body for line in instructions}
    cases[f"Consigne : à vous.\n\n{body}"] = cases[f"Complétez le texte. {body}"] = body
    records = assert_read_as(tmp_path, cases | {f"{line}\n{body}": f"{line}\n{body}" for line in openings})
    assert [record.get("instruction") for record in records] == [
        *instructions,
        *("à vous.", "Complétez le texte.", None, None),
    ]


def test_a_worksheet_gives_a_record_for_each_exercise(tmp_path):
    sheet = (
        "Nom : ______  Classe : ____\n\nExercice 1 : Mets les verbes au présent.\n1. Il [[dort]].\n2. Tu [[ris]].\n"
        "-----\nExercice 2\nComplète avec a ou à :\na) Il [[a]] faim.\nb) Il va [[à]] Paris.\n"
    )
    records = clean(tmp_path, {"s.txt": sheet}).records
    assert [
        (record["id"], record["title"], record["instruction"], format_marked_text(record)) for record in records
    ] == [
        ("s.txt#1", "Exercice 1", "Mets les verbes au présent.", "Il [[dort]].\nTu [[ris]]."),
        ("s.txt#2", "Exercice 2", "Complète avec a ou à :", "Il [[a]] faim.\nIl va [[à]] Paris."),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Elle [[rit.", "never closed"),
        ("Elle [[rit].", "never closed"),
        ("Elle [rit]].", "closes nothing"),
        ("Elle [[ ]].", "no answer"),
    ],
)
def test_markup_error_reports_its_line_number(tmp_path, line, cause):
    result = clean(tmp_path, {"a.txt": f"Il [[dort]].\n\n{line}\nOn [[lit]]."}, status=1)
    assert not result.records
    assert "a.txt, line 3" in result.stderr and cause in result.stderr and line in result.stderr


def test_blanks_without_answers_are_refused(tmp_path):
    sheets = {
        "1.txt": "Il ______ (dormir).",
        "2.txt": "Il ... (dormir).\nElle ... (rire).",
        "3.md": "Il …… ici.\nOn …… là.",
        "spaced.txt": "She _ _ _ _ (go).\nThey _ _ _ _ (be).",
    }
    texts = {"4.txt": "Nom : ______\nMme B____ dort... Elle rêve.\n______\nChapitre un ........ 12\nFin ........ 13"}
    result = clean(tmp_path, sheets | texts, status=1)
    assert [record["id"] for record in result.records] == ["4.txt"]
    assert result.stderr.count("blanks but not their answers") == 4


def test_blanks_and_numbers_beside_gaps_are_removed(tmp_path):
    assert_read_as(
        tmp_path,
        {
            "She ______ [[goes]] (go) and ___[[eats]]___ (eat).": "She [[goes::go]] and [[eats::eat]].",
            "I (1) [[went]] (go) and (2) (see) [[saw]] it.": "I [[went::go]] and [[saw::see]] it.",
            "Il [[dort]] (4) et [[rêve]] (5).": "Il [[dort]] et [[rêve]].",
            "Paul [[a]] (12) ans, Léa [[a]] (9) ans.": "Paul [[a]] (12) ans, Léa [[a]] (9) ans.",
        },
    )
    assert "stands in their place: 1" in clean(tmp_path, {"a.txt": "She [[goes]].\nThey ____ happy."}).stderr


def test_text_is_not_misclassified_as_instruction_or_label(tmp_path):
    dialogue = "A. Tu [[viens]] ?\nB. Oui, j'[[arrive]].\nA. Bien."
    passage = "J'ai deux frères.\nIls habitent à Nantes."
    reading = f"{passage}\nComplète les phrases.\n1. Il [[a]] un an.\n2. Il [[rit]]."
    records = assert_read_as(
        tmp_path,
        {
            reading: f"{passage}\nIl [[a]] un an.\nIl [[rit]].",
            "1. I [[am]].\n2. Answer my question.\n3. He [[is]].": "I [[am]].\nAnswer my question.\nHe [[is]].",
            dialogue: dialogue,
            "Nom : ______ Classe : 4e B\n1. Il [[dort]].\n2. Il [[rit]].": "Il [[dort]].\nIl [[rit]].",
        },
    )
    assert [record.get("instruction") for record in records] == ["Complète les phrases.", None, None, None]
    assert not any("title" in record for record in records)


def test_exercise_without_gaps_is_a_separate_record(tmp_path):
    tasks = ["Exercice 2\nDécris ta ville.", "Exercice 4\nDessine-la."]
    sheet = f"Exercice 1\nIl [[dort]].\n{tasks[0]}\nExercice 3\nElle [[rit]].\n{tasks[1]}"
    records = clean(tmp_path, {"s.txt": sheet}).records
    assert list(map(format_marked_text, records)) == ["Il [[dort]].", tasks[0], "Elle [[rit]].", tasks[1]]


def test_imperative_in_a_story_is_not_an_instruction(tmp_path):
    orders = [
        "Answer my question.",
        "Choose your words carefully.",
        "Fill in the hole before dark.",
        "Lis la phrase, dit le maître.",
        "Schreib mir einen Satz.",
        "Lee la palabra, Ana.",
        "Lis ce texte et tais-toi !",
    ]
    stories = [f"He [[stood]] up.\n{order}\nShe [[smiled]]." for order in orders]
    stories += [f"{order}\nHe [[stood]] up.\nShe [[smiled]]." for order in orders if not order.startswith("Fill")]
    assert not any("instruction" in record for record in assert_read_as(tmp_path, {story: story for story in stories}))
    sheet = "He [[stood]] up.\nChoose the correct word.\nShe [[smiled]].\nComplétez.\nIl [[dort]]."
    instructions = [record.get("instruction") for record in clean(tmp_path, {"a.txt": sheet}).records]
    assert instructions == [None, "Choose the correct word.", "Complétez."]


def test_language_without_worksheet_terms_is_skipped(tmp_path, monkeypatch):
    (tmp_path / "xx").mkdir()
    monkeypatch.setattr(lang, "__path__", [*lang.__path__, str(tmp_path)])
    monkeypatch.setattr(terms, "SUPPORTED_LANGUAGES", (*lang.SUPPORTED_LANGUAGES, "xx"))
    assert terms._pool_terms() == terms.TERMS
