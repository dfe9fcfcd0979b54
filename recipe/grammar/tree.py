"""A labeled sentence as a dependency tree, and the syntactic queries that several languages share."""

from collections.abc import Container, Iterable

from recipe.corpora.schema import Word

NULL_WORD = Word(-1, "", "")
"""The result of a lookup that finds no word. Its labels are empty, so rules can test them without a None check."""
FINITE_FORMS = {"present", "imperfect", "past", "future", "conditional", "subjunctive", "past-subjunctive", "modal"}
CONJUGATED_FORMS = FINITE_FORMS | {"imperative"}

type WordRange = tuple[Word, Word]
"""The first and last word of a range, inclusive."""


def to_word_set(text: str) -> frozenset[str]:
    """Return the whitespace-separated words of `text`."""
    return frozenset(text.split())


def get_word_index(word: Word) -> int:
    """Return the index of `word` in its sentence, as a sort key."""
    return word.index


def group_contiguous_words(words: Iterable[Word]) -> list[WordRange]:
    """Return each maximal run of adjacent `words`, in sentence order."""
    runs: list[WordRange] = []
    for word in sorted(words, key=get_word_index):
        is_adjacent = bool(runs) and word.index <= runs[-1][1].index + 1
        runs.append((runs.pop()[0] if is_adjacent else word, word))
    return runs


class DependencyTree:
    """The `words` of a sentence, indexed by head. `place_names` are the corpus's toponyms, in lower case."""

    def __init__(self, words: list[Word], place_names: frozenset[str] = frozenset()) -> None:
        self.words = words
        self.place_names = place_names
        self._children: list[list[Word]] = [[] for _ in words]
        for word in words:
            if word.head != word.index and 0 <= word.head < len(words):
                self._children[word.head].append(word)

    def get_word(self, index: int) -> Word:
        """Return the word at `index`, or `NULL_WORD` if `index` is out of range."""
        return self.words[index] if 0 <= index < len(self.words) else NULL_WORD

    def get_previous(self, word: Word) -> Word:
        """Return the word before `word`, or `NULL_WORD`."""
        return self.get_word(word.index - 1)

    def get_next(self, word: Word) -> Word:
        """Return the word after `word`, or `NULL_WORD`."""
        return NULL_WORD if word is NULL_WORD else self.get_word(word.index + 1)

    def get_words_between(self, first: Word, last: Word) -> list[Word]:
        """Return the words after `first` and before `last`."""
        return self.words[first.index + 1 : last.index]

    def get_head(self, word: Word) -> Word:
        """Return the head of `word`, or `NULL_WORD` for the root."""
        return NULL_WORD if word.head == word.index else self.get_word(word.head)

    def get_children(self, word: Word, *relations: str) -> list[Word]:
        """Return the dependents of `word`, filtered by `relations` if given. "nsubj" also matches "nsubj:pass"."""
        children = [] if word is NULL_WORD else self._children[word.index]
        if not relations:
            return children
        return [child for child in children if child.relation in relations or child.relation.split(":")[0] in relations]

    def get_predicate(self, verb: Word) -> Word:
        """Return the head of the clause of `verb`: its head if it is an auxiliary or copula, else `verb`."""
        return self.get_head(verb) if verb.relation in ("aux", "aux:pass", "cop") else verb

    def get_first_conjunct(self, word: Word) -> Word:
        """Return the first conjunct of the coordination that contains `word`, or `word`."""
        return self.get_head(word) if word.relation == "conj" else word

    def find_next_mark(self, word: Word, marks: Container[str] = (".", "!", "?")) -> str:
        """Return the first of the punctuation `marks` at or after `word`, or ""."""
        return next((other.lower for other in self.words[word.index :] if other.lower in marks), "")

    def is_question(self) -> bool:
        """Return whether the sentence contains a question mark."""
        return any(word.lower == "?" for word in self.words)


def classify_conditional(tree: DependencyTree, clause: Word, subordinators: Container[str]) -> str:
    """Return "condition" if one of `subordinators` introduces `clause`, "consequence" if it has such a child, or ""."""

    def is_condition(head: Word) -> bool:
        return head.relation == "advcl" and any(word.lower in subordinators for word in tree.get_children(head, "mark"))

    if is_condition(clause):
        return "condition"
    return "consequence" if any(map(is_condition, tree.get_children(clause))) else ""


def classify_adjective_position(adjective: Word) -> str:
    """Return "predicative", or whether the attributive `adjective` is "before" or "after" its noun."""
    if adjective.relation != "amod":
        return "predicative"
    return "before" if adjective.head > adjective.index else "after"
