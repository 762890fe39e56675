from functools import cache
from itertools import permutations
from math import factorial
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerbot.evaluation.tasks import groups, make_task, score_answer
from pokerbot.evaluation.tasks.groups import Violation
from pokerbot.evaluation.tasks.partition import PartitionAnswer, PartitionProblem
from pokerbot.poker import DECK

LOW_CARDS_AND_ACES = [card for card in DECK if card[0] in "23456A"]


def generate_hands(cards, max_size):
    return st.lists(st.sampled_from(cards), min_size=1, max_size=max_size, unique=True).map(tuple)


@cache
def compute_reference_score(group):
    """Score `group` by trying every permutation of its Aces. Return None if it is illegal."""
    values = {card: "..23456789TJQK".find(card[0]) for card in group}
    aces = [card for card in group if card[0] == "A"]
    non_aces = sorted(set(group) - set(aces), key=values.get)
    if len(group) == 1:
        return -20 if aces else -values[non_aces[0]]
    if not aces and len(set(values.values())) == 1:
        return values[non_aces[0]] * factorial(len(group))
    if len(group) < 3 or len(non_aces) < 2:
        return None
    run_values = range(values[non_aces[0]], values[non_aces[-1]] + 1)
    for order in permutations(aces):
        remaining_aces, cards_by_value = iter(order), {values[card]: card for card in non_aces}
        run = [cards_by_value.get(value) or next(remaining_aces, None) for value in run_values]
        if len(run) == len(group) and set(run) == set(group):
            colors = "".join("r" if card[1] in "hd" else "b" for card in run)
            if "rr" not in colors and "bb" not in colors:
                return sum(run_values)
    return None


def iter_set_partitions(cards):
    if not cards:
        yield ()
        return
    for subpartition in iter_set_partitions(cards[1:]):
        yield (cards[:1], *subpartition)
        for index, group in enumerate(subpartition):
            yield (*subpartition[:index], (cards[0], *group), *subpartition[index + 1 :])


def normalize_partitions(partitions):
    return sorted(sorted(map(sorted, partition)) for partition in partitions)


def assert_solver_matches_enumeration(hand):
    candidates = (
        (partition, list(map(compute_reference_score, partition)))
        for partition in iter_set_partitions(hand)
    )
    totals = {partition: sum(scores) for partition, scores in candidates if None not in scores}
    max_score = max(totals.values())
    assert normalize_partitions(groups.find_optimal_partitions(hand)) == normalize_partitions(
        partition for partition in totals if totals[partition] == max_score
    )


@given(generate_hands(LOW_CARDS_AND_ACES, 8) | generate_hands(DECK, 8))
def test_find_optimal_partitions_matches_exhaustive_enumeration(hand):
    assert_solver_matches_enumeration(hand)


@pytest.mark.parametrize("hand", ["Ah As Ad Ac 2c 5h 7d 9h 4s 8c", "2c 3d 4s 2s 3h 4c 5d 6s Ah Kd"])
def test_find_optimal_partitions_with_ten_cards_matches_enumeration(hand):
    assert_solver_matches_enumeration(tuple(hand.split()))


@settings(max_examples=500)
@given(generate_hands(LOW_CARDS_AND_ACES, 5))
def test_score_group_matches_reference(group):
    score = groups.score_group(group)
    assert (None if isinstance(score, Violation) else score) == compute_reference_score(group)


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("4c 4h 4s", 24),
        ("4s 2c 3d", 9),
        ("2c Ad 4s", 9),
        ("Th As Ad Ks", 46),
        ("Kd", -13),
        ("2c As 4s", Violation.NON_ALTERNATING_COLORS),
        ("2c 3s 4d", Violation.NON_ALTERNATING_COLORS),
        ("2c 3d As", Violation.ACE_AT_END),
        ("Qc Kd As", Violation.ACE_AT_END),
        ("Ah As", Violation.ACES_AS_SET),
        ("4c 4h As", Violation.ACE_IN_SET),
        ("Ah 5c Ad", Violation.TOO_FEW_NON_ACES),
        ("2c 3d", Violation.SHORT_RUN),
        ("2c 3d 3h", Violation.REPEATED_VALUE),
        ("2c 3d 6s", Violation.MISSING_VALUE),
        ("", Violation.EMPTY_GROUP),
    ],
)
def test_score_group_returns_score_or_violation(group, expected):
    assert groups.score_group(group.split()) == expected


def test_score_answer_with_invalid_cards_lists_violations_and_uses_fallback():
    hand = PartitionProblem(0, ("4c", "4h", "9d", "Kd", "Qs"))
    answer = PartitionAnswer((("4c", "4h"), ("4c",), ("zz", "7h"), ("Kd", "Qs")), 0)
    score = score_answer(make_task("partition"), hand, answer)
    assert score.faults == (
        "left out: 9d",
        "used twice: 4c",
        "not in the hand: zz 7h",
        "a run of two cards: Kd Qs",
    )
    assert (score.valid, score.score, score.gap, score.claim_right) == (False, -42, 16, None)


def test_score_answer_with_incorrect_claim_stays_optimal():
    score = score_answer(
        make_task("partition"),
        PartitionProblem(0, ("4c", "4h")),
        PartitionAnswer((("4h", "4c"),), 9),
    )
    assert (score.optimal, score.claim_right, score.claim_error) == (True, False, 1)


def test_built_in_players_on_1500_hands_are_valid():
    task = make_task("partition")
    problems = [task.deal_problem(seed) for seed in range(2019, 3519)]
    scores = {
        name: [score_answer(task, problem, task.load_player(name)(problem)) for problem in problems]
        for name in task.built_in_players
    }
    assert all(
        score.valid and score.claim_right and score.gap >= 0
        for row in scores.values()
        for score in row
    )
    assert all(score.optimal for score in scores["exact"])
    assert fmean(score.gap for score in scores["singletons"]) == pytest.approx(104, abs=3.5)
