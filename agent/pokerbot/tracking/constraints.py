"""Constraints that observations place on a hand's betting sequence."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

from pokerbot.poker import HERO, Action, Betting, Street, TableView
from pokerbot.poker.pots import distribute_pots, sum_contributions
from pokerbot.tracking.views import get_badge_actions, has_showdown_fade, shows_hero_fold

_MAX_RANKED_SEAT_COUNT = 4
"""A payout to more seats than this is accepted without enumerating their ranks."""


@dataclass(frozen=True, kw_only=True)
class Constraint(ABC):
    """A condition that some state of the betting sequence satisfies. Mappings are by seat."""

    stacks: Mapping[int, int]
    street: Street | None = None
    """The street of the visible board, or None if the board was not observed."""
    active_seats: frozenset[int] = frozenset()
    folded_seats: frozenset[int] = frozenset()
    """A seat whose state is unknown is in neither set."""
    badges: Mapping[int, Action] = field(default_factory=dict)
    is_showdown: bool = False
    is_continuous: bool = False
    """Whether the hero had no unobserved decision since the previous constraint."""

    @abstractmethod
    def matches(self, betting: Betting) -> bool:
        """Return whether the table can look as observed in the state `betting`."""

    @abstractmethod
    def get_min_stack(self, seat: int, street: Street) -> int:
        """Return a lower bound on the stack of `seat` during `street`."""

    def admits(self, betting: Betting) -> bool:
        """Return False only if no continuation of `betting` matches."""
        if betting.stacks.keys() != self.stacks.keys() or (
            self.street and betting.street.card_count > self.street.card_count
        ):
            return False
        if not self._is_satisfiable:
            return False
        calling_seats = betting.seats_to_act if self._follows_street(betting.street) else ()
        for seat, stack in betting.stacks.items():
            if stack == self.stacks[seat] and seat not in self.active_seats:
                continue  # the seat has folded, or can do so
            if seat not in betting.active_seats:
                return False
            to_call = betting.current_bet - betting.bets[seat] if seat in calling_seats else 0
            if max(0, stack - to_call) < self.get_min_stack(seat, betting.street):
                return False
        return True

    def is_affordable(self, betting: Betting) -> bool:
        """Return whether no seat has paid more than it can have. Weaker than `admits`."""
        return betting.stacks.keys() == self.stacks.keys() and all(
            stack >= self.get_min_stack(seat, betting.street)
            for seat, stack in betting.stacks.items()
        )

    def iter_critical_stacks(self, seat: int) -> Iterator[int]:
        """Yield the values with which `matches` compares the stack of `seat`."""
        yield self.stacks[seat]

    def merge(self, later: Constraint) -> Self:
        """Return this constraint with the cards that a later view of the same state reveals."""
        return replace(
            self,
            active_seats=self.active_seats | later.active_seats,
            folded_seats=self.folded_seats | (later.folded_seats & {HERO}),
            is_showdown=self.is_showdown or later.is_showdown,
        )

    @cached_property
    def _is_satisfiable(self) -> bool:
        """Whether enough seats can hold cards, and each folded one has kept some chips."""
        return (
            self.folded_seats.isdisjoint(self.active_seats)
            and len(self.stacks) - len(self.folded_seats) > self.is_showdown
            and all(self.stacks[seat] for seat in self.folded_seats)
        )

    def _follows_street(self, street: Street) -> bool:
        """Return whether the betting on `street` is complete in any matching state."""
        return True

    def _matches_seats(self, betting: Betting, street: Street) -> bool:
        """Return whether the cards fit, and each badge is its seat's last action on `street`."""
        last_actions = get_last_actions(betting, street)
        return (
            self.active_seats.issubset(betting.active_seats)
            and self.folded_seats.isdisjoint(betting.active_seats)
            and (len(betting.active_seats) > 1 or not self.is_showdown)
            and all(
                last_actions.get(seat) is action
                or (action is not Action.FOLD and is_redundant_decision(betting, seat))
                for seat, action in self.badges.items()
            )
        )


@dataclass(frozen=True, kw_only=True)
class TableConstraint(Constraint):
    """The table before the pot is paid."""

    street: Street
    bets: Mapping[int, int]
    is_decision: bool
    is_betting_over: bool

    def matches(self, betting: Betting) -> bool:
        if betting.stacks != self.stacks or not self._matches_street(betting):
            return False
        # PokerTH draws a street's last action both before and after it collects the bets.
        is_round_complete = betting.actor is None or betting.street is not self.street
        if any(self.bets.values()) or not is_round_complete:
            bets = sum_contributions(move for move in betting.moves if move.street is self.street)
            if any(bets[seat] != bet for seat, bet in self.bets.items()):
                return False
        # A fold badge stays until all badges are cleared, so without it the fold came earlier.
        lacks_fold_badge = HERO in self.folded_seats and HERO not in self.badges
        is_uncleared = self.badges or not is_round_complete
        if lacks_fold_badge and is_uncleared and HERO in get_last_actions(betting, self.street):
            return False
        street = min(betting.street, self.street, key=lambda street: street.card_count)
        return self._matches_seats(betting, street)

    def _matches_street(self, betting: Betting) -> bool:
        if self.is_decision:
            is_hero_due = betting.actor == HERO or is_redundant_decision(betting)
            return is_hero_due and betting.street is self.street
        if betting.actor is None:
            is_runout = betting.street.card_count < self.street.card_count
            return betting.street is self.street or (is_runout and len(betting.active_seats) > 1)
        is_current_street = self.street in (betting.street, betting.moves[-1].street)
        return is_current_street and not self.is_betting_over

    def _follows_street(self, street: Street) -> bool:
        return street is not self.street

    def get_min_stack(self, seat: int, street: Street) -> int:
        return self.stacks[seat] + (0 if street is self.street else self.bets[seat])

    def admits(self, betting: Betting) -> bool:
        if not super().admits(betting):
            return False
        has_visible_bets = self.is_decision or any(self.bets.values())
        return not (has_visible_bets and betting.street is self.street) or all(
            betting.stacks[seat] + betting.bets[seat] == stack + self.bets[seat]
            for seat, stack in self.stacks.items()
        )

    def iter_critical_stacks(self, seat: int) -> Iterator[int]:
        yield from (self.stacks[seat], self.stacks[seat] + self.bets[seat])


@dataclass(frozen=True, kw_only=True)
class PayoutConstraint(Constraint):
    """The stacks after the pot is paid. Any ranking of the hands may have produced them."""

    starting_stacks: Mapping[int, int] | None
    """The stacks that the betting's moves start from, or None if the side pots are unknown."""
    winners: frozenset[int] = frozenset()
    """Seats that are known to hold the best hand."""

    def matches(self, betting: Betting) -> bool:
        if betting.actor is not None or not self.admits(betting):
            return False
        last_street = Street.RIVER if len(betting.active_seats) > 1 else betting.street
        return (
            self.street in (last_street, None)
            and self._matches_seats(betting, betting.street)
            and self._matches_payout(betting)
        )

    def _matches_payout(self, betting: Betting) -> bool:
        if any(stack > self.stacks[seat] for seat, stack in betting.stacks.items()):
            return False
        paid_seats = [
            seat for seat in betting.active_seats if betting.stacks[seat] < self.stacks[seat]
        ]
        if self.starting_stacks is None or len(paid_seats) > _MAX_RANKED_SEAT_COUNT:
            return bool(paid_seats)
        worst_ranks = dict.fromkeys(betting.active_seats, len(paid_seats))
        contributions = sum_contributions(betting.moves)
        # PokerTH 2 marks only those of the best hands that have paid least.
        marked_contribution = min((contributions[seat] for seat in self.winners), default=0)
        rank_options = [
            [0]
            if seat in self.winners
            else range(contributions[seat] <= marked_contribution, len(paid_seats))
            for seat in paid_seats
        ]
        return any(
            distribute_pots(betting, worst_ranks | dict(zip(paid_seats, ranks, strict=True)))
            == self.stacks
            for ranks in product(*rank_options)
        )

    def get_min_stack(self, seat: int, street: Street) -> int:
        return self.stacks[seat] if seat in self._unpaid_seats else 0

    def admits(self, betting: Betting) -> bool:
        if not super().admits(betting):
            return False
        # Seats that have each paid more than anybody lost must tie, and so have equal profits,
        # except for one odd chip per pot.
        max_loss = -min(self._profits.values(), default=0)
        tied_profits = [
            profit
            for seat, profit in self._profits.items()
            if self.stacks[seat] - profit - betting.stacks[seat] > max_loss
        ]
        return not tied_profits or max(tied_profits) - min(tied_profits) < len(self.stacks)

    @cached_property
    def _profits(self) -> dict[int, int]:
        starting_stacks = self.starting_stacks or {}
        return {seat: self.stacks.get(seat, 0) - stack for seat, stack in starting_stacks.items()}

    @cached_property
    def _unpaid_seats(self) -> frozenset[int]:
        """The seats that are known to receive nothing from the pot.

        A hand other than the best receives a side pot or a refund only if the best is all-in, and
        then some seat loses at least that hand's starting stack. Otherwise only the best hands are
        paid, and their profits are equal except for odd chips.
        """
        profits = self._profits
        max_loss = -min(profits.values(), default=0)
        for seat, stack in (self.starting_stacks or {}).items():
            # An all-in best hand gains at least its share of one loser's matching chips.
            if stack <= max_loss and profits[seat] >= stack // len(profits):
                return self.folded_seats
        min_winning_profit = max(0, max(profits.values(), default=0) - len(profits))
        return self.folded_seats.union(s for s in profits if profits[s] < min_winning_profit)


def build_constraint(
    view: TableView, starting_stacks: Mapping[int, int] | None, *, is_continuous: bool
) -> Constraint:
    """Return all that `view` proves. See `PayoutConstraint` for `starting_stacks`."""
    winners = frozenset(seat.number for seat in view.seats if seat.badge == "winner")
    active_seats = winners | {seat.number for seat in view.opponents}
    is_faded = not view.street and has_showdown_fade(view)
    # An opponent's cards can fade to nothing, and that looks like a fold.
    may_be_fading = is_faded or not (view.street or view.finished)
    folded_seats = set() if may_be_fading else view.stacks.keys() - active_seats - {HERO}
    common_fields: dict[str, Any] = {
        "stacks": view.stacks,
        "street": Street.from_board(view.board),
        "active_seats": active_seats | ({HERO} if view.my_turn else set()),
        "folded_seats": frozenset(folded_seats | ({HERO} if shows_hero_fold(view) else set())),
        "badges": get_badge_actions(view),
        "is_showdown": is_faded or any(seat.cards for seat in view.opponents),
        "is_continuous": is_continuous,
    }
    if view.finished:
        return PayoutConstraint(**common_fields, starting_stacks=starting_stacks, winners=winners)
    return TableConstraint(
        **common_fields,
        bets={seat.number: seat.bet for seat in view.seats},
        is_decision=view.my_turn,
        is_betting_over=bool(winners),
    )


def get_last_actions(betting: Betting, street: Street) -> dict[int, Action]:
    """Return each seat's last action on `street`."""
    return {move.seat: move.action for move in betting.moves if move.street is street}


def is_redundant_decision(betting: Betting, seat: int = HERO) -> bool:
    """Return whether PokerTH 2 gives the blind in `seat` a decision after the betting is over.

    It does so when all remaining opponents are all-in for no more than that blind.
    """
    return (
        betting.actor is None
        and betting.street is Street.PREFLOP
        and get_last_actions(betting, Street.PREFLOP).get(seat) is Action.BLIND
    )
