"""The interface between the playing loop and a source of observations."""

from typing import Protocol

from pokerbot.errors import PokerbotError
from pokerbot.poker import TableView
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.observation import Observation


class GameRestartedError(PokerbotError):
    """PokerTH's process ended, and a new process has started a new game."""


class Source(Protocol):
    is_interactive: bool
    """Whether the loop's own decisions are executed.

    An interactive source observes every decision, and a hand has rows only if the loop played all
    of it. For any other source, each observed decision has a row.
    """

    def observe_table(self) -> Observation | None:
        """Return the next observation that differs from the last, or None at the end."""

    def execute_action(self, view: TableView, action: ExecutedAction, /) -> ExecutedAction | None:
        """Take `action` on the decision in `view`, or wait for a person to act.

        Return the action that the source believes was taken, which the loop then verifies, or None
        if the decision must have no row.
        """

    def start_next_hand(self, view: TableView) -> None:
        """Continue from a payout, or from a game in which the hero is eliminated."""

    def get_small_blind(self, view: TableView) -> int | None:
        """Return the small blind of the hand in `view`, if the game's settings are known."""
