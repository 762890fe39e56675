"""Bayesian tracking of every player's range through a hand.

Each betting round is solved from the ranges that the previous one left, and each action
multiplies its actor's range by the probability of that action. The caches hold pure functions of
their keys, so a result does not depend on earlier calls.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.ranges import CELL_INDICES
from pokerbot.poker import DECK, HERO, Betting, Move, Spot
from pokerbot.strategy.balanced import preflop
from pokerbot.strategy.balanced.game import Game
from pokerbot.strategy.balanced.hand_classes import (
    HandClasses,
    build_postflop_classes,
    get_unblocked_mask,
)
from pokerbot.strategy.balanced.history import History, Step
from pokerbot.strategy.balanced.model_strategy import fill_model_strategy
from pokerbot.strategy.balanced.player_model import (
    Models,
    PlayerModel,
    is_overbet,
)
from pokerbot.strategy.balanced.river import RiverSolution, is_solver_river
from pokerbot.strategy.balanced.round_solver import RoundSolution, build_game, solve_game
from pokerbot.strategy.balanced.sizing import get_raise_amounts
from pokerbot.strategy.balanced.tree import Tree, build_tree

type Ranges = dict[int, Array]
"""By seat, the probability that each of the 1,326 hands takes the actions so far, in any scale."""

_MAX_SOLVED_STEP_COUNTS = {2: 6, 3: 3, 4: 2, 5: 1}
"""By player count, the most steps other than folds that a tree contains; otherwise 0."""
_RANGE_MIXTURE = (0.75, 0.18, 0.07)
"""The parts of a range that passes to the next street: solved, modeled, and without the action.

A solved strategy is nearly pure, so alone it would exclude hands that real players hold.
"""
_MIN_RANGE_WEIGHT = 1e-7


@dataclass(frozen=True)
class RoundStart:
    """Everything that determines the ranges at the start of a betting round."""

    hole: tuple[int, ...]
    board: tuple[int, ...]
    models: Models
    seats: tuple[int, ...]
    previous: Round | None


@dataclass(frozen=True)
class Round:
    """The steps of one betting round so far."""

    start: RoundStart
    steps: tuple[Step, ...] = field(compare=False)
    key: tuple[object, ...]
    """The hashable equivalent of `steps`."""


class SolvedRound(NamedTuple):
    ranges: Ranges
    """The ranges after the round's steps."""
    tree: Tree
    solution: RoundSolution | RiverSolution


def split_rounds(spot: Spot, history: History, models: Models) -> Round:
    """Return the current round, linked to the earlier ones."""
    hole, board = tuple(map(DECK.index, spot.hole)), tuple(map(DECK.index, spot.board))
    steps_by_street = {
        street: tuple(steps) for street, steps in groupby(history.steps, lambda s: s.state.street)
    }
    steps_by_street.setdefault(spot.street, ())
    current = None
    for street, steps in steps_by_street.items():
        state = steps[0].state if steps else history.state
        start = RoundStart(hole, board[: street.card_count], models, state.active_seats, current)
        current = Round(start, steps, (_get_state_key(state), *(step.amount for step in steps)))
    assert current is not None
    return current


def _get_state_key(state: Betting) -> tuple[object, ...]:
    return (
        tuple(state.stacks.items()),
        tuple(state.bets.items()),
        tuple(map(_get_move_key, state.moves)),
        state.seats_to_act,
        state.big_blind,
        state.current_bet,
        state.min_raise_increment,
        state.is_raising_closed,
    )


def _get_move_key(move: Move) -> tuple[int, int]:
    return move.seat, move.chips


@lru_cache(maxsize=8)
def prepare_round(start: RoundStart) -> tuple[Ranges, HandClasses]:
    """Return the ranges at the start of a round, and its card abstraction."""
    is_possible = get_unblocked_mask(start.board)
    ranges = dict.fromkeys(start.seats, is_possible.astype(float))
    if start.previous is not None:
        previous_ranges = _compute_final_ranges(start.previous)
        ranges = {seat: _rescale_range(previous_ranges[seat], is_possible) for seat in start.seats}
    if not start.board:
        return ranges, preflop.build_preflop_classes(preflop.get_cell(start.hole))
    normalized = {seat: weights / weights.sum() for seat, weights in ranges.items()}
    hero_range = normalized.pop(HERO)
    opponent_range = sum(normalized.values(), np.zeros(1)) / len(normalized)
    return ranges, build_postflop_classes(start.hole, start.board, hero_range, opponent_range)


def _rescale_range(weights: Array, is_possible: Array) -> Array:
    weights = weights * is_possible
    return np.asarray(np.maximum(weights / weights.max(), _MIN_RANGE_WEIGHT) * is_possible)


@lru_cache(maxsize=8)
def _compute_final_ranges(finished_round: Round) -> Ranges:
    return solve_steps(finished_round, None).ranges


def solve_steps(
    current: Round,
    decision_state: Betting | None,
    *,
    is_history_complete: bool = True,
    extra_amount: int | None = None,
) -> SolvedRound:
    """Solve a round along its steps; see `build_tree` for `decision_state` and `extra_amount`."""
    initial_ranges, classes = prepare_round(current.start)
    ranges, models, steps = dict(initial_ranges), current.start.models, current.steps
    root_index = _choose_root_index(steps, decision_state) if is_history_complete else len(steps)
    for step in steps[:root_index]:
        if step.amount is not None:
            seat = step.state.seats_to_act[0]
            likelihood = _estimate_likelihood(step, models[seat], classes, ranges[seat])
            ranges[seat] = _rescale_range(ranges[seat] * likelihood, initial_ranges[seat] > 0)

    tree = build_tree(steps[root_index:], decision_state, models, extra_amount=extra_amount)
    key = (
        tuple((_get_state_key(state), amount) for state, amount in steps[:root_index]),
        _get_state_key(tree.states[0]),
        *tree.amounts,
        *map(len, tree.children),
    )
    game, solution = _solve_problem(_Problem(current.start, key, tree, dict(ranges)))
    for step, (node, child) in zip(steps[root_index:], pairwise(tree.line_nodes), strict=True):
        seat = step.state.seats_to_act[0]
        weights = ranges[seat] * solution.get_likelihood(node, child)
        if decision_state is None:
            modeled = ranges[seat] * game.model_strategy[child][classes.class_indices]
            parts = np.array([weights, modeled, ranges[seat]])
            weights = np.average(parts / parts.sum(axis=1, keepdims=True), 0, _RANGE_MIXTURE)
        ranges[seat] = _rescale_range(weights, initial_ranges[seat] > 0)
    return SolvedRound(ranges, tree, solution)


@dataclass(frozen=True)
class _Problem:
    """A tree and the ranges at its root, which `start` and `key` determine."""

    start: RoundStart
    key: tuple[object, ...]
    tree: Tree = field(compare=False)
    ranges: Ranges = field(compare=False)


@lru_cache(maxsize=8)
def _solve_problem(problem: _Problem) -> tuple[Game, RoundSolution | RiverSolution]:
    start, tree, ranges = problem.start, problem.tree, problem.ranges
    classes = prepare_round(start)[1]
    game = build_game(tree, classes, ranges, start.models)
    if is_solver_river(tree):
        return game, RiverSolution(tree, game, classes, ranges, start.hole, start.board)
    return game, solve_game(tree, game, classes)


def _choose_root_index(steps: Sequence[Step], decision_state: Betting | None) -> int:
    """Return the index of the first step in the tree, which bounds the size of the tree."""
    last_index = len(steps) - (decision_state is None)
    for index, (state, amount) in enumerate(steps[:last_index]):
        step_count = sum(step.amount is not None for step in steps[index:])
        max_step_count = _MAX_SOLVED_STEP_COUNTS.get(len(state.active_seats), 0)
        is_solvable = step_count <= max_step_count and not preflop.has_opening_table(state)
        if amount is not None and is_solvable:
            return index
    return last_index


def _estimate_likelihood(
    step: Step, model: PlayerModel, classes: HandClasses, hand_range: Array
) -> Array:
    """Return, by hand, the probability of a step that precedes the root of the tree."""
    state, amount = step
    assert amount is not None
    is_raise = amount > state.to_call
    raises = get_raise_amounts(state, is_detailed=False)[:1]
    if is_raise:
        raises = sorted({*raises, amount}) if is_overbet(state, amount) else [amount]
    amounts = [None] * bool(state.to_call) + [state.to_call, *raises]
    prediction = model.predict_actions(state, amounts)
    strategy = np.empty((len(amounts), len(classes.strengths)), np.float32)
    fill_model_strategy(
        classes.sum_weights(hand_range),
        classes.order,
        np.array(prediction.frequencies),
        np.array(prediction.widths),
        strategy,
    )
    likelihood: Array = strategy[amounts.index(amount)][classes.class_indices]
    if not preflop.has_opening_table(state) or is_overbet(state, amount):
        return likelihood
    frequencies = preflop.look_up_opening(state)[1].frequencies
    solved = frequencies[preflop.RAISE :].sum(axis=0) if is_raise else frequencies[preflop.LIMP]
    return np.asarray(
        prediction.weight * likelihood + (1 - prediction.weight) * solved[CELL_INDICES]
    )
