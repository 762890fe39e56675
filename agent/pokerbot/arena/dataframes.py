"""An arena's games and decisions as pandas DataFrames."""

import warnings
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pokerbot.arena.export import build_run_start, renumber_hands
from pokerbot.arena.journal import ArenaJournal, is_arena
from pokerbot.arena.schema import ARENA_JOURNAL_FILENAME
from pokerbot.arena.series import Series
from pokerbot.arena.summary import describe_biased_sample
from pokerbot.errors import PokerbotError
from pokerbot.journal.schema import HandRecord, Run
from pokerbot.reports.dataframe import build_decision_frame

_GAME_COLUMN_TYPES = frozendict(
    game="int64",
    game_number="Int64",
    place="Int64",
    won="boolean",
    hands="Int64",
    big_blinds="float64",
    has_hands="bool",
    cause="str",
)


def load_games(directory: Path) -> pd.DataFrame:
    """Return a row for every game. An aborted game has a `cause`, and missing results."""
    if not is_arena(directory):
        raise PokerbotError(f"{directory} is not an arena: {ARENA_JOURNAL_FILENAME} is missing")
    frames = [
        _build_game_frame(series, name)
        for series, name in ArenaJournal(directory).get_series_names().items()
    ]
    return pd.concat(frames, ignore_index=True)


def load_decisions(directory: Path) -> pd.DataFrame:
    """Return a row for each stored decision of a finished game. Warns about a biased sample."""
    journal = ArenaJournal(directory)
    names = journal.get_series_names()
    hands: dict[Series, list[HandRecord]] = {series: [] for series in names}
    hand_numbers = {series: count(1) for series in names}
    for series, index, game_hands in journal.iter_recorded_games(names):
        hands[series] += renumber_hands(game_hands, index + 1, hand_numbers[series])
    frames = []
    for series, name in names.items():
        if series.has_biased_sample:
            warnings.warn(describe_biased_sample(name), stacklevel=3)
        run = Run(build_run_start(journal, series, name), hands[series], [], None)
        indexes = np.array([hand.game - 1 for hand, _ in run.iter_decisions()], np.int64)
        frames.append(
            build_decision_frame(run).assign(
                strategy=name,
                simulated=series.start.table.is_simulated,
                game=np.array(series.game_ids, np.int64)[indexes],
                place=np.array(series.finishing_positions, np.int64)[indexes],
                biased_sample=series.has_biased_sample,
            )
        )
    return pd.concat(frames, ignore_index=True)


def _build_game_frame(series: Series, name: str) -> pd.DataFrame:
    indexes, positions = np.arange(series.game_count), np.array(series.finishing_positions)
    finished_games = {
        "game": np.array(series.game_ids),
        "game_number": indexes + 1,
        "place": positions,
        "won": positions == 1,
        "hands": np.array(series.hand_counts),
        "big_blinds": np.array(series.big_blinds),
        "has_hands": np.isin(indexes, series.recorded_indexes),
    }
    aborted_games = {
        "game": list(series.aborted_games),
        "has_hands": False,
        "cause": list(series.aborted_games.values()),
    }
    games = pd.concat(
        pd.DataFrame(columns)
        .reindex(columns=list(_GAME_COLUMN_TYPES))
        .astype({**_GAME_COLUMN_TYPES})
        for columns in (finished_games, aborted_games)
    )
    table = series.start.table
    labels: dict[str, Any] = {
        "strategy": name,
        "simulated": table.is_simulated,
        "seed": table.seed,
        "players": table.players,
        "opponents": ", ".join(table.opponents),
    }
    return games.assign(**labels)[[*labels, *_GAME_COLUMN_TYPES]].sort_values("game")
