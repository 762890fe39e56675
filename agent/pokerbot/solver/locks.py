"""Node locking: a player follows a given strategy with some probability, and is free otherwise."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from pokerbot.equity.ranges import COMBOS
from pokerbot.solver.errors import SolverError
from pokerbot.solver.hands import Hands
from pokerbot.solver.simd import FloatArray
from pokerbot.solver.tree import BettingRound, Node

type Locks = Mapping[tuple[int, ...], tuple[ArrayLike, float]]
"""Maps the chips added by each action of a first-street line to `(strategy, probability)`.

The strategy has shape (action_count, 1326). A hand whose column is all 0 stays free.
"""

_SUM_TOLERANCE = 1e-4


def resolve_locks(locks: Locks, nodes: BettingRound, hands: Hands) -> dict[Node, FloatArray]:
    """Return strategy × probability for each locked node, shape (action_count, capacity)."""
    node_by_line = {node.state.line: node for node in nodes if node.actions}
    locked_strategies = {}
    for line, (strategy, probability) in locks.items():
        if (node := node_by_line.get(line)) is None:
            raise SolverError(f"locked line {line} is not a decision of the first street")
        if not 0 <= probability <= 1:
            raise SolverError(
                f"the probability of lock {line} must be in [0, 1], not {probability}"
            )
        shape = len(node.actions), len(COMBOS)
        if np.shape(strategy) != shape:
            raise SolverError(f"lock {line} must have shape {shape}, not {np.shape(strategy)}")
        columns = np.take(strategy, hands.combos[node.state.player], axis=1).astype(np.float32)
        columns[:, hands.counts[node.state.player] :] = 0
        if not (columns.min() >= 0 and columns.sum(axis=0).max() <= 1 + _SUM_TOLERANCE):
            raise SolverError(f"lock {line} has a negative probability or a sum greater than 1")
        locked_strategies[node] = columns * np.float32(probability)
    return locked_strategies
