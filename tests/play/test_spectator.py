"""The playing loop on a person's play."""

from dataclasses import replace

import pytest

from pokerbot.journal.schema import compute_chip_total
from pokerbot.play.events import ActionConfirmed
from pokerbot.play.loop import PlayLoop
from pokerbot.play.spectator import Spectator, describe_gaps
from pokerbot.poker import DECK, Action, Betting
from pokerbot.tracking.executed_action import FOLD_ACTION
from support.scripted import (
    always_call,
    get_actions,
    get_hand_records,
    make_move_view,
    make_observations,
    make_result_view,
    make_view,
    run_spectator,
    simulate_game,
)

BLINDS = Betting.start({0: 1000, 1: 1000}, small_blind_seat=0, small_blind=10)
OTHER_DECK = DECK[7:]


@pytest.mark.parametrize("is_continuous", [False, True])
def test_spectator_every_frame_gives_every_action_result_and_move(is_continuous):
    for seed in range(12):
        hands = simulate_game(seed)
        observations = make_observations([v for hand in hands for v in hand.views], is_continuous)
        events, messages = run_spectator(observations, is_stream=True)
        records = get_hand_records(events)
        assert get_actions(events) == [hand.hero_actions for hand in hands if hand.hero_actions]
        assert [(r.net_chips, r.result, r.history.moves) for r in records] == [
            (hand.net_chips, hand.result, hand.moves) for hand in hands
        ]
        assert messages == list(describe_gaps(records)) == []


def test_spectator_next_hand_determines_result_and_last_hand_stays_unknown():
    second_hand = Betting.start({0: 1020, 1: 980}, small_blind_seat=0, small_blind=10)
    views = make_view(BLINDS), make_view(second_hand, 2, OTHER_DECK)
    first, last = records = get_hand_records(run_spectator(make_observations(views))[0])
    assert (first.result, first.net_chips) == ("W", 20)
    assert (last.result, last.net_chips, len(last.turns)) == (None, None, 1)
    assert compute_chip_total(records) == (20, False)


def test_spectator_stream_ending_on_decision_has_no_row_for_it():
    views = make_view(BLINDS), make_view(BLINDS.add_chips(10).add_chips(0).add_chips(0))
    events, _ = run_spectator(make_observations(views), is_stream=True)
    assert get_actions(events) == [[(Action.CALL, 10)]]


def test_spectator_confirms_action_before_next_observation_is_read():
    def iter_observations():
        yield from make_observations(
            [make_view(BLINDS), make_move_view(BLINDS, BLINDS.add_chips(50))]
        )
        pytest.fail("the loop waited for a frame that it does not need")

    source = Spectator(iter_observations(), is_stream=True)
    events = PlayLoop(source, always_call, deals=1, seed=1, save_screenshots=True).iter_events()
    event = next(event for event in events if isinstance(event, ActionConfirmed))
    assert (event.record.action, event.record.amount, event.spot.to_call) == (Action.RAISE, 50, 10)


def test_spectator_decision_shown_again_gets_one_row():
    view = make_view(BLINDS)
    views = view, replace(view, offer=None), view, make_result_view(BLINDS.fold(), {1: 0})
    assert get_actions(run_spectator(make_observations(views))[0]) == [[FOLD_ACTION]]


@pytest.mark.parametrize(
    ("hand_number", "stacks", "expected_message", "expected_game_count", "expected_chips"),
    [
        (4, {0: 990, 1: 1010}, "was restarted", 2, -20),
        (2, {0: 1300, 1: 700}, "was restarted", 2, -20),
        (5, {0: 1300, 1: 700}, "are inconsistent", 2, -20),
        (7, {0: 1300, 1: 700}, "No frame shows PokerTH's hands 5 to 6", 1, 290),
    ],
)
def test_spectator_gap_between_hands_is_reported(
    hand_number, stacks, expected_message, expected_game_count, expected_chips
):
    later_hand = Betting.start(stacks, small_blind_seat=0, small_blind=10)
    views = [
        make_view(BLINDS, 4),
        make_result_view(BLINDS.fold(), {1: 0}, 4),
        make_view(later_hand, hand_number, OTHER_DECK),
        make_result_view(later_hand.fold(), {1: 0}, hand_number, OTHER_DECK),
    ]
    events, (message,) = run_spectator(make_observations(views))
    records = get_hand_records(events)
    assert expected_message in message
    assert get_actions(events) == [[FOLD_ACTION], [FOLD_ACTION]]
    assert records[-1].game == expected_game_count
    assert compute_chip_total(records) == (expected_chips, True)


@pytest.mark.parametrize(
    ("final_state", "expected_net_chips"), [(BLINDS.fold(), -10), (BLINDS.add_chips(50).fold(), 20)]
)
def test_spectator_hand_without_captured_decision_is_counted(final_state, expected_net_chips):
    events, _ = run_spectator(make_observations([make_result_view(final_state, {0: 0, 1: 0})]))
    (hand,) = get_hand_records(events)
    assert (hand.status, hand.net_chips) == ("unseen", expected_net_chips)
    assert list(describe_gaps([hand])) == [
        "1 hand has no captured decision, and therefore no rows."
    ]


def test_spectator_unreadable_first_decision_is_reported():
    raised = BLINDS.add_chips(50).add_chips(80)
    views = (
        make_view(BLINDS, is_lit=False),
        make_view(raised),
        make_result_view(raised.fold(), {1: 0}),
    )
    records = get_hand_records(run_spectator(make_observations(views), is_stream=True)[0])
    assert list(describe_gaps(records)) == ["A decision was not captured and has no row: hand 1."]


def test_spectator_preselected_fold_is_in_history_and_result():
    facing_bet = BLINDS.add_chips(10).add_chips(0).add_chips(50)
    views = [
        make_view(BLINDS),
        make_view(facing_bet, is_lit=False),
        make_move_view(facing_bet, facing_bet.fold()),
        make_result_view(facing_bet.fold(), {1: 0}),
    ]
    events, _ = run_spectator(make_observations(views, is_continuous=True), is_stream=True)
    (hand,) = get_hand_records(events)
    assert (get_actions(events), hand.result) == ([[(Action.CALL, 10)]], "Fold")
    assert hand.history.moves == facing_bet.fold().moves
