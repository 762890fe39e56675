"""The `pokerbot.actions` logger, and the routing of its records to the current run's handler."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pokerbot.util.escaping import escape_terminal

_current_handler: ContextVar[logging.Handler | None] = ContextVar("handler", default=None)
_startup_records: ContextVar[tuple[logging.LogRecord, ...]] = ContextVar("records", default=())


class _RoutingHandler(logging.Handler):
    """Escapes each record, and sends it to the context's handler and, by level, to `pokerbot`.

    Concurrent runs thus have separate logs, and an application's logging configuration neither
    filters a run's log nor receives records below the level that it has set.
    """

    def emit(self, record: logging.LogRecord) -> None:
        record.msg, record.args = escape_terminal(record.getMessage()), ()
        if handler := _current_handler.get():
            handler.handle(record)
        package_logger = logging.getLogger("pokerbot")
        if package_logger.isEnabledFor(record.levelno) and package_logger.hasHandlers():
            package_logger.handle(record)


class _BufferHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


logger = logging.getLogger("pokerbot.actions")
logger.setLevel(logging.INFO)
logger.propagate = False
logger.addHandler(_RoutingHandler())


@contextmanager
def route_records(handler: logging.Handler) -> Iterator[None]:
    """Send this context's records to `handler`, starting with any buffered startup records."""
    for record in _startup_records.get():
        handler.handle(record)
    _startup_records.set(())
    with _current_handler.set(handler):
        yield


@contextmanager
def buffer_startup_records() -> Iterator[None]:
    """Buffer the block's records for the next `route_records`: no log file is open yet."""
    buffer = _BufferHandler()
    with _current_handler.set(buffer):
        yield
    _startup_records.set(tuple(buffer.records))
