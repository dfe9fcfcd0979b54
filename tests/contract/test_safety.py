"""No command loses a file, leaks data or prints a traceback."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import docx
import pytest
from commands import ROOT, SCRIPTS, exercise, jsonl, run
from contract.samples import ALL, COMMANDS, GOOD, QUICK, SENTENCES

from gaptools import api

JSON_WRITERS = [name for name in QUICK if name != "export"]
STORY = "Le chat dormait pendant que nous mangions. Il pleuvait."


def add_input(arguments, path):
    return [*arguments, *(["--from"] if arguments[0] == "gf-bundle" else []), path]


def run_shell(script, cwd, *arguments, stdin=b""):
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-o", "pipefail", "-c", script, "-", *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True, check=False)
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    return result


@pytest.mark.parametrize("name", ALL)
def test_command_writes_only_its_output(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    directories = [tmp_path / directory for directory in ("home", "temporary", "working")]
    for directory in directories:
        directory.mkdir()
    environment = {"HOME": str(directories[0]), "TMPDIR": str(directories[1]), "PYTHONPATH": str(ROOT)}
    command = [SCRIPTS / arguments[0], *arguments[1:]]
    subprocess.run(command, input=valid_line, env=environment, cwd=directories[2], capture_output=True, check=True)
    assert [path for directory in directories for path in directory.rglob("*") if path.is_file()] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_command_opens_no_network_socket(get_call, name, tmp_path):
    """strace also sees native libraries, which Python's audit hooks do not."""
    arguments, valid_line = get_call(name)
    trace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=socket,exit_group", "-o", tmp_path / "trace"]
    environment = {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    command = [*trace, SCRIPTS / arguments[0], *arguments[1:]]
    subprocess.run(command, input=valid_line, env=environment, capture_output=True, check=True)
    calls = (tmp_path / "trace").read_text()
    assert "exit_group(0" in calls and "AF_INET" not in calls


@pytest.mark.parametrize("name", QUICK)
def test_output_never_replaces_input(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    path, link = tmp_path / "input", tmp_path / "link"
    path.write_bytes(valid_line)
    link.symlink_to(path)
    assert "is an input" in run(*add_input(arguments, path), "-o", link, status=2).stderr
    assert run_shell('"$@" -o input < input', tmp_path, *arguments).returncode == 2
    assert path.read_bytes() == valid_line


@pytest.mark.parametrize(
    "script",
    [
        "gf-clean -o *.txt",
        "gf-clean -o a.txt < /dev/null",
        "gf-clean . -o a.txt",
        "gf-clean a.txt | gf-predict -e fr/imparfait | gf-export -o a.txt",
        "gf-clean a.txt | gf-split | gf-predict -e fr/imparfait | gf-export -o sheet.html --key a.txt",
        "gf-clean a.txt | gf-predict -e example.jsonl -o example.jsonl",
        "gf-grade example.jsonl answers.jsonl -o example.jsonl",
        "gf-grade example.jsonl -o answers*.jsonl",
        "gf-pairs --exemplars example.jsonl -o example.jsonl < /dev/null",
        "gf-clean --state state.json -o state.json a.txt",
    ],
)
def test_output_never_replaces_indirect_input(script, tmp_path):
    answer = jsonl([{"learner": "17", "gap": 1, "answer": "dormait"}])
    files = {"a.txt": STORY.encode(), "b.txt": STORY.encode(), "example.jsonl": jsonl([GOOD])}
    files |= {"answers.jsonl": answer, "answers2.jsonl": answer}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert run_shell(script, tmp_path).returncode == 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("name", QUICK)
def test_output_to_dev_stdout_appends(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    (tmp_path / "log").write_bytes(b"earlier\n")
    run_shell('"$@" -o /dev/stdout >> log', tmp_path, *arguments, stdin=valid_line)
    assert (tmp_path / "log").read_bytes() == b"earlier\n" + run(*arguments, stdin=valid_line).data


@pytest.mark.parametrize("name", QUICK)
def test_missing_or_empty_input_keeps_earlier_result(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    output, path = tmp_path / "result", tmp_path / "input"
    path.write_bytes(valid_line)
    output.write_bytes(b'{"text":"earlier"}\n')
    result = run(*add_input(add_input(arguments, path), tmp_path / "missing"), "-o", output, status=1)
    assert "was not replaced" in result.stderr
    assert run(*arguments, "--quiet", "-o", output, status=1).stderr
    assert output.read_bytes() == b'{"text":"earlier"}\n'


def test_empty_result_empties_output(tmp_path):
    output = tmp_path / "drill.jsonl"
    run("gf-predict", "-e", "fr/imparfait", "--drill", "-o", output, stdin=[GOOD])
    assert output.read_bytes()
    run("gf-predict", "-e", "fr/imparfait", "--drill", "-o", output, stdin=[{"text": "Il dort.", "lang": "fr"}])
    assert output.read_bytes() == b""


@pytest.mark.parametrize("name", QUICK)
def test_extension_of_another_format_is_refused(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    for file_name in ("quiz.gift", "marks.xls", "result.jsonl.xz", *(["marks.csv"] * (name != "score"))):
        run(*arguments, "-o", tmp_path / file_name, stdin=valid_line, status=2)
        assert not (tmp_path / file_name).exists()


@pytest.mark.parametrize("name", JSON_WRITERS)
def test_gz_output_is_compressed(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    run(*arguments, "-o", tmp_path / "result.jsonl.gz", stdin=valid_line)
    assert gzip.decompress((tmp_path / "result.jsonl.gz").read_bytes()) == run(*arguments, stdin=valid_line).data


def test_gz_input_is_decompressed(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(jsonl([GOOD])))
    assert run("gf-split", tmp_path / "a.jsonl.gz").data == run("gf-split", stdin=[GOOD]).data


@pytest.mark.parametrize("name", QUICK)
def test_nan_and_deep_nesting_are_input_errors(get_call, name):
    arguments, valid_line = get_call(name)
    nested = b'{"text":"a","exemplar":' * 1000 + b'{"text":"a"}' + b"}" * 1000
    result = run(*arguments, "-q", stdin=valid_line + valid_line[:-2] + b', "extra": NaN}\n' + nested, status=1)
    assert "line 2" in result.stderr and "line 3" in result.stderr and b"NaN" not in result.data


@pytest.mark.parametrize("name", ["predict", "bundle"])
def test_nan_threshold_is_refused(get_call, name):
    arguments, valid_line = get_call(name)
    assert "threshold" in run(*arguments, "--threshold", "nan", stdin=valid_line, status=2).stderr


@pytest.mark.parametrize("name", ALL)
def test_unwritable_stdout_is_one_message(get_call, name, tmp_path):
    arguments, valid_line = get_call(name)
    for script in ('"$@" -q >&-', '"$1" --help >/dev/full'):
        result = run_shell(script, tmp_path, *arguments, stdin=valid_line)
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_closed_stderr_keeps_messages_out_of_stdout(tmp_path):
    result = run_shell("gf-split 2>&-", tmp_path, stdin=b"prose\n")
    assert (result.returncode, result.stdout) == (1, b"")


@pytest.mark.parametrize("name", ALL)
def test_command_needs_neither_fcntl_nor_sigpipe(get_call, name):
    arguments, valid_line = get_call(name)
    # filelock selects the platform's lock on import, which is msvcrt's on Windows, so it is imported first.
    script = (
        "import filelock, signal, sys; del signal.SIGPIPE; sys.modules['fcntl'] = sys.modules['termios'] = None\n"
        f"from gaptools.cli.{name} import main; main()"
    )
    result = subprocess.run([sys.executable, "-c", script, *arguments[1:]], input=valid_line, capture_output=True)
    assert result.returncode == 0 and result.stdout, result.stderr


def test_checkout_script_names_required_python(tmp_path):
    shutil.copytree(ROOT / "bin", tmp_path / "bin")
    (tmp_path / ".python-version").write_text("9.0\n")
    result = run_shell("bin/gf-clean --version", tmp_path)
    assert result.returncode == 1 and b"needs Python 9.0" in result.stderr


@pytest.mark.parametrize(
    "call",
    [
        lambda record: list(api.predict([record], "fr/imparfait")),
        lambda record: list(api.predict([GOOD], record)),
        lambda record: list(api.build_bundles([record], ["dormait"])),
        lambda record: api.score_bundles([record]),
        lambda record: api.score_spans([record]),
    ],
)
@pytest.mark.parametrize("record", [{"id": "a"}, {"text": "Il dort.", "gaps": [{"start": 3}], "gold": [{}]}, 3])
def test_api_raises_gaptools_error_on_invalid_record(call, record):
    with pytest.raises(api.GapToolsError):
        call(record)


def test_example_at_size_limit_uses_little_memory(tmp_path):
    example = exercise(" ".join([SENTENCES] * 2660))
    assert 195_000 < len(example["text"]) <= 200_000
    (tmp_path / "example.jsonl").write_text(json.dumps(example))
    result = run_shell("ulimit -d 2000000; gf-predict -j 1 -e example.jsonl", tmp_path, stdin=jsonl([{"text": STORY}]))
    assert [gap["answer"] for gap in json.loads(result.stdout)["gaps"]] == ["dormait", "mangions", "pleuvait"]


@pytest.mark.parametrize(
    "script",
    [
        "gf-clean a.txt | gf-predict -e ex.txt | gf-export -o ex.txt",
        "gf-clean a.txt | gf-predict -e ex.docx | gf-export -o ex.docx",
        "gf-clean a.txt | gf-predict -e ex.html | gf-export -o ex.html",
        "gf-clean < ex.txt | gf-export -o ex.txt",
        "gf-clean a.txt | gf-bundle --size 1 --keep-ambiguous chat | gf-export -o a.txt",
    ],
)
def test_export_keeps_document_that_earlier_command_reads(script, tmp_path):
    (tmp_path / "a.txt").write_text(STORY)
    (tmp_path / "ex.txt").write_text("Il [[dormait]].")
    (tmp_path / "ex.html").write_text("<p>Il [[dormait]].</p>")
    document = docx.Document()
    document.add_paragraph("Il [[dormait]].")
    document.save(tmp_path / "ex.docx")
    contents = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert b"would be replaced" in run_shell(script, tmp_path).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == contents


@pytest.mark.parametrize("name", ["sheet.txt", "sheet.html", "sheet.docx"])
def test_export_replaces_its_own_sheet(name, tmp_path):
    for text in ("Il [[dort]] dans le jardin.", "Elle [[lit]] dans le salon."):
        run("gf-export", "-o", tmp_path / name, "--key", tmp_path / "key.jsonl", stdin=[exercise(text, lang="fr")])
    assert "salon" in (tmp_path / "key.jsonl").read_text()


@pytest.mark.parametrize(
    ("script", "second_input", "output"),
    [
        ("gf-clean a.txt $1 | gf-split | gf-export -o all.html --key key.jsonl", "b.txt", "key.jsonl"),
        (
            "gf-clean a.txt | gf-export --key k >sheet; gf-grade k 1.csv $1 | gf-score -o marks.csv",
            "2.csv",
            "marks.csv",
        ),
    ],
)
def test_missing_input_of_earlier_command_keeps_output(script, second_input, output, tmp_path):
    (tmp_path / "a.txt").write_text("Il [[dort]] ici.")
    (tmp_path / "b.txt").write_text("Elle [[lit]] ici.")
    for number in (1, 2):
        (tmp_path / f"{number}.csv").write_text(f"learner,1\nL{number},dort\n")
    assert run_shell(script, tmp_path, second_input).returncode == 0
    complete = (tmp_path / output).read_bytes()
    assert b"was not replaced" in run_shell(script, tmp_path, "missing").stderr
    assert (tmp_path / output).read_bytes() == complete
