"""Runs the commands as users do: each in a process of its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
SCRIPTS = Path(sys.executable).parent


@dataclass
class Result:
    status: int
    data: bytes
    stderr: str

    @property
    def stdout(self):
        return self.data.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.data.splitlines()]


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def run(command, *arguments, stdin=b"", status=0, env=None, cwd=None):
    """Run a command on bytes, text or a list of records, and check its status unless that is None."""
    if isinstance(stdin, list):
        stdin = jsonl(stdin)
    done = subprocess.run(
        [SCRIPTS / command, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        cwd=cwd,
        check=False,
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode())
    assert "Traceback" not in result.stderr, result.stderr
    assert status is None or result.status == status, result.stderr
    return result


def exercise(marked, **fields):
    """A record from a text with plain [[gaps]], built without the product's own parser."""
    text, gaps = "", []
    for number, part in enumerate(marked.replace("]]", "[[").split("[[")):
        if number % 2:
            gaps.append({"start": len(text), "end": len(text) + len(part), "answer": part})
        text += part
    return {"text": text, "gaps": gaps, **fields}


def answers(record):
    return [gap["answer"] for gap in record["gaps"]]
