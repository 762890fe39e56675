"""Three simple strategies for comparing simulated win rates with real ones.

Their games are held out from the fitting of the opponent model.
"""

from pokerbot.poker import Decision, Spot, Verdict


def play_passive(spot: Spot) -> Decision:
    """Never raise, and call with more than 60% of a fair share."""
    should_call = not spot.to_call or spot.equity > 0.6 * _get_fair_share(spot)
    return Decision(Verdict.CALL if should_call else Verdict.FOLD)


def play_aggressive(spot: Spot) -> Decision:
    """Raise the pot with a fair share or when checking is free, and otherwise fold."""
    if not spot.to_call or spot.equity > _get_fair_share(spot):
        return Decision(Verdict.RAISE, amount=spot.raise_by(1))
    return Decision(Verdict.FOLD)


def push_or_fold(spot: Spot) -> Decision:
    """Go all-in with 12 points of equity above a fair share, and otherwise check or fold."""
    if spot.equity > _get_fair_share(spot) + 0.12:
        return Decision(Verdict.RAISE, amount=spot.stack)
    return Decision(Verdict.FOLD if spot.to_call else Verdict.CALL)


def _get_fair_share(spot: Spot) -> float:
    return 1 / (len(spot.opponents) + 1)
