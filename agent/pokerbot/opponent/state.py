"""The state of a hand as a NumPy record, for compiled code.

It implements the rules of `poker.Betting` and `poker.pots`, and differential tests compare the two.
Seats are numbered contiguously, clockwise from the hero's seat 0.
"""

from typing import Any

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import STRENGTH_ROW_COUNT
from pokerbot.util import jit

MAX_SEAT_COUNT = 10
PREFLOP, FLOP, TURN, RIVER = range(4)
FOLD = -1
"""The sentinel for a fold, where a move is a number of chips."""
NO_SEAT = -1
RUNOUT_COUNT = 16

HAND_STATE = np.dtype(
    [
        ("stack", "i4", MAX_SEAT_COUNT),
        ("bet", "i4", MAX_SEAT_COUNT),
        ("previous_bets", "i4", MAX_SEAT_COUNT),  # the total of previous streets
        ("final_stack", "i4", MAX_SEAT_COUNT),  # the stacks after `distribute_state_pots`
        ("undistributed", "i4", MAX_SEAT_COUNT),  # a buffer for `distribute_state_pots`
        # By street and seat: the rating bounds that the seat's moves imply.
        ("min_rating", "i1", (4, MAX_SEAT_COUNT)),
        ("max_rating", "i1", (4, MAX_SEAT_COUNT)),
        ("may_bluff", "u1", MAX_SEAT_COUNT),  # the seat's moves are consistent with a bluff
        ("is_active", "u1", MAX_SEAT_COUNT),
        ("has_acted", "u1", MAX_SEAT_COUNT),  # since the last bet or raise
        ("is_raising_closed", "?"),
        ("seat_count", "i8"),
        ("dealer", "i8"),
        ("actor", "i8"),
        ("street", "i8"),
        ("current_bet", "i8"),
        ("min_raise_increment", "i8"),
        ("big_blind", "i8"),
        ("pot", "i8"),
        ("last_raiser", "i8"),  # on this street
        ("steal_count", "i8"),  # the hero's uncontested wins in this game
        ("hands_per_level", "f4"),  # hands per doubling of the blinds
        ("level_progress", "f4"),  # the fraction of the level elapsed after this hand
    ],
    align=True,
)
SEAT_STATE = np.dtype(
    [
        ("rating", "f4", 4),  # by street, with the offset subtracted
        ("action_random", "f4", (4, 2)),  # uniform, by street and by unraised or raised
        ("bluff_random", "f4"),
        ("is_bluffing", "?"),
        ("rank", "i4"),
        ("strength", "f4", (4, STRENGTH_ROW_COUNT)),  # by street, as in `equity.hand_strength`
        # By street: the hand's rank on alternative runouts, or 0 if blocked.
        ("runout_ranks", "u2", (RIVER, RUNOUT_COUNT)),
    ],
    align=True,
)
"""A seat's hand strength on each street, and its random values."""

Record = Any
compiled = jit.compiled(_nrt=False, fastmath=True)
"""The decorator for functions that do not allocate, and so need no reference counting."""


def create_record(dtype: np.dtype[Any]) -> Record:
    """Return a zero-initialized record of `dtype`."""
    return np.zeros(1, dtype).view(np.recarray)[0]


@compiled
def get_amount_to_call(state: Record) -> int:
    amount_to_call: int = min(state.stack[state.actor], state.current_bet - state.bet[state.actor])
    return amount_to_call


@compiled
def get_raise_amount(state: Record, raise_size: float) -> int:
    """Return the legal chips nearest to a raise by `raise_size`; a call if raising is closed."""
    if state.is_raising_closed:
        return get_amount_to_call(state)
    chips: int = min(
        state.stack[state.actor],
        get_amount_to_call(state) + max(state.min_raise_increment, int(raise_size)),
    )
    return chips


@compiled
def move_chips_to_pot(state: Record, seat: int, chips: int) -> None:
    state.stack[seat] -= chips
    state.bet[seat] += chips
    state.pot += chips


@compiled
def apply_move(state: Record, chips: int) -> None:
    """Add `chips` for the actor, or fold if it is `FOLD`."""
    seat = state.actor
    if chips == FOLD:
        state.is_active[seat] = False
        return
    move_chips_to_pot(state, seat, chips)
    raise_size = state.bet[seat] - state.current_bet
    if raise_size > 0:
        for other in range(MAX_SEAT_COUNT):
            state.has_acted[other] = False
        state.is_raising_closed |= raise_size < state.min_raise_increment
        state.current_bet += raise_size
        state.min_raise_increment = max(raise_size, state.min_raise_increment)
        state.last_raiser = seat
    state.has_acted[seat] = True


@compiled
def advance_street(state: Record) -> None:
    for seat in range(MAX_SEAT_COUNT):
        state.previous_bets[seat] += state.bet[seat]
        state.bet[seat] = 0
        state.has_acted[seat] = False
    state.street += 1
    state.current_bet = 0
    state.min_raise_increment = state.big_blind
    state.is_raising_closed = False
    state.last_raiser = NO_SEAT
    state.actor = state.dealer


@compiled
def advance_actor(state: Record) -> None:
    """Set the next actor, advancing the street if necessary; `NO_SEAT` if the betting is over."""
    active_count = with_chips_count = highest_bet = 0
    lowest_bet = state.current_bet
    for seat in range(state.seat_count):
        if state.is_active[seat]:
            active_count += 1
            highest_bet = max(highest_bet, state.bet[seat])
            if state.stack[seat]:
                with_chips_count += 1
                lowest_bet = min(lowest_bet, state.bet[seat])
    while active_count > 1 and (with_chips_count > 1 or lowest_bet < highest_bet):
        seat = state.actor
        for _ in range(state.seat_count):
            seat = seat + 1 if seat + 1 < state.seat_count else 0
            if state.is_active[seat] and state.stack[seat] and not state.has_acted[seat]:
                state.actor = seat
                return
        if state.street == RIVER or with_chips_count < 2:
            break
        advance_street(state)
    state.actor = NO_SEAT


@compiled
def distribute_state_pots(state: Record, seat_states: Array) -> None:
    """Distribute the pots, and write the result to `state.final_stack`."""
    chips = state.pot  # reduced to the unattributed chips of a hand that was joined late
    for seat in range(state.seat_count):
        state.final_stack[seat] = state.stack[seat]
        state.undistributed[seat] = state.previous_bets[seat] + state.bet[seat]
        chips -= state.undistributed[seat]
    while True:  # one pot per iteration, up to its winners' minimum contribution
        best_rank = min_contribution = winner_count = 0
        for seat in range(state.seat_count):
            if state.is_active[seat] and (state.undistributed[seat] or chips):
                if not winner_count or seat_states[seat].rank < best_rank:
                    best_rank, min_contribution, winner_count = (
                        seat_states[seat].rank,
                        state.undistributed[seat],
                        1,
                    )
                elif seat_states[seat].rank == best_rank:
                    min_contribution, winner_count = (
                        min(min_contribution, state.undistributed[seat]),
                        winner_count + 1,
                    )
        if not winner_count:
            break
        is_main_pot, seat = chips > 0, state.dealer
        for other in range(state.seat_count):
            chips += min(min_contribution, state.undistributed[other])
        for _ in range(state.seat_count):  # odd chips go clockwise from the dealer
            seat = seat + 1 if seat + 1 < state.seat_count else 0
            if (
                state.is_active[seat]
                and (state.undistributed[seat] or is_main_pot)
                and seat_states[seat].rank == best_rank
            ):
                pot_share = (chips + winner_count - 1) // winner_count
                state.final_stack[seat] += pot_share
                chips, winner_count = chips - pot_share, winner_count - 1
            state.undistributed[seat] -= min(min_contribution, state.undistributed[seat])
    for seat in range(state.seat_count):
        state.final_stack[seat] += state.undistributed[seat]
