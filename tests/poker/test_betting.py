import copy
import itertools
import random

from pokerbot.poker import Action, Betting, Street
from support.simulation import iter_random_betting, start_betting


def test_betting_heads_up_small_blind_acts_first_preflop_and_last_postflop():
    betting = start_betting()
    flop = betting.add_chips(10).add_chips(0)
    assert (betting.actor, flop.street, flop.actor) == (0, Street.FLOP, 1)


def test_betting_min_raise_repeats_last_increment():
    betting = start_betting(3).add_chips(70)
    assert (betting.to_call, betting.min_raise) == (60, 110)


def test_betting_short_all_in_closes_raising_until_next_street():
    betting = Betting.start({0: 500, 1: 500, 2: 25}, 0, 10).add_chips(25)
    assert (betting.to_call, betting.min_raise) == (15, None)
    assert betting.add_chips(15).add_chips(5).min_raise == 20


def test_betting_with_blinds_all_in_has_no_actor():
    assert Betting.start({0: 4, 1: 500}, 0, 10).actor is None


def test_betting_random_hands_conserve_chips_and_never_mutate_states():
    for seed in range(300):
        pairs = [
            (state, copy.deepcopy(state)) for state in iter_random_betting(random.Random(seed))
        ]
        assert all(state == snapshot for state, snapshot in pairs)
        states = [state for state, _ in pairs]
        totals = {sum(s.stacks.values()) + sum(move.chips for move in s.moves) for s in states}
        assert len(totals) == 1
        for before, after in itertools.pairwise(states):
            move = after.moves[-1]
            assert move.seat == before.actor and before.stacks[move.seat] > 0
            assert before.apply_action(move.action, move.chips) == after
            assert (move.seat in after.active_seats) == (move.action is not Action.FOLD)
        assert states[-1].active_seats
