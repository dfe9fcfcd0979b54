import pytest
from commands import answers, exercise, run

HINTS = [
    ("fr", "Nous [[avions]] faim.", "avoir"),
    ("fr", "Je [[suis]] malade.", "être"),
    ("fr", "Je [[suis]] un cours de danse.", "suivre"),
    ("fr", "Hier, nous [[sommes allés]] au parc.", "aller"),
    ("fr", "Nous [[nous sommes levés]] tôt.", "se lever"),
    ("fr", "Tu [[t'habilles]] vite.", "s'habiller"),
    ("fr", "Elle [[ne s'est pas lavée]] ce matin.", "ne pas se laver"),
    ("fr", "Il n'[[a pas fini]].", "pas / finir"),
    ("fr", "Tu [[as déjà mangé]] ?", "déjà / manger"),
    ("fr", "Il [[vient de me parler]].", "me parler"),
    ("fr", "Où [[allez-vous]] ?", "vous / aller"),
    ("fr", "Elle porte des robes [[blanches]].", "blanc"),
    ("fr", "Il a deux [[chevaux]].", "cheval"),
    ("fr", "Ils [[se hâtent]] de rentrer.", "se hâter"),
    ("fr", "Je [[l'ai vue]] hier.", "l' / voir"),
    ("fr", "[[Dépêchez-vous]] !", "se dépêcher"),
    ("fr", "[[Vous êtes-vous levés]] tôt ?", "vous / se lever"),
    ("fr", "Il [[mangeait.]]", "manger"),
    ("fr", "Son père [[était mort]].", "mourir"),
    ("fr", "Elle est [[heureuse]].", "heureux"),
    ("fr", "Il faut qu'ils [[aillent]] au marché.", "aller"),
    ("fr", "Tu [[achèteras]] du pain.", "acheter"),
    ("fr", "Il [[zorglubait]] dans le jardin.", None),
    ("fr", "Il va [[à]] Paris.", None),
    ("fr", "Il rentre [[à cause de]] la pluie.", None),
    ("fr", "[[Est-ce que]] tu viens ?", None),
    ("fr", "Il a un [[chat]].", None),
    ("fr", "Je parl[[ais]] fort.", None),
    ("en", "She [[hasn't been working]] lately.", "not / work"),
    ("en", "What [[are you doing]]?", "you / do"),
    ("en", "You [[don't have to go]].", "not / have to / go"),
    ("en", "It [[is going to rain]].", "rain"),
    ("en", "He [[went]] home.", "go"),
    ("en", "She [[used to smoke]].", "smoke"),
    ("en", "She [[gave up]] smoking.", "give up"),
    ("en", "She [[went on]].", "go on"),
    ("en", "They [[looked after]] him.", "look after"),
    ("en", "You [[should have gone]] home.", "should / go"),
    ("en", "You [[mustn't]] feed them.", None),
    ("de", "Er [[ruft]], wenn er Zeit hat, seine Mutter an.", "anrufen"),
    ("de", "Er ruft, wenn er Zeit [[hat]], seine Mutter an.", "haben"),
    ("de", "Er [[kauft]] das Brot, die Milch und Käse ein.", "einkaufen"),
    ("de", "Ich [[stehe auf]].", "aufstehen"),
    ("de", "Er [[hat das Buch gelesen]].", "das / Buch / lesen"),
    ("de", "Ich [[wasche mir]] die Hände.", "sich waschen"),
    ("de", "Er [[steht]] um sieben Uhr auf.", "aufstehen"),
    ("de", "Ich weiß, dass sie Brot [[gekauft hat]].", "kaufen"),
    ("de", "Wir [[freuen uns]] sehr.", "sich freuen"),
    ("es", "Yo [[me levanto]] temprano.", "levantarse"),
    ("es", "Ellos [[tuvieron]] suerte.", "tener"),
    ("es", "[[Levántate]] ya.", "levantarse"),
    ("es", "Quiero [[comprarlo]] hoy.", "comprar / lo"),
    ("es", "[[Se lo dije]] ayer.", "se / lo / decir"),
    (None, "Ma sœur [[se lève]] tôt le matin.", "se lever"),
]


def predict_with_kept_gaps(records, *arguments):
    return run("gf-predict", "--keep-gaps", *arguments, stdin=records).records


@pytest.fixture(scope="module")
def hinted():
    return predict_with_kept_gaps([exercise(marked, lang=lang) for lang, marked, _ in HINTS])


@pytest.mark.parametrize("number", range(len(HINTS)), ids=[marked for _, marked, _ in HINTS])
def test_hints_are_read_in_context(hinted, number):
    assert hinted[number]["gaps"][0].get("hint") == HINTS[number][2]


def test_existing_hint_is_kept_and_hints_can_be_disabled():
    record = exercise("Il [[dormait]] et [[rêvait]].", lang="fr")
    record["gaps"][0]["hint"] = "sommeil"
    assert [gap.get("hint") for gap in predict_with_kept_gaps([record])[0]["gaps"]] == ["sommeil", "rêver"]
    assert [gap.get("hint") for gap in predict_with_kept_gaps([record], "--no-hints")[0]["gaps"]] == ["sommeil", None]


def test_hint_does_not_reveal_homophone():
    exemplar = exercise("Il [[a]] soif.\nJe vais [[à]] Nice.\nElle [[a]] mal [[à]] la main.\nZoé [[a]] un chat.")
    [record] = run("gf-predict", stdin=[{"text": "Léo a un vélo à vendre.", "exemplar": exemplar}]).records
    assert answers(record) == ["a", "à"]
    assert not any("hint" in gap for gap in record["gaps"])


def test_hint_does_not_reveal_auxiliary():
    exemplar = exercise("Il s'[[est]] lavé.\nJe n'[[ai]] pas dormi.\nTu [[as]] ri.", lang="fr")
    [record] = run("gf-predict", stdin=[{"text": "Nous sommes partis. Il a lu.", "exemplar": exemplar}]).records
    assert [(gap["answer"], gap.get("hint")) for gap in record["gaps"]] == [("sommes", None), ("a", None)]


def test_spelling_variants_are_accepted():
    [record] = predict_with_kept_gaps(
        [exercise("Il [[s'est levé]], [[paie]] sa [[sœur]] et [[connaît]] le [[prix]].", lang="fr")]
    )
    expected = [["s’est levé"], ["paye"], ["soeur"], ["connait"], None]
    assert [gap.get("alternatives") for gap in record["gaps"]] == expected


def test_contractions_and_both_spanish_subjunctives_are_accepted():
    english = exercise("I [[haven't seen]] it, he [[will not go]] and we[['re leaving]]. Odd, [[isn't it]]?", lang="en")
    records = predict_with_kept_gaps([english, exercise("Quería que [[cantaras]] y que él [[viniese]].", lang="es")])
    found = [gap["alternatives"] for record in records for gap in record["gaps"]]
    straight = [[other for other in others if "’" not in other] for others in found]
    assert straight == [["have not seen"], ["won't go"], ["are leaving"], [], ["cantases"], ["viniera"]]


def test_the_parts_of_a_verb_share_its_hint():
    sheets = [
        ("de", "Wir [[sind]] früh [[gegangen]]. Er [[macht]] die Tür [[zu]].", "gehen,gehen,zumachen,zumachen"),
        ("de", "Er [[ruft]], wenn er Zeit [[hat]], seine Mutter [[an]].", "anrufen,haben,anrufen"),
        ("de", "Er [[hat]] den Film, den ich [[empfohlen habe]], nicht [[gesehen]].", "sehen,empfehlen,sehen"),
        ("de", "Er [[hat sich]] die Hände [[gewaschen]].", "sich waschen,sich waschen"),
        ("de", "Das Haus [[ist]] 1920 [[gebaut]] [[worden]].", "bauen,bauen,bauen"),
        ("fr", "Il n'[[a]] pas [[fini]]. Il [[a]] un chien et [[dort]].", "finir,finir,avoir,dormir"),
        ("fr", "Ce film m'[[a]] [[plu]].", "plaire,plaire"),
        ("en", "[[Have]] you [[seen]] it? She [[turned]] the light [[off]].", "see,see,turn off,turn off"),
    ]
    records = predict_with_kept_gaps([exercise(marked, lang=lang) for lang, marked, _ in sheets])
    assert [",".join(gap["hint"] for gap in record["gaps"]) for record in records] == [hints for *_, hints in sheets]


@pytest.mark.parametrize("hints", ["--hints", "--no-hints"])
def test_the_parts_of_a_verb_are_thinned_together(hints):
    sheets = [
        ("de", "Wir [[sind]] früh [[gegangen]]. Er [[macht]] die Tür [[zu]].", ["sind", "gegangen"]),
        ("de", "Er [[ruft]], wenn er Zeit [[hat]], seine Mutter [[an]].", ["ruft", "hat", "an"]),
        ("fr", "Il n'[[a]] pas [[fini]]. Tu n'[[as]] pas [[mangé]].", ["a", "fini"]),
    ]
    records = predict_with_kept_gaps(
        [exercise(marked, lang=lang) for lang, marked, _ in sheets], hints, "--max-gaps", 3
    )
    assert list(map(answers, records)) == [kept for *_, kept in sheets]


def test_repeated_verb_is_not_linked():
    record = exercise("Er [[ist]] müde, weil er krank [[ist]].", lang="de")
    assert answers(predict_with_kept_gaps([record], "--max-repeats", 1)[0]) == ["ist"]


def test_mistagged_participle_gets_no_hint():
    [record] = predict_with_kept_gaps([exercise("Elle [[est déjà partie]].", lang="fr")])
    assert "hint" not in record["gaps"][0]


def test_phrasal_verb_topic_suppresses_hints():
    text = {"lang": "en", "text": "He gave up at noon. She ran away."}
    result = run("gf-predict", "-e", "en/phrasal-verbs", "--explain", stdin=[text])
    assert [(gap["answer"], gap.get("hint")) for gap in result.records[0]["gaps"]] == [
        ("gave up", None),
        ("ran away", None),
    ]
    assert "en/phrasal-verbs: phrasal verbs\n" in result.stderr


def test_hints_are_suppressed_only_where_they_reveal_answers():
    sheets = {
        "Il [[est]] parti. Tu [[as]] ri. Nous [[sommes]] venus. Ils [[ont]] lu.": [None] * 4,
        "Il veut [[partir]]. Tu dois [[lire]]. Je sais [[nager]]. On peut [[entrer]].": [None] * 4,
        "Il [[va]] [[à]] Nice. Tu [[dors]] [[chez]] moi. On [[lit]].": ["aller", None, "dormir", None, "lire"],
    }
    records = predict_with_kept_gaps([exercise(marked, lang="fr") for marked in sheets])
    assert [[gap.get("hint") for gap in record["gaps"]] for record in records] == list(sheets.values())


def test_gaps_in_any_language_can_be_thinned_without_hints():
    record = exercise("Io [[mangio]] e tu [[dormi]].", lang="it")
    assert answers(predict_with_kept_gaps([record], "--no-hints", "--max-gaps", 1)[0]) == ["mangio"]
