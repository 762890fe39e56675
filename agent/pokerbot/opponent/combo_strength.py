"""The postflop strength of a single combo, as the rows of `boards` define it for all combos.

Opposing combos are grouped by their two ranks and by which of their cards have the board's flush
suit, so a board takes 91 or 351 table look-ups instead of 1,326.
"""

import numpy as np
from numpy import uint64

from pokerbot.equity.evaluator import Array, look_up_board, look_up_rank, sum_cards
from pokerbot.equity.rank_tables import PAIR_SHIFT, RankTables
from pokerbot.opponent.boards import get_card_limit, get_card_weights
from pokerbot.util.jit import compiled


@compiled
def compute_flop_strength(
    tables: RankTables, flop: Array, hole: tuple[int, int], deck: Array, opponent_count: int
) -> float:
    """Return the pot share against `opponent_count` random hands, over 49 sampled runouts.

    The runouts are the adjacent pairs of the shuffled `deck`, as in `boards.sample_runouts`.
    """
    board, weights, buffer = (
        np.empty(5, np.int64),
        np.ones(52, np.int64),
        np.empty((3, 13), np.int64),
    )
    for index in range(3):
        board[index], weights[flop[index]] = flop[index], 0
    river = 0
    for card in deck:
        river = card if weights[card] else river
    share_sum, board_count = 0.0, 0
    for turn in deck:
        if weights[turn]:
            if turn not in hole and river not in hole:
                board[3], board[4] = turn, river
                weights[turn] = weights[river] = 0
                beaten, tied, total = sum_combo_weights(tables, board, hole, weights, 52, buffer)
                weights[turn] = weights[river] = 1
                share_sum += ((beaten + tied / 2) / total) ** opponent_count
                board_count += 1
            river = turn
    return share_sum / board_count


@compiled
def compute_enumerated_strength(tables: RankTables, cards: Array, hole: tuple[int, int]) -> float:
    """Return the value of `boards.COUNTED_ROW` on the turn or river `cards`."""
    board, weights, buffer = (
        np.empty(5, np.int64),
        get_card_weights(cards),
        np.empty((3, 13), np.int64),
    )
    for index in range(len(cards)):
        board[index] = cards[index]
    beaten_or_tied_sum, total_sum = 0, 1e-9
    for river in range(52):
        is_dealt = river == cards[4] if len(cards) == 5 else weights[river] > 0
        if is_dealt and river not in hole:
            board[4], limit = river, get_card_limit(river, len(cards))
            beaten, tied, total = sum_combo_weights(tables, board, hole, weights, limit, buffer)
            beaten_or_tied_sum += beaten + tied
            total_sum += total
    return beaten_or_tied_sum / total_sum


@compiled(_nrt=False, no_cpython_wrapper=True)
def sum_combo_weights(
    tables: RankTables,
    board: Array,
    hole: tuple[int, int],
    card_weights: Array,
    card_limit: int,
    buffer: Array,
) -> tuple[int, int, int]:
    """Return the weight of the combos that `hole` beats, of those that it ties, and of all.

    A combo's weight is the product of its cards' weights, which are 0 from `card_limit` on.
    `buffer` has shape (3, 13).
    """
    non_flush, flush = tables.non_flush, tables.flush
    key, bits = sum_cards(tables.keys, board)
    row, shift = look_up_board(tables.rows, tables.shifts, key)
    hole_rank = look_up_rank(non_flush, flush, row, shift, bits | tables.holes[hole])
    suit_mask, suited_count = np.int64(bits >> shift & uint64(0x1FFF)), 0
    for card in board:
        suited_count += shift <= card < shift + 13
    flush_start = np.int64(shift) if suited_count >= 3 else -1

    # By card rank: the weight in the flush suit, in the other suits, and of pairs of the latter.
    suited, offsuit, offsuit_pairs = buffer[0], buffer[1], buffer[2]
    for rank in range(13):
        suited[rank] = offsuit[rank] = offsuit_pairs[rank] = 0
    for suit_start in range(0, card_limit, 13):
        for rank in range(min(13, card_limit - suit_start)):
            weight = card_weights[suit_start + rank]
            if suit_start == flush_start:
                suited[rank] = weight
            else:
                offsuit_pairs[rank] += weight * offsuit[rank]
                offsuit[rank] += weight

    beaten = tied = total = 0
    for high in range(13):
        for low in range(high + 1):
            non_flush_rank = non_flush[row + (tables.holes[high, low] >> uint64(PAIR_SHIFT))]
            is_pair = high == low
            for suited_cards in range(1 if flush_start < 0 else 2 if is_pair else 4):
                is_high_suited, is_low_suited = suited_cards & 1, suited_cards >> 1
                weight = suited[high] if is_high_suited else offsuit[high]
                weight *= suited[low] if is_low_suited else offsuit[low]
                if is_pair and not suited_cards:
                    weight = offsuit_pairs[high]
                mask = suit_mask | is_high_suited << high | is_low_suited << low
                combo_rank = min(non_flush_rank, flush[uint64(mask)])
                beaten += weight * (combo_rank > hole_rank)
                tied += weight * (combo_rank == hole_rank)
                total += weight
    return beaten, tied, total
