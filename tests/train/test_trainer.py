"""The parts of gf-train that all architectures share: dev scores, the search, resuming, and the output directory."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import exercise, jsonl, run
from safetensors.torch import save_file
from train.toy import build_toy_pairs, run_gf_train

from gaptools.errors import GapToolsError
from gaptools.models.model_directory import Manifest
from gaptools.training import job, trainer
from gaptools.training.learners.span_classifier import SpanClassifierLearner

PAIRS = build_toy_pairs(32, "train", negative_count=32)
DEV = build_toy_pairs(24, "dev")


@pytest.fixture(autouse=True)
def stub_onnx_export(monkeypatch):
    """An export takes seconds, and has its own tests."""

    def save(learner, directory, name, languages):
        save_file(learner.network.state_dict(), directory / "weights")
        Manifest(name, "paper", languages).save(directory)

    monkeypatch.setattr(SpanClassifierLearner, "save", save)


@pytest.fixture(autouse=True)
def change_to_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def dev(tmp_path_factory):
    def write(pairs=DEV):
        path = tmp_path_factory.mktemp("dev") / "dev.jsonl"
        path.write_bytes(jsonl(pairs))
        return ["--dev", path]

    return write


@pytest.fixture
def options(encoder):
    return ["--arch", "paper", "--encoder", encoder, "--learning-rate", 0.01, "--device", "cpu", "--epochs", 2]


@pytest.fixture
def train(options):
    return lambda out, *extra_options, pairs=PAIRS, status=0: run_gf_train(
        *options, "--out", out, *extra_options, stdin=pairs, status=status
    )


class InterruptionError(Exception):
    pass


@pytest.fixture
def interrupt(train, monkeypatch):
    """Return a function that runs gf-train and interrupts it at the start of batch `batch_number`."""

    def run_until_batch(batch_number, *arguments):
        calls, compute_loss = iter(range(1, batch_number)), SpanClassifierLearner.compute_loss

        def count_batch(learner, pairs):
            if next(calls, None) is None:
                raise InterruptionError
            return compute_loss(learner, pairs)

        with monkeypatch.context() as patch, pytest.raises(InterruptionError):
            patch.setattr(SpanClassifierLearner, "compute_loss", count_batch)
            train(*arguments)

    return run_until_batch


def read_files(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def list_remaining_files():
    return sorted(path.name for path in Path().iterdir())


def patch_dev_scores(monkeypatch, scores):
    scores = iter(scores)
    monkeypatch.setattr(trainer.Trainer, "_evaluate", lambda *_: next(scores))


def test_seed_determines_weights(train):
    assert train("a").data == train("b").data != train("c", "--seed", 1).data
    assert read_files("a") == read_files("b")
    assert read_files("a")["weights"] != read_files("c")["weights"]


def test_dev_scores_improve_and_macro_f1_requires_types(train, dev):
    positives = build_toy_pairs(160, "train")
    lines = train("a", *dev(), "--epochs", 12, pairs=positives).records
    assert lines[0]["dev"]["f1"] < 90
    assert {"precision": 100, "recall": 100, "f1": 100} in [line["dev"] for line in lines]
    typed = [pair | {"exemplar": pair["exemplar"] | {"type": str(index % 2)}} for index, pair in enumerate(DEV)]
    assert "macro_f1" in train("b", *dev(typed)).records[0]["dev"]


@pytest.mark.parametrize(
    "scores",
    [
        [{"f1": 10}, {"f1": 50}, {"f1": 30}],
        [{"f1": 90, "macro_f1": 10}, {"f1": 10, "macro_f1": 50}, {"f1": 90, "macro_f1": 30}],
    ],
)
def test_best_epoch_is_kept(train, dev, monkeypatch, scores):
    patch_dev_scores(monkeypatch, scores)
    assert "from epoch 2 of 3" in train("best", *dev(), "--epochs", 3).stderr
    train("two")
    assert read_files("best")["weights"] == read_files("two")["weights"]


def test_search_retrains_on_train_plus_dev_with_best_ratio_and_epoch(train, dev, monkeypatch):
    patch_dev_scores(monkeypatch, [{"f1": f1} for f1 in (10, 20, 60, 50, 30, 40)])
    lines = train("searched", *dev(), "--negative-ratio", "1,0,0.5").records
    assert [(line["stage"], line["negative_ratio"], line["epoch"], line["pairs"]) for line in lines] == [
        *(("search", ratio, epoch, pairs) for ratio, pairs in [(0, 32), (0.5, 48), (1, 64)] for epoch in (1, 2)),
        ("final", 0.5, 1, 32 + 24 + 28),
    ]
    train("direct", "--negative-ratio", 0.5, "--epochs", 1, pairs=PAIRS + DEV)
    assert read_files("searched")["weights"] == read_files("direct")["weights"]


def test_unreachable_negative_ratio_is_clamped_with_warning(train):
    result = train("a", "--negative-ratio", 3)
    assert "the negative ratio is limited to 1" in result.stderr
    assert result.records[0]["negative_ratio"] == 1


@pytest.mark.parametrize(
    ("batch", "extra_options"), [(3, []), (7, []), (5, ["--negative-ratio", "0,1"]), (14, ["--negative-ratio", "0,1"])]
)
def test_resume_from_any_batch_gives_identical_model(train, interrupt, dev, monkeypatch, batch, extra_options):
    whole = train("whole", *dev(), *extra_options).records
    monkeypatch.setattr(trainer, "CHECKPOINT_INTERVAL_SECONDS", 0)
    interrupt(batch, "resumed", *dev(), *extra_options)
    assert not Path("resumed").exists()
    steps, step = [], trainer.Trainer._train_batch
    monkeypatch.setattr(trainer.Trainer, "_train_batch", lambda *arguments: steps.append(1) or step(*arguments))
    remaining_epochs = train("resumed", *dev(), *extra_options, "--resume").records
    assert remaining_epochs == whole[-len(remaining_epochs) :]
    assert len(steps) == sum(-(-line["pairs"] // 16) for line in whole) - (batch - 1)
    assert read_files("resumed") == read_files("whole")
    assert list_remaining_files() == ["resumed", "whole"]


def test_best_epoch_before_interruption_is_kept(train, interrupt, dev, monkeypatch):
    patch_dev_scores(monkeypatch, [{"f1": f1} for f1 in (50, 40, 30)])
    interrupt(10, "resumed", *dev(), "--epochs", 3)
    train("resumed", *dev(), "--epochs", 3, "--resume")
    train("one", "--epochs", 1)
    assert read_files("resumed")["weights"] == read_files("one")["weights"]


def test_killed_run_resumes_and_running_one_holds_lock(train, options):
    Path("pairs.jsonl").write_bytes(jsonl(PAIRS))
    command = [sys.executable, "-c", "from gaptools.cli.train import main; main()", *map(str, options)]
    command += ["--epochs", "100000", "--out", "killed", "pairs.jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"OMP_NUM_THREADS": "1"}) as process:
        try:
            assert json.loads(process.stdout.readline())["epoch"] == 1
            process.send_signal(signal.SIGSTOP)
            assert "another gf-train is writing" in train("killed", "--resume", status=1).stderr
        finally:
            process.kill()
        epochs = 1 + len(process.stdout.readlines()) + 2
    assert not Path("killed").exists()
    assert train("killed", "--resume", "--epochs", epochs).records[0]["epoch"] > 1
    train("whole", "--epochs", epochs)
    assert read_files("killed") == read_files("whole")


def test_checkpoint_is_not_overwritten_or_resumed_by_another_run(train, interrupt):
    interrupt(10, "a", "--epochs", 3)
    saved = read_files("a.checkpoint")
    assert "add --resume" in train("a", status=1).stderr
    assert "differs in its seed" in train("a", "--resume", "--seed", 1, status=1).stderr
    assert "differs in its training pairs" in train("a", "--resume", pairs=PAIRS[2:-2], status=1).stderr
    assert "already past epoch 1" in train("a", "--resume", "--epochs", 1, status=1).stderr
    assert read_files("a.checkpoint") == saved
    Path("a.checkpoint/state.safetensors").write_bytes(saved["state.safetensors"][:-10])
    assert "is damaged" in train("a", "--resume", status=1).stderr


def test_model_is_replaced_atomically_and_user_files_are_preserved(train, monkeypatch):
    train("model")
    Path("model/notes.txt").write_text("mine")
    old = read_files("model")

    def raise_disk_full(_, directory, *__):
        (directory / "weights").write_bytes(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(SpanClassifierLearner, "save", raise_disk_full)
        patch.setattr("gaptools.cli.command._discard_unwritable_stdout", lambda: None)
        assert "No space left" in train("model", "--seed", 1, status=1).stderr
    assert read_files("model") == old
    assert train("model", "--seed", 1, "--resume").records == []
    assert read_files("model")["weights"] != old["weights"]
    assert read_files("model")["notes.txt"] == b"mine"
    assert list_remaining_files() == ["model"]


@pytest.mark.parametrize("directory", ["out", "out.checkpoint"])
def test_unrelated_directory_is_not_modified(train, directory):
    Path(directory).mkdir()
    Path(directory, "notes.txt").write_text("mine")
    assert "--out" in train("out", status=1).stderr
    assert list_remaining_files() == [directory]
    assert read_files(directory) == {"notes.txt": b"mine"}


@pytest.mark.parametrize(
    "leaking_pair",
    [
        DEV[0] | {"source": {"id": "dev-3", "offset": 40}},
        PAIRS[0] | {"source": {"id": "dev-3#2"}},
        PAIRS[0] | {"exemplar": exercise("il [[lavait]].", source={"id": "dev-3"})},
    ],
)
def test_dev_source_shared_with_training_is_rejected(train, dev, leaking_pair):
    assert "share the source 'dev-3'" in train("a", *dev(), pairs=[*PAIRS, leaking_pair], status=1).stderr
    assert list_remaining_files() == []


def test_invalid_pair_is_reported_and_skipped(train):
    invalid_pairs = [exercise("il [[lavait]]."), PAIRS[0] | {"exemplar": {"text": "il"}}, PAIRS[0] | {"negative": True}]
    result = train("a", "--quiet", pairs=[*invalid_pairs, *PAIRS], status=1)
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [f"stdin, line {n}" for n in (1, 2, 3)]
    assert result.records[0]["pairs"] == len(PAIRS)


def test_batch_without_candidate_spans_is_skipped(train, dev):
    long_word_pair = exercise(f"[[{'x' * 50}]]", exemplar=PAIRS[0]["exemplar"])
    lines = train(
        "a", "--batch-size", 1, *dev([long_word_pair | {"id": "dev"}]), pairs=[long_word_pair, PAIRS[0]]
    ).records
    assert [line["dev"]["recall"] for line in lines] == [0, 0]


@pytest.mark.parametrize(
    ("extra_options", "status", "message"),
    [
        (["--negative-ratio", "0,1"], 2, "needs --dev"),
        (["--negative-ratio", "nan"], 2, "must be finite and at least 0"),
        (["--negative-ratio", "1;2"], 2, "comma-separated numbers"),
        (["--epochs", "nan"], 2, "not a valid integer"),
        (["--negative-ratio", "1", "--arch", "baseline"], 2, "ignores negative pairs"),
        (["--learning-rate", "nan"], 2, "above 0 and at most 1"),
        (["--arch", "matcher", "--model", "."], 2, "leave out --encoder or --model"),
        (["--model", "other"], 2, "--model names a model to adapt"),
        (["--device", "abacus"], 2, "there is no device 'abacus'"),
        (["--encoder", "."], 1, "cannot load the model ."),
    ],
)
def test_invalid_option_is_reported_and_writes_nothing(train, extra_options, status, message):
    assert message in train("a", *extra_options, status=status).stderr
    assert list_remaining_files() == []


def test_empty_input_writes_no_model():
    assert "there are no training pairs" in run("gf-train", "--out", "a", status=1).stderr
    assert list_remaining_files() == []


def test_old_model_is_restored_after_interrupted_rename(train, monkeypatch):
    train("model")
    old, rename = read_files("model"), Path.rename

    def rename_unless_staged(path, target):
        if path.parent.name == "scratch":
            raise InterruptionError
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename_unless_staged)
    with pytest.raises(InterruptionError):
        train("model", "--seed", 1)
    assert read_files("model") == old


def test_stale_model_files_are_removed(train):
    train("model")
    Path("model/other.onnx").touch()
    Path("model/training.json").write_text('{"files": ["other.onnx"]}')
    train("model")
    assert sorted(read_files("model")) == ["gaptools.json", "training.json", "weights"]


def test_missing_input_does_not_replace_model(train):
    train("model")
    old_files = read_files("model")
    assert "was not replaced" in train("model", "--seed", 1, "-", "missing.jsonl", status=1).stderr
    assert read_files("model") == old_files


def test_baseline_is_scored_on_negative_dev_pairs(train, dev):
    verb_pairs, dev_pairs = build_toy_pairs(320, "train")[::2], build_toy_pairs(20, "dev", negative_count=20)[::2]
    epochs = train("model", "--arch", "baseline", "--epochs", 5, *dev(dev_pairs), pairs=verb_pairs).records
    assert epochs[-1]["dev"] == {"precision": 50, "recall": 100, "f1": 66.67}


def test_workspace_does_not_import_fcntl():
    code = "import sys; sys.modules['fcntl'] = None; import gaptools.training.job"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "pair",
    [{}, "text", {"text": "il"}, {"text": "il", "exemplar": {}}, PAIRS[0] | {"gaps": [{"start": 0}]}],
)
def test_library_rejects_invalid_pair(pair):
    with pytest.raises(GapToolsError, match="training pairs, record 2"):
        next(job.train(job.Job(Path("model")), [PAIRS[0], pair]))
    with pytest.raises(GapToolsError, match="dev pairs, record 1"):
        next(job.train(job.Job(Path("model")), PAIRS, [pair]))


@pytest.mark.parametrize(
    "options",
    [
        {"arch": "unknown"},
        {"epochs": 0},
        {"batch_size": float("nan")},
        {"learning_rate": float("nan")},
        {"negative_ratios": [float("nan")]},
    ],
)
def test_library_rejects_invalid_option(options):
    with pytest.raises(GapToolsError, match=next(iter(options))):
        job.Job(Path("model"), **options)
