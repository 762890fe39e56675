"""Starting, messaging and stopping worker processes."""

import contextlib
import os
import signal
import subprocess
import sys
import termios
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, Self

from pokerbot.arena.messages import (
    GameRequest,
    GameResult,
    WorkerConfig,
    WorkerMessage,
    WorkerReady,
)
from pokerbot.errors import PokerbotError
from pokerbot.journal.schema import HandRecord

_WORKER_PROGRAM = """import sys
sys.path[:] = sys.argv[3:]
from pokerbot.arena.worker import serve_requests
serve_requests(int(sys.argv[1]), int(sys.argv[2]))"""
_SHUTDOWN_TIMEOUT_SECONDS = 3


class Worker:
    """A new interpreter in its own process group, whose standard output is standard error."""

    def __init__(self, config: WorkerConfig) -> None:
        self.config = config
        self._connection: Connection[Any, Any]
        self._connection, child_connection = Pipe()
        child_lifeline, self._lifeline = Pipe(duplex=False)
        descriptors = [child_connection.fileno(), child_lifeline.fileno()]
        search_path = [str(Path(entry).absolute()) for entry in sys.path]
        with child_connection, child_lifeline:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-c", _WORKER_PROGRAM, *map(str, descriptors), *search_path],
                env={"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", **os.environ},
                stdin=None if config.is_interactive else subprocess.DEVNULL,
                stdout=2,
                pass_fds=descriptors,
                start_new_session=True,
            )
        self.send(config)

    def fileno(self) -> int:
        return self._connection.fileno()

    def send(self, message: WorkerConfig | GameRequest | None) -> None:
        """Send `message`; None requests a shutdown. `receive` reports a closed connection."""
        with contextlib.suppress(ConnectionError):
            self._connection.send(message)

    def receive(self) -> WorkerMessage:
        try:
            message: WorkerMessage = self._connection.recv()
        except EOFError, ConnectionError:
            name = self.config.participant.name
            return GameResult(abort_reason=f"the worker process of {name} exited unexpectedly")
        return message

    def stop(self, timeout: float) -> None:
        """Wait up to `timeout` seconds for an exit, then kill the process group."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._connection.close()
        self._lifeline.close()


class WorkerPool:
    """Workers that each serve one config, so that compared strategies share no process state."""

    def __init__(self) -> None:
        self._busy_workers: list[Worker] = []
        self._idle_workers: list[Worker] = []
        self._digests: dict[WorkerConfig, WorkerReady] = {}
        self._terminal_mode = _get_terminal_mode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: object, *_: object) -> None:
        with contextlib.ExitStack() as stack:
            stack.callback(self._restore_terminal_mode)
            for worker in self._idle_workers + self._busy_workers:
                stack.callback(worker.stop, 0 if exception_type else _SHUTDOWN_TIMEOUT_SECONDS)
                worker.send(None)

    def load_strategies(self, configs: Sequence[WorkerConfig]) -> list[WorkerReady]:
        """Start an idle worker for each config, and return the digests that they report."""
        workers = []
        for config in configs:
            workers.append(Worker(config))
            self._idle_workers.append(workers[-1])
        for worker in workers:
            message = worker.receive()
            if isinstance(message, GameResult):
                raise PokerbotError(message.abort_reason)
            assert isinstance(message, WorkerReady)
            self._digests[worker.config] = message
        return [self._digests[config] for config in configs]

    def submit(self, config: WorkerConfig, request: GameRequest) -> Worker:
        """Send `request` to an idle worker with `config`, or to a new one."""
        worker = next((idle for idle in self._idle_workers if idle.config is config), None)
        if worker:
            self._idle_workers.remove(worker)
        self._busy_workers.append(worker := worker or Worker(config))
        worker.send(request)
        return worker

    def wait_for_model_calls(self) -> None:
        """Wait until no worker with a language model is busy, so that every call is logged."""
        while any(worker.config.budget for worker in self._busy_workers):
            list(self.receive_messages())

    def receive_messages(self) -> Iterator[tuple[Worker, HandRecord | GameResult]]:
        """Block until a busy worker is readable. A worker whose game was aborted is stopped."""
        descriptors = wait([worker.fileno() for worker in self._busy_workers])
        for worker in [item for item in self._busy_workers if item.fileno() in descriptors]:
            message = worker.receive()
            if isinstance(message, WorkerReady):
                if message != self._digests[worker.config]:
                    raise PokerbotError(
                        f"the source of {worker.config.participant.name} or of an opponent changed"
                        " during the run: run the arena again to play a new series"
                    )
                continue
            if isinstance(message, GameResult):
                self._busy_workers.remove(worker)
                if message.finishing_position:
                    self._idle_workers.append(worker)
                else:
                    worker.stop(0)
            yield worker, message

    def _restore_terminal_mode(self) -> None:
        """Undo the raw mode that a killed debugger leaves, if the workers could run one."""
        is_interactive = any(config.is_interactive for config in self._digests)
        if is_interactive and self._terminal_mode and _get_terminal_mode():
            with contextlib.suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, self._terminal_mode)


def _get_terminal_mode() -> list[Any] | None:
    """Return the attributes of standard input if this process is its terminal's foreground job."""
    with contextlib.suppress(OSError, termios.error):
        if os.tcgetpgrp(0) == os.getpgrp():
            return termios.tcgetattr(0)
    return None
