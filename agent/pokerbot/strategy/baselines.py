"""Baseline opponents with one fixed style each."""

import random

from pokerbot.poker import Decision, Spot, Verdict
from pokerbot.strategy.pot_odds import compute_call_odds

_CALL = Decision(Verdict.CALL, "Always checks or calls.")


def play_calling_station(spot: Spot) -> Decision:
    """Check or call with every hand."""
    return _CALL


def play_all_in(spot: Spot) -> Decision:
    """Go all-in with every hand."""
    return Decision(Verdict.RAISE, "Always goes all-in.", spot.stack)


def play_pot_raiser(spot: Spot) -> Decision:
    """Bet or raise the size of the pot with every hand."""
    return Decision(Verdict.RAISE, "Always raises the pot.", spot.raise_by(1))


def play_tight_passive(spot: Spot) -> Decision:
    """Call only with a strong hand, bet half the pot only with a very strong one, never bluff."""
    strength = _normalize_equity(spot)
    if not spot.to_call and strength >= 0.85:
        return Decision(Verdict.RAISE, "A very strong hand.", spot.raise_by(0.5))
    if strength >= (0.62 if spot.board else 0.56):
        return Decision(Verdict.CALL, "A strong hand.")
    return check_or_fold(spot, "A weak hand.")


def play_loose_aggressive(spot: Spot) -> Decision:
    """Play most hands, raise with any above average, and bluff half of the unraised pots."""
    strength = _normalize_equity(spot)
    is_unraised = spot.to_call <= (0 if spot.board else spot.big_blind)
    if strength >= (0.5 if is_unraised else 0.65):
        return Decision(Verdict.RAISE, "An above-average hand.", spot.raise_by(0.8))
    if random.Random(spot.seed).random() < (0.5 if is_unraised else 0.08):
        return Decision(Verdict.RAISE, "A bluff.", spot.raise_by(0.8))
    if spot.equity >= compute_call_odds(spot).price:
        return Decision(Verdict.CALL, "Equity covers the price.")
    return Decision(Verdict.FOLD, "Equity is below the price.")


def check_or_fold(spot: Spot, reason: str) -> Decision:
    return Decision(Verdict.FOLD if spot.to_call else Verdict.CALL, reason)


def _normalize_equity(spot: Spot) -> float:
    """Return equity on a heads-up scale, on which a fair share is 0.5 for any opponent count."""
    scaled_equity = spot.equity * len(spot.opponents)
    return scaled_equity / (scaled_equity + 1 - spot.equity)
