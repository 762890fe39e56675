"""A strategy that compares equity with pot odds, both for the same set of callers."""

from typing import NamedTuple

from pokerbot.poker import Decision, Spot, Verdict

_VALUE_ODDS_RATIO = 65 / 35
"""The odds of a value bet's equity over those of a fair share: 65% heads-up, 17% ten-handed."""


class CallOdds(NamedTuple):
    """The pot odds of a call if every opponent still in the hand calls too."""

    price: float
    """The break-even value of `Spot.equity`, which is measured against those same opponents."""
    final_pot: int
    """The chips that the hero can win after all calls, its own included."""
    pending_caller_count: int
    """The opponents that have yet to add chips. If 0, `price` equals `Spot.price`."""


def compute_call_odds(spot: Spot) -> CallOdds:
    """Return the price to compare with `spot.equity`. `spot.price` assumes no further caller."""
    hero = spot.players[0]
    call_level, max_bet = hero.bet + spot.to_call, hero.bet + hero.stack
    pending_calls = [
        min(player.stack, call_level - player.bet)
        for player in spot.opponents
        if player.stack and player.bet < call_level
    ]
    uncallable_chips = sum(
        [player.bet - max_bet for player in spot.players if player.bet > max_bet]
    )
    final_pot = spot.pot - uncallable_chips + spot.to_call + sum(pending_calls)
    return CallOdds(spot.to_call / final_pot, final_pot, len(pending_calls))


def play_pot_odds(spot: Spot) -> Decision:
    """Bet three quarters of the pot with equity well above a fair share, call when equity exceeds
    the price with every opponent calling, and never fold a free check. A bet above the pot
    requires extra equity."""
    equity, fair_share = spot.equity, 1 / (len(spot.opponents) + 1)
    prefix = f"Equity {equity:.1%}"
    if spot.to_call:
        min_equity, requirement = _compute_min_call_equity(spot)
        if equity <= min_equity:
            return Decision(Verdict.FOLD, f"{prefix} does not exceed {requirement}.")
    if spot.min_raise is not None and equity >= _scale_odds(fair_share, _VALUE_ODDS_RATIO):
        reason = f"{prefix} is well above a fair share of {fair_share:.1%}."
        return Decision(Verdict.RAISE, reason, spot.raise_by(0.75))
    if spot.to_call:
        return Decision(Verdict.CALL, f"{prefix} exceeds {requirement}.")
    return Decision(Verdict.CALL, f"{prefix} is too low to bet, and checking is free.")


def _compute_min_call_equity(spot: Spot) -> tuple[float, str]:
    """Return the equity that a call requires, and its description.

    Equity against random hands overstates the equity against an overbet. The required odds
    therefore grow with the bet, from the price at a pot-sized bet towards a value bet's margin.
    A spot without moves has no observed bet to infer a range from.
    """
    odds = compute_call_odds(spot)
    description = f"the price of {odds.price:.1%}"
    if odds.pending_caller_count:
        description += " if every opponent calls"
    overbet_fraction = 3 - 1 / spot.price  # 1 - (pot before the bet) / bet
    if overbet_fraction <= 0 or spot.to_call <= spot.big_blind or not spot.moves:
        return odds.price, description
    min_equity = _scale_odds(odds.price, 1 + (_VALUE_ODDS_RATIO - 1) * min(1, overbet_fraction))
    return min_equity, f"{min_equity:.1%}: {description}, plus a margin for a bet above the pot"


def _scale_odds(probability: float, ratio: float) -> float:
    """Return the probability whose odds are `ratio` times those of `probability`."""
    return ratio * probability / (1 + (ratio - 1) * probability)
