from collections import Counter

import pytest
from commands import jsonl, run

from gaptools.datasets import partition
from gaptools.datasets.splitting import split_records
from gaptools.errors import GapToolsError

RECORDS = [{"id": f"{n}/{index}", "text": "Oui.", "source": {"id": str(n)}} for n in range(40) for index in range(3)]


def get_assignments(records, *arguments):
    partitioned = run("gf-split", "--partition", *arguments, stdin=records).records
    assert [record["id"] for record in partitioned] == [record["id"] for record in records]
    return {(record["source"]["id"], record["partition"]) for record in partitioned}


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_assignment_depends_only_on_shares_and_seed():
    assignments = get_assignments(RECORDS, "80/10/10")
    assert Counter(name for _, name in assignments) == {"train": 32, "dev": 4, "test": 4}
    assert get_assignments(RECORDS[::-1], "0.8,0.1,0.1") == assignments
    assert get_assignments(RECORDS, "80/10/10", "--seed", 1) != assignments


@pytest.mark.parametrize("command", [None, "gf-split", "gf-pairs"])
def test_exercises_of_one_file_stay_in_one_partition(command):
    gaps = [{"start": 0, "end": 3}, {"start": 5, "end": 8}]
    records = [
        {"id": f"ws{n}.txt#{number}", "text": "Oui. Non.", "gaps": gaps} for n in range(6) for number in range(1, 5)
    ]
    if command:
        records = run(command, stdin=records).records
    partitioned = run("gf-split", "--partition", "1/1/1", stdin=records).records
    assignments = {(record["id"].partition("#")[0], record["partition"]) for record in partitioned}
    assert Counter(name for _, name in assignments) == {"train": 2, "dev": 2, "test": 2}


def test_each_positive_share_gets_a_document():
    assert sorted(name for _, name in get_assignments(RECORDS[:9], "98/1/1")) == ["dev", "test", "train"]
    assert "at least 3 documents" in run("gf-split", "--partition", "8/1/1", stdin=RECORDS[:6], status=1).stderr


def test_output_directory_has_one_file_per_partition_and_no_stale_file(tmp_path):
    run("gf-split", "--partition", "2/1/1", "--out-dir", tmp_path / "data", stdin=RECORDS)
    line_counts = {name: content.count(b"\n") for name, content in read_files(tmp_path / "data").items()}
    assert line_counts == {"train.jsonl": 60, "dev.jsonl": 30, "test.jsonl": 30}
    result = run("gf-split", "--partition", "3/0/1", "--out-dir", tmp_path / "data", stdin=RECORDS, status=2)
    assert "dev.jsonl" in result.stderr


@pytest.mark.parametrize("input_name", ["data/train.jsonl", "link.jsonl"])
def test_output_directory_does_not_replace_input(tmp_path, input_name):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/train.jsonl").write_bytes(jsonl(RECORDS))
    (tmp_path / "link.jsonl").symlink_to("data/train.jsonl")
    result = run("gf-split", "--partition", "2/1/1", "--out-dir", "data", input_name, cwd=tmp_path, status=2)
    assert "train.jsonl is an input" in result.stderr
    assert read_files(tmp_path / "data") == {"train.jsonl": jsonl(RECORDS)}


def test_missing_input_does_not_replace_partitions(tmp_path):
    arguments = ["--partition", "2/1/1", "--out-dir", tmp_path / "data"]
    run("gf-split", *arguments, stdin=RECORDS)
    old_files = read_files(tmp_path / "data")
    result = run("gf-split", *arguments, "-", tmp_path / "missing.jsonl", stdin=RECORDS[:30], status=1)
    assert "was not replaced" in result.stderr
    assert read_files(tmp_path / "data") == old_files


def test_write_error_in_last_file_replaces_no_file(tmp_path, monkeypatch):
    partition.write_partitions(partition.partition_records(RECORDS), tmp_path)
    old_files, synced_descriptors = read_files(tmp_path), []

    def raise_on_third_file(descriptor):
        synced_descriptors.append(descriptor)
        if len(synced_descriptors) == 3:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", raise_on_third_file)
    with pytest.raises(OSError, match="No space left"):
        partition.write_partitions(partition.partition_records(RECORDS, seed=1), tmp_path)
    assert read_files(tmp_path) == old_files


@pytest.mark.parametrize("shares", ["80/20", "a/b/c", "0/0/0", "nan/1/1", "1/nan/1", "1/1/inf"])
def test_invalid_shares_are_usage_errors(shares):
    assert "80/10/10" in run("gf-split", "--partition", shares, stdin=RECORDS, status=2).stderr


@pytest.mark.parametrize("record", [{}, None, {"text": "Oui.", "source": {}}, {"text": "Oui.", "gaps": [{}]}])
def test_library_rejects_invalid_record(record, tmp_path):
    for function in (split_records, partition.partition_records):
        with pytest.raises(GapToolsError, match=r"field|object"):
            list(function([*RECORDS, record]))
    with pytest.raises(GapToolsError, match=r"field|object"):
        partition.write_partitions([record], tmp_path)
