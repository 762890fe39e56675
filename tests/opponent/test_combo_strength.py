"""The single-combo kernels, against the computations for all combos."""

import numpy as np
import pytest

from pokerbot.equity.hand_strength import COMBO_INDICES, compute_mean_strength
from pokerbot.equity.rank_tables import get_rank_tables
from pokerbot.opponent.boards import COUNTED_ROW, get_board_strength, sample_runouts
from pokerbot.opponent.combo_strength import compute_enumerated_strength, compute_flop_strength


def deal_cards(seed):
    """Return a hole and a board. Odd seeds use two suits, so that flushes are frequent."""
    cards = np.random.default_rng(seed).permutation(26 if seed % 2 else 52)
    return tuple(cards[:2].tolist()), cards[2:7]


@pytest.mark.parametrize("card_count", [4, 5])
def test_compute_enumerated_strength_matches_counted_row(card_count):
    for seed in range(30):
        hole, board = deal_cards(seed)
        expected = get_board_strength(tuple(board[:card_count].tolist()))[
            COUNTED_ROW, COMBO_INDICES[hole]
        ]
        actual = compute_enumerated_strength(get_rank_tables(), board[:card_count], hole)
        assert actual == pytest.approx(expected, abs=1e-4)


def test_compute_flop_strength_matches_mean_over_sampled_runouts():
    for seed in range(30):
        (hole, board), row = deal_cards(seed), 1 + seed % 4
        deck = np.random.default_rng(seed).permutation(52)
        runouts = sample_runouts(tuple(board[:3]), deck[~np.isin(deck, board[:3])], 1)
        actual = compute_flop_strength(get_rank_tables(), board[:3], hole, deck, row)
        assert actual == pytest.approx(
            compute_mean_strength(runouts)[row, COMBO_INDICES[hole]], abs=1e-4
        )
