"""Freezes in a video."""

import pytest

from pokerbot.poker import Betting
from pokerbot.tracking.freeze_detector import FreezeDetector
from support.scripted import make_view

BLINDS = Betting.start({0: 1000, 1: 1000}, small_blind_seat=1, small_blind=10)
DECISION = BLINDS.add_chips(10)


@pytest.mark.parametrize(
    ("opponent_seconds", "hero_seconds", "expected"),
    [(0.03, 5, False), (0.5, 5, True), (0.5, 100, False)],
    ids=["top speed", "slow or frozen", "long ago"],
)
def test_freeze_detector_lasting_transient_state_flags_later_jump(
    opponent_seconds, hero_seconds, expected
):
    detector = FreezeDetector()
    assert not detector.may_follow_freeze(make_view(BLINDS), 0)
    detector.may_follow_freeze(make_view(DECISION), opponent_seconds)
    next_decision = make_view(DECISION.add_chips(0))
    assert detector.may_follow_freeze(next_decision, opponent_seconds + hero_seconds) == expected
