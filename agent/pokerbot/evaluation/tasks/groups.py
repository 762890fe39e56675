"""The partition task's scoring rules, exact solver and greedy baseline."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache
from itertools import combinations

from pokerbot.poker import DECK, RANKS, Card

type Group = tuple[Card, ...]
type Partition = tuple[Group, ...]

_ACE_VALUE = 20
_CARD_VALUES = {card: _ACE_VALUE if card[0] == "A" else RANKS.index(card[0]) + 2 for card in DECK}
_IS_RED = {card: card[1] in "hd" for card in DECK}


class Violation(StrEnum):
    """A rule that a partition breaks. The values are stored in the results."""

    MISSING_CARD = "left out"
    DUPLICATE_CARD = "used twice"
    UNKNOWN_CARD = "not in the hand"
    EMPTY_GROUP = "an empty group"
    ACES_AS_SET = "Aces as a set"
    ACE_IN_SET = "an Ace in a set"
    TOO_FEW_NON_ACES = "a run with fewer than two non-Aces"
    SHORT_RUN = "a run of two cards"
    REPEATED_VALUE = "a run that repeats a value"
    MISSING_VALUE = "a run that skips a value"
    ACE_AT_END = "an Ace at the end of a run"
    NON_ALTERNATING_COLORS = "a run whose colours do not alternate"


def score_group(group: Sequence[Card]) -> int | Violation:
    """Return the score of `group`, or the rule that it violates.

    >>> score_group(["4c", "4h", "4s"]), score_group(["2c", "Ad", "4s"]), score_group(["As"])
    (24, 9, -20)
    >>> print(score_group(["2c", "3d", "As"]))
    an Ace at the end of a run
    """
    if len(group) < 2:
        return -_CARD_VALUES[group[0]] if group else Violation.EMPTY_GROUP
    non_aces = [card for card in group if _CARD_VALUES[card] != _ACE_VALUE]
    values = {_CARD_VALUES[card] for card in non_aces}
    if len(non_aces) < 2:
        return Violation.TOO_FEW_NON_ACES if non_aces else Violation.ACES_AS_SET
    if len(values) == 1:
        has_ace = len(non_aces) < len(group)
        return Violation.ACE_IN_SET if has_ace else min(values) * math.factorial(len(group))
    if len(group) == 2:
        return Violation.SHORT_RUN
    if len(values) < len(non_aces):
        return Violation.REPEATED_VALUE
    run = range(min(values), max(values) + 1)
    if len(run) != len(group):
        return Violation.MISSING_VALUE if len(run) > len(group) else Violation.ACE_AT_END
    black_parities = {(_CARD_VALUES[card] + _IS_RED[card]) % 2 for card in non_aces}
    # If the non-Aces alternate, the Aces fit exactly when the count of red cards is as expected.
    expected_red_count = sum(value % 2 not in black_parities for value in run)
    if len(black_parities) > 1 or expected_red_count != sum(_IS_RED[card] for card in group):
        return Violation.NON_ALTERNATING_COLORS
    return sum(run)


def validate_partition(hand: Group, partition: Sequence[Sequence[str]]) -> list[str]:
    """Return a message for each violation in `partition`, with the cards involved."""
    card_counts = Counter(card for group in partition for card in group)
    invalid_cards = {
        Violation.MISSING_CARD: [card for card in hand if card not in card_counts],
        Violation.DUPLICATE_CARD: [card for card in hand if card_counts[card] > 1],
        Violation.UNKNOWN_CARD: [card for card in card_counts if card not in hand],
    }
    errors = [f"{rule}: {' '.join(cards)}" for rule, cards in invalid_cards.items() if cards]
    for group in dict.fromkeys(map(tuple, partition)):
        is_subset = len(set(group).intersection(hand)) == len(group)
        if is_subset and isinstance(violation := score_group(group), Violation):
            errors.append(f"{violation}: {' '.join(group) or '[]'}")
    return errors


def score_partition(partition: Sequence[Sequence[Card]]) -> int:
    """Return the total score of a partition whose groups are all legal."""
    return sum(int(score_group(group)) for group in partition)


def partition_into_singletons(hand: Group) -> Partition:
    return tuple((card,) for card in hand)


def partition_greedily(hand: Group) -> Partition:
    """Repeatedly take the highest-scoring group of the remaining cards."""
    remaining_cards, partition = set(hand), []
    for group in sorted(_list_legal_groups(hand), key=lambda group: -score_partition([group])):
        if remaining_cards.issuperset(group):
            remaining_cards.difference_update(group)
            partition.append(group)
    return tuple(partition)


def find_optimal_partitions(hand: Group) -> list[Partition]:
    """Return every highest-scoring partition, by dynamic programming over card bitmasks.

    Each partition's groups are sorted by descending score.

    >>> find_optimal_partitions(("2c", "4s", "Ad", "4h", "Kd"))
    [(('2c', 'Ad', '4s'), ('4h',), ('Kd',))]
    """
    scores = {group: score_partition([group]) for group in _list_legal_groups(hand)}
    masks = {group: sum(1 << hand.index(card) for card in group) for group in scores}

    @cache
    def solve_subset(subset_mask: int) -> tuple[int, list[Partition]]:
        if not subset_mask:
            return 0, [()]
        lowest_bit = subset_mask & -subset_mask  # branching on one card avoids duplicates
        candidates = [
            (group, *solve_subset(subset_mask ^ mask))
            for group, mask in masks.items()
            if mask & lowest_bit and mask & subset_mask == mask
        ]
        max_score = max(scores[group] + score for group, score, _ in candidates)
        return max_score, [
            (group, *subpartition)
            for group, score, subpartitions in candidates
            if scores[group] + score == max_score
            for subpartition in subpartitions
        ]

    _, partitions = solve_subset((1 << len(hand)) - 1)
    return [tuple(sorted(groups, key=lambda group: -scores[group])) for groups in partitions]


def _list_legal_groups(hand: Group) -> list[Group]:
    """Return each legal group once, with a run's cards in ascending order."""

    def extend_run(run: Group) -> Iterator[Group]:
        if len(run) > 2 and _CARD_VALUES[run[-1]] != _ACE_VALUE:
            yield run
        next_values = (_CARD_VALUES[run[0]] + len(run), _ACE_VALUE)
        for card in hand:
            is_next = _CARD_VALUES[card] in next_values and _IS_RED[card] != _IS_RED[run[-1]]
            if is_next and card not in run:
                yield from extend_run((*run, card))

    groups = list(partition_into_singletons(hand))
    for card in hand:
        if _CARD_VALUES[card] != _ACE_VALUE:
            same_rank = [other for other in hand if other[0] == card[0]]
            groups += [group for size in (2, 3, 4) for group in combinations(same_rank, size)]
            groups += extend_run((card,))
    return list({frozenset(group): group for group in groups}.values())
