"""The examples that ship with gaptools, such as "fr/imparfait"."""

from difflib import get_close_matches
from pathlib import Path

from gaptools.errors import UsageError

EXAMPLES_DIRECTORY = Path(__file__).parent.parent / "data" / "examples"


def list_builtin_examples() -> dict[str, Path]:
    """Return the path of each built-in example by its name."""
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(EXAMPLES_DIRECTORY.glob("*/*.txt"))}


def resolve_example_path(name: str) -> Path:
    """Return `name` as a path if that exists, or else the path of the built-in example `name`."""
    if Path(name).exists():
        return Path(name)
    examples = list_builtin_examples()
    if name not in examples:
        close = get_close_matches(name, examples, n=1)
        advice = f"did you mean {close[0]}?" if close else "gf-predict --list-examples shows those"
        raise UsageError(f"{name} is neither a file nor a built-in example; {advice}")
    return examples[name]
