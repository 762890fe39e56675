"""The check that a game's arrays fit in memory."""

import re
import resource
from pathlib import Path

from pokerbot.solver.errors import SolverError
from pokerbot.solver.tree import SHRINK_HINT

_MIN_CHECKED_BYTES = 64 << 20
_USABLE_FRACTION = 0.9
"""Leaves room for the card tables and the interpreter."""
_MEMINFO_PATH = Path("/proc/meminfo")
_CGROUP_LIMIT_PATH = Path("/sys/fs/cgroup/memory.max")


def check_memory(required_bytes: int) -> None:
    """Raise `SolverError` if `required_bytes` exceeds the memory available to this process."""
    if required_bytes < _MIN_CHECKED_BYTES:
        return
    available_bytes = _USABLE_FRACTION * get_available_memory()
    if required_bytes > available_bytes:
        raise SolverError(
            f"the tree needs {required_bytes / 1e9:,.1f} GB of memory, but only"
            f" {available_bytes / 1e9:,.1f} GB is available: narrow the ranges, or {SHRINK_HINT}"
        )


def get_available_memory() -> int:
    """Return the least of the system's available memory, the container's limit and `ulimit -v`."""
    (available_kib,) = re.findall(r"MemAvailable:\s*(\d+)", _MEMINFO_PATH.read_text())
    limits = [int(available_kib) * 1024]
    if _CGROUP_LIMIT_PATH.exists() and (limit := _CGROUP_LIMIT_PATH.read_text().strip()) != "max":
        limits.append(int(limit))
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(address_space)
    return min(limits)
