"""Asynchronous, ordered writing of a run's journal and screenshots."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from pokerbot.journal.reader import get_journal_store
from pokerbot.journal.schema import HandRecord, JournalEntry
from pokerbot.util.files import write_atomically

_MAX_PENDING_WRITES = 12


class JournalWriter:
    """Writes on a background thread. A failed write cancels the rest and raises in a later call."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._executor = ThreadPoolExecutor(1)
        self._pending_writes: deque[Future[None]] = deque()
        self._has_failed = False

    def append_entry(self, entry: JournalEntry) -> None:
        if isinstance(entry, HandRecord):
            entry = replace(entry, settled=entry.net_chips is not None)
        self._submit_write(lambda: get_journal_store(self._directory).append(entry))

    def save_file(self, name: str, get_content: Callable[[], bytes]) -> None:
        self._submit_write(lambda: write_atomically(self._directory / name, get_content()))

    def remove_file(self, name: str) -> None:
        self._submit_write(lambda: (self._directory / name).unlink(missing_ok=True))

    def close(self) -> None:
        self._executor.shutdown()
        while self._pending_writes:
            self._pending_writes.popleft().result()

    def _submit_write(self, write: Callable[[], None]) -> None:
        def write_unless_failed() -> None:
            if not self._has_failed:
                self._has_failed = True
                write()
                self._has_failed = False

        pending = self._pending_writes
        pending.append(self._executor.submit(write_unless_failed))
        while pending and (pending[0].done() or len(pending) > _MAX_PENDING_WRITES):
            pending.popleft().result()
