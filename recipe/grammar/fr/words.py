"""French determiners, prepositions, pronouns, modifiers and negation."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.fr.verbs import NEGATIVE_ADVERBS, find_reflexive_pronoun
from recipe.grammar.spans import LabeledSpan, PhraseMatcher, make_span
from recipe.grammar.tree import DependencyTree, classify_adjective_position, to_word_set

_PHRASES = PhraseMatcher(
    {
        "connectors_of_cause": "parce que, car, puisque, à cause de, grâce à, en raison de, étant donné que, en effet",
        "connectors_of_result": "donc, alors, c' est pourquoi, par conséquent, si bien que, de sorte que, du coup",
        "connectors_of_aim": "pour que, afin que, afin de, de peur que, de peur de, de façon à, de manière à",
        "connectors_of_contrast": "mais, pourtant, cependant, bien que, alors que, tandis que, même si, malgré, "
        "par contre, en revanche, quoique, néanmoins, toutefois, au lieu de, quand même, au contraire",
        "connectors_of_time": "quand, lorsque, dès que, pendant que, avant que, après que, depuis que, "
        "jusqu' à ce que, aussitôt que, tant que, avant de, une fois que",
        "connectors_of_order": "d' abord, puis, ensuite, enfin, finalement, tout d' abord, de plus, d' ailleurs",
        "connectors_of_condition": "à condition que, à condition de, à moins que, au cas où, pourvu que, sinon",
        "prepositions_of_position": "sur, sous, dans, devant, derrière, entre, chez, contre, à côté de, près de, "
        "loin de, en face de, au-dessus de, au-dessous de, au milieu de, autour de, au bord de, au fond de, "
        "à gauche de, à droite de, le long de, au bout de",
        "adverbs_of_frequency": "toujours, souvent, parfois, quelquefois, rarement, jamais, de temps en temps",
        "adverbs_of_time": "hier, demain, aujourd'hui, maintenant, bientôt, déjà, autrefois, tout à l' heure, "
        "tout de suite, la veille, le lendemain, tôt, tard, plus tard",
        "question_forms": "est - ce que, qu' est - ce que, qu' est - ce qui, qui est - ce qui, qui est - ce que",
        "presentatives": "c' est, ce sont, il est, elle est, ils sont, elles sont, il y a",
    },
    {
        "qu'": "que",
        "d'": "de",
        "du": "de",
        "des": "de",
        "au": "à",
        "aux": "à",
        "lorsqu'": "lorsque",
        "puisqu'": "puisque",
    },
)
_POSSESSIVE_PRONOUNS = to_word_set(
    "mien mienne miens miennes tien tienne tiens tiennes sien sienne siens siennes nôtre nôtres vôtre vôtres leur leurs"
)
_WORD_LISTS = {
    ("DET",): {
        "definite_articles": "le la l' les",
        "possessive_determiners": "mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs",
        "demonstrative_determiners": "ce cet cette ces",
    },
    ("PRON",): {
        "demonstrative_pronouns": "celui celle ceux celles",
        "y_and_en": "y en",
        "indefinites": "chacun chacune quelqu'un quelques-uns quelques-unes personne rien quiconque",
    },
    ("DET", "PRON", "ADJ"): {
        "quel": "quel quelle quels quelles",
        "indefinites": "chaque quelques plusieurs certains certaines aucun aucune tout toute tous toutes",
    },
}
_TOPICS_BY_WORD: dict[tuple[str, str], list[str]] = {}
for _classes, _lists in _WORD_LISTS.items():
    for _topic, _words in _lists.items():
        for _key in ((pos, word) for pos in _classes for word in _words.split()):
            _TOPICS_BY_WORD.setdefault(_key, []).append(_topic)

_LEQUEL = to_word_set("lequel laquelle lesquels lesquelles auquel auxquels auxquelles duquel desquels desquelles")
_OBJECT_PRONOUNS = to_word_set("me m' te t' se s' nous vous le la l' les lui leur moi toi")
_QUANTITY_ADVERBS = to_word_set("beaucoup peu trop assez tant autant combien tellement")
_TEMPORAL_NOUNS = to_word_set(
    "an année mois semaine jour heure minute seconde matin soir nuit midi minuit siècle temps moment été hiver "
    "printemps automne janvier février mars avril mai juin juillet août septembre octobre novembre décembre lundi "
    "mardi mercredi jeudi vendredi samedi dimanche demain hier longtemps vacance journée soirée après-midi"
)
_TRANSITIVE_VERBS = to_word_set("avoir manger boire prendre acheter vouloir faire mettre ajouter falloir vendre")
_DESTINATION_VERBS = to_word_set("aller habiter vivre venir partir arriver rentrer rester retourner")
_DE, _QUE, _NE = ("de", "d'"), ("que", "qu'"), ("ne", "n'")


def label_words(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of `tree` for every topic other than verbs."""
    yield from _PHRASES.label_phrases(tree)
    for word in tree.words:
        is_il_y_a = word.lower == "y" and "avoir" in (tree.get_next(word).lemma, tree.get_word(word.index + 2).lemma)
        if not is_il_y_a and (topics := _TOPICS_BY_WORD.get((word.pos, word.lower))):
            yield make_span(word, topic=topics)
        if word.pos in ("DET", "ADP"):
            yield from _label_article(tree, word)
        if word.pos == "ADP":
            yield from _label_preposition(tree, word)
        if word.pos in ("PRON", "ADV", "DET", "ADJ"):
            yield from _label_wh_word(tree, word)
        if word.pos == "PRON":
            yield from _label_pronoun(tree, word)
        if word.pos in ("ADV", "ADJ"):
            yield from _label_modifier(tree, word)
            yield from _label_comparison(tree, word)
        if word.lower in _NE:
            yield from _label_negation(tree, word)
        if word.lower in _POSSESSIVE_PRONOUNS and word.pos != "DET" and tree.get_previous(word).kind == "definite":
            yield make_span(tree.get_previous(word), word, topic="possessive_pronouns", style="with_article")
            yield make_span(word, topic="possessive_pronouns", style="bare")


def _label_article(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    following, noun = tree.get_next(word), tree.get_head(word)
    last = (
        following if word.lower in ("de", "à") and following.lower in ("la", "l'") and following.pos == "DET" else word
    )
    # After another preposition, or in a subject or an object, "du" is not the preposition "de".
    follows_preposition = any(other.index < word.index for other in tree.get_children(noun, "case"))
    follows_transitive_verb = (
        tree.get_previous(word).lemma in _TRANSITIVE_VERBS
        and bool(tree.get_previous(word).form)
        and word.lower not in ("à", "au", "aux")
    )
    is_article = noun.pos == "NOUN" and (
        word.pos == "DET" or follows_preposition or follows_transitive_verb or noun.relation in ("obj", "nsubj")
    )
    if word.lower in ("un", "une") or (word.lower == "des" and is_article):
        yield make_span(word, topic="indefinite_articles")
    elif is_article and (word.lower == "du" or (word.lower == "de" and last is not word)):
        yield make_span(word, last, topic="partitive_articles")
    elif word.lower in ("au", "aux", "du", "des") or last is not word:
        series = "à" if word.lower[0] in "aà" else "de"
        yield make_span(word, last, topic="contracted_articles", series=series)
    elif word.lower in _DE and noun.pos == "NOUN" and following.pos != "DET":
        if tree.get_previous(word).lower in _QUANTITY_ADVERBS:
            yield make_span(word, topic="de_after_a_quantity")
            yield make_span(tree.get_previous(word), word, topic="quantities")
        elif is_article:
            yield make_span(word, topic="de_for_an_article")
    if word.lower == "de" and last is not word and noun.lower in tree.place_names:
        yield make_span(word, topic="prepositions_before_place_names")


def _label_preposition(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    noun = tree.get_head(word)
    governor = tree.get_head(noun)
    if noun.form == "infinitive" and word.lower in ("à", *_DE):
        yield make_span(word, topic="prepositions_before_infinitives")
    elif word.lower in ("depuis", "pendant", "dès", "durant") or (
        noun.lemma in _TEMPORAL_NOUNS and word.lower not in _DE
    ):
        yield make_span(word, topic="prepositions_of_time")
    elif governor.lemma in _DESTINATION_VERBS:
        if word.lower in ("à", "au", "aux", "en", "chez", "dans", "de", "du", "d'", "sur", "vers"):
            yield make_span(word, topic="prepositions_of_destination")
    elif noun.relation == "obl:arg":
        yield make_span(word, topic="prepositions_after_verbs")


def _label_wh_word(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    is_cleft = previous.lower == "ce" and tree.get_previous(previous).lower == "-"
    is_relative = word.kind == "Rel" or word.lower == "dont"
    if word.lower in _LEQUEL:
        yield make_span(word, topic="lequel" if is_relative else ["lequel", "question_words"])
        if previous.pos == "ADP":
            yield make_span(previous, word, topic="preposition_and_lequel")
    elif is_relative and word.lower in ("qui", "dont", "où", *_QUE) and not is_cleft and previous.pos != "":
        yield make_span(word, topic="relative_pronouns")
        if previous.lower == "ce":
            yield make_span(previous, word, topic="ce_qui_and_ce_que")
    elif word.lower in ("pourquoi", "comment", "combien") or (word.kind in ("Int", "Rel") and tree.is_question()):
        if not is_cleft:
            yield make_span(word, topic="question_words")
    elif word.lower in ("quand", "où") and (following.lower == "est" or (word.index == 0 and tree.is_question())):
        yield make_span(word, topic="question_words")


def _label_pronoun(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    following = tree.get_next(word)
    if word.lower in ("celui", "celle", "ceux", "celles") and following.lower == "-":
        yield make_span(word, tree.get_next(following), topic="demonstrative_pronouns")
    is_clitic_cluster = (
        word.lower in (*_OBJECT_PRONOUNS, "y")
        and following.pos == "PRON"
        and following.lower in (*_OBJECT_PRONOUNS, "y", "en")
    )
    if is_clitic_cluster and not word.relation.startswith("nsubj") and tree.get_previous(word).pos != "ADP":
        yield make_span(word, following, topic="double_pronouns")
    if topic := _classify_personal_pronoun(tree, word):
        yield make_span(word, topic=topic)


def _classify_personal_pronoun(tree: DependencyTree, word: Word) -> str:
    is_enclitic = tree.get_previous(word).lower in ("-", "-t-")
    verb = (
        tree.get_word(word.index - 2)
        if is_enclitic
        else next((other for other in tree.words[word.index :] if other.form), word)
    )
    is_adjacent = is_enclitic or all(
        other.lower in (*_OBJECT_PRONOUNS, *_NE, "y", "en") for other in tree.get_words_between(word, verb)
    )
    is_stressed = tree.get_children(word, "case") or verb is word or not is_adjacent
    is_always_stressed = word.lower in ("eux", "soi") or (word.lower in ("moi", "toi") and not is_enclitic)
    if is_always_stressed or (is_stressed and word.lower in ("moi", "toi", "lui", "elle", "nous", "vous", "elles")):
        return "stressed_pronouns"
    if word.lower in ("je", "j'", "tu", "il", "elle", "on", "ils", "elles"):
        return "subject_pronouns"
    if word.lower not in _OBJECT_PRONOUNS:
        return ""
    if word.relation.startswith("nsubj"):
        return "subject_pronouns" if word.lower in ("nous", "vous") else ""
    if word.lower in ("se", "s'") or find_reflexive_pronoun(tree, verb) is word:
        return "reflexive_pronouns"
    if word.lower in ("le", "la", "l'", "les") or (word.relation == "obj" and word.lower not in ("lui", "leur")):
        return "direct_object_pronouns"
    return "indirect_object_pronouns"


def _label_modifier(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    if word.pos == "ADV" and word.lower.endswith("ment") and word.lower != "comment":
        yield make_span(word, topic="adverbs_in_-ment")
    if word.pos == "ADJ" and word.lemma not in ("tout", "quel", "autre", "même", "tel", "quelque"):
        yield make_span(word, topic="adjectives", place=classify_adjective_position(word))


def _label_comparison(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    is_irregular = word.lemma in ("meilleur", "mieux", "pire")
    if not is_irregular and word.lower not in ("plus", "moins", "aussi", "autant"):
        return
    earlier_words = [other.lower for other in tree.words[max(0, word.index - 5) : word.index]]
    if (
        word.lower == "plus"
        and any(ne in earlier_words for ne in _NE)
        and not {"pas", "rien", "jamais"} & {*earlier_words}
    ):
        return
    if previous.lower in ("au", "du", "de", "en", "non", "à") and not is_irregular:
        return
    modifier = (
        following if not is_irregular and following.pos in ("ADJ", "ADV") and following.lower not in _QUE else word
    )
    que = next((other for other in tree.words[word.index : word.index + 7] if other.lower in _QUE), None)
    if previous.pos == "DET":
        if previous.kind == "definite":
            yield make_span(previous, word, topic="superlatives", style="marker")
            yield make_span(previous, modifier, topic="superlatives", style=["quality", "whole"])
        yield make_span(word, topic="superlatives", style="word")
    elif que or is_irregular or (modifier is not word and word.lower != "aussi"):
        yield make_span(word, topic="comparatives", style=["word", "marker", "apart"])
        yield make_span(word, modifier, topic="comparatives", style="quality")
        yield make_span(word, que if que is tree.get_next(modifier) else modifier, topic="comparatives", style="whole")
        if que:
            yield make_span(que, topic="comparatives", style="apart")


def _label_negation(tree: DependencyTree, ne: Word) -> Iterator[LabeledSpan]:
    clause = tree.get_head(ne)
    negative_words = (*NEGATIVE_ADVERBS, "personne", "aucun", "aucune", "ni", "nulle")
    window = tree.words[max(0, ne.index - 3) : ne.index + 8]
    negators = [
        other
        for other in window
        if other.lower in negative_words and (other.pos != "NOUN" or tree.get_previous(other).pos != "DET")
    ]
    negators = [
        other
        for other in negators
        if other.index > ne.index or other.lower not in NEGATIVE_ADVERBS - {"rien", "jamais"}
    ]
    if len(negators) > 1 and negators[0].lower == "pas":
        negators = negators[:1]
    yield make_span(ne, topic="negation", style="apart")
    for negator in negators:
        if negator.lower != "plus" or tree.get_head(negator) is clause or negator is negators[0]:
            yield make_span(negator, topic="negation", style=["apart", "word"])
