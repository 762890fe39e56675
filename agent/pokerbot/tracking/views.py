"""Facts that one or two table views prove without a search."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from pokerbot.poker import HERO, Action, Seat, TableView
from pokerbot.poker.pots import build_pots
from pokerbot.poker.table_view import get_amount_to_call


def get_hero(view: TableView) -> Seat:
    """Return the hero's seat, which `view` must have."""
    assert view.hero
    return view.hero


def has_state_changed(earlier: TableView, later: TableView) -> bool:
    """Return whether the views differ in more than the controls and the typed amount."""
    return _normalize_view(earlier) != _normalize_view(later)


def _normalize_view(view: TableView) -> TableView:
    offer = view.offer and replace(view.offer, raise_amount=None)
    return replace(view, offer=offer, pause=None, not_local=None, network=False)


def is_different_deal(first: TableView, second: TableView) -> bool:
    """Return whether two views have the same game and hand numbers but different cards."""
    card_count = min(len(first.board), len(second.board))
    holes = {view.hero.cards for view in (first, second) if view.hero and view.hero.cards}
    has_other_cards = len(holes) > 1 or first.board[:card_count] != second.board[:card_count]
    return first.numbers == second.numbers and has_other_cards


def get_badge_actions(view: TableView) -> dict[int, Action]:
    """Return the action that each seat's badge names. All-in and winner badges name none."""
    return {
        seat.number: Action(seat.badge)
        for seat in view.seats
        if seat.badge and seat.badge in Action
    }


def has_showdown_fade(view: TableView) -> bool:
    """Return whether PokerTH has faded the cards that are not part of the winning hand."""
    return view.board_dimmed or any(
        seat.dimmed or (seat.badge == "winner" and not seat.has_cards) for seat in view.seats[1:]
    )


def shows_hero_fold(view: TableView) -> bool:
    """Return whether the hero's badge or faded cards prove a fold.

    False proves nothing: the cards take 0.8 s to fade, and the next street clears the badge.
    """
    hero = get_hero(view)
    is_showdown_possible = has_showdown_fade(view) or not (view.street or view.finished)
    is_faded_by_fold = hero.dimmed and hero.badge != "winner" and not is_showdown_possible
    return hero.badge == "fold" or is_faded_by_fold


def find_small_blind_seat(view: TableView) -> int | None:
    """Return the small blind's seat from the position markers, or None if none shows."""
    seat_count = len(view.seats)
    marker_indices = {seat.puck: index for index, seat in enumerate(view.seats)}
    if "big_blind" in marker_indices:
        return view.seats[marker_indices["big_blind"] - 1].number
    if "dealer" in marker_indices:
        return view.seats[(marker_indices["dealer"] + (seat_count > 2)) % seat_count].number
    return None


def read_small_blind(view: TableView) -> int | None:
    """Return the small blind, if a seat shows a full blind that it has not acted on yet."""
    small_blind_seat = find_small_blind_seat(view)
    if small_blind_seat is None or not view.starting_stacks:
        return None
    index = list(view.stacks).index(small_blind_seat)
    for multiple, seat in (2, view.seats[(index + 1) % len(view.seats)]), (1, view.seats[index]):
        # A badge is cleared when its seat is highlighted, which only a raise can cause again.
        may_have_acted = seat.badge or (seat.lit and get_amount_to_call(seat, view.seats))
        if seat.bet and seat.stack and seat.has_cards and not may_have_acted:
            return seat.bet // multiple
    return None


def get_start_cash(view: TableView) -> int:
    """Return each player's chips at the start of the game, provided that nobody has left."""
    return view.chips // len(view.seats)


def infer_starting_stacks(view: TableView) -> dict[int, int] | None:
    """Return the stacks before the blinds, or None if `view` alone does not determine them."""
    if view.starting_stacks:
        return view.starting_stacks
    if view.hand == 1:
        return dict.fromkeys(view.stacks, get_start_cash(view))
    # Seats that began this street with cards and chips have paid equal parts of Total.
    has_equal_contributions = all(
        seat.bet or seat.badge == "fold" or (seat.has_cards and seat.stack) for seat in view.seats
    )
    if view.street and view.hero and view.hero.lit and has_equal_contributions:
        contribution = view.total // len(view.seats)
        return {seat.number: seat.stack + seat.bet + contribution for seat in view.seats}
    return None


def is_profit_certain(view: TableView, starting_stacks: Mapping[int, int]) -> bool:
    """Return whether side pots that only the hero can win restore its starting stack."""
    if not view.street or any(seat.stack for seat in view.opponents):
        return False
    contributions = Counter({s.number: starting_stacks[s.number] - s.stack for s in view.seats})
    pots = build_pots(contributions, [HERO, *(seat.number for seat in view.opponents)])
    return sum(pot.chips for pot in pots if pot.seats == (HERO,)) >= max(1, contributions[HERO])


def infer_final_stacks(view: TableView, next_view: TableView) -> dict[int, int] | None:
    """Return the final stacks of `view`'s hand, if `next_view` shows the next hand's start."""
    if next_view.numbers != (view.game, view.hand + 1):
        return None
    starting_stacks = infer_starting_stacks(next_view)
    return starting_stacks and {seat: starting_stacks.get(seat, 0) for seat in view.stacks}
