"""The playing loop with an interactive source."""

from dataclasses import replace

import pytest

from pokerbot.journal.schema import GameOver
from pokerbot.play.events import ActionConfirmed, ScreenshotEvent
from pokerbot.play.source import GameRestartedError
from pokerbot.poker import DECK, HERO, Action, ActionButtons, Betting, Decision, Verdict
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.observation import Observation
from support.scripted import (
    get_actions,
    get_hand_records,
    make_move_view,
    make_result_view,
    make_view,
    remove_fade,
    run_loop,
    run_spectator,
    simulate_game,
)

BLINDS = Betting.start({0: 1000, 1: 1000}, small_blind_seat=0, small_blind=10)
FLOP = BLINDS.add_chips(10).add_chips(0).add_chips(0)
FOLD_RESULT = make_result_view(BLINDS.fold(), {1: 0})


class FakeSource:
    """An interactive source that shows `views` whatever is pressed."""

    is_interactive = True

    def __init__(self, *views, executed_actions=None):
        self.views = list(views)
        self.executed_actions = executed_actions and iter(executed_actions)
        self.intended_actions = []

    def observe_table(self):
        if self.views and self.views[0] is GameRestartedError:
            raise self.views.pop(0)
        return Observation(self.views.pop(0), bytes) if self.views else None

    def execute_action(self, view, action):
        self.intended_actions.append(action)
        return next(self.executed_actions) if self.executed_actions else action

    def start_next_hand(self, view):
        pass

    def get_small_blind(self, view):
        return 10 if view.hand < 4 or view.hand > 6 else 20


def always_fold(spot):
    return Decision(Verdict.FOLD)


def get_filenames(events):
    return [event.filename for event in events if isinstance(event, ScreenshotEvent)]


def test_loop_one_hand_yields_events_in_order():
    events = run_loop(FakeSource(make_view(BLINDS), FOLD_RESULT), always_fold)
    assert [getattr(event, "filename", type(event).__name__) for event in events] == [
        *("DecisionMade", "hand_01_preflop.png", "ActionConfirmed", "hand_01_result.png"),
        *("ResultObserved", "HandRecord", "HandFinished"),
    ]
    (hand,) = get_hand_records(events)
    assert (hand.result, hand.net_chips) == ("Fold", -10)
    assert (hand.screen_game_number, hand.screen_hand_number) == (1, 1)


@pytest.mark.parametrize(
    ("final_state", "executed_actions", "expected_net_chips"),
    [
        (BLINDS.fold(), None, -10),
        (BLINDS.fold(), [None], -10),
        (FLOP.add_chips(30).add_chips(90).fold(), None, -50),
    ],
    ids=["the table refutes the call", "another person acted", "another person acted later"],
)
def test_loop_foreign_action_abandons_hand(final_state, executed_actions, expected_net_chips):
    views = make_view(BLINDS), make_result_view(final_state, {1: 0})
    events = run_loop(FakeSource(*views, executed_actions=executed_actions))
    records = [(hand.status, hand.net_chips) for hand in get_hand_records(events)]
    assert records == [("abandoned", expected_net_chips)]
    assert not any(isinstance(event, ActionConfirmed) for event in events)


def test_loop_game_restart_abandons_hand_with_unknown_chips():
    views = make_view(BLINDS), GameRestartedError, make_view(BLINDS, deck=DECK[7:]), FOLD_RESULT
    events = run_loop(FakeSource(*views), always_fold)
    records = [(h.status, h.number, h.game, h.net_chips) for h in get_hand_records(events)]
    assert records == [("abandoned", None, 1, None), ("played", 1, 2, -10)]
    assert GameOver(game=1, place=None) in events


def test_loop_hand_joined_after_flop_has_no_number():
    result_view = make_result_view(FLOP.fold(), {1: 0}, 7)
    (hand,) = get_hand_records(run_loop(FakeSource(make_view(FLOP, 7), result_view), always_fold))
    assert (hand.status, hand.number, hand.net_chips) == ("joined", None, -20)


@pytest.mark.parametrize("button_amount", [777, None], ids=["typed", "occluded"])
def test_loop_min_raise_ignores_button_amount(button_amount):
    buttons = ActionButtons(to_call=10, raise_amount=button_amount, all_in=True)
    spots = []
    source = FakeSource(replace(make_view(BLINDS), offer=buttons))
    run_loop(source, lambda spot: spots.append(spot) or always_fold(spot))
    assert [spot.min_raise for spot in spots] == [30]


@pytest.mark.parametrize("verdict", Verdict)
def test_loop_redundant_decision_of_version_2_gets_row_but_no_move(verdict):
    final_state = Betting.start({0: 1980, 1: 20}, small_blind_seat=1, small_blind=10).add_chips(10)
    redundant_state = replace(final_state, seats_to_act=(HERO,))
    view = make_view(redundant_state, 9)
    view.validate()
    last_state = redundant_state.fold() if verdict is Verdict.FOLD else final_state
    source = FakeSource(view, make_result_view(last_state, {0: 1, 1: 0}, 9))
    (hand,) = get_hand_records(run_loop(source, lambda spot: Decision(verdict)), "played")
    assert hand.history.moves == final_state.moves
    assert bool(hand.history.gap) == (verdict is Verdict.FOLD)


@pytest.mark.parametrize("badge", ["check", "raise"])
def test_loop_redundant_decision_of_opponent_leaves_history_complete(badge):
    blinds = Betting.start({0: 20, 1: 1980}, small_blind_seat=0, small_blind=10)
    final_state = blinds.add_chips(10)
    result = make_result_view(final_state, {0: 0, 1: 1}, 9, version=2)
    result = replace(result, seats=(result.seats[0], replace(result.seats[1], badge=badge)))
    (hand,) = get_hand_records(run_loop(FakeSource(make_view(blinds, 9), result)), "played")
    assert (hand.history.moves, hand.history.gap) == (final_state.moves, None)


def test_loop_big_blind_facing_short_all_in_checks_instead_of_folding():
    final_state = Betting.start({0: 1985, 1: 15}, small_blind_seat=1, small_blind=10).add_chips(5)
    source = FakeSource(make_view(replace(final_state, seats_to_act=(HERO,)), 9))
    run_loop(source, always_fold)
    assert source.intended_actions == [ExecutedAction(Action.CHECK, 0)]


@pytest.mark.parametrize("shows_badge", [False, True])
def test_loop_fold_that_payout_hides_is_kept_in_screenshot(shows_badge):
    betting = Betting.start(dict.fromkeys(range(3), 1000), small_blind_seat=1, small_blind=10)
    for chips in 20, 10, 0, *[0] * 8:
        betting = betting.add_chips(chips)
    result_view = make_result_view(betting.fold(), {1: 0, 2: 1}, 2)
    first_hand = Betting.start(dict.fromkeys(range(3), 1000), small_blind_seat=1, small_blind=10)
    first_result = make_result_view(
        first_hand.add_chips(1000).add_chips(990).add_chips(980), {0: 0, 1: 0, 2: 0}
    )
    badge_views = [make_move_view(betting, betting.fold(), 2)] * shows_badge
    views = first_result, make_view(betting, 2), *badge_views, remove_fade(result_view), result_view
    events = run_loop(FakeSource(*views), always_fold)
    screenshots = {e.filename: e.observation.view for e in events if isinstance(e, ScreenshotEvent)}
    assert ("hand_01_fold.png" in screenshots) == shows_badge
    assert screenshots["hand_01_result.png"].hero.dimmed != shows_badge


@pytest.mark.parametrize("seed", range(25))
def test_loop_own_screenshots_reproduce_rows_chips_and_games(seed):
    hands = simulate_game(seed)
    actions = [action for hand in hands for action in hand.hero_actions]
    views = [view for hand in hands for view in hand.views if view.my_turn or view.finished]
    live_events = run_loop(FakeSource(*views, executed_actions=actions))
    screenshots = [e.observation for e in live_events if isinstance(e, ScreenshotEvent)]
    replay_events, messages = run_spectator(o._replace(is_continuous=False) for o in screenshots)

    def summarize_run(events):
        records = [(h.status, h.result, h.before, h.after) for h in get_hand_records(events)]
        games = [event for event in events if isinstance(event, GameOver)]
        return get_actions(events), records, games, get_filenames(events)

    assert get_actions(live_events) == [hand.hero_actions for hand in hands if hand.hero_actions]
    assert (summarize_run(replay_events), messages) == (summarize_run(live_events), [])
