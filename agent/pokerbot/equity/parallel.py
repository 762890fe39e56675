"""Parallel execution of a computation in short chunks, with progress and prompt interruption."""

import os
from collections.abc import Callable, Sequence
lazy from concurrent.futures import ThreadPoolExecutor

from pokerbot.util.progress import ProgressCallback


def map_chunks[Chunk, Result](
    function: Callable[[Chunk], Result],
    chunks: Sequence[Chunk],
    on_result: Callable[[Chunk, Result], object],
    thread_count: int | None,
    on_progress: ProgressCallback | None,
) -> None:
    """Apply `function` to `chunks` in threads, and call `on_result` in order in this thread."""

    def report_result(index: int, result: Result) -> None:
        on_result(chunks[index], result)
        if on_progress:
            on_progress(index + 1, len(chunks))

    # Only this thread receives Ctrl-C, so it runs the first chunk, which may trigger compilation.
    serial_count = len(chunks) if thread_count == 1 else 1
    for index, chunk in enumerate(chunks[:serial_count]):
        report_result(index, function(chunk))
    if len(chunks) > serial_count:
        pool = ThreadPoolExecutor(thread_count or os.process_cpu_count())
        try:
            for index, result in enumerate(pool.map(function, chunks[serial_count:]), serial_count):
                report_result(index, result)
        finally:
            pool.shutdown(cancel_futures=True)
