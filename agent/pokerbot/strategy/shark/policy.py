"""Shark's policy: for each street, a multilayer perceptron that scores sixteen moves.

`scripts/training` trains it in tournaments against the opponent model. Rollouts use it for the
hero's later moves.
"""

from functools import cache
from pathlib import Path

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.state import Record, compiled
from pokerbot.strategy.shark.features import (
    FEATURE_COUNT,
    MOVE_COUNT,
    compute_features,
    compute_move_amounts,
    find_main_opponent,
)
from pokerbot.strategy.shark.tournament_equity import STACK_TERM_COUNT, TABLE_TERM_COUNT

POLICY_FILE = Path(__file__).with_name("policy.npy")
_LAYER_1_WIDTH, _LAYER_2_WIDTH = 96, 64
POLICY = np.dtype(
    [
        ("layer_1", "f4", (4, _LAYER_1_WIDTH, FEATURE_COUNT)),
        ("layer_2", "f4", (4, _LAYER_2_WIDTH, _LAYER_1_WIDTH)),
        ("layer_3", "f4", (4, MOVE_COUNT, _LAYER_2_WIDTH)),
        ("equity_weights", "f8", (STACK_TERM_COUNT, TABLE_TERM_COUNT)),
    ],
    align=True,
)
ACTIVATIONS = np.dtype(
    [
        ("inputs", "f4", FEATURE_COUNT),
        ("layer_1", "f4", _LAYER_1_WIDTH),
        ("layer_2", "f4", _LAYER_2_WIDTH),
        ("scores", "f4", MOVE_COUNT),
        ("chips", "i8", MOVE_COUNT),
    ],
    align=True,
)


@cache
def load_policy() -> Record:
    return np.load(POLICY_FILE).astype(POLICY).view(np.recarray)[0]


@compiled
def _apply_dense_layer(weights: Array, inputs: Array, outputs: Array, min_output: float) -> None:
    """Compute max(`min_output`, weights @ inputs), unrolled by four for instruction parallelism."""
    for j in range(0, len(outputs), 4):
        a = b = c = d = np.float32(0)
        for i in range(len(inputs)):
            a += inputs[i] * weights[j, i]
            b += inputs[i] * weights[j + 1, i]
            c += inputs[i] * weights[j + 2, i]
            d += inputs[i] * weights[j + 3, i]
        for k, total in enumerate((a, b, c, d)):
            outputs[j + k] = max(np.float32(min_output), total)


@compiled
def choose_move(state: Record, strength: Array, policy: Record, activations: Record) -> int:
    """Score the hero's candidate moves, and return the chips of the best."""
    opponent, street = find_main_opponent(state), state.street
    compute_features(state, strength, policy.equity_weights, opponent, activations.inputs)
    compute_move_amounts(state, opponent, activations.chips)
    _apply_dense_layer(policy.layer_1[street], activations.inputs, activations.layer_1, 0.0)
    _apply_dense_layer(policy.layer_2[street], activations.layer_1, activations.layer_2, 0.0)
    _apply_dense_layer(policy.layer_3[street], activations.layer_2, activations.scores, -1e9)
    best_index = 0
    for move in range(MOVE_COUNT):
        best_index = (
            move if activations.scores[move] > activations.scores[best_index] else best_index
        )
    chips: int = activations.chips[best_index]
    return chips
