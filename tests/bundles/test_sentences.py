import gc
import random
import sys
import tracemalloc
import unicodedata

import pytest
from bundles.toy import BASE, get_lines
from commands import answers

from gaptools.bundles.candidates import Sampler


def list_candidate_bundles(bundle, word, base):
    """Every sentence that could be shown, as bundles of one."""
    return bundle(word, "--size", 1, "--count", 50, "--keep-ambiguous", base=base, status=1).records


@pytest.mark.parametrize(
    "unfit",
    [
        "What a great view this is.",
        "Cows eat grass and goats eat anything.",
        "You can eat at the all-you-can-eat buffet.",
        "He eats what they eat in the village.",
        "Places to eat in Leeds",
        "and then we sat down to eat.",
        "Just eat it.",
        "But nobody wanted to eat there.",
        "The drunk sailors eat very little.",
        "I was going to eat but...",
        'She told us, "You can eat now.',
        "Pandas eat bamboo [12] in the wild.",
        "See https://example.org before you eat out.",
        "Fill in what ___ eat at night.",
        "NEVER EAT THESE RED BERRIES.",
        "We had lunch at Happy Eat near the port.",
        "We eat " + "very " * 30 + "slowly.",
    ],
)
def test_unfit_sentences_are_never_shown(bundle, unfit):
    assert [record["text"] for record in list_candidate_bundles(bundle, "eat", [unfit, BASE[0]])] == [BASE[0]]


@pytest.mark.parametrize(
    ("lang", "word", "revealing", "suitable"),
    [
        ("de", "Haus", "Das Haus steht neben dem Krankenhaus.", "Das Haus steht am Fluss."),
        ("de", "Haus", "Unser Haus ist kleiner als andere Häuser.", "Das Haus steht am Fluss."),
        ("de", "Tag", "Ein Tag ist kürzer als zwei Tage.", "Der Tag war sehr lang."),
        ("de", "Tage", "Zwei Tage sind länger als ein Tag.", "Die Tage werden nun kürzer."),
        ("fr", "jeu", "Ce jeu est le roi des jeux.", "Ce jeu plaît aux jeunes."),
        ("en", "make", "We make tea while making plans.", "We make tea for many people."),
        ("fr", "cheval", "Mon cheval court avec les chevaux.", "Mon cheval court dans le pré."),
        ("en", "cities", "Some cities are larger than my city.", "Some cities are very large."),
        ("de", "Tag", "Der Montag ist ein langer Tag.", "Der Tag war sehr lang."),
        ("en", "run", "They run and keep running.", "They run along the rural road."),
    ],
)
def test_sentence_that_shows_answer_is_excluded(bundle, lang, word, revealing, suitable):
    base = [{"text": text, "lang": lang} for text in (revealing, suitable)]
    assert [record["text"] for record in list_candidate_bundles(bundle, word, base)] == [suitable]


def test_only_one_of_several_near_duplicates_is_shown(bundle):
    alike = [BASE[0], BASE[0], BASE[0].replace(".", "!"), BASE[0].replace("kids have", "kid has")]
    assert len(list_candidate_bundles(bundle, "eat", [*alike, BASE[1]])) == 2


@pytest.mark.parametrize(
    ("word", "sentence", "answer"),
    [
        ("eat", "Eat your vegetables before dessert!", "Eat"),
        ("école", "Les enfants vont à l’école en bus.", "école"),
        ("école", "« École fermée », disait la pancarte.", "École"),
        ("école", unicodedata.normalize("NFD", "Notre école est très grande."), "e\u0301cole"),
        ("aujourd'hui", "Il fait très beau aujourd’hui\u202f!", "aujourd’hui"),
        ("coeur", "Son cœur battait très fort.", "cœur"),
        ("haus", "Wir bauen ein neues Haus am See.", "Haus"),
        ("dónde", "¿Dónde está la estación?", "Dónde"),
        ("teacher", "The teacher's desk is by the window.", "teacher"),
    ],
)
def test_words_are_found_whole_whatever_their_typography(bundle, word, sentence, answer):
    (record,) = list_candidate_bundles(bundle, word, [{"text": sentence}])
    assert (record["text"], answers(record)) == (sentence, [answer])


def test_bundle_uses_main_language_of_word(bundle):
    french = ["Je mange du pain le matin.", "Ce pain sort du four.", "Où achetez-vous votre pain ?"]
    base = [{"text": text, "lang": "fr"} for text in french] + ["The pain in my knee is worse."]
    (record,) = bundle("pain", "--size", 3, "--keep-ambiguous", base=base).records
    assert (record["lang"], sorted(get_lines(record))) == ("fr", sorted(french))


def test_memory_does_not_grow_with_the_base():
    def measure_memory(sentences):
        rng, sampler = random.Random(0), Sampler(["eat"], limit=5, max_words=30, seed=0, lang="en")
        tracemalloc.start()
        for _ in range(sentences):
            words = ("".join(rng.choices("abcdefghijklmnop", k=3)) for _ in range(3))
            sampler.read({"text": f"They eat {' '.join(words)}."})
        assert len(sampler.sample("eat").candidates) == 5
        sys._clear_internal_caches()  # Python keeps some hundreds of attribute names,
        gc.collect()  # and freed tuples
        snapshot = tracemalloc.take_snapshot()
        tracemalloc.stop()
        ours = snapshot.filter_traces([tracemalloc.Filter(True, "*/gaptools/bundles/candidates.py")])
        return sum(trace.size for trace in ours.traces)

    assert measure_memory(2000) < 2 * measure_memory(200)
