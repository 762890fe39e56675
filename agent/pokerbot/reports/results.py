"""Writing of every file that derives from a run's journal."""

import os
from collections import deque
from collections.abc import Callable
from pathlib import Path

from pokerbot.journal.derived_files import move_to_backup, write_derived_file
from pokerbot.journal.reader import read_run
from pokerbot.journal.run_directory import EARLIER_TABLE_FILENAME, FINAL_TABLE_FILENAME
from pokerbot.journal.schema import Run
from pokerbot.reports import export, phh
from pokerbot.reports.descriptions import is_arena_run
from pokerbot.reports.summary import render_summary
from pokerbot.util.progress import ProgressCallback, ignore_progress
lazy from pokerbot.analysis.review import review_runs
lazy from pokerbot.reports.html import run_page
lazy from pokerbot.reports.review_data import build_review_data
lazy from pokerbot.reports.review_text import format_review

type MessageCallback = Callable[[str], object]


def preload_reports() -> None:
    """Load the libraries and the template that `write_results` needs."""
    run_page.preload_page()


def write_results(
    directory: Path,
    on_message: MessageCallback = lambda message: None,
    on_progress: ProgressCallback = ignore_progress,
) -> Run:
    """Rebuild the derived files of the run in `directory`, and return the run.

    `on_message` receives each backup's path, the review of a spectated run, and warnings.
    `on_progress` receives the number of decisions reviewed.
    """
    run = read_run(directory)
    write_derived_file(directory / "hands.csv", export.encode_hands_csv(run), on_message)
    write_derived_file(directory / "equity_log.json", export.encode_equity_log(run), on_message)
    write_derived_file(directory / "hands.phhs", phh.encode_histories(run), on_message)
    _update_final_table(directory, run, on_message)
    review = None
    if run.start.is_spectated:
        review = build_review_data(review_runs([run], on_progress), [directory])
    write_derived_file(directory / "summary.md", render_summary(run, review), on_message)
    page = map(str.encode, run_page.stream_page(run, review))
    write_derived_file(directory / "report.html", page, on_message)
    if review and (review.decisions or review.unassessed_decisions):
        on_message(f"\n{format_review(review)}\n")
    return run


def _update_final_table(directory: Path, run: Run, on_message: MessageCallback) -> None:
    """Make the final table a copy of the last hand's result screenshot, or report its absence."""
    file, last_hands = directory / FINAL_TABLE_FILENAME, deque(run.iter_played_hands(), 1)
    screenshot = directory / Path(last_hands[0].screenshot or "").name if last_hands else directory
    if screenshot.is_file():
        write_derived_file(file, screenshot.read_bytes(), on_message)
    elif file.exists() and not run.end:  # a killed run's file may show an earlier hand
        if os.path.lexists(new_path := directory / EARLIER_TABLE_FILENAME):
            on_message(f"{new_path.name} is saved as {move_to_backup(new_path)}")
        on_message(f"{file.name} may show an earlier hand. It is saved as {file.rename(new_path)}")
    has_screen = run.start.source != "simulated" and not is_arena_run(run)
    if last_hands and has_screen and not file.exists():
        on_message(f"There is no {file.name}: no screenshot of the last hand's result was saved.")
