"""Timing of function calls and of commands."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

POKERBOT = Path(sys.executable).with_name("pokerbot")


class Row(NamedTuple):
    work: str
    measured: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    output: str


# A child inherits its parent's peak memory, so a small intermediate process starts it.
_MEASUREMENT_SCRIPT = """
import os, sys, time
start_time = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start_time} {usage.ru_maxrss / 1024}", end="")
sys.exit(bool(status))
"""


def measure_command(*arguments, status=0, **environment):
    """Return a command's wall time, the peak memory of its largest process, and its output."""
    arguments = list(map(str, arguments))
    result = subprocess.run(
        [sys.executable, "-c", _MEASUREMENT_SCRIPT, *arguments],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    if result.returncode != status:
        sys.exit(f"{' '.join(arguments)} failed:\n{result.stderr[-2000:]}")
    output, _, values = result.stdout.rpartition("\n")
    return Measurement(*map(float, values.split()), output)


def measure_pokerbot(*arguments, runs=1, **environment):
    """Return the median wall time of `runs` runs of a pokerbot command."""
    return median(measure_command(POKERBOT, *arguments, **environment).seconds for _ in range(runs))


def measure_call(function, runs=5):
    durations = []
    for _ in range(runs):
        start_time = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start_time)
    return median(durations)
