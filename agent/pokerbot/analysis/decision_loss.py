"""The estimated loss of one decision, measured against the `balanced` strategy's analysis."""

from collections.abc import Container
from copy import replace
from dataclasses import dataclass
from enum import Enum, auto

from pokerbot.analysis.explanation import (
    Explanation,
    explain_action,
    format_action,
    get_close_margin,
)
from pokerbot.poker import Action, Spot
from pokerbot.strategy.balanced import ActionValue, Analysis, analyze_spot, evaluate_action

MIN_ACCEPTED_FREQUENCY = 0.05
"""An action that `balanced` takes at least this often has no loss."""
_MAX_SIZE_RATIO = 1.5
"""A bet is oversized or undersized beyond this ratio to the nearest size that `balanced` uses."""


class ActionClass(Enum):
    FOLD = auto()
    PASSIVE = auto()
    """A check or a call."""
    AGGRESSIVE = auto()
    """A bet or a raise that is neither oversized nor undersized."""
    OVERSIZED = auto()
    UNDERSIZED = auto()


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """A played action and the alternatives to it."""

    played: ActionValue
    played_label: str
    played_class: ActionClass
    options: tuple[ActionValue, ...]
    recommended: ActionValue
    """The option that `balanced` takes most often."""
    close_margin: float
    method: str
    explanation: Explanation | None = None
    """The reason for `recommended`. It is computed only for a mistake."""

    @property
    def loss_chips(self) -> float:
        if self.played.frequency >= MIN_ACCEPTED_FREQUENCY:
            return 0.0
        return max(0.0, self.recommended.expected_chips - self.played.expected_chips)

    @property
    def is_mistake(self) -> bool:
        can_check = self.options[0].action is Action.CHECK
        return self.loss_chips > self.close_margin or (
            can_check and self.played.action is Action.FOLD
        )

    def get_frequency(self, classes: Container[ActionClass]) -> float:
        """Return the probability that `balanced` takes an action of one of `classes`."""
        options = (item for item in self.options if _classify_by_action(item.action) in classes)
        return sum(option.frequency for option in options)


def assess_action(spot: Spot, action: Action, amount: int | None) -> Assessment:
    """Assess `action`, which added `amount` chips. A bet of unknown size gets the best size."""
    analysis = analyze_spot(spot)
    action_class = _classify_by_action(action)
    if action_class is ActionClass.AGGRESSIVE and amount is None:
        bets = [value for value in analysis.actions if value.amount > spot.to_call]
        played = max(
            bets or [evaluate_action(spot, spot.min_raise or spot.to_call)],
            key=lambda value: (value.frequency, value.expected_chips),
        )
        label = f"{action.capitalize()} (size unknown)"
    else:
        chips = amount if action_class is ActionClass.AGGRESSIVE else spot.to_call
        played = evaluate_action(spot, None if action is Action.FOLD else chips)
        label = format_action(played)
        if action_class is ActionClass.AGGRESSIVE and played.frequency < MIN_ACCEPTED_FREQUENCY:
            action_class = _classify_size(spot, analysis, played.amount)
    recommended = max(analysis.actions, key=lambda value: value.frequency)
    assessment = Assessment(
        played=played,
        played_label=label,
        played_class=action_class,
        options=analysis.actions,
        recommended=recommended,
        close_margin=get_close_margin(spot),
        method=analysis.method.description,
    )
    if assessment.is_mistake:
        return replace(assessment, explanation=explain_action(spot, analysis, recommended))
    return assessment


def describe_assessment(assessment: Assessment, big_blind: int) -> str:
    """Return a one-sentence grade of the played action."""
    label, frequency = assessment.played_label, assessment.played.frequency
    recommended = format_action(assessment.recommended)
    if frequency >= MIN_ACCEPTED_FREQUENCY:
        return f"Good: balanced plays {label} {frequency:.0%} of the time."
    loss = format_loss(assessment.loss_chips, big_blind)
    if assessment.is_mistake:
        return f"Mistake: {label} loses {loss} on average. Better: {recommended}."
    if assessment.loss_chips < 1:
        return f"Close: balanced plays {recommended}, but {label} is about as good."
    return f"Close: balanced plays {recommended}, but {label} loses only {loss}."


def format_loss(chips: float, big_blind: int) -> str:
    if chips < 1:
        return "under 1 chip"
    big_blinds = chips / max(1, big_blind)
    return f"about {chips:,.0f} chip{'s' * (chips >= 1.5)} ({big_blinds:,.1f} big blinds)"


def _classify_by_action(action: Action) -> ActionClass:
    if action in (Action.BET, Action.RAISE):
        return ActionClass.AGGRESSIVE
    return ActionClass.FOLD if action is Action.FOLD else ActionClass.PASSIVE


def _classify_size(spot: Spot, analysis: Analysis, amount: int) -> ActionClass:
    """Compare `amount` with the sizes of `balanced`, or with a pot-sized bet if it does not bet."""
    sizes = [
        value.amount
        for value in analysis.actions
        if value.frequency and value.amount > spot.to_call
    ]
    if amount > _MAX_SIZE_RATIO * max(sizes, default=spot.raise_by(1.0) or amount):
        return ActionClass.OVERSIZED
    is_undersized = _MAX_SIZE_RATIO * amount < min(sizes, default=0)
    return ActionClass.UNDERSIZED if is_undersized else ActionClass.AGGRESSIVE
