"""The hero's position relative to the button."""

from dataclasses import dataclass

from pokerbot.poker.hand_history import HERO, Action, Hand, Move
from pokerbot.poker.spot import Spot


@dataclass(frozen=True)
class Position:
    """A position at the table. `str` gives its `name`."""

    name: str
    """Button, cutoff, middle, early, small blind or big blind. Heads-up the button posts the
    small blind."""
    behind: int
    """The number of opponents with cards and chips that act after the hero postflop."""

    def __str__(self) -> str:
        return self.name


def position(spot: Spot) -> Position | None:
    """Return the hero's position, or None if neither the blinds nor the dealer were observed."""
    order = _get_postflop_order([player.seat for player in spot.players], spot.moves, spot.dealer)
    if not order:
        return None
    later_seats = order[order.index(HERO) + 1 :]
    return Position(
        _get_name_from_order(order), sum(p.seat in later_seats for p in spot.opponents if p.stack)
    )


def get_position_name(hand: Hand) -> str | None:
    """Return the hero's position in a finished hand, or None if the blinds were not observed."""
    order = _get_postflop_order(sorted(hand.stacks), hand.moves, None)
    return _get_name_from_order(order) if HERO in order else None


def _get_postflop_order(seats: list[int], moves: tuple[Move, ...], dealer: int | None) -> list[int]:
    """Return the seats in postflop order of action, or an empty list if it is unknown."""
    if moves and moves[0].action is Action.BLIND and moves[0].seat in seats:
        first_index = seats.index(moves[0].seat) + (len(seats) == 2)
    elif dealer is not None:
        first_index = sum(seat <= dealer for seat in seats)
    else:
        return []
    return seats[first_index:] + seats[:first_index]


def _get_name_from_order(order: list[int]) -> str:
    hero_index, player_count = order.index(HERO), len(order)
    if hero_index == player_count - 1:
        return "button"
    if hero_index < 2:
        return "big blind" if hero_index or player_count == 2 else "small blind"
    if hero_index == player_count - 2:
        return "cutoff"
    return "middle" if hero_index - 2 >= (player_count - 4) // 2 else "early"
