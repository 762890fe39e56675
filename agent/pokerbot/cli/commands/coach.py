"""The `coach` command."""

from pathlib import Path

import click

from pokerbot.cli import options
from pokerbot.cli.commands.eval import add_model_options
lazy from pokerbot.cli.advice import CoachConsole
lazy from pokerbot.desktop.pokerth.read_only_client import open_read_only_client
lazy from pokerbot.play.coach.session import run_coach
lazy from pokerbot.play.session import RunConfig
lazy from pokerbot.settings import load_settings
lazy from pokerbot.strategy import load_configured_strategy


@click.command(cls=options.Command)
@click.option(
    "--strategy",
    metavar="NAME",
    default="balanced",
    help="The strategy that advises. shark exploits PokerTH's computer player, and its advice"
    " does not carry over to other opponents.",
)
@click.option("--after", is_flag=True, help="Show the advice only after your move, with a grade.")
@click.option(
    "--out", type=options.DIRECTORY, default="results/coach", help="The output directory."
)
@options.deals
@options.seed
@options.config
@add_model_options
@options.verbosity
def coach(
    strategy: str,
    after: bool,
    out: Path,
    deals: int | None,
    seed: int | None,
    config: Path | None,
    **model_options: object,
) -> None:
    """Advise you at your own local table.

    It sends no input. Ctrl-C ends it with a review of your play.
    """
    settings = load_settings(config, strategy=strategy, deals=deals, **model_options)
    options.announce_compilation()
    console = CoachConsole(settings.strategy, is_deferred=after)
    run_config = RunConfig(
        settings=settings,
        strategy=load_configured_strategy(settings),
        output_directory=out,
        seed=seed,
        observer=console,
    )
    with open_read_only_client() as table:
        timing = " Advice follows each move." * after
        console.on_message(
            f"Coaching with {settings.strategy}.{timing} Play as usual; Ctrl-C ends with a review."
        )
        run_coach(run_config, table, console.on_advice)
