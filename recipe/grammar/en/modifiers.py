"""English adjectives and adverbs, with comparison and degree constructions."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.spans import LabeledSpan, make_span
from recipe.grammar.tree import NULL_WORD, DependencyTree, to_word_set

_NON_QUALIFYING_ADJECTIVES = to_word_set(
    "many much few little other own same such several last next first enough more most less least"
)
_NON_MANNER_ADVERBS = to_word_set(
    "only really usually probably actually finally recently early hardly nearly lately rarely normally certainly "
    "definitely especially exactly apparently generally eventually currently possibly absolutely"
)
_EMOTION_STEMS = to_word_set(
    "amaz amus annoy astonish bor confus depress disappoint disgust embarrass excit exhaust fascinat frighten "
    "frustrat horrify interest irritat relax satisfy shock surpris terrify thrill tir worry terrifi worri satisfi"
)
_DEGREE_MODIFIERS = to_word_set("much far even slightly lot bit little any no")


def label_modifiers(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the adjectives, adverbs and degree constructions of `tree`."""
    for word in tree.words:
        if word.pos in ("ADJ", "ADV"):
            yield from _label_adjective_or_adverb(tree, word)
            yield from _label_comparison(tree, word)
        if word.lower in ("as", "so", "such", "too", "enough", "like"):
            yield from _label_degree_construction(tree, word)


def _label_adjective_or_adverb(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    if word.degree or word.lower in _NON_QUALIFYING_ADJECTIVES:
        return
    if word.pos == "ADJ":
        yield make_span(word, topic="adjectives", place="attributive" if word.relation == "amod" else "predicative")
        if word.lower.endswith(("ed", "ing")) and word.lower.removesuffix("ed").removesuffix("ing") in _EMOTION_STEMS:
            yield make_span(word, topic="adjectives_in_-ed_and_-ing")
        if word.relation == tree.get_next(word).relation == "amod" and tree.get_previous(word).relation != "amod":
            yield make_span(word, tree.get_head(word), topic="order_of_adjectives")
    elif (word.lower.endswith("ly") and word.lower not in _NON_MANNER_ADVERBS) or (
        word.lower in ("well", "hard", "fast", "late") and tree.get_previous(word).lower != "as"
    ):
        yield make_span(word, topic="adverbs_of_manner")


def _label_comparison(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    is_analytic = word.lower in ("more", "less", "most", "least")
    last = following if is_analytic and following.pos in ("ADJ", "ADV") and word.pos == "ADV" else word
    if previous.lower in ("at", "had", "'d") and word.lower in ("least", "most", "better"):
        return
    if word.lower in ("more", "less", "better", "worse") or (word.degree == "Cmp" and word.lower.endswith("er")):
        if previous.lower in ("no", "any") and word.lower in ("longer", "more"):
            return
        than = tree.get_next(last) if tree.get_next(last).lower == "than" else last
        degree_start = previous if previous.lower in _DEGREE_MODIFIERS else word
        degree_start = (
            tree.get_previous(degree_start)
            if tree.get_previous(degree_start).lower == "a" and degree_start is previous
            else degree_start
        )
        features = ["than" * (than is not last), "degree" * (degree_start is not word)]
        boundaries = {
            "quality": (word, last),
            "whole": (word, than),
            "graded": (degree_start, last),
            "graded_whole": (degree_start, than),
        }
        for variant, (start, end) in boundaries.items():
            yield make_span(start, end, topic="comparatives", cut=variant, shows=features)
        if following.lower == "and" and tree.get_next(following).lower == word.lower:
            yield make_span(word, tree.get_next(following), topic="double_comparatives")
        elif (
            previous.lower == "the"
            and tree.get_previous(previous).pos in ("", "PUNCT")
            and tree.get_next(last).pos != "NOUN"
        ):
            yield make_span(previous, last, topic="double_comparatives")
    elif word.degree == "Sup" and (last is not word or not is_analytic or previous.lower == "the"):
        yield make_span(word, last, topic="superlatives", cut="quality")
        yield make_span(previous if previous.lower == "the" else word, last, topic="superlatives", cut="whole")
        if last.relation == "amod" and tree.get_head(last) is tree.get_next(last):
            yield make_span(
                previous if previous.lower == "the" else word, tree.get_next(last), topic="superlatives", cut="noun"
            )


def _label_degree_construction(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    previous, following = tree.get_previous(word), tree.get_next(word)
    modifier = following if following.pos in ("ADJ", "ADV") else NULL_WORD
    if word.lower in ("as", "like"):
        second = next(
            (other for other in tree.words[word.index + 2 : word.index + 4] if other.lower == "as"), NULL_WORD
        )
        if word.lower == "as" and modifier is not NULL_WORD and second is not NULL_WORD:
            if modifier.lower not in ("soon", "long", "well", "far") or tree.get_next(second).lower == "possible":
                yield make_span(word, second, topic="comparisons_with_as", cut="whole")
                yield from (make_span(marker, topic="comparisons_with_as", cut="marker") for marker in (word, second))
        elif word.pos in ("ADP", "SCONJ"):
            yield make_span(word, topic="like_and_as")
            if previous.lower == "same":
                yield make_span(tree.get_previous(previous), word, topic="comparisons_with_as", cut="whole")
    elif word.lower == "such" and following.lower != "as":
        yield make_span(word, topic="so_and_such", cut="word")
        yield make_span(word, following if following.lower in ("a", "an") else word, topic="so_and_such", cut="marker")
        yield make_span(word, tree.get_head(word), topic="so_and_such", cut="quality")
    elif word.lower == "so" and modifier is not NULL_WORD and word.pos == "ADV" and modifier.lower != "far":
        yield make_span(word, topic="so_and_such", cut=["word", "marker"])
        yield make_span(word, modifier, topic="so_and_such", cut="quality")
    elif word.lower == "too" and modifier is not NULL_WORD:
        yield make_span(word, topic="too_and_enough", cut="word")
        yield make_span(word, modifier, topic="too_and_enough", cut="quality")
    elif word.lower == "enough":
        yield make_span(word, topic="too_and_enough", cut="word")
        if following.pos == "NOUN":
            yield make_span(word, following, topic="too_and_enough", cut="quality")
        elif previous.pos in ("ADJ", "ADV"):
            yield make_span(previous, word, topic="too_and_enough", cut="quality")
