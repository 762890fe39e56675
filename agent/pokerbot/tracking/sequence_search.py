"""Depth-first search for the legal betting sequences that satisfy a list of constraints.

The search is exact within its step budget. Beyond it, every unexplored sequence counts as
possible, so that a caller finds too many sequences and never too few.

Raise amounts are searched by interval. The constraints compare chips only with a few critical
values, so all amounts between two adjacent ones differ only in the minimum raises that follow.
A relaxed search, in which that minimum stops growing, refutes a whole interval at once.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from pokerbot.poker import HERO, Betting
from pokerbot.tracking.constraints import Constraint, get_last_actions

MAX_STEP_COUNT = 6_000
"""The states that one search may visit. Each query may use half of what remains."""
_MAX_MOVE_COUNT = 120
"""Bounds the recursion depth. Ten players who check every street make 42 moves."""


class Node(NamedTuple):
    """A prefix of a betting sequence."""

    betting: Betting
    match_counts: frozenset[int]
    """The possible numbers of constraints that the prefix has matched; empty if it is refuted."""
    is_observed_decision: bool = False
    """Whether the hero's decision in this state was observed."""
    is_relaxed: bool = False
    """Whether the node stands for an interval of raise amounts, by its lowest."""


class SequenceSearch:
    """Searches for sequences whose states match `constraints` in order.

    Unless `allows_free_folds`, an opponent never folds when it can check, which holds for
    PokerTH's computer players.
    """

    def __init__(self, constraints: Sequence[Constraint], *, allows_free_folds: bool) -> None:
        self.constraints = constraints
        self._allows_free_folds = allows_free_folds
        self._results: dict[Hashable, bool] = {}
        self._remaining_step_count = MAX_STEP_COUNT
        self._reserved_step_count = 0

    def create_root(self, betting: Betting, *, is_observed_decision: bool) -> Node:
        return Node(betting, self._match_constraints(betting, {0}), is_observed_decision)

    def create_child(self, node: Node, betting: Betting) -> Node:
        """Return the node of `betting`, which is one move after `node`."""
        match_counts = set(node.match_counts)
        if node.betting.actor == HERO and not node.is_observed_decision:
            match_counts -= {
                index
                for index, constraint in enumerate(self.constraints)
                if constraint.is_continuous
            }
        if node.is_relaxed and betting.street is node.betting.street:
            betting = replace(betting, min_raise_increment=node.betting.min_raise_increment)
        match_counts_after = self._match_constraints(betting, match_counts)
        return Node(betting, match_counts_after, is_relaxed=node.is_relaxed)

    def is_complete(self, node: Node) -> bool:
        """Return whether `node` has matched every constraint, so that anything may follow."""
        return len(self.constraints) in node.match_counts

    def is_possible(self, node: Node) -> bool:
        """Return False only if no sequence that starts with `node` matches every constraint."""
        self._reserved_step_count = self._remaining_step_count // 2
        return self._search_node(node)

    def iter_possible_children(self, node: Node) -> Iterator[Node]:
        """Yield the possible nodes one move later, at most two for each interval of amounts."""
        return self._iter_children(node, self.is_possible)

    def _match_constraints(self, betting: Betting, match_counts: set[int]) -> frozenset[int]:
        """Return the match counts that `betting` adds to `match_counts`, less those it refutes."""
        surviving_counts = set()
        for index in range(min(match_counts, default=0), len(self.constraints)):
            if index in match_counts:
                if self.constraints[index].matches(betting):
                    match_counts.add(index + 1)
                if betting.actor is not None and self.constraints[index].admits(betting):
                    surviving_counts.add(index)
        return frozenset(surviving_counts | (match_counts & {len(self.constraints)}))

    def _search_node(self, node: Node) -> bool:
        self._remaining_step_count -= 1
        if not node.match_counts or self.is_complete(node):
            return bool(node.match_counts)
        key = _get_cache_key(node)
        if key not in self._results:
            self._results[key] = (
                self._remaining_step_count <= self._reserved_step_count
                or len(node.betting.moves) >= _MAX_MOVE_COUNT
                or next(self._iter_children(node, self._search_node), None) is not None
            )
        return self._results[key]

    def _iter_children(self, node: Node, is_possible: Callable[[Node], bool]) -> Iterator[Node]:
        betting = node.betting
        if is_possible(child := self.create_child(node, betting.add_chips(betting.to_call))):
            yield child
        can_fold = betting.to_call or betting.actor == HERO or self._allows_free_folds
        if can_fold and is_possible(child := self.create_child(node, betting.fold())):
            yield child
        for amounts in self._get_raise_intervals(node):
            yield from islice(self._iter_raises(node, amounts, is_possible), 2)

    def _iter_raises(
        self, node: Node, amounts: range, is_possible: Callable[[Node], bool]
    ) -> Iterator[Node]:
        for chips in amounts[:1] if node.is_relaxed else amounts:
            child = self.create_child(node, node.betting.add_chips(chips))
            if chips != amounts[-1] and not is_possible(child._replace(is_relaxed=True)):
                return
            if is_possible(child):
                yield child

    def _get_raise_intervals(self, node: Node) -> list[range]:
        """Partition the actor's raise amounts: each critical amount, then the ranges between."""
        betting = node.betting
        actor, min_chips = betting.seats_to_act[0], betting.min_raise
        max_chips = betting.stacks[actor]
        if not self.is_complete(node):
            max_chips -= min(
                self.constraints[index].get_min_stack(actor, betting.street)
                for index in node.match_counts
            )
        if min_chips is None or min_chips > max_chips:
            return []
        pending_constraints = self.constraints[min(node.match_counts) :]
        critical_amounts = {
            betting.stacks[seat] + betting.bets[seat] - stack - betting.bets[actor]
            for seat in betting.active_seats
            for stack in {0}.union(*(c.iter_critical_stacks(seat) for c in pending_constraints))
        }
        amounts = sorted(chips for chips in critical_amounts if min_chips <= chips <= max_chips)
        interval_starts = [min_chips, *(chips + 1 for chips in amounts)]
        intervals = map(range, interval_starts, [*amounts, max_chips + 1], strict=True)
        return [*(range(chips, chips + 1) for chips in amounts), *filter(None, intervals)]


def _get_cache_key(node: Node) -> Hashable:
    """Return all that the rest of the search depends on, which excludes the order of moves."""
    betting = node.betting
    return (
        *node[1:],
        *betting.stacks.values(),
        *betting.bets.values(),
        betting.postflop_order,
        betting.active_seats,
        betting.seats_to_act,
        betting.street,
        betting.big_blind,
        betting.current_bet,
        betting.min_raise_increment,
        betting.is_raising_closed,
        frozenset(get_last_actions(betting, betting.street).items()),
    )
