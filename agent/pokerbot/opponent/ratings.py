"""Prediction of the computer player's hand rating from hand strength.

Before the turn, PokerTH reads ratings from tables that this project does not include.
`parameters.json` holds a linear model from strength to rating for each street, with its Laplace
error scale, fitted to hands read from the screen. Each player also has a tightness offset that is
constant during a game.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from pokerbot.equity import COMBOS
from pokerbot.equity.evaluator import Array
from pokerbot.opponent.boards import COUNTED_ROW
from pokerbot.opponent.state import FLOP, PREFLOP, Record, compiled, create_record

PARAMETERS_FILE = Path(__file__).with_name("parameters.json")
PARAMETERS = np.dtype(
    [
        ("shift", "f8", 4),  # the rating at a strength of 50%, minus 50
        ("slope", "f8", 4),
        ("error", "f8", 4),  # the scale of a Laplace distribution
        # The flop's increments of shift and slope, for each player from the third to the fifth.
        ("flop_per_player", "f8", 2),
        # Preflop, for two players and for five: the coefficients of `_TRAITS`.
        ("traits", "f8", (2, 6)),
    ]
)
_LOW_RANK, _HIGH_RANK = np.sort(COMBOS % 13 + 2).T
_PAIR_WEIGHT = (_LOW_RANK == _HIGH_RANK) * np.minimum(1, (14 - _HIGH_RANK) / 2)
_TRAITS = np.array(
    [
        _PAIR_WEIGHT,  # kings count half, and aces not at all
        _PAIR_WEIGHT * (_HIGH_RANK - 2) / 10,
        *((top == _HIGH_RANK) & (top > _LOW_RANK) for top in (14, 13, 12)),
        np.isin(_HIGH_RANK - _LOW_RANK, (1, 2, 3))
        & (_HIGH_RANK < 14)
        & (_LOW_RANK > 4),  # connected
    ]
)
"""Preflop features: PokerTH underrates pairs and connectors, and overrates high cards."""
OFFSETS = np.arange(-5, 5)
_SUM_COUNTS = np.polynomial.polynomial.polypow(np.ones(15), 4)
OFFSET_PROBABILITIES = np.bincount(np.arange(len(_SUM_COUNTS)) // 4, _SUM_COUNTS)[
    OFFSETS + 7
].astype(np.float32)
"""An offset is the floor of the mean of four uniform draws from −7 to 7. The tails are omitted."""
OFFSET_PROBABILITIES /= OFFSET_PROBABILITIES.sum()


@cache
def load_parameters() -> Record:
    record = create_record(PARAMETERS)
    for name, value in json.loads(PARAMETERS_FILE.read_text()).items():
        record[name] = value
    return record


@compiled
def get_rating_row(street: int, player_count: int) -> int:
    """Return the strength row that best approximates the computer player's rating."""
    return min(player_count, 5) - 1 if street <= FLOP else COUNTED_ROW


@compiled
def get_rating_coefficients(
    parameters: Record, street: int, player_count: int
) -> tuple[float, float]:
    """Return the intercept and slope of the rating as a function of strength."""
    extra_player_count = min(player_count, 5) - 2 if street == FLOP else 0
    slope = parameters.slope[street] + extra_player_count * parameters.flop_per_player[1]
    midpoint_rating = (
        50 + parameters.shift[street] + extra_player_count * parameters.flop_per_player[0]
    )
    return midpoint_rating - 50 * slope, 100 * slope


def compute_expected_ratings(
    strength: Array, street: int, player_count: int, combos: Array | slice = slice(None)
) -> Array:
    """Return the expected ratings of `combos` on `street`, from `strength`, shape (rows,
    combos).
    """
    intercept, slope = get_rating_coefficients(load_parameters(), street, player_count)
    ratings: Array = intercept + slope * strength[get_rating_row(street, player_count)]
    if street == PREFLOP:
        interpolation_weight = (min(player_count, 5) - 2) / 3
        ratings += (
            np.array([1 - interpolation_weight, interpolation_weight])
            @ load_parameters()["traits"]
            @ _TRAITS
        )[combos]
    return ratings
