"""Counts the processor cores that are available."""

import os
from pathlib import Path


def count_usable_cores() -> int:
    """Return the number of cores that this process may run on, within its container's quota if it has one."""
    cores = os.process_cpu_count() or 1
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(cores, round(int(quota) / int(period))))
    except OSError, ValueError:  # no cgroup, or the quota is "max"
        return cores
