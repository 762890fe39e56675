"""The hands of both ranges in the solver's dense indexing, and their ranks on each board."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerbot.equity.evaluator import compiled_kernel, look_up_board, look_up_rank, sum_cards
from pokerbot.equity.ranges import COMBO_MASKS, COMBOS, Range
from pokerbot.equity.rank_tables import RankTables, get_rank_tables
from pokerbot.solver.errors import SolverError
from pokerbot.solver.simd import LANE_COUNT, FloatArray

PLAYER_NAMES = ("oop", "ip")
BLOCKED_RANK = 7463
"""The rank of a hand that shares a card with the board: one past the evaluator's worst rank."""
_MIN_RELATIVE_WEIGHT = 1e-12
"""Smaller positive weights are raised to this, to stay in float32's normal range."""
_MIN_PAIR_WEIGHT = 1e-9
"""A smaller total is the rounding error of zero."""


class Hands(NamedTuple):
    """The hands with positive weight. Arrays have shape (2, capacity), indexed by player and hand.

    The capacity is a multiple of `LANE_COUNT`, and leaves at least one padding entry.
    """

    counts: tuple[int, int]
    combos: NDArray[np.intp]
    """Indices into `COMBOS`."""
    cards: NDArray[np.uint8]
    """Deck indices of the first and of the second card, shape (2, 2, capacity)."""
    weights: FloatArray
    """The largest is 1; padding is 0."""
    index_by_combo: NDArray[np.intp]
    """The inverse of `combos`, shape (2, 1326). An absent hand maps to the last padding entry."""
    pair_weight: float
    """The summed product of the weights, over the pairs of hands that share no card."""


def index_hands(board: Sequence[int], ranges: tuple[Range, Range]) -> Hands:
    """Index the hands of `ranges` that share no card with `board`, a list of deck indices."""
    board_bits = np.uint64(sum(1 << card for card in board))
    combo_weights = np.empty((2, len(COMBOS)))
    counts = []
    for name, weights, target in zip(PLAYER_NAMES, ranges, combo_weights, strict=True):
        count = -1
        if np.shape(weights) == target.shape:
            target[:] = weights
            count = _normalize_weights(target, board_bits)
        if count < 0:
            raise SolverError(f"{name}_range must have {len(COMBOS)} finite weights of at least 0")
        if count == 0:
            raise SolverError(f"{name}_range has no hand left after removing the board cards")
        counts.append(count)
    pair_weight = float(combo_weights[0] @ sum_compatible_weights(combo_weights[1]))
    if pair_weight < _MIN_PAIR_WEIGHT:
        raise SolverError("every hand of oop_range shares a card with every hand of ip_range")

    capacity = (max(counts) // LANE_COUNT + 1) * LANE_COUNT
    hands = Hands(
        counts=(counts[0], counts[1]),
        combos=np.zeros((2, capacity), np.intp),
        cards=np.zeros((2, 2, capacity), np.uint8),
        weights=np.zeros((2, capacity), np.float32),
        index_by_combo=np.empty((2, len(COMBOS)), np.intp),
        pair_weight=pair_weight,
    )
    _fill_hands(combo_weights, hands)
    return hands


@compiled_kernel
def _normalize_weights(weights: Range, board_bits: np.uint64) -> int:
    """Zero the blocked hands, and scale the largest weight to 1, in place.

    Returns:
        The number of positive weights, or -1 if a weight is negative or not finite.
    """
    max_weight, count = 0.0, 0
    for combo in range(len(weights)):
        if not 0 <= weights[combo] < np.inf:
            return -1
        if COMBO_MASKS[combo] & board_bits:
            weights[combo] = 0
        max_weight = max(max_weight, weights[combo])
    for combo in range(len(weights)):
        if weights[combo]:
            weights[combo] = max(weights[combo] / max_weight, _MIN_RELATIVE_WEIGHT)
            count += 1
    return count


@compiled_kernel
def _fill_hands(combo_weights: NDArray[np.float64], hands: Hands) -> None:
    for player in range(2):
        hand = 0
        for combo in range(len(COMBOS)):
            hands.index_by_combo[player, combo] = hands.combos.shape[1] - 1
            if combo_weights[player, combo]:
                hands.index_by_combo[player, combo] = hand
                hands.combos[player, hand] = combo
                hands.cards[0, player, hand] = COMBOS[combo, 0]
                hands.cards[1, player, hand] = COMBOS[combo, 1]
                hands.weights[player, hand] = combo_weights[player, combo]
                hand += 1


def sum_compatible_weights(weights: Range) -> Range:
    """For each of the 1,326 hands, sum the `weights` of the hands that share no card with it."""
    sums = np.empty(len(COMBOS))
    _fill_compatible_sums(weights, np.zeros(52), sums)
    return sums


@compiled_kernel
def _fill_compatible_sums(weights: Range, card_sums: NDArray[np.float64], sums: Range) -> None:
    total = 0.0
    for combo in range(len(COMBOS)):
        if weights[combo]:
            total += weights[combo]
            card_sums[COMBOS[combo, 0]] += weights[combo]
            card_sums[COMBOS[combo, 1]] += weights[combo]
    for combo in range(len(COMBOS)):
        blocked = card_sums[COMBOS[combo, 0]] + card_sums[COMBOS[combo, 1]] - weights[combo]
        sums[combo] = total - blocked


def compute_ranks(hands: Hands, boards: NDArray[np.int8]) -> NDArray[np.uint16]:
    """Rank every hand on every board. Lower is stronger.

    Args:
        boards: Deck indices, shape (board_count, 5), padded with -1.

    Returns:
        Shape (board_count, 2, capacity). Blocked hands and padding have `BLOCKED_RANK`. On a board
        of fewer than five cards, all other hands have rank 0.
    """
    ranks = np.full((len(boards), *hands.combos.shape), BLOCKED_RANK, np.uint16)
    _fill_ranks(get_rank_tables(), hands.counts, hands.cards, boards, ranks)
    return ranks


@compiled_kernel
def _fill_ranks(
    rank_tables: RankTables,
    hand_counts: tuple[int, int],
    hand_cards: NDArray[np.uint8],
    boards: NDArray[np.int8],
    ranks: NDArray[np.uint16],
) -> None:
    for board_index in range(len(boards)):
        card_count = 3 + (boards[board_index, 3] >= 0) + (boards[board_index, 4] >= 0)
        key, board_bits = sum_cards(rank_tables.keys, boards[board_index, :card_count])
        row, shift = look_up_board(rank_tables.rows, rank_tables.shifts, key)
        for player in range(2):
            for hand in range(hand_counts[player]):
                bits = rank_tables.holes[hand_cards[0, player, hand], hand_cards[1, player, hand]]
                if bits & board_bits:
                    continue
                rank = np.uint16(0)
                if card_count == 5:
                    bits |= board_bits
                    rank = look_up_rank(rank_tables.non_flush, rank_tables.flush, row, shift, bits)
                ranks[board_index, player, hand] = rank
