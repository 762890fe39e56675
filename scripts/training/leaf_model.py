"""Fit the leaf model of `balanced` on one street to solves of the next street.

Usage: python scripts/training/leaf_model.py flop|turn [--count N] [--seed N]

Each sample is a solved betting round. Its likely leaves are solved again for every next card. The
fit minimizes the error of each action's value relative to the other actions at its node. The
samples depend on the current parameters, so repeat the fit until it no longer lowers the error,
the turn first. The output is a row for `LEAF_MODELS`, with its error on held-out samples.
"""

import argparse
import random
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from pokerbot.equity.evaluator import MAX_PLAYER_COUNT
from pokerbot.poker import DECK, Betting, Spot, Street
from pokerbot.strategy.balanced import cfr
from pokerbot.strategy.balanced.hand_classes import build_postflop_classes, get_unblocked_mask
from pokerbot.strategy.balanced.history import apply_amount, get_pot, reconstruct_history
from pokerbot.strategy.balanced.player_model import DEFAULT_MODEL
from pokerbot.strategy.balanced.range_tracking import prepare_round, split_rounds
from pokerbot.strategy.balanced.round_solver import RoundSolution, build_game, solve_game
from pokerbot.strategy.balanced.sizing import get_raise_amounts
from pokerbot.strategy.balanced.tree import build_tree
from pokerbot.util.progress import show_progress

HEADS_UP_LINES = ("ffrffc", "rffffc", "frfcff", "ffffrc", "ffffcc", "fffrrfc", "ffrrffc")
MULTIWAY_LINES = ("ffrcfc", "rfffcc", "frccff", "ffcfcc", "rcfffc", "frccfc", "fcfccc")
"""Six-handed actions before the flop: fold, call and raise."""
MODELS = frozendict.fromkeys(range(MAX_PLAYER_COUNT), DEFAULT_MODEL)
STACKS = (600, 1000, 2000, 4000)
MIN_LEAF_PROBABILITY = 0.002
NEXT_STREET_ITERATION_COUNT = 40
FITTED_FIELDS = (
    "future_scale",
    "half_stack_ratio",
    "pot_growth_exponent",
    "position_bonus",
    "initiative_bonus",
    "correlation",
)


class Sample(NamedTuple):
    solution: RoundSolution
    targets: np.ndarray
    """The values with solved leaves, shape (players, nodes, classes)."""


def draw_spot(rng, street, lines):
    """Return the first decision on `street`. On the turn, the flop was checked or called."""
    state = Betting.start(dict.fromkeys(range(6), rng.choice(STACKS)), 0, 10)
    for code in rng.choice(lines):
        amount = get_raise_amounts(state)[0] if code == "r" else state.to_call
        state = apply_amount(state, None if code == "f" else amount)
    has_bet = rng.random() < 0.5
    while state.street is not street:
        is_bettor = has_bet and not state.current_bet and len(state.seats_to_act) == 1
        state = state.add_chips(get_raise_amounts(state)[0] if is_bettor else state.to_call)
    cards = tuple(rng.sample(DECK, 2 + street.card_count))
    return Spot.from_betting(state, cards[:2], cards[2:], equity=0.5, seed=0)


def compute_values(game, workspace, is_final=False):
    """Return the values of all players, shape (players, nodes, classes)."""
    values = []
    for player in range(len(game.ranges)):
        cfr.compute_values(game, workspace, player, is_final)
        values.append(workspace.values[: len(game.actors)].copy())
    return np.array(values)


def get_reach(solution):
    """Return each player's class weights at each node, shape (players, nodes, classes)."""
    workspace = solution.workspace
    return workspace.reach[workspace.reach_rows.T] * solution.game.ranges[:, None]


def solve_leaf(state, board, ranges):
    """Return each player's value by hand, averaged over solves for every next card."""
    tree, totals, counts = build_tree((), state, MODELS), 0, 1e-9
    for card in set(range(len(DECK))) - set(board):
        next_board = (*board, card)
        mask = get_unblocked_mask(next_board)
        weights = [ranges[seat] * mask / (ranges[seat] @ mask) for seat in state.active_seats]
        unused_hole = tuple(sorted(set(range(7)) - set(next_board))[:2])
        classes = build_postflop_classes(
            unused_hole, next_board, weights[0], np.mean(weights[1:], 0)
        )
        game = build_game(
            tree, classes, dict(zip(state.active_seats, weights, strict=True)), MODELS
        )
        workspace = solve_game(tree, game, classes, NEXT_STREET_ITERATION_COUNT).workspace
        totals += compute_values(game, workspace, True)[:, 0, classes.class_indices] * mask
        counts += mask
    return totals / counts


def solve_spot(spot):
    """Return the ranges by seat at the start of a street, and the solution of that street."""
    history = reconstruct_history(spot)
    ranges, classes = prepare_round(split_rounds(spot, history, MODELS).start)
    tree = build_tree((), history.state, MODELS)
    return ranges, solve_game(tree, build_game(tree, classes, ranges, MODELS), classes)


def build_sample(spot):
    ranges, solution = solve_spot(spot)
    tree, game, classes = solution.tree, solution.game, solution.classes
    seats, board = tree.states[0].active_seats, tuple(map(DECK.index, spot.board))
    workspace, masses = solution.workspace, get_reach(solution).sum(axis=2)
    values = compute_values(game, workspace)
    errors = np.zeros_like(values)
    for node in reversed(range(len(tree.states))):
        state, actor = tree.states[node], game.actors[node]
        for child in tree.children[node]:
            changes = errors[:, child] * masses[actor, child] / masses[actor, node]
            changes[actor] = errors[actor, child] * workspace.played_strategy[child]
            errors[:, node] += changes
        if actor >= 0 or state.actor is None or masses[:, node].prod() < MIN_LEAF_PROBABILITY:
            continue
        reach = workspace.reach[workspace.reach_rows[node]][:, classes.class_indices] + 1e-4
        leaf_ranges = {seat: ranges[seat] * reach[player] for player, seat in enumerate(seats)}
        solved = solve_leaf(state, board, leaf_ranges)
        for seat, hand_values in zip(state.active_seats, solved, strict=True):
            totals, weights = (
                np.bincount(classes.class_indices, array, len(classes.strengths))
                for array in (ranges[seat] * hand_values, ranges[seat])
            )
            player = seats.index(seat)
            errors[player, node] = totals / (weights + 1e-30) - values[player, node]
    return Sample(solution, values + errors)


def compute_residuals(samples, leaf_model):
    """Return the weighted errors of the actions' relative values, in pots."""
    residuals = []
    for solution, targets in samples:
        game = solution.game._replace(leaf_model=leaf_model)
        errors, reach = compute_values(game, solution.workspace) - targets, get_reach(solution)
        masses = reach.sum(axis=2)
        for node in np.flatnonzero((game.actors >= 0) & (masses.prod(axis=0) > 0.01)):
            actor, children = game.actors[node], solution.tree.children[node]
            shares = masses[actor, children, None] / masses[actor, node]
            relative = errors[actor, children] - (shares * errors[actor, children]).sum(axis=0)
            weights = shares * reach[actor, node] * masses[:, node].prod() / masses[actor, node]
            residuals.append(
                (relative * np.sqrt(weights) / get_pot(solution.tree.states[0])).ravel()
            )
    return np.concat(residuals) / np.sqrt(len(samples))


def fit_model(samples):
    initial = samples[0].solution.game.leaf_model

    def build_model(parameters):
        return initial._replace(**dict(zip(FITTED_FIELDS, map(float, parameters), strict=True)))

    start = [getattr(initial, field) + 0.01 for field in FITTED_FIELDS]
    result = least_squares(
        lambda parameters: compute_residuals(samples, build_model(parameters)),
        start,
        bounds=([0, 0.01, 0, -1, -1, 0], [10, 10, 2, 1, 1, 1]),
        diff_step=0.01,
        ftol=1e-3,
    )
    return build_model(result.x.round(2))


def fit_leaf_model():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("street", type=Street, choices=[Street.FLOP, Street.TURN])
    parser.add_argument("--count", type=int, default=120, help="number of samples")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    samples = []
    with show_progress(description="samples") as report_progress:
        for index in range(arguments.count):
            report_progress(index, arguments.count)
            lines = MULTIWAY_LINES if index % 3 == 0 else HEADS_UP_LINES
            samples.append(build_sample(draw_spot(rng, arguments.street, lines)))
    split_index = 3 * len(samples) // 4
    fitted, current = fit_model(samples[:split_index]), samples[0].solution.game.leaf_model
    for name, model in ("current", current), ("fitted", fitted):
        error = np.linalg.norm(compute_residuals(samples[split_index:], model))
        print(f"{name}: error {error:.3f} pots with {model}")


if __name__ == "__main__":
    fit_leaf_model()
