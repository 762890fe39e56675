"""The preflop data files, which scripts/training/balanced.py computes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.ranges import CELL_INDICES, COMBO_INDICES
from pokerbot.poker import Betting, Street
from pokerbot.strategy.balanced.hand_classes import (
    CLASS_COUNT,
    HERO_CLASS,
    HandClasses,
    stack_payoffs,
)
from pokerbot.strategy.balanced.history import Amount, get_effective_stack
from pokerbot.strategy.balanced.round_solver import ActionStatistics

MATCHUPS_PATH = Path(__file__).with_name("preflop_matchups.npz")
OPENINGS_PATH = Path(__file__).with_name("preflop_openings.npz")
MIN_OPENING_OPPONENT_COUNT = 2
FOLD, LIMP, RAISE, ALL_IN = range(4)
"""The action indices of `Openings`."""


class Matchups(NamedTuple):
    """The payoffs between the 169 starting hands. Matrices are by own and opposing hand."""

    unblocked: Array
    equities: Array
    transfers: Array
    strengths: Array
    """Shape (169,)."""
    clusters: Array
    """Shape (169,): the class of each starting hand in a solve during play."""


class Openings(NamedTuple):
    """The solved strategies of the first player to enter the pot."""

    depths: Array
    """Shape (depths,): effective stacks in big blinds, ascending."""
    raise_totals: Array
    """Shape (depths,): the size of `RAISE` in big blinds."""
    is_available: Array
    """Shape (depths, actions)."""
    statistics: Array
    """The fields of `ActionStatistics`, with values in big blinds.

    Shape (depths, opponent count - `MIN_OPENING_OPPONENT_COUNT`, fields, actions, 169).
    """


@cache
def load_matchups() -> Matchups:
    with np.load(MATCHUPS_PATH) as arrays:
        return Matchups(**arrays)


@cache
def load_openings() -> Openings:
    with np.load(OPENINGS_PATH) as arrays:
        return Openings(**arrays)


@cache
def _compute_cluster_payoffs() -> tuple[Array, Array]:
    """Return the weights of hands in clusters, shape (classes, 169), and payoffs against clusters.

    The payoffs have shape (3, 169, classes), and are multiplied by the unblocked fraction.
    """
    matchups = load_matchups()
    weights = np.zeros((CLASS_COUNT, len(matchups.clusters)))
    np.add.at(weights, (matchups.clusters[CELL_INDICES], CELL_INDICES), 1)
    weights[HERO_CLASS] = 1  # arbitrary, since this class is in no range
    weights /= weights.sum(axis=1, keepdims=True)
    matrices = np.array([np.ones_like(matchups.equities), matchups.equities, matchups.transfers])
    return weights, np.einsum("kij,bj->kib", matrices.astype(float) * matchups.unblocked, weights)


@cache
def _average_cluster_payoffs() -> Array:
    """Return the payoffs of `_compute_cluster_payoffs` by own cluster instead of own hand."""
    return np.asarray(np.einsum("ai,kib->kab", *_compute_cluster_payoffs()))


@cache
def build_preflop_classes(hero_cell: int) -> HandClasses:
    """Return the clusters of starting hands, with `hero_cell` as the hero's exact class."""
    matchups, (weights, hand_payoffs) = load_matchups(), _compute_cluster_payoffs()
    matrices = _average_cluster_payoffs().copy()
    matrices[:, HERO_CLASS] = hand_payoffs[:, hero_cell]
    strengths = (weights * matchups.strengths).sum(axis=1)
    strengths[HERO_CLASS] = matchups.strengths[hero_cell]
    payoffs = stack_payoffs(matrices[0], *matrices[1:] / matrices[0])
    return HandClasses(matchups.clusters[CELL_INDICES].astype(np.intp), payoffs, strengths)


def get_cell(hole: tuple[int, ...]) -> int:
    """Return the index of two cards among the 169 starting hands."""
    return int(CELL_INDICES[COMBO_INDICES[hole]])


def has_opening_table(state: Betting) -> bool:
    """Return whether the actor is first to enter the pot, and is not in the blinds."""
    return (
        state.street is Street.PREFLOP
        and len(state.active_seats) > MIN_OPENING_OPPONENT_COUNT
        and state.bets[state.seats_to_act[0]] == 0
        and not any(move.chips for move in state.moves[2:])
        and state.min_raise is not None
        and get_effective_stack(state) > state.big_blind
    )


def look_up_opening(state: Betting) -> tuple[list[Amount], ActionStatistics]:
    """Return the actions at the nearest stack depth, and arrays of shape (actions, 169)."""
    openings, big_blind = load_openings(), state.big_blind
    effective_stack, min_raise = get_effective_stack(state), state.min_raise or 0
    depth_index = np.abs(np.log(openings.depths * big_blind / effective_stack)).argmin()
    opponent_index = len(state.active_seats) - 1 - MIN_OPENING_OPPONENT_COUNT
    raise_amount = max(min_raise, round(float(openings.raise_totals[depth_index]) * big_blind))
    amounts = [None, state.to_call, raise_amount, max(min_raise, effective_stack)]
    is_available = openings.is_available[depth_index]
    statistics = openings.statistics[depth_index, opponent_index][:, is_available].astype(float)
    statistics[1] *= big_blind
    return [amounts[index] for index in np.flatnonzero(is_available)], ActionStatistics(*statistics)
