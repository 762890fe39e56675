"""Hand ranks and equity."""

from pokerbot.equity.calculator import calculate_equity
from pokerbot.equity.evaluator import rank_hands
from pokerbot.equity.hero_equity import compute_exact_equity, estimate_equity
from pokerbot.equity.monte_carlo.sampler import DEFAULT_DEALS
from pokerbot.equity.query import Cards, EquityError, Hands, Opponents
from pokerbot.equity.ranges import COMBOS, Range, parse_range
from pokerbot.equity.results import Answer, Estimate

__all__ = [
    "COMBOS",
    "DEFAULT_DEALS",
    "Answer",
    "Cards",
    "EquityError",
    "Estimate",
    "Hands",
    "Opponents",
    "Range",
    "calculate_equity",
    "compute_exact_equity",
    "estimate_equity",
    "parse_range",
    "rank_hands",
]
