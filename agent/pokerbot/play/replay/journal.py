"""Replay of a run from its journal: as it was played, or with another strategy."""

import hashlib
import math

from pokerbot.analysis.strategy_diff import compare_strategy
from pokerbot.journal.derived_files import write_derived_file
from pokerbot.journal.run_directory import FINAL_TABLE_FILENAME, archive_previous_run
from pokerbot.journal.schema import JOURNAL_FILENAME, Run
from pokerbot.play.replay.sources import RunDirectory
from pokerbot.play.session import RunConfig
from pokerbot.reports.results import write_results
from pokerbot.strategy import open_strategy
from pokerbot.util.files import lock_directory, write_atomically
from pokerbot.util.progress import ProgressCallback, ignore_progress


def rebuild_run(config: RunConfig, source: RunDirectory) -> Run:
    """Copy the journal and any screenshots of `source`, and write the derived files."""
    directory, observer = config.output_directory, config.observer
    files = [
        source.path / JOURNAL_FILENAME,
        *source.screenshots,
        source.path / FINAL_TABLE_FILENAME,
    ]
    with lock_directory(directory):
        if archive := archive_previous_run(directory, math.inf if source.screenshots else 0):
            observer.on_message(f"Moved the earlier run in {directory} to {archive}")
        for file in files:
            if file.is_file():
                with file.open("rb") as content:
                    write_atomically(directory / file.name, content)
        with observer.open_review_progress() as on_progress:
            run = write_results(directory, observer.on_message, on_progress)
    observer.on_finish(run, directory)
    return run


def compare_run(
    config: RunConfig, run: Run, on_progress: ProgressCallback = ignore_progress
) -> str:
    """Write the decisions in which the configured strategy differs from `run`; return a summary."""
    directory = config.output_directory
    with (
        lock_directory(directory),
        open_strategy(
            config.strategy, directory, config.settings, config.observer.on_message
        ) as strategy,
    ):
        diff = compare_strategy(run, strategy, config.settings.strategy, on_progress)
        if not diff.differences:
            return str(diff)
        content = diff.encode_csv()  # named by its digest, so that it replaces no other result
        file = directory / f"differences-{hashlib.sha256(content).hexdigest()[:8]}.csv"
        write_derived_file(file, content, config.observer.on_message)
    return f"{diff}\nEvery difference is in {file}"
