"""Comparison of a private game's table with the requested settings."""

import copy

import pytest

from pokerbot.play.live.table_verifier import TableMismatchError, TableVerifier
from pokerbot.poker import BlindSchedule, PauseState, Street, TableView
from pokerbot.poker.table_view import ActionButtons, Seat


@pytest.fixture
def verifier():
    return TableVerifier({"players": 2, "pause_between_hands": True}, BlindSchedule(10, 8, 10_000))


def make_view(stacks=(5000, 5000), small_blind=10, big_blind=20, **fields):
    """Return the hero's first decision, in the small blind."""
    bets = (small_blind, big_blind, *[0] * 8)
    seats = tuple(
        Seat(number=i, stack=stack - bets[i], bet=bets[i], puck="big_blind" if i == 1 else None)
        for i, stack in enumerate(stacks)
    )
    view = TableView(
        game=1,
        hand=1,
        street=Street.PREFLOP,
        board=(),
        total=0,
        bets=small_blind + big_blind,
        seats=seats,
        offer=ActionButtons(to_call=small_blind, raise_amount=None, all_in=True),
        pause=PauseState.ARMED,
    )
    return copy.replace(view, **fields)


@pytest.mark.parametrize(
    ("view", "has_opened_dialog", "expected_message"),
    [
        (make_view((2500,) * 4), False, "4 players, expected 2"),
        (make_view((3000, 3000)), False, "6000 chips in total, expected 10000"),
        (make_view(small_blind=25, big_blind=50), False, "big blind 50 in hand 1, expected 20"),
        (make_view(small_blind=20, big_blind=40, hand=3), False, "big blind 40 in hand 3"),
        (make_view(pause=PauseState.ENABLED), False, "pause between hands is off"),
        (make_view(), True, "new-game dialog"),
    ],
)
def test_verify_view_names_difference(verifier, view, has_opened_dialog, expected_message):
    with pytest.raises(TableMismatchError, match=expected_message):
        verifier.verify_view(view, has_opened_dialog)


def test_verify_view_accepts_raises_short_blinds_and_later_levels(verifier):
    verifier.verify_view(make_view(), False)
    verifier.verify_view(make_view(big_blind=300, pause=PauseState.ENABLED), False)
    verifier.verify_view(make_view((9985, 15), big_blind=15, hand=2), False)
    verifier.verify_view(make_view(small_blind=20, big_blind=40, hand=9), False)
    with pytest.raises(TableMismatchError, match="big blind 20 in hand 10, expected 40"):
        verifier.verify_view(make_view(hand=10), False)
