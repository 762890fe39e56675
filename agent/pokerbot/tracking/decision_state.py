"""Reconstruction of the betting state from one view of the hero's decision.

Every opponent has acted at most once since the hero's previous action, so the bets on the table
determine the state. Earlier betting matters only through each seat's contribution to the pot.
"""

from collections.abc import Mapping

from pokerbot.poker import HERO, Action, Betting, Move, Seat, Street, TableView
from pokerbot.tracking.views import get_badge_actions, get_hero


def build_decision_state(
    view: TableView,
    starting_stacks: Mapping[int, int] | None,
    small_blind_seat: int,
    small_blind: int,
) -> Betting:
    """Return the state at `view`. Its `moves` only carry the contributions and the badges.

    A `small_blind` below the true one gives a state that allows every legal continuation.
    """
    assert view.offer and view.street
    hero, street = get_hero(view), view.street
    opening = Betting.start(view.stacks, small_blind_seat, small_blind)
    order, big_blind = opening.postflop_order, opening.big_blind

    current_bet = max(hero.bet, big_blind if street is Street.PREFLOP else 0)
    min_raise_increment = big_blind
    for seat in view.seats[1:]:
        min_raise_increment = max(min_raise_increment, seat.bet - current_bet)
        current_bet = max(current_bet, seat.bet)
    current_bet = max(current_bet, hero.bet + view.offer.to_call)

    def is_due(seat: Seat) -> bool:
        if seat.bet < current_bet:
            return True
        if street is Street.PREFLOP:
            is_unraised = current_bet == big_blind or seat.badge is None
            return is_unraised and seat.number == opening.moves[1].seat
        return not current_bet and order.index(seat.number) > order.index(HERO)

    active_seats = {HERO, *(seat.number for seat in view.opponents)}
    return Betting(
        postflop_order=order,
        big_blind=big_blind,
        stacks=view.stacks,
        bets={seat.number: seat.bet for seat in view.seats},
        active_seats=tuple(seat for seat in order if seat in active_seats),
        seats_to_act=(HERO, *(s.number for s in view.opponents if s.stack and is_due(s))),
        current_bet=current_bet,
        min_raise_increment=min_raise_increment,
        street=street,
        is_raising_closed=not view.can_raise and hero.stack > view.offer.to_call,
        moves=_summarize_moves(view, street, starting_stacks),
    )


def _summarize_moves(
    view: TableView, street: Street, starting_stacks: Mapping[int, int] | None
) -> tuple[Move, ...]:
    """Return one move for each seat's earlier streets, and one for its bet on `street`."""
    earlier_moves = [
        Move(s.number, Street.PREFLOP, Action.BLIND, starting_stacks[s.number] - s.stack - s.bet)
        for s in view.seats
        if starting_stacks
    ]
    actions = get_badge_actions(view)
    current_moves = [
        Move(s.number, street, actions.get(s.number, Action.BLIND), s.bet) for s in view.seats
    ]
    return (*earlier_moves, *current_moves)


def get_equivalent_starting_stacks(view: TableView) -> dict[int, int] | None:
    """Return starting stacks that lead to the same payouts as the unknown true ones.

    Return None if a player went all-in on an earlier street, because its side pot is unknown.
    """
    if any(not (seat.stack or seat.bet) for seat in view.opponents):
        return None
    entrants = _get_street_entrants(view)
    contribution, remainder = divmod(view.total, len(entrants))
    stacks = {seat.number: seat.stack + seat.bet for seat in view.seats}
    for seat_number in stacks:
        if seat_number in entrants:
            stacks[seat_number] += contribution
        else:
            stacks[seat_number] += remainder
            remainder = 0
    return stacks


def get_starting_stack_range(view: TableView) -> range:
    """Return the hero's possible starting stacks: no seat has paid more of Total than it has."""
    hero = get_hero(view)
    min_contribution = -(-view.total // len(view.seats))
    max_contribution = view.total // len(_get_street_entrants(view))
    chips = hero.stack + hero.bet
    return range(chips + min_contribution, chips + max_contribution + 1)


def _get_street_entrants(view: TableView) -> set[int]:
    """Return the seats that are known to have begun this street with cards and chips."""
    return {s.number for s in view.seats if s.bet or (s.has_cards and s.stack)}
