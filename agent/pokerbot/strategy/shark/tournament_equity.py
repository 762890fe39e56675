"""Tournament equity: the probability of winning the tournament with a given stack.

Between equal players it is the fraction of all chips. The hero's edge multiplies the odds by a
factor that grows with stack depth. The logarithm of that factor is bilinear in
`compute_stack_terms` and `compute_table_terms`.
"""

import math

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.model import MAX_STEAL_COUNT
from pokerbot.opponent.state import Record, compiled

STACK_TERM_COUNT, TABLE_TERM_COUNT = 11, 7
Outcome = tuple[int, int, int, int]
"""After a hand: the hero's stack, the largest other stack, the player count and the steal count."""


@compiled
def get_total_chips(state: Record) -> int:
    chips: int = state.pot
    for seat in range(state.seat_count):
        chips += state.stack[seat]
    return chips


@compiled
def get_outcome(state: Record) -> Outcome:
    """Return the outcome of a hand whose pots have been distributed."""
    largest_stack, player_count, active_count = 0, 1, 0
    for seat in range(1, state.seat_count):
        largest_stack = max(largest_stack, state.final_stack[seat])
        player_count += state.final_stack[seat] > 0
        active_count += state.is_active[seat]
    return (
        int(state.final_stack[0]),
        largest_stack,
        player_count,
        state.steal_count + (active_count == 0),
    )


@compiled
def compute_stack_terms(state: Record, stack: int, largest_stack: int) -> tuple[float, ...]:
    """Return the stack features. The first is the log-odds of winning between equal players."""
    other_chips, big_blind = (
        get_total_chips(state) - stack,
        state.big_blind * (1 + state.level_progress),
    )
    log_odds = math.log(stack / other_chips)
    hero_depth, opponent_depth = (
        math.log(1 + stack / big_blind) / 4,
        math.log(1 + other_chips / big_blind) / 4,
    )
    hands_to_blind = (
        (-state.dealer - 3) % state.seat_count if state.seat_count > 2 else state.dealer
    )
    return (
        log_odds,
        1.0,
        hero_depth,
        opponent_depth,
        hero_depth * hero_depth,
        opponent_depth * opponent_depth,
        hero_depth * opponent_depth,
        hero_depth * hero_depth * opponent_depth,
        (stack - other_chips) / (stack + other_chips),
        (stack - largest_stack) / (stack + largest_stack),
        (hands_to_blind / (state.seat_count - 1) - 0.5) * big_blind / (big_blind + stack),
    )


@compiled
def get_blind_growth_rate(state: Record) -> float:
    """Return the speed of the blind schedule, from −1 to 1."""
    return float((8 - state.hands_per_level) / (8 + state.hands_per_level))


@compiled
def compute_table_terms(state: Record, player_count: int, steal_count: int) -> tuple[float, ...]:
    table_size, tightness = (
        1 - 2 / player_count,
        1 - min(steal_count, MAX_STEAL_COUNT) / MAX_STEAL_COUNT,
    )
    return (
        1.0,
        table_size,
        table_size * table_size,
        tightness,
        tightness * tightness,
        tightness * table_size,
        get_blind_growth_rate(state),
    )


@compiled
def compute_tournament_equity(state: Record, weights: Array, outcome: Outcome) -> float:
    stack, largest_stack, player_count, steal_count = outcome
    if stack <= 0 or stack >= get_total_chips(state):
        return 1.0 if stack > 0 else 0.0
    stack_terms, table_terms = (
        compute_stack_terms(state, stack, largest_stack),
        compute_table_terms(state, player_count, steal_count),
    )
    log_odds = stack_terms[0]
    for i in range(STACK_TERM_COUNT):
        for j in range(TABLE_TERM_COUNT):
            log_odds += weights[i, j] * stack_terms[i] * table_terms[j]
    return 1 / (1 + math.exp(-log_odds))
