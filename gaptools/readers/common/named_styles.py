"""The named styles of a docx or odt file, with inheritance."""

from dataclasses import dataclass, field

from gaptools.readers.common.rich_text import Styles

_MAX_INHERITANCE_DEPTH = 50


@dataclass
class NamedStyles:
    """Styles that may be defined before or after their parents."""

    _definitions: dict[str, tuple[str, Styles]] = field(default_factory=dict)
    _resolved: dict[str, Styles] = field(default_factory=dict)

    def add(self, name: str, parent_name: str, styles: Styles) -> None:
        """Define the style `name`, which inherits from `parent_name` what `styles` does not set."""
        self._definitions[name] = parent_name, styles

    def list_ancestors(self, name: str) -> list[str]:
        """Return `name` and the names that it inherits from, nearest first."""
        names: list[str] = []
        while name in self._definitions and name not in names and len(names) < _MAX_INHERITANCE_DEPTH:
            names.append(name)
            name = self._definitions[name][0]
        return names

    def resolve(self, name: str) -> Styles:
        """Return what the style `name` sets or inherits. An undefined style sets nothing."""
        if name not in self._resolved:
            definitions = (self._definitions[ancestor][1] for ancestor in reversed(self.list_ancestors(name)))
            self._resolved[name] = {key: value for styles in definitions for key, value in styles.items()}
        return self._resolved[name]
