"""Executable lookup, and child processes that terminate with this process."""

import contextlib
import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from pokerbot.desktop.errors import DesktopError

PACKAGE_BY_PROGRAM = frozendict(Xvfb="xvfb", openbox="openbox", wmctrl="wmctrl", xdotool="xdotool")
"""The Debian package of each required program other than the game."""

_TERMINATION_TIMEOUT_SECONDS = 2

# Only the parent holds the write end of standard input, so `read` returns when the parent
# exits, even on SIGKILL.
_PARENT_DEATH_WRAPPER = """directory=$1 signal=$2; shift 2; exec 3<&0
(read -r _ <&3; rm -rf "$directory"; kill -s "$signal" 0) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-"""


def find_program(name: str) -> str:
    """Return the absolute path of an executable on PATH or, failing that, in `/usr/games`."""
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if not path:
        raise DesktopError(
            f"{name} is not installed: sudo apt-get install {PACKAGE_BY_PROGRAM.get(name, name)}"
        )
    return str(Path(path).absolute())


class ManagedProcess:
    """A child process in its own session, with its output discarded unless `pipe_stdout` is set.

    If the parent dies first, `temporary_directory` is removed and the child's process group
    receives `termination_signal`.
    """

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        temporary_directory: Path,
        *,
        termination_signal: signal.Signals = signal.SIGKILL,
        pipe_stdout: bool = False,
    ) -> None:
        self._termination_signal = termination_signal
        self.process = subprocess.Popen(
            [
                *("/bin/sh", "-c", _PARENT_DEATH_WRAPPER, "sh"),
                temporary_directory,
                termination_signal.name.removeprefix("SIG"),
                find_program(command[0]),
                *command[1:],
            ],
            env=environment,
            cwd=temporary_directory,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if pipe_stdout else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def describe_exit(self) -> str:
        """Return how the process ended, as a verb phrase."""
        if (status := self.process.returncode) < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def terminate(self) -> None:
        """Signal the process group, then kill what remains of it. Idempotent."""
        if self.process.stdin and self.process.stdin.closed:
            return
        for signal_number in (self._termination_signal, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(self.process.pid, signal_number)
                self.process.wait(_TERMINATION_TIMEOUT_SECONDS)
        self.process.__exit__(None, None, None)
