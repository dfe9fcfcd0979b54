"""English nouns, determiners and pronouns."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.en.syntax import CONTRACTIONS, QUESTION_WORDS, find_phrase_start, is_possessive_marker
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set

_QUANTIFIERS = to_word_set(
    "some any no none much many few little fewer less several enough all both either neither each every most half "
    "lot lots plenty another other others whole"
)
_POSSESSIVE_DETERMINERS = to_word_set("my your his her its our their")
_POSSESSIVE_PRONOUNS = to_word_set("mine yours his hers ours theirs")
_MEASURE_WORDS = to_word_set("much many long often far old big tall high fast soon well")
_DAYS_AND_MONTHS = to_word_set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december"
)


def label_noun_phrases(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the nouns, determiners, pronouns and contractions of `tree`."""
    for word in tree.words:
        if word.pos in ("NOUN", "PROPN"):
            yield from _label_noun(tree, word)
        elif word.pos in ("PRON", "DET") and (topic := _classify_function_word(tree, word)):
            yield make_span(word, topic=topic)
        if word.lower in _QUANTIFIERS:
            yield from _label_quantifier(tree, word)
        elif word.lower in QUESTION_WORDS or word.lower == "that":
            yield from _label_wh_word(tree, word)
        elif word.lower in CONTRACTIONS and word.index:
            yield from _label_clitic(tree, word)
        elif word.fused == "negation":
            yield make_span(word, topic="contractions", written=word.lower)
        elif word.lower in ("one", "ones") and word.pos == "NOUN":
            yield make_span(word, topic="one_and_ones")
        elif word.lower == "own" and tree.get_previous(word).lower in _POSSESSIVE_DETERMINERS:
            yield make_span(tree.get_previous(word), word, topic="own")
        if word.lower in ("its", "your", "their", "there", "whose", "were", "his"):
            yield make_span(word, written=word.lower)


def _classify_function_word(tree: DependencyTree, word: Word) -> str:
    if word.lower in ("a", "an", "the"):
        return "" if word.lower == "a" and tree.get_next(word).lower in ("lot", "few", "bit") else "articles"
    if word.lower.endswith(("self", "selves")):
        return "reflexive_pronouns"
    if word.lower in ("this", "that", "these", "those"):
        return "" if word.kind == "Rel" else "demonstratives"
    if word.lower in _POSSESSIVE_DETERMINERS and (word.relation == "nmod:poss" or word.lower not in ("his", "her")):
        return "possessive_adjectives"
    if word.lower in _POSSESSIVE_PRONOUNS:
        return "possessive_pronouns"
    if word.lower in ("it", "you"):
        return "subject_pronouns" if word.relation.startswith(("nsubj", "expl")) else "object_pronouns"
    if word.lower in ("i", "he", "she", "we", "they"):
        return "subject_pronouns"
    return "object_pronouns" if word.lower in ("me", "him", "her", "us", "them") else ""


def _label_noun(tree: DependencyTree, noun: Word) -> Iterator[LabeledSpan]:
    if noun.lower in _DAYS_AND_MONTHS and noun.pos == "PROPN":
        yield make_span(noun, topic="days_and_months")
    if noun.relation in ("compound", "flat") or noun.lower in _QUANTIFIERS:
        return
    is_plural = noun.pos == "NOUN" and noun.number == "Plur"
    if is_plural:
        yield make_span(noun, topic="plurals", ending="s" if noun.lower == f"{noun.lemma}s" else "irregular")
    first = find_phrase_start(tree, noun)
    if first.lower in ("a", "an", "the"):
        determiner = "the" if first.lower == "the" else "a"
    elif first.lower in _POSSESSIVE_DETERMINERS:
        determiner = "possessive"
    elif first.lower in _QUANTIFIERS:
        determiner = first.lower
    elif first.pos in ("NOUN", "ADJ") and noun.pos == "NOUN" and not tree.get_children(noun, "det", "nmod:poss"):
        determiner = "zero"
    else:
        determiner = "name" if noun.lower in tree.place_names else "other"
    role = (
        "subject"
        if noun.relation.startswith("nsubj")
        else "governed"
        if tree.get_previous(first).pos == "ADP"
        else "object"
    )
    if noun.pos == "NOUN" or determiner != "other":
        yield make_span(first, noun, determiner=determiner, role=role, noun=noun.lemma if noun.pos == "NOUN" else "")
    if tree.get_previous(noun).relation == "compound" and tree.get_previous(noun).pos == noun.pos == "NOUN":
        yield make_span(tree.get_previous(noun), noun, topic="compound_nouns")


def _label_quantifier(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    if word.pos in ("INTJ", "VERB") or (word.lower == "no" and following.lower in ("one", "longer", ",")):
        return
    if word.lower in ("most", "less") and following.pos in ("ADJ", "ADV") and word.pos == "ADV":
        return
    if word.lower in ("little", "lot") and previous.lower != "a" and previous.pos in ("DET", "PRON", "ADJ", "NOUN"):
        return
    if word.lower == "little" and word.pos == "ADJ" and following.lemma in ("boy", "girl", "child", "dog", "house"):
        return
    if (word.lower, previous.lower) in (("other", "each"), ("another", "one"), ("all", "at"), ("all", "after")):
        return
    if word.lower == "neither" and following.form:
        return
    first = previous if previous.lower == "a" and word.lower in ("few", "little", "lot") else word
    name = f"a_{word.lower}" if first is previous else word.lower
    partitive_end = following if following.lower == "of" else word
    topic = "other_and_another" if "other" in name else "quantifiers"
    yield make_span(
        first,
        partitive_end if word.lower in ("lot", "lots", "plenty") else word,
        topic=topic,
        cut="word",
        quantifier=name,
    )
    yield make_span(first, partitive_end, topic=topic, cut="with_of", quantifier=name)
    noun = (
        tree.get_next(partitive_end)
        if tree.get_next(partitive_end).pos == "PRON" and partitive_end is not word
        else tree.get_head(word)
    )
    if noun.pos in ("NOUN", "PRON") and 0 < noun.index - word.index <= 3:
        yield make_span(first, noun, topic=topic, cut="with_noun", quantifier=name)
    if previous.lower in ("too", "so", "how"):
        yield make_span(previous, word, graded=f"{previous.lower}_{word.lower}")


def _label_wh_word(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    clause = tree.get_head(tree.get_head(word)) if word.lower == "whose" else tree.get_head(word)
    antecedent = tree.get_previous(previous) if previous.lower == "," or previous.pos == "ADP" else previous
    is_relative = word.kind == "Rel" or (clause.relation == "acl:relcl" and clause.index > word.index)
    is_determiner = word.lower == "that" and (word.pos == "DET" or word.relation == "det")
    if is_relative and antecedent is not NULL_WORD and word.lower != "how" and not is_determiner:
        yield make_span(word, topic="relative_pronouns", comma="yes" if previous.lower == "," else "no")
        if previous.pos == "ADP" and word.lower in ("which", "whom"):
            yield make_span(previous, word, topic="preposition_and_relative_pronoun")
        verb = next((other for other in tree.words[word.index : word.index + 5] if other.pos == "VERB"), NULL_WORD)
        if verb is clause:
            yield make_span(word, verb, topic="relative_clauses")
    elif word.lower != "that" and (word.lower != "when" or following.pos == "AUX"):
        question_type = (
            "directly" if tree.is_question() and previous.pos in ("", "PUNCT", "CCONJ", "ADP") else "indirectly"
        )
        has_measure_word = word.lower == "how" and following.lower in _MEASURE_WORDS
        has_category_noun = word.lower == "what" and following.lower in ("time", "kind", "colour", "color", "size")
        yield make_span(word, topic="question_words", cut="word", asked=question_type)
        yield make_span(
            word,
            following if has_measure_word or has_category_noun else word,
            topic="question_words",
            cut="whole",
            asked=question_type,
        )
        if has_measure_word:
            yield make_span(word, following, topic="questions_with_how")


def _label_clitic(tree: DependencyTree, clitic: Word) -> Iterator[LabeledSpan]:
    host = tree.get_previous(clitic)
    if not is_possessive_marker(clitic):
        yield make_span(host, clitic, topic="contractions", written=host.lower + clitic.lower)
        return
    yield make_span(host, clitic, topic="possessive_'s", cut="owner")
    yield make_span(clitic, topic="possessive_'s", cut="marker")
    if (possessed := tree.get_head(host)).index > clitic.index:
        yield make_span(find_phrase_start(tree, host), possessed, topic="possessive_'s", cut="whole")
