"""The likelihood of each combo, given an opponent's observed moves.

A likelihood array has shape (2, offsets, combos); the first axis is not bluffing or bluffing.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.history import OpponentMove
from pokerbot.opponent.model import choose_move_for_rating, get_bluff_probability, get_thresholds
from pokerbot.opponent.ratings import OFFSETS, compute_expected_ratings, load_parameters
from pokerbot.opponent.state import PREFLOP, Record, compiled, get_amount_to_call

RATING_GRID = np.arange(-OFFSETS.max(), 101 - OFFSETS.min())
"""The values of rating minus offset at which the model's move is evaluated."""
_QUADRATURE_POINT_COUNT = 40
_MAX_MOVE_COUNT = 12
"""The moves used per opponent and hand, which bounds the time and prevents underflow."""
_MIN_LIKELIHOOD = 0.002
"""The likelihood of a move that the model excludes, so that no combo gets zero weight."""


@lru_cache(maxsize=8)
def build_error_kernel(error: float) -> Array:
    """Return the Laplace kernel P(actual rating | expected rating) on `RATING_GRID`."""
    weights = np.exp(np.maximum(-30, -abs(RATING_GRID[:, None] - RATING_GRID) / error))
    return np.asarray(weights / weights.sum(axis=0), np.float32)


@compiled
def _compute_action_similarity(state: Record, model_chips: int, observed_chips: int) -> float:
    """Return 1 for equal moves, and a small value that decays with the distance of two raises."""
    if model_chips == observed_chips:
        return 1.0
    if min(model_chips, observed_chips) <= get_amount_to_call(state):
        return 0.0
    return 0.002 + 0.02 * math.exp(-abs(model_chips - observed_chips) / state.big_blind / 2)


@compiled
def compute_move_probabilities(state: Record, chips: int, probabilities: Array) -> None:
    """Write P(move adds `chips`) to `probabilities`, shape (2, len(`RATING_GRID`))."""
    thresholds = get_thresholds(state, state.actor, state.current_bet)
    for grid_index, grid_value in enumerate(RATING_GRID):
        rating = int(grid_value)
        for is_bluffing in range(2):
            # The move is a step function of the random value: stop at the last step.
            total, point_index = 0.0, 0
            last_move = choose_move_for_rating(
                state, thresholds, rating, is_bluffing > 0, 1 - 0.5 / _QUADRATURE_POINT_COUNT
            )
            while True:
                move = choose_move_for_rating(
                    state,
                    thresholds,
                    rating,
                    is_bluffing > 0,
                    (point_index + 0.5) / _QUADRATURE_POINT_COUNT,
                )
                if move == last_move:
                    break
                total, point_index = (
                    total + _compute_action_similarity(state, move, chips),
                    point_index + 1,
                )
            total += (_QUADRATURE_POINT_COUNT - point_index) * _compute_action_similarity(
                state, last_move, chips
            )
            probabilities[is_bluffing, grid_index] = (
                _MIN_LIKELIHOOD + total / _QUADRATURE_POINT_COUNT
            )
        if state.street == PREFLOP and state.current_bet == state.big_blind:
            bluff_probability = get_bluff_probability(state, thresholds, rating)
            probabilities[0, grid_index] *= 1 - bluff_probability
            probabilities[1, grid_index] *= bluff_probability


def can_bluff(moves: Sequence[OpponentMove]) -> bool:
    """Return whether the first of `moves` was in an unraised pot, as a bluff requires."""
    return any(s["street"] == PREFLOP and s["current_bet"] == s["big_blind"] for s, _ in moves[:1])


def get_grid_indices(ratings: Array) -> Array:
    """Return the indices of `ratings` in `RATING_GRID`, at an offset of 0."""
    return np.asarray(ratings.clip(0, 100).astype(np.int8) - RATING_GRID[0], np.int8)


def compute_hand_likelihoods(
    moves: Sequence[OpponentMove], seat: int, strengths: Array, combos: Array | slice = slice(None)
) -> Array:
    """Return the likelihood of the moves of `seat` for `combos`, given `strengths` by street."""
    strengths = strengths[..., combos]
    seat_moves = [move for move in moves if move[0]["actor"] == seat][:_MAX_MOVE_COUNT]
    likelihood = np.ones((2, len(OFFSETS), strengths.shape[-1]), np.float32)
    likelihood[1] = can_bluff(seat_moves)
    probabilities = np.empty((2, len(RATING_GRID)), np.float32)
    for state, chips in seat_moves:
        street = state["street"]
        compute_move_probabilities(state, chips, probabilities)
        smoothed = probabilities @ build_error_kernel(load_parameters()["error"][street])
        grid_indices = get_grid_indices(
            compute_expected_ratings(strengths[street], street, state["seat_count"], combos)
        )
        likelihood *= smoothed.take(grid_indices - OFFSETS[:, None], axis=1)
    return likelihood
