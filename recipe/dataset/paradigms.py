"""Sentences for the full paradigms of frequent verbs, since a corpus contains only some forms of each verb."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from recipe.corpora.schema import Word
from recipe.dataset.annotator import AnnotatedSentence
from recipe.grammar.lexicon import VerbLexicon

VERB_COUNT = 400
CONTEXTS_PER_FORM = 2  # doubled for the most frequent quarter of the verbs
MAX_CONTEXT_WORDS = 7


def generate_paradigm_sentences(
    lexicon: VerbLexicon, sentences: list[list[Word]], rng: random.Random
) -> Iterator[AnnotatedSentence]:
    """Yield short `sentences` with a verb replaced by each form of the `VERB_COUNT` most frequent verbs of `lexicon`.

    Only the inserted verb has a lemma, so only it contributes to the lemma loss.
    """
    contexts_by_features: dict[tuple[str, ...], list[tuple[list[Word], Word]]] = defaultdict(list)
    for words in sentences:
        for word in words:
            if word.pos == "VERB" and len(words) <= MAX_CONTEXT_WORDS and not word.fused:
                contexts_by_features[word.form, word.person, word.number].append((words, word))
                contexts_by_features[word.person, word.number].append((words, word))
    ranked = sorted(lexicon.frequencies, key=lambda lemma: -lexicon.frequencies[lemma])
    ranks = {lemma: rank for rank, lemma in enumerate(ranked[:VERB_COUNT])}
    for analysis, spellings in lexicon.spellings.items():
        lemma, form, person, number, _ = analysis
        contexts = contexts_by_features[form, person, number] or contexts_by_features[person, number]
        for spelling in spellings if lemma in ranks and contexts else ():
            if all(ranks.get(other.lemma, VERB_COUNT) >= ranks[lemma] for other in lexicon.analyses[spelling]):
                context_count = CONTEXTS_PER_FORM * (2 if ranks[lemma] < VERB_COUNT / 4 else 1)
                for words, original in rng.choices(contexts, k=context_count):
                    verb = replace(
                        original, text=spelling if original.text.islower() else spelling.capitalize(), lemma=lemma
                    )
                    yield AnnotatedSentence(
                        [verb if word is original else replace(word, lemma="") for word in words], []
                    )
