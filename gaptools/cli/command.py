"""What every command has in common: its flags, its messages and its exit status."""

import functools
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from gaptools import __version__
from gaptools.errors import GapToolsError, UsageError, format_os_error

_EXTRA_BY_MODULE = {
    **dict.fromkeys(("torch", "huggingface_hub", "transformers", "safetensors", "filelock"), "torch"),
    **dict.fromkeys(("onnx", "onnxscript", "onnx_ir"), "torch"),
    **dict.fromkeys(("scipy", "matplotlib"), "study"),
    "tokenizers": "encoder",
}


class Messages:
    """Writes a command's messages to stderr, and records whether any input failed."""

    def __init__(self, name: str, quiet: bool) -> None:
        self.name = name
        self.quiet = quiet
        self.failed = False
        self.has_missing_input = False

    def note(self, message: str) -> None:
        """Write a warning, unless `--quiet` was given."""
        if not self.quiet:
            self._print(message)

    def fail(self, message: str) -> None:
        """Report input that could not be processed. The command continues, and exits with status 1."""
        self.failed = True
        self._print(message)

    def report_missing_input(self, message: str) -> None:
        """Report that a whole named input could not be read, so that the result must not replace an existing file."""
        self.has_missing_input = True
        self.fail(message)

    def _print(self, message: str) -> None:
        with suppress(OSError):  # the exit status still reports the failure
            print(f"{self.name}: {message}", file=sys.stderr)


class Command(click.Command):
    """A command whose help ends with examples, and which reports every expected error in one line."""

    examples: tuple[str, ...] = ()

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  {example}\n")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse `args` under the error handling too, since eager options such as --help write output."""
        _replace_closed_streams()
        with _handle_errors(self.name or ""):
            return super().parse_args(ctx, args)


def define_command(name: str, *examples: str) -> Callable[[Callable[..., None]], Command]:
    """Return a decorator that makes the command `name` of a function that takes `Messages` and click parameters.

    `examples` are the command lines that end its help.
    """

    def decorate(function: Callable[..., None]) -> Command:
        @functools.wraps(function)
        def run(quiet: bool, **parameters: Any) -> None:
            messages = click.get_current_context().obj = Messages(name, quiet)
            signal.signal(signal.SIGTERM, _raise_terminated)
            gc.set_threshold(100_000)  # imports and records allocate many objects, and few reference cycles
            with _handle_errors(name):
                function(messages, **parameters)
                sys.stdout.flush()
            sys.exit(1 if messages.failed else 0)

        command = click.command(name, cls=Command, context_settings={"help_option_names": ["-h", "--help"]})(run)
        click.option("-q", "--quiet", is_flag=True, help="Print errors only.")(command)
        click.version_option(__version__, prog_name=name, message="%(prog)s (gaptools) %(version)s")(command)
        command.examples = examples
        return command

    return decorate


class _Terminated(BaseException):
    """SIGTERM as an exception, so that context managers remove their temporary files."""


def _raise_terminated(*_: object) -> None:
    raise _Terminated


def _exit_with_signal(signal_name: str) -> None:
    """Terminate by the signal `signal_name`, so that the shell and make see it. Windows lacks SIGPIPE."""
    if signal_number := getattr(signal, signal_name, None):
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)
    os._exit(1)


def _replace_closed_streams() -> None:
    """Python sets a closed standard stream to None. Make writes to stdout fail with EBADF, and discard stderr."""
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


@contextmanager
def _handle_errors(command_name: str) -> Iterator[None]:
    message = ""
    try:
        yield
    except UsageError as error:
        raise click.UsageError(str(error)) from None
    except GapToolsError as error:
        message = str(error)
    except BrokenPipeError:
        _exit_with_signal("SIGPIPE")
    except KeyboardInterrupt:
        _exit_with_signal("SIGINT")
    except _Terminated:
        _exit_with_signal("SIGTERM")
    except OSError as error:
        message = format_os_error(error)
    except ModuleNotFoundError as error:
        if not (extra := _EXTRA_BY_MODULE.get((error.name or "").partition(".")[0])):
            raise
        message = f'this needs the {extra} extra; in the gaptools directory, run: pip install ".[{extra}]"'
    if message:
        Messages(command_name, quiet=False).fail(message)
        _discard_unwritable_stdout()
        sys.exit(1)


def _discard_unwritable_stdout() -> None:
    """Keep Python from reporting a write error a second time when it flushes stdout on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
