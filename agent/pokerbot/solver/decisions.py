"""The operations of counterfactual regret minimization (CFR) at one decision node.

The functions that take `action_count` are inlined, so that a constant count unrolls their loops.
"""

from pokerbot.equity.evaluator import Record, compiled_helper
from pokerbot.solver.arrays import Buffers, Dimensions
from pokerbot.solver.simd import FloatArray, Vector, broadcast, load, maximum, select_greater, store
from pokerbot.util.jit import compiled

REACH_EPSILON = 1e-6
"""Added to reach probabilities in the average, so that unreached nodes also get a strategy."""
MIN_PROBABILITY = 1e-7
"""The floor of average probabilities, which keeps values defined and avoids denormals."""
_MIN_REGRET_SUM = 1e-30

_inlined = compiled(_nrt=False, no_cpython_wrapper=True, forceinline=True)


@_inlined
def _match_regrets(buffers: Buffers, offset: int, action_count: int) -> tuple[Vector, Vector]:
    """Return `(base, scale)`, such that an action's probability is (regret + base) × scale."""
    total = load(buffers.regrets, offset)
    for action in range(1, action_count):
        total += load(buffers.regrets, offset + action)
    threshold, one = broadcast(_MIN_REGRET_SUM), broadcast(1)
    base = select_greater(total, threshold, broadcast(0), one)
    return base, one / (total + base * broadcast(action_count))


@_inlined
def propagate_current_reach(
    node: Record,
    action_count: int,
    step: Record,
    sizes: Dimensions,
    buffers: Buffers,
    weight: float,
) -> None:
    """Write the children's reach under the current strategy, and update the average strategy.

    The running average of realization plans, in which this iteration has `weight`, is kept in
    behavioral form: a probability moves toward the current one by weight × reach / average reach.
    """
    regrets, averages, rows, average_rows, _ = buffers
    regret_start = step.regret_offset + node.regret_offset
    average_start = step.average_offset + node.average_offset
    reach_row, first_child_row, last_action = node.reach_row, node.first_child_row, action_count - 1
    one, epsilon = broadcast(1), broadcast(REACH_EPSILON)
    for index in range(sizes.opponent_size):
        regret_offset = regret_start + index * action_count
        base, scale = _match_regrets(buffers, regret_offset, action_count)
        reach, average_reach = load(rows, reach_row + index), load(average_rows, reach_row + index)
        rate = broadcast(weight) * (reach + epsilon) / maximum(average_reach, epsilon)
        rate = select_greater(rate, one, one, rate)
        remainder = one
        for action in range(action_count):
            probability = (load(regrets, regret_offset + action) + base) * scale
            if action < last_action:
                average_offset = average_start + index * last_action + action
                average = load(averages, average_offset)
                average += rate * (probability - average)
                average = maximum(average, broadcast(MIN_PROBABILITY))
                store(averages, average_offset, average)
                remainder -= average
            else:
                average = maximum(remainder, broadcast(0))
            child_offset = first_child_row + action * sizes.row_size + index
            store(rows, child_offset, reach * probability)
            store(average_rows, child_offset, average_reach * average + epsilon)


@_inlined
def update_regrets(
    node: Record,
    action_count: int,
    step: Record,
    sizes: Dimensions,
    buffers: Buffers,
    discount: float,
) -> None:
    """Write the node's values under the current strategy, and update its regrets (DCFR+)."""
    regrets, rows = buffers.regrets, buffers.rows
    regret_start = step.regret_offset + node.regret_offset
    row, first_child_row, zero = node.row, node.first_child_row, broadcast(0)
    for index in range(sizes.traverser_size - 1, -1, -1):  # descends in memory, as the caller does
        offset = regret_start + index * action_count
        base, scale = _match_regrets(buffers, offset, action_count)
        value = zero
        for action in range(action_count):
            action_value = load(rows, first_child_row + action * sizes.row_size + index)
            value += (load(regrets, offset + action) + base) * action_value
        value = value * scale
        store(rows, row + index, value)
        for action in range(action_count):
            gain = load(rows, first_child_row + action * sizes.row_size + index) - value
            regret = load(regrets, offset + action) * broadcast(discount) + gain
            store(regrets, offset + action, maximum(regret, zero))


@_inlined
def sum_values(node: Record, action_count: int, sizes: Dimensions, buffers: Buffers) -> None:
    """Write the sum of the children's values, at a node where the opponent acts."""
    row, first_child_row = node.row, node.first_child_row
    for index in range(sizes.traverser_size):
        value = load(buffers.rows, first_child_row + index)
        for action in range(1, action_count):
            value += load(buffers.rows, first_child_row + action * sizes.row_size + index)
        store(buffers.rows, row + index, value)


@compiled_helper
def propagate_average_reach(
    node: Record, step: Record, sizes: Dimensions, buffers: Buffers
) -> None:
    """Write the children's reach under the average strategy."""
    rows, start = buffers.rows, step.average_offset + node.average_offset
    reach_row, child_row, last_action = node.reach_row, node.first_child_row, node.action_count - 1
    for index in range(sizes.opponent_size):
        reach, remainder = load(rows, reach_row + index), broadcast(1)
        for action in range(last_action):
            probability = load(buffers.averages, start + index * last_action + action)
            remainder -= probability
            store(rows, child_row + action * sizes.row_size + index, reach * probability)
        remainder = maximum(remainder, broadcast(MIN_PROBABILITY))
        store(rows, child_row + last_action * sizes.row_size + index, reach * remainder)


@compiled_helper
def average_values(node: Record, step: Record, sizes: Dimensions, buffers: Buffers) -> None:
    """Write the node's values under the average strategy."""
    rows, start = buffers.rows, step.average_offset + node.average_offset
    row, child_row, last_action = node.row, node.first_child_row, node.action_count - 1
    for index in range(sizes.traverser_size):
        value = last_value = load(rows, child_row + last_action * sizes.row_size + index)
        for action in range(last_action):
            gain = load(rows, child_row + action * sizes.row_size + index) - last_value
            value += load(buffers.averages, start + index * last_action + action) * gain
        store(rows, row + index, value)


@compiled_helper
def maximize_values(node: Record, sizes: Dimensions, buffers: Buffers) -> None:
    """Write the node's values under a best response."""
    rows, row, child_row = buffers.rows, node.row, node.first_child_row
    for index in range(sizes.traverser_size):
        value = load(rows, child_row + index)
        for action in range(1, node.action_count):
            value = maximum(value, load(rows, child_row + action * sizes.row_size + index))
        store(rows, row + index, value)


@compiled_helper
def apply_lock_to_reach(
    node: Record, locks: FloatArray, sizes: Dimensions, rows: FloatArray
) -> None:
    """Mix the locked strategy into the children's reach, which follows the free strategy."""
    lock_row, reach_row, child_row = node.lock_row, node.reach_row, node.first_child_row
    for index in range(sizes.opponent_size):
        reach = load(rows, reach_row + index)
        free = _compute_free_probability(node, locks, sizes, index)
        for action in range(node.action_count):
            offset = action * sizes.row_size + index
            locked_reach = reach * load(locks, lock_row + offset)
            store(rows, child_row + offset, free * load(rows, child_row + offset) + locked_reach)


@compiled_helper
def apply_lock_to_values(
    node: Record, locks: FloatArray, sizes: Dimensions, rows: FloatArray
) -> None:
    """Mix the locked strategy into the node's values, which follow the free strategy."""
    lock_row, row, child_row = node.lock_row, node.row, node.first_child_row
    for index in range(sizes.traverser_size):
        value = _compute_free_probability(node, locks, sizes, index) * load(rows, row + index)
        for action in range(node.action_count):
            offset = action * sizes.row_size + index
            value += load(locks, lock_row + offset) * load(rows, child_row + offset)
        store(rows, row + index, value)


@_inlined
def _compute_free_probability(
    node: Record, locks: FloatArray, sizes: Dimensions, index: int
) -> Vector:
    probability = broadcast(1)
    for action in range(node.action_count):
        probability -= load(locks, node.lock_row + action * sizes.row_size + index)
    return maximum(probability, broadcast(0))
