"""The assessed decisions of one run."""

from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass

from pokerbot.analysis.decision_loss import Assessment, assess_action
from pokerbot.journal.schema import Run
from pokerbot.journal.spots import iter_spots
from pokerbot.poker import Spot


@dataclass(frozen=True, kw_only=True, eq=False)
class ReviewedDecision:
    sitting_index: int
    """The index of its run among the reviewed runs."""
    hand_number: int
    decision_index: int
    """Its index in the hand's `turns`."""
    screenshot: str | None
    spot: Spot
    """Without `past`, whose size would make memory use quadratic."""
    assessment: Assessment

    @property
    def loss_big_blinds(self) -> float:
        return self.assessment.loss_chips / max(1, self.spot.big_blind)


def iter_reviewed_decisions(run: Run, sitting_index: int) -> Iterator[ReviewedDecision | None]:
    """Yield each decision's assessment, or None if its action or its spot is unknown."""
    for hand, record, spot in iter_spots(run):
        if not (spot and record.action):
            yield None
            continue
        yield ReviewedDecision(
            sitting_index=sitting_index,
            hand_number=hand.number or 0,
            decision_index=hand.turns.index(record),
            screenshot=record.screenshot,
            spot=replace(spot, past=()),
            assessment=assess_action(spot, record.action, record.amount),
        )
