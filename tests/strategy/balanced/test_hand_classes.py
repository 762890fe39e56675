import numpy as np
import pytest

from pokerbot.equity import COMBOS, compute_exact_equity, parse_range, rank_hands
from pokerbot.poker import DECK, parse_cards
from pokerbot.strategy.balanced.hand_classes import (
    CLASS_COUNT,
    HERO_CLASS,
    build_postflop_classes,
    evaluate_showdowns,
    get_unblocked_mask,
)


def test_evaluate_showdowns_percentiles_match_pairwise_comparison():
    rng = np.random.default_rng(0)
    board, weights = rng.permutation(52)[:5], rng.random(len(COMBOS), np.float32)
    is_possible = get_unblocked_mask(tuple(board.tolist()))
    ranks = rank_hands(np.c_[COMBOS[is_possible], np.tile(board, (1081, 1))]).astype(int)
    expected = np.average((np.sign(ranks - ranks[:, None]) + 1) / 2, 1, weights[is_possible])
    percentiles = evaluate_showdowns(board[None], weights).percentiles[0]
    assert percentiles[is_possible] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("hole", ["Ah 5h", "Qs Jd", "7c 7d", "9s 8s"])
@pytest.mark.parametrize(
    ("board", "tolerance"), [("Qh 7h 6c", 0.025), ("Qh 7h 6c 2d", 0.002), ("Qh 7h 6c 2d 3h", 0.002)]
)
def test_build_postflop_classes_hero_equity_is_close_to_exact(hole, board, tolerance):
    hole_indices, board_indices = (tuple(map(DECK.index, parse_cards(c))) for c in (hole, board))
    weights = parse_range("35%") * get_unblocked_mask(board_indices)
    weights /= weights.sum()
    classes = build_postflop_classes(hole_indices, board_indices, weights, weights)
    unblocked, wins, _ = (classes.sum_weights(weights) @ classes.payoffs)[HERO_CLASS::CLASS_COUNT]
    expected = compute_exact_equity(hole, board, ["35%"]).equity_pct / 100
    assert wins / unblocked == pytest.approx(expected, abs=tolerance + 0.005)
