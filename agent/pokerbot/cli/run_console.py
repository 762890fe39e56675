"""Terminal output of a run: a line for each action, and a progress bar."""

from contextlib import AbstractContextManager
from pathlib import Path

from pokerbot.cli.console import open_progress_bar, print_message, print_result, print_status
from pokerbot.journal.schema import GameOver, HandRecord, Run
from pokerbot.play.events import ActionConfirmed
from pokerbot.play.run_writer import RunObserver
from pokerbot.reports.export import format_equity, format_played_action
from pokerbot.util.progress import ProgressCallback, ignore_progress


class RunConsole(RunObserver):
    """Prints a run's events, and reports the hands played of `hand_count` to `on_progress`."""

    def __init__(
        self, hand_count: int | None = None, on_progress: ProgressCallback = ignore_progress
    ) -> None:
        self._hand_count, self._on_progress = hand_count, on_progress

    def on_message(self, message: str) -> None:
        print_message(message)

    def on_action(self, event: ActionConfirmed) -> None:
        hand_number, record = event.hand_number, event.record
        action = format_played_action(record)
        print_status(
            f"hand {hand_number:<3} {record.street:<7} {' '.join(record.hole)}"
            f" | {' '.join(record.board):<14} pot {record.pot:<6}"
            f" equity {format_equity(record):>7}  {record.decision}"
            + (f" ({action})" if action not in ("", record.decision) else "")
        )

    def on_record(self, entry: HandRecord | GameOver) -> None:
        if isinstance(entry, GameOver):
            print_status(f"game {entry.game}: {entry.outcome}")
        elif entry.number:
            self._on_progress(entry.number, self._hand_count)
        elif entry.status == "abandoned":
            self.on_message("A hand that could not be followed to its end has no rows.")

    def on_finish(self, run: Run, directory: Path) -> None:
        print_result(f"{run}. The files are in {directory.absolute()}")

    def open_review_progress(self) -> AbstractContextManager[ProgressCallback]:
        return open_progress_bar("decision", "Reviewing")
