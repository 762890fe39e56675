"""The betting policy of PokerTH's classic computer player.

The player rates its hand from 0 to 100 (see `ratings`) and compares the rating with thresholds,
ignoring the pot and the other players' moves. The rules and thresholds are facts from PokerTH's
published source. Tuples of four values are indexed by street.
"""

import numpy as np

from pokerbot.opponent.state import (
    FOLD,
    MAX_SEAT_COUNT,
    PREFLOP,
    RIVER,
    TURN,
    Record,
    compiled,
    get_amount_to_call,
    get_raise_amount,
)

MAX_STEAL_COUNT = 7
# Heads-up thresholds. Before the turn, they decrease with each further player, up to five.
_CALL_THRESHOLD, _BET_THRESHOLD, _RAISE_THRESHOLD = (43, 53, 53, 53), 56, (54, 69, 69, 69)
_ALL_IN_MARGIN = (8, 15, 15, 15)
"""The rating above the raise threshold at which the player goes all-in over a high bet."""
_HALF_INVESTED_DISCOUNT = (8, 5, 5, 5)
"""The reduction of the call threshold once the player has invested half the current bet."""
_BET_STEP, _RAISE_STEP = (2, 8, 6, 3), (2, 5, 4, 2)
"""The rating above the threshold for each big blind of a bet or raise."""
_SMALL_BET_STEP, _LARGE_BET_STEP = (10, 20, 10, 10), (3, 2, 2, 2)
"""The divisors of the call threshold's adjustment for bets under and over 1/25 of the stack."""
_DEALER_BLUFF_PERCENT = (0, 16, 16, 20)
"""The percentage of weak hands that the dealer bets after the other players check."""
HIGH_BET_BIG_BLINDS = 6
"""The bet from which the player only folds, calls or goes all-in."""
BLUFF_LIMIT_BIG_BLINDS = 5
"""The postflop bet from which a bluffing player folds."""
_THRESHOLD_REDUCTION = np.array(
    [
        [
            int((steal_count / MAX_STEAL_COUNT - 1 / max(2, player_count)) * 21)
            for player_count in range(MAX_SEAT_COUNT + 1)
        ]
        for steal_count in range(MAX_STEAL_COUNT + 1)
    ]
)
"""The reduction of all thresholds while the hero is in the hand, by steal and player count."""


@compiled
def get_threshold_reduction(state: Record) -> int:
    reduction: int = (
        _THRESHOLD_REDUCTION[min(state.steal_count, MAX_STEAL_COUNT), state.seat_count]
        * state.is_active[0]
    )
    return reduction


@compiled
def get_thresholds(state: Record, seat: int, current_bet: int) -> tuple[int, int]:
    """Return the ratings that `seat` needs to call `current_bet` and to raise it (or bet, at 0)."""
    street, stack, reduction = state.street, state.stack[seat], get_threshold_reduction(state)
    extra_player_count = min(state.seat_count, 5) - 2 if street < TURN else 0
    if not current_bet:
        return 0, _BET_THRESHOLD - 6 * extra_player_count - reduction
    raise_threshold = _RAISE_THRESHOLD[street] - 7 * extra_player_count - reduction
    call_threshold = _CALL_THRESHOLD[street] - 6 * extra_player_count - reduction
    stack_to_bet_ratio = max(1, stack // current_bet)
    if stack_to_bet_ratio < 25:
        call_threshold += (25 - stack_to_bet_ratio) // _LARGE_BET_STEP[street]
    else:
        call_threshold -= (stack_to_bet_ratio - 25) // _SMALL_BET_STEP[street]
    return call_threshold, raise_threshold + (
        (21 - stack_to_bet_ratio) // 2 if stack_to_bet_ratio < 11 else 0
    )


@compiled
def _get_min_call_rating(state: Record, call_threshold: int) -> int:
    """Return the minimum rating for a call. Postflop, a bet below its investment is always
    called.
    """
    seat = state.actor
    effective_bet = min(state.current_bet, state.stack[seat])
    if not get_amount_to_call(state) or (
        state.street and effective_bet < state.previous_bets[seat] + state.bet[seat]
    ):
        return -100
    return call_threshold - (
        _HALF_INVESTED_DISCOUNT[state.street] if state.bet[seat] >= state.current_bet // 2 else 0
    )


@compiled
def _get_call_chips(state: Record) -> int:
    """Return the chips of a call, or of an all-in if the bet is most of the stack."""
    stack = state.stack[state.actor]
    is_most_of_stack = state.current_bet > stack * (0.75 if state.street else 0.8)
    return (
        get_raise_amount(state, stack)
        if is_most_of_stack and get_amount_to_call(state)
        else get_amount_to_call(state)
    )


@compiled
def _get_raise_chips(state: Record, raise_size: int) -> int:
    """Return the chips of a bet or raise by `raise_size`, or of an all-in if the stack is short."""
    stack = state.stack[state.actor]
    short_stack_big_blinds = 7 if state.street < RIVER else 9 if state.current_bet else 0
    return get_raise_amount(
        state,
        stack
        if stack < short_stack_big_blinds * state.big_blind or raise_size > 0.8 * stack
        else raise_size,
    )


@compiled
def _get_slow_play_probability(state: Record, excess: int) -> float:
    """Return the probability of a check or call with a rating `excess` above the raise
    threshold.
    """
    if state.street == RIVER:
        return 0.0
    if state.street == TURN:
        return 0.1 + 0.1 * min(
            3,
            max(0, excess - (0 if state.current_bet else _RAISE_THRESHOLD[TURN] - _BET_THRESHOLD))
            // 5,
        )
    return (0.1 if state.current_bet else 0.2) + 0.1 * min(3, excess // 4)


@compiled
def _get_bluff_percent(state: Record) -> int:
    percent: int = max(0, 100 // (6 * state.seat_count - 9) - 1)
    return percent


@compiled
def get_bluff_probability(state: Record, thresholds: tuple[int, int], rating: int) -> float:
    """Return the probability that the actor starts a bluff, which lasts for the rest of the
    hand.
    """
    is_unraised = state.street == PREFLOP and state.current_bet == state.big_blind
    return _get_bluff_percent(state) / 100 if is_unraised and rating < thresholds[1] else 0.0


@compiled
def _choose_bluff_move(
    state: Record, thresholds: tuple[int, int], rating: int, random_value: float
) -> int:
    big_blind, current_bet = state.big_blind, state.current_bet
    if state.street == PREFLOP:
        if current_bet < 2 * big_blind:
            half_blind_count = (1 + int(random_value * _get_bluff_percent(state))) // (
                8 - min(7, state.seat_count)
            )
            return _get_raise_chips(state, half_blind_count * big_blind // 2)
        min_rating = thresholds[1] if current_bet >= 10 * big_blind else thresholds[0]
        return (
            FOLD
            if current_bet >= HIGH_BET_BIG_BLINDS * big_blind and rating < min_rating
            else _get_call_chips(state)
        )
    if current_bet < 2 * big_blind:
        return _get_raise_chips(state, (1 + int(8 * random_value)) * big_blind // 2)
    return get_amount_to_call(state) if current_bet < BLUFF_LIMIT_BIG_BLINDS * big_blind else FOLD


@compiled
def choose_move_for_rating(
    state: Record, thresholds: tuple[int, int], rating: int, is_bluffing: bool, random_value: float
) -> int:
    """Return the chips that the actor adds, or `FOLD`. `thresholds` is from `get_thresholds`."""
    street, big_blind, excess = state.street, state.big_blind, rating - thresholds[1]
    if is_bluffing and (excess < 0 or street == PREFLOP):
        return _choose_bluff_move(state, thresholds, rating, random_value)
    if excess >= 0:
        if random_value < _get_slow_play_probability(state, excess):
            return get_amount_to_call(state)
        if state.current_bet < HIGH_BET_BIG_BLINDS * big_blind:
            step = _RAISE_STEP[street] if state.current_bet else _BET_STEP[street]
            return _get_raise_chips(state, excess // step * big_blind)
        return (
            get_raise_amount(state, state.stack[state.actor])
            if excess >= _ALL_IN_MARGIN[street]
            else _get_call_chips(state)
        )
    if not state.current_bet and state.actor == state.dealer and state.seat_count > 2:
        percentile = 1 + int(100 * random_value)
        return (
            _get_raise_chips(state, percentile // 4 * big_blind)
            if percentile <= _DEALER_BLUFF_PERCENT[street]
            else 0
        )
    return _get_call_chips(state) if rating >= _get_min_call_rating(state, thresholds[0]) else FOLD


@compiled
def choose_computer_move(state: Record, seat_state: Record) -> int:
    """Return the actor's move, and set `seat_state.is_bluffing` if it starts a bluff."""
    street, thresholds = state.street, get_thresholds(state, state.actor, state.current_bet)
    rating = int(seat_state.rating[street] + 100) - 100  # floor, for negative values too
    if seat_state.bluff_random < get_bluff_probability(state, thresholds, rating):
        seat_state.is_bluffing = True
    is_raised = state.current_bet > (0 if street else state.big_blind)
    return choose_move_for_rating(
        state,
        thresholds,
        rating,
        seat_state.is_bluffing,
        seat_state.action_random[street, int(is_raised)],
    )


@compiled
def update_rating_bounds(state: Record, chips: int) -> None:
    """Narrow the actor's rating bounds by its next move, ignoring bluffs and slow play."""
    if chips == FOLD:
        return
    street, seat, big_blind, current_bet = (
        state.street,
        state.actor,
        state.big_blind,
        state.current_bet,
    )
    call_threshold, raise_threshold = get_thresholds(state, seat, current_bet)
    raise_size, is_all_in = chips - get_amount_to_call(state), chips == state.stack[seat]
    all_in_margin = _ALL_IN_MARGIN[street] if current_bet >= HIGH_BET_BIG_BLINDS * big_blind else 0
    if raise_size <= 0 or (is_all_in and chips == _get_call_chips(state)):
        min_rating = _get_min_call_rating(state, call_threshold)
        max_rating = 100 if is_all_in else raise_threshold + all_in_margin
        is_consistent_with_bluff = (
            2 * big_blind <= current_bet < (BLUFF_LIMIT_BIG_BLINDS if street else 10) * big_blind
        )
    else:
        step = _RAISE_STEP[street] if current_bet else _BET_STEP[street]
        min_rating = (
            raise_threshold
            + all_in_margin
            + (raise_size // big_blind * step if raise_size > state.min_raise_increment else 0)
            * (not is_all_in)
        )
        max_rating = 100 if is_all_in else raise_threshold + (raise_size // big_blind + 1) * step
        is_consistent_with_bluff = current_bet < 2 * big_blind and (
            is_all_in or raise_size <= (4 if street else 2.5) * big_blind
        )
        if street == PREFLOP and current_bet == big_blind:
            state.may_bluff[seat] = True
    state.may_bluff[seat] &= is_consistent_with_bluff
    min_rating = min(99, max(min_rating, state.min_rating[street, seat]))
    state.min_rating[street, seat], state.max_rating[street, seat] = (
        min_rating,
        min(100, max(min_rating + 1, max_rating)),
    )
