"""Compiled tournaments of the policy against the opponent model, for training."""

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import COMBO_INDICES, STRENGTH_ROW_COUNT, enumerate_runouts
from pokerbot.opponent import state as rules
from pokerbot.opponent.boards import (
    BLOCKED_RANK,
    average_strength,
    compute_strength_by_board,
    load_preflop_strength,
    sample_runouts,
)
from pokerbot.opponent.ratings import compute_expected_ratings
from pokerbot.opponent.state import (
    HAND_STATE,
    MAX_SEAT_COUNT,
    NO_SEAT,
    RIVER,
    RUNOUT_COUNT,
    SEAT_STATE,
    Record,
    advance_actor,
    apply_move,
    distribute_state_pots,
    move_chips_to_pot,
)
from pokerbot.strategy.shark.features import FEATURE_COUNT, MOVE_COUNT
from pokerbot.strategy.shark.policy import ACTIVATIONS, choose_move
from pokerbot.strategy.shark.rollout import play_opponents, run_rollout
from pokerbot.strategy.shark.tournament_equity import (
    STACK_TERM_COUNT,
    TABLE_TERM_COUNT,
    compute_stack_terms,
    compute_table_terms,
    compute_tournament_equity,
    get_outcome,
)
from pokerbot.util.jit import compiled

CARDS = np.dtype(
    [
        ("rating", "f4", (4, 4)),  # by 2, 3, 4 or more players, and by street
        ("strength", "f4", (4, STRENGTH_ROW_COUNT)),
        ("rank", "i4"),
        ("runout_ranks", "u2", (RIVER, RUNOUT_COUNT)),
    ]
)
TRAINING_SAMPLE = np.dtype(
    [
        ("inputs", "f4", FEATURE_COUNT),
        ("advantages", "f4", MOVE_COUNT),  # over the best-scored move, with the same cards
        ("weights", "f4", MOVE_COUNT),  # inverse trial probability; 0 if not evaluated
        ("street", "i4"),
    ]
)
"""A decision's features, and the estimated advantage of each move."""
VALUE_SAMPLE = np.dtype(
    [("stack", "f4", STACK_TERM_COUNT), ("table", "f4", TABLE_TERM_COUNT), ("target", "f4")]
)
"""The tournament equity features after a hand, and their TD(λ) target."""
_HANDS_PER_DECK, _DECKS_PER_BOARD = 23, 3
TRIAL_FACTOR = 8
"""A move is evaluated with this multiple of its probability under the policy."""
_EXPLORATION_RATE = 0.1
"""The fraction of training moves that are sampled from the policy and not chosen greedily."""
_TD_LAMBDA = 0.85
"""The per-hand decay of later estimates in the TD(λ) target."""


def make_deals(board_count: int, rng: np.random.Generator) -> Array:
    """Return `CARDS` records, shape (deals, 23): disjoint combos that share a board."""
    deals = np.zeros((board_count, _DECKS_PER_BOARD, _HANDS_PER_DECK), CARDS)
    for deal in deals:
        deck = rng.permutation(52)
        board = tuple(deck[:5].tolist())
        flop, flop_ranks = average_strength(
            sample_runouts(board[:3], rng.permutation(deck[3:]), 2), 3
        )
        turn, turn_ranks = average_strength(rng.permutation(enumerate_runouts(board[:4])), 4)
        river, ranks = average_strength(enumerate_runouts(board), 5)
        _, preflop_ranks = compute_strength_by_board(
            rng.random((RUNOUT_COUNT, 52)).argsort()[:, :5].copy()
        )
        cards = rng.permuted(np.tile(deck[5:], (_DECKS_PER_BOARD, 1)), axis=1)
        combos = COMBO_INDICES[cards[:, 0:46:2], cards[:, 1:46:2]]
        runout_ranks = (
            np.stack([preflop_ranks, flop_ranks[: 2 * RUNOUT_COUNT : 2], turn_ranks[:RUNOUT_COUNT]])
            % BLOCKED_RANK
        )
        strengths = np.stack([load_preflop_strength(), flop, turn, river])[..., combos]
        deal["strength"] = strengths[:, :STRENGTH_ROW_COUNT].transpose(2, 3, 0, 1)
        for extra_player_count, street in np.ndindex(4, 4):
            deal["rating"][..., extra_player_count, street] = compute_expected_ratings(
                strengths[street], street, 2 + extra_player_count, combos
            )
        deal["rank"], deal["runout_ranks"] = (
            ranks[0][combos],
            runout_ranks.transpose(2, 0, 1)[combos],
        )
    return deals.reshape(-1, _HANDS_PER_DECK)


@rules.compiled
def start_hand(state: Record, stacks: Array, dealer: int, small_blind: int) -> None:
    """Initialize a zeroed `state` with `stacks`, and post the blinds."""
    seat_count = state.seat_count = len(stacks)
    for seat in range(seat_count):
        state.stack[seat], state.is_active[seat] = stacks[seat], True
    small_blind_seat = dealer if seat_count == 2 else (dealer + 1) % seat_count
    state.dealer, state.actor, state.last_raiser = (
        dealer,
        (small_blind_seat + 1) % seat_count,
        NO_SEAT,
    )
    state.big_blind = state.current_bet = state.min_raise_increment = 2 * small_blind
    move_chips_to_pot(state, small_blind_seat, min(stacks[small_blind_seat], small_blind))
    move_chips_to_pot(state, state.actor, min(stacks[state.actor], 2 * small_blind))
    advance_actor(state)


@rules.compiled
def advance_table(state: Record, stacks: Array, offsets: Array) -> int:
    """Remove eliminated players from `stacks` and `offsets`, and return the next dealer.

    As in `simulator.tournament`, the button can move to an eliminated player's seat.
    """
    player_count = dealer = 0
    for seat in range(state.seat_count):
        if state.final_stack[seat]:
            stacks[player_count], offsets[player_count] = state.final_stack[seat], offsets[seat]
            player_count += 1
        if seat == (state.dealer + 1) % state.seat_count:
            dealer = player_count - 1
    return dealer % player_count


@rules.compiled
def _deal_hand(deals: Array, parameters: Record, offsets: Array, seat_states: Array) -> None:
    deal, first_index = deals[np.random.randint(len(deals))], np.random.randint(_HANDS_PER_DECK)
    player_count = len(offsets)
    for seat in range(player_count):
        cards, seat_state = deal[(first_index + seat) % _HANDS_PER_DECK], seat_states[seat]
        seat_state.rank, seat_state.is_bluffing, seat_state.bluff_random = (
            cards.rank,
            False,
            np.random.random(),
        )
        for street in range(4):
            error = np.random.laplace(0.0, parameters.error[street])
            seat_state.rating[street] = (
                cards.rating[min(player_count, 5) - 2, street] + error - offsets[seat]
            )
            seat_state.action_random[street, 0], seat_state.action_random[street, 1] = (
                np.random.random(),
                np.random.random(),
            )
            for row in range(STRENGTH_ROW_COUNT):
                seat_state.strength[street, row] = cards.strength[street, row]
        for street in range(RIVER):
            for runout in range(RUNOUT_COUNT):
                seat_state.runout_ranks[street, runout] = cards.runout_ranks[street, runout]


@rules.compiled
def _estimate_equity_at_risk(state: Record, policy: Record) -> float:
    """Return the tournament equity at risk, which normalizes advantages across pot sizes."""
    stack, largest_stack = state.stack[0], 0
    for seat in range(1, state.seat_count):
        largest_stack = max(largest_stack, state.stack[seat] + state.bet[seat])
    swing = np.sqrt((state.pot + state.big_blind) * (state.pot + min(stack, largest_stack))) / 2
    middle, other_terms = (
        stack + state.pot // 2,
        (max(1, largest_stack), state.seat_count, state.steal_count),
    )
    low = compute_tournament_equity(
        state, policy.equity_weights, (int(middle - swing), *other_terms)
    )
    high = compute_tournament_equity(
        state, policy.equity_weights, (int(middle + swing), *other_terms)
    )
    return abs(high - low) + 0.01


@rules.compiled
def _estimate_advantages(
    states: Array,
    policy: Record,
    seat_states: Array,
    activations: Array,
    entropy: float,
    sample: Record,
) -> tuple[bool, int]:
    """Roll out the probable moves of `activations[0]` from `states[0]`, using `states[1]`.

    Return whether `sample` was filled, and a move sampled from the policy.
    """
    chips, scores = activations[0].chips, activations[0].scores
    best_index, total = 0, 0.0
    for move in range(MOVE_COUNT):
        best_index = move if scores[move] > scores[best_index] else best_index
    for move in range(MOVE_COUNT):
        total += np.exp(scores[move] - scores[best_index])
    random_value, selection_value, sampled_chips = (
        np.random.random(),
        np.random.random(),
        chips[best_index],
    )
    baseline_equity, equity_at_risk, has_sample = 0.0, 0.0, False
    for move in range(MOVE_COUNT):
        probability = np.exp(scores[move] - scores[best_index]) / total
        sampled_chips, selection_value = (
            chips[move] if 0 <= selection_value < probability else sampled_chips,
            selection_value - probability,
        )
        trial_probability = min(1.0, TRIAL_FACTOR * probability)
        sample.advantages[move], sample.weights[move] = (
            0,
            1 / trial_probability if random_value < trial_probability and move != best_index else 0,
        )
        if not sample.weights[move]:
            continue
        has_sample, duplicate_index = True, 0
        while chips[duplicate_index] != chips[move] or not sample.weights[duplicate_index]:
            duplicate_index += 1
        if duplicate_index < move:
            sample.advantages[move] = sample.advantages[duplicate_index] + entropy * (
                scores[duplicate_index] - scores[move]
            )
            continue
        sample.advantages[move] = entropy * (scores[best_index] - scores[move])
        if chips[move] != chips[best_index]:
            if not equity_at_risk:
                states[1], equity_at_risk = states[0], _estimate_equity_at_risk(states[0], policy)
                baseline_equity = run_rollout(
                    states[1], chips[best_index], policy, seat_states, activations[1]
                )
            states[1] = states[0]
            equity = run_rollout(states[1], chips[move], policy, seat_states, activations[1])
            sample.advantages[move] += (equity - baseline_equity) / equity_at_risk
    sample.street = states[0].street
    for i in range(FEATURE_COUNT):
        sample.inputs[i] = activations[0].inputs[i]
    return has_sample, sampled_chips


@compiled
def play_game(
    stacks: Array,
    offsets: Array,
    blinds: Array,
    hands_per_level: int,
    parameters: Record,
    policy: Record,
    deals: Array,
    entropy: float,
    training_samples: Array,
    value_samples: Array,
) -> tuple[bool, int, int, int]:
    """Return whether the hero won, the hand count, and the counts of samples of each type.

    `blinds` is the small blind by hand. If `training_samples` is empty, the hero plays greedily.
    """
    states, activations = np.zeros(3, HAND_STATE), np.zeros(2, ACTIVATIONS)
    seat_states, state = np.zeros(MAX_SEAT_COUNT, SEAT_STATE), states[0]
    stacks, offsets, player_count = stacks.copy(), offsets.copy(), len(stacks)
    dealer, steal_count, hand_index, training_sample_count, value_sample_count = (
        np.random.randint(player_count),
        0,
        0,
        0,
        0,
    )
    while True:
        states[0] = states[2]
        start_hand(state, stacks[:player_count], dealer, blinds[min(hand_index, len(blinds) - 1)])
        state.steal_count, state.hands_per_level = steal_count, hands_per_level
        state.level_progress = (hand_index % hands_per_level + 1) / hands_per_level
        _deal_hand(deals, parameters, offsets[:player_count], seat_states)
        play_opponents(state, seat_states)
        while state.actor == 0:
            chips = choose_move(state, seat_states[0].strength, policy, activations[0])
            if training_sample_count < len(training_samples):
                has_sample, sampled_chips = _estimate_advantages(
                    states,
                    policy,
                    seat_states,
                    activations,
                    entropy,
                    training_samples[training_sample_count],
                )
                training_sample_count += has_sample
                chips = sampled_chips if np.random.random() < _EXPLORATION_RATE else chips
            apply_move(state, chips)
            advance_actor(state)
            play_opponents(state, seat_states)
        distribute_state_pots(state, seat_states)
        outcome, hand_index = get_outcome(state), hand_index + 1
        stack, largest_stack, player_count, steal_count = outcome
        if not stack or not largest_stack:
            break
        dealer = advance_table(state, stacks, offsets)
        if value_sample_count < len(value_samples):
            for i, term in enumerate(compute_stack_terms(state, stack, largest_stack)):
                value_samples[value_sample_count].stack[i] = term
            for i, term in enumerate(compute_table_terms(state, player_count, steal_count)):
                value_samples[value_sample_count].table[i] = term
            value_samples[value_sample_count].target = compute_tournament_equity(
                state, policy.equity_weights, outcome
            )
            value_sample_count += 1
    td_target = 1.0 * (stack > 0)
    for i in range(value_sample_count - 1, -1, -1):
        expected, value_samples[i].target = value_samples[i].target, td_target
        td_target = _TD_LAMBDA * td_target + (1 - _TD_LAMBDA) * expected
    return stack > 0, hand_index, training_sample_count, value_sample_count


@compiled
def seed_games(seed: int) -> None:
    np.random.seed(seed)
