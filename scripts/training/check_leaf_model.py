"""Measure the exploitability of the depth-limited turn strategy of `balanced`, heads-up.

Usage: python scripts/training/check_leaf_model.py [--count N] [--seed N]

One player's turn strategy is locked, and the solver solves the rest of the game, river included.
The loss is that player's value in the unlocked game minus its value in the locked one.
"""

import argparse
import random

import numpy as np
from leaf_model import HEADS_UP_LINES, draw_spot, solve_spot

from pokerbot.poker import Street
from pokerbot.solver import PotFractionSizing, Solver
from pokerbot.strategy.balanced.history import get_effective_stack
from pokerbot.strategy.balanced.leaf_model import LEAF_MODELS
from pokerbot.strategy.balanced.round_solver import solve_game

ITERATION_COUNT = 100
EQUITY_ONLY = LEAF_MODELS[Street.RIVER]
RIVER_SIZING = PotFractionSizing(raise_sizes=(0.8,), max_raise_count=1)


def compute_mean_loss(spot, ranges, solution):
    """Return the mean of the two players' losses, in pots."""
    tree, lines, raises, locks = solution.tree, {0: ()}, {}, ({}, {})
    for node, children in enumerate(tree.children):
        lines |= {child: (*lines[node], tree.amounts[child] or 0) for child in children}
        if children:
            amounts, to_call = tree.get_amounts(node), tree.states[node].to_call
            raises[lines[node]] = [amount for amount in amounts if (amount or 0) > to_call]
            strategy = solution.workspace.played_strategy[children]
            strategy = strategy[:, solution.classes.class_indices]
            locks[solution.game.actors[node]][lines[node]] = strategy, 1.0

    weights, values = [ranges[seat] for seat in tree.states[0].active_seats], []
    for player_locks in locks:
        solver = Solver(
            spot.board,
            *weights,
            pot=spot.pot,
            stack=get_effective_stack(tree.states[0]),
            sizing=lambda state: RIVER_SIZING(state) if state.street_index else raises[state.line],
            locks=player_locks,
        )
        solver.run_iterations(ITERATION_COUNT)
        values.append(np.nansum(solver.get_node(()).values[0] * weights[0]) / weights[0].sum())
    return (values[1] - values[0]) / (2 * spot.pot)  # the value of the unlocked game cancels


def check_leaf_model():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=24, help="number of spots")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, losses = random.Random(arguments.seed), []
    for _ in range(arguments.count):
        spot = draw_spot(rng, Street.TURN, HEADS_UP_LINES)
        ranges, solution = solve_spot(spot)
        game = solution.game._replace(leaf_model=EQUITY_ONLY)
        solutions = solution, solve_game(solution.tree, game, solution.classes)
        losses.append([compute_mean_loss(spot, ranges, variant) for variant in solutions])
    print("loss: {:.1%} of the pot; with equity alone: {:.1%}".format(*np.mean(losses, axis=0)))


if __name__ == "__main__":
    check_leaf_model()
