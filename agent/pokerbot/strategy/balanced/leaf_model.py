"""The parameters that value the end of a betting round, in place of solving later streets.

A hand's share of the pot is its equity plus a transfer at the showdown: the loser pays the winner
`winner_percentile ** winner_exponent * loser_percentile`, times a scale. Hands that can end very
strong therefore realize more than their equity, and middling ones less.

scripts/training/leaf_model.py fits the parameters of the flop and the turn.
"""

from typing import NamedTuple

from pokerbot.poker import Street


class LeafModel(NamedTuple):
    winner_exponent: int
    future_scale: float
    """The scale of the transfer with unlimited stacks, in pots."""
    half_stack_ratio: float
    """The stack-to-pot ratio at which the transfer and the bonuses are halved."""
    pot_growth_exponent: float
    """The transfer is divided by the pot's growth in the round to this power, since betting
    leaves only hands with high percentiles."""
    position_bonus: float
    """The player in position gains this times `equity * (1 - equity)`, in pots."""
    initiative_bonus: float
    """The same for the last player to raise."""
    correlation: float
    """The weight of the Bradley-Terry model in a multiway pot share."""


LEAF_MODELS = frozendict(
    {
        Street.PREFLOP: LeafModel(4, 3.1, 2.0, 0.0, 0.22, 0.07, 1.0),
        Street.FLOP: LeafModel(2, 3.74, 0.69, 0.65, 0.15, 0.08, 0.77),
        Street.TURN: LeafModel(2, 2.32, 0.26, 0.94, 0.05, 0.09, 0.61),
        Street.RIVER: LeafModel(2, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0),
    }
)
