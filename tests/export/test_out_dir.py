"""One file for each source."""

from commands import exercise, run


def is_sheet(path):
    return path.is_file() and path.name != ".gaptools-sheets.json"


def export(directory, sources, *options, status=0):
    records = [exercise(f"Texte [[numéro{number}]].", id=source) for number, source in enumerate(sources)]
    result = run("gf-export", "--out-dir", "out", *options, stdin=records, cwd=directory, status=status)
    return result, sorted(str(path.relative_to(directory)) for path in directory.rglob("*") if is_sheet(path))


def test_source_directories_are_mirrored(tmp_path):
    _, files = export(tmp_path, ["./unit 3/lyon.txt", str(tmp_path / "unit 4/été.pdf"), "-"], "--to", "html")
    assert files == ["out/stdin.html", "out/unit 3/lyon.txt.html", "out/unit 4/été.pdf.html"]


def test_relative_to_strips_leading_directories(tmp_path):
    _, files = export(tmp_path, ["/srv/texts/a/b.md"], "--to", "moodle", "--relative-to", "/srv/texts")
    assert files == ["out/a/b.md.xml"]


def test_source_extension_is_kept_across_runs(tmp_path):
    export(tmp_path, ["lyon.docx"], "--to", "html")
    assert export(tmp_path, ["lyon.pdf"], "--to", "html")[1] == ["out/lyon.docx.html", "out/lyon.pdf.html"]


def test_unsafe_ids_get_unique_paths_inside_directory(tmp_path):
    working_directory = tmp_path / "a/b"
    working_directory.mkdir(parents=True)
    sources = ["../x", "../../x", "x/../../y", str(tmp_path / "z"), "..\\x", ".", "..", "/", "x\0", "x", "./x", "X"]
    sources += ["x~2", "é", "e\u0301", "n" * 300, "n" * 301, "x:", "x?"]
    _, files = export(working_directory, sources)
    assert all(file.startswith("out/") for file in files)
    assert len({file.casefold() for file in files}) == len(sources)
    assert sum(map(is_sheet, tmp_path.rglob("*"))) == len(sources)


def test_non_consecutive_records_share_file(tmp_path):
    _, files = export(tmp_path, ["a", "b", "a"])
    assert files == ["out/a.txt", "out/b.txt"]
    assert (tmp_path / "out/a.txt").read_text(encoding="utf-8").count("[[") == 2


def test_quiz_questions_share_file(tmp_path):
    assert export(tmp_path, ["quiz.xml#1", "quiz.xml#2"])[1] == ["out/quiz.xml.txt"]


def test_symlink_outside_directory_is_rejected(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/unit").symlink_to(tmp_path / "elsewhere")
    result, files = export(tmp_path, ["unit/a", "b"], "--key", "key", status=1)
    assert "link" in result.stderr
    assert files == ["key", "out/b.txt"]
    assert "unit/a" not in (tmp_path / "key").read_text(encoding="utf-8")


def test_source_is_not_overwritten(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.txt").write_text("the original")
    result, _ = export(tmp_path, ["a", "out/a.txt"], status=1)
    assert "one of the sources" in result.stderr
    assert (tmp_path / "out/a.txt").read_text() == "the original"


def test_write_error_does_not_stop_other_files(tmp_path):
    (tmp_path / "out/a.txt").mkdir(parents=True)
    result, files = export(tmp_path, ["a", "b"], status=1)
    assert "out/a.txt" in result.stderr
    assert files == ["out/b.txt"]
