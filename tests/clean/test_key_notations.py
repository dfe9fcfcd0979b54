"""Letters, variants, remarks and repeated words in the entries of an answer key, and the text around a key."""

from clean.samples import assert_read_as, build_docx, build_paragraph, clean, list_choices, list_marked_texts

UNSOLVED = "1. I ____ home.\n2. She ____ rice.\n"
SOLVED = "I [[went]] home.\nShe [[ate]] rice."


def build_sheet(item, entry):
    """Return a sheet whose second item is `item`, with `entry` in its key."""
    return f"1. On ____ ici.\n2. {item}\n\nAnswers\n1. dort\n2. {entry}"


def assert_entries_read_as(directory, cases):
    """Assert that each `(item, entry, expected)` of `cases` gives the marked item `expected`."""
    assert_read_as(
        directory, {build_sheet(item, entry): f"On [[dort]] ici.\n{expected}" for item, entry, expected in cases}
    )


def assert_refused(directory, cases):
    """Assert that each key of `cases`, read as a file's content, is refused with its value in the message."""
    result = clean(directory, {f"{n}.txt": content for n, content in enumerate(cases)}, status=1)
    assert not list_marked_texts(result)
    for message, expected in zip(result.stderr.splitlines(), cases.values(), strict=True):
        assert expected in message


def test_letters_select_options(tmp_path):
    sheets = [
        "1. I ____ home. a) went b) gone\n2. She ____ rice. a) eaten b) ate",
        "1. I ____ home.\na) went\nb) gone\n2. She ____ rice.\na) eaten\nb) ate",
        "1. I ____ home.\nA. went B. gone\n2. She ____ rice.\nA. eaten B. ate",
        "1. I ____ home. (a. went / b. gone)\n2. She ____ rice. (a. eaten / b. ate)",
        "1. I ____ (a. went / b. gone) home.\n2. She ____ [a) eaten b) ate] rice.",
        "1. I ____ home. (a) went (b) gone\n2. She ____ rice. (a) eaten (b) ate",
        "I (1) ____ home.\nShe (2) ____ rice.\n1. a) went b) gone\n2. a) eaten b) ate",
    ]
    keys = ["1. a\n2. b", "1 A 2 B", "1a, 2b", "1. a) went 2. b) ate", "1. (a)\n2. (b)", "a, b", "1. went\n2. ate"]
    records = assert_read_as(tmp_path, {f"{sheet}\n\nAnswers\n{key}": SOLVED for sheet in sheets for key in keys})
    assert all(list_choices(record) == [["went", "gone"], ["eaten", "ate"]] for record in records)


def test_letters_select_from_a_word_bank(tmp_path):
    [record] = assert_read_as(tmp_path, {f"A. ate B. saw C. went\n\n{UNSOLVED}\nKey\n1 C 2 A": SOLVED})
    assert list_choices(record) == [["ate", "saw", "went"]] * 2


def test_words_of_one_letter_are_answers(tmp_path):
    assert_read_as(
        tmp_path,
        {
            "1. Il ____ faim.\n2. Il ____ va.\nCorrigé\n1. a\n2. y": "Il [[a]] faim.\nIl [[y]] va.",
            "1. A ca___.\n2. A be___.\nAnswers\n1. b\n2. d": "A ca[[b]].\nA be[[d]].",
            "1. Get ____ cat. a) an b) a\n2. Get ____ egg. a) an b) a\nAnswers\n1. a\n2. an": (
                "Get [[a]] cat.\nGet [[an]] egg."
            ),
        },
    )


def test_letters_without_certain_options_are_refused(tmp_path):
    key = "\nAnswers\n1. a\n2. b"
    assert_refused(
        tmp_path,
        {
            UNSOLVED + key: "gives letters",
            "1. I ____ a) go b) goes home.\n2. She ____ a) eat b) eats rice." + key: "gives letters",
            "1. I ____. a) go b) goes\n2. She ____. a) eat b) eats\nAnswers\n1. a\n2. c": "gives letters",
            "1. I ____. a) go b) goes\n2. She ____. a) eat b) eats\nAnswers\n1. a) go\n2. b) eat": "gives letters",
            "1. Get ____ cat. a) an b) a\n2. Get ____ dog. a) the b) a\nAnswers\n1. a\n2. a": "as letters and as words",
        },
    )


def test_words_that_repeat_the_sentence_are_removed(tmp_path):
    cases = [
        ("Tu ____ tôt.", "tu finis", "Tu [[finis]] tôt."),
        ("Tu ____ tôt.", "finis tôt", "Tu [[finis]] tôt."),
        ("Je ____ le thé.", "j'aime", "J'[[aime]] le thé."),
        ("Je (aimer) ____ le thé.", "j’aime", "J’[[aime::aimer]] le thé."),
        ("J'____ le thé.", "j'aime", "J'[[aime]] le thé."),
        ("Je ____ le thé.", "J'aime le thé.", "J'[[aime]] le thé."),
        ("J'____ le thé.", "J'aime le thé.", "J'[[aime]] le thé."),
        ("Je ____ et il ne ____ pas.", "J'entre et il n'ose pas.", "J'[[entre]] et il n'[[ose]] pas."),
        ("Je ____ le thé.", "je n'aime pas", "Je [[n'aime pas]] le thé."),
        ("Nous ____ (aller) loin.", "nous allons", "Nous [[allons::aller]] loin."),
        ("Nous ____ (se lever) tôt.", "nous levons", "Nous [[nous levons::se lever]] tôt."),
        ("Vous ____ tôt.", "vous vous levez", "Vous [[vous levez]] tôt."),
        ("Vous ____ tôt.", "Vous vous levez tôt.", "Vous [[vous levez]] tôt."),
        ("She had ____ lunch.", "had", "She had [[had]] lunch."),
        ("____ your brother ____ tea?", "Does your brother like", "[[Does]] your brother [[like]] tea?"),
    ]
    assert_entries_read_as(tmp_path, cases)


def test_variants_are_expanded(tmp_path):
    expected_by_entry = {
        "suis allé/allée": "suis allé|suis allée",
        "suis allé(e)": "suis allé|suis allée",
        "es venu/e": "es venu|es venue",
        "sommes parti(e)s": "sommes partis|sommes parties",
        "sommes parti·e·s": "sommes partis|sommes parties",
        "sommes partis/es": "sommes partis|sommes parties",
        "êtes né(e)(s)": "êtes né|êtes nés|êtes née|êtes nées",
        "cansado/a": "cansado|cansada",
        "cansados(as)": "cansados|cansadas",
        "colo(u)r": "color|colour",
        "has learned/learnt": "has learned|has learnt",
        "learned, learnt": "learned|learnt",
        "doesn't (does not) eat": "doesn't eat|does not eat",
        "does not/doesn't eat": "does not eat|doesn't eat",
        "does not eat (doesn't eat)": "does not eat|doesn't eat",
        "is ('s)": "is|'s",
        "will go (or goes)": "will go|goes",
        "has gone / went": "has gone|went",
        "the/a": "the|a",
        "ihn/es": "ihn|es",
    }
    cases = [("Xaver ____ so.", entry, f"Xaver [[{answers}]] so.") for entry, answers in expected_by_entry.items()]
    assert_entries_read_as(tmp_path, cases)


def test_remarks_are_not_answers(tmp_path):
    entries = [
        "ate (irregular)",
        "ate – note the vowel",
        "ate → attention au e",
        "ate Total: 3 points",
        "ate 1 pt",
        "ate /2",
        "ate*",
        "ate [irregular]",
        "ate. Well done!",
        "to eat → ate",
    ]
    cases = [("She ____ (to eat) rice.", entry, "She [[ate::to eat]] rice.") for entry in entries]
    cases += [
        ("Tea? ____.", "Yes, please", "Tea? [[Yes, please]]."),
        ("Yesterday I ____.", "Answers will vary.", "Yesterday I ____."),
        ("Hier, je ____.", "réponse libre", "Hier, je ____."),
    ]
    assert_entries_read_as(tmp_path, cases)


def test_ambiguous_entries_are_refused(tmp_path):
    assert_refused(
        tmp_path,
        {
            build_sheet("She ____ rice.", "ate – like late"): '"ate – like late" has several parts',
            build_sheet("She ____ rice.", "ate, had"): "has several parts",
            build_sheet("We ____ there.", "have been/gone"): "which words the slash applies to",
            build_sheet("Je suis ____.", "heureux/se"): "abbreviates an alternative",
            build_sheet("Je suis ____.", "acteur(trice)"): "abbreviates an alternative",
            build_sheet("Nous ____ tôt.", "nous levons"): "or be reflexive",
            "I ____ (go) home. We ____ (see) it.\n\nAnswers\nwent\n\nGreat work": "looks like a remark",
            f"{UNSOLVED}\nAnswers\n1. went\n5. ate": "do not match the labels or the wording",
        },
    )


def test_given_first_letters_are_a_stem(tmp_path):
    stems = "I w[[ent]] home.\nShe a[[te]] rice."
    assert_read_as(
        tmp_path,
        {
            "1. I w _ _ _ home.\n2. She a _ _ rice.\nAnswers\n1. went\n2. ate": stems,
            "1. I w _ _ _ home.\n2. She a___ rice.\nAnswers\n1. ent\n2. te": stems,
            "1. A ho _ _ _.\n2. A ga _ _ _ _.\nAnswers\n1. house\n2. garden": "A ho[[use]].\nA ga[[rden]].",
            "1. He ____ it.\n2. It's ____.\nAnswers\n1. heard\n2. sunny": "He [[heard]] it.\nIt's [[sunny]].",
        },
    )


def test_text_after_a_key_is_kept(tmp_path):
    endings = [
        "Homework: read page 12\nBring your book on Monday",
        "Reading\nThe old miller lived by the river.",
        "Write five sentences in the past simple.",
        "Good luck!",
    ]
    keys = ["Answers\n1. went\n2. ate", "Answers: 1. went 2. ate"]
    cases = {
        f"{sheet}\n{key}\n\n{ending}": f"{SOLVED}\n{ending}"
        for sheet in (UNSOLVED, SOLVED)
        for key in keys
        for ending in endings
    }
    assert_read_as(tmp_path, cases)


def test_numbered_list_after_a_complete_key_is_kept(tmp_path):
    ending = "\nAnswers\n1. went\n2. ate\n\nHomework\n1. Page 12.\n2. Page 13."
    assert_read_as(
        tmp_path, {sheet + ending: f"{SOLVED}\nHomework\nPage 12.\nPage 13." for sheet in (UNSOLVED, SOLVED)}
    )


def test_key_lines_that_fill_no_blank_are_reported(tmp_path):
    result = clean(tmp_path, {"a.txt": f"{UNSOLVED}\nAnswers\n1. went\nCompare with gone\n2. ate\n3. saw"})
    assert list_marked_texts(result) == [SOLVED]
    assert "lines of an answer key that fill no blank: 2" in result.stderr


def test_key_without_recognized_blanks_is_reported(tmp_path):
    key = "\n\nAnswers\n1. went\n2. ate"
    sheets = ["I (1) home. She (2) rice.", "Complete.\n1. I home.\n2. She rice."]
    assert_refused(tmp_path, {sheet + key: "no blanks were recognized" for sheet in sheets})
    article = "Problems\n1. Noise\n2. Waste\nSolutions\n1. Bicycles\n2. Recycling"
    result = clean(tmp_path, {"a.txt": article})
    assert list_marked_texts(result) == [article]
    assert "an answer key stays in the text" in result.stderr


def test_key_is_removed_from_a_text_without_blanks(tmp_path):
    text = "Il dormait ici. Elle lisait un livre."
    keys = ["\nCorrigé : 1. dormait 2. lisait", " Corrigé : 1. dormir 2. lire", "\n\nSolutions\n1. dormait\n2. lisait"]
    result = clean(tmp_path, {f"{n}.txt": text + key for n, key in enumerate(keys)})
    assert list_marked_texts(result) == [text] * len(keys)
    assert result.stderr.count("removed an answer key") == len(keys)


def test_place_and_date_fields_are_not_blanks(tmp_path):
    endings = ["Fait à ______ le ______", "Fait à ______, le ___/___/______", "Fait à Lyon, le ______ Signature ______"]
    assert_read_as(tmp_path, {(text := f"La sortie aura lieu lundi.\n{ending}"): text for ending in endings})


def test_key_as_a_table_or_with_continued_numbering(tmp_path):
    def build_row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{build_paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"

    sheet = "".join(map(build_paragraph, [*UNSOLVED.splitlines(), "Answers"]))
    files = {
        "a.docx": build_docx(f"{sheet}<w:tbl>{build_row('1', '2')}{build_row('went', 'ate')}</w:tbl>"),
        "a.html": "<p>1. I ____ home.<p>2. She ____ rice.<h2>Answers</h2><table><tr><th>1<th>2<tr><td>went<td>ate",
        "a.txt": f"{UNSOLVED}\nAnswers\n3. went\n4. ate",
    }
    assert list_marked_texts(clean(tmp_path, files)) == [SOLVED] * len(files)


def test_label_of_a_single_item_is_removed(tmp_path):
    assert_read_as(tmp_path, {"Übung 2\n1. Wir ____ hier.\n\nLösung: 1. sind": "Wir [[sind]] hier."})


def test_style_tags_in_a_cloze_deletion_are_removed(tmp_path):
    assert_read_as(
        tmp_path,
        {"Sie {{c1::<b>ist</b>::<i>sein</i>}} da.": "Sie [[ist::sein]] da.", "Type {{c1::<b>}}.": "Type [[<b>]]."},
    )
