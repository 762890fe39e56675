"""One seat's view of a simulated game. These objects never hold another seat's hidden cards."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from pokerbot.poker import Betting, Card, Hand, Move, Player, Spot
from pokerbot.poker.hand_history import renumber_moves
from pokerbot.poker.spot import get_players, get_scalar_fields
from pokerbot.simulator.equity import compute_spot_equity


class SeatObserver:
    """The source of one seat's spots, in which that seat is seat 0.

    `public_hands` is the game's growing list of finished hands, with only the shown cards.
    """

    def __init__(self, seat: int, seat_count: int, public_hands: list[Hand]) -> None:
        self._seat, self.seat_count, self._public_hands = seat, seat_count, public_hands
        self._past: list[Hand] = []
        self.holes: list[tuple[Card, ...]] = []
        """This seat's hole cards in each hand so far, including the current hand."""

    def create_spot(self, betting: Betting, board: tuple[Card, ...], seed: int) -> Spot:
        """Return the spot of this seat, which must be the actor of `betting`."""
        fields = get_scalar_fields(betting, self.seat_count)
        fields["hole"], fields["board"], fields["seed"] = self.holes[-1], board, seed
        spot = object.__new__(_LazySpot)  # `__init__` would require every field
        object.__setattr__(spot, "__dict__", fields)
        object.__setattr__(spot, "_source", (self, betting, len(self._public_hands)))
        return spot

    def get_moves(self, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        return renumber_moves(moves, self._seat, self.seat_count)

    def get_hand(self, index: int) -> Hand:
        """Return the finished hand at `index`, renumbered and with this seat's hole cards."""
        hand = self._public_hands[index]
        return Hand(
            stacks=self._renumber_keys(hand.stacks),
            final_stacks=self._renumber_keys(hand.final_stacks),
            small_blind=hand.small_blind,
            moves=self.get_moves(hand.moves),
            board=hand.board,
            cards=self._renumber_keys({**hand.cards, self._seat: self.holes[index]}),
            contenders=tuple(self._renumber_keys(dict.fromkeys(hand.contenders))),
        )

    def get_past(self, hand_count: int) -> tuple[Hand, ...]:
        self._past += map(self.get_hand, range(len(self._past), hand_count))
        return tuple(self._past[:hand_count])

    def _renumber_keys[T](self, values: Mapping[int, T]) -> dict[int, T]:
        renumbered = {(seat - self._seat) % self.seat_count: values[seat] for seat in values}
        return dict(sorted(renumbered.items()))


class _LazySpot(Spot):
    """A `Spot` that computes `equity`, `players`, `moves` and `past` on first access.

    It compares, prints, copies and pickles as a plain `Spot`.
    """

    __slots__ = ("_source",)
    _source: tuple[SeatObserver, Betting, int]
    """The seat's observer, the betting state, and the number of finished hands."""

    @cached_property
    def equity(self) -> float:
        estimate = compute_spot_equity(self.hole, self.board, len(self.opponents), self.seed)
        return estimate.equity_pct / 100

    @cached_property
    def past(self) -> tuple[Hand, ...]:
        observer, _, hand_count = self._source
        return observer.get_past(hand_count)

    @cached_property
    def players(self) -> tuple[Player, ...]:
        observer, betting, _ = self._source
        return get_players(betting, observer.seat_count)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        observer, betting, _ = self._source
        return observer.get_moves(betting.moves)

    def __getattr__(self, name: str) -> Any:
        """Change nothing; without this hook, msgspec encodes only the fields in `__dict__`."""
        return object.__getattribute__(self, name)

    def __eq__(self, other: object) -> bool:
        return Spot(**self._get_fields()) == other

    __hash__ = Spot.__hash__

    def __repr__(self) -> str:
        return repr(Spot(**self._get_fields()))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Spot, **self._get_fields()), ()

    def _get_fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
