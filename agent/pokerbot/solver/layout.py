"""Flattening of the betting tree into the tables that the kernels read.

The last street has many segments, which reuse the same rows so that these stay in the CPU cache.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, batched

import numpy as np

from pokerbot.solver.arrays import DECISION_DTYPE, SEGMENT_DTYPE, TRANSFER_DTYPE, TreeArrays
from pokerbot.solver.simd import LANE_COUNT, FloatArray
from pokerbot.solver.tree import BettingRound, Node, NodeKind

_MIN_SEGMENT_NODE_COUNT = 64


@dataclass(frozen=True)
class TreeLayout:
    """The flattened tree, and where each node is. Sizes and offsets count vectors."""

    arrays: TreeArrays
    street_segments: list[range]
    street_storage_sizes: list[tuple[int, int]]
    """The sizes of the regrets and of the average strategy for one board of each street."""
    first_street_size: int
    """The size of the first street's rows, which precede all others."""
    rows_size: int
    node_rows: dict[Node, int]
    node_segments: dict[Node, int]
    average_offsets: dict[Node, int]


def flatten_tree(
    streets: Sequence[Sequence[BettingRound]],
    locked_strategies: Mapping[Node, FloatArray],
    vector_counts: tuple[int, int],
    row_size: int,
) -> TreeLayout:
    """Assign rows and storage to each node, given the `vector_counts` of both players' hands."""
    root = streets[0][0][0]
    decisions: list[tuple[int, ...]] = []
    batches: list[tuple[Node, ...]] = []
    roots: list[tuple[int, int]] = []
    chances: list[tuple[int, int]] = []
    segments: list[tuple[int, ...]] = []
    street_segments, storage_sizes, street_ends = [], [], [0]
    rows: dict[Node, int] = {}
    node_segments: dict[Node, int] = {}
    average_offsets: dict[Node, int] = {}
    accumulators: dict[Node, int] = {}
    lock_starts = accumulate(
        (len(node.actions) * row_size for node in locked_strategies), initial=0
    )
    lock_rows = dict(zip(locked_strategies, lock_starts, strict=False))
    reach_rows = {root: (0, 0)}  # indexed by the traversing player

    for rounds in streets:
        first_segment, street_end = len(segments), 0
        regret_sizes, average_sizes = _count_storage(rounds, vector_counts)
        regret_offsets, strategy_offsets = [0, regret_sizes[0]], [0, average_sizes[0]]
        for nodes in _split_segments(rounds, is_last_street=rounds is streets[-1]):
            next_row = street_ends[-1] + len(nodes) * row_size
            rows.update(zip(nodes, range(street_ends[-1], next_row, row_size), strict=True))
            node_segments.update(dict.fromkeys(nodes, len(segments)))
            showdowns = [node for node in nodes if node.kind is NodeKind.SHOWDOWN]
            folds = [node for node in nodes if node.kind is NodeKind.FOLD]
            showdown_end = len(batches) - (-len(showdowns) // LANE_COUNT)
            segments.append((len(decisions), len(batches), showdown_end, len(roots), len(chances)))
            for batch in batched(showdowns + folds, LANE_COUNT, strict=False):
                batches.append(batch + batch[-1:] * (LANE_COUNT - len(batch)))
            for node in nodes:
                if node in accumulators:
                    roots.append((rows[node], accumulators[node]))
                if node.kind is NodeKind.CHANCE:
                    reach_rows[node.children[0]] = reach_rows[node]
                    accumulators[node.children[0]] = next_row
                    chances.append((next_row, rows[node]))
                    next_row += row_size
                elif node.kind is NodeKind.DECISION:
                    player, action_count = node.state.player, len(node.children)
                    oop_row, ip_row = reach_rows[node]
                    for child in node.children:
                        row = rows[child]
                        reach_rows[child] = (row, ip_row) if player else (oop_row, row)
                    average_offsets[node] = strategy_offsets[player]
                    node_rows = rows[node], oop_row if player else ip_row, rows[node.children[0]]
                    offsets = regret_offsets[player], strategy_offsets[player]
                    decisions.append(
                        (player, action_count, *node_rows, *offsets, lock_rows.get(node, -1))
                    )
                    regret_offsets[player] += action_count * vector_counts[player]
                    strategy_offsets[player] += (action_count - 1) * vector_counts[player]
            street_end = max(street_end, next_row)
        street_ends.append(street_end)
        street_segments.append(range(first_segment, len(segments)))
        storage_sizes.append((sum(regret_sizes), sum(average_sizes)))
    segments.append((len(decisions), len(batches), 0, len(roots), len(chances)))

    terminals = [node for batch in batches for node in batch]
    batch_rows = np.array([(*reach_rows[node], rows[node]) for node in terminals], np.int64)
    payoffs = np.array([_compute_payoffs(node, root.state.pot) for node in terminals], np.float32)
    arrays = TreeArrays(
        decisions=np.array(decisions, DECISION_DTYPE),
        batch_rows=batch_rows.reshape(-1, LANE_COUNT, 3).transpose(0, 2, 1).copy(),
        batch_payoffs=payoffs.reshape(-1, LANE_COUNT, 2).transpose(0, 2, 1).copy(),
        roots=np.array(roots, TRANSFER_DTYPE),
        chances=np.array(chances, TRANSFER_DTYPE),
        segments=np.array(segments, SEGMENT_DTYPE),
        locks=np.concatenate([*locked_strategies.values(), np.empty(0, np.float32)], axis=None),
    )
    return TreeLayout(
        arrays=arrays,
        street_segments=street_segments,
        street_storage_sizes=storage_sizes,
        first_street_size=street_ends[1],
        rows_size=street_ends[-1],
        node_rows=rows,
        node_segments=node_segments,
        average_offsets=average_offsets,
    )


def _count_storage(
    rounds: Sequence[BettingRound], vector_counts: tuple[int, int]
) -> tuple[list[int], list[int]]:
    """Return each player's regret size, and each player's average strategy size."""
    regret_sizes, average_sizes = [0, 0], [0, 0]
    for nodes in rounds:
        for node in nodes:
            if node.actions:
                player = node.state.player
                regret_sizes[player] += len(node.actions) * vector_counts[player]
                average_sizes[player] += (len(node.actions) - 1) * vector_counts[player]
    return regret_sizes, average_sizes


def _split_segments(rounds: Sequence[BettingRound], is_last_street: bool) -> Iterator[list[Node]]:
    nodes: list[Node] = []
    for betting_round in rounds:
        if is_last_street and len(nodes) >= _MIN_SEGMENT_NODE_COUNT:
            yield nodes
            nodes = []
        nodes += betting_round
    yield nodes


def _compute_payoffs(node: Node, root_pot: int) -> tuple[float, float]:
    """Return OOP's payoff if `node` is a fold, and the winner's payoff if it is a showdown."""
    payoff = (node.state.pot - node.state.to_call) / (2 * root_pot)
    if node.kind is NodeKind.FOLD:
        return payoff if node.state.player else -payoff, 0.0
    return 0.0, payoff
