"""The coach's terminal display."""

import copy
import re

import click
import pytest
from msgspec.structs import replace

from pokerbot.cli.advice import CoachConsole
from pokerbot.play.events import ActionConfirmed
from pokerbot.poker import Decision, Verdict
from pokerbot.strategy.balanced import balanced
from support.journals import make_hand, make_spot

RIVER_ARGUMENTS = ("5c 3d", "Ah Kd Jc 9s 2h", 10, 0, 0, 0, 0, 0, 600)
RIVER_SPOT, RIVER_CALL = make_spot(*RIVER_ARGUMENTS), make_hand(*RIVER_ARGUMENTS, 600).turns[-1]


@pytest.fixture
def read_output(capsys):
    return lambda: " ".join(click.unstyle(capsys.readouterr().out).split())


def test_on_advice_balanced_shows_options_reason_and_range(read_output):
    CoachConsole("balanced").on_advice(RIVER_SPOT, balanced(RIVER_SPOT))
    output = read_output()
    assert re.search(r"Advice FOLD .* > Fold 100% 0 Call 600 0% -\d+", output)
    for text in (
        "Hand 1, river, button",
        "needs 48% equity.",
        "Why Price:",
        "Player 1 likely holds",
        "beats you now",
    ):
        assert text in output


def test_on_advice_deferred_shows_advice_and_grade_after_move(read_output):
    console, decision = CoachConsole("balanced", is_deferred=True), balanced(RIVER_SPOT)
    console.on_advice(RIVER_SPOT, decision)
    assert read_output().endswith("A call needs 48% equity.")
    console.on_action(ActionConfirmed(1, RIVER_CALL, RIVER_SPOT, decision))
    assert re.match(r"You Call 600 Grade Mistake: Call 600 loses .* Advice FOLD", read_output())


def test_on_action_deferred_unknown_move_has_no_grade(read_output):
    record = replace(RIVER_CALL, action=None, amount=None)
    event = ActionConfirmed(1, record, RIVER_SPOT, Decision(Verdict.FOLD))
    CoachConsole("threshold", is_deferred=True).on_action(event)
    assert re.match(r"Hand 1, river.* You \(not seen\) Grade None", read_output())


def test_on_advice_equity_and_price_assume_same_callers(read_output):
    spot = copy.replace(make_spot("As Ad", player_count=10, small_blind_seat=8), equity=0.31)
    CoachConsole("pot-odds").on_advice(spot, Decision(Verdict.RAISE, "", 60))
    output = read_output()
    assert "needs 10% equity if everyone still in calls" in output
    assert "31% against 9 random hands Advice RAISE 60" in output


def test_on_advice_shark_is_labelled_and_reason_is_escaped(capsys):
    CoachConsole("shark").on_advice(RIVER_SPOT, Decision(Verdict.CALL, "Ahead.\x1b]0;title\x07"))
    output = capsys.readouterr().out
    assert "exploits this computer player" in output and r"Ahead.\x1b]0;title\x07" in output
