"""Tournament progression: the button, the blind levels and eliminations."""

import itertools
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from pokerbot.poker import HERO, BlindSchedule
from pokerbot.poker.pots import get_finishing_position


class HandStart(NamedTuple):
    number: int
    """The hand's number in its game, from 1."""
    stacks: Mapping[int, int]
    """The chips of the remaining players, by seat."""
    small_blind_seat: int
    small_blind: int


def play_tournament(
    stacks: Mapping[int, int],
    blinds: BlindSchedule,
    dealer: int,
    play_hand: Callable[[HandStart], Mapping[int, int]],
) -> int:
    """Play until the hero is eliminated or has all the chips, and return its finishing position.

    `play_hand` returns the stacks after a hand. As in PokerTH, the button advances before
    eliminations, so it can land on an empty seat.

    >>> play_tournament({0: 50, 1: 50}, BlindSchedule(5, 8, 100), 0, lambda start: {0: 100, 1: 0})
    1
    """
    hand_numbers = itertools.count(1)
    while True:
        number, next_dealer = next(hand_numbers), _get_next_seat(dealer, stacks)
        small_blind_seat = next_dealer if len(stacks) > 2 else _get_next_seat(next_dealer, stacks)
        start = HandStart(number, stacks, small_blind_seat, blinds.get_small_blind(number))
        final_stacks = play_hand(start)
        remaining_stacks = {seat: chips for seat, chips in final_stacks.items() if chips}
        if HERO not in remaining_stacks or len(remaining_stacks) == 1:
            return get_finishing_position(stacks, final_stacks)
        stacks, dealer = remaining_stacks, next_dealer


def _get_next_seat(seat: int, seats: Collection[int]) -> int:
    """Return the first of `seats` that follows `seat` clockwise."""
    return min([other for other in seats if other > seat] or seats)
