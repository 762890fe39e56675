"""Replacement of derived files without losing a user's edits.

Each directory has a manifest of the SHA-256 digests of the files written to it. A file that
matches neither its recorded digest nor its new content is renamed to a backup.
"""

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pokerbot.util.files import write_atomically

MANIFEST_FILENAME = ".pokerbot.sha256"
_BACKUP_INFIX = re.compile(r"\.backup-\d+(?=\.\w+$)")
_MAX_MANIFEST_SIZE = 1_000_000


def write_derived_file(
    file: Path, content: bytes | str | Iterable[bytes], on_message: Callable[[str], object]
) -> None:
    """Write `file` atomically. If that would lose an edit, back it up and call `on_message`.

    The caller holds the directory's lock.
    """
    content = content.encode() if isinstance(content, str) else content
    manifest_file, new_digest = file.with_name(MANIFEST_FILENAME), hashlib.sha256()
    digests = _read_manifest(manifest_file)

    def iter_chunks() -> Iterator[bytes]:
        for chunk in [content] if isinstance(content, bytes) else content:
            new_digest.update(chunk)
            yield chunk
        # Checked last, so that a failure to produce the content leaves `file` in place.
        if os.path.lexists(file) and not _has_digest(
            file, {new_digest.hexdigest(), digests.get(file.name)}
        ):
            reason = (
                "has changed since pokerbot wrote it"
                if file.name in digests
                else "has no recorded checksum, so it may have been edited"
            )
            on_message(f"{file.name} {reason}. It is saved as {move_to_backup(file)}")

    write_atomically(file, iter_chunks())
    digests[file.name] = new_digest.hexdigest()
    write_atomically(manifest_file, "".join(f"{digests[name]}  {name}\n" for name in digests))


def move_to_backup(file: Path) -> Path:
    """Rename `file` to the first unused `STEM.backup-N.EXTENSION`, and return that path."""
    candidates = (file.with_stem(f"{file.stem}.backup-{index}") for index in itertools.count(1))
    return file.rename(next(itertools.filterfalse(os.path.lexists, candidates)))


def get_original_name(filename: str) -> str:
    """Return the name of the file of which `filename` is a backup, or else `filename`."""
    return _BACKUP_INFIX.sub("", filename)


def _has_digest(file: Path, digests: set[str | None]) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() in digests


def _read_manifest(file: Path) -> dict[str, str]:
    """Return the digests by file name, from `sha256sum` lines. Other lines are ignored."""
    if not file.is_file():
        return {}
    with file.open(encoding="utf-8", errors="replace") as stream:
        entries = re.findall(r"([0-9a-f]{64})  (.+)", stream.read(_MAX_MANIFEST_SIZE))
    return {name: digest for digest, name in entries}
