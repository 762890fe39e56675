"""Supervision of a running strategy: slow decisions, failures, and its standard output."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from pokerbot.poker import Decision, Spot
from pokerbot.strategy.base import Strategy, StrategyError, request_decision
from pokerbot.strategy.failure_report import write_failure_report
from pokerbot.util.escaping import escape_terminal

type MessageCallback = Callable[[str], None]

_MAX_POLL_INTERVAL_SECONDS = 1


@contextmanager
def run_with_watchdog(
    strategy: Strategy,
    name: str,
    output_directory: Path,
    timeout: float,
    on_message: MessageCallback,
) -> Iterator[Strategy]:
    """Yield a wrapper that reports failures, and decisions that exceed `timeout` seconds."""
    pending_decision: tuple[float, Spot] | None = None
    stop_event, output_directory = threading.Event(), output_directory.absolute()

    def decide(spot: Spot) -> Decision:
        nonlocal pending_decision
        pending_decision = time.monotonic(), spot
        try:
            return request_decision(strategy, spot)
        except StrategyError as error:
            if error.spot:
                on_message(write_failure_report(error, error.spot, name, output_directory))
            raise
        finally:
            pending_decision = None

    def report_slow_decisions() -> None:
        reported_decision = None
        while not stop_event.wait(min(timeout / 4, _MAX_POLL_INTERVAL_SECONDS)):
            decision = pending_decision
            is_new = decision is not reported_decision
            if decision and is_new and time.monotonic() - decision[0] > timeout:
                reported_decision = decision
                on_message(
                    f"Waiting for the strategy {escape_terminal(name)}, after {timeout:g} s on"
                    f" {decision[1]}."
                )

    threading.Thread(target=report_slow_decisions, daemon=True).start()
    try:
        yield decide
    finally:
        stop_event.set()


@contextmanager
def redirect_stdout_to_stderr() -> Iterator[None]:
    """Redirect `sys.stdout` and file descriptor 1, which child processes inherit."""
    original_stdout = sys.stdout
    original_stdout.flush()
    saved_descriptor = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        original_stdout.flush()
        os.dup2(saved_descriptor, 1)
        os.close(saved_descriptor)
