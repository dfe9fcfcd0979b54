"""Annotated sentences as flat arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from gaptools.atomic_write import atomic_write
from gaptools.models.edit_rules import LemmaRule
from gaptools.models.word_features import Integers
from recipe.corpora.schema import TAG_IDS, TAGS, pack_lines, unpack_lines
from recipe.dataset.annotator import AnnotatedSentence
from recipe.grammar.config import load_language_config

INFLECTED_POS = ("VERB", "AUX", "NOUN", "ADJ")
NO_TAG = 255
SYNTHETIC_SUFFIX = "-synthetic"  # appended to the language code of sentences from the synthetic exercises
_get_tags = attrgetter(*TAGS)


@dataclass
class CategoricalColumn:
    """A column of strings, stored as indices (`codes`) into the list of distinct strings (`names`)."""

    codes: np.ndarray
    names: list[str]

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> CategoricalColumn:
        """Encode `strings`, assigning codes in order of first occurrence."""
        code_by_name: dict[str, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(code_by_name.__getitem__, strings), dtype=np.int32), list(code_by_name))

    @classmethod
    def concatenate(cls, columns: Sequence[CategoricalColumn]) -> CategoricalColumn:
        """Concatenate `columns` and merge their names."""
        merged = cls.from_strings(name for column in columns for name in column.names)
        recodings = np.split(merged.codes, np.cumsum([len(column.names) for column in columns]))
        return cls(np.concatenate([new[old.codes] for new, old in zip(recodings, columns, strict=False)]), merged.names)

    def count_codes(self) -> Integers:
        """Return the number of occurrences of each code."""
        return np.bincount(self.codes, minlength=len(self.names))


@dataclass
class Dataset:
    """Annotated sentences in columns. Words, spans and labels are concatenated in sentence order."""

    # For each sentence
    langs: CategoricalColumn
    lengths: np.ndarray
    span_counts: np.ndarray
    # For each word
    words: CategoricalColumn
    lemmas: CategoricalColumn
    rules: CategoricalColumn  # the tab-separated fields of a `LemmaRule`, or "" for a word with no lemma target
    tags: np.ndarray
    # For each span
    spans: np.ndarray  # the indices of its first and last word in its sentence
    label_counts: np.ndarray
    # For each label of each span, prefixed with the language: "fr/tense=imparfait"
    labels: CategoricalColumn

    @classmethod
    def from_sentences(cls, lang: str, annotated: Iterable[AnnotatedSentence]) -> Dataset:
        """Build a dataset from the `annotated` sentences of the language `lang`."""
        sentences = list(annotated)
        infixes = load_language_config(lang.removesuffix(SYNTHETIC_SUFFIX)).lemma_rules.infixes
        words = [word for sentence in sentences for word in sentence.words]
        spans = [span for sentence in sentences for span in sentence.spans]
        labels = CategoricalColumn.from_strings(label for span in spans for label in span.labels)
        tags = [
            [ids.get(value, NO_TAG) for ids, value in zip(TAG_IDS.values(), _get_tags(word), strict=True)]
            if word.pos
            else [NO_TAG] * len(TAGS)
            for word in words
        ]
        return cls(
            langs=CategoricalColumn.from_strings([lang] * len(sentences)),
            lengths=np.array([len(sentence.words) for sentence in sentences], dtype=np.int64),
            span_counts=np.array([len(sentence.spans) for sentence in sentences], dtype=np.int64),
            words=CategoricalColumn.from_strings(word.text for word in words),
            lemmas=CategoricalColumn.from_strings(word.lemma for word in words),
            rules=CategoricalColumn.from_strings(
                "\t".join(LemmaRule.from_lemma(word.text.lower(), word.lemma, infixes))
                if word.pos in INFLECTED_POS and word.lemma
                else ""
                for word in words
            ),
            tags=np.array(tags, dtype=np.uint8).reshape(-1, len(TAGS)),
            spans=np.array([span[:2] for span in spans], dtype=np.uint8).reshape(-1, 2),
            label_counts=np.array([len(span.labels) for span in spans], dtype=np.uint8),
            labels=CategoricalColumn(labels.codes, [f"{lang}/{label}" for label in labels.names]),
        )

    @classmethod
    def concatenate(cls, parts: Sequence[Dataset]) -> Dataset:
        """Concatenate `parts`, in order."""
        columns: list[list[Any]] = [[getattr(part, field.name) for part in parts] for field in fields(cls)]
        joined: list[Any] = [
            (CategoricalColumn if isinstance(column[0], CategoricalColumn) else np).concatenate(column)
            for column in columns
        ]
        return cls(*joined)

    def list_languages(self) -> list[str]:
        """Return the language codes of the pseudo-labeled sentences."""
        return [lang for lang in self.langs.names if not lang.endswith(SYNTHETIC_SUFFIX)]

    def save(self, path: Path) -> None:
        """Atomically write the dataset to the .npz file `path`."""
        arrays = {}
        for field in fields(self):
            column = getattr(self, field.name)
            if isinstance(column, CategoricalColumn):
                arrays[f"{field.name}.names"] = pack_lines(column.names)
            arrays[field.name] = getattr(column, "codes", column)
        with atomic_write(path) as stream:
            np.savez(stream, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Dataset:
        """Read the dataset that `save` wrote to `path`."""
        with np.load(path) as file:
            columns: list[Any] = [
                CategoricalColumn(file[name], unpack_lines(file[f"{name}.names"]))
                if f"{name}.names" in file
                else file[name]
                for name in (field.name for field in fields(cls))
            ]
        return cls(*columns)

    @cached_property
    def starts(self) -> Integers:
        """The index of each sentence's first word."""
        return compute_starts(self.lengths)

    @cached_property
    def span_starts(self) -> Integers:
        return compute_starts(self.span_counts)

    @cached_property
    def sentence_by_span(self) -> Integers:
        return np.repeat(np.arange(len(self.lengths)), self.span_counts)

    @cached_property
    def label_matrix(self) -> sparse.csr_array:
        """The boolean matrix of spans by labels."""
        rows = np.concatenate([[0], np.cumsum(self.label_counts, dtype=np.int32)]).astype(np.int32)
        present = np.ones(len(self.labels.codes), dtype=bool)
        return sparse.csr_array((present, self.labels.codes, rows), shape=(len(self.spans), len(self.labels.names)))


def split_label(name: str) -> tuple[str, str, str]:
    """Return the language, key and value of a label `name` such as "fr/tense=imparfait"."""
    lang, _, label = name.partition("/")
    key, _, value = label.partition("=")
    return lang, key, value


def compute_starts(lengths: Integers) -> Integers:
    """Return the start offsets of consecutive segments with `lengths`."""
    return np.cumsum(lengths) - lengths


def concatenate_ranges(starts: Integers, lengths: Integers) -> Integers:
    """Return the concatenation of the integer concatenate_ranges with `starts` and `lengths`."""
    return np.repeat(starts - compute_starts(lengths), lengths) + np.arange(int(lengths.sum()))
