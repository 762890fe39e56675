"""A live run's `actions.log`: one line for each reading, decision, input, retry and fault."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TextIO

from pokerbot.desktop.log import logger, route_records
from pokerbot.journal.run_directory import ACTION_LOG_FILENAME
from pokerbot.journal.schema import GameOver, HandRecord, RunStart
from pokerbot.poker import Decision, Spot, TableView

_LIVE_SOURCES = ("private", "attached", "coach")


class _LineFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created).astimezone()
        timestamp = time.isoformat(timespec="milliseconds")
        return f"{timestamp} {record.levelname} {record.getMessage()}"


class _FileHandler(logging.StreamHandler[TextIO]):
    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a failed write: on a full disk, the journal's next write stops the run."""
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)


@contextmanager
def open_action_log(directory: Path, start: RunStart) -> Iterator[None]:
    """Log the block, and any exception that ends it, to `directory`. Ignore offline runs."""
    if start.source not in _LIVE_SOURCES:
        yield
        return
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW
    stream = os.fdopen(
        os.open(directory / ACTION_LOG_FILENAME, flags, 0o666), "a", encoding="utf-8"
    )
    handler = _FileHandler(stream)
    handler.setFormatter(_LineFormatter())
    try:
        with route_records(handler):
            logger.info(
                "start: pokerbot %s, source %s, seed %d", start.version, start.source, start.seed
            )
            try:
                yield
            except BaseException as error:
                logger.error("fault: %s: %s", type(error).__name__, str(error) or "interrupted")
                raise
            logger.info("end: run finished")
    finally:
        with suppress(OSError):
            stream.close()


def log_reading(view: TableView) -> None:
    logger.info("reading: game %d, hand %d, %s", view.game, view.hand, view)


def log_decision(spot: Spot, decision: Decision) -> None:
    logger.info(
        "decision: %s%s, equity %.2f%%, reason %r",
        decision.verdict,
        f" {decision.amount}" if decision.amount else "",
        100 * spot.equity,
        decision.reason,
    )


def log_journal_entry(entry: HandRecord | GameOver) -> None:
    if isinstance(entry, GameOver):
        logger.info("game: %d ended, finishing position %s", entry.game, entry.place or "unknown")
    elif entry.number:
        logger.info("hand: %d recorded, result %s", entry.number, entry.result or "unknown")
    else:
        level = logging.WARNING if entry.status == "abandoned" else logging.INFO
        logger.log(level, "hand: no rows, status %s", entry.status)


def log_message(message: str) -> None:
    logger.info("message: %s", message)
