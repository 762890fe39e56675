"""The enumeration kernel: every choice of hand types, vectorized over a batch of boards.

`enumerator` defines passes, card classes and hand types. Each board occupies one lane. In a
correction pass it occupies two: one adds its true count, and one subtracts its count without
flushes.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, int16, int32, uint8, uint32, uint64

from pokerbot.equity.evaluator import (
    MAX_PLAYER_COUNT,
    NO_FLUSH,
    Array,
    Record,
    compiled_helper,
    compiled_kernel,
    look_up_board,
    look_up_rank,
    sum_cards,
)
from pokerbot.equity.rank_tables import RankTables

BATCH_SIZE = 512
LANE_COUNT = 2 * BATCH_SIZE
CARD_CLASS_COUNT = 26
DEALS, WINS, TIES, SHARES = range(4)
BOARD_UNIT, POT_UNIT = 24, 2520
"""Integer scales of one board and one pot, divisible by all permutation and winner counts."""

# A lane's `remaining` has a three-bit field for each unknown board card: 3 plus the number of
# cards of its class that are neither in a hand nor earlier on this board.
_NO_CARDS = 0o44444
WORKSPACE = np.dtype(
    [
        ("bits", "u8", LANE_COUNT),
        ("rows", "u4", LANE_COUNT),
        ("shifts", "u1", LANE_COUNT),
        ("factors", "i2", LANE_COUNT),  # signed BOARD_UNIT / permutations of equal classes
        ("decrements", "u2", (CARD_CLASS_COUNT, LANE_COUNT)),  # of `remaining`, per hole card
        ("ranks", "u2", (CARD_CLASS_COUNT * CARD_CLASS_COUNT, LANE_COUNT)),  # by class pair
        ("is_ranked", "u1", CARD_CLASS_COUNT * CARD_CLASS_COUNT),
        ("deal_weights", "f8", 1326),  # by combo of the last player
        # Row p of the following fields describes the players before p.
        ("remaining", "u2", (MAX_PLAYER_COUNT + 1, LANE_COUNT)),
        ("best", "u2", (MAX_PLAYER_COUNT + 1, LANE_COUNT)),
        ("winner_counts", "u2", (MAX_PLAYER_COUNT + 1, LANE_COUNT)),
        ("ends", "i8", MAX_PLAYER_COUNT + 2),  # the start of their deals in `deal_masks`
        ("flushes", "i8", MAX_PLAYER_COUNT + 2),  # the number of them with a flush
        ("type_indices", "i8", MAX_PLAYER_COUNT),  # by player, a type
        ("win_counts", "i4", LANE_COUNT),  # boards that one player wins
        ("tie_counts", "i4", LANE_COUNT),
        ("share", "i4", LANE_COUNT),  # of each winner
    ]
)


class HandTypes(NamedTuple):
    """All players' combos, sorted by player and hand type."""

    cards: Array
    """By combo: its card mask."""
    weights: Array
    """By combo."""
    starts: Array
    """By type: the index of its first combo. The last entry is the combo count."""
    card_classes: Array
    """By type: `CARD_CLASS_COUNT` × the lower card class + the higher one."""
    holes: Array
    """By type: a representative combo, as an entry of `RankTables.holes`."""
    suited: Array
    """By type: its number of cards of the pass's suit."""


class Boards(NamedTuple):
    known: Array
    remaining_cards: Array
    """By board: the classes of its unknown cards, with equal classes adjacent."""
    available_counts: Array
    """By class: the number of cards that are neither dead nor on the known board."""
    suit: int
    """The pass's suit, or -1."""
    flush_card_count: int
    """The number of hole cards of that suit that a flush requires."""


@compiled_helper
def _initialize_lanes(workspace: Record, tables: RankTables, boards: Boards) -> int:
    """Initialize the lanes from `boards`, and return the lane count."""
    known_key, known_bits = sum_cards(tables.keys, boards.known)
    lane_count = len(boards.remaining_cards) * (1 + (boards.suit >= 0))
    for card_class in range(CARD_CLASS_COUNT):
        for i in range(lane_count):
            workspace.decrements[card_class, i] = 0
    for card_classes in range(CARD_CLASS_COUNT * CARD_CLASS_COUNT):
        workspace.is_ranked[card_classes] = False
    for i in range(lane_count):
        board = i >> (boards.suit >= 0)
        key, bits, remaining, permutation_count, duplicate_count = (
            known_key,
            known_bits,
            _NO_CARDS,
            1,
            0,
        )
        for j in range(boards.remaining_cards.shape[1]):
            card_class = boards.remaining_cards[board, j]
            duplicate_count = (
                duplicate_count + 1
                if j and card_class == boards.remaining_cards[board, j - 1]
                else 0
            )
            permutation_count *= duplicate_count + 1
            remaining += boards.available_counts[card_class] - duplicate_count - 1 << 3 * j
            workspace.decrements[card_class, i] += 1 << 3 * j
            key = uint32(key + tables.keys[card_class - 13 * (card_class >= 13)])
            if card_class >= 13:
                bits |= uint64(1) << uint64(13 * boards.suit + card_class - 13)
        flush = boards.suit >= 0 and i & 1
        workspace.rows[i] = look_up_board(tables.rows, tables.shifts, key)[0]
        workspace.bits[i], workspace.shifts[i] = bits, 13 * boards.suit if flush else NO_FLUSH
        workspace.factors[i] = (
            BOARD_UNIT // permutation_count * (1 if flush or boards.suit < 0 else -1)
        )
        workspace.remaining[0, i], workspace.best[0, i], workspace.winner_counts[0, i] = (
            remaining,
            0xFFFF,
            0,
        )
    return lane_count


@compiled_helper
def _add_player(
    workspace: Record, tables: RankTables, types: HandTypes, player: int, lane_count: int
) -> None:
    """Combine the selected type of `player` with the lanes of the previous players."""
    card_classes, hole = (
        types.card_classes[workspace.type_indices[player]],
        types.holes[workspace.type_indices[player]],
    )
    ranks, first_decrements, second_decrements = (
        workspace.ranks[card_classes],
        workspace.decrements[card_classes // CARD_CLASS_COUNT],
        workspace.decrements[card_classes % CARD_CLASS_COUNT],
    )
    if not workspace.is_ranked[card_classes]:
        workspace.is_ranked[card_classes] = True
        for i in range(lane_count):
            bits = workspace.bits[i] | hole
            ranks[i] = look_up_rank(
                tables.non_flush, tables.flush, workspace.rows[i], workspace.shifts[i], bits
            )
    remaining, best, winner_counts = (
        workspace.remaining[player],
        workspace.best[player],
        workspace.winner_counts[player],
    )
    next_remaining, next_best = workspace.remaining[player + 1], workspace.best[player + 1]
    next_winner_counts = workspace.winner_counts[player + 1]
    for i in range(lane_count):
        next_remaining[i] = remaining[i] - first_decrements[i] - second_decrements[i]
    for i in range(lane_count):
        rank, top = ranks[i], best[i]
        next_winner_counts[i] = winner_counts[i] * (rank >= top) + (rank <= top)
        next_best[i] = rank if rank < top else top


@compiled_helper
def _accumulate_showdowns(
    workspace: Record,
    types: HandTypes,
    player_count: int,
    lane_count: int,
    weight: float,
    sums: Array,
) -> None:
    """Add the showdowns of the selected types, whose deals total `weight`, to `sums`."""
    remaining, best, winner_counts = (
        workspace.remaining[player_count],
        workspace.best[player_count],
        workspace.winner_counts[player_count],
    )
    deals = int32(0)
    for i in range(lane_count):
        count = workspace.factors[i]
        for j in range(5):
            count = int16(count * int16((remaining[i] >> uint8(3 * j) & 7) - 3))
        deals = int32(deals + count)
        workspace.win_counts[i], workspace.tie_counts[i] = (
            count * (winner_counts[i] == 1),
            count * (winner_counts[i] != 1),
        )
        pots = float32(count) * float32(POT_UNIT // BOARD_UNIT)
        workspace.share[i] = int32(pots / float32(winner_counts[i]))  # exact: integers below 2**24
    for player in range(player_count):
        type_indices = workspace.type_indices[player]
        ranks = workspace.ranks[types.card_classes[type_indices]]
        wins = ties = shares = int32(0)
        for i in range(lane_count):
            top = int32(ranks[i] == best[i])
            wins, ties = (
                int32(wins + workspace.win_counts[i] * top),
                int32(ties + workspace.tie_counts[i] * top),
            )
            shares = int32(shares + workspace.share[i] * top)
        sums[type_indices, DEALS] += weight * (deals // BOARD_UNIT)
        sums[type_indices, WINS] += weight * (wins // BOARD_UNIT)
        sums[type_indices, TIES] += weight * (ties // BOARD_UNIT)
        sums[type_indices, SHARES] += weight * shares


@compiled_kernel
def enumerate_batch(
    workspaces: Array,
    tables: RankTables,
    boards: Boards,
    types: HandTypes,
    spans: Array,
    deal_masks: Array,
    weights: Array,
    sums: Array,
    hero_type_start: int,
    by_lane: Array,
    by_rank: Array,
) -> None:
    """Add to `sums`, by type, every deal that gives each player p a type in `spans[p]`.

    `deal_masks` and `weights` are buffers for the partial deals. `by_lane` has a row for each type
    from `hero_type_start` whose deals are also counted in `by_rank`.
    """
    workspace, last = workspaces[0], len(spans) - 1
    lane_count = _initialize_lanes(workspace, tables, boards)
    type_indices, ends, deal_weights = (
        workspace.type_indices,
        workspace.ends,
        workspace.deal_weights,
    )
    deal_masks[0], weights[0], ends[0], ends[1], workspace.flushes[0] = 0, 1, 0, 1, 0
    offset, stop = types.starts[spans[last, 0]], types.starts[spans[last, 1]]
    last_cards = types.cards[offset:stop]
    player, type_indices[0] = last - last, spans[0, 0] - 1
    while player >= 0:
        type_indices[player] += 1
        if type_indices[player] == spans[player, 1]:
            player -= 1
            continue
        hands = range(types.starts[type_indices[player]], types.starts[type_indices[player] + 1])
        flushes = workspace.flushes[player] + (
            types.suited[type_indices[player]] >= boards.flush_card_count
        )
        if player == last:
            weight = 0.0
            for hand in hands:
                weight += deal_weights[hand - offset] * types.weights[hand]
            if weight and flushes:  # with no flush, a board's two lanes cancel out
                _add_player(workspace, tables, types, player, lane_count)
                _accumulate_showdowns(workspace, types, last + 1, lane_count, weight, sums)
                for seat in range(last + 1):
                    if 0 <= type_indices[seat] - hero_type_start < len(by_lane):
                        counts = by_lane[type_indices[seat] - hero_type_start]
                        for i in range(lane_count):
                            counts[i] += weight * (
                                workspace.win_counts[i] + workspace.tie_counts[i]
                            )
            continue
        end = ends[player + 1]
        for hand in hands:
            for deal in range(ends[player], ends[player + 1]):
                deal_masks[end] = deal_masks[deal] | types.cards[hand]
                weights[end] = weights[deal] * types.weights[hand]
                end += deal_masks[deal] & types.cards[hand] == 0
        if end == ends[player + 1]:
            continue
        _add_player(workspace, tables, types, player, lane_count)
        player += 1
        type_indices[player], ends[player + 1], workspace.flushes[player] = (
            spans[player, 0] - 1,
            end,
            flushes,
        )
        if player == last:
            for i in range(len(last_cards)):
                deal_weights[i] = 0
            for deal in range(ends[last], end):
                cards, weight = deal_masks[deal], weights[deal]
                for i in range(len(last_cards)):
                    deal_weights[i] += weight if cards & last_cards[i] == 0 else 0.0
    for row in range(len(by_lane)):
        card_classes = types.card_classes[hero_type_start + row]
        for i in range(lane_count if workspace.is_ranked[card_classes] else 0):
            by_rank[workspace.ranks[card_classes, i]] += by_lane[row, i]
