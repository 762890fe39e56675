import math

import numpy as np
import pytest

from pokerbot.equity.ranges import parse_range
from pokerbot.solver import PotFractionSizing, Solver, SolverError

ALWAYS_SECOND_ACTION = np.array([np.zeros(1326), np.ones(1326)])


def make_polarized_solver(locks, board="Kh9d5s2c2d"):
    """Without locks, IP bluffs with half of its 33, and OOP calls half of the time."""
    ranges = parse_range("QQ"), parse_range("AA, 33")
    sizing = PotFractionSizing((math.inf,), ())
    return Solver(board, *ranges, pot=100, stack=100, sizing=sizing, locks=locks)


@pytest.mark.parametrize(
    ("probability", "free_call_frequency", "oop_ev"), [(0.2, 0.375, 25), (0.8, 0, 10), (1, None, 0)]
)
def test_lock_forced_calls_match_closed_form(probability, free_call_frequency, oop_ev):
    solver = make_polarized_solver(
        {(0, 100): (ALWAYS_SECOND_ACTION, probability), (): (ALWAYS_SECOND_ACTION[::-1], 1)}
    )
    solver.run_iterations(3000)
    assert solver.compute_oop_ev() == pytest.approx(oop_ev, abs=0.05)
    assert solver.compute_exploitability_pct() < 0.05
    if free_call_frequency is not None:
        node = solver.get_node((0, 100))
        assert node.strategy[1] @ node.hand_probabilities[0] == pytest.approx(
            free_call_frequency, abs=0.005
        )
        called_reach = solver.get_node((0, 100, 100)).reach[0].sum() / node.reach[0].sum()
        assert called_reach == pytest.approx(max(probability, 0.5), abs=0.005)


def test_lock_zero_columns_stay_free():
    solver = make_polarized_solver({(0,): (ALWAYS_SECOND_ACTION * parse_range("33"), 1)})
    solver.run_iterations(300)
    node = solver.get_node((0, 100))
    np.testing.assert_allclose(node.reach[1], parse_range("AA, 33"), atol=1e-3)
    assert node.get_hand("QsQh")[("call", 100)] == pytest.approx((1, 50), abs=0.1)


def test_lock_asymmetric_strategy_disables_isomorphism():
    locks = {(0,): (ALWAYS_SECOND_ACTION * parse_range("3s3h, 3s3d, 3s3c, AsAh"), 1)}
    solver = make_polarized_solver(locks, "Kh9h5h2h")
    solver.run_iterations(50)
    node = solver.get_node((0, 0))
    assert np.nansum(node.values * node.hand_probabilities) == pytest.approx(100, abs=1e-3)
    assert solver.memory_bytes > make_polarized_solver({}, "Kh9h5h2h").memory_bytes * 1.3


@pytest.mark.parametrize(
    ("locks", "message"),
    [
        ({(0, 50): (ALWAYS_SECOND_ACTION, 1)}, r"locked line \(0, 50\) is not a decision"),
        ({(): (ALWAYS_SECOND_ACTION, 1.5)}, r"must be in \[0, 1\], not 1.5"),
        ({(): (np.ones((3, 1326)), 1)}, r"must have shape \(2, 1326\), not \(3, 1326\)"),
        ({(): (np.ones((2, 1326)), 1)}, "a sum greater than 1"),
    ],
)
def test_lock_invalid_argument_names_the_cause(locks, message):
    with pytest.raises(SolverError, match=message):
        make_polarized_solver(locks)
