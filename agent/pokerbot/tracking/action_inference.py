"""Inference on one segment of a hand: from the blinds or a decision to the next observed one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from pokerbot.poker import HERO, Action, Betting
from pokerbot.tracking.constraints import Constraint, PayoutConstraint
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.sequence_search import Node, SequenceSearch

type _Evidence = Literal["action", "continuity"] | int
"""Evidence that can be wrong: the claimed action, continuity, or a constraint by its index."""

_MAX_CONSTRAINT_COUNT = 300
_MAX_ROOT_COUNT = 10
"""One initial state for each position of the button. Two suffice to show an unknown blind."""


@dataclass(frozen=True)
class Solution:
    """The sequences that fit a segment's evidence."""

    search: SequenceSearch
    roots: list[Node]
    """The possible initial states, after `action` if that is set."""
    action: ExecutedAction | None
    """The claimed action, unless the other evidence refutes it."""
    is_continuous: bool
    """Whether the hero is known to have had no unobserved decision."""

    def infer_action(self) -> ExecutedAction:
        """Return the parts of the hero's first action on which all sequences agree."""
        if self.action:
            return self.action
        moves = [
            child.betting.moves[-1]
            for root in self.roots
            for child in self.search.iter_possible_children(root)
        ]
        # An all-in is reported apart from other bets, so `action` must distinguish them too.
        is_action_unique = len({(move.action, move.all_in) for move in moves}) == 1
        is_amount_unique = len({move.chips for move in moves}) == 1
        return ExecutedAction(
            moves[0].action if is_action_unique else None,
            moves[0].chips if is_amount_unique else None,
        )

    def find_common_prefix(self) -> Node:
        """Return the longest prefix that all sequences from the first root share."""
        node = self.roots[0]
        while not self.search.is_complete(node):
            children = list(islice(self.search.iter_possible_children(node), 2))
            if len(children) != 1:
                break
            node = children[0]
        return node


class Segment:
    """Collects the evidence on a segment and solves for it.

    Args:
        get_initial_states: Returns the states from which the segment may start.
        starts_at_decision: Whether those are an observed decision of the hero, not the blinds.
        allows_free_folds: See `SequenceSearch`.
    """

    def __init__(
        self,
        get_initial_states: Callable[[], Iterable[Betting]],
        *,
        starts_at_decision: bool,
        allows_free_folds: bool,
    ) -> None:
        self._get_initial_states = get_initial_states
        self._starts_at_decision = starts_at_decision
        self._allows_free_folds = allows_free_folds
        self.constraints: list[Constraint] = []
        self.claimed_action: ExecutedAction | None = None

    def add_constraint(self, constraint: Constraint) -> None:
        """Append `constraint`. Beyond `_MAX_CONSTRAINT_COUNT`, it replaces the last one."""
        if len(self.constraints) == _MAX_CONSTRAINT_COUNT:
            is_continuous = self.constraints.pop().is_continuous and constraint.is_continuous
            constraint = replace(constraint, is_continuous=is_continuous)
        self.constraints.append(constraint)

    def solve(self, *, is_closed: bool, trusts_claim: bool) -> Solution | None:
        """Return the solution, or None if no legal sequence fits.

        If the evidence is contradictory, it is added in order of trust, and each part that
        contradicts the earlier ones is discarded. The frames between the segment's ends form one
        part, less those that cannot lie between the ends, such as captures of a partial repaint.

        Args:
            is_closed: Whether the last constraint ends the segment. It is then never discarded.
            trusts_claim: Whether the claimed action and continuity rank above the frames.
        """
        frames = range(len(self.constraints) - is_closed)
        accepted: set[_Evidence] = {len(self.constraints) - 1} if is_closed else set()
        if solution := self._solve_with({*accepted, *frames, "action", "continuity"}):
            return solution
        if solution := self._solve_with(accepted):
            parts: list[set[_Evidence]] = [{"action"}, {"continuity"}]
            parts.insert(
                len(parts) if trusts_claim else 0,
                {index for index in frames if self._solve_with(accepted | {index})},
            )
            for part in parts:
                if narrower_solution := self._solve_with(accepted | part):
                    solution, accepted = narrower_solution, accepted | part
        return solution

    def infer_fold(self, solution: Solution) -> bool | None:
        """Return whether the hero folds in this hand, or None if `solution` allows both."""
        constraints, action = solution.search.constraints, solution.action
        if action and action.action is Action.FOLD:
            return True
        if not constraints:
            return None
        *earlier, last = constraints
        if not self._search_sequences([*earlier, _assume_hero(last, has_folded=False)], action):
            return True
        can_fold = not isinstance(last, PayoutConstraint) or self._search_sequences(
            [*earlier, _assume_hero(last, has_folded=True)], action
        )
        return None if can_fold else False

    def can_end_without_fold(self) -> bool:
        """Return whether the first and last views alone allow that the hero never folded."""
        is_continuous = all(constraint.is_continuous for constraint in self.constraints)
        last = replace(self.constraints[-1], is_continuous=is_continuous)
        return self._search_sequences([_assume_hero(last, has_folded=False)], None) is not None

    def _solve_with(self, evidence: set[_Evidence]) -> Solution | None:
        constraints, is_continuous = [], "continuity" in evidence
        for index, constraint in enumerate(self.constraints):
            is_continuous &= constraint.is_continuous
            if index in evidence:
                constraints.append(replace(constraint, is_continuous=is_continuous))
                is_continuous = "continuity" in evidence
        action = self.claimed_action if "action" in evidence else None
        return self._search_sequences(constraints, action)

    def _search_sequences(
        self, constraints: list[Constraint], action: ExecutedAction | None
    ) -> Solution | None:
        search = SequenceSearch(constraints, allows_free_folds=self._allows_free_folds)
        nodes: Iterable[Node] = (
            search.create_root(betting, is_observed_decision=self._starts_at_decision)
            for betting in self._get_initial_states()
        )
        if action:
            nodes = [
                search.create_child(node, betting)
                for node in nodes
                if (betting := _apply_if_legal(node.betting, action))
            ]
        roots = list(islice(filter(search.is_possible, nodes), _MAX_ROOT_COUNT))
        is_continuous = all(constraint.is_continuous for constraint in constraints)
        return Solution(search, roots, action, is_continuous) if roots else None


def _assume_hero(constraint: Constraint, *, has_folded: bool) -> Constraint:
    if has_folded:
        return replace(constraint, folded_seats=constraint.folded_seats | {HERO})
    return replace(constraint, active_seats=constraint.active_seats | {HERO})


def _apply_if_legal(betting: Betting, action: ExecutedAction) -> Betting | None:
    """Return the state after `action`, or None if its amount is illegal or its name is wrong."""
    if action.chips is None:
        return None
    is_legal_raise = betting.min_raise and betting.min_raise <= action.chips <= betting.stacks[HERO]
    if not (action.action is Action.FOLD or action.chips == betting.to_call or is_legal_raise):
        return None
    next_betting = betting.apply_action(action.action, action.chips)
    move = next_betting.moves[-1]
    return next_betting if (move.action, move.chips) == action else None
