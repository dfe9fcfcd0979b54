"""The worksheet terms of all supported languages, pooled into one set of patterns."""

import re
from dataclasses import fields
from importlib.util import find_spec
from typing import Any, cast

from gaptools.lang import SUPPORTED_LANGUAGES, import_rules
from gaptools.lang.worksheet_terms import WorksheetTerms


def _pool_terms() -> WorksheetTerms:
    """Return terms whose every field is a non-capturing group over that field in all languages that define terms."""
    codes = (code for code in SUPPORTED_LANGUAGES if find_spec(f"gaptools.lang.{code}.worksheet_terms"))
    languages = [import_rules(code, "worksheet_terms").WORKSHEET_TERMS for code in codes]
    patterns = {field.name: [getattr(terms, field.name) for terms in languages] for field in fields(WorksheetTerms)}
    return WorksheetTerms(**{name: f"(?:{'|'.join(filter(None, values))})" for name, values in patterns.items()})


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def compile_lazily(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Return `re.compile(pattern, flags)`, deferred until first use: most runs need few of the worksheet patterns."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))


TERMS = _pool_terms()
