"""Hand-rank lookup tables, built from treys. Ranks are treys' ranks: 1 is a royal flush.

A board is reduced once to a table row (its five ranks) and the only suit that can make a flush.
Each player's rank is then the minimum of two lookups: `non_flush[row + rank pair]` and
`flush[rank mask of that suit]`.
"""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from treys import Card
from treys.lookup import LookupTable

NO_RANK = 9999
PAIR_SHIFT = 52
SUIT_SHIFT = 19

# Each multiset of five keys, with at most four equal, has a unique sum below 2**19.
_RANK_KEYS = np.array([0, 1, 5, 22, 94, 312, 992, 2422, 5624, 12522, 19998, 43258, 79415])


class RankTables(NamedTuple):
    """The evaluator's tables. A card is an index into `DECK`: 13 × suit + rank."""

    keys: NDArray[np.uint32]
    """By card: its rank key, and above `SUIT_SHIFT` a 1 in its suit's three-bit counter."""
    holes: NDArray[np.uint64]
    """By two cards: a bit for each, and above `PAIR_SHIFT` their column in `non_flush`."""
    rows: NDArray[np.uint32]
    """By the sum of a board's rank keys: the offset of its row in `non_flush`."""
    shifts: NDArray[np.uint8]
    """By a board's suit counters: the first bit of its longest suit."""
    non_flush: NDArray[np.uint16]
    flush: NDArray[np.uint16]


@cache
def get_rank_tables() -> RankTables:
    lookup = LookupTable()
    primes = np.array(Card.PRIMES)
    suit, rank = np.divmod(np.arange(52), 13)

    rank_multisets = np.array(list(combinations_with_replacement(range(13), 5)))
    rank_multisets = rank_multisets[rank_multisets[:, 0] != rank_multisets[:, 4]]
    sums = _RANK_KEYS[rank_multisets].sum(axis=1)
    row_by_key = np.zeros(1 << SUIT_SHIFT, np.uint32)
    row_by_key[sums] = np.arange(len(rank_multisets))
    five_card_ranks = np.array(
        [lookup.unsuited_lookup[p] for p in primes[rank_multisets].prod(1).tolist()], np.uint16
    )
    # swapped[i, board, r] is the board with rank r in place of its card i. The best five of
    # six cards is the board or one such swap, and of seven, the best six after one more.
    swapped = row_by_key[(sums - _RANK_KEYS[rank_multisets].T)[..., None] + _RANK_KEYS]
    six_card_ranks = np.minimum(five_card_ranks[:, None], five_card_ranks[swapped].min(axis=0))
    seven_card_ranks = np.minimum(
        six_card_ranks[:, None, :], six_card_ranks.take(swapped, axis=0).min(axis=0)
    )
    # Ordering columns by the higher rank puts common range combos in one cache line per row.
    high, low = np.tril_indices(13)
    column = np.zeros((13, 13), np.uint64)
    column[low, high] = column[high, low] = np.arange(len(low))

    masks = np.arange(1 << 13)
    products = np.where(masks[:, None] >> np.arange(13) & 1, primes, 1).prod(axis=1)
    flush = np.array([lookup.flush_lookup.get(p, NO_RANK) for p in products.tolist()], np.uint16)
    for bit in range(13):
        flush = np.minimum(flush, flush[masks & ~(1 << bit)])

    bits = np.uint64(1) << np.arange(52, dtype=np.uint64)
    counters = np.arange(1 << 12)[:, None] >> 3 * np.arange(4) & 7
    return RankTables(
        keys=(_RANK_KEYS[rank] + (1 << SUIT_SHIFT + 3 * suit)).astype(np.uint32),
        holes=bits[:, None] | bits | column[rank[:, None], rank] << np.uint64(PAIR_SHIFT),
        rows=row_by_key * np.uint32(len(low)),
        shifts=(13 * counters.argmax(axis=1)).astype(np.uint8),
        non_flush=seven_card_ranks[:, low, high].ravel(),
        flush=flush,
    )
