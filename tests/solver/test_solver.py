import math
import random

import numpy as np
import pytest

from pokerbot.equity.ranges import COMBOS, parse_range
from pokerbot.poker import DECK
from pokerbot.solver import PotFractionSizing, Solver, SolverError
from support.solver_reference import ReferenceGame

ALL_IN_ONLY = PotFractionSizing((math.inf,), ())


def assert_matches_reference(solver, ranges, **options):
    reference = ReferenceGame(solver, *ranges, **options)
    assert solver.compute_oop_ev() == pytest.approx(reference.compute_value(0), abs=2e-3)
    expected_pct = reference.compute_exploitability_pct()
    assert solver.compute_exploitability_pct() == pytest.approx(expected_pct, abs=2e-3)
    assert expected_pct > 0.02


@pytest.mark.parametrize("seed", range(8))
def test_best_response_random_river_matches_enumeration(seed):
    rng = random.Random(seed)
    ranges = np.zeros((2, len(COMBOS)))
    for weights in ranges:
        for combo in rng.sample(range(len(COMBOS)), rng.randint(5, 90)):
            weights[combo] = rng.random()
    ranges[1] += ranges[0] * (seed % 2)  # identical hands in both ranges
    sizing = PotFractionSizing(tuple(rng.sample((0.3, 0.6, 1, 2), 1 + seed % 4)), (1,), 1)
    solver = Solver(
        rng.sample(DECK, 5), *ranges, pot=100, stack=rng.randint(50, 600), sizing=sizing
    )
    solver.run_iterations(rng.randint(1, 12))
    assert_matches_reference(solver, ranges)


@pytest.mark.parametrize(
    ("board", "oop_range"),
    [
        ("Kh9s5d2c", "99, AKs, QJs"),
        ("Kh9h5h2h", "99, AKo, QJs"),  # three isomorphic suits
        ("Kh9h5h2h", "99, AKo, QJs, AsAd"),  # the range breaks a part of the symmetry
        ("Kh9h5h4h", "99, AKo, 32s"),  # combo index 0, which also fills the padding
        ("KhKs5h5s", "99, AKo, QJs"),  # a permutation that moves board cards
    ],
)
def test_best_response_turn_matches_enumeration(board, oop_range):
    ranges = parse_range(oop_range), parse_range("TT, KQs:0.5, QJs, 43s")
    solver = Solver(board, *ranges, pot=100, stack=120, sizing=ALL_IN_ONLY)
    solver.run_iterations(25)
    assert_matches_reference(solver, ranges)


def test_best_response_isomorphic_flop_matches_enumeration():
    def size_before_river(state):
        return [40] if state.street_index == 1 and state.player and not state.to_call else []

    ranges = parse_range("TT"), parse_range("AQs, 87s:0.5")
    solver = Solver("Kh9h5h", *ranges, pot=100, stack=120, sizing=size_before_river)
    solver.run_iterations(4)
    assert_matches_reference(solver, ranges, max_betting_board_size=4)


def test_run_iterations_in_parts_equals_one_call():
    ranges = parse_range("20%"), parse_range("30%")
    first, second = (Solver("Kh9h5s2d2c", *ranges, pot=100, stack=300) for _ in range(2))
    first.run_iterations(30)
    second.run_iterations(11)
    second.compute_exploitability_pct()
    second.get_node("check").values  # noqa: B018
    second.run_iterations(19)
    assert np.array_equal(first.get_node().strategy, second.get_node().strategy)


def test_run_iterations_tiny_weight_hand_gets_its_own_strategy():
    ranges = parse_range("KK, 43s"), parse_range("AA") + 1e-30 * parse_range("99, 76s")
    solver = Solver("Kh9h5s8d2c", *ranges, pot=100, stack=100, sizing=ALL_IN_ONLY)
    solver.run_iterations(200)
    assert solver.get_node("all-in").get_hand("7s6s")[("call", 100)].frequency > 0.999


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"board": "AhKh"}, "board must have 3, 4 or 5 cards, not 2"),
        ({"pot": 0}, "pot must be an integer from 1"),
        ({"stack": 10.5}, "stack must be an integer from 1"),
        ({"pot": 1, "stack": 10**6}, "exceeds 10,000 times pot 1"),
        ({"thread_count": 0}, "thread_count must be at least 1, not 0"),
        ({"oop_range": parse_range("KhKs")}, "oop_range has no hand left"),
        ({"ip_range": parse_range("AsQs")}, "every hand of oop_range shares a card"),
        ({"ip_range": np.ones(169)}, "ip_range must have 1326 finite weights"),
        ({"ip_range": np.full(1326, np.nan)}, "ip_range must have 1326 finite weights"),
        ({"ip_range": -np.ones(1326)}, "ip_range must have 1326 finite weights"),
    ],
)
def test_solver_invalid_argument_names_the_cause(arguments, message):
    defaults = {"board": "Kh9h5s2d2c", "pot": 100, "stack": 100}
    ranges = {"oop_range": parse_range("AsAd"), "ip_range": parse_range("QQ")}
    with pytest.raises(SolverError, match=message):
        Solver(**defaults | ranges | arguments)
