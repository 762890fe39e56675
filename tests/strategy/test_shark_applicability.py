from copy import replace

import pytest

from pokerbot.poker import BlindSchedule, Decision, Verdict, parse_cards
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy.balanced import balanced
from pokerbot.strategy.shark import shark
from pokerbot.strategy.shark.applicability import find_fallback_reason
from support.betting_lines import CALL, FOLD, make_finished_hand, make_spot, play_line

STACKS = (5000, 5000)


def test_shark_against_repeated_all_ins_plays_balanced_and_calls_with_kings():
    past = (make_finished_hand(4990, FOLD, stacks=STACKS, small_blind_seat=1),) * 3
    spot = make_spot(play_line(4990, stacks=STACKS, small_blind_seat=1), "Ks Kd", past=past)
    decision = shark(spot)
    assert decision.verdict is balanced(spot).verdict is Verdict.CALL
    assert decision.reason.startswith("Playing balanced, because seat 1 does not play like")


def test_shark_without_evidence_says_that_it_exploits_model():
    assert shark(make_spot(play_line(stacks=STACKS), "Ks Kd")).reason.startswith("Exploiting")


def test_find_fallback_reason_impossible_bet_sizes_rejects_model():
    hand = make_finished_hand(CALL, CALL, 27, CALL, 63, CALL, 151, CALL, stacks=STACKS)
    assert "seat 1" in find_fallback_reason(make_spot(play_line(), "Ks Kd", past=(hand,) * 2))


@pytest.mark.parametrize(("hole", "is_rejected"), [("Kd Qd", True), ("5c 3d", False)])
def test_find_fallback_reason_river_checks_reject_model_only_with_strong_hand(hole, is_rejected):
    hand = make_finished_hand(*[CALL] * 8, stacks=STACKS)
    hand = replace(hand, board=parse_cards("Kh 9d 4c 7s 2h"), cards={1: parse_cards(hole)})
    spot = make_spot(play_line(), "Ks Kd", past=(hand,) * 2)
    assert (find_fallback_reason(spot) is not None) == is_rejected


@pytest.mark.parametrize("player_count", [2, 6, 10])
def test_find_fallback_reason_classic_computer_player_is_none(player_count):
    reasons = []

    def record_reason(spot):
        reasons.append(find_fallback_reason(spot))
        return Decision(Verdict.CALL if spot.to_call <= 2 * spot.big_blind else Verdict.FOLD)

    blinds = BlindSchedule(10, 8, 5000 * player_count)
    for number in range(1, 4):
        SimulatedGame(record_reason, player_count, 5000, blinds, seed=0, number=number).play()
    assert set(reasons) == {None}


@pytest.mark.parametrize(
    ("stack", "small_blinds", "expected"),
    [
        (100, [10], "starting stacks of 5 big blinds"),
        (100_000, [10], "starting stacks of 5,000 big blinds"),
        (5000, [10] * 41, "blind schedule"),
        (5000, [10, 20, 40, 80], "blind schedule"),
        (5000, [10] * 40, None),
        (140, [10], None),
    ],
)
def test_find_fallback_reason_depends_on_trained_stakes(stack, small_blinds, expected):
    hand = make_finished_hand(FOLD, stacks=(stack, stack))
    past = tuple(replace(hand, small_blind=small_blind) for small_blind in small_blinds)
    reason = find_fallback_reason(make_spot(play_line(), "Ks Kd", past=past))
    assert reason is None if expected is None else expected in reason
