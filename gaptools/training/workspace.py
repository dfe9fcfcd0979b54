"""The directory next to the output, in which a run stores its checkpoint and stages the model."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import ujson

from gaptools.errors import GapToolsError
from gaptools.models.model_directory import MANIFEST_FILE

SUMMARY_FILE = "training.json"
_LOCK_FILE = "gf-train.lock"


class Workspace:
    """The workspace of the run that writes the model directory `output_directory`."""

    def __init__(self, output_directory: Path) -> None:
        self.output_directory = output_directory
        self.directory = output_directory.with_name(output_directory.name + ".checkpoint")
        self.checkpoint_path = self.directory / "state.safetensors"
        self.temporary_directory = self.directory / "scratch"  # deleted when a run starts or ends
        self._backup_directory = self.directory / "previous"

    def create_staging_directory(self) -> Path:
        staging_directory = self.temporary_directory / "model"
        staging_directory.mkdir()
        return staging_directory

    def publish(self, staging_directory: Path, summary: Mapping[str, object]) -> None:
        """Replace the old model with `staging_directory` plus `summary`. Files that the user added are preserved."""
        files = sorted({SUMMARY_FILE, *(path.name for path in staging_directory.iterdir())})
        text = ujson.dumps({**summary, "files": files}, indent=2, escape_forward_slashes=False)
        (staging_directory / SUMMARY_FILE).write_text(text + "\n", encoding="utf-8")
        for path in staging_directory.iterdir():
            flush_to_disk(path)
        _validate_output_directory(self.output_directory)  # hours may have passed since the first validation
        if self.output_directory.exists():
            replaced_names = [*files, *_list_model_files(self.output_directory)]
            shutil.copytree(
                self.output_directory,
                staging_directory,
                symlinks=True,
                ignore=lambda directory, _: replaced_names if Path(directory) == self.output_directory else [],
                dirs_exist_ok=True,
            )
            self.output_directory.rename(self._backup_directory)
        staging_directory.rename(self.output_directory)
        self.checkpoint_path.unlink(missing_ok=True)

    def clean_up(self) -> None:
        """Delete temporary files, and restore the old model if `publish` was interrupted between its two renames."""
        if self._backup_directory.exists() and not self.output_directory.exists():
            self._backup_directory.rename(self.output_directory)
        for temporary_path in (self._backup_directory, self.temporary_directory):
            shutil.rmtree(temporary_path, ignore_errors=True)


@contextmanager
def open_workspace(output_directory: Path) -> Iterator[Workspace]:
    """Lock `output_directory` for one run. The workspace is deleted afterwards unless it contains a checkpoint."""
    from filelock import FileLock, Timeout

    output_directory = output_directory.resolve()
    if os.path.ismount(output_directory) or output_directory == Path.cwd():
        raise GapToolsError(f"{output_directory} cannot be replaced as a whole; give --out a new directory inside it")
    _validate_output_directory(output_directory)
    workspace = Workspace(output_directory)
    workspace.directory.mkdir(parents=True, exist_ok=True)
    lock_path = workspace.directory / _LOCK_FILE  # also marks the directory as a workspace
    if not lock_path.exists() and any(workspace.directory.iterdir()):
        raise GapToolsError(
            f"{workspace.directory} is needed for checkpoints but contains other files; choose another --out"
        )
    lock = FileLock(lock_path, blocking=False, thread_local=False, preserve_lock_file=True)
    try:
        lock.acquire()
    except Timeout:
        raise GapToolsError(
            f"another gf-train is writing {output_directory}; wait for it, or choose another --out"
        ) from None
    try:
        workspace.clean_up()
        workspace.temporary_directory.mkdir()
        yield workspace
    finally:
        workspace.clean_up()
        lock.release()  # Windows cannot delete an open file
        if not workspace.checkpoint_path.exists():
            with suppress(OSError):  # the directory is kept if the user has added files to it
                lock_path.unlink()
                workspace.directory.rmdir()


def flush_to_disk(path: Path) -> None:
    """Call fsync on the file `path`."""
    with path.open("r+b") as stream:  # on Windows, fsync requires write access
        os.fsync(stream.fileno())


def _validate_output_directory(path: Path) -> None:
    if path.exists() and not (path / MANIFEST_FILE).is_file() and (not path.is_dir() or any(path.iterdir())):
        raise GapToolsError(f"{path} exists and is not a model; give --out a new or empty directory")


def _list_model_files(directory: Path) -> list[str]:
    try:
        return list(ujson.loads((directory / SUMMARY_FILE).read_bytes())["files"])
    except OSError, ValueError, KeyError, TypeError:
        return []  # without a file list, every file is treated as the user's
