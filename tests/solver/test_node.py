import numpy as np
import pytest

from pokerbot.equity.ranges import parse_range
from pokerbot.poker import CardError
from pokerbot.solver import PotFractionSizing, Solver, SolverError


@pytest.fixture(scope="module")
def solver():
    """A flop with three isomorphic suits, and several segments on the river."""
    ranges = parse_range("TT, AKo, 76s"), parse_range("JJ, KQs, 76s:0.5")
    sizing = PotFractionSizing((0.5,), (1,), 1)
    solver = Solver("Kh9h5h", *ranges, pot=100, stack=300, sizing=sizing)
    solver.run_iterations(5)
    return solver


def compute_evs(node):
    return np.nansum(node.values * node.hand_probabilities, axis=1)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "check, bet 50",
        "bet 50, fold",
        "check, check",
        "bet 50, call, 2s, check",
        "check, check, 2c, check, check, Ts, bet 50",
        "bet 50, raise, call, 7s, all-in, call, 7c",
        "bet 50, raise, call, 7s, check, check, 7c, check",
    ],
)
def test_values_add_up_to_pot_and_match_action_values(solver, line):
    node = solver.get_node(line)
    assert compute_evs(node).sum() == pytest.approx(node.pot, rel=1e-4)
    if node.actions:
        mixed_values = (node.strategy * node.action_values).sum(axis=0)
        np.testing.assert_allclose(mixed_values, node.values[node.player], atol=0.01)
        for action, values in zip(node.actions, node.action_values, strict=True):
            child_values = solver.get_node((*node.line, action)).values[node.player]
            np.testing.assert_allclose(values, child_values - action.amount, atol=0.01)


def test_values_at_root_equal_oop_ev(solver):
    assert compute_evs(solver.get_node())[0] == pytest.approx(solver.compute_oop_ev(), abs=1e-3)


def test_get_hand_isomorphic_runouts_have_equal_results(solver):
    first = solver.get_node("check check 2s check check Ac").get_hand("AsKc")
    second = solver.get_node("check check 2c check check Ad").get_hand("AcKd")
    other_hand = solver.get_node("check check 2c check check Ad").get_hand("AhKd")
    np.testing.assert_allclose(list(first.values()), list(second.values()), rtol=1e-5)
    assert first != other_hand


def test_get_hand_blocked_by_dealt_card_is_refused(solver):
    with pytest.raises(SolverError, match="hand TsTd is not in the acting player's range"):
        solver.get_node("check check Ts").get_hand("TsTd")


@pytest.mark.parametrize(
    "line", ["CHECK; Bet-50 / call 10♠", "0 50 50 ts", "check,bet,call50,Ts", (0, 50, 50, "Ts")]
)
def test_get_node_line_spellings_reach_same_node(solver, line):
    assert list(map(str, solver.get_node(line).line)) == ["check", "bet 50", "call 50", "Ts"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bet 60", "'bet 60' in the line is not available: choose from check, bet 50"),
        ("bet 50%", "is not available"),
        ("bet -50", "is not available"),
        ((-50,), "is not available"),
        ("7s", "'7s' in the line is not available"),
        ("check check check", "the line needs one card, such as 7h, not 'check'"),
        ("bet 50 fold 7s", "'7s' in the line comes after the end of the hand"),
        ("check check Kh", "duplicate card: Kh"),
    ],
)
def test_get_node_invalid_line_names_the_cause(solver, line, message):
    with pytest.raises((SolverError, CardError), match=message):
        solver.get_node(line)
