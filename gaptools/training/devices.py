"""Selects the torch device, and configures torch for reproducible training on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from gaptools.errors import GapToolsError, UsageError
from gaptools.records import create_rng


def resolve_device(name: str | None) -> torch.device:
    """Return the device called `name`, such as "cpu" or "cuda:1". For None, return CUDA if available, else the CPU.

    Raises `UsageError` if torch cannot allocate a tensor on the device.
    """
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=name).item()
    except Exception:  # each backend raises its own exception type
        available_names = ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
        raise UsageError(f"there is no device {name!r} here; choose from: {', '.join(available_names)}") from None
    return torch.device(name)


@contextmanager
def use_device(name: str | None, seed: int) -> Iterator[torch.device]:
    """Seed torch with `seed`, enable deterministic algorithms, and yield `resolve_device(name)`."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS is not reproducible without it
    device = resolve_device(name)
    was_deterministic = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.manual_seed(create_rng(seed, "first weights").getrandbits(63))
    try:
        yield device
    except torch.OutOfMemoryError:
        raise GapToolsError(f"the device {device} ran out of memory; lower --batch-size") from None
    finally:
        torch.use_deterministic_algorithms(was_deterministic)
