"""The `equity` command."""

import json
from dataclasses import asdict

import click

from pokerbot.cli import console, options
lazy from pokerbot.equity import calculate_equity
lazy from pokerbot.equity.query import split_players
lazy from pokerbot.equity.text import format_answer
lazy from pokerbot.poker import CardError


@click.command()
@click.argument("players", nargs=-1, required=True)
@click.option("--board", default="", help="Up to 5 board cards.")
@click.option("--dead", default="", metavar="CARDS", help="Cards that nobody can be dealt.")
@click.option(
    "--opponents",
    type=click.IntRange(1, 9),
    help="How many in all; those not named hold random hands.  [default: 1]",
)
@click.option(
    "--against",
    multiple=True,
    metavar="RANGE",
    help="One more opponent's cards or range. Repeat for more.",
)
@click.option(
    "--deals", type=click.IntRange(1, 10**10), help="Sample this many deals.  [default: 250000]"
)
@click.option("--exact", is_flag=True, help="Count every deal, even if that is slow.")
@click.option("--seed", type=int, help="Sample, repeatably.  [default: random]")
@options.as_json
@options.verbosity
def equity(
    players: tuple[str, ...],
    board: str,
    dead: str,
    opponents: int | None,
    against: tuple[str, ...],
    deals: int | None,
    exact: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Calculate the pot share of each of the PLAYERS.

    A player is two cards or a range: AhKh, 'TT+, AQs+', 15%, 'AA, AKs:0.5' or random. The result
    is exact if enumeration is fast, and otherwise sampled.
    """
    first_player, *named = *split_players(players), *against
    if opponents and opponents < len(named):
        raise click.UsageError(f"{len(named)} opponents are named, not {opponents}")
    opponent_hands = [*named, *[None] * ((opponents or 1) - len(named))]
    options.announce_compilation()
    try:
        with console.open_progress_bar() as progress:
            answer = calculate_equity(
                *(first_player, board, opponent_hands),
                dead=dead,
                deals=deals,
                seed=seed,
                exact=exact or None,
                details=True,
                progress=progress,
            )
    except CardError as error:
        raise options.UsageError(str(error)) from error
    click.echo(json.dumps(asdict(answer)) if as_json else format_answer(answer))
