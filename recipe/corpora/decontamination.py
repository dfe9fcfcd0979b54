"""Removal of evaluation sentences from training data."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import ujson

from gaptools.errors import GapToolsError
from gaptools.text.normalization import strip_accents
from gaptools.text.sentence_splitter import find_sentence_spans
from gaptools.text.tokenizer import normalize_typography

MIN_KEY_LENGTH = 12  # a shorter sentence, such as "Merci !", occurs in every corpus


def get_sentence_key(text: str) -> str:
    """Return the letters of `text` in lower case and without accents, so that typographic variants compare equal."""
    return "".join(filter(str.isalpha, strip_accents(normalize_typography(text)).lower()))


def load_evaluation_keys(directory: Path) -> frozenset[str]:
    """Return the key of each line and sentence of the evaluation data in `directory`.

    The data is the records of *.jsonl files, with their exemplars, and the lines of *.txt.gz files. Raises
    `GapToolsError` if there is none, because training would then silently include the evaluation sentences.
    """
    keys: set[str] = set()
    for text in _iter_evaluation_texts(directory):
        keys.update(map(get_sentence_key, text.splitlines()))
        keys.update(get_sentence_key(text[start:end]) for start, end in find_sentence_spans(text, None))
    keys.discard("")
    if not keys:
        raise GapToolsError(
            f"no evaluation data in {directory}: expected *.jsonl records or *.txt.gz lines to exclude from training"
        )
    return frozenset(keys)


def _iter_evaluation_texts(directory: Path) -> Iterator[str]:
    for path in directory.rglob("*.jsonl"):
        for record in map(ujson.loads, filter(bytes.strip, path.read_bytes().splitlines())):
            yield from (
                part["text"] for part in (record, record.get("exemplar")) if isinstance(part, dict) and "text" in part
            )
    for path in directory.rglob("*.txt.gz"):
        yield from gzip.decompress(path.read_bytes()).decode().splitlines()


def is_contaminated(text: str, lang: str, evaluation_keys: frozenset[str]) -> bool:
    """Return whether `text`, or a sentence of it with at least `MIN_KEY_LENGTH` letters, is in `evaluation_keys`."""
    if get_sentence_key(text) in evaluation_keys:
        return True
    keys = (get_sentence_key(text[start:end]) for start, end in find_sentence_spans(text, lang))
    return any(len(key) >= MIN_KEY_LENGTH and key in evaluation_keys for key in keys)
