import math
import random

import pytest

from pokerbot.solver import PotFractionSizing, SolverError
from pokerbot.solver.tree import NodeKind, build_tree


def list_actions(sizing, line, pot=100, stack=1000):
    node = build_tree(pot, stack, 1, sizing)[0][0][0]
    for text in line:
        node = node.children[list(map(str, node.actions)).index(text)]
    return list(map(str, node.actions))


@pytest.mark.parametrize(
    ("line", "expected_actions"),
    [
        ([], ["check", "bet 50", "bet 100"]),
        (["check"], ["check", "bet 50", "bet 100"]),
        (["check", "check"], []),
        (["bet 50"], ["fold", "call 50", "raise 250"]),
        (["bet 50", "raise 250"], ["fold", "call 200", "raise 800"]),
        (["bet 50", "raise 250", "raise 800"], ["fold", "call 600", "raise 750"]),
        (["bet 50", "raise 250", "raise 800", "raise 750"], ["fold", "call 150"]),
    ],
)
def test_build_tree_default_sizing_raises_until_all_in(line, expected_actions):
    assert list_actions(PotFractionSizing(), line) == expected_actions


def test_build_tree_illegal_amounts_are_clamped_and_merged():
    sizing = PotFractionSizing((0.001, 1, 20, math.inf), (0.1,), 1, min_bet=20)
    assert list_actions(sizing, []) == ["check", "bet 20", "bet 100", "bet 1000"]
    assert list_actions(sizing, ["bet 100"]) == ["fold", "call 100", "raise 200"]


def test_build_tree_half_chip_is_rounded_up():
    assert list_actions(PotFractionSizing((0.5,)), [], pot=61) == ["check", "bet 31"]


def test_build_tree_observed_line_exceeds_raise_limit():
    sizing = PotFractionSizing((1,), (1,), max_raise_count=0, observed_line=(0, 37, 120))
    assert list_actions(sizing, []) == ["check", "bet 100"]
    assert list_actions(sizing, ["check"]) == ["check", "bet 37", "bet 100"]
    assert list_actions(sizing, ["check", "bet 37"]) == ["fold", "call 37", "raise 120"]
    assert list_actions(sizing, ["check", "bet 100"]) == ["fold", "call 100"]


@pytest.mark.parametrize("seed", range(10))
def test_build_tree_random_sizing_conserves_chips(seed):
    rng = random.Random(seed)
    pot, stack = rng.randint(20, 100), rng.randint(1, 200)
    sizing = PotFractionSizing((rng.uniform(0.3, 1), rng.uniform(1, 2)), (rng.uniform(0.5, 2),))
    for street_index, rounds in enumerate(build_tree(pot, stack, 3, sizing)):
        for node in (node for nodes in rounds for node in nodes):
            state = node.state
            assert state.pot == pot + sum(state.line)
            assert state.pot + 2 * state.stack - state.to_call == pot + 2 * stack
            assert 0 <= state.to_call <= state.stack
            assert node.kind is not NodeKind.SHOWDOWN or street_index == 2


def test_build_tree_endless_raises_are_refused():
    with pytest.raises(SolverError, match="200 actions in one line: use fewer or larger"):
        build_tree(100, 10**6, 1, PotFractionSizing((0.01,), (1e-9,)))
