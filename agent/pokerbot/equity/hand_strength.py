"""The strength of all 1,326 combos on one board.

Strength has five rows. Row 0 is the probability of beating or tying one random hand, and row k is
the pot share against k random hands. Card removal between hands is ignored, which is within about
two points of `estimate_equity` and lets one pass over a board serve every combo.
"""

from itertools import combinations

import numpy as np
from numpy import uint64

from pokerbot.equity.evaluator import Array, look_up_board, look_up_rank, sum_cards
from pokerbot.equity.ranges import COMBO_INDICES as COMBO_INDICES
from pokerbot.equity.ranges import COMBO_MASKS as COMBO_MASKS
from pokerbot.equity.ranges import COMBOS
from pokerbot.equity.rank_tables import RankTables, get_rank_tables
from pokerbot.util.jit import compiled

STRENGTH_ROW_COUNT = 5
COMBO_COUNT = len(COMBOS)

_BLOCKED_RANK = 7463
"""The sentinel rank of a combo that overlaps the board."""
_UNBLOCKED_COMBO_COUNT = 1081


def enumerate_runouts(board: tuple[int, ...]) -> Array:
    """Return every five-card completion of `board`, shape (boards, 5)."""
    deck = [card for card in range(52) if card not in board]
    return np.array([board + runout for runout in combinations(deck, 5 - len(board))], np.int64)


def compute_mean_strength(boards: Array) -> Array:
    """Return mean strength over `boards`, shape (rows, 1326); 0 where every board overlaps."""
    return compute_strength_by_group(boards, np.zeros((len(boards), 1), np.int64))[0][0]  # type: ignore[no-any-return]


def compute_strength_by_group(boards: Array, groups: Array) -> tuple[Array, Array]:
    """Return mean strength, shape (groups, rows, 1326), and the ranks on each group's last board.

    Board i belongs to each of the groups `groups[i]`.
    """
    group_count = int(groups.max()) + 1
    sums = np.zeros((group_count, STRENGTH_ROW_COUNT + 1, COMBO_COUNT), np.float32)
    ranks = np.empty((group_count, COMBO_COUNT), np.uint16)
    tables = get_rank_tables()
    _accumulate_strength(
        tables, tables.holes[COMBOS[:, 0], COMBOS[:, 1]], boards, groups, sums, ranks
    )
    sums[:, :STRENGTH_ROW_COUNT] /= np.maximum(1, sums[:, STRENGTH_ROW_COUNT:])
    return sums[:, :STRENGTH_ROW_COUNT], ranks


@compiled
def _accumulate_strength(
    tables: RankTables, holes: Array, boards: Array, groups: Array, sums: Array, last_ranks: Array
) -> None:
    """Add each board's strengths to its groups' `sums`. The extra last row counts the boards."""
    non_flush, flush = tables.non_flush, tables.flush
    ranks, distinct_ranks = np.empty(COMBO_COUNT, np.uint16), np.empty(COMBO_COUNT, np.uint16)
    counts = np.zeros(_BLOCKED_RANK + 1, np.uint16)
    beat_or_tie_by_rank, share_by_rank = (
        np.zeros(_BLOCKED_RANK + 1, np.float32),
        np.zeros(_BLOCKED_RANK + 1, np.float32),
    )
    beat_or_tie, pot_share = np.empty(COMBO_COUNT, np.float32), np.empty(COMBO_COUNT, np.float32)
    for board_index in range(len(boards)):
        key, bits = sum_cards(tables.keys, boards[board_index])
        row, shift = look_up_board(tables.rows, tables.shifts, key)
        distinct_count = uint64(0)
        for i in range(COMBO_COUNT):
            if holes[i] & bits:
                ranks[i] = _BLOCKED_RANK
                continue
            rank = ranks[i] = look_up_rank(non_flush, flush, row, shift, bits | holes[i])
            distinct_ranks[distinct_count] = rank
            distinct_count += uint64(counts[rank] == 0)
            counts[rank] += 1
        for j in range(distinct_count):  # with few distinct ranks, this is faster than sorting
            beat_or_tie[j] = counts[distinct_ranks[j]]
        for j in range(distinct_count):
            rank, beaten_count = distinct_ranks[j], np.int32(0)
            for m in range(distinct_count):
                beaten_count = np.int32(
                    beaten_count + np.int32(beat_or_tie[m]) * (distinct_ranks[m] >= rank)
                )
            beat_or_tie_by_rank[rank] = beaten_count / _UNBLOCKED_COMBO_COUNT
            share_by_rank[rank] = (beaten_count - counts[rank] / 2) / _UNBLOCKED_COMBO_COUNT
            counts[rank] = 0
        for i in range(COMBO_COUNT):
            beat_or_tie[i], pot_share[i] = beat_or_tie_by_rank[ranks[i]], share_by_rank[ranks[i]]
        for group in groups[board_index]:
            group_sums, group_ranks = sums[group], last_ranks[group]
            for i in range(COMBO_COUNT):
                group_sums[0, i] += beat_or_tie[i]
                group_sums[STRENGTH_ROW_COUNT, i] += np.float32(beat_or_tie[i] > 0)
            for i in range(COMBO_COUNT):
                group_sums[1, i] += pot_share[i]
                group_sums[2, i] += pot_share[i] * pot_share[i]
            for i in range(COMBO_COUNT):
                group_sums[3, i] += pot_share[i] * pot_share[i] * pot_share[i]
                group_sums[4, i] += pot_share[i] * pot_share[i] * pot_share[i] * pot_share[i]
            for i in range(COMBO_COUNT):
                group_ranks[i] = ranks[i]
