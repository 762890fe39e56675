"""The array bundles that the compiled kernels receive.

A traversal works on *rows*: one float32 for each hand. Every node has a row, which holds the
opponent's reach probabilities on the way down and the traverser's counterfactual values on the way
up. A *segment* is a run of betting rounds of one street that is traversed as a unit. Row and
storage offsets count vectors.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerbot.solver.simd import FloatArray


def _make_index_dtype(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int64) for name in names])


DECISION_DTYPE = _make_index_dtype(
    "player",
    "action_count",
    "row",
    "reach_row",  # holds the acting player's reach
    "first_child_row",
    "regret_offset",
    "average_offset",
    "lock_row",  # -1 unless the node is locked
)
TRANSFER_DTYPE = _make_index_dtype("source_row", "target_row")
SEGMENT_DTYPE = _make_index_dtype("decision", "batch", "showdown_batch_end", "root", "chance")
STEP_DTYPE = np.dtype(
    [
        *_make_index_dtype(
            "board", "first_segment", "end_segment", "regret_offset", "average_offset"
        ).descr,
        ("probability", np.float32),
        ("is_entering", np.bool_),
        ("is_leaving", np.bool_),
    ],
    align=True,
)


class TreeArrays(NamedTuple):
    """The flattened betting tree."""

    decisions: NDArray[np.void]
    """`DECISION_DTYPE` records; parents precede their children."""
    batch_rows: NDArray[np.int64]
    """Batches of terminal nodes, shape (batch_count, 3, LANE_COUNT): the reach row when OOP
    traverses, the reach row when IP traverses, and the value row."""
    batch_payoffs: FloatArray
    """Shape (batch_count, 2, LANE_COUNT): OOP's payoff at a fold, and the winner's at a showdown.
    Payoffs are zero-sum, in units of the root pot."""
    roots: NDArray[np.void]
    """`TRANSFER_DTYPE` records, from a betting round's root to its chance node's accumulator."""
    chances: NDArray[np.void]
    """`TRANSFER_DTYPE` records, from a chance node's accumulator to its row."""
    segments: NDArray[np.void]
    """`SEGMENT_DTYPE` records: the first index into each table. The next record gives the ends."""
    locks: FloatArray
    """A row for each action of each locked node: the probability that it is forced."""


class HandArrays(NamedTuple):
    """The hands and their order on each board. See `Hands` and `HandOrder` for the shapes."""

    weights: FloatArray
    cards: NDArray[np.uint8]
    identical_hands: NDArray[np.uint16]
    """The opponent's index of each hand, or that of a padding entry."""
    order: NDArray[np.uint16]
    group_ends: NDArray[np.uint16]
    group_counts: NDArray[np.uint16]
    symmetry_indices: NDArray[np.uint16]
    orbits: NDArray[np.uint16]


class Buffers(NamedTuple):
    """The arrays that a traversal writes. Threads share only the first two."""

    regrets: FloatArray
    """For each board and decision node, in the order (vector, action, lane). Never negative."""
    averages: FloatArray
    """Average action probabilities in the same order. The last action's is the remainder."""
    rows: FloatArray
    average_rows: FloatArray
    """The opponent's reach under the average strategy, at the same offsets as in `rows`."""
    lanes: FloatArray
    """Scratch space for a batch of terminal nodes."""


class Dimensions(NamedTuple):
    """Lengths in vectors, for one player's traversal."""

    row_size: int
    traverser_size: int
    opponent_size: int
