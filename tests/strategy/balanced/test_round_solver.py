import numpy as np
import pytest

from pokerbot.equity import parse_range
from pokerbot.poker import DECK, parse_cards
from pokerbot.strategy.balanced.hand_classes import build_postflop_classes, get_unblocked_mask
from pokerbot.strategy.balanced.player_model import DEFAULT_MODEL, PlayerModel
from pokerbot.strategy.balanced.river import RiverSolution
from pokerbot.strategy.balanced.round_solver import build_game, solve_game
from pokerbot.strategy.balanced.tree import Tree, build_tree
from support.betting_lines import CALL, play_line

BOARD = tuple(map(DECK.index, parse_cards("Kh 9d 4c 7s 2h")))


def prepare_river(hole, hero_range, opponent_range):
    hole = tuple(map(DECK.index, parse_cards(hole)))
    weights = [
        parse_range(text) * get_unblocked_mask(BOARD) for text in (hero_range, opponent_range)
    ]
    ranges = {seat: array / array.sum() for seat, array in enumerate(weights)}
    return hole, ranges, build_postflop_classes(hole, BOARD, *ranges.values())


def test_solve_game_polarized_range_matches_closed_form():
    """For a pot-size bet, the bluffs are half the value bets and the opponent calls half."""
    _, ranges, classes = prepare_river("Ac Ad", "AA, 33:1, 55:1", "QQ")
    root = play_line(CALL, 40, *[CALL] * 5, stacks=(180, 180), small_blind_seat=1)
    tree, bet = Tree(), root.add_chips(120)
    for state, amount in (root, None), (root.add_chips(0).add_chips(0), 0), (bet, 120):
        tree.add_node(state, amount)
    tree.add_node(bet.fold(), None)
    tree.add_node(bet.add_chips(120), 120)
    tree.children[0], tree.children[2] = range(1, 3), range(3, 5)
    models = dict.fromkeys(ranges, PlayerModel(weights=(0.0,) * len(DEFAULT_MODEL.weights)))

    solution = solve_game(tree, build_game(tree, classes, ranges, models), classes, 500)

    assert ranges[0] @ solution.get_likelihood(0, 2) == pytest.approx(1.5 / 3, abs=0.02)
    assert ranges[1] @ solution.get_likelihood(2, 4) == pytest.approx(0.5, abs=0.02)
    assert solution.compute_hero_statistics(0).expected_chips[1] == pytest.approx(180, abs=3)


@pytest.mark.parametrize("hole", ["Kc Qd", "9c 8c", "Ac Jd"])
def test_solve_game_river_value_is_close_to_solver_without_abstraction(hole):
    hole, ranges, classes = prepare_river(hole, "40%", "50%")
    models = dict.fromkeys(ranges, DEFAULT_MODEL)
    tree = build_tree((), play_line(40, *[CALL] * 5, small_blind_seat=1), models)
    game = build_game(tree, classes, ranges, models)
    solutions = (
        solve_game(tree, game, classes),
        RiverSolution(tree, game, classes, ranges, hole, BOARD),
    )
    abstract, exact = (np.max(s.compute_hero_statistics(0).expected_chips) for s in solutions)
    assert abstract == pytest.approx(exact, abs=6)  # the pot is 100
