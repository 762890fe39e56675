"""The files of a run's directory, and the archiving of a previous run."""

import itertools
import os
import re
from datetime import datetime
from pathlib import Path

from pokerbot.errors import PokerbotError
from pokerbot.journal.derived_files import MANIFEST_FILENAME, get_original_name
from pokerbot.journal.schema import JOURNAL_FILENAME
from pokerbot.journal.screenshot_names import ScreenshotName
from pokerbot.util.jsonl import iter_lines

ACTION_LOG_FILENAME = "actions.log"
FINAL_TABLE_FILENAME = "final_table.png"
LAST_FRAME_FILENAME = "last_frame.png"
EARLIER_TABLE_FILENAME = "earlier_table.png"
"""The new name of a final table that does not show the last hand."""
DERIVED_FILENAMES = ("hands.csv", "hands.phhs", "equity_log.json", "summary.md", "report.html")
_RESERVED_FILENAMES = frozenset(
    {
        *(JOURNAL_FILENAME, ACTION_LOG_FILENAME, FINAL_TABLE_FILENAME, LAST_FRAME_FILENAME),
        *DERIVED_FILENAMES,
    }
)
_MARKER_SEARCH_LENGTH = 16_384


def check_overwrite_allowed(file: Path, marker: str) -> None:
    """Raise unless `file` is absent, is empty, or has the pattern `marker` near its start."""
    if os.path.lexists(file) and not _has_marker(file, marker):
        raise _make_conflict_error(file)


def archive_previous_run(directory: Path, hand_count: float) -> Path | None:
    """Move the run in `directory`, if any, to a subdirectory named by its date, and return that.

    Raises:
        PokerbotError: Before moving anything, if another file has a name that the next run needs.
            That run saves screenshots of up to `hand_count` hands.
    """
    journal = directory / JOURNAL_FILENAME
    check_overwrite_allowed(journal, r'"type":\s*"run"')
    run_filenames, next_hand_number = _scan_journal(journal) if journal.exists() else (set(), 0)
    run_files = []
    for file in sorted(directory.iterdir()):
        screenshot = ScreenshotName.parse(file.name) if file.suffix == ".png" else None
        if get_original_name(file.name) in run_filenames or (
            screenshot and 0 < screenshot.hand_number <= next_hand_number
        ):
            run_files.append(file)
        elif file.name in _RESERVED_FILENAMES or (
            screenshot and hand_count and screenshot.hand_number <= hand_count + 1
        ):
            raise _make_conflict_error(file)
    if not run_files:
        return None
    date = datetime.fromtimestamp(journal.stat().st_mtime).strftime("%Y-%m-%d_%H-%M-%S")
    names = itertools.chain([date], (f"{date}_{index}" for index in itertools.count(2)))
    archive = next(directory / name for name in names if not os.path.lexists(directory / name))
    archive.mkdir()
    if (manifest := directory / MANIFEST_FILENAME).is_file():  # it may also list an arena's files
        manifest.copy_into(archive)
    # The journal identifies the other files, so it is moved last.
    for file in sorted(run_files, key=lambda file: file == journal):
        file.rename(archive / file.name)
    return archive


def _scan_journal(journal: Path) -> tuple[set[str], int]:
    """Return the run's file names, and the number of the hand after its last one.

    This searches the text, so that a corrupt journal or a later format can be archived too.
    """
    filenames, last_hand_number = {*_RESERVED_FILENAMES, EARLIER_TABLE_FILENAME}, 0
    for _, line in iter_lines(journal):
        filenames.update(re.findall(r'"screenshot":\s*"([^"]+)"', line))
        hand_numbers = map(int, re.findall(r'"number":\s*(\d{1,9})', line))
        last_hand_number = max([last_hand_number, *hand_numbers])
    return filenames, last_hand_number + 1


def _has_marker(file: Path, marker: str) -> bool:
    if not file.is_file():
        return False
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        prefix = stream.read(_MARKER_SEARCH_LENGTH)
    return not prefix or bool(re.search(marker, prefix))


def _make_conflict_error(file: Path) -> PokerbotError:
    return PokerbotError(
        f"{file} is not part of a pokerbot run, and would be replaced:"
        " move it, or choose another --out"
    )
