"""Reconstruction of betting states from a `Spot` or a finished hand."""

from collections.abc import Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from typing import NamedTuple

from pokerbot.poker import HERO, Action, Betting, Hand, Move, Spot, Street
from pokerbot.poker.pots import sum_contributions

type Amount = int | None
"""An action as the chips that it adds; None is a fold."""

MAX_RECORD_HAND_COUNT = 150
"""An opponent's record covers this many of the latest hands."""
_NO_SEAT = -1


class Step(NamedTuple):
    """An action, and the state in which it was taken."""

    state: Betting
    amount: Amount


class History(NamedTuple):
    """The steps that led to the hero's decision in `state`."""

    steps: tuple[Step, ...]
    state: Betting
    is_complete: bool
    """If False, `steps` holds one independent step for each current bet, and nothing else."""


@dataclass(frozen=True, eq=False)
class HandKey:
    """A cache key that compares a `Hand`, which is not hashable, by identity."""

    hand: Hand

    def __hash__(self) -> int:
        return id(self.hand)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HandKey) and self.hand is other.hand


def apply_amount(state: Betting, amount: Amount) -> Betting:
    """Return the state after the actor folds or adds `amount`."""
    return state.fold() if amount is None else state.add_chips(amount)


def get_pot(state: Betting) -> int:
    """Return the pot, without the part of any bet that exceeds what the actor can match."""
    actor = state.seats_to_act[0]
    max_bet = state.bets[actor] + state.stacks[actor]
    excess = sum(bet - max_bet for bet in state.bets.values() if bet > max_bet)
    return sum(move.chips for move in state.moves) - excess


def get_effective_stack(state: Betting) -> int:
    """Return the most chips that the actor can add and have matched by an opponent."""
    actor = state.seats_to_act[0]
    max_opponent_bet = max(
        (state.stacks[seat] + state.bets[seat] for seat in state.active_seats if seat != actor),
        default=0,
    )
    return max(state.to_call, min(state.stacks[actor], max_opponent_bet - state.bets[actor]))


def replay_moves(
    stacks: Mapping[int, int], small_blind: int, moves: Sequence[Move]
) -> tuple[list[Step], Betting | None]:
    """Return the steps of `moves` up to the first illegal one, and the state after them.

    The state is None if `moves` does not start with the blinds of a hand with these `stacks`.
    """
    if len(moves) < 2 or len(stacks) < 2 or moves[0].seat not in stacks or small_blind <= 0:
        return [], None
    state = Betting.start(stacks, moves[0].seat, small_blind)
    if [(move.seat, move.chips) for move in moves[:2]] != [
        (move.seat, move.chips) for move in state.moves
    ]:
        return [], None
    steps = []
    for move in moves[2:]:
        amount = None if move.action is Action.FOLD else move.chips
        if move.seat != state.actor or not _is_legal(state, amount):
            break
        steps.append(Step(state, amount))
        state = apply_amount(state, amount)
    return steps, state


def _is_legal(state: Betting, amount: Amount) -> bool:
    return amount is None or state.to_call <= amount <= state.stacks[state.seats_to_act[0]]


def reconstruct_history(spot: Spot) -> History:
    """Replay `spot.moves`, or infer a state from the current bets if they do not lead to `spot`."""
    contributions = sum_contributions(spot.moves)
    stacks = {player.seat: player.stack + contributions[player.seat] for player in spot.players}
    steps, state = replay_moves(stacks, spot.big_blind // 2, spot.moves)
    if state is not None and _matches_spot(state, spot):
        return History(tuple(steps), _apply_raise_limits(state, spot), is_complete=True)
    state = _apply_raise_limits(_infer_state(spot), spot)
    return History(_infer_steps(state), state, is_complete=False)


def _matches_spot(state: Betting, spot: Spot) -> bool:
    return (
        state.actor == HERO
        and state.street is spot.street
        and state.to_call == spot.to_call
        and sum(move.chips for move in state.moves) == spot.pot
        and all(
            state.stacks[player.seat] == player.stack
            and (player.seat in state.active_seats) == player.in_hand
            for player in spot.players
        )
    )


def _apply_raise_limits(state: Betting, spot: Spot) -> Betting:
    """Return `state` with the minimum raise that `spot` offers."""
    if state.min_raise == spot.min_raise:
        return state
    if spot.min_raise is None:
        return replace(state, is_raising_closed=True)
    increment = max(1, spot.min_raise - spot.to_call)
    return replace(state, is_raising_closed=False, min_raise_increment=increment)


def _infer_state(spot: Spot) -> Betting:
    """Build a state from the table alone. Without a dealer, the hero is first in the order."""
    big_blind = max(1, spot.big_blind)
    seats = [player.seat for player in spot.players]
    first_index = 0 if spot.dealer is None else sum(seat <= spot.dealer for seat in seats)
    order = tuple(seats[first_index:] + seats[:first_index])
    opponents = [player.seat for player in spot.opponents]
    active_seats = tuple(seat for seat in order if seat == HERO or seat in opponents)
    stacks = {player.seat: player.stack for player in spot.players}

    current_bet = spot.players[0].bet + spot.to_call
    bets = {player.seat: min(player.bet, current_bet) for player in spot.players}
    if opponents and spot.to_call:
        bets[max(opponents, key=bets.__getitem__)] = current_bet
    is_raised = current_bet > (big_blind if spot.street is Street.PREFLOP else 0)
    later_seats = order[order.index(HERO) + 1 :]
    seats_to_act = [
        seat
        for seat in opponents
        if stacks[seat] and (bets[seat] < current_bet or (not is_raised and seat in later_seats))
    ]

    excess = sum(max(0, player.bet - current_bet) for player in spot.players)
    earlier_pot = max(0, spot.pot - excess - sum(bets.values()))
    earlier_share, remainder = divmod(earlier_pot, len(active_seats))
    contributions = {seat: bets[seat] + earlier_share * (seat in active_seats) for seat in seats}
    contributions[_NO_SEAT] = remainder
    return Betting(
        postflop_order=order,
        big_blind=big_blind,
        stacks=stacks,
        bets=bets,
        active_seats=active_seats,
        seats_to_act=(HERO, *seats_to_act),
        current_bet=current_bet,
        min_raise_increment=max(big_blind, spot.to_call),
        street=spot.street,
        moves=tuple(
            Move(seat, spot.street, Action.BLIND, chips) for seat, chips in contributions.items()
        ),
    )


def _infer_steps(state: Betting) -> tuple[Step, ...]:
    """Treat each voluntary bet in `state` as an opening bet of that size."""
    forced_bet = state.big_blind if state.street is Street.PREFLOP else 0
    steps = []
    for seat in state.active_seats:
        if (bet := state.bets[seat]) > forced_bet:
            opening_state = replace(
                state,
                stacks={other: state.stacks[other] + state.bets[other] for other in state.stacks},
                bets=dict.fromkeys(state.bets, 0),
                seats_to_act=(seat,),
                current_bet=forced_bet,
                min_raise_increment=state.big_blind,
                is_raising_closed=False,
                moves=(*state.moves, Move(seat, state.street, Action.BLIND, -bet)),
            )
            steps.append(Step(opening_state, bet))
    return tuple(steps)
