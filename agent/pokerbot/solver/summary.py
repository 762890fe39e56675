"""A node's strategy and values, aggregated over the range and over the 13×13 grid."""

from dataclasses import dataclass

import numpy as np

from pokerbot.equity.ranges import CELL_INDICES, CELLS, COMBOS
from pokerbot.poker import DECK, Card
from pokerbot.solver.hands import PLAYER_NAMES
from pokerbot.solver.node import ComboArray, SolvedNode
from pokerbot.solver.tree import IP, OOP

_MIN_RELATIVE_REACH = 1e-3
"""The grid omits a cell whose hands all have less than this fraction of the largest reach."""


@dataclass(frozen=True)
class ActionSummary:
    action: str
    amount: int
    frequency: float
    ev: float | None
    """The mean over the hands that take this action."""


@dataclass(frozen=True)
class HandSummary:
    """One hand, or one cell of the grid. The lists have an entry for each action."""

    probability: float
    frequencies: list[float]
    evs: list[float | None]


@dataclass(frozen=True)
class NodeSummary:
    line: list[str]
    line_probability: float
    board: tuple[Card, ...]
    player: str | None
    awaiting_card: bool
    pot: int
    to_call: int
    oop_ev: float | None
    ip_ev: float | None
    actions: list[ActionSummary]
    cells: dict[str, HandSummary]
    hands: dict[str, HandSummary]


def format_combo(combo: int) -> str:
    """Return the cards of an index into `COMBOS`, the higher rank first."""
    cards = sorted(COMBOS[combo].tolist(), key=lambda card: -(card % 13))
    return "".join(DECK[card] for card in cards)


def summarize_node(node: SolvedNode) -> NodeSummary:
    """Aggregate `node`, weighting each hand by its probability."""
    actions, cells, hands = [], {}, {}
    if node.player is not None:
        probabilities, reach = node.hand_probabilities[node.player], node.reach[node.player]
        for action, strategy, values in zip(
            node.actions, node.strategy, node.action_values, strict=True
        ):
            weights = probabilities * strategy
            actions.append(
                ActionSummary(
                    action.kind, action.amount, float(weights.sum()), _compute_mean(values, weights)
                )
            )
        for cell_index, cell in enumerate(CELLS):
            combos = np.flatnonzero((cell_index == CELL_INDICES) & node.strategy.any(axis=0))
            for combo in combos.tolist():
                hands[format_combo(combo)] = _summarize_hands(
                    node, [combo], probabilities, np.ones(1)
                )
            weights = probabilities[combos]
            if weights.any() and reach[combos].max() >= _MIN_RELATIVE_REACH * reach.max():
                cells[cell] = _summarize_hands(node, combos.tolist(), probabilities, weights)
    return NodeSummary(
        line=[str(item) for item in node.line],
        line_probability=node.line_probability,
        board=node.board,
        player=None if node.player is None else PLAYER_NAMES[node.player],
        awaiting_card=node.is_awaiting_card,
        pot=node.pot,
        to_call=node.to_call if node.actions else 0,
        oop_ev=_compute_mean(node.values[OOP], node.hand_probabilities[OOP]),
        ip_ev=_compute_mean(node.values[IP], node.hand_probabilities[IP]),
        actions=actions,
        cells=cells,
        hands=hands,
    )


def _summarize_hands(
    node: SolvedNode, combos: list[int], probabilities: ComboArray, weights: ComboArray
) -> HandSummary:
    return HandSummary(
        float(probabilities[combos].sum()),
        (node.strategy[:, combos] @ weights / weights.sum()).tolist(),
        [_compute_mean(values[combos], weights) for values in node.action_values],
    )


def _compute_mean(values: ComboArray, weights: ComboArray) -> float | None:
    """Return the weighted mean of the `values` that are not NaN, or None if they have no weight."""
    is_defined = ~np.isnan(values)
    total_weight = weights[is_defined].sum()
    return float(values[is_defined] @ weights[is_defined] / total_weight) if total_weight else None
