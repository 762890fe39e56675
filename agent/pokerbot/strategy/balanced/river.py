"""The river between two players, solved by `pokerbot.solver` without card abstraction."""

from collections.abc import Mapping

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.ranges import COMBO_INDICES
from pokerbot.poker import DECK, HERO, Street
from pokerbot.solver import Solver
from pokerbot.solver.solver import MAX_CHIPS, MAX_STACK_TO_POT_RATIO
from pokerbot.strategy.balanced.game import Game
from pokerbot.strategy.balanced.hand_classes import (
    HandClasses,
    evaluate_showdowns,
    get_unblocked_mask,
)
from pokerbot.strategy.balanced.history import get_effective_stack, get_pot
from pokerbot.strategy.balanced.round_solver import ActionStatistics, solve_game
from pokerbot.strategy.balanced.tree import Tree

_ITERATION_COUNT = 50


def is_solver_river(tree: Tree) -> bool:
    """Return whether `tree` is a whole heads-up river that `Solver` can represent."""
    root = tree.states[0]
    if root.street is not Street.RIVER or root.current_bet or len(root.active_seats) != 2:
        return False
    pot, stack = get_pot(root), get_effective_stack(root)
    return (
        root.seats_to_act == root.active_seats
        and 1 <= pot <= MAX_CHIPS
        and 1 <= stack <= min(MAX_CHIPS, MAX_STACK_TO_POT_RATIO * pot)
    )


class RiverSolution:
    """The counterpart of `RoundSolution` for a tree that satisfies `is_solver_river`.

    `game` supplies the players' models, which become the solver's node locks.
    """

    def __init__(
        self,
        tree: Tree,
        game: Game,
        classes: HandClasses,
        ranges: Mapping[int, Array],
        hole: tuple[int, ...],
        board: tuple[int, ...],
    ) -> None:
        self._tree, self._game, self._classes = tree, game, classes
        self._hole, self._board = hole, board
        root = tree.states[0]
        stack = get_effective_stack(root)
        self._lines: dict[int, tuple[int, ...]] = {0: ()}
        raises, locks = {}, {}
        for node, children in enumerate(tree.children):
            if not children:
                continue
            state, line = tree.states[node], self._lines[node]
            remaining = stack - state.bets[state.seats_to_act[0]]
            for child in children:
                self._lines[child] = (*line, min(remaining, tree.amounts[child] or 0))
            to_call = min(remaining, state.to_call)
            amounts = (self._lines[child][-1] for child in children)
            raises[line] = [amount for amount in amounts if amount > to_call]
            strategy = game.model_strategy[children][:, classes.class_indices]
            if state.actor == HERO:
                strategy[:, COMBO_INDICES[hole]] = 0  # the hero's hand never follows the model
            locks[line] = strategy, float(game.model_weights[node])
        self._solver = Solver(
            [DECK[card] for card in board],
            *(ranges[seat] for seat in root.active_seats),
            pot=get_pot(root),
            stack=stack,
            sizing=lambda state: raises[state.line],
            locks=locks,
        )
        self._solver.run_iterations(_ITERATION_COUNT)

    def get_likelihood(self, node: int, child: int) -> Array:
        """Return, by hand, the probability of the action from `node` to `child`."""
        learned = self._solver.get_node(self._lines[node]).strategy
        learned = learned[self._tree.children[node].index(child)]
        modeled = self._game.model_strategy[child][self._classes.class_indices]
        return np.asarray(learned + self._game.model_weights[node] * (modeled - learned))

    def compute_hero_statistics(self, node: int) -> ActionStatistics:
        """Return arrays of shape (actions,) for the hero's hand at `node`."""
        solved, hand = self._solver.get_node(self._lines[node]), COMBO_INDICES[self._hole]
        values = solved.action_values[:, hand]
        if np.isnan(values).any():  # the hero blocks nearly all of the opponent's range
            return solve_game(self._tree, self._game, self._classes).compute_hero_statistics(node)
        weights = solved.reach[1 - self._game.actors[node]] * get_unblocked_mask(self._hole)
        ranks = evaluate_showdowns(np.array([self._board]), weights.astype(np.float32)).ranks[0]
        shares = (np.sign(ranks.astype(int) - int(ranks[hand])) + 1) / 2
        fold_probabilities, equities = np.zeros((2, len(values)))
        for index, child in enumerate(self._tree.children[node]):
            if responses := self._tree.children[child]:
                folds = self.get_likelihood(child, responses[0])
                continuing = weights * np.maximum(1e-9, 1 - folds)
                fold_probabilities[index] = max(0, 1 - continuing.sum() / weights.sum())
                equities[index] = (continuing * shares).sum() / continuing.sum()
        return ActionStatistics(solved.strategy[:, hand], values, fold_probabilities, equities)
