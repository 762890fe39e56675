"""The `balanced` strategy: a sample from the frequencies of `analyze_spot`."""

import random

from pokerbot.poker import Action, Decision, Spot, Verdict
from pokerbot.strategy.balanced.analysis import analyze_spot
from pokerbot.strategy.balanced.results import ActionValue, Analysis


def balanced(spot: Spot) -> Decision:
    """Approximate equilibrium play in chips, adjusted to each opponent's record in this game."""
    analysis = analyze_spot(spot)
    value = sample_action(analysis, spot.seed)
    opponents = "the opponent's range" if len(spot.opponents) == 1 else "the opponents' ranges"
    reason = (
        f"Equity is {analysis.equity:.0%} against {opponents}. With this hand: {value},"
        f" {value.frequency:.0%} of the time, for {value.expected_chips:+.0f} chips on average."
        f" {analysis.method.description}"
    )
    if value.action is Action.FOLD:
        return Decision(Verdict.FOLD, reason)
    if value.amount > spot.to_call:
        return Decision(Verdict.RAISE, reason, value.amount)
    return Decision(Verdict.CALL, reason)


def sample_action(analysis: Analysis, seed: int) -> ActionValue:
    """Draw one of `analysis.actions` by its frequency.

    The draw also depends on the expected chips, so that decisions with one `seed` are independent.
    """
    generator = random.Random(f"{seed} {round(analysis.best.expected_chips)}")
    weights = [value.frequency for value in analysis.actions]
    return generator.choices(analysis.actions, weights)[0]
