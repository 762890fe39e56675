"""Reading and validation of a run's journal."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pokerbot.journal.migration import migrate_unknown_stacks
from pokerbot.journal.schema import (
    FORMAT,
    JOURNAL_FILENAME,
    GameOver,
    HandRecord,
    JournalEntry,
    Run,
    RunEnd,
    RunStart,
)
from pokerbot.util.jsonl import JsonLinesStore, StoreError


@dataclass(frozen=True)
class _HandStream:
    """A journal's hands, decoded again on each iteration so that memory use is constant."""

    store: JsonLinesStore[JournalEntry]
    start: RunStart

    def __iter__(self) -> Iterator[HandRecord]:
        hands = (entry for entry in self.store if isinstance(entry, HandRecord))
        return migrate_unknown_stacks(hands, self.start) if self.start.format < 3 else hands


def get_journal_store(directory: Path) -> JsonLinesStore[JournalEntry]:
    return JsonLinesStore(directory / JOURNAL_FILENAME, JournalEntry, FORMAT)


def read_run(directory: Path) -> Run:
    """Return the run in `directory`. Raise `StoreError`, naming the line, if it is corrupt."""
    store = get_journal_store(directory)
    if not store.path.is_file():
        raise StoreError(f"{directory} contains no run: {JOURNAL_FILENAME} is missing")
    entries: list[JournalEntry] = []
    last_hand_number = 0
    for line_number, entry in store.iter_numbered():
        if error := _find_entry_error(entry, entries[-1] if entries else None, last_hand_number):
            raise store.make_corruption_error(line_number, error)
        if isinstance(entry, HandRecord):
            last_hand_number = entry.number or last_hand_number
        else:
            entries.append(entry)
    if not entries or not isinstance(entries[0], RunStart):
        raise StoreError(f'{store.path} does not start with an entry of type "run"')
    return Run(
        start=entries[0],
        hands=_HandStream(store, entries[0]),
        games=[entry for entry in entries if isinstance(entry, GameOver)],
        end=entries[-1] if isinstance(entries[-1], RunEnd) else None,
    )


def _find_entry_error(
    entry: JournalEntry, previous: JournalEntry | None, last_hand_number: int
) -> str | None:
    """Return why `entry` cannot follow `previous`, the last entry that is not a hand."""
    if isinstance(entry, RunStart):
        if previous:
            return "a second run starts here: use a separate directory for each run"
        return _find_settings_error(entry.settings)
    if previous is None:
        return "the run's first line is missing"
    if isinstance(previous, RunEnd):
        return "the run has already ended"
    if isinstance(entry, HandRecord):
        if (entry.status == "played") != (entry.number is not None):
            return f"a hand with status {entry.status!r} has the number {entry.number}"
        if entry.number is not None and entry.number <= last_hand_number:
            return f"hand {entry.number} comes after hand {last_hand_number}"
    return None


def _find_settings_error(settings: dict[str, object]) -> str | None:
    required_types: dict[str, type | tuple[type, ...]] = {"strategy": str, "deals": int}
    if settings.get("strategy") == "threshold":
        required_types |= dict.fromkeys(("raise_at", "call_at"), (int, float))
    for name, required_type in required_types.items():
        if not isinstance(settings.get(name), required_type):
            return f"the setting {name!r} is missing or of the wrong type"
    return None
