"""Policy-gradient training against the opponent model.

Each decision is rolled out with alternative moves on the same cards to estimate advantages. The
tournament equity model is refitted to the game results in each round.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from games import TRAINING_SAMPLE, TRIAL_FACTOR, VALUE_SAMPLE, play_game, seed_games
from scipy.special import expit

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.computer import draw_offsets
from pokerbot.opponent.history import MAX_HANDS_PER_LEVEL, MIN_HANDS_PER_LEVEL
from pokerbot.opponent.ratings import load_parameters
from pokerbot.opponent.state import MAX_SEAT_COUNT, Record, create_record
from pokerbot.poker import BlindSchedule
from pokerbot.strategy.shark.policy import POLICY

LAYERS = ("layer_1", "layer_2", "layer_3")
SAMPLES_PER_ROUND, BATCHES_PER_ROUND = 32768, 8
"""Training samples per round, and gradient steps per round for each street's network."""
LEARNING_RATE, ENTROPY_WEIGHT = 0.0025, 0.03
_DEFAULT_PLAYER_COUNTS = (2, 2, 3, 6, 6, 10, 10, 10)
_DEFAULT_STAKES_FRACTION = 0.6
"""The fraction of games at PokerTH's default stakes. The rest have random stacks and schedules."""


class TableConfig(NamedTuple):
    stacks: Array
    offsets: Array
    blinds: Array
    hands_per_level: int


@cache
def _get_small_blinds(hands_per_level: int, chips: int) -> Array:
    blinds = BlindSchedule(10, hands_per_level, chips)
    return np.array([blinds.get_small_blind(hand + 1) for hand in range(16 * hands_per_level)])


def make_tables(
    player_count: int, cash: int, hands_per_level: int, game_count: int, rng: np.random.Generator
) -> list[TableConfig]:
    stacks, blinds = (
        np.full(player_count, cash),
        _get_small_blinds(hands_per_level, player_count * cash),
    )
    offsets = draw_offsets(rng, game_count * player_count).reshape(game_count, player_count)
    return [TableConfig(stacks, seat_offsets, blinds, hands_per_level) for seat_offsets in offsets]


def iter_training_tables(rng: np.random.Generator) -> Iterator[TableConfig]:
    while True:
        if rng.random() < _DEFAULT_STAKES_FRACTION:
            yield from make_tables(int(rng.choice(_DEFAULT_PLAYER_COUNTS)), 5000, 8, 4, rng)
            continue
        player_count, cash = int(rng.integers(2, MAX_SEAT_COUNT + 1)), 150 << int(rng.integers(10))
        levels = (MIN_HANDS_PER_LEVEL, 3, 4, 4, 6, 6, 8, 8, 8, 8, 12, 16, 24, MAX_HANDS_PER_LEVEL)
        for table in make_tables(player_count, cash, int(rng.choice(levels)), 4, rng):
            uneven_stacks = 1 + (
                player_count * cash * rng.dirichlet(np.full(player_count, 2))
            ).astype(int)
            yield table._replace(stacks=uneven_stacks) if rng.random() < 0.5 else table


def collect_samples(
    policy: Record, deals: Array, games: Iterator[TableConfig], entropy: float
) -> tuple[Array, Array]:
    training_samples, value_samples = (
        np.zeros(SAMPLES_PER_ROUND, TRAINING_SAMPLE),
        np.zeros(SAMPLES_PER_ROUND, VALUE_SAMPLE),
    )
    training_count = value_count = 0
    while training_count < SAMPLES_PER_ROUND:
        buffers = training_samples[training_count:], value_samples[value_count:]
        *_, new_training_count, new_value_count = play_game(
            *next(games), load_parameters(), policy, deals, entropy, *buffers
        )
        training_count, value_count = (
            training_count + new_training_count,
            value_count + new_value_count,
        )
    return training_samples, value_samples[:value_count]


def measure_win_rate(policy: Record, deals: Array, games: list[TableConfig]) -> float:
    empty_buffers = np.zeros(0, TRAINING_SAMPLE), np.zeros(0, VALUE_SAMPLE)
    results = (
        play_game(*table, load_parameters(), policy, deals, 0.0, *empty_buffers) for table in games
    )
    return sum(won for won, *_ in results) / len(games)


def compute_gradients(weights: list[Array], training_samples: Array) -> list[Array]:
    """Return the gradient of the expected advantage for each layer, by backpropagation."""
    layers = [np.ascontiguousarray(training_samples["inputs"])]
    for layer in weights[:-1]:
        layers.append(np.maximum(0, layers[-1] @ layer.T))
    scores, advantages = weights[-1] @ layers[-1].T, training_samples["advantages"].T
    probabilities = np.exp(np.maximum(-30, scores - scores.max(axis=0)))
    probabilities /= probabilities.sum(axis=0)
    # Clip the importance weights, since the network has changed since sampling.
    advantages = advantages * np.minimum(
        probabilities * training_samples["weights"].T, np.maximum(probabilities, 2 / TRIAL_FACTOR)
    )
    gradient = (advantages - probabilities * advantages.sum(axis=0)).T
    gradients = [gradient.T @ layers[-1]]
    for i in range(len(weights) - 1, 0, -1):
        gradient = gradient @ weights[i] * (layers[i] > 0)
        gradients.append(gradient.T @ layers[i - 1])
    return gradients[::-1]


class Adam:
    """The Adam optimizer, as in-place gradient ascent."""

    def __init__(self, weights: list[Array]) -> None:
        self.weights, self.steps = weights, 0
        self.means = [np.zeros_like(layer) for layer in weights]
        self.squares = [np.zeros_like(layer) for layer in weights]

    def step(self, gradients: list[Array], learning_rate: float) -> None:
        self.steps += 1
        for layer, gradient, mean, square in zip(
            self.weights, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient + 1e-20 - mean)  # the constants avoid slow subnormals
            square += max(0.005, 1 / self.steps) * (gradient**2 + 1e-12 - square)
            layer += learning_rate * mean / np.sqrt(square)


def update_equity_model(
    weights: Array, hessian: Array, value_samples: Array, step_fraction: float
) -> None:
    """Apply a damped Newton step of logistic regression. `hessian` is a running mean."""
    terms = (value_samples["stack"][:, :, None] * value_samples["table"][:, None]).reshape(
        -1, weights.size
    )
    prediction = expit(terms[:, 0] + terms @ weights.ravel().astype(np.float32))
    subsample, variances = terms[::3].astype(float), (prediction * (1 - prediction))[::3]
    batch_hessian = subsample.T * variances @ subsample / len(subsample)
    hessian[:] = np.where(hessian.any(), 0.9 * hessian + 0.1 * batch_hessian, batch_hessian)
    gradient = (
        terms.T @ (value_samples["target"] - prediction) / len(terms) - 1e-6 * weights.ravel()
    )
    step = np.linalg.solve(hessian + 2e-5 * np.eye(weights.size), gradient)
    weights += step_fraction * step.reshape(weights.shape)


def train_policy_rounds(deals: Array, round_count: int) -> Iterator[Record]:
    """Yield the policy after each round. The learning rate and the entropy bonus decay."""
    rng, policy = np.random.default_rng(1), create_record(POLICY)
    seed_games(0)
    for name, standard_deviation in zip(LAYERS, (0.12, 0.12, 0.01), strict=True):
        policy[name] = rng.normal(0, standard_deviation, policy[name].shape)
    networks = [Adam([policy[name][street] for name in LAYERS]) for street in range(4)]
    games, hessian = iter_training_tables(rng), np.zeros((policy["equity_weights"].size,) * 2)
    for round_index in range(round_count):
        remaining_fraction = 1 - round_index / round_count
        training_samples, value_samples = collect_samples(
            policy, deals, games, ENTROPY_WEIGHT * (0.07 + 0.93 * remaining_fraction**2)
        )
        update_equity_model(
            policy["equity_weights"], hessian, value_samples, 0.01 + 0.15 * remaining_fraction**2
        )
        for street, network in enumerate(networks):
            street_indices = rng.permutation(np.flatnonzero(training_samples["street"] == street))
            for batch in np.array_split(street_indices, BATCHES_PER_ROUND):
                network.step(
                    compute_gradients(network.weights, training_samples[batch]),
                    LEARNING_RATE * (0.02 + remaining_fraction),
                )
        yield policy
