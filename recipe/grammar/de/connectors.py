"""German conjunctions, question words, negation and adverbs."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.spans import LabeledSpan, PhraseMatcher, make_span
from recipe.grammar.tree import DependencyTree, to_word_set

_PHRASES = PhraseMatcher(
    {
        "connecting_adverbs": "deshalb, deswegen, darum, daher, trotzdem, dennoch, außerdem, sonst, allerdings, "
        "jedoch, folglich, stattdessen, also, zum beispiel",
        "adverbs_of_order": "zuerst, zunächst, dann, danach, anschließend, schließlich, zuletzt, zum schluss",
        "adverbs_of_frequency": "immer, oft, manchmal, selten, nie, niemals, meistens, häufig, ab und zu, täglich",
        "adverbs_of_time": "gestern, heute, morgen, vorgestern, übermorgen, jetzt, bald, damals, früher, später, "
        "sofort, neulich, morgens, abends",
        "adverbs_of_place": "hier, dort, oben, unten, links, rechts, draußen, drinnen, vorne, hinten, überall, "
        "dorthin, hierher, geradeaus",
        "negation_words": "nicht, nie, niemals, nichts, niemand, niemanden, niemandem, nirgends, nirgendwo, "
        "noch nie, noch nicht, nicht mehr, nie mehr, nie wieder",
    }
)
_SUBORDINATORS = {
    **dict.fromkeys(to_word_set("als wenn bevor nachdem während seit seitdem bis sobald solange ehe"), "time"),
    **dict.fromkeys(("weil", "da"), "cause"),
    **dict.fromkeys(("obwohl", "obgleich"), "contrast"),
    **dict.fromkeys(("dass", "ob"), "content"),
    **dict.fromkeys(("damit", "sodass", "indem", "falls"), "other"),
}
_UNAMBIGUOUS_SUBORDINATORS = to_word_set("wenn bevor nachdem sobald weil obwohl obgleich dass ob sodass indem falls")
_QUESTION_WORDS = to_word_set(
    "wer wen wem wessen was wo wohin woher wann warum wieso weshalb wie welcher welche welches welchen welchem "
    "worauf woran womit wofür worüber wovon wozu worum wovor wonach woraus"
)
_MEASURE_WORDS = to_word_set("viel viele lange oft alt spät weit")
_CORRELATIVES = {
    "entweder": ("oder",),
    "weder": ("noch",),
    "sowohl": ("als", "wie"),
    "zwar": ("aber", "doch"),
    "je": ("desto", "umso"),
    "einerseits": ("andererseits",),
    "nur": ("sondern",),
}
_MODAL_PARTICLES = to_word_set("denn doch ja mal wohl eben halt eigentlich bloß")


def label_connectors(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the connectors, question words, particles and adverbs of `tree`."""
    yield from _PHRASES.label_phrases(tree)
    for word in tree.words:
        lower = word.lower
        if lower in _UNAMBIGUOUS_SUBORDINATORS or (
            lower in _SUBORDINATORS and word.pos == "SCONJ" and _is_clause_initial(tree, word)
        ):
            yield make_span(word, topic="subordinating_conjunctions", meaning=_SUBORDINATORS[lower])
        elif lower in ("und", "oder", "aber", "sondern") or (lower == "denn" and _is_clause_initial(tree, word)):
            yield make_span(word, topic="coordinating_conjunctions")
        elif lower in _MODAL_PARTICLES and word.pos in ("ADV", "PART") and not _is_clause_initial(tree, word):
            yield make_span(word, topic="modal_particles")
        elif lower in ("als", "wie") and _is_comparison_particle(tree, word):
            yield make_span(word, topic="als_and_wie")
        elif lower in _QUESTION_WORDS:
            yield from _label_question_word(tree, word)
        elif lower in ("um", "ohne", "statt", "anstatt") and word.relation == "mark":
            yield from _label_infinitive_clause(tree, word)
        if lower in _CORRELATIVES:
            yield from _label_correlative(tree, word)


def _is_clause_initial(tree: DependencyTree, word: Word) -> bool:
    return tree.get_previous(word).pos in ("", "PUNCT", "CCONJ")


def _is_comparison_particle(tree: DependencyTree, word: Word) -> bool:
    window = tree.words[max(0, word.index - 5) : word.index]
    if word.lower == "wie":
        return any(other.lower in ("so", "genauso", "ebenso") for other in window)
    return any(other.degree == "Cmp" or other.lower in ("mehr", "lieber", "anders", "weniger") for other in window)


def _label_question_word(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    first = previous if previous.pos == "ADP" and previous.relation != "compound:prt" else word
    if not _is_clause_initial(tree, first):
        return
    last = following if word.lower == "wie" and following.lower in _MEASURE_WORDS else word
    final_mark = tree.find_next_mark(word)
    is_embedded = tree.get_previous(first).lower == "," and not tree.get_next(last).form
    antecedent = tree.get_word(first.index - 2)
    if (
        is_embedded
        and word.lower in ("was", "wo")
        and (
            antecedent.lower in ("alles", "das", "etwas", "nichts", "dort", "da") or antecedent.pos in ("NOUN", "PROPN")
        )
    ):
        yield make_span(word, topic="relative_was_and_wo")
    elif is_embedded and word.lower.startswith("welch") and following.pos not in ("NOUN", "ADJ"):
        return  # a relative pronoun
    elif is_embedded or final_mark == "?":
        topic = "indirect_questions" if is_embedded else "question_words"
        yield make_span(word, topic=topic, style="word")
        yield make_span(first, last, topic=topic, style="whole")
    elif word.lower == "wer" and not following.form:
        yield make_span(word, topic="relative_was_and_wo")


def _label_infinitive_clause(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    yield make_span(word, topic="infinitive_clauses", style=["word", "apart"])
    zu = next(
        (
            other
            for other in tree.words[word.index :]
            if other.lower == "zu" and tree.get_next(other).form == "infinitive"
        ),
        None,
    )
    if zu:
        yield make_span(zu, topic="infinitive_clauses", style="apart")


def _label_correlative(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    first = tree.get_previous(word) if word.lower == "nur" else word
    second = next((other for other in tree.words[word.index + 1 :] if other.lower in _CORRELATIVES[word.lower]), None)
    if second and (first is word or first.lower == "nicht"):
        following = tree.get_next(second)
        yield make_span(first, word, topic="two-part_connectors")
        yield make_span(second, following if following.lower == "auch" else second, topic="two-part_connectors")
