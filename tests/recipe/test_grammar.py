"""The labeling rules of each language, and the topics and augmentation that build on them."""

import random
from itertools import islice
from pathlib import Path

import pytest

from recipe.corpora.schema import TAGS, LabeledSentence
from recipe.corpora.synthetic_exercises import load_synthetic_exercises
from recipe.dataset.annotator import AnnotatedSentence
from recipe.dataset.arrays import Dataset
from recipe.dataset.augmentation import add_surface_noise
from recipe.dataset.topics import TopicIndex
from recipe.grammar.config import LANGUAGES, load_language_config
from recipe.grammar.de import conjugation as german_conjugation
from recipe.grammar.es import conjugation as spanish_conjugation
from recipe.grammar.lemmatization import Lemmatizer
from recipe.grammar.spans import LabeledSpan
from recipe.grammar.tree import DependencyTree


def parse_words(text, *analyses):
    """Each analysis is a word's part of speech, lemma, head and relation, then any other tags as tag=value."""
    words = LabeledSentence.from_text(text).words
    for word, analysis in zip(words, analyses, strict=True):
        word.pos, word.lemma, head, word.relation, *tags = analysis.split()
        word.head = int(head)
        for tag in tags:
            setattr(word, *tag.split("="))
    return words


def find_ranges(lang, words, *labels):
    spans = load_language_config(lang).label_spans(DependencyTree(words))
    return sorted({(span.first, span.last) for span in spans if set(labels) <= set(span.labels)})


FRENCH_WORDS = parse_words(
    "Elle ne s'est pas levée",
    "PRON il 5 nsubj",
    "ADV ne 5 advmod",
    "PRON se 5 expl:pv",
    "AUX être 5 aux form=present person=3 number=Sing",
    "ADV pas 5 advmod",
    "VERB lever 5 root form=participle",
)


@pytest.mark.parametrize(("style", "first"), [("core", 3), ("reflexive", 2), ("negation", 1), ("subject", 0)])
def test_french_verb_group_has_a_span_for_each_style(style, first):
    assert find_ranges("fr", FRENCH_WORDS, "tense=passé_composé", f"style={style}") == [(first, 5)]


def test_english_verb_group_splits_around_an_adverb():
    words = parse_words(
        "She has never lied",
        "PRON she 3 nsubj",
        "AUX have 3 aux form=present",
        "ADV never 3 advmod",
        "VERB lie 3 root form=participle",
    )
    assert find_ranges("en", words, "tense=present_perfect", "style=core") == [(1, 3)]
    assert find_ranges("en", words, "tense=present_perfect", "style=apart") == [(1, 1), (3, 3)]


def test_german_perfect_is_discontinuous():
    words = parse_words(
        "Er hat Brot gekauft",
        "PRON er 3 nsubj",
        "AUX haben 3 aux form=present",
        "NOUN brot 3 obj",
        "VERB kaufen 3 root form=participle",
    )
    assert find_ranges("de", words, "tense=Perfekt", "style=core") == [(1, 1), (3, 3)]


def test_spanish_conditional_has_condition_and_consequence():
    words = parse_words(
        "Si llueve salimos", "SCONJ si 1 mark", "VERB llover 2 advcl form=present", "VERB salir 2 root form=present"
    )
    assert find_ranges("es", words, "clause=condition", "style=core") == [(1, 1)]
    assert find_ranges("es", words, "clause=consequence", "style=core") == [(2, 2)]


def test_english_correction_expands_a_contraction():
    words = parse_words("He's left", "PRON he 2 nsubj", "AUX be 2 aux form=present", "VERB leave 2 root form=past")
    config = load_language_config("en")
    config.correct_labels(DependencyTree(words), config.build_lexicon(Path(), {}))
    assert (words[1].lemma, words[2].form) == ("have", "participle")


@pytest.mark.parametrize(
    ("module", "entry", "spellings"),
    [
        (german_conjugation, "auf|stehen", {"aufsteht", "aufstand", "aufgestanden", "aufzustehen"}),
        (spanish_conjugation, "empezar", {"empiezo", "empecé", "empiece", "empezábamos"}),
    ],
)
def test_conjugation_generates_irregular_forms(module, entry, spellings):
    assert spellings <= {spelling for spelling, _ in module.conjugate(entry)}


@pytest.mark.parametrize(
    ("lang", "inflected", "analysis", "lemma"),
    [
        ("fr", "heureuses", "ADJ x 0 amod number=Plur gender=Fem", "heureux"),
        ("en", "bigger", "ADJ x 0 amod degree=Cmp", "big"),
        ("de", "älteren", "ADJ x 0 amod degree=Cmp", "alt"),
        ("es", "luces", "NOUN x 0 obj number=Plur", "luz"),
    ],
)
def test_lemmatizer_selects_an_attested_lemma(lang, inflected, analysis, lemma):
    [word], corpus_words = parse_words(inflected, analysis), parse_words(lemma, f"{analysis.split()[0]} x 0 root")
    Lemmatizer(load_language_config(lang).lemma_rules, corpus_words).correct_lemma(word)
    assert word.lemma == lemma


@pytest.mark.parametrize("lang", LANGUAGES)
def test_spans_stay_inside_the_sentence_for_random_labels(lang):
    rng, span_count = random.Random(0), 0
    for exercise in islice(load_synthetic_exercises(lang, development=False), 60):
        words = LabeledSentence.from_text(exercise["text"]).words[:60]
        for word in words:
            word.lemma, word.head = word.lower, rng.randrange(len(words))
            for tag, values in TAGS.items():
                setattr(word, tag, rng.choice(values))
        for span in load_language_config(lang).label_spans(DependencyTree(words)):
            assert max(span.first, span.last) < len(words)
            span_count += "topic=" in " ".join(span.labels)
    assert span_count > 100


def test_surface_noise_keeps_each_span_on_its_words():
    sentences = [AnnotatedSentence(FRENCH_WORDS, [LabeledSpan(3, 5, ("tense=passé_composé",))])] * 300
    span_words = [
        [word.lower for word in words[first : last + 1]]
        for words, spans in add_surface_noise(sentences, random.Random(0))
        for first, last, _ in spans
    ]
    assert span_words == [["est", "pas", "levée"]] * 300


@pytest.mark.parametrize(("pattern", "expected"), [("a=2 b=1", {1}), ("b=1 a=1|2", {0, 1}), ("b=2 + a=3", {2, 3})])
def test_pattern_selects_the_spans_that_match_all_clauses(pattern, expected):
    labels = [("a=1", "b=1"), ("a=2", "b=1"), ("a=2", "b=2"), ("a=3",)]
    spans = [LabeledSpan(index, index, span_labels) for index, span_labels in enumerate(labels)]
    topic_index = TopicIndex(Dataset.from_sentences("fr", [AnnotatedSentence(FRENCH_WORDS, spans)] * 10))
    assert set(topic_index.sample_topic("fr", pattern, random.Random(0)).spans % 4) == expected


@pytest.mark.parametrize(
    ("lang", "lemma_by_word"),
    [
        ("fr", {"chantaient": "chanter", "parlaient": "parler"}),
        ("de", {"aufgemacht": "aufmachen", "gekauft": "kaufen"}),
    ],
)
def test_verbs_with_the_same_inflection_share_a_lemma_rule(lang, lemma_by_word):
    words = parse_words(" ".join(lemma_by_word), *(f"VERB {lemma} 0 root" for lemma in lemma_by_word.values()))
    [rule] = Dataset.from_sentences(lang, [AnnotatedSentence(words, [])]).rules.names
    assert rule
