"""The Python API. Importing it needs no display, and loads each subsystem at its first use.

>>> round(equity("Ah Kh", "Qh 7h 2c", exact=True).equity_pct, 1)
72.7
"""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from pathlib import Path

import msgspec
lazy import pandas as pd

from pokerbot.errors import PokerbotError
from pokerbot.poker import (
    Action,
    Category,
    Decision,
    Draw,
    Hand,
    Impossible,
    MadeHand,
    Move,
    Player,
    Position,
    Rate,
    Spot,
    Street,
    TableView,
    Tendencies,
    Verdict,
    draws,
    made_hand,
    opponent_records,
    position,
)
from pokerbot.settings import SettingsError, get_calibration_directory, load_settings
from pokerbot.util.progress import show_progress
lazy from pokerbot.arena import dataframes
lazy from pokerbot.arena.journal import is_arena
lazy from pokerbot.arena.run import ArenaConfig, get_default_directory, play_arena
lazy from pokerbot.arena.standings import Standing
lazy from pokerbot.desktop.pokerth.launch import open_client
lazy from pokerbot.equity import Answer, Estimate
lazy from pokerbot.equity import calculate_equity as equity
lazy from pokerbot.journal.reader import read_run
lazy from pokerbot.journal.schema import JOURNAL_FILENAME
lazy from pokerbot.opponent.ranges import likely_ranges
lazy from pokerbot.play.session import RunConfig, run_live
lazy from pokerbot.reports.dataframe import build_decision_frame
lazy from pokerbot.solver import Solution, SolvedNode, SolverError, solve
lazy from pokerbot.strategy import Strategy, load_configured_strategy, load_spot, request_decision
lazy from pokerbot.strategy.balanced import ActionValue, Analysis, Method
lazy from pokerbot.strategy.balanced import analyze_spot as analyze
lazy from pokerbot.strategy.parameters import get_function_name
lazy from pokerbot.vision import Reader, Unreadable, open_image

__all__ = [
    "Action",
    "ActionValue",
    "Analysis",
    "Answer",
    "Category",
    "Decision",
    "Draw",
    "Estimate",
    "Hand",
    "Impossible",
    "MadeHand",
    "Method",
    "Move",
    "Player",
    "PokerbotError",
    "Position",
    "Rate",
    "Solution",
    "SolvedNode",
    "SolverError",
    "Spot",
    "Standing",
    "Street",
    "TableView",
    "Tendencies",
    "Unreadable",
    "Verdict",
    "analyze",
    "arena",
    "decide",
    "draws",
    "equity",
    "likely_ranges",
    "load_games",
    "load_run",
    "load_spot",
    "made_hand",
    "opponent_records",
    "play",
    "position",
    "read",
    "solve",
]


def read(image: str | PathLike[str]) -> TableView:
    """Return the table in a screenshot, or raise `Unreadable` or `Impossible`.

    >>> read("results/example/hand_01_flop.png").board
    ('3s', 'Ah', '9c')
    """
    return _get_reader().read(open_image(Path(image)))


def load_run(folder: str | PathLike[str]) -> pd.DataFrame:
    """Return the decisions of the run in `folder`, with the columns of `hands.csv`.

    For an arena, the rows come from a sample of its games, and also have the columns `strategy`,
    `simulated`, `game`, `place` and `biased_sample`.

    >>> load_run("results/example").hand_num.nunique()
    5
    """
    directory = Path(folder)
    if is_arena(directory) and not (directory / JOURNAL_FILENAME).exists():
        return dataframes.load_decisions(directory)
    return build_decision_frame(read_run(directory))


def load_games(directory: str | PathLike[str]) -> pd.DataFrame:
    """Return a row for every game of the arena in `directory`."""
    return dataframes.load_games(Path(directory))


def decide(spot: Spot, strategy: str | Strategy = "balanced") -> Decision:
    """Return the validated decision of `strategy`, a name or a function, at `spot`."""
    if isinstance(strategy, str):
        strategy = load_configured_strategy(load_settings(strategy=strategy))
    return request_decision(strategy, spot)


def play(
    strategy: str | Strategy = "threshold",
    *,
    hands: int = 15,
    out: str | PathLike[str] = "results",
    seed: int | None = None,
    screenshots: bool = True,
    attach: bool = False,
    **settings: object,
) -> pd.DataFrame:
    """Play `hands` hands, write the run's files to `out`, and return its decisions.

    Other keyword arguments are settings, such as `players=6`.
    """
    if hands < 1:
        raise SettingsError(f"hands must be at least 1, not {hands}")
    output_directory = Path(out).absolute()  # before a strategy can change the working directory
    name = strategy if isinstance(strategy, str) else get_function_name(strategy)
    run_settings = load_settings(None, strategy=name, **settings)
    config = RunConfig(
        settings=run_settings,
        strategy=load_configured_strategy(run_settings) if isinstance(strategy, str) else strategy,
        output_directory=output_directory,
        hand_count=hands,
        seed=seed,
        save_screenshots=screenshots,
    )
    with open_client(msgspec.structs.asdict(run_settings), attach=attach) as client:
        return build_decision_frame(run_live(config, client, attached=attach))


def arena(
    *strategies: str | Strategy,
    games: int = 100,
    jobs: int | None = None,
    simulate: bool = False,
    seed: int | None = None,
    opponents: Sequence[str | Strategy] = (),
    resume: bool = False,
    compare_previous: bool = False,
    out: str | PathLike[str] | None = None,
    **settings: object,
) -> list[Standing]:
    """Play whole tournaments with each strategy, a name or a function, and compare them.

    `opponents` fill the other simulated seats in rotation. A user-defined strategy plays a new
    series unless `resume` is set. Other keyword arguments are settings, such as `players=6`.
    """
    config = ArenaConfig(
        strategies=strategies,
        settings=load_settings(None, **settings),
        output_directory=Path(out or get_default_directory(simulate)),
        game_count=games,
        job_count=jobs,
        simulate=simulate,
        seed=seed,
        opponents=[opponents] if isinstance(opponents, str) or callable(opponents) else opponents,
        resume=resume,
        compare_previous=compare_previous,
    )
    with show_progress("game") as on_progress:
        return play_arena(config, on_progress=on_progress)


@cache
def _get_reader() -> Reader:
    return Reader(get_calibration_directory())
