"""The table state read from one image, and its consistency rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from pokerbot.errors import PokerbotError
from pokerbot.poker.cards import Card, CardError, Street, require_distinct
from pokerbot.poker.hand_history import HERO


class Impossible(PokerbotError):
    """Every region of an image was read, but the values violate the rules of the game."""


class PauseState(StrEnum):
    """The state of the Stop/Start button."""

    ENABLED = "enabled"
    ARMED = "armed"
    """Stop was pressed: the game pauses after this hand."""


@dataclass(frozen=True, kw_only=True)
class Seat:
    number: int
    stack: int
    bet: int = 0
    has_cards: bool = False
    cards: tuple[Card, ...] = ()
    """The face-up cards, from left to right."""
    dimmed: bool = False
    badge: str | None = None
    """fold, check, call, bet, raise, allin or winner."""
    puck: str | None = None
    """dealer, small_blind or big_blind."""
    lit: bool = False


@dataclass(frozen=True, kw_only=True)
class ActionButtons:
    """The action buttons at the hero's decision."""

    to_call: int
    raise_amount: int | None
    """The amount on the Bet/Raise button, which tracks the amount field; None if not visible."""
    all_in: bool


@dataclass(frozen=True, kw_only=True)
class TableView:
    """The table state in one image. Seat 0 is the hero: the bot, or the followed player."""

    game: int
    hand: int
    street: Street | None
    """The street label, which is blank at the result."""
    board: tuple[Card, ...]
    board_dimmed: bool = False
    """Whether board cards outside the winning hand are dimmed, as at a showdown."""
    total: int
    bets: int
    seats: tuple[Seat, ...]
    """Occupied seats, in order."""
    offer: ActionButtons | None = None
    pause: PauseState | None = None
    """None if the button is not visible."""
    not_local: str | None = None
    """The network indicator that is visible, or the local-game indicator that is missing."""
    network: bool = False
    """Whether `not_local` names a visible network indicator."""

    def __str__(self) -> str:
        hero, opponent_count = self.hero, len(self.opponents)
        parts = [
            self.street or "result",
            hero and hero.cards and f"hole {' '.join(hero.cards)}",
            self.board and f"board {' '.join(self.board)}",
            f"pot {self.pot}",
            hero and f"stack {hero.stack}",
            f"{opponent_count} opponent{'s' * (opponent_count != 1)}",
            f"my turn, {self.offer.to_call} to call" if self.offer else "not my turn",
            self.not_local,
        ]
        return ", ".join(str(part) for part in parts if part)

    @property
    def hero(self) -> Seat | None:
        """The hero's seat, or None after its elimination."""
        return self.seats[0] if self.seats and self.seats[0].number == HERO else None

    @property
    def my_turn(self) -> bool:
        return self.offer is not None

    @property
    def can_raise(self) -> bool:
        """Whether a bet or raise is available, even if the pointer occludes its amount."""
        if not self.offer or not self.hero:
            return False
        has_chips_to_raise = self.offer.all_in and self.hero.stack > self.offer.to_call
        return has_chips_to_raise or self.offer.raise_amount is not None

    @property
    def pot(self) -> int:
        return self.total + self.bets

    @property
    def chips(self) -> int:
        """All chips in the game."""
        return self.pot + sum(seat.stack for seat in self.seats)

    @property
    def stacks(self) -> dict[int, int]:
        return {seat.number: seat.stack for seat in self.seats}

    @property
    def starting_stacks(self) -> dict[int, int] | None:
        """The stacks before the blinds, or None once bets have been collected into Total."""
        if self.street is not Street.PREFLOP or self.total:
            return None
        return {seat.number: seat.stack + seat.bet for seat in self.seats}

    @property
    def numbers(self) -> tuple[int, int]:
        """The game number and the hand number."""
        return self.game, self.hand

    @property
    def progress(self) -> tuple[bool, int, int]:
        """A sort key that is non-decreasing within a hand."""
        return self.finished, len(self.board), self.pot

    @property
    def opponents(self) -> tuple[Seat, ...]:
        """The other players that have not folded."""
        return tuple(seat for seat in self.seats if seat.has_cards and seat.number != HERO)

    @property
    def finished(self) -> bool:
        """Whether the pot has been paid out."""
        return not self.pot and any(seat.badge == "winner" for seat in self.seats)

    def validate(self) -> None:
        """Raise `Impossible` unless the values are consistent with a settled table."""
        try:
            require_distinct([*self.board, *(card for seat in self.seats for card in seat.cards)])
            board_street = Street.from_board(self.board)
        except CardError as error:
            raise Impossible(str(error)) from error
        bet_total = sum(seat.bet for seat in self.seats)
        _require_condition(len(self.seats) >= 2, "fewer than two players are seated")
        _require_condition(
            bet_total == self.bets,
            f"the seats' bets sum to {bet_total} but the Bets label is {self.bets}",
        )
        _require_condition(
            self.street in (board_street, None), f"the {self.street} has {len(self.board)} cards"
        )
        _require_condition(
            bool(self.street or not self.bets), "blinds are posted but the street label is blank"
        )
        _require_condition(
            self.pot > 0 or self.finished, "the pot is 0 but no seat has a Winner label"
        )
        _require_condition(
            not (self.finished and self.street),
            "the pot is paid out but a street label is still visible",
        )
        _require_condition(
            not any(seat.has_cards and seat.badge == "fold" for seat in self.seats if seat.number),
            "a player who folded still has cards",
        )
        if self.offer:
            self._validate_decision(self.offer)

    def _validate_decision(self, offer: ActionButtons) -> None:
        hero = self.hero
        if hero is None or not hero.lit:
            raise Impossible("the action buttons are enabled but seat 0 is not highlighted")
        _require_condition(
            sum(seat.lit for seat in self.seats) == 1, "more than one seat is highlighted"
        )
        _require_condition(
            self.street is not None, "the action buttons are enabled but the street label is blank"
        )
        _require_condition(
            len(hero.cards) == 2, "the bot's cards are face down: turn anti-peek mode off"
        )
        _require_condition(
            hero.stack > 0 and not hero.dimmed,
            "the action buttons are enabled but seat 0 is all-in or has folded",
        )
        _require_condition(
            hero.badge is None, "the action buttons are enabled but seat 0 has an action label"
        )
        _require_condition(
            bool(self.opponents), "the action buttons are enabled but no opponent holds cards"
        )
        _require_condition(
            not any(seat.cards or seat.dimmed for seat in self.opponents),
            "the action buttons are enabled but an opponent's cards are face up",
        )
        is_preflop = self.street is Street.PREFLOP
        _require_condition(
            (self.total == 0) == is_preflop, f"the Total label is {self.total} on the {self.street}"
        )
        expected_call = get_amount_to_call(hero, self.seats)
        has_short_blind = is_preflop and any(not seat.stack for seat in self.opponents)
        _require_condition(
            offer.to_call == expected_call
            or (has_short_blind and expected_call < offer.to_call <= hero.stack),
            f"the bets imply a call of {expected_call} but the Call button shows {offer.to_call}",
        )
        _require_condition(
            offer.raise_amount is None or offer.to_call < offer.raise_amount <= hero.stack,
            f"a raise of {offer.raise_amount} is not between the call and the stack",
        )


def get_amount_to_call(player: Seat, seats: Iterable[Seat]) -> int:
    """Return the chips that `player` needs to match the highest bet, capped at its stack."""
    return min(player.stack, max(seat.bet for seat in seats) - player.bet)


def _require_condition(condition: bool, error_message: str) -> None:
    if not condition:
        raise Impossible(error_message)
