"""Measure the lemmas of the shipped tagger against those of the held-out treebank sentences in DATA_DIRECTORY."""

from collections import Counter, defaultdict
from pathlib import Path

import click

from benchmarks.treebanks import load_held_out_sentences
from gaptools.models.base import Sentence
from gaptools.models.registry import load_model
from gaptools.models.tagger import TaggedText, Tagger
from gaptools.text.tokenizer import find_token_spans
from recipe.corpora.schema import UNKNOWN, Word
from recipe.grammar.config import LANGUAGES


def classify_word(word: Word) -> str | None:
    """Return the table row that the treebank's `word` counts toward, or None if it is not scored."""
    if word.lemma == UNKNOWN:
        return None
    if word.pos == "VERB":
        return "verbs"
    return "inflected nouns and adjectives" if word.pos in ("NOUN", "ADJ") and word.lemma != word.lower else None


@click.command(help=__doc__)
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data_directory: Path) -> None:
    model = load_model()
    tagger = Tagger(model.grammar_directory, model.grammar_model.vocabulary)
    for lang in LANGUAGES:
        gold_sentences = load_held_out_sentences(data_directory, lang)
        sentences = [Sentence(gold.text, find_token_spans(gold.text), lang) for gold in gold_sentences]
        text = TaggedText(tagger, model.grammar_model.encode(sentences), sentences)
        counts_by_class: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for index, gold in enumerate(gold_sentences):
            [predicted_words] = text.get_words([(index, 0, len(gold.words) - 1)])
            for expected, actual in zip(gold.words, predicted_words, strict=True):
                if word_class := classify_word(expected):
                    outcome = "correct" if actual.lemma == expected.lemma else "incorrect" if actual.lemma else "none"
                    counts_by_class[word_class][outcome] += 1
        for word_class, counts in sorted(counts_by_class.items()):
            correct, incorrect = (100 * counts[outcome] / counts.total() for outcome in ("correct", "incorrect"))
            click.echo(f"{lang}, {counts.total()} {word_class}: correct {correct:.1f}, incorrect {incorrect:.1f}")


if __name__ == "__main__":
    main()
