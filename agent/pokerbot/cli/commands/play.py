"""The `play` command."""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
lazy from concurrent.futures import ThreadPoolExecutor

import click
lazy from msgspec.structs import asdict

from pokerbot.cli import options
from pokerbot.cli.commands.eval import add_model_options
from pokerbot.cli.console import open_progress_bar, print_message
lazy from pokerbot.cli.run_console import RunConsole
lazy from pokerbot.desktop.pokerth.client import Client
lazy from pokerbot.desktop.pokerth.launch import open_client
lazy from pokerbot.desktop.x11.xlib_conflict import check_xlib_installation
lazy from pokerbot.equity import estimate_equity
lazy from pokerbot.play.session import RunConfig, run_live
lazy from pokerbot.reports.grading import grade_directory
lazy from pokerbot.reports.results import preload_reports
lazy from pokerbot.settings import Settings, load_settings
lazy from pokerbot.strategy import Strategy, load_configured_strategy

_THREAD_SWITCH_INTERVAL_SECONDS = 0.0002
"""With the default of 5 ms, each X reply would wait that long for the importing thread's GIL."""


@click.command(cls=options.Command)
@click.option(
    "--hands",
    "hand_count",
    type=click.IntRange(1),
    default=15,
    help="Hands with a decision to play.",
)
@options.players
@options.strategy
@options.deals
@options.seed
@click.option(
    "--out",
    "output_directory",
    type=options.DIRECTORY,
    default="results",
    help="The output directory.",
)
@options.config
@click.option(
    "--screenshots",
    type=click.Choice(["all", "none"], case_sensitive=False),
    default="all",
    help="Which screenshots to save, besides the final table.",
)
@click.option("--attach", is_flag=True, help="Play at the local table open on this display.")
@click.option("--watch", is_flag=True, help="Show the private game on this display.")
@add_model_options
@options.verbosity
def play(
    hand_count: int,
    seed: int | None,
    output_directory: Path,
    config: Path | None,
    screenshots: str,
    attach: bool,
    watch: bool,
    **setting_overrides: object,
) -> None:
    """Play against the computer, and write the run's files."""
    if attach and (watch or setting_overrides["players"]):
        raise options.UsageError("--attach uses the open table: remove --watch and --players")
    settings = load_settings(config, **setting_overrides)
    check_xlib_installation()
    with (
        _open_client_and_strategy(settings, attach, watch) as (client, strategy),
        open_progress_bar("hand") as on_progress,
    ):
        run_config = RunConfig(
            settings=settings,
            strategy=strategy,
            output_directory=output_directory,
            hand_count=hand_count,
            seed=seed,
            save_screenshots=screenshots == "all",
            observer=RunConsole(hand_count, on_progress),
        )
        run_live(run_config, client, attached=attach)
    checks = grade_directory(output_directory, scripts=False)
    if failed_checks := [check for check in checks if not check.passed]:
        print_message("These files would fail `pokerbot grade`, whose rules require that:")
        for check in failed_checks:
            print_message(f"  {check.rule}: {check.detail}")


@contextlib.contextmanager
def _open_client_and_strategy(
    settings: Settings, attach: bool, watch: bool
) -> Iterator[tuple[Client, Strategy]]:
    """Load the strategy, then open the game, while a thread imports what is needed next."""
    strategy = load_configured_strategy(settings)
    sys.setswitchinterval(_THREAD_SWITCH_INTERVAL_SECONDS)
    with ThreadPoolExecutor(1) as executor:
        import_future = executor.submit(importlib.import_module, "pokerbot.cli.run_console")
        # These load numba and the equity kernels, which overlaps with reading the first frame.
        executor.submit(options.announce_compilation)
        executor.submit(lambda: estimate_equity("As Ks", deals=1))
        with open_client(asdict(settings), attach=attach, watch=watch) as client:
            import_future.result()
            executor.submit(preload_reports)
            yield client, strategy
