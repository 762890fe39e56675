import random

import numpy as np
import pytest

from pokerbot.equity import compute_exact_equity, estimate_equity
from pokerbot.poker import DECK
from pokerbot.simulator import equity


def deal_cards(seed, board_size):
    rng = random.Random(seed)
    deck = rng.choice([DECK, DECK[:26], [card for card in DECK if card[0] in "A2345"]])
    cards = tuple(rng.sample(deck, 2 + board_size))
    return cards[:2], cards[2:]


@pytest.mark.parametrize("board_size", [4, 5])
def test_compute_spot_equity_heads_up_after_flop_is_exact(board_size):
    for seed in range(40):
        hole, board = deal_cards(seed, board_size)
        actual, expected = (
            equity.compute_spot_equity(hole, board, 1, seed),
            compute_exact_equity(hole, board),
        )
        assert actual.equity_pct == pytest.approx(expected.equity_pct)
        assert actual.ties / actual.deals == pytest.approx(expected.ties / expected.deals)
        assert actual.std_error_pct == 0


@pytest.mark.parametrize(("board_size", "opponent_count"), [(3, 1), (3, 9), (4, 2), (5, 4)])
def test_compute_spot_equity_sampled_matches_estimate_equity(board_size, opponent_count):
    for seed in range(10):
        cards = *deal_cards(seed, board_size), opponent_count
        expected = estimate_equity(*cards, deals=equity.EQUITY_DEAL_COUNT, seed=seed)
        assert vars(equity.compute_spot_equity(*cards, seed)) == pytest.approx(
            vars(expected), abs=1e-8
        )


def test_compute_spot_equity_preflop_matches_estimate_within_error():
    for seed in range(18):
        cards = *deal_cards(seed, 0), 1 + seed % 9
        expected = estimate_equity(*cards, deals=20_000, seed=1000 + seed)
        actual = equity.compute_spot_equity(*cards, seed)
        assert abs(actual.equity_pct - expected.equity_pct) < 4 * expected.std_error_pct
        assert actual.seed == seed


def test_preflop_table_is_reproducible():
    table = np.load(equity.PREFLOP_FILE)
    for cell, opponent_count in (0, 1), (100, 4), (168, 9):
        expected = equity.compute_preflop_entry(cell, opponent_count)
        assert table[cell, opponent_count - 1] == pytest.approx(expected)
