"""The suffix by which a file's name indicates its format, for inputs and outputs alike."""

from pathlib import PurePath


def get_suffix(name: str) -> str:
    """Return the lower-case extension of the file `name`, ignoring `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix
