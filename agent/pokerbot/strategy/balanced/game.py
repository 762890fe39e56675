"""The arrays that describe one betting round, and those that a solve of it works on.

Shapes use `nodes`, `players` and `classes`. An action is identified by its child node. A "row"
is a child node, or `nodes + player` for that player's range at the root.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32

from pokerbot.equity.evaluator import Array
from pokerbot.solver.simd import LANE_COUNT, allocate_vectors
from pokerbot.strategy.balanced.leaf_model import LeafModel


class Game(NamedTuple):
    """One betting round. Players are numbered in their order of action after the flop."""

    actors: Array
    """Shape (nodes,); -1 at a terminal node."""
    child_bounds: Array
    """Shape (nodes, 2): the first child, and one past the last."""
    aggressors: Array
    """Shape (nodes,): the last player to bet or raise in this round, or -1."""
    is_active: Array
    """Shape (nodes, players)."""
    contributions: Array
    """Shape (nodes, players): the chips added in the whole hand."""
    stacks: Array
    """Shape (nodes, players)."""
    action_costs: Array
    """Shape (nodes,): chips subtracted from the actor's value of the action."""
    dead_money: float
    """The chips of players who folded before the root."""
    ranges: Array
    """Shape (players, classes); each sums to 1."""
    payoffs: Array
    """See `HandClasses.payoffs`."""
    leaf_model: LeafModel
    model_weights: Array
    """Shape (nodes,): the probability that the actor follows `model_strategy`."""
    model_strategy: Array
    """Shape (nodes, classes)."""


class Workspace(NamedTuple):
    """The arrays of a solve, each of shape (rows, classes) unless stated."""

    reach_rows: Array
    """Shape (nodes, players): the row of each player's last action."""
    is_showdown_row: Array
    """Shape (rows,)."""
    total_reach: Array
    """Shape (rows,): the fraction of the player's range that reaches the row."""
    strategy: Array
    played_strategy: Array
    """The mixture of `strategy` and the model strategy."""
    strategy_sums: Array
    regrets: Array
    reach: Array
    """The product of the player's own action probabilities."""
    masses: Array
    """By an opponent's class, the player's reaching weight that this class does not block."""
    equities: Array
    """By an opponent's class, its equity against the player's reaching range."""
    future_ratios: Array
    """By an opponent's class, its expected future winnings divided by its equity."""
    values: Array
    buffer: Array
    """Shape (4 * classes,)."""


def create_workspace(game: Game) -> Workspace:
    """Allocate the arrays of a solve, with the model strategy as the initial strategy."""
    node_count, player_count = game.is_active.shape
    row_count, class_count = node_count + player_count, game.ranges.shape[1]
    matrices = allocate_vectors(9 * row_count * class_count // LANE_COUNT)
    workspace = Workspace(
        np.zeros((node_count, player_count), np.int32),
        np.zeros(row_count, np.bool_),
        np.ones(row_count, float32),
        *matrices.reshape(9, row_count, class_count),
        allocate_vectors(4 * class_count // LANE_COUNT),  # type: ignore[call-arg]
    )
    workspace.strategy[:node_count] = game.model_strategy
    workspace.reach[node_count:] = 1
    return workspace
