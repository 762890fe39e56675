"""Construction and distribution of the main pot and side pots."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pokerbot.poker.betting import Betting
from pokerbot.poker.hand_history import HERO, Move


class Pot(NamedTuple):
    chips: int
    seats: tuple[int, ...]
    """The seats that are eligible for the pot or, after `award_pots`, that win it."""


def sum_contributions(moves: Iterable[Move]) -> Counter[int]:
    """Return the chips that each seat added in `moves`."""
    contributions: Counter[int] = Counter()
    for move in moves:
        contributions[move.seat] = contributions.get(move.seat, 0) + move.chips
    return contributions


def build_pots(contributions: Counter[int], active_seats: Sequence[int]) -> list[Pot]:
    """Return the main pot, then the side pots. An uncalled bet is a pot with one eligible seat."""
    pots, assigned_chips = [], 0
    for level in sorted({contributions[seat] for seat in active_seats} - {0}):
        total = sum([chips if chips < level else level for chips in contributions.values()])
        seats = tuple([seat for seat in active_seats if contributions[seat] >= level])
        pots.append(Pot(total - assigned_chips, seats))
        assigned_chips = total
    return pots


def award_pots(pots: Iterable[Pot], ranks: Mapping[int, int]) -> list[Pot]:
    """Return the pots with their winners, merging consecutive pots that have the same winners.

    A lower rank is better. A seat that is missing from `ranks` wins nothing.
    """
    awarded_pots: list[Pot] = []
    for chips, seats in pots:
        best_rank = min([ranks[seat] for seat in seats if seat in ranks] or [-1])
        winners = tuple([seat for seat in seats if ranks.get(seat) == best_rank])
        if awarded_pots and awarded_pots[-1].seats == winners:
            chips += awarded_pots.pop().chips
        awarded_pots.append(Pot(chips, winners))
    return awarded_pots


def distribute_pots(betting: Betting, ranks: Mapping[int, int]) -> dict[int, int]:
    """Return the final stacks, given the rank of each active seat.

    As in PokerTH, odd chips go one each to the winners, clockwise from the dealer. Chips above
    every active seat's contribution are refunded.

    >>> betting = Betting.start({0: 100, 1: 100, 2: 100}, small_blind_seat=0, small_blind=5)
    >>> distribute_pots(betting.add_chips(100).fold().add_chips(90), {1: 7, 2: 7})
    {0: 95, 1: 103, 2: 102}
    """
    contributions = sum_contributions(betting.moves)
    max_contribution = max([contributions[seat] for seat in betting.active_seats])
    stacks = dict(betting.stacks)
    for seat, chips in contributions.items():
        if chips > max_contribution:
            stacks[seat] += chips - max_contribution
    for pot in award_pots(build_pots(contributions, betting.active_seats), ranks):
        pot_share, odd_chip_count = divmod(pot.chips, len(pot.seats))
        for index, seat in enumerate(pot.seats):
            stacks[seat] += pot_share + (index < odd_chip_count)
    return stacks


def get_finishing_position(
    starting_stacks: Mapping[int, int], final_stacks: Mapping[int, int]
) -> int:
    """Return the hero's finishing position from the stacks of the hand that ends its game.

    Of two players eliminated in one hand, the one with the larger starting stack ranks higher.

    >>> get_finishing_position({0: 30, 1: 50, 2: 20, 3: 90}, {0: 0, 1: 0, 2: 0, 3: 190})
    3
    """
    if final_stacks[HERO]:
        return 1
    return 1 + sum(
        chips > 0 or starting_stacks.get(seat, 0) > starting_stacks[HERO]
        for seat, chips in final_stacks.items()
    )
