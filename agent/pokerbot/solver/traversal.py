"""The compiled traversal of the game tree, without recursion.

A traversal is a sequence of *steps* over the boards in preorder. Entering a board propagates the
opponent's reach through its street and evaluates the terminal nodes. Leaving it backs up the
traverser's values and adds them to the previous street's chance nodes.
"""

from enum import IntEnum
from typing import cast

import numpy as np
from numpy.typing import NDArray

from pokerbot.equity.evaluator import Record, compiled_helper, compiled_kernel
from pokerbot.solver.arrays import Buffers, Dimensions, HandArrays, TreeArrays
from pokerbot.solver.decisions import (
    REACH_EPSILON,
    apply_lock_to_reach,
    apply_lock_to_values,
    average_values,
    maximize_values,
    propagate_average_reach,
    propagate_current_reach,
    sum_values,
    update_regrets,
)
from pokerbot.solver.simd import LANE_COUNT, FloatArray, broadcast, load, store
from pokerbot.solver.terminals import evaluate_batch

_DISCOUNT_EXPONENT = 1.5
"""Before iteration t, regrets are multiplied by t^a / (t^a + 1), where a is this exponent."""
_AVERAGE_EXPONENT = 4
"""Iteration t's weight in the average strategy grows as t to this power."""
_TWO, _THREE = cast(int, np.intp(2)), cast(int, np.intp(3))
"""Action counts with unrolled loops. Python literals would each be compiled as another type."""


class Mode(IntEnum):
    UPDATE = 0
    """Update the traverser's regrets and the opponent's average strategy."""
    EVALUATE = 1
    """Both players follow the average strategy."""
    BEST_RESPONSE = 2
    """The traverser maximizes against the opponent's average strategy."""


@compiled_kernel
def traverse(
    mode: int,
    first_pass: int,
    end_pass: int,
    steps: NDArray[np.void],
    vector_counts: tuple[int, int],
    tree: TreeArrays,
    hands: HandArrays,
    buffers: Buffers,
) -> None:
    """Run `steps` once for each pass. Pass 2t + p is player p's traversal in iteration t."""
    row_size = hands.weights.shape[1] // LANE_COUNT
    for pass_index in range(first_pass, end_pass):
        iteration, player = divmod(pass_index, 2)
        sizes = Dimensions(row_size, vector_counts[player], vector_counts[1 - player])
        discount = 1 - 1 / (iteration**_DISCOUNT_EXPONENT + 1)
        average_weight = (_AVERAGE_EXPONENT + 1) / (iteration + _AVERAGE_EXPONENT + 1)
        for step in steps:
            if step.board == 0 and step.is_entering:
                for index in range(row_size):
                    weight = load(hands.weights, (1 - player) * row_size + index)
                    store(buffers.rows, index, weight)
                    store(buffers.average_rows, index, weight + broadcast(REACH_EPSILON))
            for segment in range(step.first_segment, step.end_segment):
                start, end = tree.segments[segment], tree.segments[segment + 1]
                decisions = tree.decisions[start.decision : end.decision]
                chances = tree.chances[start.chance : end.chance]
                if step.is_entering:
                    _propagate_reach(
                        mode, player, decisions, tree.locks, step, sizes, buffers, average_weight
                    )
                    for batch in range(start.batch, end.batch):
                        has_showdown = batch < start.showdown_batch_end
                        evaluate_batch(
                            batch, has_showdown, step.board, player, sizes, tree, hands, buffers
                        )
                    for chance in chances:
                        for index in range(row_size):
                            store(buffers.rows, chance.source_row + index, broadcast(0))
                if step.is_leaving:
                    for chance in chances:
                        _symmetrize_values(chance, hands, step.board, player, buffers)
                    _back_up_values(
                        mode, player, decisions, tree.locks, step, sizes, buffers, discount
                    )
                    for root in tree.roots[start.root : end.root]:
                        _accumulate_values(root, step.probability, sizes, buffers.rows)


@compiled_helper
def _propagate_reach(
    mode: int,
    player: int,
    decisions: NDArray[np.void],
    locks: FloatArray,
    step: Record,
    sizes: Dimensions,
    buffers: Buffers,
    average_weight: float,
) -> None:
    for node in decisions:
        if node.player == player:
            continue  # the children use this node's reach row
        if mode != Mode.UPDATE:
            propagate_average_reach(node, step, sizes, buffers)
        elif node.action_count == _TWO:
            propagate_current_reach(node, _TWO, step, sizes, buffers, average_weight)
        elif node.action_count == _THREE:
            propagate_current_reach(node, _THREE, step, sizes, buffers, average_weight)
        else:
            propagate_current_reach(node, node.action_count, step, sizes, buffers, average_weight)
        if node.lock_row >= 0:
            apply_lock_to_reach(node, locks, sizes, buffers.rows)
            if mode == Mode.UPDATE:
                apply_lock_to_reach(node, locks, sizes, buffers.average_rows)


@compiled_helper
def _back_up_values(
    mode: int,
    player: int,
    decisions: NDArray[np.void],
    locks: FloatArray,
    step: Record,
    sizes: Dimensions,
    buffers: Buffers,
    discount: float,
) -> None:
    for index in range(len(decisions) - 1, -1, -1):
        node = decisions[index]
        if node.player != player:
            if node.action_count == _TWO:
                sum_values(node, _TWO, sizes, buffers)
            elif node.action_count == _THREE:
                sum_values(node, _THREE, sizes, buffers)
            else:
                sum_values(node, node.action_count, sizes, buffers)
        elif mode == Mode.BEST_RESPONSE:
            maximize_values(node, sizes, buffers)
        elif mode == Mode.EVALUATE:
            average_values(node, step, sizes, buffers)
        elif node.action_count == _TWO:
            update_regrets(node, _TWO, step, sizes, buffers, discount)
        elif node.action_count == _THREE:
            update_regrets(node, _THREE, step, sizes, buffers, discount)
        else:
            update_regrets(node, node.action_count, step, sizes, buffers, discount)
        if node.lock_row >= 0 and node.player == player:
            apply_lock_to_values(node, locks, sizes, buffers.rows)


@compiled_helper
def _accumulate_values(
    root: Record, probability: float, sizes: Dimensions, rows: FloatArray
) -> None:
    """Add a betting round's values, times `probability`, to its chance node's accumulator."""
    source_row, target_row = root.source_row, root.target_row
    for index in range(sizes.traverser_size):
        value = broadcast(probability) * load(rows, source_row + index)
        store(rows, target_row + index, load(rows, target_row + index) + value)


@compiled_helper
def _symmetrize_values(
    chance: Record, hands: HandArrays, board: int, player: int, buffers: Buffers
) -> None:
    """Copy a chance node's accumulator to its row, averaged over each orbit of isomorphic hands."""
    rows, lanes = buffers.rows, buffers.lanes
    capacity, symmetry_index = hands.orbits.shape[2], hands.symmetry_indices[board]
    if symmetry_index == 0:
        for index in range(capacity // LANE_COUNT):
            store(rows, chance.target_row + index, load(rows, chance.source_row + index))
        return
    orbits = hands.orbits[symmetry_index, player]
    source, target = chance.source_row * LANE_COUNT, chance.target_row * LANE_COUNT
    for index in range(2 * capacity):  # the sum of each orbit, then its size
        lanes[index] = 0
    for hand in range(capacity):
        lanes[orbits[hand]] += rows[source + hand]
        lanes[capacity + orbits[hand]] += 1
    for hand in range(capacity):
        rows[target + hand] = lanes[orbits[hand]] / lanes[capacity + orbits[hand]]
