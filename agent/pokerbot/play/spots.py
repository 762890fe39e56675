"""Construction of the `Spot` that a strategy receives from a table view."""

from collections.abc import Sequence

from pokerbot.poker import Decision, Hand, Player, Spot, Street, TableView, Verdict
from pokerbot.tracking.hand_tracker import HandTracker
from pokerbot.tracking.views import get_hero
lazy from pokerbot.equity import Estimate, estimate_equity


def build_spot(
    view: TableView, tracker: HandTracker, past: Sequence[Hand], *, deals: int, seed: int
) -> tuple[Spot, Estimate]:
    """Return the spot and its equity. `view` is the decision that `tracker` received last."""
    assert view.offer
    hole = get_hero(view).cards
    equity = estimate_equity(hole, view.board, len(view.opponents), deals=deals, seed=seed)
    spot = Spot(
        hole=hole,
        board=view.board,
        pot=view.pot,
        to_call=view.offer.to_call,
        min_raise=_get_min_raise(view, tracker),
        big_blind=tracker.big_blind or _get_max_big_blind(view),
        players=tuple(Player(s.number, s.stack, s.bet, s.has_cards) for s in view.seats),
        equity=equity.equity_pct / 100,
        dealer=tracker.dealer,
        moves=tracker.moves,
        past=tuple(past),
        seed=seed,
    )
    return spot, equity


def _get_min_raise(view: TableView, tracker: HandTracker) -> int | None:
    """Return the minimum raise by the rules. The button follows typing, so it can show more."""
    assert view.offer
    button_amount, min_raise = view.offer.raise_amount, tracker.decision_states[0].min_raise
    if not view.can_raise or min_raise is None:
        return None
    if not button_amount:
        return min_raise
    return min(button_amount, min_raise) if tracker.big_blind else button_amount


def _get_max_big_blind(view: TableView) -> int:
    """Return an upper bound on an unknown big blind, because `Spot.big_blind` is mandatory."""
    assert view.offer
    bounds = [view.pot]
    if view.offer.raise_amount and view.offer.raise_amount < get_hero(view).stack:
        bounds.append(view.offer.raise_amount - view.offer.to_call)
    if view.street is Street.PREFLOP:
        bounds += [seat.bet for seat in view.seats if seat.puck == "big_blind" and seat.stack]
    else:
        bounds += [seat.bet for seat in view.seats if seat.stack]
        bounds.append(view.total // 2)
    return min(filter(None, bounds))


def avoid_crashing_fold(spot: Spot, decision: Decision) -> Decision:
    """Replace a big blind's fold to an all-in for less than that blind with a check.

    PokerTH 2 offers that fold and then crashes, because nobody can win the blind's remainder.
    """
    hero_bet = spot.players[0].bet
    is_unmatched = all(not player.stack and player.bet < hero_bet for player in spot.opponents)
    if decision.verdict is Verdict.FOLD and is_unmatched and not spot.to_call:
        return Decision(Verdict.CALL, f"A fold here would crash PokerTH. {decision.reason}".strip())
    return decision
