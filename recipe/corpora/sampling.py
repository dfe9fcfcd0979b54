"""Selection of the sentences to pseudo-label: a uniform sample, rare constructions, and words not yet covered."""

import gzip
import random
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from gaptools.errors import GapToolsError
from recipe.corpora.synthetic_exercises import load_homograph_sentences
from recipe.grammar.config import load_language_config

RARE_CONSTRUCTION_SHARE = 0.4
NOVEL_WORD_SHARE = 0.25


def sample_sentences(directory: Path, lang: str, count: int) -> list[str]:
    """Return up to `count` sentences from the corpora of `lang` in `directory`, then its homograph sentences."""
    lines: list[str] = []
    for path in sorted(directory.glob(f"{lang}_*.txt.gz")):
        lines += gzip.decompress(path.read_bytes()).decode().splitlines()
    if not lines:
        raise GapToolsError(f"no sentences in {directory / f'{lang}_*.txt.gz'}")
    rng = random.Random(0)
    rng.shuffle(lines)
    selected = dict.fromkeys(lines[: int(count * (1 - RARE_CONSTRUCTION_SHARE - NOVEL_WORD_SHARE))])
    patterns = re.split(r"(?<!\\)\s+", load_language_config(lang).corpus.rare_construction_patterns.strip())
    for pattern in (re.compile(text, re.IGNORECASE) for text in patterns):
        matches = (line for line in lines if line not in selected and pattern.search(line.replace("’", "'")))
        selected |= dict.fromkeys(islice(matches, int(count * RARE_CONSTRUCTION_SHARE / len(patterns))))
    corpus_counts = Counter(word for line in lines for word in _find_lowercase_words(line))
    selected_counts = Counter(word for line in selected for word in _find_lowercase_words(line))
    for target_count in (1, 2, 4):
        for line in lines:
            words = _find_lowercase_words(line)
            has_novel_word = any(selected_counts[word] < target_count <= corpus_counts[word] / 3 for word in words)
            if has_novel_word and len(selected) < count and line not in selected:
                selected[line] = None
                selected_counts.update(words)
    selected |= dict.fromkeys(islice((line for line in lines if line not in selected), count - len(selected)))
    return rng.sample(list(selected), len(selected)) + load_homograph_sentences(lang)


def _find_lowercase_words(line: str) -> list[str]:
    return [word for word in re.findall(r"\w+", line) if word.islower()]
