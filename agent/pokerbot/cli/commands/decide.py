"""The `decide` command."""

from pathlib import Path

import click

from pokerbot.cli import console, options
lazy from pokerbot.settings import load_settings
lazy from pokerbot.strategy import (
    StrategyError,
    load_configured_strategy,
    load_spot,
    request_decision,
)


@click.command()
@click.argument(
    "file", metavar="SPOT", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@options.strategy
@options.config
def decide(file: Path, strategy: str | None, config: Path | None) -> None:
    """Print a strategy's decision on a saved SPOT."""
    spot = load_spot(file)
    loaded_strategy = load_configured_strategy(load_settings(config, strategy=strategy))
    options.announce_compilation()
    console.print_result(spot)
    try:
        console.print_result(request_decision(loaded_strategy, spot))
    except StrategyError as error:
        if error.traceback:
            console.print_error(error.traceback.rstrip())
        raise
