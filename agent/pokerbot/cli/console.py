"""Terminal output at the selected verbosity, with control characters escaped."""

import logging
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import TextIO

lazy from tqdm import tqdm

from pokerbot.util.escaping import escape_terminal_lines
from pokerbot.util.progress import ProgressCallback, ignore_progress, show_progress

_is_quiet = False


class _ConsoleHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _write_line(self.format(record), sys.stderr)


_verbose_handler = _ConsoleHandler()
_verbose_handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))


def set_quiet(is_quiet: bool) -> None:
    """Suppress, or restore, all output except results and errors."""
    global _is_quiet
    _is_quiet = is_quiet


def is_quiet() -> bool:
    return _is_quiet


def set_verbose(is_verbose: bool) -> None:
    """Start, or stop, copying the package's log records to standard error."""
    logger = logging.getLogger("pokerbot")
    if is_verbose:
        logger.setLevel(logging.DEBUG)
        logger.addHandler(_verbose_handler)
    else:
        logger.removeHandler(_verbose_handler)


def print_result(text: object) -> None:
    """Print to standard output, even with `--quiet`."""
    _write_line(str(text), sys.stdout)


def print_status(text: object) -> None:
    """Print to standard output, unless `--quiet` is set."""
    if not _is_quiet:
        print_result(text)


def print_error(text: object) -> None:
    """Print to standard error, even with `--quiet`."""
    _write_line(str(text), sys.stderr)


def print_message(text: object) -> None:
    """Print to standard error, unless `--quiet` is set."""
    if not _is_quiet:
        print_error(text)


def open_progress_bar(
    unit: str = "", description: str | None = None
) -> AbstractContextManager[ProgressCallback]:
    """Return `show_progress`'s context manager, or a silent one if `--quiet` is set."""
    return nullcontext(ignore_progress) if _is_quiet else show_progress(unit, description)


def _write_line(text: str, stream: TextIO) -> None:
    with tqdm.external_write_mode(stream, nolock=True) if stream.isatty() else nullcontext():
        print(escape_terminal_lines(text), file=stream, flush=True)
