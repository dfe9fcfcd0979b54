"""The options of gf-bundle."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from gaptools.errors import UsageError
from gaptools.records import get_language_code, parse_language_tag

Strategy = Literal["maximize", "random", "minimize"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
DEFAULT_SIZE = 4
MIN_SHORT_SIZE = 2


@dataclass(frozen=True, kw_only=True)
class BundleSettings:
    """The options under the names of their flags.

    Attributes:
        size: The number of sentences in a bundle. With None it is `DEFAULT_SIZE`, and a clear bundle may be as short
            as `MIN_SHORT_SIZE` if the base has no more sentences.
        min_size: If given, a bundle ends as soon as it is clear and has this many sentences.
        count: The number of bundles for each word.
        strategy: How each further sentence is selected.
        keep_ambiguous: Whether `maximize` also yields the bundles that are not clear.
        threshold: The minimum D of a clear bundle, or None for the calibrated thresholds.
        candidates: The number of sentences that the model scores for each word, or None for the model's default.
        max_words: The maximum number of words in a sentence.
        lang: The base's language, in place of the records' own.
        lm: A name on the Hugging Face Hub, a directory or an ARPA file, or None for the shipped model.
        one_piece: Whether to skip the search for rivals of several subwords or words.
        device: The device for a masked language model, or None for CUDA when it is available.
        cache: A directory, True for the user's cache directory, or False for no cache.
        seed: The seed of every random choice.
    """

    size: int | None = None
    min_size: int | None = None
    count: int = 1
    strategy: Strategy = "maximize"
    keep_ambiguous: bool = False
    threshold: float | None = None
    candidates: int | None = None
    max_words: int = 30
    lang: str | None = None
    lm: str | None = None
    one_piece: bool = False
    device: str | None = None
    cache: Path | bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        from gaptools.text.suitability import MIN_WORDS

        if self.strategy not in STRATEGIES:
            raise UsageError(f"strategy (--strategy) must be one of {', '.join(STRATEGIES)}, got {self.strategy!r}")
        for name in ("size", "min_size", "count", "candidates"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise UsageError(f"{name} (--{name.replace('_', '-')}) must be at least 1, got {value}")
        if (self.min_size or 0) > self.max_size:
            raise UsageError(f"min_size (--min-size) must be at most the size, {self.max_size}, got {self.min_size}")
        if self.max_words < MIN_WORDS:
            raise UsageError(f"max_words (--max-words) must be at least {MIN_WORDS} words, got {self.max_words}")
        if self.threshold is not None and math.isnan(self.threshold):
            raise UsageError("threshold (--threshold) must be a number, got nan")
        if self.lang:
            parse_language_tag(self.lang)

    @property
    def max_size(self) -> int:
        return self.size or DEFAULT_SIZE

    @property
    def required_size(self) -> int:
        """The number of sentences below which no bundle is built."""
        return self.min_size or self.size or MIN_SHORT_SIZE

    @property
    def language(self) -> str | None:
        """`lang` without its region, such as "en" for "en-GB"."""
        return get_language_code({"text": "", "lang": self.lang or ""})
