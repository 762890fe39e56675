"""The input and output types of a strategy."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any, Self

from pokerbot.poker.betting import Betting
from pokerbot.poker.cards import Card, Street
from pokerbot.poker.hand_history import HERO, Action, Hand, Move, classify_action, renumber_moves


@dataclass(frozen=True)
class Player:
    """A player dealt into this hand. `bet` is this street's, and is not part of `stack`."""

    seat: int
    stack: int
    bet: int = 0
    in_hand: bool = True
    """False after a fold. An all-in player is in the hand, with a `stack` of 0."""

    def __str__(self) -> str:
        bet = f", bet {self.bet}" if self.bet else ""
        state = ", folded" if not self.in_hand else "" if self.stack else ", all-in"
        return f"seat {self.seat}: stack {self.stack}{bet}{state}"


_intern_player = lru_cache(maxsize=4096, typed=True)(Player)


@dataclass(frozen=True, kw_only=True)
class Spot:
    """The information available to the hero at a decision."""

    hole: tuple[Card, ...]
    board: tuple[Card, ...]
    pot: int
    """The total pot, including this street's bets."""
    to_call: int
    """The amount to call, capped at the stack."""
    min_raise: int | None
    """The minimum chips that a bet or raise adds, including the call; None if raising is
    illegal."""
    big_blind: int
    players: tuple[Player, ...]
    """The players in seat order, starting with the hero."""
    equity: float
    """The expected pot share, 0 to 1, against a random hand for each remaining opponent."""
    dealer: int | None = None
    """The seat that acts last after the flop, if known."""
    moves: tuple[Move, ...] = ()
    """This hand's moves, starting with the blinds; incomplete if the hand was joined late."""
    past: tuple[Hand, ...] = field(default=(), repr=False)
    """The previous hands of this game."""
    seed: int = 0
    """The seed for a strategy's random choices, which makes a decision reproducible."""

    @classmethod
    def from_betting(
        cls,
        betting: Betting,
        hole: tuple[Card, ...],
        board: tuple[Card, ...],
        *,
        equity: float,
        past: tuple[Hand, ...] = (),
        seed: int = 0,
        seat_count: int = 10,
    ) -> Self:
        """Return the spot of the seat to act, renumbered as seat 0 of `seat_count` seats.

        `past` must already be numbered from that seat's point of view.
        """
        return cls(
            hole=hole,
            board=board,
            players=get_players(betting, seat_count),
            equity=equity,
            moves=renumber_moves(betting.moves, betting.seats_to_act[0], seat_count),
            past=past,
            seed=seed,
            **get_scalar_fields(betting, seat_count),
        )

    def __str__(self) -> str:
        return (
            f"{' '.join(self.hole)} on {' '.join(self.board) or 'no board'}, pot {self.pot},"
            f" {self.to_call} to call, stack {self.stack}, opponents {len(self.opponents)},"
            f" equity {self.equity:.1%}"
        )

    @property
    def street(self) -> Street:
        return Street.from_board(self.board)

    @property
    def stack(self) -> int:
        return self.players[0].stack

    @property
    def opponents(self) -> tuple[Player, ...]:
        """The other players that have not folded."""
        return tuple([player for player in self.players if player.in_hand and player.seat != HERO])

    @property
    def price(self) -> float:
        """The break-even equity of a call, excluding bets above the hero's total chips."""
        max_bet = self.players[0].bet + self.stack
        unmatched_chips = sum(
            [player.bet - max_bet for player in self.players if player.bet > max_bet]
        )
        return self.to_call / (self.pot - unmatched_chips + self.to_call)

    def raise_by(self, share: float) -> int | None:
        """Return the legal amount nearest to a call plus `share` of the resulting pot, or None."""
        if self.min_raise is None:
            return None
        amount = self.to_call + round(share * (self.pot + self.to_call))
        return min(self.stack, max(self.min_raise, amount))


def get_players(betting: Betting, seat_count: int) -> tuple[Player, ...]:
    """Return `Spot.players` for the seat to act, which becomes seat 0."""
    actor, stacks, bets = betting.seats_to_act[0], betting.stacks, betting.bets
    seats, active_seats = sorted(stacks), betting.active_seats
    actor_index = seats.index(actor)
    players = [
        _intern_player((seat - actor) % seat_count, stacks[seat], bets[seat], seat in active_seats)
        for seat in seats[actor_index:] + seats[:actor_index]
    ]
    return tuple(players)


def get_scalar_fields(betting: Betting, seat_count: int) -> dict[str, Any]:
    """Return the numeric `Spot` fields that `betting` determines, for the seat to act."""
    return {
        "pot": sum([move.chips for move in betting.moves]),
        "to_call": betting.to_call,
        "min_raise": betting.min_raise,
        "big_blind": betting.big_blind,
        "dealer": (betting.postflop_order[-1] - betting.seats_to_act[0]) % seat_count,
    }


class Verdict(StrEnum):
    FOLD = "Fold"
    CALL = "Call"
    RAISE = "Raise"


@dataclass(frozen=True)
class Decision:
    """A strategy's result. Call includes a check, and Raise includes a bet.

    `amount` applies to Raise: the chips to add, including the call, from `Spot.min_raise` to
    `Spot.stack`; None means the minimum. If raising is illegal, Raise calls.

    >>> print(Decision(Verdict.RAISE, "Top pair.", 120))
    Raise 120: Top pair.
    """

    verdict: Verdict
    reason: str = ""
    amount: int | None = None

    def to_action(self, spot: Spot) -> tuple[Action, int]:
        """Return the action that this decision takes in `spot`, and the chips that it adds."""
        if self.verdict is Verdict.FOLD:
            return Action.FOLD, 0
        chips = spot.to_call
        if self.verdict is Verdict.RAISE and spot.min_raise is not None:
            chips = self.amount or spot.min_raise
        has_bet = any(player.bet for player in spot.players)
        return classify_action(chips, spot.to_call, has_bet=has_bet), chips

    def __str__(self) -> str:
        amount = "" if self.amount is None else f" {self.amount}"
        return f"{self.verdict}{amount}{f': {self.reason}' if self.reason else ''}"
