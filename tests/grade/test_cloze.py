from gaptools.prediction.cloze import find_c_test_gaps, find_nth_word_gaps


def mark_gaps(text, rule, *arguments, lang="fr"):
    for gap in reversed(rule({"text": text, "lang": lang}, *arguments)):
        assert text[gap["start"] : gap["end"]] == gap["answer"]
        text = f"{text[: gap['start']]}[{gap['answer']}]{text[gap['end'] :]}"
    return text


def test_c_test_halves_every_second_word_except_in_first_and_last_sentence():
    text = "Le marché\nIl ouvre tôt. Les gens y viennent de Lyon dès 8 heures, l'été surtout. Tout ferme à midi."
    assert mark_gaps(text, find_c_test_gaps) == (
        "Le marché\nIl ouvre tôt. Les ge[ns] y viennent d[e] Lyon dès 8 heu[res], l'été sur[tout]. Tout ferme à midi."
    )


def test_c_test_does_not_split_combining_accent():
    assert mark_gaps("Oui. Un e\u0301te\u0301 chaud.", find_c_test_gaps) == "Oui. Un e\u0301[te\u0301] chaud."


def test_german_nouns_are_not_treated_as_names():
    assert (
        mark_gaps("Es regnet. Der Hund bellt laut.", find_c_test_gaps, lang="de")
        == "Es regnet. Der Hu[nd] bellt la[ut]."
    )


def test_nth_word_cloze_skips_names_and_numbers():
    text = "It rains. We stay in and call Paul at home, 20 miles away. Paul is out again."
    assert mark_gaps(text, find_nth_word_gaps, 3, lang="en") == (
        "It rains. We stay [in] and call Paul [at] home, 20 [miles] away. Paul [is] out again."
    )


def test_single_sentence_gets_no_gaps():
    assert (
        find_c_test_gaps({"text": "Il pleut sur la ville."})
        == find_nth_word_gaps({"text": "Il pleut sur la ville."}, 2)
        == []
    )
