from dataclasses import replace

import pytest

from pokerbot.play.replay.hole_cards import complete_hole_cards
from pokerbot.poker import DECK, Betting
from pokerbot.tracking.observation import Observation
from support.scripted import make_view

OPENING = Betting.start({0: 500, 1: 500}, small_blind_seat=0, small_blind=10)
DECISION = Observation(make_view(OPENING, 1, DECK), bytes, is_continuous=True)
HERO, OPPONENT = DECISION.view.seats
OCCLUDED = DECISION._replace(
    view=replace(DECISION.view, seats=(replace(HERO, cards=HERO.cards[:1]), OPPONENT))
)


def test_complete_hole_cards_uses_earlier_or_later_frame():
    assert list(complete_hole_cards([OCCLUDED, DECISION, OCCLUDED])) == [DECISION] * 3


@pytest.mark.parametrize("change", ["hand number", "cards", "no table"])
def test_complete_hole_cards_other_hand_drops_frame_and_continuity(change):
    hand_number, deck = 1 + (change == "hand number"), DECK[::-1] if change == "cards" else DECK
    other = DECISION._replace(view=make_view(OPENING, hand_number, deck))
    gap = [None] * (change == "no table")
    assert list(complete_hole_cards([OCCLUDED, *gap, other])) == [
        other._replace(is_continuous=False)
    ]
    assert list(complete_hole_cards([other, *gap, OCCLUDED])) == [other]
