"""Detection of leaks: systematic deviations from the `balanced` strategy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pokerbot.analysis.decision_loss import MIN_ACCEPTED_FREQUENCY, ActionClass
from pokerbot.analysis.explanation import is_unraised_preflop
from pokerbot.analysis.reviewed_decision import ReviewedDecision
from pokerbot.poker import Spot

_SIGNIFICANCE_LEVEL = 1e-4
_TOLERATED_ERROR_RATE = 0.02
"""The null hypothesis is `balanced` with this probability of a deviation at each opportunity."""
_MIN_MISTAKE_COUNT, _MIN_LOSS_BB_PER_100 = 4, 5.0
"""The evidence that establishes a leak by its cost alone."""

_FOLD, _PASSIVE = frozenset({ActionClass.FOLD}), frozenset({ActionClass.PASSIVE})
_ANY_CLASS = frozenset(ActionClass)
_AGGRESSIVE = _ANY_CLASS - _FOLD - _PASSIVE


@dataclass(frozen=True, kw_only=True, eq=False)
class LeakType:
    """Choosing one of `classes` where `balanced` takes one of `alternatives`."""

    name: str
    title: str
    behavior: str
    """What the rate measures, as a verb phrase."""
    advice: str
    is_opportunity: Callable[[Spot], bool]
    classes: frozenset[ActionClass]
    alternatives: frozenset[ActionClass]


def _faces_preflop_bet(spot: Spot) -> bool:
    return spot.to_call > 0 and not spot.board


def _faces_postflop_bet(spot: Spot) -> bool:
    return spot.to_call > 0 and bool(spot.board)


def _can_raise(spot: Spot) -> bool:
    return spot.min_raise is not None


_LIMPING = LeakType(
    name="limping",
    title="Limping",
    behavior="just call the big blind in an unraised pot",
    advice="When nobody has raised, raise your good hands and fold the rest.",
    is_opportunity=is_unraised_preflop,
    classes=_PASSIVE,
    alternatives=_FOLD | _AGGRESSIVE,
)
_TOO_LOOSE = LeakType(
    name="too_loose",
    title="Too loose",
    behavior="call or raise before the flop",
    advice="Fold more weak hands before the flop, above all in early position and against a raise.",
    is_opportunity=_faces_preflop_bet,
    classes=_PASSIVE | _AGGRESSIVE,
    alternatives=_FOLD,
)
LEAK_TYPES = (
    LeakType(
        name="folding_free_checks",
        title="Folding free checks",
        behavior="fold with nothing to call",
        advice="When there is nothing to call, check: it costs nothing and keeps your equity.",
        is_opportunity=lambda spot: not spot.to_call,
        classes=_FOLD,
        alternatives=_PASSIVE | _AGGRESSIVE,
    ),
    LeakType(
        name="overbetting",
        title="Overbetting",
        behavior="bet or raise far above the usual size",
        advice="Bet at most about the pot: a huge bet folds worse hands and is called by better.",
        is_opportunity=_can_raise,
        classes=frozenset({ActionClass.OVERSIZED}),
        alternatives=_ANY_CLASS,
    ),
    LeakType(
        name="underbetting",
        title="Underbetting",
        behavior="bet or raise far below the usual size",
        advice="Size your bets by the pot, from a third of it up, and not by the big blind.",
        is_opportunity=_can_raise,
        classes=frozenset({ActionClass.UNDERSIZED}),
        alternatives=_ANY_CLASS,
    ),
    _LIMPING,
    _TOO_LOOSE,
    LeakType(
        name="too_tight",
        title="Too tight",
        behavior="fold before the flop",
        advice="Play more hands before the flop, above all on the button and in the big blind.",
        is_opportunity=_faces_preflop_bet,
        classes=_FOLD,
        alternatives=_PASSIVE | _AGGRESSIVE,
    ),
    LeakType(
        name="overfolding",
        title="Overfolding",
        behavior="fold to a bet after the flop",
        advice="Before folding a pair or a draw, compare its equity with the price of the call.",
        is_opportunity=_faces_postflop_bet,
        classes=_FOLD,
        alternatives=_PASSIVE | _AGGRESSIVE,
    ),
    LeakType(
        name="overcalling",
        title="Overcalling",
        behavior="call a bet after the flop",
        advice="Fold to a bet when you have no pair or draw that is worth its price.",
        is_opportunity=_faces_postflop_bet,
        classes=_PASSIVE,
        alternatives=_FOLD,
    ),
    LeakType(
        name="too_passive",
        title="Too passive",
        behavior="check or call when you could bet or raise",
        advice="Bet and raise your strong hands for value, and your best draws as semi-bluffs.",
        is_opportunity=lambda spot: _can_raise(spot) and not is_unraised_preflop(spot),
        classes=_PASSIVE,
        alternatives=_AGGRESSIVE,
    ),
    LeakType(
        name="too_aggressive",
        title="Too aggressive",
        behavior="bet or raise when you can",
        advice="Check or call with medium hands, and bluff mainly with draws.",
        is_opportunity=_can_raise,
        classes=_AGGRESSIVE,
        alternatives=_FOLD | _PASSIVE,
    ),
)
"""From the most specific to the least. A decision counts under the first that matches."""

type Attribution = Mapping[ReviewedDecision, LeakType | None]


@dataclass(frozen=True, kw_only=True)
class Leak:
    """The statistics of a leak type over a set of decisions."""

    leak_type: LeakType
    decisions: tuple[ReviewedDecision, ...]
    """The decisions that count under this leak, by descending loss."""
    opportunity_count: int
    rate: float
    """The fraction of the opportunities at which the player chose one of the leak's classes."""
    balanced_rate: float
    """The expected value of `rate` for `balanced`, with the same cards in the same spots."""

    @property
    def loss_big_blinds(self) -> float:
        return sum(decision.loss_big_blinds for decision in self.decisions)


def attribute_decisions(decisions: Sequence[ReviewedDecision]) -> Attribution:
    """Return the most specific leak type, if any, that each decision is an instance of.

    A limp with a hand that `balanced` folds is both limping and too loose. It counts as too loose
    only if that leak is significant without such limps, and limping is not.
    """
    attribution = {decision: _match_leak_type(decision) for decision in decisions}
    loose_attribution = attribution | {
        decision: _TOO_LOOSE
        for decision, leak_type in attribution.items()
        if leak_type is _LIMPING and _get_alternative(decision) is ActionClass.FOLD
    }
    is_loose = _is_significant(_TOO_LOOSE, attribution)
    is_only_loose = is_loose and not _is_significant(_LIMPING, loose_attribution)
    return loose_attribution if is_only_loose else attribution


def find_leaks(attribution: Attribution, hand_count: int) -> list[Leak]:
    """Return the leaks that their rate or their cost establishes, by descending loss."""

    def is_costly(leak: Leak) -> bool:
        mistake_count = sum(decision.assessment.is_mistake for decision in leak.decisions)
        min_loss = _MIN_LOSS_BB_PER_100 * hand_count / 100
        return mistake_count >= _MIN_MISTAKE_COUNT and leak.loss_big_blinds >= min_loss

    candidates = (measure_leak(leak_type, attribution) for leak_type in LEAK_TYPES)
    leaks = [
        leak
        for leak in candidates
        if leak.decisions
        and leak.rate > leak.balanced_rate
        and (is_costly(leak) or _is_significant(leak.leak_type, attribution))
    ]
    return sorted(leaks, key=lambda leak: (-leak.loss_big_blinds, -len(leak.decisions)))


def measure_leak(leak_type: LeakType, attribution: Attribution) -> Leak:
    opportunities = [d.assessment for d in attribution if _is_opportunity(leak_type, d)]
    instances = [decision for decision, other in attribution.items() if other is leak_type]
    observed_count = sum(item.played_class in leak_type.classes for item in opportunities)
    expected_count = sum(item.get_frequency(leak_type.classes) for item in opportunities)
    return Leak(
        leak_type=leak_type,
        decisions=tuple(sorted(instances, key=lambda decision: -decision.loss_big_blinds)),
        opportunity_count=len(opportunities),
        rate=observed_count / max(1, len(opportunities)),
        balanced_rate=expected_count / max(1, len(opportunities)),
    )


def _is_opportunity(leak_type: LeakType, decision: ReviewedDecision) -> bool:
    """Return whether the leak was possible. For a sizing leak, the player must have bet."""
    if leak_type.classes < _AGGRESSIVE and decision.assessment.played_class not in _AGGRESSIVE:
        return False
    return leak_type.is_opportunity(decision.spot)


def _get_alternative(decision: ReviewedDecision) -> ActionClass | None:
    """Return the class that `balanced` takes most often besides the played one, if it has one."""
    assessment = decision.assessment
    frequencies = {other: assessment.get_frequency({other}) for other in ActionClass}
    frequencies[assessment.played_class] = 0
    alternative = max(frequencies, key=frequencies.__getitem__)
    return alternative if frequencies[alternative] >= MIN_ACCEPTED_FREQUENCY else None


def _match_leak_type(decision: ReviewedDecision) -> LeakType | None:
    alternative = _get_alternative(decision)
    for leak_type in LEAK_TYPES:
        if (
            decision.assessment.played_class in leak_type.classes
            and alternative in leak_type.alternatives
            and leak_type.is_opportunity(decision.spot)
        ):
            return leak_type
    return None


def _is_significant(leak_type: LeakType, attribution: Attribution) -> bool:
    """Apply a one-sided exact test on the Poisson binomial distribution of the leak's count.

    A trial is an opportunity at which the player chose the leak's class or an alternative. Its
    probability is that of `balanced`, conditional on those classes. Instances of other leaks are
    omitted, which makes the test conservative.
    """
    trial_classes = leak_type.classes | leak_type.alternatives
    count_distribution, observed_count = np.ones(1), 0
    for decision, attributed_type in attribution.items():
        assessment = decision.assessment
        is_match = assessment.played_class in leak_type.classes
        trial_frequency = assessment.get_frequency(trial_classes)
        if (
            _is_opportunity(leak_type, decision)
            and assessment.played_class in trial_classes
            and trial_frequency
            and not (is_match and attributed_type not in (None, leak_type))
        ):
            probability = assessment.get_frequency(leak_type.classes) / trial_frequency
            probability += _TOLERATED_ERROR_RATE * (1 - probability)
            count_distribution = np.convolve(count_distribution, [1 - probability, probability])
            observed_count += is_match
    return bool(count_distribution[observed_count:].sum() < _SIGNIFICANCE_LEVEL)
