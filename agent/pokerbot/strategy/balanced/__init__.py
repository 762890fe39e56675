"""An approximation of equilibrium play for 2 to 10 players; see docs/balanced.md."""

from pokerbot.strategy.balanced.analysis import analyze_spot, evaluate_action
from pokerbot.strategy.balanced.decision import balanced, sample_action
from pokerbot.strategy.balanced.results import ActionValue, Analysis, Method

__all__ = [
    "ActionValue",
    "Analysis",
    "Method",
    "analyze_spot",
    "balanced",
    "evaluate_action",
    "sample_action",
]
