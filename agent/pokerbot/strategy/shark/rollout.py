"""Rollouts of a hand, with the opponent model in every seat except the hero's."""

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.model import choose_computer_move, update_rating_bounds
from pokerbot.opponent.state import (
    RIVER,
    RUNOUT_COUNT,
    Record,
    advance_actor,
    apply_move,
    compiled,
    distribute_state_pots,
)
from pokerbot.strategy.shark.policy import choose_move
from pokerbot.strategy.shark.tournament_equity import compute_tournament_equity, get_outcome


@compiled
def play_opponents(state: Record, seat_states: Array) -> None:
    """Apply the opponents' moves until the hero is to act or the betting is over."""
    while state.actor > 0:
        chips = choose_computer_move(state, seat_states[state.actor])
        update_rating_bounds(state, chips)
        apply_move(state, chips)
        advance_actor(state)


@compiled
def _evaluate_showdown(state: Record, policy: Record, seat_states: Array) -> float:
    distribute_state_pots(state, seat_states)
    return compute_tournament_equity(state, policy.equity_weights, get_outcome(state))


@compiled
def _evaluate_terminal_state(state: Record, policy: Record, seat_states: Array) -> float:
    """Return the tournament equity once the betting is over.

    An all-in against one opponent is averaged over alternative runouts, to reduce variance.
    """
    opponent_count = opponent = wins = ties = losses = 0
    for seat in range(1, state.seat_count):
        if state.is_active[seat]:
            opponent_count, opponent = opponent_count + 1, seat
    if opponent_count == 1 and state.is_active[0] and state.street < RIVER:
        for runout in range(RUNOUT_COUNT):
            hero_rank = seat_states[0].runout_ranks[state.street, runout]
            opponent_rank = seat_states[opponent].runout_ranks[state.street, runout]
            if hero_rank and opponent_rank:
                wins, ties, losses = (
                    wins + (hero_rank < opponent_rank),
                    ties + (hero_rank == opponent_rank),
                    losses + (hero_rank > opponent_rank),
                )
    if not wins + ties + losses:
        return _evaluate_showdown(state, policy, seat_states)
    rank, total = seat_states[0].rank, 0.0
    for outcome_index, outcome_count in enumerate((wins, ties, losses)):
        if outcome_count:
            seat_states[0].rank = seat_states[opponent].rank + outcome_index - 1
            total += outcome_count * _evaluate_showdown(state, policy, seat_states)
    seat_states[0].rank = rank
    return total / (wins + ties + losses)


@compiled
def run_rollout(
    state: Record, chips: int, policy: Record, seat_states: Array, activations: Record
) -> float:
    """Return the tournament equity after the hero adds `chips` and then follows `policy`."""
    bluffing_mask = 0
    for seat in range(state.seat_count):
        bluffing_mask |= seat_states[seat].is_bluffing << seat
    while True:
        apply_move(state, chips)
        advance_actor(state)
        play_opponents(state, seat_states)
        if state.actor:
            break
        chips = choose_move(state, seat_states[0].strength, policy, activations)
    for seat in range(state.seat_count):  # restore the state for the next rollout
        seat_states[seat].is_bluffing = bluffing_mask >> seat & 1
    return _evaluate_terminal_state(state, policy, seat_states)
