"""The game tree of one betting round, for any number of players.

The tree contains the line that was played, with its exact amounts, and the candidate sizes of
`sizing` elsewhere. With three or more players it is pruned by forcing some players' actions.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from pokerbot.poker import HERO, Betting, Street
from pokerbot.strategy.balanced.history import Amount, Step, apply_amount, get_effective_stack
from pokerbot.strategy.balanced.player_model import PlayerModel, is_overbet
from pokerbot.strategy.balanced.sizing import get_raise_amounts


class Pruning(NamedTuple):
    """Limits on the actions that follow a deviation from the played line.

    From the second raise on, players who did not match the previous bet have no choice either.
    """

    max_call_count: int
    """After this many calls of one bet, the remaining players have no choice."""
    max_invested_call_count: int
    """The same for players who matched the previous bet."""
    max_raise_count: int


TABLE_PRUNING = Pruning(1, 2, 4)
_PRUNING_LEVELS = (
    Pruning(2, 3, 3),
    Pruning(1, 2, 3),
    Pruning(1, 2, 2),
    Pruning(1, 1, 2),
    Pruning(1, 1, 1),
)
"""From the largest tree to the smallest."""
_FIRST_PRUNING_LEVELS = {2: 0, 3: 0, 4: 0, 5: 1, 6: 1, 7: 2}
"""By player count, the first level that may fit in `_MAX_NODE_COUNT`; otherwise 3."""
_MAX_NODE_COUNT = 550
_MIN_FORCED_CALL_PROBABILITY = 0.25
_MAX_HEADS_UP_RAISE_COUNTS = {True: 5, False: 3}
"""By whether the round is before the flop."""


@dataclass
class Tree:
    """Nodes as parallel lists. The children of a node are contiguous, and follow their parent."""

    states: list[Betting] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    """The action that leads to each node."""
    children: list[range] = field(default_factory=list)
    line_nodes: list[int] = field(default_factory=list)
    """The node of each played step, then the node that the last one leads to."""

    def add_node(self, state: Betting, amount: Amount) -> None:
        self.states.append(state)
        self.amounts.append(amount)
        self.children.append(range(0))

    def get_amounts(self, node: int) -> list[Amount]:
        """Return the actions at `node`: any fold, the check or call, then ascending raises."""
        return [self.amounts[child] for child in self.children[node]]


class _Branch(NamedTuple):
    """The pruning state of a node that is not on the played line."""

    pruning: Pruning
    raise_count: int = 0
    call_count: int = 0
    previous_bet: int = 0
    """The bet before the last raise."""
    exempt_seats: tuple[int, ...] = (HERO,)
    """The seats that always have a choice."""


def build_tree(
    steps: Sequence[Step],
    decision_state: Betting | None,
    models: Mapping[int, PlayerModel],
    *,
    extra_amount: int | None = None,
    pruning: Pruning | None = None,
) -> Tree:
    """Build the tree from the first of `steps`, or from `decision_state` if there is no step.

    Args:
        steps: Consecutive steps of one round.
        decision_state: The state after `steps`, or None if they end the round.
        models: By seat. A player who tends to overbet always has the option of an all-in.
        extra_amount: A raise to add to the candidates in `decision_state`.
        pruning: Fixed limits. By default, the mildest ones that bound the node count are used.
    """
    root = steps[0].state if steps else decision_state
    assert root is not None
    levels = _PRUNING_LEVELS[_FIRST_PRUNING_LEVELS.get(len(root.active_seats), 3) :]
    if pruning is None:
        for level in levels[:-1]:
            with suppress(_NodeLimitError):
                builder = _TreeBuilder(root, models, _MAX_NODE_COUNT)
                return builder.build(steps, decision_state, extra_amount, level)
    builder = _TreeBuilder(root, models, math.inf)
    return builder.build(steps, decision_state, extra_amount, pruning or levels[-1])


class _NodeLimitError(Exception):
    pass


class _TreeBuilder:
    def __init__(
        self, root: Betting, models: Mapping[int, PlayerModel], max_node_count: float
    ) -> None:
        self._root, self._models, self._max_node_count = root, models, max_node_count
        self._is_heads_up = len(root.active_seats) == 2
        self._tree = Tree()
        self._tree.add_node(root, None)

    def build(
        self,
        steps: Sequence[Step],
        decision_state: Betting | None,
        extra_amount: int | None,
        pruning: Pruning,
    ) -> Tree:
        tree, node = self._tree, 0
        for state, amount in steps:
            tree.line_nodes.append(node)
            amounts = self._get_amounts(state, is_detailed=self._is_heads_up, played_amount=amount)
            if amount not in amounts:  # a fold where a check was free
                amounts.insert(0, amount)
            branch = _Branch(pruning._replace(max_call_count=1))
            node = self._expand_line_node(node, amounts, branch, amounts.index(amount))
        tree.line_nodes.append(node)
        if decision_state is not None:
            tree.states[node] = decision_state
            is_detailed = len(decision_state.active_seats) <= 4
            amounts = self._get_amounts(decision_state, is_detailed=is_detailed)
            if extra_amount is not None and extra_amount not in amounts:
                amounts = sorted([*amounts, extra_amount], key=lambda x: -1 if x is None else x)
            self._expand_line_node(node, amounts, _Branch(pruning), None)
        return tree

    def _get_amounts(
        self, state: Betting, *, is_detailed: bool, played_amount: Amount = None
    ) -> list[Amount]:
        """Return the actions in `state`, with a played raise instead of the nearest candidate."""
        raises = get_raise_amounts(state, is_detailed=is_detailed)
        all_in = max(get_effective_stack(state), state.min_raise or 0) if raises else 0
        if raises and raises[-1] < all_in:
            model = self._models[state.seats_to_act[0]]
            if model.is_adapted and model.prefers_overbets(state):
                raises.append(all_in)
        if played_amount is not None and played_amount > state.to_call:
            if played_amount >= all_in:
                raises = [amount for amount in raises if amount < all_in]
            elif not is_overbet(state, played_amount) and raises[0] < all_in:
                sizes = (amount for amount in raises if amount < all_in)
                raises.remove(min(sizes, key=lambda amount: abs(amount - played_amount)))
            raises = sorted({*raises, played_amount})
        return [*_get_passive_amounts(state), *raises]

    def _expand_line_node(
        self, node: int, amounts: list[Amount], branch: _Branch, played_index: int | None
    ) -> int:
        """Expand every action but the played one, and return the child of the played one."""
        state = self._tree.states[node]
        children = self._add_children(node, amounts)
        aggressors = [seat for seat in state.active_seats if state.bets[seat] == state.current_bet]
        if state.current_bet and len(aggressors) == 1:
            branch = branch._replace(exempt_seats=(HERO, *aggressors))
        branch = branch._replace(previous_bet=state.current_bet - state.min_raise_increment)
        for index, child in enumerate(children):
            is_root_fold = node == 0 and amounts[index] is None  # no later action affects it
            if index != played_index and not is_root_fold:
                child_branch = _advance_branch(branch, state, amounts[index])
                self._expand_node(child, child_branch._replace(call_count=0))
        return children[played_index or 0]

    def _add_children(self, node: int, amounts: list[Amount]) -> range:
        tree = self._tree
        if len(tree.states) > self._max_node_count:
            raise _NodeLimitError
        children = tree.children[node] = range(len(tree.states), len(tree.states) + len(amounts))
        for amount in amounts:
            tree.add_node(apply_amount(tree.states[node], amount), amount)
        return children

    def _expand_node(self, node: int, branch: _Branch) -> None:
        state = self._tree.states[node] = self._force_pruned_actions(
            self._tree.states[node], branch
        )
        if not self._is_decision(state):
            return
        if self._can_raise(state, branch):
            amounts = self._get_amounts(state, is_detailed=self._is_heads_up)
        else:
            amounts = _get_passive_amounts(state)
        for child, amount in zip(self._add_children(node, amounts), amounts, strict=True):
            self._expand_node(child, _advance_branch(branch, state, amount))

    def _force_pruned_actions(self, state: Betting, branch: _Branch) -> Betting:
        """Make pruned players fold or call, so that about as many call as their models predict."""
        expected_call_count = 0.0
        while self._is_decision(state) and self._is_pruned(state, branch):
            model = self._models[state.seats_to_act[0]]
            probability = model.predict_actions(state, [None, state.to_call]).frequencies[1]
            if probability >= _MIN_FORCED_CALL_PROBABILITY:
                expected_call_count += probability
            is_call = expected_call_count > 0.5
            expected_call_count -= is_call
            state = state.add_chips(state.to_call) if is_call else state.fold()
        return state

    def _is_decision(self, state: Betting) -> bool:
        return state.actor is not None and state.street is self._root.street

    def _can_raise(self, state: Betting, branch: _Branch) -> bool:
        if not self._is_heads_up:
            actor = state.seats_to_act[0]
            forced_bet = state.big_blind if state.street is Street.PREFLOP else 0
            is_cold = actor not in branch.exempt_seats and state.bets[actor] < branch.previous_bet
            if branch.raise_count and is_cold and branch.previous_bet > forced_bet:
                return False
            if branch.raise_count > 1 and branch.call_count:
                return False
            return branch.raise_count < branch.pruning.max_raise_count
        move_count = len(state.moves) - len(self._root.moves)
        starts_passively = state.moves[len(self._root.moves)].chips <= self._root.to_call
        max_raise_count = _MAX_HEADS_UP_RAISE_COUNTS[state.street is Street.PREFLOP]
        return move_count - starts_passively < max_raise_count

    def _is_pruned(self, state: Betting, branch: _Branch) -> bool:
        actor = state.seats_to_act[0]
        if len(state.active_seats) == 2 or not state.to_call or actor in branch.exempt_seats:
            return False
        if state.bets[actor] >= branch.previous_bet > 0:
            return branch.call_count >= branch.pruning.max_invested_call_count
        return branch.raise_count > 1 or branch.call_count >= branch.pruning.max_call_count


def _get_passive_amounts(state: Betting) -> list[Amount]:
    return [None, state.to_call] if state.to_call else [0]


def _advance_branch(branch: _Branch, state: Betting, amount: Amount) -> _Branch:
    """Return the pruning state after the actor in `state` folds or adds `amount`."""
    if not amount:
        return branch
    if amount <= state.to_call:
        return branch._replace(call_count=branch.call_count + 1)
    exempt_seats = (HERO, *branch.exempt_seats[1:][-1:], state.seats_to_act[0])
    return _Branch(branch.pruning, branch.raise_count + 1, 0, state.current_bet, exempt_seats)
