"""The errors that a user can cause. Each message names the cause and, where there is one, the fix."""

from collections.abc import Callable


class GapToolsError(Exception):
    """The operation cannot continue."""


class InputError(GapToolsError):
    """One file, line or record is invalid, and the others can still be processed."""


class UsageError(GapToolsError):
    """The arguments are invalid, whatever the input."""


Notify = Callable[[str], None]
"""A callback that receives a warning or an error message, since the library never prints."""


def format_os_error(error: OSError) -> str:
    """Return the file name and the cause of `error`, without its errno."""
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
