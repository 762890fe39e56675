"""Deferral of termination signals during critical sections."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

TERMINATION_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def defer_signals() -> Iterator[None]:
    """Defer `TERMINATION_SIGNALS` until the block exits, then raise the first one received."""
    pending_signals: list[int] = []
    is_main_thread = threading.current_thread() is threading.main_thread()
    previous_handlers = {
        signal_number: signal.signal(
            signal_number, lambda number, _: pending_signals.append(number)
        )
        for signal_number in (TERMINATION_SIGNALS if is_main_thread else ())
    }
    try:
        yield
    finally:
        for signal_number, handler in previous_handlers.items():
            signal.signal(signal_number, handler)
        if pending_signals:
            signal.raise_signal(pending_signals[0])
