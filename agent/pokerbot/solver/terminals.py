"""Counterfactual values of terminal nodes, eight nodes at a time.

All terminal nodes on one board share the hands' sort order. A batch of eight rows is therefore
transposed to one vector for each hand, swept once, and transposed back. Card removal is by
inclusion-exclusion over a running sum for each card.
"""

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple
from numpy import uint64

from pokerbot.equity.evaluator import compiled_helper
from pokerbot.solver.arrays import Buffers, Dimensions, HandArrays, TreeArrays
from pokerbot.solver.simd import LANE_COUNT, broadcast, load, store, transpose

_CONSECUTIVE_ROWS = tuple(range(LANE_COUNT))
_CARD_COUNT = 52


def get_lane_buffer_size(capacity: int) -> int:
    """Return the vector count of the `lanes` buffer: card sums, opponent's reach, and values."""
    return _CARD_COUNT + 2 * capacity


@compiled_helper
def evaluate_batch(
    batch: int,
    has_showdown: bool,
    board: int,
    player: int,
    sizes: Dimensions,
    tree: TreeArrays,
    hands: HandArrays,
    buffers: Buffers,
) -> None:
    """Write `player`'s counterfactual values to the rows of one batch of terminal nodes."""
    opponent, rows, lanes = 1 - player, buffers.rows, buffers.lanes
    reach_start = _CARD_COUNT
    value_start = reach_start + hands.weights.shape[1]
    first_cards, second_cards = hands.cards[0, player], hands.cards[1, player]
    order, opponent_order = hands.order[board, player], hands.order[board, opponent]
    ends, opponent_ends = hands.group_ends[board, player], hands.group_ends[board, opponent]
    group_count = np.intp(hands.group_counts[board])
    zero = broadcast(0)

    reach_rows = to_fixed_tuple(tree.batch_rows[batch, player], LANE_COUNT)
    for index in range(sizes.opponent_size):
        transpose(
            rows, reach_rows, index, lanes, _CONSECUTIVE_ROWS, reach_start + index * LANE_COUNT
        )
    for card in range(_CARD_COUNT):
        store(lanes, card, zero)
    for hand in range(sizes.traverser_size * LANE_COUNT):
        store(lanes, value_start + hand, zero)

    # With S the reach of stronger hands and T that of tied hands, wins minus losses equal
    # total − S − (S + T). The sweep adds the running sum to a hand before and after its tie group.
    total = zero
    previous_start = start = opponent_start = uint64(0)
    for group in range(0 if has_showdown or not group_count else group_count - 1, group_count):
        end, opponent_end = uint64(ends[uint64(group)]), uint64(opponent_ends[uint64(group)])
        if has_showdown:
            for position in range(previous_start, end):
                hand = order[position]
                blocked = load(lanes, first_cards[hand]) + load(lanes, second_cards[hand])
                store(lanes, value_start + hand, load(lanes, value_start + hand) + blocked - total)
        for position in range(opponent_start, opponent_end):
            hand = opponent_order[position]
            first_card, second_card = hands.cards[0, opponent, hand], hands.cards[1, opponent, hand]
            reach = load(lanes, reach_start + hand)
            total += reach
            store(lanes, first_card, load(lanes, first_card) + reach)
            store(lanes, second_card, load(lanes, second_card) + reach)
        previous_start, start, opponent_start = start, end, opponent_end

    fold_payoff = load(tree.batch_payoffs, 2 * batch) * broadcast(1 - 2 * player)
    showdown_payoff = load(tree.batch_payoffs, 2 * batch + 1)
    total_payoff = fold_payoff
    if has_showdown:
        total_payoff += showdown_payoff
        for position in range(previous_start, start):
            hand = order[position]
            blocked = load(lanes, first_cards[hand]) + load(lanes, second_cards[hand])
            store(lanes, value_start + hand, load(lanes, value_start + hand) + blocked - total)

    identical_hands = hands.identical_hands[player]
    for position in range(start):
        hand = order[position]
        blocked = load(lanes, first_cards[hand]) + load(lanes, second_cards[hand])
        value = showdown_payoff * load(lanes, value_start + hand) + total_payoff * (total - blocked)
        value += fold_payoff * load(lanes, reach_start + identical_hands[hand])
        store(lanes, value_start + hand, value)

    value_rows = to_fixed_tuple(tree.batch_rows[batch, 2], LANE_COUNT)
    for index in range(sizes.traverser_size):
        transpose(
            lanes, _CONSECUTIVE_ROWS, value_start + index * LANE_COUNT, rows, value_rows, index
        )
