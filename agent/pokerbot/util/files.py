"""Atomic file replacement and directory locks."""

import errno
import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pokerbot.errors import PokerbotError


def write_atomically(file: Path, content: bytes | str | Iterable[bytes]) -> None:
    """Replace `file` by renaming a temporary file, so that a failed write keeps the old content.

    The temporary file is created exclusively, which never follows a symbolic link.
    """
    temporary_file = file.with_name(f".pokerbot-{os.urandom(8).hex()}.part")
    content = content.encode() if isinstance(content, str) else content
    try:
        with temporary_file.open("xb") as stream:
            stream.writelines([content] if isinstance(content, bytes) else content)
        temporary_file.replace(file)
    except BaseException as error:
        temporary_file.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(file)) from None
        raise


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Create `directory` and hold an exclusive advisory lock on it, without blocking."""
    directory.mkdir(parents=True, exist_ok=True)
    if not os.access(directory, os.W_OK | os.X_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(directory))
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PokerbotError(
                f"another run is writing to {directory}: choose another --out"
            ) from None
        yield
    finally:
        os.close(descriptor)
