"""The no-limit betting state machine, with PokerTH's rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from pokerbot.poker.cards import Street
from pokerbot.poker.hand_history import Action, Move, classify_action, intern_move

_NEXT_STREET = dict(pairwise(Street))


@dataclass(slots=True)  # not frozen, whose `__init__` would dominate a simulated hand
class Betting:
    """The betting state of one hand. Each action returns a new state; callers never mutate one.

    >>> betting = Betting.start({0: 5000, 1: 5000}, small_blind_seat=0, small_blind=10)
    >>> betting.actor, betting.to_call, betting.min_raise
    (0, 10, 30)
    >>> betting.add_chips(10).add_chips(0).street.value
    'flop'
    """

    postflop_order: tuple[int, ...]
    big_blind: int
    stacks: Mapping[int, int]
    bets: Mapping[int, int]
    active_seats: tuple[int, ...]
    """The seats that have not folded, in `postflop_order`."""
    seats_to_act: tuple[int, ...]
    """The seats that have yet to respond to `current_bet`, in order of action."""
    current_bet: int
    min_raise_increment: int
    street: Street = Street.PREFLOP
    is_raising_closed: bool = False
    """Whether an all-in below a full raise occurred, after which PokerTH allows no raise."""
    moves: tuple[Move, ...] = ()

    @classmethod
    def start(cls, stacks: Mapping[int, int], small_blind_seat: int, small_blind: int) -> Self:
        """Return the state after the blinds are posted."""
        seats = _rotate_seats(tuple(sorted(stacks)), small_blind_seat)
        postflop_order = seats[::-1] if len(seats) == 2 else seats
        bets, remaining, moves = dict.fromkeys(stacks, 0), dict(stacks), []
        for seat, blind in (seats[0], small_blind), (seats[1], 2 * small_blind):
            chips = bets[seat] = min(stacks[seat], blind)
            remaining[seat] -= chips
            moves.append(
                intern_move(seat, Street.PREFLOP, Action.BLIND, chips, not remaining[seat])
            )
        return cls(
            postflop_order=postflop_order,
            big_blind=2 * small_blind,
            stacks=remaining,
            bets=bets,
            active_seats=postflop_order,
            seats_to_act=tuple([seat for seat in seats[2:] + seats[:2] if remaining[seat]]),
            current_bet=2 * small_blind,
            min_raise_increment=2 * small_blind,
            moves=tuple(moves),
        )._close_round_if_complete()

    @property
    def actor(self) -> int | None:
        """The seat to act, or None once the betting is over."""
        return self.seats_to_act[0] if self.seats_to_act else None

    @property
    def to_call(self) -> int:
        seat = self.seats_to_act[0]
        stack, shortfall = self.stacks[seat], self.current_bet - self.bets[seat]
        return shortfall if shortfall < stack else stack

    @property
    def min_raise(self) -> int | None:
        """The minimum chips that the actor's bet or raise adds, or None if it cannot raise."""
        stack, to_call = self.stacks[self.seats_to_act[0]], self.to_call
        if self.is_raising_closed or stack <= to_call:
            return None
        return min(stack, to_call + self.min_raise_increment)

    def apply_action(self, action: Action | None, chips: int) -> Self:
        """Return the state after the actor folds or, for any other `action`, adds `chips`."""
        return self.fold() if action is Action.FOLD else self.add_chips(chips)

    def fold(self) -> Self:
        """Return the state after the actor folds."""
        seat = self.seats_to_act[0]
        state = self._copy_with_move(intern_move(seat, self.street, Action.FOLD, 0, False))
        state.active_seats = tuple([other for other in self.active_seats if other != seat])
        return state._close_round_if_complete()

    def add_chips(self, chips: int) -> Self:
        """Return the state after the actor adds `chips`: `to_call` calls, and more raises."""
        seat = self.seats_to_act[0]
        stack, bet = self.stacks[seat] - chips, self.bets[seat] + chips
        action = classify_action(chips, self.to_call, has_bet=self.current_bet > 0)
        state = self._copy_with_move(intern_move(seat, self.street, action, chips, not stack))
        if chips:
            state.stacks, state.bets = {**self.stacks, seat: stack}, {**self.bets, seat: bet}
        if (raise_size := bet - self.current_bet) > 0:
            other_seats = _rotate_seats(self.active_seats, seat)[1:]
            state.seats_to_act = tuple([other for other in other_seats if self.stacks[other]])
            state.current_bet = bet
            state.min_raise_increment = max(raise_size, self.min_raise_increment)
            state.is_raising_closed |= raise_size < self.min_raise_increment and not stack
        return state._close_round_if_complete()

    def _copy_with_move(self, move: Move) -> Self:
        """Return a copy with `move` appended and the actor removed from `seats_to_act`."""
        return type(self)(
            self.postflop_order,
            self.big_blind,
            self.stacks,
            self.bets,
            self.active_seats,
            self.seats_to_act[1:],
            self.current_bet,
            self.min_raise_increment,
            self.street,
            self.is_raising_closed,
            (*self.moves, move),
        )

    def _close_round_if_complete(self) -> Self:
        """Open the next street or end the betting, in place, if no seat has a decision left."""
        if len(self.seats_to_act) > 1:
            return self
        seats_with_chips = [seat for seat in self.active_seats if self.stacks[seat]]
        if len(seats_with_chips) < 2:
            highest_bet = max([self.bets[seat] for seat in self.active_seats])
            if not seats_with_chips or self.bets[seats_with_chips[0]] == highest_bet:
                self.seats_to_act = ()
                return self
        if not self.seats_to_act and self.street in _NEXT_STREET:
            self.street, self.seats_to_act = _NEXT_STREET[self.street], tuple(seats_with_chips)
            self.bets, self.current_bet = dict.fromkeys(self.bets, 0), 0
            self.min_raise_increment, self.is_raising_closed = self.big_blind, False
        return self


def _rotate_seats(seats: tuple[int, ...], first_seat: int) -> tuple[int, ...]:
    index = seats.index(first_seat)
    return seats[index:] + seats[:index]
