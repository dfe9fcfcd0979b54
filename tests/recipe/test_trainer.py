"""The recipe's training loop: convergence, resumption and worker failures."""

import math
import os
from multiprocessing import active_children

import pytest
import torch

from gaptools.errors import GapToolsError
from recipe.trainer import TrainingRun, fit_network

# The trainer forks, which Python warns about in a process that has other threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def single_thread():
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(thread_count)


def fit_weight(run, on_step=lambda: None):
    """Train a single weight from 0 towards 3, calling `on_step` before each step, and return it."""
    network = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(network.weight)

    def generate_losses(seed):
        while True:
            on_step()
            yield {"error": (network.weight - 3).square().sum()}

    fit_network(network, {0.2: list(network.parameters())}, generate_losses, run)
    return network.weight.item()


@pytest.mark.parametrize("process_count", [1, 2])
def test_training_converges(tmp_path, process_count):
    run = TrainingRun(tmp_path / "run", math.inf, "cpu", process_count, max_steps=160)
    assert fit_weight(run) == pytest.approx(3, abs=0.2)
    assert [path.name for path in tmp_path.iterdir()] == ["run.10"]


def test_time_limit_ends_a_run(tmp_path):
    run = TrainingRun(tmp_path / "run", 0.001, "cpu", 1)
    fit_weight(run)
    assert run.find_last_checkpoint() == 10


def test_interrupted_run_resumes_from_its_last_checkpoint(tmp_path):
    run, steps = TrainingRun(tmp_path / "run", math.inf, "cpu", 1, max_steps=160), []

    def interrupt_after_half():
        if run.find_last_checkpoint() == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_weight(run, interrupt_after_half)
    weight = fit_weight(run, lambda: steps.append(None))
    assert len(steps) == 80
    assert fit_weight(run, lambda: pytest.fail("a finished run must not train")) == weight


def test_dead_worker_fails_the_run(tmp_path):
    run, parent_id = TrainingRun(tmp_path / "run", 1, "cpu", 2), os.getpid()
    with pytest.raises(GapToolsError, match="worker of run exited with code 7"):
        fit_weight(run, lambda: os.getpid() == parent_id or os._exit(7))
    assert run.find_last_checkpoint() < 10


def test_failure_in_the_main_process_stops_the_workers(tmp_path):
    parent_id, children = os.getpid(), set(active_children())

    def fail_in_parent():
        if os.getpid() == parent_id:
            raise MemoryError

    with pytest.raises(MemoryError):
        fit_weight(TrainingRun(tmp_path / "run", 1, "cpu", 2), fail_in_parent)
    assert set(active_children()) <= children
