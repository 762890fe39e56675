"""The policy network's input features, each scaled to about −2 to 2, and its candidate moves."""

import math

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.model import (
    BLUFF_LIMIT_BIG_BLINDS,
    HIGH_BET_BIG_BLINDS,
    MAX_STEAL_COUNT,
    get_threshold_reduction,
    get_thresholds,
)
from pokerbot.opponent.ratings import get_rating_row
from pokerbot.opponent.state import (
    FLOP,
    FOLD,
    PREFLOP,
    Record,
    compiled,
    get_amount_to_call,
    get_raise_amount,
)
from pokerbot.strategy.shark.tournament_equity import (
    compute_tournament_equity,
    get_blind_growth_rate,
    get_total_chips,
)

FEATURE_COUNT, MOVE_COUNT = 64, 16


@compiled
def _scale_log_ratio(ratio: float) -> float:
    return math.log(1 + ratio) / 2 - 1


@compiled
def _get_street_stack(state: Record, seat: int) -> int:
    """Return the stack of `seat` at the start of this street."""
    chips: int = state.stack[seat] + state.bet[seat]
    return chips


@compiled
def find_main_opponent(state: Record) -> int:
    """Return the opponent with the highest rating bounds; ties go to the largest stack."""
    opponent, best_score = 1, -1.0
    for seat in range(1, state.seat_count):
        if state.is_active[seat]:
            score = 1e-8 * _get_street_stack(state, seat) + state.min_rating[state.street, seat]
            for street in range(state.street):
                score += state.min_rating[street, seat] / 2
            if score > best_score:
                opponent, best_score = seat, score
    return opponent


@compiled
def _compute_card_features(state: Record, strength: Array) -> tuple[float, ...]:
    street = state.street
    versus_one, versus_two, versus_four = (
        float(strength[street, 1]),
        strength[street, 2],
        float(strength[street, 4]),
    )
    return (
        1.0,
        6 * (versus_one - 0.5),
        6 * (versus_four - 0.25),
        -math.log(1.003 - versus_one) - 1,
        -math.log(1.02 - versus_four) - 0.5,
        15 * (versus_two - versus_one * versus_one),  # the variance over the remaining cards
        10 * (versus_four - versus_one**4),
        10 * (strength[street, 0] - versus_one) if street else 10 * (strength[street, 0] - 0.38),
        3 * (versus_one - strength[street - 1, 1])
        if street
        else 30 * (versus_four - 0.2 - 0.6 * (versus_one - 0.5)),
    )


@compiled
def _get_strength_bounds(state: Record, street: int, seat: int) -> tuple[float, float]:
    """Return the bounds, 0 to 1, that the moves of `seat` on `street` imply for its strength."""
    if street < PREFLOP or not state.max_rating[street, seat]:
        return 0.0, 1.0
    return state.min_rating[street, seat] / 100, state.max_rating[street, seat] / 100


@compiled
def _compute_opponent_features(state: Record, strength: Array, opponent: int) -> tuple[float, ...]:
    street = state.street
    hero_strength = strength[
        street, get_rating_row(street, state.seat_count) if street <= FLOP else 0
    ]
    lower_bound, upper_bound = _get_strength_bounds(state, street, opponent)
    previous_bounds, older_bounds = (
        _get_strength_bounds(state, street - 1, opponent),
        _get_strength_bounds(state, street - 2, opponent),
    )
    all_in_call_threshold = (
        get_thresholds(state, opponent, max(1, _get_street_stack(state, 0)))[0] / 100
    )
    return (
        4 * lower_bound - 1,
        4 * upper_bound - 3,
        min(2.0, max(-1.0, (hero_strength - lower_bound) / (upper_bound - lower_bound + 0.04)))
        - 0.5,
        min(1.5, max(-1.5, 8 * (hero_strength - lower_bound))),
        min(1.5, max(-1.5, 8 * (hero_strength - upper_bound))),
        4 * previous_bounds[0] - 1,
        4 * previous_bounds[1] - 3,
        4 * older_bounds[0] - 1,
        4 * older_bounds[1] - 3,
        1.0 * state.may_bluff[opponent],
        1.0 * state.has_acted[opponent],
        1.0 * (opponent <= state.dealer),
        min(2.0, max(-2.0, 6 * (hero_strength - all_in_call_threshold))),
        min(1.5, max(-1.5, 10 * (lower_bound - all_in_call_threshold))),
        min(1.5, max(-1.5, 10 * (upper_bound - all_in_call_threshold))),
    )


@compiled
def _compute_table_features(state: Record, opponent: int) -> tuple[float, ...]:
    hero_stack, street = _get_street_stack(state, 0), state.street
    opponent_count = behind_count = to_act_count = all_in_count = covering_count = (
        uncapped_count
    ) = deepest_stack = 0
    second_lower_bound = 0.0
    for seat in range(1, state.seat_count):
        if state.is_active[seat]:
            lower_bound, upper_bound = _get_strength_bounds(state, street, seat)
            opponent_count += 1
            behind_count += seat <= state.dealer
            to_act_count += state.stack[seat] > 0 and not state.has_acted[seat]
            all_in_count += state.stack[seat] == 0
            covering_count += _get_street_stack(state, seat) >= hero_stack
            uncapped_count += upper_bound > 0.9
            deepest_stack = max(deepest_stack, _get_street_stack(state, seat))
            if seat != opponent:
                second_lower_bound = max(
                    second_lower_bound,
                    lower_bound,
                    _get_strength_bounds(state, street - 1, seat)[0],
                )
    return (
        min(state.seat_count, 5) / 1.5 - 2.3,
        state.seat_count / 4 - 1,
        2 / opponent_count - 1,
        opponent_count / 3 - 1,
        1.0 * (behind_count > 0),
        to_act_count / 3,
        1.0 * (to_act_count > 0),
        all_in_count / opponent_count,
        min(covering_count, 4) / 2,
        uncapped_count / 3,
        3 * second_lower_bound,
        2 * min(1.0, deepest_stack / hero_stack) - 1,
        _scale_log_ratio(min(hero_stack, deepest_stack) / state.big_blind),
        1.0 * (state.last_raiser > 0),
        get_threshold_reduction(state) / 8 - 1,
        2 * min(state.steal_count, MAX_STEAL_COUNT) / MAX_STEAL_COUNT - 1,
        state.dealer / state.seat_count - 0.5,
    )


@compiled
def _compute_stack_features(state: Record, weights: Array, opponent: int) -> tuple[float, ...]:
    big_blind, amount_to_call, hero_stack, opponent_stack = (
        state.big_blind,
        get_amount_to_call(state),
        _get_street_stack(state, 0),
        _get_street_stack(state, opponent),
    )
    pot, largest_stack = state.pot, 1
    for seat in range(1, state.seat_count):
        pot -= max(0, state.bet[seat] - hero_stack)
        largest_stack = max(largest_stack, _get_street_stack(state, seat))
    effective_stack, invested = (
        max(1, min(hero_stack, opponent_stack)),
        state.previous_bets[opponent] + state.bet[opponent],
    )
    # Tournament equity after a fold, and after winning or losing the effective stack.
    stack, player_count, steal_count = int(state.stack[0]), state.seat_count, state.steal_count
    fold_equity = compute_tournament_equity(
        state, weights, (stack, largest_stack, player_count, steal_count)
    )
    win_equity = stack + pot + max(0, effective_stack - state.bet[opponent])
    win_equity = compute_tournament_equity(
        state,
        weights,
        (
            win_equity,
            largest_stack,
            max(2, player_count - (opponent_stack <= hero_stack)),
            steal_count,
        ),
    )
    loss_equity = compute_tournament_equity(
        state,
        weights,
        (hero_stack - effective_stack, largest_stack + effective_stack, player_count, steal_count),
    )
    break_even_equity = min(
        0.995, max(0.0, (fold_equity - loss_equity) / max(1e-6, win_equity - loss_equity))
    )
    return (
        4 * break_even_equity - 2.5,
        -math.log(1 - break_even_equity) - 1,
        -math.log(1.001 - fold_equity) / 2 - 1,
        _scale_log_ratio(pot / big_blind),
        _scale_log_ratio(amount_to_call / big_blind),
        _scale_log_ratio(effective_stack / big_blind),
        _scale_log_ratio(hero_stack / big_blind),
        _scale_log_ratio(opponent_stack / big_blind),
        _scale_log_ratio(invested / big_blind),
        _scale_log_ratio(state.bet[0] / big_blind),
        _scale_log_ratio(effective_stack / max(1, pot)),
        1.0 * (amount_to_call > 0),
        5 * amount_to_call / max(1, pot + amount_to_call),
        2 * min(1.0, state.current_bet / effective_stack),
        2 * min(1.0, invested / max(1, state.stack[opponent])),
        1.0 * (invested > min(hero_stack, state.stack[opponent])),  # postflop, it never folds
        1.0 * (state.current_bet >= HIGH_BET_BIG_BLINDS * big_blind),
        1.0 * (opponent_stack < 7 * big_blind),
        2 * effective_stack / hero_stack - 1,
        4 * hero_stack / get_total_chips(state) - 1,
        2 * (hero_stack - largest_stack) / (hero_stack + largest_stack),
        state.level_progress - 0.5,
        2 * get_blind_growth_rate(state),
    )


@compiled
def compute_features(
    state: Record, strength: Array, weights: Array, opponent: int, features: Array
) -> None:
    """Write the features, given the hero's `strength` and the tournament equity `weights`."""
    values = (
        _compute_card_features(state, strength)
        + _compute_opponent_features(state, strength, opponent)
        + _compute_table_features(state, opponent)
        + _compute_stack_features(state, weights, opponent)
    )
    for i in range(FEATURE_COUNT):
        features[i] = values[i]


@compiled
def compute_move_amounts(state: Record, opponent: int, chips: Array) -> None:
    """Write the chips that each candidate move adds, or `FOLD`. Candidates can be equal."""
    big_blind, current_bet, amount_to_call, hero_stack = (
        state.big_blind,
        state.current_bet,
        get_amount_to_call(state),
        _get_street_stack(state, 0),
    )
    effective_stack, invested = (
        min(hero_stack, _get_street_stack(state, opponent)),
        state.previous_bets[opponent] + state.bet[opponent],
    )
    deepest_stack = 0
    for seat in range(1, state.seat_count):
        deepest_stack = max(deepest_stack, _get_street_stack(state, seat) * state.is_active[seat])
    totals = (
        0,
        current_bet + 2 * big_blind,
        current_bet + 3 * big_blind,
        BLUFF_LIMIT_BIG_BLINDS * big_blind,
        max(HIGH_BET_BIG_BLINDS * big_blind, 2 * current_bet + big_blind),
        invested - 1,  # the largest bet that the opponent calls with any hand
        invested,  # the smallest bet to which it can fold
        current_bet + 10 * big_blind,
        effective_stack // 25,
        effective_stack // 12,
        effective_stack // 7,
        effective_stack * 2 // 7,
        effective_stack * 8 // 15,
        hero_stack,
    )
    chips[0], chips[1] = FOLD if amount_to_call else 0, amount_to_call
    for i in range(MOVE_COUNT - 2):
        chips[i + 2] = (
            get_raise_amount(state, totals[i] - current_bet)
            if deepest_stack > current_bet
            else amount_to_call
        )
