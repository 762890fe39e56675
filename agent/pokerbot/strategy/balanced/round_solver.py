"""Solving a `Tree` for given ranges, and reading the result at its nodes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import float32

from pokerbot.equity.evaluator import Array
from pokerbot.poker import Action, Betting, Street
from pokerbot.poker.pots import sum_contributions
from pokerbot.strategy.balanced import cfr
from pokerbot.strategy.balanced.game import Game, Workspace, create_workspace
from pokerbot.strategy.balanced.hand_classes import HERO_CLASS, HandClasses
from pokerbot.strategy.balanced.history import get_effective_stack
from pokerbot.strategy.balanced.leaf_model import LEAF_MODELS
from pokerbot.strategy.balanced.model_strategy import fill_tree_model_strategy
from pokerbot.strategy.balanced.player_model import PlayerModel
from pokerbot.strategy.balanced.tree import Tree

_NODE_ITERATION_BUDGET = 8000
_MIN_ITERATION_COUNT, _MAX_ITERATION_COUNT = 40, 80
_COLD_CALL_COST = 0.1
"""A fraction of the call. It offsets the raises behind a limp or cold call that pruning removes."""


class ActionStatistics(NamedTuple):
    """The fields of `ActionValue`. Each array is indexed by action first."""

    frequencies: Array
    expected_chips: Array
    fold_probabilities: Array
    equities_when_called: Array

    def select_class(self, index: int) -> ActionStatistics:
        """Return one column of arrays of shape (actions, classes)."""
        return ActionStatistics(*(array[:, index].astype(float) for array in self))


@dataclass(frozen=True)
class RoundSolution:
    """The average strategy of a solve."""

    tree: Tree
    game: Game
    classes: HandClasses
    workspace: Workspace

    def get_likelihood(self, node: int, child: int) -> Array:
        """Return, by hand, the probability of the action from `node` to `child`."""
        return np.asarray(self.workspace.played_strategy[child][self.classes.class_indices])

    def compute_hero_statistics(self, node: int) -> ActionStatistics:
        """Return arrays of shape (actions,) for the hero's hand at `node`."""
        return self.compute_statistics(node).select_class(HERO_CLASS)

    def compute_statistics(self, node: int) -> ActionStatistics:
        """Return arrays of shape (actions, classes) for the actor at `node`."""
        player, children = self.game.actors[node], self.tree.children[node]
        values = np.empty_like(self.workspace.values)
        buffer = np.empty_like(self.workspace.buffer)
        workspace = self.workspace._replace(values=values, buffer=buffer)
        cfr.compute_values(self.game, workspace, player, True)
        fold_probabilities, equities = zip(*map(self._compute_responses, children), strict=True)
        return ActionStatistics(
            self.workspace.strategy[children],
            values[children] + self.game.contributions[node, player],
            np.array(fold_probabilities),
            np.array(equities),
        )

    def _compute_responses(self, node: int) -> tuple[Array, Array]:
        """Return the probability that all fold from `node` on, and the equity if one does not."""
        game, work, tree = self.game, self.workspace, self.tree
        class_count = game.ranges.shape[1]
        fold_probability = np.ones(class_count)
        weighted_equity, total_weight = np.zeros(class_count), np.full(class_count, 1e-30)
        while (children := tree.children[node]) and tree.amounts[children[0]] is None:
            actor = game.actors[node]
            row = work.reach_rows[node, actor]
            continuing = game.ranges[actor] * work.reach[children[1:]].sum(axis=0)
            masses, wins, _ = np.split(np.einsum("j,ji", continuing, game.payoffs), 3)
            weighted_equity += fold_probability * wins / work.masses[row]
            total_weight += fold_probability * masses / work.masses[row]
            node = children[0]
            fold_probability *= work.masses[node] / work.masses[row]
        is_uncontested = game.is_active[node].sum() == 1
        return fold_probability * is_uncontested, weighted_equity / total_weight


def solve_game(
    tree: Tree, game: Game, classes: HandClasses, iteration_count: int | None = None
) -> RoundSolution:
    """Solve `game`. By default, a larger tree gets fewer iterations."""
    if iteration_count is None:
        iteration_count = _NODE_ITERATION_BUDGET // len(tree.states)
        iteration_count = min(_MAX_ITERATION_COUNT, max(_MIN_ITERATION_COUNT, iteration_count))
    workspace = create_workspace(game)
    cfr.run_iterations(game, workspace, iteration_count)
    return RoundSolution(tree, game, classes, workspace)


def build_game(
    tree: Tree, classes: HandClasses, ranges: Mapping[int, Array], models: Mapping[int, PlayerModel]
) -> Game:
    """Convert `tree` to arrays. `ranges`, of shape (1326,), and `models` are by seat."""
    root, node_count = tree.states[0], len(tree.states)
    seats = root.active_seats
    actors = np.full(node_count, -1, np.int32)
    model_weights, action_costs = np.zeros((2, node_count), float32)
    frequencies, widths = np.zeros(node_count), np.zeros(node_count)
    for node, children in enumerate(tree.children):
        if children:
            state = tree.states[node]
            seat = state.seats_to_act[0]
            prediction = models[seat].predict_actions(state, tree.get_amounts(node))
            actors[node], model_weights[node] = seats.index(seat), prediction.weight
            frequencies[children.start : children.stop] = prediction.frequencies
            widths[children.start : children.stop] = prediction.widths
            if _is_cold_call_possible(state):
                action_costs[children[1]] = _COLD_CALL_COST * state.to_call
    child_bounds = np.array([(nodes.start, nodes.stop) for nodes in tree.children], np.int32)
    class_ranges = np.array([classes.sum_weights(ranges[seat]) for seat in seats])
    model_strategy = np.zeros((node_count, len(classes.strengths)), float32)
    fill_tree_model_strategy(
        actors, child_bounds, class_ranges, classes.order, frequencies, widths, model_strategy
    )

    contributions = sum_contributions(root.moves)
    starting_stacks = np.array([contributions[seat] + root.stacks[seat] for seat in seats])
    stacks = np.array([[state.stacks[seat] for seat in seats] for state in tree.states])
    return Game(
        actors=actors,
        child_bounds=child_bounds,
        aggressors=np.array([_find_aggressor(state, root) for state in tree.states], np.int32),
        is_active=np.array([[seat in s.active_seats for seat in seats] for s in tree.states]),
        contributions=(starting_stacks - stacks).astype(float32),
        stacks=stacks.astype(float32),
        action_costs=action_costs,
        dead_money=float(contributions.total() - sum(contributions[seat] for seat in seats)),
        ranges=class_ranges,
        payoffs=classes.payoffs,
        leaf_model=LEAF_MODELS[root.street],
        model_weights=model_weights,
        model_strategy=model_strategy,
    )


def _is_cold_call_possible(state: Betting) -> bool:
    """Return whether a call would be the actor's first chips in the hand, short of an all-in."""
    actor = state.seats_to_act[0]
    return (
        state.street is Street.PREFLOP
        and state.bets[actor] == 0
        and 0 < state.to_call < get_effective_stack(state)
    )


def _find_aggressor(state: Betting, root: Betting) -> int:
    """Return the player index of the last raiser on the street of `root`, or -1."""
    for move in reversed(state.moves):
        if move.street is not root.street:
            break
        if move.action in (Action.BET, Action.RAISE) and move.seat in root.active_seats:
            return root.active_seats.index(move.seat)
    return -1
