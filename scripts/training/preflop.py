"""Estimation of `preflop.npy`: P(win or tie) against a strong hand and 1 to 4 random hands."""

import numpy as np

from pokerbot.equity import COMBOS, rank_hands
from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import COMBO_INDICES, STRENGTH_ROW_COUNT
from pokerbot.poker.cards import RANKS

_DEALS_PER_BATCH, _HANDS_PER_DEAL = 5000, 23


def estimate_preflop_strength(batch_count: int) -> Array:
    """Return strength, shape (rows, 1326). Each dealt hand is compared with the preceding seats."""
    rng = np.random.default_rng(0)
    suits, ranks = np.divmod(COMBOS, 13)
    hand_classes = 26 * ranks.max(axis=1) + 2 * ranks.min(axis=1) + (suits[:, 0] == suits[:, 1])
    is_strong = (ranks.max(axis=1) == RANKS.index("A")) | (ranks.min(axis=1) >= RANKS.index("T"))
    wins, deals = np.zeros((2, STRENGTH_ROW_COUNT, hand_classes.max() + 1))
    for _ in range(batch_count):
        decks = rng.permuted(np.tile(np.arange(52), (_DEALS_PER_BATCH, 1)), axis=1)
        holes = decks[:, 5:51].reshape(-1, 2)
        combos = COMBO_INDICES[holes[:, 0], holes[:, 1]].reshape(-1, _HANDS_PER_DEAL)
        hand_ranks = rank_hands(np.c_[holes, decks[:, :5].repeat(_HANDS_PER_DEAL, axis=0)]).reshape(
            -1, _HANDS_PER_DEAL
        )
        is_unbeaten = hand_ranks <= np.roll(hand_ranks, 1, axis=1)
        for row in range(STRENGTH_ROW_COUNT):
            is_unbeaten &= hand_ranks <= np.roll(hand_ranks, row, axis=1)
            is_included = is_strong[np.roll(combos, 1, axis=1)] | (row > 0)
            wins[row] += np.bincount(
                hand_classes[combos[is_included & is_unbeaten]], minlength=wins.shape[1]
            )
            deals[row] += np.bincount(hand_classes[combos[is_included]], minlength=wins.shape[1])
    return (wins[:, hand_classes] / deals[:, hand_classes]).astype(np.float16)
