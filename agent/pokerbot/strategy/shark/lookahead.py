"""Move selection by rollouts with common random numbers and successive halving."""

import numpy as np

from pokerbot.equity import Estimate
from pokerbot.equity.evaluator import Array
from pokerbot.opponent.state import (
    FOLD,
    SEAT_STATE,
    Record,
    compiled,
    create_record,
    get_amount_to_call,
)
from pokerbot.strategy.shark.policy import ACTIVATIONS, load_policy
from pokerbot.strategy.shark.rollout import run_rollout

_CANDIDATE_COUNT = 5
"""The number of top-scored moves that are evaluated, in addition to fold and call."""
_HALVING_FRACTIONS = (1 / 6, 1 / 2, 1)
"""The fractions of the samples after which the worse half of the moves is discarded."""
_MIN_STANDARD_ERRORS = 1.3
"""The margin by which another move must exceed the policy's move."""


@compiled
def _run_rollouts(
    states: Array,
    moves: Array,
    samples: Array,
    policy: Record,
    activations: Record,
    equities: Array,
) -> None:
    for sample in range(len(samples)):
        for move in range(len(moves)):
            states[1] = states[0]
            equities[sample, move] = run_rollout(
                states[1], moves[move], policy, samples[sample], activations
            )


def evaluate_moves(state: Record, moves: Array, samples: Array) -> Array:
    """Return the tournament equity after each move, shape (samples, moves)."""
    states, equities = np.empty(2, state.dtype), np.empty((len(samples), len(moves)))
    states[0] = state
    _run_rollouts(states, moves, samples, load_policy(), create_record(ACTIVATIONS), equities)
    return equities


def decide_all_in_call(state: Record, equity: Estimate) -> tuple[int, float]:
    """Return the better of fold and call against one all-in opponent, and its tournament equity."""
    samples = np.zeros((3, state["seat_count"]), SEAT_STATE)
    samples["rank"][:, 0] = -1, 0, 1
    moves = np.array([FOLD, get_amount_to_call(state)])
    equities = np.array([equity.wins, equity.ties, equity.losses]) @ evaluate_moves(
        state, moves, samples
    )
    return int(moves[equities.argmax()]), float(equities.max() / equity.deals)


def select_candidate_moves(activations: Record) -> Array:
    """Return the distinct moves to evaluate, starting with the policy's move."""
    ranked_moves = dict.fromkeys(
        activations["chips"][np.argsort(-activations["scores"], kind="stable")]
    )
    return np.array(
        list(dict.fromkeys([*list(ranked_moves)[:_CANDIDATE_COUNT], *activations["chips"][:2]]))
    )


def select_best_move(state: Record, moves: Array, samples: Array) -> tuple[int, float]:
    """Return the best move and its tournament equity; `moves[0]` unless another is significant."""
    equities: Array = np.empty((0, len(moves)))
    for fraction in _HALVING_FRACTIONS:
        batch = samples[len(equities) : max(1, int(fraction * len(samples)))]
        equities = np.concatenate([equities, evaluate_moves(state, moves, batch)])
        advantages = equities - equities[:, :1]
        mean_advantage, standard_error = (
            advantages.mean(axis=0),
            advantages.std(axis=0) / np.sqrt(len(advantages)),
        )
        if fraction < 1:
            top_indices = (
                1
                + np.argsort(-(mean_advantage + standard_error)[1:], kind="stable")[
                    : len(moves) // 2
                ]
            )
            retained_indices = np.r_[
                0, top_indices[(mean_advantage + 2 * standard_error)[top_indices] > 0]
            ]
            moves, equities = moves[retained_indices], equities[:, retained_indices]
        if len(moves) == 1:
            return int(moves[0]), float(equities.mean())
    best_index = (mean_advantage - _MIN_STANDARD_ERRORS * standard_error).argmax()
    return int(moves[best_index]), float(equities[:, best_index].mean())
