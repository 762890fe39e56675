"""Attribution of decisions to leaks, and the evidence that a leak requires."""

import random

import pytest

from pokerbot.analysis.decision_loss import ActionClass, Assessment
from pokerbot.analysis.leaks import attribute_decisions, find_leaks
from pokerbot.analysis.reviewed_decision import ReviewedDecision
from pokerbot.poker import Action
from pokerbot.strategy.balanced import ActionValue
from support.journals import make_spot

UNRAISED, RAISED = make_spot("As Ks"), make_spot("As Ks", "", 50, small_blind_seat=1)
CHECKED_TO, BET_INTO = (make_spot("As Ks", "2c 7d Jh", 10, 0, chips) for chips in (0, 20))
ACTIONS = {"fold": Action.FOLD, "call": Action.CALL, "check": Action.CHECK, "bet": Action.BET}
CLASSES = {"fold": ActionClass.FOLD, "bet": ActionClass.AGGRESSIVE}


def make_decision(spot, played, *, played_class=None, loss_chips=10, **frequencies):
    """Return a decision in which each action without a frequency loses `loss_chips`."""
    values = {
        name: ActionValue(
            action=action,
            amount=0,
            all_in=False,
            frequency=frequencies.get(name, 0),
            expected_chips=0 if name in frequencies else -loss_chips,
        )
        for name, action in ACTIONS.items()
    }
    assessment = Assessment(
        played=values[played],
        played_label=played,
        played_class=played_class or CLASSES.get(played, ActionClass.PASSIVE),
        options=tuple(values[name] for name in frequencies),
        recommended=values[max(frequencies, key=frequencies.get)],
        close_margin=2,
        method="",
    )
    return ReviewedDecision(
        sitting_index=0,
        hand_number=1,
        decision_index=0,
        screenshot=None,
        spot=spot,
        assessment=assessment,
    )


def repeat_decision(count, *arguments, **keywords):
    return [make_decision(*arguments, **keywords) for _ in range(count)]


def find_leak_names(decisions):
    return [leak.leak_type.name for leak in find_leaks(attribute_decisions(decisions), 200)]


@pytest.mark.parametrize(
    ("expected_name", "spot", "played", "keywords"),
    [
        ("folding_free_checks", CHECKED_TO, "fold", {"check": 1}),
        ("limping", UNRAISED, "call", {"bet": 1}),
        ("limping", UNRAISED, "call", {"fold": 1}),
        ("too_loose", UNRAISED, "bet", {"fold": 1}),
        ("too_loose", RAISED, "call", {"fold": 1}),
        ("too_tight", UNRAISED, "fold", {"bet": 1}),
        ("overfolding", BET_INTO, "fold", {"call": 1}),
        ("overcalling", BET_INTO, "call", {"fold": 1}),
        ("too_passive", BET_INTO, "call", {"bet": 1}),
        ("too_passive", CHECKED_TO, "check", {"bet": 1}),
        ("too_aggressive", CHECKED_TO, "bet", {"check": 1}),
        ("overbetting", CHECKED_TO, "bet", {"check": 1, "played_class": ActionClass.OVERSIZED}),
        ("underbetting", CHECKED_TO, "bet", {"bet": 1, "played_class": ActionClass.UNDERSIZED}),
    ],
)
def test_find_leaks_repeated_deviation_names_only_most_specific(
    expected_name, spot, played, keywords
):
    assert find_leak_names(repeat_decision(6, spot, played, **keywords)) == [expected_name]
    assert find_leak_names(repeat_decision(2, spot, played, loss_chips=2000, **keywords)) == []


def test_find_leaks_one_side_of_mix_is_found_by_rate():
    decisions = repeat_decision(30, CHECKED_TO, "check", check=0.6, bet=0.4)
    (leak,) = find_leaks(attribute_decisions(decisions), 200)
    assert (leak.leak_type.name, leak.loss_big_blinds) == ("too_passive", 0)
    assert (leak.rate, leak.balanced_rate) == pytest.approx((1, 0.6))


def test_find_leaks_costly_mistakes_below_balanced_rate_are_no_leak():
    missed_bets = repeat_decision(20, CHECKED_TO, "check", bet=1)
    bad_bluffs = repeat_decision(5, CHECKED_TO, "bet", check=1, loss_chips=500)
    assert find_leak_names(missed_bets + bad_bluffs) == ["too_passive"]


def test_find_leaks_rare_costly_mistakes_are_found_by_cost():
    decisions = repeat_decision(150, BET_INTO, "fold", fold=1)
    assert find_leak_names(decisions + repeat_decision(4, BET_INTO, "call", fold=1)) == []
    costly_calls = repeat_decision(4, BET_INTO, "call", fold=1, loss_chips=500)
    assert find_leak_names(decisions + costly_calls) == ["overcalling"]


@pytest.mark.parametrize(
    ("good_hand_action", "expected_names"),
    [("bet", ["too_loose"]), ("call", ["limping", "too_loose"])],
)
def test_attribute_decisions_weak_limps_depend_on_other_limps(good_hand_action, expected_names):
    decisions = [
        *repeat_decision(30, UNRAISED, "call", fold=1),
        *repeat_decision(10, UNRAISED, good_hand_action, bet=1),
        *repeat_decision(10, RAISED, "call", fold=1),
    ]
    assert find_leak_names(decisions) == expected_names


@pytest.mark.parametrize("seed", range(5))
def test_find_leaks_sampling_from_frequencies_finds_none(seed):
    rng, decisions = random.Random(seed), []
    for _ in range(300):
        weights = [rng.uniform(0.2, 1) for _ in range(3)]
        frequencies = {
            name: weight / sum(weights)
            for name, weight in zip(("fold", "call", "bet"), weights, strict=True)
        }
        (played,) = rng.choices(list(frequencies), weights)
        decisions.append(
            make_decision(rng.choice([UNRAISED, RAISED, BET_INTO]), played, **frequencies)
        )
    assert find_leak_names(decisions) == []
