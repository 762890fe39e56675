"""Detection of videos in which consecutive frames do not prove that no decision lies between."""

import math

from pokerbot.poker import TableView
from pokerbot.tracking.observation import MAX_BLIND_SECONDS
from pokerbot.tracking.views import has_state_changed

_DISTRUST_SECONDS = 60.0


class FreezeDetector:
    """Flags the transitions at which an overloaded recorder may have repeated a stale frame.

    Only at PokerTH's top speed can one frame skip several actions, and then no state between
    decisions lasts. If one does, either the game is slower, so that each action has its own frame
    and continuity adds nothing, or the recording freezes.
    """

    def __init__(self) -> None:
        self._view: TableView | None = None
        self._start_seconds = self._distrust_end_seconds = -math.inf

    def may_follow_freeze(self, view: TableView | None, seconds: float) -> bool:
        """Add the frame at time `seconds`, and return whether a freeze may precede it.

        `view` is None for an unreadable frame. Unchanged frames can be left out.
        """
        previous = self._view
        if previous and view and not has_state_changed(previous, view):
            return False
        is_transient = previous and not (previous.my_turn or previous.finished)
        if is_transient and seconds - self._start_seconds > MAX_BLIND_SECONDS:
            self._distrust_end_seconds = seconds + _DISTRUST_SECONDS
        self._view, self._start_seconds = view, seconds
        return previous is not None and seconds <= self._distrust_end_seconds
