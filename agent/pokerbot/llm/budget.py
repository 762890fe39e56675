"""A run's call limit and consecutive-error counters, shared by all of its processes."""

import fcntl
import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Budget:
    """Counters, each stored as the size of a file in `directory`."""

    directory: Path
    max_calls: int

    @contextmanager
    def reserve_call(self) -> Iterator[bool]:
        """Yield whether the block may make one call.

        A denial ends the run, so it first waits for the calls in flight in other processes.
        """
        with (self.directory / "in-flight").open("ab") as lock_file:
            fcntl.flock(lock_file, fcntl.LOCK_SH)
            is_allowed = _increment_counter(self.directory / "calls") <= self.max_calls
            if not is_allowed:
                fcntl.flock(lock_file, fcntl.LOCK_EX)
            yield is_allowed

    def count_consecutive(self, counter_name: str, has_occurred: bool) -> int:
        """Increment the counter if `has_occurred`, otherwise reset it, and return its value."""
        path = self.directory / hashlib.sha256(counter_name.encode()).hexdigest()
        if has_occurred:
            return _increment_counter(path)
        path.unlink(missing_ok=True)
        return 0


@contextmanager
def create_budget(max_calls: int) -> Iterator[Budget]:
    """Yield a budget in a temporary directory."""
    with tempfile.TemporaryDirectory(prefix="pokerbot-") as directory:
        yield Budget(Path(directory), max_calls)


def _increment_counter(path: Path) -> int:
    """Return the incremented value, which is unique across processes since appends are atomic."""
    with path.open("ab", buffering=0) as counter_file:
        counter_file.write(b".")
        return counter_file.tell()
