"""The Monte Carlo kernel: deal a block, rank the hands, and count the outcomes.

Players are ordered: known cards first, then ranges, then random hands.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, uint8, uint16, uint64

from pokerbot.equity.evaluator import (
    MAX_PLAYER_COUNT,
    Array,
    Record,
    compiled_helper,
    compiled_kernel,
    look_up_board,
    look_up_rank,
    sum_cards,
)
from pokerbot.equity.monte_carlo.dealing import (
    BLOCK_SIZE,
    DRAWS,
    GOLDEN_GAMMA,
    MAX_DRAWS_PER_BLOCK,
    Groups,
    decode_lehmer_code,
    draw_lehmer_code,
    metropolis_step,
    mix_splitmix64,
    rejection_sample,
)
from pokerbot.equity.rank_tables import RankTables

PAIR_COUNT = 64 * 64
WORKSPACE = np.dtype(
    [
        ("draws", DRAWS),
        ("deck_indices", "u1", (2 * MAX_PLAYER_COUNT + 6, BLOCK_SIZE)),  # holes, board, padding
        ("pairs", "u2", (MAX_PLAYER_COUNT, BLOCK_SIZE)),  # by player, the two cards
        ("ranks", "u2", (MAX_PLAYER_COUNT, BLOCK_SIZE)),
        ("keys", "u4", BLOCK_SIZE),  # these four describe the board
        ("bits", "u8", BLOCK_SIZE),
        ("rows", "u4", BLOCK_SIZE),
        ("shifts", "u1", BLOCK_SIZE),
        ("best", "u2", BLOCK_SIZE),
        ("winner_counts", "u1", BLOCK_SIZE),
        ("outcomes", "u1", BLOCK_SIZE),  # of one player
        ("deck_keys", "u4", 64),  # by deck index
        ("deck_bits", "u8", 64),
        ("holes", "u8", PAIR_COUNT),  # by pair of deck indices
        ("river", "u2", PAIR_COUNT),  # by pair of deck indices, the rank on a complete board
    ]
)


class DealConfig(NamedTuple):
    """The fixed inputs of a simulation."""

    board: Array
    deck: Array
    known_hands: Array
    """Entries of `RankTables.holes`."""
    range_player_count: int
    players: int


class Tally(NamedTuple):
    """Sums over deals. An array with zero rows is not computed."""

    outcomes: Array
    """By player: at 1 the wins, and at k the ties among k players."""
    by_lane: Array
    """By player and lane: the shares of the pot."""
    by_pair: Array
    """By player and two cards: the deals, and the shares."""
    by_card: Array
    """By player and card dealt to the board: the deals, and the shares."""
    by_rank: Array
    """By player and rank: the deals."""


@compiled_helper
def _prepare_lookups(workspace: Record, tables: RankTables, config: DealConfig) -> None:
    """Reindex the tables by deck index. On the river, also rank every combo once."""
    deck = config.deck
    key, bits = sum_cards(tables.keys, config.board)
    row, shift = look_up_board(tables.rows, tables.shifts, key)
    for first in range(len(deck)):
        workspace.deck_keys[first] = tables.keys[deck[first]]
        workspace.deck_bits[first] = uint64(1) << uint64(deck[first])
        for second in range(len(deck)):
            hole = workspace.holes[64 * first + second] = tables.holes[deck[first], deck[second]]
            if len(config.board) == 5:
                rank = look_up_rank(tables.non_flush, tables.flush, row, shift, bits | hole)
                workspace.river[64 * first + second] = rank
    for player in range(len(config.known_hands) if len(config.board) == 5 else 0):
        rank = look_up_rank(
            tables.non_flush, tables.flush, row, shift, bits | config.known_hands[player]
        )
        for i in range(BLOCK_SIZE):
            workspace.ranks[player, i] = rank


@compiled_helper
def _assign_range_combos(workspace: Record, config: DealConfig, groups: Groups) -> None:
    """Assign each player with a range the combo of its group's selected entry."""
    known_hands, deck_indices = len(config.known_hands), workspace.deck_indices
    for j in range(config.range_player_count):
        pairs, selections = (
            workspace.pairs[known_hands + j],
            workspace.draws.selections[groups.group_indices[j]],
        )
        entries, first, second = groups.pairs[j], deck_indices[2 * j], deck_indices[2 * j + 1]
        for i in range(BLOCK_SIZE):
            pairs[i] = entries[selections[i]]
        for i in range(BLOCK_SIZE):
            first[i] = pairs[i] >> 6
        for i in range(BLOCK_SIZE):
            second[i] = pairs[i] & 63


@compiled_helper
def _deal_random_cards(workspace: Record, config: DealConfig, stream: uint64) -> None:
    """Deal the random hands and the board from the remaining cards."""
    known_hands, range_player_count, deck_indices = (
        len(config.known_hands),
        config.range_player_count,
        workspace.deck_indices,
    )
    count = 2 * (config.players - known_hands) + 5 - len(config.board)
    if count > 2 * range_player_count:
        draw_lehmer_code(
            workspace.draws, deck_indices, 2 * range_player_count, count, len(config.deck), stream
        )
        decode_lehmer_code(deck_indices, 2 * range_player_count, count)
    for j in range(range_player_count, config.players - known_hands):
        pairs, first, second = (
            workspace.pairs[known_hands + j],
            deck_indices[2 * j],
            deck_indices[2 * j + 1],
        )
        for i in range(BLOCK_SIZE):
            pairs[i] = first[i] << 6 | second[i]


@compiled_helper
def _rank_players(workspace: Record, tables: RankTables, config: DealConfig) -> None:
    known_hands, non_flush, flush = len(config.known_hands), tables.non_flush, tables.flush
    if len(config.board) == 5:
        for player in range(known_hands, config.players):
            ranks, pairs = workspace.ranks[player], workspace.pairs[player]
            for i in range(BLOCK_SIZE):
                ranks[i] = workspace.river[pairs[i]]
        return
    keys, bits, rows, shifts = workspace.keys, workspace.bits, workspace.rows, workspace.shifts
    board_key, board_bits = sum_cards(tables.keys, config.board)
    for i in range(BLOCK_SIZE):
        keys[i], bits[i] = board_key, board_bits
    for j in range(5 - len(config.board)):
        card = workspace.deck_indices[2 * (config.players - known_hands) + j]
        for i in range(BLOCK_SIZE):
            keys[i] += workspace.deck_keys[card[i]]
            bits[i] |= workspace.deck_bits[card[i]]
    for i in range(BLOCK_SIZE):
        rows[i], shifts[i] = look_up_board(tables.rows, tables.shifts, keys[i])
    for player in range(known_hands):
        ranks, hole = workspace.ranks[player], config.known_hands[player]
        for i in range(BLOCK_SIZE):
            ranks[i] = look_up_rank(non_flush, flush, rows[i], shifts[i], bits[i] | hole)
    for player in range(known_hands, config.players):
        ranks, pairs = workspace.ranks[player], workspace.pairs[player]
        for i in range(BLOCK_SIZE):
            hole = workspace.holes[pairs[i]]
            ranks[i] = look_up_rank(non_flush, flush, rows[i], shifts[i], bits[i] | hole)


@compiled_helper
def _count_outcomes(workspace: Record, config: DealConfig, size: int, tally: Tally) -> None:
    """Add the block's first `size` deals to the tally."""
    best, winner_counts, outcomes = workspace.best, workspace.winner_counts, workspace.outcomes
    for i in range(BLOCK_SIZE):
        best[i], winner_counts[i] = workspace.ranks[0, i], 1
    for player in range(1, config.players):
        ranks = workspace.ranks[player]
        for i in range(BLOCK_SIZE):
            winner_counts[i] = uint8(
                winner_counts[i] * (ranks[i] >= best[i]) + (ranks[i] <= best[i])
            )
            best[i] = ranks[i] if ranks[i] < best[i] else best[i]
    for i in range(size, BLOCK_SIZE):
        best[i] = 0
    for player in range(len(tally.outcomes)):
        ranks = workspace.ranks[player]
        for i in range(BLOCK_SIZE):
            outcomes[i] = winner_counts[i] * (ranks[i] == best[i])
        for outcome in range(1, config.players + 1):
            outcome_count = uint16(0)
            for i in range(BLOCK_SIZE):
                outcome_count = uint16(outcome_count + (outcomes[i] == uint8(outcome)))
            tally.outcomes[player, outcome] += outcome_count
        if len(tally.by_lane):
            shares = tally.by_lane[player]
            for i in range(BLOCK_SIZE):
                shares[i] += float32(outcomes[i] > 0) / float32(winner_counts[i])


@compiled_helper
def _count_details(workspace: Record, config: DealConfig, size: int, tally: Tally) -> None:
    selected_masks = 2 * (config.players - len(config.known_hands))
    for player in range(len(tally.by_rank)):
        for i in range(size):
            rank = workspace.ranks[player, i]
            share = (rank == workspace.best[i]) / workspace.winner_counts[i]
            tally.by_rank[player, rank] += 1
            if player >= len(config.known_hands):
                tally.by_pair[player, workspace.pairs[player, i], 0] += 1
                tally.by_pair[player, workspace.pairs[player, i], 1] += share
            for j in range(
                selected_masks,
                selected_masks + 5 - len(config.board) if len(config.board) > 2 else 0,
            ):
                tally.by_card[player, workspace.deck_indices[j, i], 0] += 1
                tally.by_card[player, workspace.deck_indices[j, i], 1] += share


@compiled_kernel
def simulate_deals(
    workspaces: Array,
    tables: RankTables,
    config: DealConfig,
    groups: Groups | None,
    seed: uint64,
    start: int,
    stop: int,
    draw_budget: int,
    tally: Tally,
) -> int:
    """Tally deals `start` to `stop` of the sequence of `seed`; `start` is a multiple of the block.

    Ranges use rejection sampling while that averages at most `draw_budget` draws per deal, and
    otherwise Metropolis steps. Return the number of Metropolis blocks, or -1 if rejection sampling
    fails.
    """
    workspace = workspaces[0]
    _prepare_lookups(workspace, tables, config)
    draw_balance = metropolis_block_count = draw_count = 0
    for block in range(start, stop, BLOCK_SIZE):
        stream = mix_splitmix64(mix_splitmix64(seed) + uint64(block) * GOLDEN_GAMMA)
        if groups is not None:  # without ranges, numba does not even compile this
            if draw_balance < 0:
                metropolis_step(workspace.draws, groups, draw_count > 0, mix_splitmix64(stream))
                metropolis_block_count, draw_count = metropolis_block_count + 1, 0
            else:
                draw_count = rejection_sample(workspace.draws, groups, mix_splitmix64(stream))
                if draw_count > MAX_DRAWS_PER_BLOCK:
                    return -1
            draw_balance += draw_budget * BLOCK_SIZE - draw_count
            _assign_range_combos(workspace, config, groups)
        size = BLOCK_SIZE if block + BLOCK_SIZE < stop else stop - block
        _deal_random_cards(workspace, config, stream)
        _rank_players(workspace, tables, config)
        _count_outcomes(workspace, config, size, tally)
        _count_details(workspace, config, size, tally)
    return metropolis_block_count
