"""The rules and settings of a language. Each package of `recipe.grammar` exports them as `CONFIG`.

A topic is a pattern over span labels. A pattern is a list of alternatives joined by " + ". An alternative is a list of
clauses joined by spaces, and a span must match all of them:

    key=a|b     the span has one of these values
    key=?a|b    the span has the single value that is sampled from these
    key=~a|b|c  the span has one of 2 to 4 values that are sampled from these
    key=*2-4    the span has one of 2 to 4 values, sampled from the spans that match the preceding clauses
    !key=a      does not filter spans, but the exemplar must contain a span with this label

The exemplar covers each alternative, and each value of the alternative's last clause that has several values.
"""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from recipe.grammar.lemmatization import LemmaRules
from recipe.grammar.lexicon import VerbLexicon
from recipe.grammar.spans import LabeledSpan, label_common_spans
from recipe.grammar.tree import DependencyTree

LANGUAGES = tuple(module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.ispkg)
"""The language codes, in alphabetical order: the names of the packages in this directory."""

# These include topics that no course teaches, so that the matcher learns to compare spans and not to classify them.
COMMON_TOPICS = {
    "pos=?ADJ|ADP|ADV|DET|NOUN|PRON|VERB|NUM|CCONJ|SCONJ": 3,
    "pos=?DET|PRON kind=*1-2": 2,
    "pos=?ADJ|NOUN|DET|PRON number=*1": 1,
    "pos=?ADJ|NOUN|DET gender=*1": 0.5,
    "pos=?NOUN|PRON|ADJ|VERB relation=*1": 0.5,
    "pos=VERB form=*1-2": 1,
    "pos=VERB form=*1 person=*1": 0.5,
    "pos=?ADP|DET|PRON|SCONJ|ADV word=*1-4": 4,
    "pos=?DET|PRON kind=*1 word=*2-3": 1.5,
    "word=*1-3": 1.5,
    "pos=VERB lemma=*1-3": 3,
    "pos=?ADJ|NOUN|DET lemma=*1-2": 1,
    "pair=*1": 0.5,
    "pair=determiner_and_noun kind_inside=*1": 0.3,
    "topic=*1": 2,
    "topic=*1 word=*2-3": 1,
}


@dataclass(frozen=True, kw_only=True)
class CorpusSettings:
    """How much of a language's data each stage uses."""

    teacher_tree_count: int
    """The number of treebank sentences that the teacher is trained on."""
    teacher_repeat_count: int = 1
    """How many times each of those sentences occurs in an epoch."""
    pseudo_labeled_tree_count: int
    """The number of treebank sentences that the teacher labels. They are longer than the corpus sentences."""
    pseudo_labeled_sentence_count: int
    """The number of corpus sentences that the teacher labels."""
    episode_weight: float
    """The language's sampling weight among the matcher's episodes."""
    rare_construction_patterns: str
    """Regular expressions for constructions to oversample, separated by unescaped whitespace. They may over-match."""


@dataclass(frozen=True, kw_only=True)
class LanguageConfig:
    """Everything in the recipe that depends on the language."""

    build_lexicon: Callable[[Path, dict[str, float]], VerbLexicon]
    """Builds the verb lexicon from the data directory and the count of each verb lemma that the teacher predicted."""
    correct_labels: Callable[[DependencyTree, VerbLexicon], None]
    """Corrects the teacher's word labels in place."""
    labelers: tuple[Callable[[DependencyTree], Iterable[LabeledSpan]], ...]
    """Each yields spans that an exercise might gap. `tense` and `topic` values are shown to users."""
    topics: dict[str, float]
    """Topic patterns and their sampling weights, which sum to about 100."""
    held_out_labels: tuple[str, ...] = ()
    """Labels excluded from training, to measure generalization to unseen topics."""
    non_substitutable_verbs: frozenset[str]
    """Lemmas that the rules depend on. Verb substitution neither removes nor inserts them."""
    locative_prepositions: frozenset[str]
    """The prepositions that mean "in" before a place name."""
    directional_prepositions: frozenset[str] = frozenset()
    """Other prepositions that identify the next proper noun as a place name."""
    always_capitalized_words: frozenset[str] = frozenset()
    """Words other than proper nouns that augmentation must not convert to lower case."""
    lemma_rules: LemmaRules
    corpus: CorpusSettings

    def label_spans(self, tree: DependencyTree) -> Iterator[LabeledSpan]:
        """Yield the language-independent and language-specific spans of `tree`. A word range may occur repeatedly."""
        yield from label_common_spans(tree, self.locative_prepositions)
        for labeler in self.labelers:
            yield from labeler(tree)


def load_language_config(lang: str) -> LanguageConfig:
    """Import the package of the language code `lang`, and return its configuration."""
    config: LanguageConfig = import_module(f"recipe.grammar.{lang}").CONFIG
    return config
