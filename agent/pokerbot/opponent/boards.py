"""The strength of all 1,326 combos on each street of a board.

The rows are those of `equity.hand_strength`, plus `COUNTED_ROW`. Preflop, a tie counts as a win,
and row 0 is measured against a strong hand.
"""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from pokerbot.equity import COMBOS
from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import (
    COMBO_COUNT,
    STRENGTH_ROW_COUNT,
    compute_strength_by_group,
    enumerate_runouts,
)
from pokerbot.util.jit import compiled

PREFLOP_FILE = Path(__file__).with_name("preflop.npy")
COUNTED_ROW = STRENGTH_ROW_COUNT
"""The row that reproduces the computer player's turn and river enumeration of the hands that it
beats or ties. That enumeration repeats some cards and omits others, by their index in `DECK`."""
BLOCKED_RANK = 7463
"""The rank that `compute_strength_by_group` assigns to a combo that overlaps the board."""
_MAX_CARD_INDEX = COMBOS.max(axis=1)
Board = tuple[int, ...]


@cache
def load_preflop_strength() -> Array:
    return np.asarray(np.load(PREFLOP_FILE), np.float32)[[*range(STRENGTH_ROW_COUNT), 1]]


@lru_cache(maxsize=2)
def compute_strength_by_turn(flop: Board) -> Array:
    """Return strength without `COUNTED_ROW`, shape (52 turn cards, rows, 1326)."""
    boards = enumerate_runouts(flop)
    strength, _ = compute_strength_by_group(boards, np.ascontiguousarray(boards[:, 3:]))
    return strength


def sample_runouts(flop: Board, deck: Array, repeat_count: int) -> Array:
    """Return boards on which each card of `deck` is the turn, and the river, `repeat_count`
    times.
    """
    remaining_cards = np.concatenate(
        [np.c_[deck, np.roll(deck, step + 1)] for step in range(repeat_count)]
    )
    return np.hstack([np.tile(flop, (len(remaining_cards), 1)), remaining_cards])


def compute_strength_by_board(boards: Array) -> tuple[Array, Array]:
    """Return strength, shape (boards, rows, 1326), and ranks, shape (boards, 1326)."""
    return compute_strength_by_group(boards, np.arange(len(boards))[:, None])


def average_strength(boards: Array, card_count: int) -> tuple[Array, Array]:
    """Return the mean strength over `boards`, shape (rows, 1326), and ranks, shape (boards, 1326).

    The first `card_count` cards of each board are the known ones.
    """
    strength_by_board, ranks = compute_strength_by_board(boards)
    mean = strength_by_board.sum(axis=0) / np.maximum(
        1, (ranks != BLOCKED_RANK).sum(axis=0), dtype=np.float32
    )
    if card_count == 3:
        return np.vstack([mean, mean[0]]), ranks
    return np.vstack(
        [mean, _count_beaten(ranks, *_get_enumeration_bias(boards, card_count))]
    ), ranks


@compiled
def get_card_weights(board: Array) -> Array:
    """Return each card's weight in PokerTH's enumeration on a turn or river, in sixths of a card.

    PokerTH may deal the turn or river card again; the other cards of that rank approximate it.
    """
    weights = np.full(52, 6)
    for card in board:
        weights[card] = 0
    for card in board[3:]:
        same_rank_weights, remaining_count = weights[card % 13 :: 13], 0
        for weight in same_rank_weights:
            remaining_count += weight > 0
        for suit in range(4):
            if same_rank_weights[suit]:
                same_rank_weights[suit] += 6 // remaining_count
    return weights


@compiled
def get_card_limit(river: int, card_count: int) -> int:
    """Return the exclusive upper bound on opposing cards' indexes in PokerTH's enumeration.

    On the turn it pairs each river only with lower-indexed cards, and never deals the deck's last
    card. On the river it omits the last two.
    """
    return river % 51 if card_count == 4 else 50


def _get_enumeration_bias(boards: Array, card_count: int) -> tuple[Array, Array]:
    """Return each board's `get_card_limit`, and each combo's weight."""
    limits = np.array([get_card_limit(river, card_count) for river in boards[:, 4].tolist()])
    return limits, get_card_weights(boards[0, :card_count])[COMBOS].prod(axis=1)


@compiled
def _count_beaten(ranks: Array, limits: Array, weights: Array) -> Array:
    """Return the weighted fraction of the combos below `limits` that each combo beats or ties."""
    beaten_weight, total_weight = (
        np.zeros(COMBO_COUNT, np.float32),
        np.full(COMBO_COUNT, 1e-9, np.float32),
    )
    weight_at_or_below = np.empty(BLOCKED_RANK + 1, np.int32)  # integer sums are fastest
    for board in range(len(ranks)):
        for rank in range(BLOCKED_RANK):
            weight_at_or_below[rank] = 0
        for hand in range(COMBO_COUNT):
            if _MAX_CARD_INDEX[hand] < limits[board]:
                weight_at_or_below[ranks[board, hand]] += weights[hand]
        weight_at_or_below[BLOCKED_RANK] = count = 0
        for rank in range(BLOCKED_RANK - 1, -1, -1):
            count += weight_at_or_below[rank]
            weight_at_or_below[rank] = count
        for hand in range(COMBO_COUNT):
            beaten_weight[hand] += weight_at_or_below[ranks[board, hand]]
            total_weight[hand] += count * (ranks[board, hand] != BLOCKED_RANK)
    for hand in range(COMBO_COUNT):
        beaten_weight[hand] /= total_weight[hand]
    return beaten_weight


@lru_cache(maxsize=4)
def get_board_strength(board: Board) -> Array:
    """Return strength on the street of `board`, shape (rows, 1326)."""
    if not board:
        return load_preflop_strength()
    if len(board) > 3:
        return average_strength(enumerate_runouts(board), len(board))[0]
    mean = compute_strength_by_turn(board).sum(axis=0) / np.float32(47)
    return np.vstack([mean, mean[0]])


def get_strengths_by_street(board: Board) -> Array:
    """Return strength on each street up to that of `board`, shape (streets, rows, 1326)."""
    return np.stack(
        [
            get_board_strength(board[:card_count])
            for card_count in (0, 3, 4, 5)
            if card_count <= len(board)
        ]
    )
