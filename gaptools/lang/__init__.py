"""All that is particular to a language. Each subpackage is one language, and is named after its code."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from gaptools.lang.abbreviations import AbbreviationRules
    from gaptools.lang.grammar import Grammar
    from gaptools.lang.spelling import SpellingRules
    from gaptools.lang.suitability import SuitabilityRules
    from gaptools.lang.tokenization import TokenizationRules

_DIRECTORY = Path(__file__).parent
_MESSAGES_FILE = "messages.toml"
_FALLBACK_MESSAGE_LANGUAGE = "en"

SUPPORTED_LANGUAGES = tuple(sorted(path.parent.name for path in _DIRECTORY.glob(f"*/{_MESSAGES_FILE}")))


def import_rules(code: str, module_name: str) -> ModuleType:
    """Import the module `module_name` of the supported language `code`."""
    return import_module(f"{__name__}.{code}.{module_name}")


def split_words(words: str) -> frozenset[str]:
    """Return the set of the whitespace-separated `words`."""
    return frozenset(words.split())


@dataclass(frozen=True)
class Language:
    """The rules of one language, each imported on first use to keep start-up fast.

    The rules called NAME are the constant NAME in `lang/CODE/name.py`. Their type, and the language-neutral value that
    applies where `code` is None or the language has no such module, are in `lang/name.py`.
    """

    code: str | None

    @cached_property
    def abbreviations(self) -> AbbreviationRules:
        return cast("AbbreviationRules", self._load_rules("abbreviations"))

    @cached_property
    def tokenization(self) -> TokenizationRules:
        return cast("TokenizationRules", self._load_rules("tokenization"))

    @cached_property
    def spelling(self) -> SpellingRules:
        return cast("SpellingRules", self._load_rules("spelling"))

    @cached_property
    def grammar(self) -> Grammar:
        return cast("Grammar", self._load_rules("grammar"))

    @cached_property
    def suitability(self) -> SuitabilityRules:
        return cast("SuitabilityRules", self._load_rules("suitability"))

    @cached_property
    def messages(self) -> dict[str, str]:
        """The text that a sheet adds to an exercise, which is English for an unsupported language."""
        return tomllib.loads(
            (_DIRECTORY / (self.code or _FALLBACK_MESSAGE_LANGUAGE) / _MESSAGES_FILE).read_text("utf-8")
        )

    def _load_rules(self, name: str) -> Any:
        if self.code and (_DIRECTORY / self.code / f"{name}.py").exists():
            return getattr(import_rules(self.code, name), name.upper())
        return getattr(import_module(f"{__name__}.{name}"), name.upper())


@cache
def get_language(code: str | None) -> Language:
    """Return the language with the region-free `code`, or the neutral rules if it is None or unsupported."""
    return Language(code if code in SUPPORTED_LANGUAGES else None)


def get_candidate_languages(code: str | None) -> list[Language]:
    """Return the language `code` if it is supported, and otherwise every supported language."""
    return [get_language(candidate) for candidate in ([code] if code in SUPPORTED_LANGUAGES else SUPPORTED_LANGUAGES)]
