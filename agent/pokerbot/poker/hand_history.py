"""The history of one hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

from pokerbot.poker.cards import Card, Street

HERO = 0
"""The seat of the bot, or of the followed player. Seats are numbered clockwise from it, 0 to 9."""


class Action(StrEnum):
    BLIND = "blind"
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"


def classify_action(chips: int, to_call: int, *, has_bet: bool) -> Action:
    """Return the action that adds `chips`. `has_bet` is whether this street has a bet or blind."""
    if chips > to_call:
        return Action.RAISE if has_bet else Action.BET
    return Action.CALL if chips else Action.CHECK


@dataclass(frozen=True)
class Move:
    """One player's action. `chips` is what it added to the pot, so a raise includes the call.

    >>> print(Move(3, Street.FLOP, Action.RAISE, 240, all_in=True))
    seat 3 raise 240 all-in
    """

    seat: int
    street: Street
    action: Action
    chips: int = 0
    all_in: bool = False

    def __str__(self) -> str:
        chips = f" {self.chips}" if self.chips else ""
        return f"seat {self.seat} {self.action}{chips}{' all-in' if self.all_in else ''}"


intern_move = lru_cache(maxsize=4096, typed=True)(Move)
"""`Move` with memoization, which is several times faster than a frozen dataclass's `__init__`."""


def renumber_moves(moves: Iterable[Move], hero_seat: int, seat_count: int) -> tuple[Move, ...]:
    """Return `moves` with the seats rotated so that `hero_seat` becomes seat 0."""
    if hero_seat == HERO:
        return tuple(moves)
    return tuple(
        [
            intern_move(
                (move.seat - hero_seat) % seat_count,
                move.street,
                move.action,
                move.chips,
                move.all_in,
            )
            for move in moves
        ]
    )


def format_betting(moves: Iterable[Move]) -> list[str]:
    """Return one line of text for each street's moves."""
    moves_by_street = groupby(moves, lambda move: move.street)
    return [
        f"{street}: {', '.join(map(str, street_moves))}" for street, street_moves in moves_by_street
    ]


@dataclass(frozen=True, kw_only=True)
class Hand:
    """The observed part of a finished hand. Mappings are keyed by seat."""

    stacks: Mapping[int, int]
    """The stacks before the blinds; empty if the start of the hand was not observed."""
    final_stacks: Mapping[int, int]
    small_blind: int = 0
    """The nominal small blind, which a short stack may not cover; 0 if it was not observed."""
    moves: tuple[Move, ...] = ()
    """The moves in order, starting with the small blind and the big blind."""
    board: tuple[Card, ...] = ()
    cards: Mapping[int, tuple[Card, ...]] = field(default_factory=dict)
    """The hero's hole cards, and those that opponents showed."""
    contenders: tuple[int, ...] = ()
    """The seats that had not folded at the end of the hand."""
    gap: str | None = None
    """The reason why `moves` is incomplete, or None if it is complete."""

    def __str__(self) -> str:
        lines = format_betting(self.moves)
        if self.gap:
            lines.append(f"later moves are unknown: {self.gap}")
        lines.append(f"board: {' '.join(self.board) or 'none'}")
        for seat, chips in self.final_stacks.items():
            cards_text = f" held {' '.join(self.cards[seat])} and" if seat in self.cards else ""
            change_text = f" ({chips - self.stacks[seat]:+})" if seat in self.stacks else ""
            lines.append(f"seat {seat}{cards_text} ends with {chips}{change_text}")
        return "\n".join(lines)
