"""The statistics of each series, and of the differences between series."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pokerbot.arena.journal import USABLE_OUTCOME
from pokerbot.arena.schema import TableConfig
from pokerbot.arena.series import Series
from pokerbot.util import stats
from pokerbot.util.stats import Interval

_POWER_FACTOR = ((1.960 + 0.842) / 1.960) ** 2
"""The sample size for 80% power, relative to that at which a 95% margin equals the effect."""


@dataclass(frozen=True)
class Difference:
    """One strategy's statistics minus those of `strategy`. Field names are JSON keys."""

    strategy: str
    win_rate: float
    win_rate_ci: Interval
    bb_per_100: float
    bb_per_100_ci: Interval | None
    paired: bool
    """Whether the difference is over the simulated games that both played, with equal cards."""
    games_to_settle: int | None
    """See `estimate_required_games`."""


@dataclass(frozen=True)
class Standing:
    """The statistics of one series. Field names are JSON keys."""

    strategy: str
    simulated: bool
    seed: int | None
    players: int
    games: int
    wins: int
    win_rate: float
    win_rate_ci: Interval
    fair_share: float
    mean_place: float
    hands: int
    bb_per_100: float
    bb_per_100_ci: Interval | None
    broke_off: dict[str, int]
    """The counts of aborted games by reason. No other field includes those games."""
    versus: list[Difference]
    opponents: list[str]
    answers: dict[str, int]
    """A language model's decisions, counted by outcome; empty for other strategies."""
    unusable_answers: int
    """The decisions for which a check or a fold replaced the model's answer."""
    opponent_answers: dict[str, int]
    unusable_opponent_answers: int

    @property
    def is_ranked(self) -> bool:
        """False if most answers were unusable, so that the games measure the fallback."""
        return 2 * self.unusable_answers <= sum(self.answers.values())


class Ranking(NamedTuple):
    """The standings at one table, and their series in the same order."""

    table: TableConfig
    standings: list[Standing]
    series: list[Series]


class _GameArrays(NamedTuple):
    """Arrays of shape (games,)."""

    finishing_positions: NDArray[Any]
    profits: NDArray[Any]
    """In hundredths of a big blind."""
    hand_counts: NDArray[Any]

    @classmethod
    def from_series(cls, series: Series) -> Self:
        profits = 100 * np.array(series.big_blinds)
        return cls(np.array(series.finishing_positions), profits, np.array(series.hand_counts))

    def truncate(self, game_count: int | None) -> Self:
        return type(self)(*(column[:game_count] for column in self))

    @property
    def is_win(self) -> NDArray[Any]:
        return np.asarray(self.finishing_positions == 1)

    @property
    def bb_per_100(self) -> float:
        return float(self.profits.sum() / max(1, self.hand_counts.sum()))


def compute_ranking(names: Mapping[Series, str], max_game_count: int | None = None) -> Ranking:
    """Return the statistics over the first `max_game_count` games of non-empty series."""
    games = {
        name: _GameArrays.from_series(series).truncate(max_game_count)
        for series, name in names.items()
    }
    standings = [_compute_standing(name, series, games[name]) for series, name in names.items()]
    for first, second in combinations(standings, 2):
        difference = _compute_difference(
            second.strategy, games[first.strategy], games[second.strategy], first.simulated
        )
        first.versus.append(difference)
    return Ranking(next(iter(names)).start.table, standings, list(names))


def estimate_required_games(lead: float, interval: Interval, game_count: float) -> int | None:
    """Return the games per strategy that confirm a true lead of this size with 80% power.

    The result has two significant digits. It is None if `lead` is 0 or `interval` excludes 0.

    >>> estimate_required_games(0.02, Interval(-0.02, 0.06), 1000)
    8200
    """
    if not lead or not interval.low <= 0 <= interval.high:
        return None
    margin = lead - interval.low if lead > 0 else interval.high - lead
    required_count = game_count * _POWER_FACTOR * (margin / lead) ** 2
    unit = int(10 ** max(0, math.floor(math.log10(required_count)) - 1))
    return math.ceil(required_count / unit) * unit


def _compute_standing(name: str, series: Series, games: _GameArrays) -> Standing:
    table, win_count, game_count = series.start.table, int(games.is_win.sum()), len(games.profits)
    answers, opponent_answers = (
        sum((counts for index, counts in by_game.items() if index < game_count), Counter[str]())
        for by_game in (series.answers, series.opponent_answers)
    )
    return Standing(
        strategy=name,
        simulated=table.is_simulated,
        seed=table.seed,
        players=table.players,
        games=game_count,
        wins=win_count,
        win_rate=win_count / game_count,
        win_rate_ci=stats.compute_wilson_interval(win_count, game_count),
        fair_share=1 / table.players,
        mean_place=float(games.finishing_positions.mean()),
        hands=int(games.hand_counts.sum()),
        bb_per_100=games.bb_per_100,
        bb_per_100_ci=stats.bootstrap_ratio(games.profits, games.hand_counts),
        broke_off=dict(Counter(series.aborted_games.values())),
        versus=[],
        opponents=list(table.opponents),
        answers=dict(answers),
        unusable_answers=answers.total() - answers[USABLE_OUTCOME],
        opponent_answers=dict(opponent_answers),
        unusable_opponent_answers=opponent_answers.total() - opponent_answers[USABLE_OUTCOME],
    )


def _compute_difference(
    name: str, first: _GameArrays, second: _GameArrays, is_paired: bool
) -> Difference:
    if is_paired:
        first, second = first.truncate(len(second.profits)), second.truncate(len(first.profits))
    first_count, second_count = len(first.profits), len(second.profits)
    samples = first.profits, first.hand_counts, second.profits, second.hand_counts
    if is_paired:
        win_rate_ci = stats.compute_paired_newcombe_interval(first.is_win, second.is_win)
        bb_per_100_ci = stats.bootstrap_paired_ratios(*samples)
    else:
        win_rate_ci = stats.compute_newcombe_interval(
            int(first.is_win.sum()), first_count, int(second.is_win.sum()), second_count
        )
        bb_per_100_ci = stats.bootstrap_ratio_difference(*samples)
    lead = float(first.is_win.mean() - second.is_win.mean())
    harmonic_mean_count = 2 / (1 / first_count + 1 / second_count)
    return Difference(
        strategy=name,
        win_rate=lead,
        win_rate_ci=win_rate_ci,
        bb_per_100=first.bb_per_100 - second.bb_per_100,
        bb_per_100_ci=bb_per_100_ci,
        paired=is_paired,
        games_to_settle=estimate_required_games(lead, win_rate_ci, harmonic_mean_count),
    )
