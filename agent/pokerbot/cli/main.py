"""The entry point of the command line: command registration, signals and error reporting."""

import atexit
import gc
import os
import signal
import sys
import warnings

import click

from pokerbot.cli import console
from pokerbot.cli.commands import (
    arena,
    audit,
    calibrate,
    coach,
    decide,
    doctor,
    equity,
    eval,
    grade,
    play,
    read,
    replay,
    report,
    review,
    solve,
)
from pokerbot.errors import PokerbotError
from pokerbot.util.escaping import escape_terminal_lines
from pokerbot.util.signals import TERMINATION_SIGNALS

_STDOUT_CLOSED_MESSAGE = "standard output is closed"


class _CommandGroup(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except BrokenPipeError as error:  # click would exit silently
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # otherwise the flush at exit also fails
            raise PokerbotError(_STDOUT_CLOSED_MESSAGE) from error


@click.group(
    cls=_CommandGroup,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="pokerbot")
def cli() -> None:
    """Play PokerTH against its computer players, from the screen alone."""


for command in (
    arena.arena,
    audit.audit,
    calibrate.calibrate,
    coach.coach,
    decide.decide,
    doctor.doctor,
    equity.equity,
    eval.evaluate,
    grade.grade,
    play.play,
    read.read,
    replay.replay,
    report.report,
    review.review,
    solve.solve,
):
    cli.add_command(command)


def _handle_termination_signal(signal_number: int, _: object) -> None:
    """Raise `KeyboardInterrupt`, unless a previous one is still being handled."""
    active_exception = sys.exc_info()[1]
    while active_exception and not isinstance(active_exception, KeyboardInterrupt):
        active_exception = active_exception.__context__
    if not active_exception:
        name = signal.Signals(signal_number).name
        raise KeyboardInterrupt("interrupted" if name == "SIGINT" else f"received {name}")


def main() -> None:
    # The matrices are small, and idle BLAS threads would busy-wait on the game's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # most objects come from imports, and live to the end
    atexit.register(gc.freeze)
    for signal_number in TERMINATION_SIGNALS:
        if signal.getsignal(signal_number) is not signal.SIG_IGN:  # nohup ignores SIGHUP
            signal.signal(signal_number, _handle_termination_signal)
    warnings.showwarning = lambda message, *_, **__: console.print_message(f"Warning: {message}")
    if sys.stdout is None:
        sys.exit(f"Error: {_STDOUT_CLOSED_MESSAGE}")
    try:
        cli(prog_name="pokerbot")
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        message = f"{error.filename}: {reason}" if error.filename else error
        sys.exit(escape_terminal_lines(f"Error: {message}"))
    except PokerbotError as error:
        sys.exit(escape_terminal_lines(f"Error: {error}"))
