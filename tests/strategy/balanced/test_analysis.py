import math
import random
from copy import replace
from dataclasses import fields

import numpy as np
import pytest

from pokerbot.equity import COMBOS, compute_exact_equity, parse_range
from pokerbot.poker import DECK, Action, BlindSchedule, Decision, Player, Spot, Verdict
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy.balanced import (
    Method,
    analysis,
    analyze_spot,
    evaluate_action,
    range_tracking,
)
from support.betting_lines import (
    CALL,
    FOLD,
    iter_random_spots,
    make_finished_hand,
    make_spot,
    play_line,
)

BOARD = "Kh 9d 4c 7s 2h"
TO_RIVER = (40, CALL, CALL, CALL, CALL, CALL)
"""The hero opens on the button, and the flop and turn are checked."""


def get_frequency(spot, *actions):
    return sum(value.frequency for value in analyze_spot(spot).actions if value.action in actions)


def assert_analysis_valid(spot):
    result = analyze_spot(spot)
    amounts = [value.amount for value in result.actions if value.action is not Action.FOLD]
    assert (result.actions[0].action is Action.FOLD) == (spot.to_call > 0)
    assert amounts[0] == spot.to_call
    assert amounts == sorted(set(amounts))
    assert all(spot.min_raise <= amount <= spot.stack for amount in amounts[1:])
    assert sum(value.frequency for value in result.actions) == pytest.approx(1)
    assert all(value.frequency == 0 or value.frequency >= 0.05 for value in result.actions)
    assert all(math.isfinite(value.expected_chips) for value in result.actions)
    assert all(value.expected_chips >= -value.amount for value in result.actions)
    assert result.ranges.keys() == {player.seat for player in spot.opponents}
    is_blocked = np.isin(COMBOS, [DECK.index(card) for card in spot.hole + spot.board]).any(axis=1)
    for weights in result.ranges.values():
        assert weights.sum() == pytest.approx(1)
        assert not weights[is_blocked].any()
    return result


def test_analyze_spot_random_play_gives_valid_result():
    methods = {assert_analysis_valid(spot).method for spot in iter_random_spots(150, seed=1)}
    assert methods == set(Method) - {Method.INCOMPLETE_HISTORY}


def check_random_games(seed, decision_count):
    """Analyze the hero's spots in games of random legal actions, which build up records."""
    rng, checked_count = random.Random(seed), 0

    def act_randomly(spot):
        verdict = rng.choices(list(Verdict), [2, 6, 2])[0]
        amount = spot.raise_by(rng.choice([0, 0.3, 1, 2, 100]) * rng.random())
        return Decision(verdict, amount=amount if verdict is Verdict.RAISE else None)

    while checked_count < decision_count:
        spots = []

        def record_spot(spot, spots=spots):
            spots.append(spot)
            return act_randomly(spot)

        player_count, cash = rng.choice([2, 2, 3, 4, 6, 10]), rng.choice([45, 300, 5000, 90_000])
        blinds = BlindSchedule(10, 4, player_count * cash)
        game = SimulatedGame(
            record_spot,
            player_count,
            cash,
            blinds,
            seed=rng.getrandbits(30),
            number=1,
            opponents=[act_randomly],
        )
        game.play()
        for spot in spots[-12:]:
            spot = Spot(**{field.name: getattr(spot, field.name) for field in fields(Spot)})
            if rng.random() < 0.15:
                spot = replace(spot, moves=spot.moves[: rng.randrange(len(spot.moves))])
            if rng.random() < 0.1:
                spot = replace(spot, min_raise=None)
            assert_analysis_valid(spot)
            assert math.isfinite(evaluate_action(spot, rng.randint(1, spot.stack)).expected_chips)
            checked_count += 1


def test_analyze_spot_random_games_with_records_give_valid_results():
    check_random_games(seed=0, decision_count=120)


def test_analyze_spot_marginal_all_in_is_declined_only_with_deep_stacks():
    def analyze_call(stack):
        stacks = (stack, stack)
        past = (make_finished_hand(stack - 10, FOLD, stacks=stacks, small_blind_seat=1),) * 40
        state = play_line(stack - 10, stacks=stacks, small_blind_seat=1)
        return analyze_spot(make_spot(state, "Kd 8c", past=past)).actions[1]

    deep, short = analyze_call(2000), analyze_call(160)
    assert 0 < deep.expected_chips < deep.risk_cost
    assert (deep.frequency, short.frequency, short.risk_cost) == (0, 1, 0)


def test_analyze_spot_truncated_moves_reports_incomplete_history():
    rng = random.Random(2)
    for spot in iter_random_spots(50, seed=2, max_player_count=5):
        spot = replace(spot, moves=spot.moves[: rng.randrange(2)], dealer=rng.choice([None, 3]))
        assert assert_analysis_valid(spot).method is Method.INCOMPLETE_HISTORY


def test_analyze_spot_without_opponents_checks():
    spot = make_spot(play_line(CALL, CALL, CALL), "7c 2d", BOARD)
    spot = replace(spot, players=(spot.players[0], Player(1, 500, in_hand=False)))
    assert get_frequency(spot, Action.CHECK) == 1


def test_analyze_spot_is_independent_of_call_order_and_seed():
    spots = list(iter_random_spots(25, seed=3, max_player_count=3))
    expected = [analyze_spot(spot) for spot in spots]
    for spot, expected_analysis in zip(spots, expected, strict=True):
        analysis._compute_analysis.cache_clear()
        range_tracking.prepare_round.cache_clear()
        range_tracking._compute_final_ranges.cache_clear()
        range_tracking._solve_problem.cache_clear()
        assert analyze_spot(replace(spot, seed=0)) == expected_analysis


@pytest.mark.parametrize("player_count", [3, 6, 10])
@pytest.mark.parametrize("stack", [100, 400, 5000])
def test_analyze_spot_first_to_act_raises_aces_and_folds_weak_hand(player_count, stack):
    state = play_line(stacks=[stack] * player_count)
    assert get_frequency(make_spot(state, "Ac Ad"), Action.RAISE) == 1
    assert get_frequency(make_spot(state, "8c 3d"), Action.FOLD) == 1


@pytest.mark.parametrize("hole", ["Ac Ad", "Qc Qd", "Ac Kc"])
@pytest.mark.parametrize("stack", [1000, 5000])
def test_analyze_spot_heads_up_button_raises_premium_hand(hole, stack):
    assert get_frequency(make_spot(play_line(stacks=(stack, stack)), hole), Action.RAISE) == 1


@pytest.mark.parametrize(
    ("hole", "stack", "expected"),
    [
        ("Ac Ad", 6000, Action.CALL),
        ("Kd 4c", 6000, Action.FOLD),
        ("Ad 9c", 6000, Action.FOLD),
        ("Ad 9c", 200, Action.CALL),
        ("Qd Qc", 200, Action.CALL),
        ("8d 3c", 200, Action.FOLD),
    ],
)
def test_analyze_spot_facing_all_in_depends_on_hand_and_stack(hole, stack, expected):
    state = play_line(stack - 10, stacks=(stack, stack), small_blind_seat=1)
    assert get_frequency(make_spot(state, hole), expected) == 1


def test_analyze_spot_all_in_call_value_matches_exact_equity():
    spot = make_spot(play_line(*TO_RIVER[:4], 1950), "Kc Qc", BOARD)
    result = analyze_spot(spot)
    equity = compute_exact_equity(spot.hole, spot.board, [result.ranges[1]]).equity_pct / 100
    assert result.actions[1].expected_chips == pytest.approx(equity * 4000 - 1950, abs=80)


def test_analyze_spot_side_pot_excludes_unmatched_chips():
    state = play_line(2000, 1990, stacks=(100, 2000, 2000), small_blind_seat=2)
    call = analyze_spot(make_spot(state, "Ac Ad")).actions[1]
    assert 0.55 * 300 - 80 < call.expected_chips < 0.8 * 300 - 80


@pytest.mark.parametrize("bet", [20, 77, 300, 1950])
def test_analyze_spot_any_river_bet_continues_with_set_and_never_calls_with_worst_hand(bet):
    state = play_line(*TO_RIVER, bet)
    assert get_frequency(make_spot(state, "Kc Kd", BOARD), Action.FOLD) == 0
    assert get_frequency(make_spot(state, "5c 3c", BOARD), Action.CALL) == 0


def test_analyze_spot_bets_strengthen_opponent_range():
    checked = make_spot(play_line(*TO_RIVER, CALL), "9c 8c", BOARD)
    bet = make_spot(play_line(40, CALL, 70, CALL, 200, CALL, 500), "9c 8c", BOARD)
    assert analyze_spot(bet).equity < analyze_spot(checked).equity - 0.2


def test_analyze_spot_record_of_all_ins_widens_range_and_calls_lighter():
    past = (make_finished_hand(1990, FOLD, small_blind_seat=1),) * 12
    state = play_line(1990, small_blind_seat=1)
    unknown, known = make_spot(state, "Ad 9c"), make_spot(state, "Ad 9c", past=past)
    assert analyze_spot(known).range_fractions[1] > 2 * analyze_spot(unknown).range_fractions[1]
    assert analyze_spot(known).adapted_seats == (1,)
    assert get_frequency(known, Action.CALL) == 1


def test_analyze_spot_record_of_folds_narrows_range():
    fold = make_finished_hand(FOLD, small_blind_seat=1)
    past = (fold,) * 27 + (make_finished_hand(40, FOLD, small_blind_seat=1),) * 3
    state = play_line(40, small_blind_seat=1)
    is_strong = parse_range("20%") > 0
    unknown, known = (analyze_spot(make_spot(state, "8d 3c", past=p)) for p in ((), past))
    assert known.ranges[1][is_strong].sum() > 1.5 * unknown.ranges[1][is_strong].sum()


def test_analyze_spot_record_of_calls_stops_bluffs():
    past = (make_finished_hand(40, CALL, CALL, 70, CALL, CALL, 200, CALL, CALL, 500, CALL),) * 15
    state = play_line(*TO_RIVER, CALL)
    assert get_frequency(make_spot(state, "5c 3c", BOARD), Action.BET) > 0.5
    assert get_frequency(make_spot(state, "5c 3c", BOARD, past=past), Action.BET) == 0


def test_evaluate_action_any_amount_is_finite_and_at_most_best():
    rng = random.Random(4)
    for spot in iter_random_spots(40, seed=4, max_player_count=4):
        best = analyze_spot(spot).best.expected_chips
        for amount in None, spot.to_call, rng.randint(1, spot.stack), spot.stack:
            assert -math.inf < evaluate_action(spot, amount).expected_chips <= max(0, best) + 1e-6


def test_evaluate_action_candidate_has_its_analyzed_value():
    spot = make_spot(play_line(40, CALL, CALL), "Ac Kd", BOARD)
    for value in analyze_spot(spot).actions:
        assert evaluate_action(spot, value.amount) == value


@pytest.mark.parametrize(("amount", "min_loss"), [(20, 8), (2000, 60)])
def test_evaluate_action_weak_hand_limp_or_all_in_loses_chips(amount, min_loss):
    value = evaluate_action(make_spot(play_line(stacks=[2000] * 6), "8c 3d"), amount)
    assert value.frequency == 0
    assert value.expected_chips < -min_loss
