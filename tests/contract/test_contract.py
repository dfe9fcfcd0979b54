"""What every command promises, whatever its job."""

import os
import pty
import signal
import subprocess
import time

import pytest
from commands import ROOT, SCRIPTS, run
from contract.samples import ALL, COMMANDS, QUICK, start_command

NO_NETWORK = """import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(99))
"""
BAD_LINES = {
    "malformed": b'{"text": "Il',
    "not an object": b"[1, 2]",
    "wrong type": b'{"text": 3, "answer": []}',
    "gaps of the wrong type": b'{"text": "Il dort.", "gaps": [{"start": "3", "end": 7}]}',
    "offsets outside": b'{"text": "Il dort.", "gaps": [{"start": 3, "end": 70}]}',
    "answer disagrees": b'{"text": "Il dort.", "gaps": [{"start": 3, "end": 7, "answer": "mange"}]}',
    "half a surrogate pair": b'{"text": "Il \\ud83d dort."}',
}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_version_and_usage_error(name):
    assert f"gf-{name}" in run(f"gf-{name}", "-h").stdout.partition("Examples:")[2]
    assert run(f"gf-{name}", "--version").stdout.startswith(f"gf-{name} (gaptools) ")
    assert run(f"gf-{name}", "--no-such-option", status=2).data == b""


@pytest.mark.parametrize("name", COMMANDS)
def test_empty_input_gives_nothing(get_call, name):
    result = run(*get_call(name)[0], status=None)
    filters = ("clean", "split", "pairs", "predict", "grade")
    assert (result.data, result.status) == (b"", 0 if name in filters else 1)
    assert result.status == 0 or result.stderr.startswith(f"gf-{name}: ")


@pytest.mark.parametrize("name", QUICK)
def test_invalid_line_is_reported_and_skipped(get_call, name):
    arguments, valid_line = get_call(name)
    result = run(*arguments, "--quiet", stdin=valid_line + b"\n".join(BAD_LINES.values()), status=1)
    messages = result.stderr.splitlines()
    assert len(messages) == len(BAD_LINES), result.stderr
    assert all(f"line {number}:" in message for number, message in enumerate(messages, 2))
    assert result.data == run(*arguments, stdin=valid_line).data != b""


def test_train_names_each_bad_line(get_call):
    result = run(*get_call("train")[0], stdin=b"\n".join(BAD_LINES.values()), status=1)
    assert all(f"line {number}:" in result.stderr for number in range(1, len(BAD_LINES) + 1))


@pytest.mark.parametrize("name", ALL)
def test_no_locale_no_home_and_no_network_change_nothing(get_call, name, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    arguments, valid_line = get_call(name)
    bare = {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONPATH": str(tmp_path)}
    process = start_command(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=bare)
    written, messages = process.communicate(valid_line)
    assert process.returncode == 0, messages
    assert b'"epoch":1' in written if name == "train" else written == run(*arguments, stdin=valid_line).data


@pytest.mark.parametrize("is_damaged", [False, True])
@pytest.mark.parametrize("name", ["predict", "train"])
def test_a_missing_or_damaged_model_is_one_message(get_call, name, is_damaged, tmp_path):
    directory = tmp_path / "given"
    if is_damaged:
        directory.mkdir()
        for file in (ROOT / "gaptools" / "data" / "model").iterdir():
            (directory / file.name).write_text("{")
    arguments, valid_line = get_call(name)
    result = run(*arguments, "--quiet", "--model", directory, stdin=valid_line, status=None)
    assert result.status in (1, 2) and result.data == b""
    assert str(directory) in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", ALL)
def test_closed_pipe_terminates_silently(get_call, name):
    arguments, valid_line = get_call(name)
    process = start_command([*arguments, "--quiet"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.close()
    process.stdin.write(valid_line)
    process.stdin.close()
    assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")  # noqa: PTH110
@pytest.mark.parametrize("name", ALL)
def test_a_full_disk_is_one_message(get_call, name):
    arguments, valid_line = get_call(name)
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        process = start_command([*arguments, "--quiet"], stdin=subprocess.PIPE, stdout=full)
        assert process.communicate(valid_line)[1] == f"gf-{name}: No space left on device\n".encode()
    assert process.returncode == 1


@pytest.mark.parametrize("name", QUICK)
def test_a_failed_write_leaves_the_old_file(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    output = tmp_path / "out" / "result"
    output.parent.mkdir()
    output.write_text("{}")
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "-", SCRIPTS / arguments[0], *arguments[1:], "-o", output]
    completed = subprocess.run(limited, input=valid_line, capture_output=True, check=False)
    assert (completed.returncode, completed.stderr.splitlines()[-1].decode()) == (
        1,
        f"gf-{name}: {output}: File too large",
    )
    assert [path.read_text() for path in output.parent.iterdir()] == ["{}"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("name", COMMANDS)
def test_an_interruption_leaves_the_old_file(get_call, name, number, tmp_path):
    arguments, valid_line = get_call(name)
    output = tmp_path / "out" / "result"
    output.parent.mkdir()
    output.write_text("{}")
    process = start_command(arguments if name == "train" else [*arguments, "-q", "-o", output], stdin=subprocess.PIPE)
    process.stdin.write(valid_line + b"\n" * 100_000)  # more than a pipe holds, so the command is reading by now
    process.stdin.flush()
    time.sleep(0.05)
    process.send_signal(number)
    assert (process.wait(), process.stderr.read()) == (-number, b"")
    assert [path.read_text() for path in output.parent.iterdir()] == ["{}"]


@pytest.mark.parametrize("name", COMMANDS)
def test_terminal_stdin_is_usage_error(get_call, name):
    leader, terminal = pty.openpty()
    process = start_command(get_call(name)[0], stdin=terminal)
    assert process.wait(timeout=60) == 2
    os.close(leader)
    os.close(terminal)


@pytest.mark.parametrize("name", COMMANDS)
def test_checkout_script_runs_command(name):
    completed = subprocess.run([ROOT / "bin" / f"gf-{name}", "--version"], capture_output=True, text=True, check=True)
    assert completed.stdout.startswith(f"gf-{name} ")
