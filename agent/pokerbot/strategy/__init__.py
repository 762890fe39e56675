"""Strategies: pure functions from a `Spot` to a `Decision`."""

from pokerbot.strategy.base import Strategy, StrategyError, is_unanswered, request_decision
from pokerbot.strategy.failure_report import load_spot
from pokerbot.strategy.lifecycle import open_call_budget, open_strategy
from pokerbot.strategy.loader import (
    BUILT_IN_NAMES,
    describe_strategy,
    load_configured_strategy,
    load_strategy,
)
from pokerbot.strategy.threshold import Threshold
from pokerbot.strategy.watchdog import redirect_stdout_to_stderr

__all__ = [
    "BUILT_IN_NAMES",
    "Strategy",
    "StrategyError",
    "Threshold",
    "describe_strategy",
    "is_unanswered",
    "load_configured_strategy",
    "load_spot",
    "load_strategy",
    "open_call_budget",
    "open_strategy",
    "redirect_stdout_to_stderr",
    "request_decision",
]
