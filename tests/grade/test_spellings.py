import pytest

from gaptools.lang import get_language
from gaptools.text.answer_matching import find_mistake, list_accepted_answers


@pytest.mark.parametrize(
    ("one", "other", "lemma", "lang"),
    [
        ("paie", "paye", "payer", "fr"),
        ("raieront", "rayeront", "se rayer", "fr"),
        ("n'essaie pas", "n'essaye pas", None, "fr"),
        ("Connaît", "Connait", "connaître", "fr"),
        ("paraît", "parait", "paraître", "fr"),
        ("A BRÛLÉ", "A BRULÉ", None, "fr"),
        ("céderai", "cèderai", "céder", "fr"),
        ("feuillette", "feuillète", "feuilleter", "fr"),
        ("assieds", "assois", "asseoir", "fr"),
        ("week-ends", "weekends", None, "fr"),
        ("has travelled", "has traveled", "travel", "en"),
    ],
)
def test_official_spellings_are_variants_of_each_other(one, other, lemma, lang):
    assert get_language(lang).spelling.find_variants(one, lemma) == [other]
    assert get_language(lang).spelling.find_variants(other, lemma) == [one]


def test_no_variant_changes_the_word():
    forms = "dû:devoir du:de sûr:sûr sur:sur mûr:mûr jeûne:jeûner croît:croître croit:croire fût:être finît:finir "
    forms += "finîmes:finir parait:parer boite:boiter appelle:appeler jette:jeter achète:acheter cède:céder "
    forms += "payons:payer essayait:essayer nettoie:nettoyer créerai:créer couteau:couteau train:train faite:faire"
    forms += " débâclerai:débâcler sure:sur"
    assert [form for form in forms.split() if get_language("fr").spelling.find_variants(*form.split(":"))] == []
    assert get_language("es").spelling.find_variants("paie", None) == []


def test_quiz_hosts_get_both_apostrophes_and_both_ways_to_write_oe():
    gap = {"answer": "l’œil\xa0ferme\u0301", "alternatives": ["sa soeur", "la moelle"]}
    listed = list_accepted_answers(gap, "fr")
    assert listed == [
        *("l’œil fermé", "l’oeil fermé", "l'œil fermé", "l'oeil fermé"),
        *("sa soeur", "sa sœur", "la moelle"),
    ]
    assert all(find_mistake(answer, [gap["answer"], *gap["alternatives"]]) is None for answer in listed)
