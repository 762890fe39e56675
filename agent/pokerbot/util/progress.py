"""Progress reporting. Library code takes a callback; the interfaces supply the progress bar."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

type ProgressCallback = Callable[[float, float | None], None]
"""Receives the amount of work completed, and the total amount if it is known."""

_DISPLAY_DELAY_SECONDS = 0.5


def ignore_progress(completed: float, total: float | None) -> None:
    """Discard a progress report."""


@contextmanager
def show_progress(unit: str = "", description: str | None = None) -> Iterator[ProgressCallback]:
    """Yield a callback that draws a progress bar if standard error is a terminal.

    Without a `unit`, the bar shows only the percentage and the remaining time.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield ignore_progress
        return
    tqdm.set_lock(threading.RLock())  # the default multiprocessing lock starts a process
    bar_format = None if unit else "{l_bar}{bar}| {remaining} left"
    with tqdm(
        desc=description,
        unit=unit,
        bar_format=bar_format,
        leave=False,
        delay=_DISPLAY_DELAY_SECONDS,
    ) as bar:

        def update_bar(completed: float, total: float | None) -> None:
            bar.total = round(total) if unit and total else total
            bar.update((int(completed) if unit else completed) - bar.n)

        yield update_bar
