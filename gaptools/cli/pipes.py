"""Finds out whether the next command of a pipeline is still there, and whether it has read its input."""

import os
import select
import stat
import sys

_POLL_INTERVAL_MS = 10


def check_stdout_reader(timeout_ms: int = 0) -> None:
    """Raise `BrokenPipeError` if stdout is a pipe whose reader exits within `timeout_ms`, or has already exited."""
    if is_stdout_pipe():
        poller = select.poll()
        poller.register(sys.stdout, select.POLLERR)
        if poller.poll(timeout_ms):
            raise BrokenPipeError


def wait_until_stdout_is_read() -> None:
    """Flush stdout and, if it is a pipe, block until it is empty. Raise `BrokenPipeError` if its reader exits first."""
    sys.stdout.flush()
    while is_stdout_pipe() and _has_unread_bytes():
        try:
            check_stdout_reader(_POLL_INTERVAL_MS)
        except BrokenPipeError:
            if _has_unread_bytes():
                raise


def is_stdout_pipe() -> bool:
    return os.name == "posix" and stat.S_ISFIFO(os.fstat(1).st_mode)


def _has_unread_bytes() -> bool:
    import fcntl
    import termios

    return any(fcntl.ioctl(sys.stdout, termios.FIONREAD, bytes(4)))
