"""Reading of a person's table on a separate thread, so that a slow strategy misses no frame."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple, Protocol, Self

from pokerbot.desktop.pokerth.titles import is_local_table
from pokerbot.play.live.source import NetworkGameError
from pokerbot.poker import Impossible, TableView
from pokerbot.tracking.observation import MAX_BLIND_SECONDS, Observation
from pokerbot.tracking.views import has_state_changed
from pokerbot.vision import ImageArray, Reader, Unreadable, encode_png

POLL_INTERVAL_SECONDS = 0.5
_READABLE_POLL_SECONDS = MAX_BLIND_SECONDS / 3
"""Short enough that a stalled thread, which could miss a decision, shows as a late poll."""
TABLE_SEARCH_TIMEOUT_SECONDS = 1.0
"""The time without a local table after which the reason is reported and the frame is searched."""
MAX_ANIMATION_SECONDS = 6.0
"""The delay before an unreadable table is reported: at a low speed, dealing takes seconds."""
_MAX_QUEUE_LENGTH = 200


class Table(Protocol):
    """The coach's read-only access to the desktop."""

    title: str
    """Empty while no table is open."""
    no_table_message: str

    def wait_for_frame(self, timeout: float, /) -> ImageArray | None: ...


class _ReadFailure(NamedTuple):
    reason: str
    may_be_animation: bool = False


class TableMonitor:
    """Yields each new state of a table that shows every local-game indicator, and messages.

    Iteration raises `NetworkGameError` at any indicator of a network game.
    """

    def __init__(self, table: Table, reader: Reader) -> None:
        self._table, self._reader = table, reader
        self.current_view: TableView | None = None
        """What the table shows now, or None unless it shows every local-game indicator."""
        self._events = queue.Queue[Observation | str](_MAX_QUEUE_LENGTH)
        self._error: BaseException | None = None
        self._has_polled, self._is_stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run_thread, daemon=True)

    def __enter__(self) -> Self:
        """Start the thread, and wait until the table's title is known."""
        self._thread.start()
        self._has_polled.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopping.set()
        self._events.shutdown(immediate=True)
        self._thread.join()

    def __iter__(self) -> Iterator[Observation | str]:
        with suppress(queue.ShutDown):
            while True:
                yield self._events.get()
        if self._error:
            raise self._error

    def _run_thread(self) -> None:
        try:
            self._monitor_table()
        except BaseException as error:
            self.current_view, self._error = None, error
            self._events.shutdown()
            self._has_polled.set()

    def _monitor_table(self) -> None:
        frame, reported_failure = None, None
        reading: Observation | _ReadFailure = _ReadFailure("the table is not visible")
        search_time, animation_end_time = monotonic(), 0.0
        last_readable_time, is_continuous = 0.0, False
        while not self._is_stopping.is_set():
            timeout = _READABLE_POLL_SECONDS if self.current_view else POLL_INTERVAL_SECONDS
            new_frame, poll_time = self._table.wait_for_frame(timeout), monotonic()
            self._has_polled.set()
            if self.current_view:
                search_time = monotonic() + TABLE_SEARCH_TIMEOUT_SECONDS
                animation_end_time = monotonic() + MAX_ANIMATION_SECONDS
            is_search_due = monotonic() >= search_time
            frame = frame if new_frame is None else new_frame
            if not self._table.title:
                frame, reading = None, _ReadFailure(self._table.no_table_message)
            elif frame is not None and (new_frame is not None or is_search_due):
                reading = self._read_frame(frame, search=is_search_due)
                if is_search_due:
                    frame = None  # after a full search, only a new frame can change the reading

            if isinstance(reading, Observation):
                previous_view, self.current_view = self.current_view, reading.view
                is_continuous &= poll_time - last_readable_time <= MAX_BLIND_SECONDS
                last_readable_time = poll_time
                if reported_failure:
                    self._events.put("Following the table.")
                if not previous_view or has_state_changed(previous_view, reading.view):
                    self._events.put(reading._replace(is_continuous=is_continuous))
                    is_continuous = True
                is_continuous |= reading.view.my_turn  # no decision is missed while one shows
                reported_failure = None
                continue
            self.current_view = None
            if is_search_due:
                search_time = monotonic() + TABLE_SEARCH_TIMEOUT_SECONDS
                is_animating = reading.may_be_animation and monotonic() < animation_end_time
                if reading != reported_failure and not is_animating:
                    self._events.put(f"Waiting: {reading.reason}.")
                    reported_failure = reading

    def _read_frame(self, frame: ImageArray, *, search: bool) -> Observation | _ReadFailure:
        if not is_local_table(title := self._table.title):
            raise NetworkGameError(
                f"coach follows local games only, and the window is titled {title!r}"
            )
        try:
            view = self._reader.read(frame, search=search)
        except (Unreadable, Impossible) as error:
            return _ReadFailure(f"the table cannot be read: {error}", may_be_animation=True)
        if view.network:
            raise NetworkGameError(f"coach follows local games only, and {view.not_local}")
        if view.not_local:
            return _ReadFailure(view.not_local)
        return Observation(view, partial(encode_png, frame))
