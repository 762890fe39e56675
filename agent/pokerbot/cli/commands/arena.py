"""The `arena` command."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
lazy import json

import click

from pokerbot.cli import console, options
from pokerbot.cli.commands.eval import add_model_options
from pokerbot.util.escaping import escape_terminal
lazy from pokerbot.arena.run import ArenaConfig, get_default_directory, play_arena
lazy from pokerbot.arena.standings import Ranking
lazy from pokerbot.arena.summary import format_ranking
lazy from pokerbot.settings import SettingsError, load_settings


class _ConsoleListener:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.has_started = False

    def on_message(self, message: str) -> None:
        console.print_message(message)

    def on_start(self) -> None:
        self.has_started = True

    def on_ranking(self, ranking: Ranking) -> None:
        json_lines = (json.dumps(asdict(standing)) for standing in ranking.standings)
        console.print_result("\n".join(json_lines) if self._as_json else format_ranking(ranking))

    def on_page(self, file: Path) -> None:
        console.print_message(f"The page is {file}")


@click.command(cls=options.Command)
@click.option(
    "--strategy",
    "strategies",
    metavar="NAME",
    multiple=True,
    required=True,
    help="Repeat to compare strategies. 'mine:play(bet_at=0.7)' passes parameters.",
)
@options.players
@click.option(
    "--games", "game_count", type=click.IntRange(1, 10**6), default=100, help="For each strategy."
)
@click.option(
    "--jobs",
    "job_count",
    type=click.IntRange(1, 256),
    help="Concurrent games. With 1, breakpoint() works.  [default: one per core]",
)
@click.option("--simulate", is_flag=True, help="Play in the simulator, without PokerTH.")
@click.option(
    "--opponent",
    "opponents",
    metavar="NAME",
    multiple=True,
    help="With --simulate, a strategy for the other seats, such as tight-aggressive. Repeat to"
    " fill the seats in rotation.  [default: pokerth, the model of its computer players]",
)
@click.option("--seed", type=int, help="Seeds the simulated deals.  [default: 0]")
@click.option(
    "--resume",
    is_flag=True,
    help="Continue your own strategy's last series, which you assert is unchanged.",
)
@click.option("--compare-previous", is_flag=True, help="Also rank each strategy's previous series.")
@click.option(
    "--out",
    "output_directory",
    type=options.DIRECTORY,
    help="Stores the games.  [default: results/arena, or results/simulated]",
)
@add_model_options
@options.config
@options.as_json
@options.verbosity
def arena(
    strategies: tuple[str, ...],
    players: int | None,
    game_count: int,
    job_count: int | None,
    simulate: bool,
    opponents: tuple[str, ...],
    seed: int | None,
    resume: bool,
    compare_previous: bool,
    output_directory: Path | None,
    config: Path | None,
    as_json: bool,
    **model_options: object,
) -> None:
    """Compare strategies over real or simulated tournaments."""
    settings = load_settings(config, players=players, **model_options)
    try:
        arena_config = ArenaConfig(
            strategies=strategies,
            settings=settings,
            output_directory=output_directory or get_default_directory(simulate),
            game_count=game_count,
            job_count=job_count,
            simulate=simulate,
            seed=seed,
            opponents=opponents,
            resume=resume,
            compare_previous=compare_previous,
        )
    except SettingsError as error:
        raise options.UsageError(str(error)) from error
    options.announce_compilation()
    listener = _ConsoleListener(as_json)
    try:
        with console.open_progress_bar(" games") as on_progress:
            play_arena(arena_config, listener, on_progress)
    except KeyboardInterrupt:
        # Before the start, --resume would continue an older series instead of this run's.
        arguments = [*sys.argv[1:], *["--resume"] * (listener.has_started and not resume)]
        command = escape_terminal(shlex.join(["pokerbot", *arguments]))
        console.print_error(f"To resume: {command}")
        raise
