"""The cost of variance against opponents whose record shows an exploitable style.

Between equal players, the probability of winning a tournament is proportional to the stack, so
only expected chips matter. With an edge it is concave in the stack: a marginal all-in gives up
the edge of all later hands. The cost is the second-order term, a multiple of the variance.
"""

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.poker import Betting, Spot
from pokerbot.strategy.balanced.history import Amount, get_effective_stack, get_pot
from pokerbot.strategy.balanced.player_model import Models
from pokerbot.strategy.balanced.round_solver import ActionStatistics

_MAX_RISK_AVERSION = 0.22
"""The cost of an even all-in between two average stacks, as a fraction of one of them."""
_DEPTH_BIG_BLINDS = (8, 30)
"""The mean stacks between which the cost rises from 0 to its maximum."""
_MIN_COST_DIFFERENCE_POTS = 0.015


def compute_risk_costs(
    spot: Spot,
    state: Betting,
    models: Models,
    amounts: list[Amount],
    statistics: ActionStatistics,
    equity: float,
) -> Array:
    """Return each action's cost in chips; all are 0 unless an opponent is exploitable."""
    confidence = max(models[player.seat].unsoundness for player in spot.opponents)
    mean_stack = (spot.pot + sum(player.stack for player in spot.players)) / len(spot.players)
    depth_factor = np.interp(mean_stack / state.big_blind, _DEPTH_BIG_BLINDS, (0, 1))
    pot, variances = get_pot(state), np.zeros(len(amounts))
    for index, amount in enumerate(amounts):
        if amount is None:
            continue
        stake, fold_probability, win_probability = spot.to_call, 0.0, equity
        if amount > spot.to_call:
            stake = min(amount, get_effective_stack(state))
            fold_probability = min(1.0, statistics.fold_probabilities[index])
            win_probability = min(1.0, statistics.equities_when_called[index])
        outcomes = np.array([pot, pot + stake - spot.to_call, -stake])
        called = (1 - fold_probability) * np.array([win_probability, 1 - win_probability])
        probabilities = np.array([fold_probability, *called])
        variances[index] = probabilities @ (outcomes - probabilities @ outcomes) ** 2
    return np.asarray(_MAX_RISK_AVERSION * confidence * depth_factor * variances / mean_stack)


def avoid_marginal_risks(frequencies: Array, values: Array, risk_costs: Array, pot: int) -> Array:
    """Move the frequency of clearly riskier actions to the best action net of `risk_costs`."""
    best_index = (values - risk_costs).argmax()
    is_riskier = risk_costs - risk_costs[best_index] > _MIN_COST_DIFFERENCE_POTS * pot
    result = frequencies * ~is_riskier
    result[best_index] += frequencies[is_riskier].sum()
    return np.asarray(result)
