"""Runs and times the installed commands in subprocesses."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

SCRIPTS_DIRECTORY = Path(sys.executable).parent
PEER_SCRIPT = Path(__file__).with_name("spacy_peer.py")


def run_command(command: str | Path, *arguments: str | Path, stdin: bytes = b"") -> bytes:
    """Return the stdout of `command`, which is an absolute path or a script of the current environment."""
    command_line = [SCRIPTS_DIRECTORY / command, *arguments]
    return subprocess.run(command_line, input=stdin, stdout=subprocess.PIPE, check=True).stdout


class Measurement(NamedTuple):
    seconds: float
    megabytes: float


class PipelineTimer:
    """Times shell pipelines in `work_directory`, by default `run_count` times each, and prints Markdown tables."""

    def __init__(self, work_directory: Path, run_count: int) -> None:
        self.work_directory, self.run_count = work_directory, run_count

    def measure(self, pipeline: str) -> Measurement:
        """Run `pipeline` once, and return its wall time and the peak memory of its largest process.

        GNU time measures the memory, because a direct child would inherit the peak of this process.
        """
        environment = os.environ | {"PATH": f"{SCRIPTS_DIRECTORY}{os.pathsep}{os.environ['PATH']}"}
        memory_path = self.work_directory / "peak-memory"
        command = ["time", "--format=%M", f"--output={memory_path}", "bash", "-o", "pipefail", "-c", pipeline]
        start_time = time.perf_counter()
        if subprocess.run(command, cwd=self.work_directory, env=environment, stdout=subprocess.DEVNULL).returncode:
            raise click.ClickException(f"the pipeline failed: {pipeline}")
        return Measurement(time.perf_counter() - start_time, int(memory_path.read_text()) / 1024)

    def print_row(
        self, label: str, pipeline: str, baseline: Measurement | None = None, run_count: int = 0
    ) -> Measurement:
        """Print and return the median time and the peak memory of `pipeline`, with its speedup over `baseline`."""
        runs = [self.measure(pipeline) for _ in range(run_count or self.run_count)]
        result = Measurement(median(run.seconds for run in runs), max(run.megabytes for run in runs))
        speedup = f"{baseline.seconds / result.seconds:.2f}" if baseline else ""
        click.echo(f"| {label} | {result.seconds:.3f} | {result.megabytes:.0f} | {speedup} |")
        return result

    def print_header(self, title: str) -> None:
        click.echo(f"\n| {title} | Seconds | MB | Speedup |\n|---|---|---|---|")
