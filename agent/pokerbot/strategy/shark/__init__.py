"""The strategy that plays to win tournaments against PokerTH's computer players."""

from pokerbot.strategy.shark.decision import shark

__all__ = ["shark"]
