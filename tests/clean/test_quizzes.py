"""Moodle XML, GIFT, H5P and JCloze."""

import json

from clean.samples import (
    build_archive,
    build_moodle,
    clean,
    format_marked_text,
    list_choices,
    list_marked_texts,
    read_cases,
)


def test_moodle_cloze(tmp_path):
    cases = {
        "<p>Je {1:SHORTANSWER:%50%allé#Presque~=suis allé#Oui~%100%suis allée~*#Non} (aller).</p>": (
            "Je [[suis allé|suis allée::aller]]."
        ),
        "Il {:MCS:sont~=est} là, {2:NM:=3:0.5} fois.": "Il [[est]] là, [[3]] fois.",
        r"{1:SAC:=C\#} {1:SA:=a\}b} {1:SA:=5\*3} {1:SA:=l&#39;a} {x}": "[[C#]] [[a}b]] [[5*3]] [[l'a]] {x}",
    }
    assert list(map(format_marked_text, clean(tmp_path, {"q.xml": build_moodle(*cases)}).records)) == list(
        cases.values()
    )


def test_invalid_moodle_questions_are_reported_by_name(tmp_path):
    invalid = ["Rien.", "{1:MC}", "{1:MC:=seul}", "{1:MC:a~%50%b}", "{1:NM:=zéro}", "{1:SA:=ouvert", "{1:XY:=a}"]
    result = clean(tmp_path, {"q.xml": build_moodle(*invalid, "Il {1:SA:=dort}.")}, status=1)
    assert [record["id"] for record in result.records] == ["q.xml#8"]
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
        f'q.xml, question {n} "Q{n}"' for n in range(1, 8)
    ]


def test_moodle_gapfill_and_other_kinds(tmp_path):
    html = "<p>Complétez la phrase. Il #dort | rêve# #!!# [ici].</p>"
    files = {
        "a.xml": build_moodle(html, kind="gapfill", extra="<delimitchars>##</delimitchars>"),
        "b.xml": build_moodle("a", "b", kind="essay"),
    }
    result = clean(tmp_path, files)
    (record,) = result.records
    assert (record["instruction"], format_marked_text(record)) == ("Complétez la phrase.", "Il [[dort|rêve]] [ici].")
    assert "b.xml: skipped questions that are not gap-fill: 2 essay" in result.stderr


def test_gift_in_a_txt_file(tmp_path):
    gift = r"""// un commentaire
$CATEGORY: verbes

::Un\: midi::Il {=a mangé#Oui =%100%a dîné =%50%mangé} à 12\:00 \{enfin\}.

[html]<p>Elle {~sont =est} <b>là</b>.</p>

Hier il _____ bien. {=dormait}

Qui dort ?{Paul}

Qui dort ? {=Paul ~Marie}

Il dort. {T}

Reliez. {=a -> b =c -> d}

Il {=dort ici.
"""
    result = clean(tmp_path, {"quiz.txt": gift}, status=1)
    assert list(map(format_marked_text, result.records)) == [
        "Il [[a mangé|a dîné]] à 12:00 {enfin}.",
        "Elle [[est]] là.",
        "Hier il [[dormait]] bien.",
        "Qui dort ? [[Paul]]",
    ]
    assert result.records[0]["title"] == "Un: midi"
    assert "1 matching, 1 multiple choice, 1 true/false" in result.stderr
    assert "question 8: its braces are unbalanced" in result.stderr


def test_h5p_alone_and_nested(tmp_path):
    blanks = {
        "text": "<p>À vous.</p>",
        "questions": ["<p>Il *<strong>dort</strong>/rêve:a/b:c* à *8&#58;30*. Note*</p>", "<p>On *rit*.</p>"],
    }
    nested = {"content": [{"library": "H5P.Essay 1.2", "params": {}}, {"library": "H5P.Blanks 1.12", "params": blanks}]}
    package = build_archive({"h5p.json": '{"mainLibrary": "H5P.Column"}', "content/content.json": json.dumps(nested)})
    result = clean(tmp_path, {"content.json": json.dumps(blanks), "a.h5p": package})
    assert [(record["instruction"], format_marked_text(record)) for record in result.records] == [
        ("À vous.", "Il [[dort|rêve::a/b:c]] à [[8:30]]. Note*\nOn [[rit]].")
    ] * 2
    assert "1 Essay" in result.stderr


def test_jcloze(tmp_path):
    answers = "".join(
        f"<answer><text>{text}</text><correct>{correct}</correct></answer>"
        for text, correct in [("r&amp;#x00EA;ve", 1), ("songe", 1), ("rave", 0)]
    )
    jcloze = (
        '<?xml version="1.0" encoding="ISO-8859-1"?><hotpot-jcloze-file><data>'
        "<title>Été</title><gap-fill>Ma s&amp;#x0153;ur "
        f"<question-record>{answers}<clue>rêver</clue></question-record>.&amp;#x003C;br /&amp;#x003E;Fin.</gap-fill>"
        "</data></hotpot-jcloze-file>"
    )
    (record,) = clean(tmp_path, {"a.jcl": jcloze.encode("latin-1")}).records
    assert (record["title"], format_marked_text(record)) == ("Été", "Ma sœur [[rêve|songe::rêver]].\nFin.")


def test_moodle_choice_questions_keep_their_choices(tmp_path):
    (record,) = read_cases("gapselect.xml").records
    assert format_marked_text(record) == "Este regalo es [[para]] ti. Gracias [[por]] venir."
    assert list_choices(record) == [["para", "por"]] * 2
    boxes = "".join(
        f"<dragbox><text>{text}</text><group>{group}</group></dragbox>"
        for text, group in [("sit", 1), ("sat", 1), ("mat", 2), ("map", 2)]
    )
    answers = '<answer fraction="0"><text>sit</text></answer><answer fraction="100"><text>sat</text></answer>'
    files = {
        "drag.xml": build_moodle("It [[2]] on the [[3]].", "It [[5]].", kind="ddwtos", extra=boxes),
        "short.xml": build_moodle("It _____ down.", "Who sat?", kind="shortanswer", extra=answers),
        "choice.xml": build_moodle("It _____ down.", kind="multichoice", extra=answers),
        "cloze.xml": build_moodle("It {1:MC:sit~=sat} down."),
        "a.gift": "It {~sit =sat} down.",
    }
    result = clean(tmp_path, files, status=1)
    assert list_marked_texts(result) == ["It [[sat]] on the [[mat]].", *["It [[sat]] down."] * 4]
    assert list(map(list_choices, result.records)) == [
        [["sit", "sat"], ["mat", "map"]],
        [None],
        *[[["sit", "sat"]]] * 3,
    ]
    assert "[[5]] refers to a choice" in result.stderr and "1 shortanswer" in result.stderr


def test_h5p_drag_text(tmp_path):
    params = {
        "taskDescription": "<p>À vous.</p>",
        "textField": "On *rit:rire* ici.\nIl *dort\\+Oui*.",
        "distractors": "*ris*",
    }
    package = build_archive({"h5p.json": '{"mainLibrary": "H5P.DragText"}', "content/content.json": json.dumps(params)})
    result = clean(tmp_path, {"a.h5p": package, "content.json": json.dumps(params)})
    assert list_marked_texts(result) == ["On [[rit::rire]] ici.\nIl [[dort]]."] * 2
    assert list_choices(result.records[0]) == [["dort", "ris", "rit"]] * 2


def test_anki_cloze_markup(tmp_path):
    assert list_marked_texts(read_cases("anki-cloze.txt")) == [
        "Ayer [[comí::comer]] en casa.\nAna [[fue]] al cine.\nEllos [[jugaron]] al tenis."
    ]
    files = {
        "export.txt": '#separator:tab\n#html:true\nCloze\t"Er {{c1::<b>ist</b>::sein}}&nbsp;da."\tist\nBasic\ta\tb\n',
        "nested.md": "Er {{c1::hat {{c2::gelacht::lachen}}}}.",
    }
    result = clean(tmp_path, files)
    assert list_marked_texts(result) == ["Er [[ist::sein]]\xa0da.", "Er [[hat gelacht]]."]
    assert "1 without a cloze deletion" in result.stderr
