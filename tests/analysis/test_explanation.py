"""Reasons, and summaries of an opponent's range."""

import copy

import numpy as np
import pytest

from pokerbot.analysis.explanation import describe_close_actions, explain_action
from pokerbot.analysis.range_profile import compute_range_profile
from pokerbot.equity import COMBOS, parse_range, rank_hands
from pokerbot.poker import DECK, Action
from pokerbot.strategy.balanced import analyze_spot
from support.journals import make_spot

RIVER_CHECKS = (10, 0, 0, 0, 0, 0)


def make_weights(spot, range_text):
    is_blocked = np.isin(COMBOS, [DECK.index(card) for card in spot.hole + spot.board]).any(axis=1)
    weights = parse_range(range_text) * ~is_blocked
    return weights / weights.sum()


def explain_first(spot, action, analysis=None):
    analysis = analysis or analyze_spot(spot)
    value = next(value for value in analysis.actions if value.action is action)
    return explain_action(spot, analysis, value)


@pytest.mark.parametrize(
    ("spot", "action", "expected_concept"),
    [
        (make_spot("As Ad"), Action.RAISE, "Value"),
        (make_spot("6s 5s"), Action.RAISE, "Steal"),
        (make_spot("7d 2c", "", player_count=6, small_blind_seat=4), Action.FOLD, "Starting hand"),
        (make_spot("4h 3h", "Kh Qh 9c 8s", 10, 0, 0, 0, 0), Action.BET, "Semi-bluff"),
        (make_spot("4c 3d", "Ah Kd Jc 9s 7h", *RIVER_CHECKS, 0), Action.BET, "Bluff"),
        (make_spot("4c 3d", "Ah Kd Jc 9s 7h", *RIVER_CHECKS, 40), Action.FOLD, "Price"),
    ],
)
def test_explain_action_names_concept(spot, action, expected_concept):
    assert explain_first(spot, action).reason.startswith(f"{expected_concept}:")


def test_explain_action_call_against_polarized_range_is_bluff_catch():
    spot = make_spot("9c 8d", "Ah Kd 9s 4c 2h", *RIVER_CHECKS, 40)
    analysis = copy.replace(
        analyze_spot(spot), ranges={1: make_weights(spot, "AK, QJ")}, equity=0.64
    )
    reason, opponent, threats = explain_first(spot, Action.CALL, analysis)
    assert reason.startswith("Bluff-catch") and "64% equity and need 33%" in reason
    assert opponent.endswith("no pair 64%, two pair 36%.")
    assert threats == "Of Player 1's range, 36% beats you now: two pair."


def test_explain_action_multiway_call_states_assumed_callers():
    spot = make_spot(
        "As Ks",
        "2c 7d Jh",
        20,
        10,
        0,
        30,
        player_count=3,
        small_blind_seat=2,
    )
    assert "If everyone still in calls" in explain_first(spot, Action.CALL).reason


def test_explain_action_profitable_call_declined_for_risk_names_risk():
    spot = make_spot("Ac Qd", "", 40, 4980)
    analysis = analyze_spot(spot)
    fold = copy.replace(analysis.actions[0], frequency=1)
    call = copy.replace(analysis.actions[1], frequency=0, expected_chips=120, risk_cost=300)
    analysis = copy.replace(analysis, actions=(fold, call))
    assert explain_action(spot, analysis, fold).reason.startswith("Risk: Call 4,950 gains 120 more")
    assert describe_close_actions(spot, analysis, fold) == ""


def test_describe_close_actions_names_only_close_ones():
    spot = make_spot("As Ad")
    analysis = analyze_spot(spot)
    fold, call, bet = (
        copy.replace(value, frequency=frequency, expected_chips=chips)
        for value, frequency, chips in zip(analysis.actions, (0, 0, 1), (0, 99, 100), strict=False)
    )
    assert (
        describe_close_actions(spot, copy.replace(analysis, actions=(fold, call, bet)), bet)
        == "Close: Call 10 is about as good."
    )
    assert describe_close_actions(spot, copy.replace(analysis, actions=(fold, bet)), bet) == ""


@pytest.mark.parametrize("board", ["Ah Kh 7h 7c 2d", "9s 8s 7d 6s 5s", "Qc Qd 4h 4s Tc"])
def test_compute_range_profile_matches_ranking_of_every_combo(board):
    spot = make_spot("Jh Td", board)
    weights = make_weights(spot, "random") * np.random.default_rng(1).random(len(COMBOS))
    holes = np.vstack([[DECK.index(card) for card in spot.hole], COMBOS[weights > 0]])
    ranks = rank_hands(
        np.hstack([holes, np.tile([DECK.index(card) for card in spot.board], (len(holes), 1))])
    )
    profile = compute_range_profile(spot, weights)
    assert sum(profile.stronger.values()) == pytest.approx(
        weights[weights > 0][ranks[1:] < ranks[0]].sum()
    )
    assert sum(profile.holdings.values()) == pytest.approx(weights.sum())


@pytest.mark.parametrize(
    ("hole", "board", "range_text", "expected_class"),
    [
        ("3c 3d", "Kh 8h 2c", "AA", "an overpair"),
        ("3c 3d", "Kh 8h 8c", "KQo", "top pair"),
        ("3c 3d", "Kh 8h 2c", "99", "a middle or low pair"),
        ("3c 3d", "Kh 8h 2c", "QhJh", "a draw"),
        ("3c 3d", "Kh 8h 7c", "T9o", "a draw"),
        ("3c 3d", "Kh Kd 2c", "QJo", "no pair"),
        ("3c 3d", "Kh 8h 2c", "88", "three of a kind"),
    ],
)
def test_compute_range_profile_classifies_holding(hole, board, range_text, expected_class):
    spot = make_spot(hole, board)
    assert list(compute_range_profile(spot, make_weights(spot, range_text)).holdings) == [
        expected_class
    ]


def test_compute_range_profile_preflop_lists_dominating_hands():
    spot = make_spot("As Qd")
    profile = compute_range_profile(spot, make_weights(spot, "JJ+, AJ+, KQ"))
    assert set(profile.stronger) == {"AA", "KK", "QQ", "AK"}
