"""The betting tree: every action sequence of two players, independent of the cards."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from pokerbot.solver.errors import SolverError

OOP, IP = 0, 1
"""Player indices: out of position and in position."""
MAX_NODE_COUNT = 200_000
MAX_LINE_LENGTH = 200
SHRINK_HINT = "use fewer or larger bet and raise sizes, a smaller stack, or a later street"


class ActionKind(StrEnum):
    FOLD = auto()
    CHECK = auto()
    CALL = auto()
    BET = auto()
    RAISE = auto()


class Action(NamedTuple):
    """A betting action. `amount` is the chips added, the call included."""

    kind: ActionKind
    amount: int = 0

    def __str__(self) -> str:
        return f"{self.kind} {self.amount}" if self.amount else str(self.kind)


class BettingState(NamedTuple):
    """The public state at a node, seen by `player`."""

    street_index: int
    """0 on the first street of the tree."""
    player: int
    pot: int
    """The bets of the current street are included."""
    to_call: int
    stack: int
    bet_count: int
    """Bets and raises so far on this street."""
    line: tuple[int, ...]
    """The chips added by each action since the root."""


type Sizing = Callable[[BettingState], Iterable[int]]
"""Returns the bets or raises at a node, as chips added. They are clamped to legal amounts."""


@dataclass(frozen=True)
class PotFractionSizing:
    """Bets and raises as fractions of the pot after calling, rounded half up. `inf` is all-in."""

    bet_sizes: tuple[float, ...] = (0.5, 1.0)
    raise_sizes: tuple[float, ...] = (1.0,)
    max_raise_count: int | None = None
    """Raises allowed after the first bet of a street; None allows them until a player is all-in."""
    min_bet: int = 1
    observed_line: tuple[int, ...] = ()
    """Chips added by each action of a line that the tree must contain, whatever the limits."""

    def __post_init__(self) -> None:
        for name, sizes in (("bet", self.bet_sizes), ("raise", self.raise_sizes)):
            for size in sizes:
                if not size > 0:
                    raise SolverError(f"a {name} size must be greater than 0, not {size}")
        if self.max_raise_count is not None and self.max_raise_count < 0:
            raise SolverError(f"max_raise_count must be at least 0, not {self.max_raise_count}")

    def __call__(self, state: BettingState) -> list[int]:
        amounts = []
        max_raise_count = math.inf if self.max_raise_count is None else self.max_raise_count
        if state.bet_count <= max_raise_count:
            for size in self.raise_sizes if state.to_call else self.bet_sizes:
                increment = int(min(size * (state.pot + state.to_call), state.stack) + 0.5)
                amounts.append(state.to_call + max(increment, self.min_bet))
        depth = len(state.line)
        is_observed = depth < len(self.observed_line) and self.observed_line[:depth] == state.line
        if is_observed and self.observed_line[depth] > state.to_call:
            amounts.append(self.observed_line[depth])
        return amounts


class NodeKind(IntEnum):
    DECISION = auto()
    CHANCE = auto()
    FOLD = auto()
    SHOWDOWN = auto()


@dataclass(slots=True, eq=False)
class Node:
    """A node of the betting tree. At a fold, `state` is that of the player who folded."""

    kind: NodeKind
    state: BettingState
    actions: tuple[Action, ...] = ()
    children: tuple[Node, ...] = ()
    """One for each action. A chance node has one: the root of the next betting round."""


type BettingRound = list[Node]
"""The nodes below one street's root in breadth-first order, so that siblings are adjacent."""


def build_tree(pot: int, stack: int, street_count: int, sizing: Sizing) -> list[list[BettingRound]]:
    """Build the betting rounds of each street. The root node is `result[0][0][0]`.

    Raises:
        SolverError: If the tree exceeds `MAX_NODE_COUNT` or `MAX_LINE_LENGTH`.
    """
    streets: list[list[BettingRound]] = []
    roots = [Node(NodeKind.DECISION, BettingState(0, OOP, pot, 0, stack, 0, ()))]
    node_count = 0
    for street_index in range(street_count):
        end_kind = NodeKind.CHANCE if street_index + 1 < street_count else NodeKind.SHOWDOWN
        streets.append([[root] for root in roots])
        roots = []
        for nodes in streets[-1]:
            if not nodes[0].state.stack:
                nodes[0].kind = end_kind
            for node in nodes:  # grows during iteration
                if node.kind is NodeKind.DECISION:
                    _expand_decision(node, sizing, end_kind, is_first_action=node is nodes[0])
                    nodes.extend(node.children)
                elif node.kind is NodeKind.CHANCE:
                    state = node.state._replace(street_index=street_index + 1)
                    node.children = (Node(NodeKind.DECISION, state),)
                    roots.extend(node.children)
                node_count += 1
                if node_count > MAX_NODE_COUNT or len(node.state.line) > MAX_LINE_LENGTH:
                    raise SolverError(
                        f"the betting tree exceeds {MAX_NODE_COUNT:,} nodes or"
                        f" {MAX_LINE_LENGTH} actions in one line: {SHRINK_HINT}"
                    )
    return streets


def _expand_decision(node: Node, sizing: Sizing, end_kind: NodeKind, is_first_action: bool) -> None:
    """Set the actions and children of a decision node."""
    street_index, player, pot, to_call, stack, bet_count, line = node.state
    actions, children = [], []
    if to_call:
        actions.append(Action(ActionKind.FOLD))
        children.append(Node(NodeKind.FOLD, node.state))
    actions.append(Action(ActionKind.CALL if to_call else ActionKind.CHECK, to_call))
    pot_after_call, stack_after_call = pot + to_call, stack - to_call
    next_kind, next_player = (NodeKind.DECISION, IP) if is_first_action else (end_kind, OOP)
    state = BettingState(
        street_index, next_player, pot_after_call, 0, stack_after_call, 0, (*line, to_call)
    )
    children.append(Node(next_kind, state))
    if stack_after_call:
        min_amount = max(2 * to_call, 1)
        for amount in sorted({min(max(size, min_amount), stack) for size in sizing(node.state)}):
            actions.append(Action(ActionKind.RAISE if to_call else ActionKind.BET, amount))
            state = BettingState(
                street_index,
                1 - player,
                pot + amount,
                amount - to_call,
                stack_after_call,
                bet_count + 1,
                (*line, amount),
            )
            children.append(Node(NodeKind.DECISION, state))
    node.actions, node.children = tuple(actions), tuple(children)
