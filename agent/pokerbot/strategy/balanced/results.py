"""The result types of `analyze_spot`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from pokerbot.equity.ranges import Range
from pokerbot.poker import Action


class Method(StrEnum):
    """How an `Analysis` was computed."""

    PREFLOP_TABLE = "preflop_table"
    PREFLOP_SOLVE = "preflop_solve"
    DEPTH_LIMITED_SOLVE = "depth_limited_solve"
    RIVER_SOLVE = "river_solve"
    MULTIWAY_APPROXIMATION = "multiway_approximation"
    INCOMPLETE_HISTORY = "incomplete_history"

    @property
    def description(self) -> str:
        """One sentence for users."""
        return _METHOD_DESCRIPTIONS[self]


_METHOD_DESCRIPTIONS = {
    Method.PREFLOP_TABLE: "Precomputed opening range for this position and stack depth.",
    Method.PREFLOP_SOLVE: "Solved up to the flop; the value of later streets is estimated.",
    Method.DEPTH_LIMITED_SOLVE: "Solved for this street; the value of later streets is estimated.",
    Method.RIVER_SOLVE: "Solved to the showdown.",
    Method.MULTIWAY_APPROXIMATION: (
        "Approximate: with three or more players, a simplified version of this street is solved."
    ),
    Method.INCOMPLETE_HISTORY: (
        "Approximate: the earlier betting is unknown, so the ranges rest on the current bets alone."
    ),
}


@dataclass(frozen=True, kw_only=True)
class ActionValue:
    """One candidate action for the hero's hole cards."""

    action: Action
    amount: int
    """The chips added now, call included; 0 for a fold or a check."""
    all_in: bool
    frequency: float
    """The probability that `balanced` takes this action, from 0 to 1."""
    expected_chips: float
    """The expected change of the stack from now to the end of the hand; 0 for a fold."""
    fold_probability: float | None = None
    """For a bet or raise, the probability that every opponent folds."""
    equity_when_called: float | None = None
    """For a bet or raise, the equity against one opponent who continues, from 0 to 1."""
    risk_cost: float = 0.0
    """The chips by which its variance counts against the action when `frequency` is set.

    It is 0 unless the record shows an exploitable opponent, and is not part of `expected_chips`.
    """

    def __str__(self) -> str:
        amount = f" {self.amount}" if self.amount else ""
        return f"{self.action}{amount}{' all-in' if self.all_in else ''}"


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The candidate actions at a `Spot`, and the assumptions behind their values."""

    actions: tuple[ActionValue, ...]
    """Fold (unless a check is free), check or call, then bets or raises in ascending order."""
    method: Method
    equity: float
    """The expected pot share at a showdown against `ranges`, from 0 to 1."""
    range_percentile: float
    """The fraction of `hero_range` that is weaker than the hole cards."""
    range_fractions: Mapping[int, float]
    """By opponent seat, the size of its range as a fraction of all possible hands."""
    adapted_seats: tuple[int, ...]
    """The opponents whose record in this game changed their range."""
    ranges: Mapping[int, Range] = field(repr=False, compare=False)
    """By opponent seat, weights in `COMBOS` order that sum to 1; blocked hands have weight 0."""
    hero_range: Range = field(repr=False, compare=False)
    """The hands with which `balanced` reaches this spot, in the same format."""

    @property
    def best(self) -> ActionValue:
        """The action with the highest `expected_chips`."""
        return max(self.actions, key=lambda value: value.expected_chips)

    def __str__(self) -> str:
        rows = [
            f"{value!s:<22}{value.frequency:>5.0%}{value.expected_chips:>+11.1f} chips"
            for value in self.actions
        ]
        summary = f"Equity {self.equity:.0%} against the assumed ranges. {self.method.description}"
        return "\n".join([*rows, summary])
