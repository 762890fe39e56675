"""A review as plain data: the output of `review --json`, and the input of every other format."""

from collections.abc import Sequence
from copy import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from pokerbot.analysis.decision_loss import Assessment, describe_assessment, format_loss
from pokerbot.analysis.explanation import describe_bet_faced, format_action
from pokerbot.analysis.leaks import Leak
from pokerbot.analysis.review import Review, Trend, compute_loss_rate
from pokerbot.analysis.reviewed_decision import ReviewedDecision
from pokerbot.poker import Card, Street, draws, made_hand, position


class OptionData(Struct, kw_only=True):
    action: str
    frequency: float
    expected_chips: float


class ChoiceData(Struct, kw_only=True):
    """An answer that the practice page offers."""

    action: str
    is_mistake: bool
    grade: str


class DecisionData(Struct, kw_only=True):
    sitting: int
    """The index in `ReviewData.sittings`."""
    hand_num: int
    step: int
    """The 1-based index among the hand's decisions."""
    street: Street
    hole_cards: tuple[Card, ...]
    community_cards: tuple[Card, ...]
    screenshot: str | None
    played: str
    recommended: str
    loss_chips: float
    loss_bb: float
    is_mistake: bool
    leak: str | None
    grade: str
    options: list[OptionData]


class MistakeData(DecisionData, kw_only=True):
    loss: str
    holding: str
    situation: str
    reason: str
    opponent: str
    threats: str
    method: str
    choices: list[ChoiceData]


class LeakData(Struct, kw_only=True):
    name: str
    title: str
    count: int
    opportunities: int
    loss_bb: float
    loss_bb_per_100: float
    rate: float
    balanced_rate: float
    behavior: str
    advice: str
    hands: list[tuple[int, int, int]]
    """The sitting, hand number and step of each decision, by descending loss."""
    trend: Trend | None
    rate_by_sitting: list[float | None]


class SittingData(Struct, kw_only=True):
    directory: str
    started: str
    hands: int
    loss_bb_per_100: float | None


class ReviewData(Struct, kw_only=True):
    loss_bb_per_100: float | None
    hands: int
    unassessed_decisions: int
    trend: Trend | None
    leaks: list[LeakData]
    sittings: list[SittingData]
    mistakes: list[MistakeData]
    decisions: list[DecisionData]


def build_review_data(review: Review, directories: Sequence[Path]) -> ReviewData:
    """Convert `review`, whose sittings are the runs in `directories`."""
    return ReviewData(
        loss_bb_per_100=_round_optional(review.loss_bb_per_100, 2),
        hands=review.hand_count,
        unassessed_decisions=review.unassessed_count,
        trend=review.compute_loss_trend(),
        leaks=[_build_leak(review, index, leak) for index, leak in enumerate(review.leaks)],
        sittings=[
            SittingData(
                directory=str(directory),
                started=sitting.started,
                hands=len(sitting.hand_losses),
                loss_bb_per_100=_round_optional(sitting.loss_bb_per_100, 2),
            )
            for directory, sitting in zip(directories, review.sittings, strict=True)
        ],
        mistakes=[_build_mistake(review, decision) for decision in review.mistakes],
        decisions=[DecisionData(**_get_fields(review, item)) for item in review.attribution],
    )


def _build_leak(review: Review, index: int, leak: Leak) -> LeakData:
    sitting_leaks = [sitting.leaks[index] for sitting in review.sittings]
    return LeakData(
        name=leak.leak_type.name,
        title=leak.leak_type.title,
        count=len(leak.decisions),
        opportunities=leak.opportunity_count,
        loss_bb=round(leak.loss_big_blinds, 2),
        loss_bb_per_100=round(compute_loss_rate(leak.loss_big_blinds, review.hand_count) or 0, 2),
        rate=round(leak.rate, 4),
        balanced_rate=round(leak.balanced_rate, 4),
        behavior=leak.leak_type.behavior,
        advice=leak.leak_type.advice,
        hands=[(d.sitting_index, d.hand_number, d.decision_index + 1) for d in leak.decisions],
        trend=review.compute_leak_trend(index),
        rate_by_sitting=[round(s.rate, 4) if s.opportunity_count else None for s in sitting_leaks],
    )


def _build_mistake(review: Review, decision: ReviewedDecision) -> MistakeData:
    spot, assessment = decision.spot, decision.assessment
    assert assessment.explanation
    opponents = f"{len(spot.opponents)} opponent{'s' * (len(spot.opponents) != 1)}"
    table = ", ".join(map(str, filter(None, (position(spot), opponents, f"stack {spot.stack:,}"))))
    return MistakeData(
        **_get_fields(review, decision),
        **assessment.explanation._asdict(),
        loss=format_loss(assessment.loss_chips, spot.big_blind),
        holding="; ".join(map(str, (made_hand(spot), *draws(spot)))),
        situation=f"{table.capitalize()}. {describe_bet_faced(spot)}",
        method=assessment.method,
        choices=_build_choices(assessment, spot.big_blind),
    )


def _build_choices(assessment: Assessment, big_blind: int) -> list[ChoiceData]:
    """Grade each option and the played action, in ascending order of chips added."""
    values = {format_action(value): value for value in (assessment.played, *assessment.options)}
    choices = []
    for label in sorted(values, key=lambda key: (values[key].amount, key != "Fold")):
        choice = replace(assessment, played=values[label], played_label=label)
        grade = describe_assessment(choice, big_blind)
        choices.append(ChoiceData(action=label, is_mistake=choice.is_mistake, grade=grade))
    return choices


def _get_fields(review: Review, decision: ReviewedDecision) -> dict[str, Any]:
    """Return the fields of a `DecisionData`."""
    spot, assessment, leak = decision.spot, decision.assessment, review.get_leak(decision)
    return {
        "sitting": decision.sitting_index,
        "hand_num": decision.hand_number,
        "step": decision.decision_index + 1,
        "street": spot.street,
        "hole_cards": spot.hole,
        "community_cards": spot.board,
        "screenshot": decision.screenshot,
        "played": assessment.played_label,
        "recommended": format_action(assessment.recommended),
        "loss_chips": round(assessment.loss_chips, 1),
        "loss_bb": round(decision.loss_big_blinds, 2),
        "is_mistake": assessment.is_mistake,
        "leak": leak.leak_type.name if leak else None,
        "grade": describe_assessment(assessment, spot.big_blind),
        "options": [
            OptionData(
                action=format_action(option),
                frequency=round(option.frequency, 3),
                expected_chips=round(option.expected_chips, 1),
            )
            for option in assessment.options
        ],
    }


def _round_optional(value: float | None, decimal_places: int) -> float | None:
    return None if value is None else round(value, decimal_places)
