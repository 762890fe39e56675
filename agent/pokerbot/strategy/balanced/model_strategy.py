"""Conversion of predicted action frequencies into a strategy by hand strength.

The strongest hands of a range bet or raise and the weakest fold. The thresholds are linear ramps,
and a fraction of the decisions ignores them, so no hand is excluded from any action.
"""

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.util.jit import compiled

_NOISE = 0.12
"""The fraction of decisions that ignore the thresholds, such as bluffs."""
_SLOW_PLAY_RATIO = 0.45
"""How often the strongest hands check or call, relative to the whole range."""
_RAMP_WIDTH = 1.2
"""The width of a ramp, relative to the distance from its threshold to the nearer of 0 and 1."""


@compiled(no_cpython_wrapper=True)
def _evaluate_ramp(percentile: float, width: float) -> float:
    """Return the probability that a hand at `percentile` (0 is best) is in the top `width`."""
    ramp_width = max(1e-6, _RAMP_WIDTH * min(width, 1 - width))
    return min(1.0, max(0.0, 0.5 + (width - percentile) / ramp_width))


@compiled
def fill_model_strategy(
    weights: Array, order: Array, frequencies: Array, widths: Array, strategy: Array
) -> None:
    """Fill `strategy`, shape (actions, classes), for a range with these class `weights`.

    Args:
        weights: Shape (classes,), in any scale.
        order: The classes from strongest to weakest.
        frequencies: `Prediction.frequencies`.
        widths: `Prediction.widths`.
        strategy: The output.
    """
    passive_count = 0
    for width in widths:
        passive_count += width == 0
    slow_play = _SLOW_PLAY_RATIO * frequencies[passive_count - 1]
    total, stronger = 1e-300, 0.0
    for weight in weights:
        total += weight
    for hand_class in order:
        percentile = (stronger + weights[hand_class] / 2) / total
        stronger += weights[hand_class]
        remaining = 1.0
        for action in range(len(widths) - 1, passive_count - 1, -1):
            width = min(1.0, widths[action] / (1 - slow_play))
            noise = _NOISE * min(1.0, 4 * width)
            in_range = (1 - noise) * _evaluate_ramp(percentile, width) / width
            probability = frequencies[action] * (in_range + noise * 2 * (1 - percentile) + 1e-4)
            probability = min(probability, max(1e-9, remaining * 0.999 - slow_play / 2))
            strategy[action, hand_class] = probability
            remaining -= probability
        if passive_count == 2:
            continuing = _evaluate_ramp(percentile, 1 - frequencies[0])
            continuing += _NOISE * frequencies[1] * (1 - percentile) * (1 - continuing)
            call = min(0.999 * remaining, max(1e-4 * remaining, continuing - (1 - remaining)))
            strategy[0, hand_class] = remaining - call
            remaining = call
        strategy[passive_count - 1, hand_class] = remaining


@compiled
def fill_tree_model_strategy(
    actors: Array,
    child_bounds: Array,
    ranges: Array,
    order: Array,
    frequencies: Array,
    widths: Array,
    strategy: Array,
) -> None:
    """Apply `fill_model_strategy` at each node of a `Game`, to the range that the model has there.

    `frequencies`, `widths` and `strategy` are indexed by child node.
    """
    node_count, (player_count, class_count) = len(actors), ranges.shape
    weights = np.empty((node_count + player_count, class_count), np.float32)
    rows = np.empty((node_count, player_count), np.int64)
    for player in range(player_count):
        rows[0, player] = node_count + player
        for i in range(class_count):
            weights[node_count + player, i] = ranges[player, i]
    for node in range(node_count):
        actor, first, end = actors[node], child_bounds[node, 0], child_bounds[node, 1]
        if actor < 0:
            continue
        actor_weights = weights[rows[node, actor]]
        fill_model_strategy(
            actor_weights, order, frequencies[first:end], widths[first:end], strategy[first:end]
        )
        for child in range(first, end):
            for player in range(player_count):
                rows[child, player] = child if player == actor else rows[node, player]
            for i in range(class_count):
                weights[child, i] = actor_weights[i] * strategy[child, i]
