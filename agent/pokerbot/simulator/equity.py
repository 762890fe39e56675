"""`Spot.equity` in simulated games, by the fastest method that is accurate enough.

Preflop equity comes from a table. Heads-up on the turn and river it is enumerated exactly.
Otherwise it is a Monte Carlo estimate.
"""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from pokerbot.equity import DEFAULT_DEALS, Estimate, estimate_equity
from pokerbot.equity.evaluator import MAX_PLAYER_COUNT, Array
from pokerbot.equity.monte_carlo.kernel import WORKSPACE, DealConfig, Tally, simulate_deals
from pokerbot.equity.ranges import CELL_INDICES, CELLS, COMBO_INDICES, COMBOS
from pokerbot.equity.rank_tables import RankTables, get_rank_tables
from pokerbot.opponent.combo_strength import sum_combo_weights
from pokerbot.poker import DECK, Card
from pokerbot.util.jit import compiled

EQUITY_DEAL_COUNT = 4096
"""The Monte Carlo sample size, which gives a standard error of at most 0.8 percentage points."""
PREFLOP_FILE = Path(__file__).with_name("preflop_equity.npy")
"""`compute_preflop_entry` by cell of `CELLS` and by opponent count from 1, shape (169, 9, 5)."""

_CARD_INDEX = {card: index for index, card in enumerate(DECK)}


def compute_spot_equity(
    hole: tuple[Card, ...], board: tuple[Card, ...], opponent_count: int, seed: int
) -> Estimate:
    """Return the equity against random hands. The result carries `seed` even if it is unused."""
    cards = [_CARD_INDEX[card] for card in hole + board]
    values: Sequence[float]
    if board:
        values = _compute_postflop_equity(get_rank_tables(), np.array(cards), opponent_count, seed)
    else:
        values = _load_preflop_table()[cards[0]][cards[1]][opponent_count - 1]
    equity_pct, std_error_pct, wins, ties, deals = values
    return Estimate(
        equity_pct, int(wins), int(ties), int(deals - wins - ties), int(deals), std_error_pct, seed
    )


def compute_preflop_entry(cell: int, opponent_count: int) -> tuple[float, ...]:
    """Return the equity and its standard error in percent, and the wins, ties and deals."""
    hole = [DECK[card] for card in COMBOS[np.argmax(cell == CELL_INDICES)]]
    result = estimate_equity(hole, (), opponent_count, deals=DEFAULT_DEALS, seed=cell)
    return result.equity_pct, result.std_error_pct, result.wins, result.ties, result.deals


def write_preflop_table() -> None:
    """Regenerate `PREFLOP_FILE`."""
    opponent_counts = range(1, MAX_PLAYER_COUNT)
    entries = [
        [compute_preflop_entry(cell, count) for count in opponent_counts]
        for cell in range(len(CELLS))
    ]
    np.save(PREFLOP_FILE, entries)


@cache
def _load_preflop_table() -> list[list[list[list[float]]]]:
    """Return the entries by two card indexes and by opponent count."""
    entries = np.load(PREFLOP_FILE).tolist()
    return [[entries[cell] for cell in row] for row in CELL_INDICES[COMBO_INDICES].tolist()]


@compiled
def _compute_postflop_equity(
    tables: RankTables, cards: Array, opponent_count: int, seed: int
) -> tuple[float, float, int, int, int]:
    """Return the values of `compute_preflop_entry`. `cards` has the hole, then the board."""
    is_unseen = np.ones(52, np.int64)
    for card in cards:
        is_unseen[card] = 0
    outcomes = np.zeros((1, MAX_PLAYER_COUNT + 1), np.int64)  # index k: pots shared by k players
    is_exact = opponent_count == 1 and len(cards) > 5
    if is_exact:
        deal_count = _enumerate_heads_up(tables, cards, is_unseen, outcomes[0])
    else:
        deal_count, hole_bits = EQUITY_DEAL_COUNT, np.full(1, tables.holes[cards[0], cards[1]])
        config = DealConfig(cards[2:], np.nonzero(is_unseen)[0], hole_bits, 0, opponent_count + 1)
        unused_2d, unused_3d = np.empty((0, 0)), np.empty((0, 0, 0))
        tally = Tally(outcomes, unused_2d, unused_3d, unused_3d, unused_2d)
        workspace = np.empty(1, WORKSPACE)
        simulate_deals(workspace, tables, config, None, np.uint64(seed), 0, deal_count, 0, tally)
    mean, mean_square, tie_count = 0.0, 0.0, 0
    for winner_count in range(1, MAX_PLAYER_COUNT + 1):
        count = outcomes[0, winner_count]
        mean += count / (deal_count * winner_count)
        mean_square += count / (deal_count * winner_count**2)
        tie_count += count * (winner_count > 1)
    variance = 0.0 if is_exact else max(0.0, mean_square - mean**2) / (deal_count - 1)
    return 100 * mean, 100 * math.sqrt(variance), outcomes[0, 1], tie_count, deal_count


@compiled(no_cpython_wrapper=True)
def _enumerate_heads_up(tables: RankTables, cards: Array, is_unseen: Array, outcomes: Array) -> int:
    """Count a turn's or river's wins and ties into `outcomes`, and return the deal count."""
    board, buffer = np.empty(5, np.int64), np.empty((3, 13), np.int64)
    for index in range(2, len(cards)):
        board[index - 2] = cards[index]
    hole, deal_count = (cards[0], cards[1]), 0
    for river in range(52):
        was_unseen = is_unseen[river]
        if river == cards[6] if len(cards) == 7 else was_unseen > 0:
            board[4], is_unseen[river] = river, 0
            wins, ties, total = sum_combo_weights(tables, board, hole, is_unseen, 52, buffer)
            is_unseen[river] = was_unseen
            outcomes[1] += wins
            outcomes[2] += ties
            deal_count += total
    return deal_count
