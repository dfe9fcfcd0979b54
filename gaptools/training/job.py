"""Trains a model on pairs and writes its directory. torch is imported only after the input has been validated."""

import hashlib
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gaptools import __version__
from gaptools.datasets.negatives import compute_negative_ratio
from gaptools.datasets.validation import copy_pairs, require_gaps, validate_count, validate_disjoint_sources
from gaptools.errors import GapToolsError, Notify, UsageError
from gaptools.models.model_directory import SHIPPED_MODEL_DIRECTORY, Manifest
from gaptools.records import Record, format_line, get_language_code
from gaptools.training.learners.registry import DEFAULT_ENCODER, LEARNERS
from gaptools.training.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from gaptools.training.checkpoints import Epoch
    from gaptools.training.learner import Learner
    from gaptools.training.trainer import ProgressTracker


@dataclass(frozen=True)
class Job:
    """The options of gf-train. A hyperparameter that is None takes the default of the architecture."""

    out: Path  # the model directory to write
    arch: str = "matcher"  # a key of `LEARNERS`
    encoder: str | None = None  # the Hub name or directory of a Hugging Face encoder to train a new model over
    base: Path | None = None  # the model directory to adapt; by default the shipped model
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    negative_ratios: Sequence[float] = ()  # one ratio of negative to positive pairs, or several to search
    seed: int = 0
    device: str | None = None  # by default CUDA if it is available
    resume: bool = False  # whether to continue from the checkpoint of an interrupted run

    def __post_init__(self) -> None:
        if self.arch not in LEARNERS:
            raise UsageError(f"arch (--arch) must be one of {', '.join(LEARNERS)}, got {self.arch!r}")
        if self.base and self.encoder:
            raise UsageError("--model names a model to adapt, which keeps its encoder; leave out --encoder or --model")
        if self.base and not LEARNERS[self.arch].from_model:
            raise UsageError(f"--model names a model to adapt, but --arch {self.arch} starts from an --encoder")
        if not all(0 <= ratio < math.inf for ratio in self.negative_ratios):
            raise UsageError(
                f"negative_ratios (--negative-ratio) must be finite and at least 0, got {list(self.negative_ratios)}"
            )
        if self.negative_ratios and not LEARNERS[self.arch].uses_negative_pairs:
            raise UsageError(f"--arch {self.arch} ignores negative pairs; leave out --negative-ratio")
        if self.learning_rate is not None and not 0 < self.learning_rate <= 1:
            raise UsageError(f"learning_rate (--learning-rate) must be above 0 and at most 1, got {self.learning_rate}")
        for name, count in (("epochs (--epochs)", self.epochs), ("batch_size (--batch-size)", self.batch_size)):
            if count is not None:
                validate_count(count, name)

    @property
    def is_search(self) -> bool:
        return len(set(self.negative_ratios)) > 1


def train(
    job: Job,
    pairs: Iterable[Record],
    dev: Iterable[Record] | None = None,
    notify: Notify = lambda _: None,
    track: ProgressTracker = lambda batches, _: batches,
) -> Generator[Epoch]:
    """Train on `pairs`, yield each epoch's metrics once its checkpoint is saved, and finally write `job.out`.

    `dev` are pairs from other documents, on which the best epoch is selected. `notify` receives warnings, and `track`
    wraps each pass over the batches to display progress. Raises `GapToolsError` for invalid pairs or options.
    """
    if job.is_search and dev is None:
        raise UsageError("choosing among several negative ratios needs --dev")
    training_pairs = copy_pairs(pairs, "training pairs")
    dev_pairs = [] if dev is None else copy_pairs(dev, "dev pairs")
    validate_disjoint_sources(training_pairs, dev_pairs)
    with open_workspace(Path(job.out)) as workspace:
        if workspace.checkpoint_path.exists() and not job.resume:
            raise GapToolsError(
                f"an unfinished run is in {workspace.directory}; add --resume, or delete that directory"
            )
        if job.resume and not workspace.checkpoint_path.exists():
            notify("there is no checkpoint to resume from, so training starts at the beginning")
        from gaptools.training.devices import use_device

        with use_device(job.device, job.seed) as device:
            learner, starting_model = _create_learner(job)
            learner.network.to(device)
            yield from _run_job(job, learner, starting_model, training_pairs, dev_pairs, workspace, notify, track)


def _create_learner(job: Job) -> tuple[Learner, str]:
    """Return the learner, and a name for its initial weights that contains no local path."""
    factory = LEARNERS[job.arch]
    if factory.from_model and not job.encoder:
        base_directory = Path(job.base or SHIPPED_MODEL_DIRECTORY)
        manifest = Manifest.load(base_directory)
        if manifest.arch != job.arch:
            raise UsageError(
                f"{base_directory} was trained from an --encoder; only the shipped architecture can be adapted"
            )
        return factory.from_model(base_directory), manifest.name
    encoder = job.encoder or DEFAULT_ENCODER
    return factory.from_encoder(encoder), Path(encoder).resolve().name if Path(encoder).is_dir() else encoder


def _run_job(
    job: Job,
    learner: Learner,
    starting_model: str,
    pairs: Sequence[Record],
    dev_pairs: Sequence[Record],
    workspace: Workspace,
    notify: Notify,
    track: ProgressTracker,
) -> Iterator[Epoch]:
    from gaptools.training.checkpoints import CheckpointStore
    from gaptools.training.trainer import Trainer, find_best_epoch

    overrides = {name: getattr(job, name) for name in asdict(learner.defaults) if getattr(job, name) is not None}
    hyperparameters = replace(learner.defaults, **overrides)
    learner.network.eval()
    selected_pairs = learner.select_training_pairs(pairs)
    require_gaps(selected_pairs, "training pairs that this architecture can use")
    ratios = _clamp_ratios(job.negative_ratios, selected_pairs, notify)
    config = {
        "arch": job.arch,
        "starting_model": starting_model,
        **asdict(hyperparameters),
        "negative_ratios": ratios,
        "seed": job.seed,
        "training_pairs": _compute_digest(pairs),
        "dev_pairs": _compute_digest(dev_pairs) if dev_pairs else None,
    }
    # The learning rate is constant, so a run without a search can be resumed with any number of epochs.
    checkpoints = CheckpointStore(workspace, config if job.is_search else config | {"epochs": None})
    trainer = Trainer(learner, hyperparameters, job.seed, checkpoints, track)
    if job.is_search:
        final_pairs = [*selected_pairs, *learner.select_training_pairs(dev_pairs)]
        yield from trainer.search(selected_pairs, dev_pairs, ratios, final_pairs)
    else:
        final_pairs = selected_pairs
        yield from trainer.fit(selected_pairs, dev_pairs, ratios[0])

    epochs = trainer.progress.epochs
    del trainer  # frees the optimizer state before the export
    kept_epoch = find_best_epoch(epochs) if dev_pairs and not job.is_search else epochs[-1]
    staging_directory = workspace.create_staging_directory()
    learner.network.to("cpu").eval()
    learner.save(staging_directory, f"{job.arch}-{_compute_digest([config])[:8]}", _get_languages(final_pairs))
    workspace.publish(staging_directory, {"gaptools": __version__, **config, "kept": kept_epoch, "history": epochs})
    if job.is_search:
        detail = f"on train plus dev at negative ratio {kept_epoch['negative_ratio']:g}"
    else:
        detail = f"of {hyperparameters.epochs}"
    notify(f"wrote {job.out}, from epoch {kept_epoch['epoch']} {detail}")


def _clamp_ratios(requested_ratios: Sequence[float], pairs: Sequence[Record], notify: Notify) -> list[float]:
    """Limit `requested_ratios` to the ratio of `pairs`, because negative pairs can be dropped but not added."""
    max_ratio = compute_negative_ratio(pairs)
    if requested_ratios and max(requested_ratios) > max_ratio * 1.05:  # gf-pairs only approximates its ratio
        notify(f"the negative ratio is limited to {max_ratio:.3g}, the ratio of the pairs; gf-pairs can make more")
    return sorted({min(ratio, max_ratio) for ratio in requested_ratios or [max_ratio]})


def _get_languages(pairs: Sequence[Record]) -> list[str]:
    """Return the language codes of `pairs`, or an empty list if some pair has none."""
    codes = {get_language_code(pair) or get_language_code(pair["exemplar"]) or "" for pair in pairs}
    return [] if "" in codes else sorted(codes)


def _compute_digest(values: Sequence[object]) -> str:
    hasher = hashlib.sha256()
    for value in values:
        hasher.update(format_line(value))
    return hasher.hexdigest()[:16]
