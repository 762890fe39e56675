"""A table view with its provenance."""

from collections.abc import Callable
from typing import NamedTuple

from pokerbot.poker import TableView
from pokerbot.tracking.executed_action import ExecutedAction

MAX_BLIND_SECONDS = 0.15
"""The longest time without a readable frame in which a person cannot see a decision and act."""


class ScreenshotMetadata(NamedTuple):
    """The unverified values that a run stored in one of its screenshots."""

    action: ExecutedAction | None = None
    """The action taken on the decision that the screenshot shows."""
    decision_count: int | None = None
    """The number of the hero's decisions in this hand before the screenshot."""


NO_METADATA = ScreenshotMetadata()


class Observation(NamedTuple):
    view: TableView
    png: Callable[[], bytes]
    metadata: ScreenshotMetadata = NO_METADATA
    is_continuous: bool = False
    """Whether the source saw every decision of the hero since its previous observation."""
