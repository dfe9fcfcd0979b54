"""The training loop of every network in the recipe: resumable, multi-process, and bounded by time or by steps."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from pathlib import Path
from statistics import fmean
from zlib import crc32

import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from gaptools.errors import GapToolsError

CHECKPOINT_COUNT = 10
WARMUP_STEPS = 80
DECAY_FRACTION = 0.7  # the final fraction of a run, over which the learning rate decays linearly to 0
MAX_GRADIENT_NORM = 2.0
logger = logging.getLogger(__name__)

type LossFactory = Callable[[int], Iterator[dict[str, Tensor]]]
"""Takes a seed, and yields the named losses of each batch without end."""


def get_autocast_dtype(device: str) -> torch.dtype:
    """Return bfloat16, unless `device` is a CPU without bfloat16 instructions, where it is about 60 times slower."""
    return torch.bfloat16 if device != "cpu" or torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def use_autocast(device: str) -> torch.autocast:
    """Return a context in which `device` computes in `get_autocast_dtype(device)`."""
    return torch.autocast(device, torch.bfloat16, enabled=get_autocast_dtype(device) == torch.bfloat16)


@dataclass(frozen=True)
class TrainingRun:
    """A run that ends after `minutes`, or after `max_steps` steps of each process, whichever comes first."""

    checkpoint: Path
    """The prefix of the checkpoint files, whose suffixes are .1 to .10. Only the latest file is kept."""
    minutes: float
    device: str
    process_count: int
    max_steps: float = math.inf

    def find_last_checkpoint(self) -> int:
        """Return the number of the last checkpoint, from 1 to `CHECKPOINT_COUNT`, or 0 if there is none."""
        paths = self.checkpoint.parent.glob(f"{self.checkpoint.name}.[0-9]*")
        return max((int(path.suffix[1:]) for path in paths), default=0)

    def restore_checkpoint(self, network: nn.Module) -> None:
        """Load the last checkpoint, if any, into `network`."""
        if checkpoint_number := self.find_last_checkpoint():
            load_model(network, f"{self.checkpoint}.{checkpoint_number}")

    def save_checkpoint(self, network: nn.Module, checkpoint_number: int) -> None:
        """Atomically save `network` as checkpoint `checkpoint_number`, and delete the previous checkpoint."""
        temporary_path = self.checkpoint.with_suffix(".tmp")
        save_model(network, str(temporary_path))
        temporary_path.replace(f"{self.checkpoint}.{checkpoint_number}")
        Path(f"{self.checkpoint}.{checkpoint_number - 1}").unlink(missing_ok=True)


def fit_network(
    network: nn.Module, parameters_by_rate: dict[float, list[nn.Parameter]], loss_factory: LossFactory, run: TrainingRun
) -> None:
    """Minimize the sum of the losses from `loss_factory` with AdamW, resuming from the last checkpoint of `run`.

    `parameters_by_rate` maps each peak learning rate to the parameters of `network` that it applies to. On a CPU,
    `run.process_count` processes update shared weights without locks (Hogwild), since threads would synchronize at
    every step. Raises `GapToolsError` if a worker process dies.
    """
    run.restore_checkpoint(network)
    network.to(run.device).share_memory()
    arguments = (network, parameters_by_rate, loss_factory, run, run.find_last_checkpoint())
    workers: list[BaseProcess] = []
    try:
        for rank in range(1, run.process_count if run.device == "cpu" else 1):
            worker = get_context("fork").Process(target=_run_training_worker, args=(*arguments, rank), daemon=True)
            worker.start()
            workers.append(worker)
        _run_training_worker(*arguments, rank=0, monitored_workers=workers)
        for process in workers:
            process.join()
        _check_workers(workers, run)
    finally:
        for process in workers:
            process.kill()
            process.join()


def _check_workers(workers: Sequence[BaseProcess], run: TrainingRun) -> None:
    for worker in workers:
        if worker.exitcode:
            raise GapToolsError(
                f"a training worker of {run.checkpoint.name} exited with code {worker.exitcode}; "
                "run the command again to resume from the last checkpoint"
            )


def _run_training_worker(
    network: nn.Module,
    parameters_by_rate: dict[float, list[nn.Parameter]],
    loss_factory: LossFactory,
    run: TrainingRun,
    last_checkpoint: int,
    rank: int,
    monitored_workers: Sequence[BaseProcess] = (),
) -> None:
    """Train from `last_checkpoint` to the end of `run`. Only `rank` 0 saves checkpoints and logs."""
    groups = [{"params": parameters, "peak_rate": rate} for rate, parameters in parameters_by_rate.items()]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    seed = crc32(f"{run.checkpoint.name} {last_checkpoint} {rank}".encode())
    torch.manual_seed(seed)
    batch_losses, start_time, step_count = loss_factory(seed), time.monotonic(), 0

    def compute_progress() -> float:
        elapsed_minutes = (time.monotonic() - start_time) / 60
        return last_checkpoint / CHECKPOINT_COUNT + max(elapsed_minutes / run.minutes, step_count / run.max_steps)

    for checkpoint_number in range(last_checkpoint + 1, CHECKPOINT_COUNT + 1):
        history: dict[str, list[float]] = defaultdict(list)
        while (progress := compute_progress()) < checkpoint_number / CHECKPOINT_COUNT:
            step_count += 1
            for group in optimizer.param_groups:
                group["lr"] = group["peak_rate"] * min(step_count / WARMUP_STEPS, 1, (1 - progress) / DECAY_FRACTION)
            with use_autocast(run.device):
                losses = next(batch_losses)
            torch.autograd.backward(torch.stack(list(losses.values())).sum())
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            for name, loss in losses.items():
                history[name].append(loss.item())
            _check_workers(monitored_workers, run)
        if rank == 0:
            run.save_checkpoint(network, checkpoint_number)
            means = {name: round(fmean(values), 4) for name, values in history.items()}
            logger.info(
                "%s %d/%d, %d steps: %s", run.checkpoint.name, checkpoint_number, CHECKPOINT_COUNT, step_count, means
            )
