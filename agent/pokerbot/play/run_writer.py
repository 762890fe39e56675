"""Delivery of the playing loop's events to the run's directory and to an observer."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from pathlib import Path

from pokerbot.journal.run_directory import FINAL_TABLE_FILENAME
from pokerbot.journal.schema import GameOver, HandRecord, Run, RunEnd, RunStart
from pokerbot.journal.writer import JournalWriter
from pokerbot.play.events import ActionConfirmed, Event, ResultObserved, ScreenshotEvent
from pokerbot.play.live.action_log import log_journal_entry
from pokerbot.play.png_metadata import encode_screenshot
from pokerbot.reports.results import write_results
from pokerbot.util.progress import ProgressCallback, ignore_progress
from pokerbot.util.signals import defer_signals


class RunObserver:
    """Receives a run's progress. This base class ignores it."""

    def on_message(self, message: str) -> None: ...

    def on_action(self, event: ActionConfirmed) -> None: ...

    def on_record(self, entry: HandRecord | GameOver) -> None: ...

    def on_finish(self, run: Run, directory: Path) -> None: ...

    def open_review_progress(self) -> AbstractContextManager[ProgressCallback]:
        """Return a context for the progress of the review that follows a spectated run."""
        return nullcontext(ignore_progress)


class RunWriter:
    """Writes the journal and the screenshots as events arrive, and the derived files at the end."""

    def __init__(
        self, directory: Path, start: RunStart, observer: RunObserver, *, save_screenshots: bool
    ) -> None:
        self._directory, self._start, self._observer = directory, start, observer
        self._save_screenshots = save_screenshots
        self._journal = JournalWriter(directory)
        self.played_hand_count = 0
        self._pending_filenames: list[str] = []
        """The screenshots of the hand in progress, which are deleted if it is abandoned."""
        self._pending_result_png: Callable[[], bytes] | None = None
        self._last_result_png: Callable[[], bytes] | None = None

    def start_run(self) -> None:
        self._journal.append_entry(self._start)

    def write_event(self, event: Event) -> None:
        self._store_event(event)
        if isinstance(event, ActionConfirmed):
            self._observer.on_action(event)
        elif isinstance(event, HandRecord | GameOver):
            self._observer.on_record(event)

    def finish_run(self, final_events: Iterable[Event], cause: str | None) -> Run:
        """Write every file before notifying the observer, whose terminal may be closed."""
        messages: list[str] = []
        with ExitStack() as stack:
            stack.enter_context(defer_signals())
            try:
                for event in final_events:
                    self._store_event(event)
                if self._last_result_png and not self._save_screenshots:
                    self._journal.save_file(FINAL_TABLE_FILENAME, self._last_result_png)
                self._journal.append_entry(RunEnd(cause=cause))
            finally:
                self._journal.close()
            on_progress: ProgressCallback = ignore_progress
            if self._start.is_spectated:
                stack.close()  # the review can take minutes, so Ctrl-C must stop it
                on_progress = stack.enter_context(self._observer.open_review_progress())
            run = write_results(self._directory, messages.append, on_progress)
        for message in messages:
            self._observer.on_message(message)
        self._observer.on_finish(run, self._directory)
        return run

    def _store_event(self, event: Event) -> None:
        if isinstance(event, ScreenshotEvent):
            if event.has_rows:
                self._pending_filenames.append(event.filename)
            self._journal.save_file(event.filename, partial(encode_screenshot, event.observation))
        elif isinstance(event, ResultObserved):
            self._pending_result_png = event.png
        elif isinstance(event, HandRecord | GameOver):
            with defer_signals():
                self._journal.append_entry(event)
                if isinstance(event, HandRecord):
                    self._commit_hand(event)
            log_journal_entry(event)

    def _commit_hand(self, hand: HandRecord) -> None:
        if hand.number:
            self.played_hand_count, self._last_result_png = hand.number, self._pending_result_png
        elif hand.status == "abandoned":
            for filename in self._pending_filenames:
                self._journal.remove_file(filename)
        else:
            return  # the record of skipped hands precedes that of the hand in progress
        self._pending_filenames, self._pending_result_png = [], None
