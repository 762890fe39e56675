"""`HandTracker` on hands that the caller plays, and on hands with unobserved decisions."""

import random
from dataclasses import replace

import pytest

from pokerbot.poker import HERO, Action, Betting
from pokerbot.tracking.executed_action import FOLD_ACTION, UNKNOWN_ACTION, ExecutedAction
from pokerbot.tracking.hand_tracker import Gap, HandPrior, HandTracker
from support.scripted import (
    apply_random_move,
    make_move_view,
    make_result_view,
    make_view,
    remove_fade,
)


def apply_chips(betting, *amounts):
    for chips in amounts:
        betting = betting.add_chips(chips)
    return betting


BLINDS = Betting.start({0: 1000, 1: 1000}, small_blind_seat=0, small_blind=10)
RIVER = apply_chips(BLINDS, 10, 0, 0, 0, 0, 0, 0)
"""Checked to the hero, with 40 in the pot."""
FIRST_ON_FLOP = apply_chips(Betting.start({0: 1000, 1: 1000}, 1, 10), 10, 0)
THREE_WAY_FLOP = apply_chips(Betting.start(dict.fromkeys(range(3), 1000), 0, 10), 20, 10, 0)
CHECK = ExecutedAction(Action.CHECK, 0)


def follow_views(*views, claim=UNKNOWN_ACTION, is_continuous=False):
    """Return the action on the first view, a decision, and the hand's outcome."""
    tracker = HandTracker(HandPrior(small_blind=10), trusts_claims=False)
    tracker.add_view(views[0], is_continuous=False)
    tracker.claim_action(claim)
    for view in views[1:]:
        tracker.add_view(view, is_continuous=is_continuous)
    action, outcome = tracker.last_action, tracker.finish(None)
    return action if views[-1].my_turn and views[1:] else tracker.last_action, outcome


@pytest.mark.parametrize("view_probability", [0, 0.5, 1])
def test_tracker_own_play_knows_state_at_every_decision(view_probability):
    decision_count = 0
    for seed in range(60):
        rng = random.Random(seed)
        seats = [HERO, *rng.sample(range(1, 10), rng.randint(1, 9))]
        stacks = {seat: rng.choice([15, 90, 700, 5000]) for seat in seats}
        betting = Betting.start(stacks, rng.choice(seats), 10)
        tracker = HandTracker(HandPrior(stacks, small_blind=10), trusts_claims=True)
        while (actor := betting.actor) is not None:
            if actor == HERO or rng.random() < view_probability:
                tracker.add_view(make_view(betting, 2), is_continuous=True)
            if actor == HERO:
                decision_count += 1
                (state,) = tracker.decision_states
                assert tracker.moves == betting.moves
                assert (state.seats_to_act, state.min_raise) == (
                    betting.seats_to_act,
                    betting.min_raise,
                )
            betting = apply_random_move(betting, rng)
            if actor == HERO:
                tracker.claim_action(
                    ExecutedAction(betting.moves[-1].action, betting.moves[-1].chips)
                )
        ranks = {seat: rng.randrange(4) for seat in seats}
        tracker.add_view(make_result_view(betting, ranks, 2), is_continuous=True)
        history = tracker.finish(None).history
        assert history.moves == (
            betting.moves[: len(history.moves)] if history.gap else betting.moves
        )
        assert not tracker.is_claim_refuted
    assert decision_count > 60


@pytest.mark.parametrize(
    ("final_state", "ranks", "expected_action", "expected_result"),
    [
        (RIVER.fold(), {1: 0}, FOLD_ACTION, "Fold"),
        (RIVER.add_chips(0), {0: 1, 1: 0}, CHECK, "L"),
        (RIVER.add_chips(0), {0: 0, 1: 1}, CHECK, "W"),
        (apply_chips(RIVER, 39, 39), {0: 1, 1: 0}, (Action.BET, 39), "L"),
        (apply_chips(RIVER, 70, 70), {0: 0, 1: 1}, (Action.BET, None), "W"),  # or 20, raised to 70
        (apply_chips(RIVER, 70, 70), {0: 0, 1: 0}, UNKNOWN_ACTION, "W"),
        (RIVER.add_chips(70).fold(), {0: 0}, UNKNOWN_ACTION, "W"),
    ],
)
def test_tracker_payout_determines_last_action(
    final_state, ranks, expected_action, expected_result
):
    action, outcome = follow_views(make_view(RIVER), make_result_view(final_state, ranks))
    assert (action, outcome.result) == (expected_action, expected_result)


@pytest.mark.parametrize(
    ("is_continuous", "expected"), [(False, UNKNOWN_ACTION), (True, (Action.BET, 60))]
)
def test_tracker_bet_and_check_call_differ_only_in_continuous_frames(is_continuous, expected):
    views = make_view(FIRST_ON_FLOP), make_view(apply_chips(FIRST_ON_FLOP, 60, 60))
    assert follow_views(*views, is_continuous=is_continuous)[0] == expected


def test_tracker_preselected_call_overrides_continuity():
    checked = FIRST_ON_FLOP.add_chips(0)
    views = (
        make_view(FIRST_ON_FLOP),
        make_move_view(FIRST_ON_FLOP, checked),
        make_view(apply_chips(checked, 30, 30)),
    )
    action, outcome = follow_views(*views, is_continuous=True)
    assert action == CHECK
    assert outcome.history.moves == apply_chips(checked, 30, 30).moves


def test_tracker_frame_that_fits_no_sequence_is_discarded():
    bet = FIRST_ON_FLOP.add_chips(60)
    torn_view = make_move_view(FIRST_ON_FLOP, FIRST_ON_FLOP.add_chips(500))
    views = make_view(FIRST_ON_FLOP), torn_view, make_move_view(FIRST_ON_FLOP, bet)
    assert follow_views(*views, make_view(bet.add_chips(60)))[0] == (Action.BET, 60)


def test_tracker_unfaded_cards_at_multiway_showdown_leave_result_unknown():
    final_state = apply_chips(THREE_WAY_FLOP.fold(), *[0] * 6)
    result_view = make_result_view(final_state, {1: 0, 2: 1})
    action, outcome = follow_views(make_view(THREE_WAY_FLOP), remove_fade(result_view))
    assert (action, outcome.result, outcome.final_stack) == ((None, 0), None, 980)
    assert follow_views(make_view(THREE_WAY_FLOP), result_view)[1].result == "Fold"


@pytest.mark.parametrize(
    ("claim", "is_accepted"),
    [
        ((Action.BET, 70), True),
        ((Action.BET, 980), True),
        ((Action.BET, 981), False),
        ((Action.BET, 19), False),
        ((Action.BET, -70), False),
        ((Action.BET, None), False),
        ((Action.RAISE, 70), False),
        ((Action.BLIND, 70), False),
        ((Action.CHECK, 0), False),
        ((Action.FOLD, 0), False),
        ((None, 70), False),
    ],
)
def test_tracker_claim_counts_only_if_legal_and_consistent(claim, is_accepted):
    views = make_view(RIVER), make_result_view(RIVER.add_chips(70).fold(), {0: 0})
    action, _ = follow_views(*views, claim=ExecutedAction(*claim))
    assert action == (claim if is_accepted else UNKNOWN_ACTION)


def test_tracker_raised_big_blind_does_not_determine_blinds():
    raised = apply_chips(Betting.start({0: 1000, 1: 1000}, 1, 10), 10, 40, 160)
    tracker = HandTracker(HandPrior(), trusts_claims=False)
    tracker.add_view(make_view(raised), is_continuous=False)
    assert (tracker.big_blind, tracker.moves) == (None, ())
    assert tracker.finish(None).history.gap == Gap.UNKNOWN_BLINDS


def test_tracker_views_without_legal_sequence_give_no_action():
    result_view = make_result_view(RIVER.add_chips(0), {0: 1, 1: 0})
    hero, opponent = result_view.seats
    seats = replace(hero, stack=hero.stack - 5), replace(opponent, stack=opponent.stack + 5)
    action, outcome = follow_views(make_view(RIVER), replace(result_view, seats=seats))
    assert (action, outcome.history.gap) == (UNKNOWN_ACTION, Gap.NO_LEGAL_SEQUENCE)


def test_tracker_unknown_starting_stack_can_still_determine_result():
    flop = apply_chips(Betting.start(dict.fromkeys(range(3), 1000), 1, 10), 60).fold().add_chips(40)
    flop = flop.add_chips(0)
    result_view = make_result_view(flop.add_chips(50).fold(), {0: 0}, 5)
    _, outcome = follow_views(make_view(flop, 5), result_view)
    assert (outcome.result, outcome.history.stacks) == ("W", {})
