"""Reconstruction of `HAND_STATE` records from a hand's moves."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import numpy as np

from pokerbot.opponent.model import update_rating_bounds
from pokerbot.opponent.state import (
    FOLD,
    HAND_STATE,
    NO_SEAT,
    Record,
    advance_street,
    apply_move,
    create_record,
    move_chips_to_pot,
)
from pokerbot.poker import HERO, Action, Hand, Move, Spot, Street

_DEFAULT_HANDS_PER_LEVEL = 8
"""PokerTH's default level length, used until a blind increase is observed."""
MIN_HANDS_PER_LEVEL, MAX_HANDS_PER_LEVEL = 2, 40
"""The level lengths that shark is trained on. Other lengths are clamped to this range."""
_STREET_INDEX = {street: index for index, street in enumerate(Street)}

OpponentMove = tuple[Record, int]
"""The state before an opponent's move, and the chips that it added, or `FOLD`."""


def count_steals(past: Iterable[Hand]) -> int:
    return sum(hand.contenders == (HERO,) for hand in past)


def rebuild_state(
    stacks: Mapping[int, int], big_blind: int, moves: tuple[Move, ...], steal_count: int
) -> tuple[Record, list[OpponentMove]]:
    """Replay `moves` from the starting `stacks`; return the final state and the opponents'
    moves.
    """
    seat_indices = {seat: index for index, seat in enumerate(sorted(stacks))}
    state = create_record(HAND_STATE)
    state["seat_count"], state["steal_count"], state["last_raiser"] = (
        len(seat_indices),
        steal_count,
        NO_SEAT,
    )
    state["stack"][: len(seat_indices)] = [stacks[seat] for seat in seat_indices]
    state["is_active"][: len(seat_indices)] = True
    state["big_blind"] = state["current_bet"] = state["min_raise_increment"] = big_blind
    if moves and moves[0].seat in seat_indices:
        state["dealer"] = (seat_indices[moves[0].seat] - (len(seat_indices) > 2)) % len(
            seat_indices
        )
    return state, list(_replay_moves(state, seat_indices, moves))


def _replay_moves(
    state: Record, seat_indices: Mapping[int, int], moves: Iterable[Move]
) -> Iterator[OpponentMove]:
    for move in moves:
        if move.seat not in seat_indices or move.chips > state["stack"][seat_indices[move.seat]]:
            return
        while state["street"] < _STREET_INDEX[move.street]:
            advance_street(state)
        state["actor"] = seat_indices[move.seat]
        chips = FOLD if move.action is Action.FOLD else move.chips
        if move.action is Action.BLIND:
            move_chips_to_pot(state, seat_indices[move.seat], chips)
            continue
        if move.seat != HERO and state["stack"][seat_indices[move.seat]]:
            yield state.copy(), chips
            update_rating_bounds(state, chips)
        apply_move(state, chips)


def build_current_state(spot: Spot) -> tuple[Record, list[OpponentMove]]:
    """Return the state at `spot` and the opponents' moves. The chips override incomplete moves."""
    stacks = {player.seat: player.stack + player.bet for player in spot.players}
    for move in spot.moves:
        if move.street is not spot.street and move.seat in stacks:
            stacks[move.seat] += move.chips
    state, moves = rebuild_state(
        stacks, max(1, spot.big_blind), spot.moves, count_steals(spot.past)
    )
    while state["street"] < _STREET_INDEX[spot.street]:
        advance_street(state)
    seat_count, bets = len(spot.players), np.array([player.bet for player in spot.players])
    if (state["bet"][:seat_count] != bets).any():
        state["has_acted"][:seat_count] = (bets == bets.max()) & (bets.max() > 0)
    state["bet"][:seat_count] = bets
    state["stack"][:seat_count] = [player.stack for player in spot.players]
    state["is_active"][:seat_count] = [player.in_hand for player in spot.players]
    state["current_bet"] = max(bets.max(), bets[0] + spot.to_call)
    state["pot"], state["actor"], state["is_raising_closed"] = spot.pot, 0, spot.min_raise is None
    if spot.min_raise is not None:
        state["min_raise_increment"] = max(1, spot.min_raise - spot.to_call)
    if spot.dealer is not None:
        state["dealer"] = (
            sum(player.seat <= spot.dealer for player in spot.players) - 1
        ) % seat_count
    blinds = [2 * hand.small_blind for hand in spot.past if hand.small_blind]
    state["hands_per_level"], state["level_progress"] = estimate_blind_schedule(
        [*blinds, state["big_blind"]]
    )
    return state, moves


def estimate_blind_schedule(blinds: list[int]) -> tuple[float, float]:
    """Return the hands per doubling of `blinds` (one entry per hand), and the fraction elapsed.

    >>> estimate_blind_schedule([20, 20, 20, 20, 40, 40, 40, 40, 80])
    (4.0, 0.25)
    >>> estimate_blind_schedule([20] * 30)
    (30.0, 1.0)
    """
    levels = [(big_blind, len(list(hand_count))) for big_blind, hand_count in groupby(blinds)]
    # The first level may be partly observed, so it is used only until another level completes.
    *completed_levels, (current_blind, current_level_length) = levels[len(levels) > 2 :][-4:]
    hand_count = float(_DEFAULT_HANDS_PER_LEVEL)
    if completed_levels and current_blind > completed_levels[0][0]:
        hand_count = sum(length for _, length in completed_levels) / math.log2(
            current_blind / completed_levels[0][0]
        )
    hand_count = float(
        min(MAX_HANDS_PER_LEVEL, max(MIN_HANDS_PER_LEVEL, hand_count, current_level_length))
    )
    return hand_count, min(1.0, current_level_length / hand_count)
