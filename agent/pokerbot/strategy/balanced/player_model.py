"""A model of one player's action frequencies, relative to those of the reference player."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokerbot.poker import Betting, Street
from pokerbot.strategy.balanced.history import Amount, get_effective_stack, get_pot
from pokerbot.strategy.balanced.reference_player import (
    Context,
    Stage,
    compute_reference_probabilities,
    get_context,
)

MIN_MODEL_WEIGHT = 0.02
"""The weight without a record. It keeps every action's range non-empty."""
_SIZE_MARGIN = 1.3
"""The multiple of a player's typical raise that is still typical."""
_MIN_PREFERRED_OVERBET_SHARE = 1 / 3


class Prediction(NamedTuple):
    """A model's prediction for the actions at one decision."""

    weight: float
    """The probability that the player follows the model instead of the equilibrium."""
    frequencies: list[float]
    widths: list[float]
    """For a bet or raise, the top fraction of the range from which it is made; otherwise 0."""


@dataclass(frozen=True)
class PlayerModel:
    """One player's deviation from the reference player."""

    odds_ratios: tuple[tuple[float, ...], ...] = ((1.0,) * len(Stage),) * len(Context)
    """By `Context` and `Stage`, the player's odds over the reference player's."""
    weights: tuple[float, ...] = (MIN_MODEL_WEIGHT,) * len(Context)
    """By `Context`, the weight of the model's prediction."""
    typical_sizes: tuple[float, ...] = (math.inf,) * len(Context)
    """By `Context`, the geometric mean of its raises, in pots. A larger raise implies strength."""
    unsoundness: float = 0.0
    """The confidence, from 0 to 1, that the player has an exploitable style."""

    @property
    def is_adapted(self) -> bool:
        """Whether the player's record affects a solve."""
        return max(self.weights) > MIN_MODEL_WEIGHT

    def prefers_overbets(self, state: Betting) -> bool:
        """Return whether at least a third of the predicted raises in `state` are overbets."""
        probabilities = self._predict_stages(state, get_context(state), get_pot(state))
        return probabilities[Stage.OVERBET] >= _MIN_PREFERRED_OVERBET_SHARE

    def predict_actions(self, state: Betting, amounts: Sequence[Amount]) -> Prediction:
        """Predict the frequency of each of `amounts`: any fold, the call, then the raises."""
        context, pot, to_call = get_context(state), get_pot(state), state.to_call
        continuing, raise_share, overbet_share = self._predict_stages(state, context, pot)
        raises = [amount for amount in amounts if amount is not None and amount > to_call]
        aggression = continuing * raise_share if raises else 0.0
        frequencies = [1 - continuing] * (amounts[0] is None) + [continuing - aggression]
        passive_count = len(frequencies)
        widths = [0.0] * passive_count

        overbet_ratios = [_compute_overbet_ratio(state, amount, pot) for amount in raises]
        shares = [overbet_share if ratio > 1 else 1 - overbet_share for ratio in overbet_ratios]
        for amount, share, ratio in zip(raises, shares, overbet_ratios, strict=True):
            frequency, narrowing = aggression * share / sum(shares), math.sqrt(max(1, ratio))
            excess = compute_raise_size(state, amount, pot) / (
                _SIZE_MARGIN * self.typical_sizes[context]
            )
            if excess > 1 and amount < get_effective_stack(state):
                frequencies[passive_count - 1] += frequency * (1 - 1 / excess)
                frequency, narrowing = frequency / excess, max(narrowing, excess)
            frequencies.append(frequency)
            widths.append(max(frequency, aggression / narrowing))
        return Prediction(self.weights[context], frequencies, widths)

    def _predict_stages(self, state: Betting, context: Context, pot: int) -> list[float]:
        references = compute_reference_probabilities(state, context, pot)
        return [
            ratio * reference / (ratio * reference + (1 - reference))
            for ratio, reference in zip(self.odds_ratios[context], references, strict=True)
        ]


DEFAULT_MODEL = PlayerModel()
type Models = frozendict[int, PlayerModel]
"""By seat."""


def is_overbet(state: Betting, amount: int) -> bool:
    """Return whether adding `amount` is a raise far above the usual sizes."""
    return _compute_overbet_ratio(state, amount, get_pot(state)) > 1


def compute_raise_size(state: Betting, amount: int, pot: int) -> float:
    """Return the size of a raise as a fraction of the pot after calling."""
    return (amount - state.to_call) / max(1, pot + state.to_call)


def _compute_overbet_ratio(state: Betting, amount: int, pot: int) -> float:
    """Return the effective raise size over the size from which a raise is an overbet."""
    to_call = state.to_call
    threshold = 1.5 * (pot + to_call)
    if state.street is Street.PREFLOP:
        threshold = max(2 * threshold, 15 * state.big_blind)
    return (min(amount, get_effective_stack(state)) - to_call) / max(1, threshold)
