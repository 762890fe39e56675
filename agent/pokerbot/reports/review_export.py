"""The review of several run directories, and its page."""

from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path

from pokerbot.analysis.review import review_runs
from pokerbot.errors import PokerbotError
from pokerbot.journal.derived_files import write_derived_file
from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import JOURNAL_FILENAME, Run
from pokerbot.reports.html.review_page import stream_review_page
from pokerbot.reports.review_data import ReviewData, build_review_data
from pokerbot.util.files import lock_directory
from pokerbot.util.progress import ProgressCallback, ignore_progress

REVIEW_PAGE_FILENAME = "review.html"


def review_directories(
    directories: Iterable[Path], on_progress: ProgressCallback = ignore_progress
) -> ReviewData:
    """Review each run once, oldest first. A directory that is no run is searched for runs."""
    run_directories = (run for directory in directories for run in _find_runs(directory.resolve()))
    runs = {directory: read_run(directory) for directory in run_directories}
    ordered_directories = sorted(runs, key=lambda key: _get_start_time(key, runs[key]))
    review = review_runs([runs[directory] for directory in ordered_directories], on_progress)
    return build_review_data(review, ordered_directories)


def write_review_page(
    review: ReviewData, output_directory: Path, on_message: Callable[[str], object]
) -> Path:
    """Write `review.html`, and return its path."""
    file = output_directory / REVIEW_PAGE_FILENAME
    with lock_directory(output_directory):
        write_derived_file(file, map(str.encode, stream_review_page(review)), on_message)
    return file


def _find_runs(directory: Path) -> list[Path]:
    if (directory / JOURNAL_FILENAME).exists():
        return [directory]
    if journals := sorted(directory.rglob(JOURNAL_FILENAME)):
        return [journal.parent for journal in journals]
    raise PokerbotError(
        f"{directory} contains no run: there is no {JOURNAL_FILENAME} in it or below it."
        " Make one of screenshots or a video with `pokerbot replay`, or of an arena with"
        " `pokerbot report`"
    )


def _get_start_time(directory: Path, run: Run) -> float:
    try:
        return datetime.fromisoformat(run.start.started).timestamp()
    except ValueError:
        raise PokerbotError(
            f"{directory / JOURNAL_FILENAME} is damaged: `started` is {run.start.started!r},"
            " which is not an ISO 8601 time"
        ) from None
