"""The loss of a single decision."""

import pytest

from pokerbot.analysis.decision_loss import ActionClass, assess_action, describe_assessment
from pokerbot.poker import Action
from pokerbot.strategy.balanced import analyze_spot
from support.journals import make_spot

TOP_SET = make_spot("Ks Kd", "Kh 8h 7c", 50, 40, 0)


@pytest.mark.parametrize(
    "spot", [make_spot("9s 8s"), TOP_SET, make_spot("9h 8h", "Kh 6h 2c", 10, 0, 20)]
)
def test_assess_action_played_by_balanced_has_no_loss(spot):
    assessments = [
        assess_action(spot, value.action, value.amount)
        for value in analyze_spot(spot).actions
        if value.frequency
    ]
    assert {(item.loss_chips, item.is_mistake) for item in assessments} == {(0, False)}
    assert describe_assessment(assessments[0], 20).startswith("Good")


@pytest.mark.parametrize(
    ("spot", "action", "amount", "expected_class"),
    [
        (make_spot("As Ad"), Action.FOLD, 0, ActionClass.FOLD),
        (make_spot("7d 2c"), Action.RAISE, 4990, ActionClass.OVERSIZED),
        (make_spot("5c 3d", "Ah Kd Jc", 10, 0, 4980), Action.CALL, None, ActionClass.PASSIVE),
        (
            make_spot("3c 2d", "Ah Kd Jc 9s 8h", 10, 0, 0, 0, 0, 0, 0),
            Action.FOLD,
            0,
            ActionClass.FOLD,
        ),
    ],
)
def test_assess_action_blunder_is_explained_mistake(spot, action, amount, expected_class):
    assessment = assess_action(spot, action, amount)
    assert assessment.is_mistake and assessment.explanation.reason
    assert assessment.played_class is expected_class


def test_assess_action_unknown_size_has_loss_of_best_size():
    sizes = [value.amount for value in analyze_spot(TOP_SET).actions if value.amount]
    min_loss = min(assess_action(TOP_SET, Action.BET, size).loss_chips for size in sizes)
    assessment = assess_action(TOP_SET, Action.BET, None)
    assert (assessment.played_label, assessment.loss_chips) == ("Bet (size unknown)", min_loss)
