"""The seven-card evaluator, as compiled functions. `rank_tables` describes the lookups.

Indices are unsigned in hot loops, which avoids numba's check for negative indices.
"""

from typing import Any

import numpy as np
from numpy import uint8, uint16, uint32, uint64
from numpy.typing import NDArray

from pokerbot.equity.rank_tables import PAIR_SHIFT, SUIT_SHIFT, RankTables, get_rank_tables
from pokerbot.util.jit import compiled

Array = NDArray[Any]
Record = Any
"""A NumPy record whose fields are a kernel's working arrays."""

MAX_PLAYER_COUNT = 10
NO_FLUSH = 63
"""A board shift that makes `look_up_rank` ignore flushes."""

compiled_kernel = compiled(_nrt=False)
"""The decorator for a kernel that does not allocate, and so needs no reference counting."""
compiled_helper = compiled(_nrt=False, no_cpython_wrapper=True)
"""As `compiled_kernel`, without a Python wrapper: only compiled code can call it."""


def rank_hands(hands: NDArray[np.integer]) -> NDArray[np.uint16]:
    """Return treys' rank of each row of `hands`, seven distinct `DECK` indices. Lower is better.

    >>> rank_hands(np.array([[8, 9, 10, 11, 12, 13, 26]])).tolist()  # a royal flush
    [1]
    """
    ranks = np.empty(len(hands), np.uint16)
    _rank_hands(get_rank_tables(), np.ascontiguousarray(hands, np.int64), ranks)
    return ranks


@compiled_helper
def sum_cards(keys: Array, cards: Array) -> tuple[uint32, uint64]:
    """Return the sum of the keys of `cards`, and their card mask."""
    key, bits = uint32(0), uint64(0)
    for card in cards:
        key = uint32(key + keys[card])
        bits |= uint64(1) << uint64(card)
    return key, bits


@compiled_helper
def look_up_board(rows: Array, shifts: Array, key: uint32) -> tuple[uint32, uint8]:
    """Return the table row and the flush suit's shift for a five-card board's `key`."""
    return rows[key & uint32((1 << SUIT_SHIFT) - 1)], shifts[key >> uint32(SUIT_SHIFT)]


@compiled_helper
def look_up_rank(non_flush: Array, flush: Array, row: uint32, shift: uint8, bits: uint64) -> uint16:
    """Return the rank of a hand. `bits` is the board's mask OR an entry of `RankTables.holes`."""
    unsuited: uint16 = non_flush[row + (bits >> uint64(PAIR_SHIFT))]
    suited: uint16 = flush[bits >> shift & uint64(0x1FFF)]
    return suited if suited < unsuited else unsuited


@compiled_kernel
def _rank_hands(tables: RankTables, hands: Array, ranks: Array) -> None:
    for i in range(len(hands)):
        key, bits = sum_cards(tables.keys, hands[i, 2:])
        row, shift = look_up_board(tables.rows, tables.shifts, key)
        bits |= tables.holes[hands[i, 0], hands[i, 1]]
        ranks[i] = look_up_rank(tables.non_flush, tables.flush, row, shift, bits)
