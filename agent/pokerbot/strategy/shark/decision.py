"""Shark's decision procedure and its explanation."""

from copy import replace

import numpy as np

from pokerbot.equity import estimate_equity
from pokerbot.equity.hand_strength import COMBO_INDICES, STRENGTH_ROW_COUNT
from pokerbot.opponent.boards import get_strengths_by_street
from pokerbot.opponent.history import build_current_state
from pokerbot.opponent.ranges import compute_opponent_likelihoods
from pokerbot.opponent.state import FOLD, SEAT_STATE, create_record
from pokerbot.poker import DECK, Decision, Spot, Verdict
from pokerbot.strategy.balanced import balanced
from pokerbot.strategy.shark.applicability import find_fallback_reason
from pokerbot.strategy.shark.lookahead import (
    decide_all_in_call,
    select_best_move,
    select_candidate_moves,
)
from pokerbot.strategy.shark.policy import ACTIVATIONS, choose_move, load_policy
from pokerbot.strategy.shark.samples import deal_samples

_DEAL_COUNT, _SHOWDOWN_DEAL_COUNT = 1024, 32768
_SAMPLE_BUDGET = {3: 1200, 4: 2400, 5: 3600}
"""Rollout samples times remaining players, by board card count: the time is constant."""


def shark(spot: Spot) -> Decision:
    """Play to win the tournament against PokerTH's classic computer player, with a model that
    reads its hands from its bets. Play `balanced` against opponents that the model does not
    explain, and at stakes outside the training."""
    if not spot.opponents:
        return balanced(spot)
    if fallback_reason := find_fallback_reason(spot):
        decision = balanced(spot)
        reason = f"Playing balanced, because {fallback_reason}. {decision.reason}"
        return replace(decision, reason=reason)
    return _exploit_model(spot)


def _exploit_model(spot: Spot) -> Decision:
    is_all_in_call = spot.to_call > 0 and (
        spot.to_call == spot.stack or not any(player.stack for player in spot.opponents)
    )
    combo = int(COMBO_INDICES[DECK.index(spot.hole[0]), DECK.index(spot.hole[1])])
    board = tuple(map(DECK.index, spot.board))
    state, moves = build_current_state(spot)
    strengths = get_strengths_by_street(board)
    likelihoods = compute_opponent_likelihoods(spot, moves, strengths)
    ranges = [likelihood.sum(axis=(0, 1), dtype=float) for likelihood in likelihoods.values()]
    is_showdown_call = is_all_in_call and len(ranges) == 1
    deals = _SHOWDOWN_DEAL_COUNT if is_showdown_call else _DEAL_COUNT
    equity = estimate_equity(spot.hole, spot.board, ranges, deals=deals, seed=spot.seed)

    win_probability: float | None = None
    if is_showdown_call:
        chips, win_probability = decide_all_in_call(state, equity)
    else:
        seat_state, activations = create_record(SEAT_STATE), create_record(ACTIVATIONS)
        seat_state["strength"][: len(strengths)] = strengths[:, :STRENGTH_ROW_COUNT, combo]
        chips = choose_move(state, seat_state["strength"], load_policy(), activations)
        if board:
            rng = np.random.default_rng(spot.seed % 2**64)
            sample_count = _SAMPLE_BUDGET[len(board)] // (len(likelihoods) + 1)
            samples = deal_samples(state, combo, board, strengths, likelihoods, sample_count, rng)
            if len(samples):
                chips, win_probability = select_best_move(
                    state, select_candidate_moves(activations), samples
                )
    return _build_decision(spot, chips, equity.equity_pct, win_probability)


def _build_decision(
    spot: Spot, chips: int, equity_pct: float, win_probability: float | None
) -> Decision:
    if chips == FOLD:
        verdict, move = Verdict.FOLD, "Folding"
    elif chips <= spot.to_call:
        verdict, move = Verdict.CALL, f"Calling {chips}" if chips else "Checking"
    else:
        verdict, move = (
            Verdict.RAISE,
            "Going all-in" if chips == spot.stack else f"Putting in {chips}",
        )
    opponent_count = len(spot.opponents)
    possessive = "the opponent's" if opponent_count == 1 else f"the {opponent_count} opponents'"
    equity = (
        f"Equity is {equity_pct:.0f}% against {possessive} likely hands, judging by the betting"
    )
    if spot.to_call and opponent_count == 1:  # with more, the price leaves out those yet to call
        equity += f"; a call breaks even in chips at {spot.price:.0%}"
    if win_probability is None:
        stack_big_blinds = spot.stack / max(1, spot.big_blind)
        justification = (
            f"did best in training, with such cards and {stack_big_blinds:.0f} big blinds"
        )
    else:
        displayed_probability = min(win_probability, 0.99)
        justification = (
            f"did best in simulation, and leaves shark a {displayed_probability:.0%} chance"
            " to win the game"
        )
    reason = f"Exploiting the classic computer player. {equity}. {move} {justification}."
    if chips == FOLD and opponent_count == 1 and equity_pct > 100 * spot.price:
        reason += " The price is fair, but the risk to the stack outweighs it."
    return Decision(verdict, reason, chips if verdict is Verdict.RAISE else None)
