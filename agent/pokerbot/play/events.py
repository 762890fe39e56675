"""The events that the playing loop yields."""

from collections.abc import Callable
from typing import NamedTuple

from pokerbot.journal.schema import DecisionRecord, GameOver, HandRecord
from pokerbot.poker import Decision, Spot
from pokerbot.tracking.observation import Observation


class DecisionMade(NamedTuple):
    """The strategy has answered, and the action is not taken yet."""

    spot: Spot
    decision: Decision


class ActionConfirmed(NamedTuple):
    """The table shows that an action was taken. Its name and amount can still be unknown."""

    hand_number: int
    record: DecisionRecord
    spot: Spot
    decision: Decision


class ScreenshotEvent(NamedTuple):
    """An observation to save, with its metadata."""

    filename: str
    observation: Observation
    has_rows: bool = True
    """False for a hand without rows, which is saved so that a replay counts its chips."""


class ResultObserved(NamedTuple):
    """The payout of the played hand whose record follows."""

    png: Callable[[], bytes]


class HandFinished:
    """A hand is recorded and the next is not dealt yet, so the run can stop here."""


type Event = (
    DecisionMade
    | ActionConfirmed
    | ScreenshotEvent
    | ResultObserved
    | HandFinished
    | HandRecord
    | GameOver
)
