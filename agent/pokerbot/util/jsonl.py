"""The append-only JSON Lines store behind run journals, arena journals and audit logs."""

import fcntl
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from pokerbot.errors import PokerbotError

MAX_LINE_LENGTH = 64_000_000


class StoreError(PokerbotError):
    """A store that is missing, corrupt, of another type, or written by a later release."""


class _Header(msgspec.Struct):
    format: int = 1
    version: int | str = 1
    """The format version in an audit log; the release, as a string, in a run's journal."""


@dataclass(frozen=True)
class JsonLinesStore[Entry]:
    """A file of `entry_type` entries whose first line declares a format up to `max_format`.

    A truncated last line is ignored, and overwritten by the next append. Any other line that is
    not JSON raises `StoreError`, unless `on_warning` is given to report and skip it.
    """

    path: Path
    entry_type: Any
    max_format: int = 1
    on_warning: Callable[[str], None] | None = None

    def __iter__(self) -> Iterator[Entry]:
        return (entry for _, entry in self.iter_numbered())

    def iter_numbered(self) -> Iterator[tuple[int, Entry]]:
        """Yield each entry with its line number."""
        decoder = msgspec.json.Decoder(self.entry_type)
        for index, (line_number, line) in enumerate(iter_lines(self.path)):
            try:
                if not index and _parse_format_version(line) > self.max_format:
                    raise StoreError(
                        f"{self.path} is from a later pokerbot:"
                        f" this release reads formats up to version {self.max_format}"
                    )
                entry = decoder.decode(line)
            except msgspec.ValidationError as error:
                raise self.make_corruption_error(line_number, error) from error
            except RecursionError as error:
                raise self.make_corruption_error(
                    line_number, "JSON is nested too deeply"
                ) from error
            except msgspec.DecodeError as error:
                if self.on_warning:
                    self.on_warning(f"skipped the damaged line {line_number} of {self.path}")
                elif line.endswith("\n") or not index:
                    raise self.make_corruption_error(line_number, error) from error
            else:
                yield line_number, entry

    def make_corruption_error(self, line_number: int, reason: object) -> StoreError:
        return StoreError(f"{self.path}, line {line_number}, is damaged: {reason}")

    def append(self, entry: Entry, *, sync: bool = False) -> None:
        """Append `entry` under an exclusive lock. With `sync`, call fsync before returning."""
        if len(line := encode_line(entry)) > MAX_LINE_LENGTH:
            raise StoreError(f"an entry for {self.path} exceeds {MAX_LINE_LENGTH:,} characters")
        with self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
                _repair_last_line(file, size)
            file.write(line)
            file.flush()
            if sync:
                os.fsync(file.fileno())


def iter_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each non-blank line with its number. Raise `StoreError` past `MAX_LINE_LENGTH`."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
            if len(line) > MAX_LINE_LENGTH:
                raise StoreError(
                    f"{path}, line {line_number}, exceeds {MAX_LINE_LENGTH:,} characters"
                )
            if not line.isspace():
                yield line_number, line


def encode_line(entry: object) -> bytes:
    return msgspec.json.encode(entry) + b"\n"


def _parse_format_version(line: str) -> int:
    header = msgspec.json.decode(line, type=_Header)
    return max(header.format, header.version if isinstance(header.version, int) else 1)


def _repair_last_line(file: BinaryIO, size: int) -> None:
    """Terminate the last line if it is valid JSON or the only line; otherwise remove it."""
    file.seek(max(0, size - MAX_LINE_LENGTH))
    preceding_lines, _, last_line = file.read().rpartition(b"\n")
    try:
        msgspec.json.decode(last_line if preceding_lines else b"{}")
        file.write(b"\n")
    except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
        file.truncate(size - len(last_line))
