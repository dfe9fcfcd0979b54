"""Directories, invalid files, limits and the state file."""

import gzip
import json
import os

from clean.samples import build_archive, build_docx, build_epub, build_moodle, clean, write
from commands import run


def get_ids(result):
    return [record["id"] for record in result.records]


def test_directory_is_walked_in_order(tmp_path):
    ignored_names = [".hidden.txt", ".git/a.txt", "~$a.docx", ".~lock.a.odt#", "a.txt~", "Thumbs.db", "photo.JPG"]
    write(
        tmp_path / "in",
        dict.fromkeys(["b.txt", "sub/c d.TXT", "a.md", os.fsdecode(b"\xe9.txt"), *ignored_names], "Il dort."),
    )
    (tmp_path / "in/sub/loop").symlink_to(tmp_path / "in")
    (tmp_path / "in/alias").symlink_to(tmp_path / "in/sub")
    os.mkfifo(tmp_path / "in/pipe.txt")
    result = run("gf-clean", "in/", "in/b.txt", cwd=tmp_path)
    assert get_ids(result) == ["in/a.md", "in/b.txt", "in/\\xe9.txt", "in/sub/c d.TXT"]
    assert result.stderr == "gf-clean: skipped files that are not documents: 1 .jpg\n"


def test_its_own_output_is_not_read_again(tmp_path):
    write(tmp_path, {"a.txt": "Il dort."})
    for _ in range(2):
        run("gf-clean", ".", "-o", "out.jsonl", cwd=tmp_path)
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 1


def test_each_invalid_file_is_reported_once(tmp_path):
    locked = {"META-INF/encryption.xml": '<e><CipherReference URI="book/ch%200.xhtml"/></e>'}
    bad = {
        "cut.docx": (build_docx("")[:60], "damaged"),
        "text.docx": ("Il dort.", "not a .docx"),
        "cut.pdf": (b"%PDF-1.4 x", "damaged"),
        "cut.txt.gz": (gzip.compress(b"Il dort. " * 99)[:-12], "damaged"),
        "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(50), "save it as docx"),
        "a.rtf": (r"{\rtf1 Il dort.}", "save it as docx"),
        "noise.txt": (bytes(range(256)) + bytes(40), "not text"),
        "other.xml": ("<a/>", "only Moodle XML"),
        "cut.xml": ("<quiz><question>", "line 1"),
        "other.json": (json.dumps({"a": 1}, indent=0), "neither H5P"),
        "drm.epub": (build_epub(["x"], **locked), "DRM"),
        "deep.xml": ("<quiz>" + "<a>" * 100_000, "limit"),
        "deep.html": ("<div>" * 100_000, "limit"),
        "deep.md": ("> " * 100 + "mot", "limit"),
        "deep.json": ("[" * 100_000, "limit"),
        "accents.txt": ("e" + "\u0301\u0323" * 1000, "limit"),
    }
    write(tmp_path, {name: content for name, (content, _) in bad.items()} | {"good.txt": "Il dort."})
    (tmp_path / "gone.txt").symlink_to("nowhere")
    result = run("gf-clean", ".", cwd=tmp_path, status=1)
    assert get_ids(result) == ["./good.txt"]
    causes = {name: cause for name, (_, cause) in bad.items()} | {"gone.txt": "No such file"}
    for line, name in zip(result.stderr.splitlines(), sorted(causes), strict=True):
        assert name in line and causes[name] in line


def test_oversized_archive_member_is_refused(tmp_path):
    package = bytearray(build_archive({"content.xml": "<a/>"}))
    size = package.rindex(b"PK\x01\x02") + 24
    package[size : size + 4] = (2**30).to_bytes(4, "little")
    result = clean(tmp_path, {"a.odt": bytes(package), "a.txt.gz": gzip.compress(b"mot " * 2**18) * 201}, status=1)
    assert result.stderr.count("limit of 200 MB") == 2


def test_external_entities_are_not_read(tmp_path):
    write(tmp_path, {"other.txt": "autre"})
    quiz = build_moodle("Il {1:SA:=dort}.").replace("Q1", "&e;")
    result = clean(tmp_path, {"q.xml": f'<!DOCTYPE quiz [<!ENTITY e SYSTEM "other.txt">]>{quiz}'}, status=1)
    assert "undefined entity" in result.stderr and not result.records


def test_long_input_is_not_truncated(tmp_path):
    texts = ["mot " * 2_500_000 + "fin", "a" * 50_000]
    assert [record["text"] for record in clean(tmp_path, {"a.txt": texts[0], "b.txt": texts[1]}).records] == texts


def test_ids_are_unique(tmp_path):
    line = json.dumps({"id": "1", "text": "Il dort."}) + "\n"
    assert get_ids(clean(tmp_path, {"a.jsonl": line * 2, "b.jsonl": line})) == ["1", "1~2", "1~3"]


def test_state_passes_only_what_is_new_changed_or_still_bad(tmp_path):
    def run_incremental(*options, status=1):
        return get_ids(run("gf-clean", "--state", "in/state.json", "in", *options, cwd=tmp_path, status=status))

    write(tmp_path / "in", {"a.txt": "Il dort.", "b.txt": "Il rit.", "bad.txt": "Il [[lit."})
    assert run_incremental() == ["in/a.txt", "in/b.txt"]
    assert run_incremental() == []
    write(tmp_path / "in", {"a.txt": "Il dort.", "b.txt": "Il lit.", "bad.txt": "Il [[lit]].", "new.txt": "Il va."})
    os.utime(tmp_path / "in/new.txt", (0, 0))
    assert run_incremental("-o", "no/such/folder") == []
    assert run_incremental(status=0) == ["in/b.txt", "in/bad.txt", "in/new.txt"]
    assert len(run_incremental("--lang", "en", status=0)) == 4


def test_state_never_replaces_another_file(tmp_path):
    result = clean(tmp_path, {"a.txt": "Il dort."}, "--state", "a.txt", status=1)
    assert "not a state file" in result.stderr
    assert (tmp_path / "a.txt").read_text() == "Il dort."
