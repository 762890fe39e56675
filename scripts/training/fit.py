"""Fitting of `parameters.json` to hands read from the screen.

The method is maximum likelihood by coordinate ascent. Cards that were not shown, and each
opponent's offset in each game, are marginalized.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from pokerbot.equity import COMBOS, rank_hands
from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import COMBO_INDICES
from pokerbot.opponent.boards import get_strengths_by_street
from pokerbot.opponent.history import OpponentMove, count_steals, rebuild_state
from pokerbot.opponent.likelihood import (
    RATING_GRID,
    build_error_kernel,
    can_bluff,
    compute_move_probabilities,
    get_grid_indices,
)
from pokerbot.opponent.ratings import (
    OFFSET_PROBABILITIES,
    OFFSETS,
    compute_expected_ratings,
    load_parameters,
)
from pokerbot.opponent.state import FLOP, PREFLOP
from pokerbot.poker import DECK, Hand
from pokerbot.util.jit import compiled

INITIAL_VALUES = {
    "shift": ([0.5, 3.5, 0.5, 0.5], 0.5),
    "slope": ([1, 1, 1, 1], 0.02),
    "error": ([0.7, 3.1, 1.1, 0.7], 0.2),
    "flop_per_player": ([0, 0], (0.5, 0.02)),
    "traits": ([[-12, 0, 5, 2, 1, 0], [0, -6, 5, 1, 0, -1]], 0.5),
}
"""Each parameter's initial values, estimated from PokerTH's source, and its step size."""
_MAX_COMBO_SAMPLES = 160
"""The number of combos sampled for cards that were not shown."""
_MIN_IMPROVEMENT = 1.0
"""The minimum gain in log-likelihood for which a step is accepted."""


@dataclass
class Case:
    """One opponent's moves in one hand, and the combos that it may have held."""

    player: int
    moves: list[OpponentMove]
    combos: Array
    strengths: Array


def get_possible_combos(hand: Hand, seat: int) -> Array:
    """Return the combos that `seat` may have held. A mucked hand lost to a shown one."""
    shown_cards = {s: [DECK.index(card) for card in cards] for s, cards in hand.cards.items()}
    if seat in shown_cards:
        return np.array([COMBO_INDICES[tuple(shown_cards[seat])]])
    board = [DECK.index(card) for card in hand.board]
    known_cards = [*board, *(card for cards in shown_cards.values() for card in cards)]
    unblocked = np.flatnonzero(~np.isin(COMBOS, known_cards).any(axis=1))
    shown_hands = [shown_cards[s] + board for s in hand.contenders if s in shown_cards]
    if seat in hand.contenders and shown_hands and len(board) == 5:
        ranks = rank_hands(np.c_[COMBOS[unblocked], np.tile(board, (len(unblocked), 1))])
        losing_combos = unblocked[ranks > rank_hands(np.array(shown_hands)).min()]
        return losing_combos if len(losing_combos) else unblocked
    return unblocked


def make_cases(games: Iterable[list[Hand]]) -> Iterator[Case]:
    rng, player_indices = np.random.default_rng(0), dict[tuple[int, int], int]()
    for game_index, game in enumerate(games):
        for i, hand in enumerate(game):
            if hand.gap or not hand.stacks:
                continue
            _, moves = rebuild_state(
                hand.stacks, 2 * hand.small_blind, hand.moves, count_steals(game[:i])
            )
            street = max((state["street"] for state, _ in moves), default=0)
            strengths = get_strengths_by_street(
                tuple(map(DECK.index, hand.board[: (0, 3, 4, 5)[street]]))
            )
            for seat_index, seat in enumerate(sorted(hand.stacks)):
                if seat_moves := [move for move in moves if move[0]["actor"] == seat_index]:
                    sampled = rng.permutation(get_possible_combos(hand, seat))[:_MAX_COMBO_SAMPLES]
                    player = player_indices.setdefault((game_index, seat), len(player_indices))
                    yield Case(player, seat_moves, sampled, strengths[..., sampled])


@compiled
def _score_cases(
    smoothed: Array, grid_indices: Array, cases: Array, indices: Array, scores: Array
) -> None:
    """Write the log of the mean likelihood to `scores`, shape (cases, offsets)."""
    for case in indices:
        start, stop, sample_count, can_be_bluff = cases[case]
        for offset_index, offset in enumerate(OFFSETS):
            total = 0.0
            for sample_index in range(sample_count):
                value_likelihood, bluff_likelihood = 1.0, float(can_be_bluff)
                for move in range(start, stop):
                    value_likelihood *= smoothed[move, 0, grid_indices[move, sample_index] - offset]
                    bluff_likelihood *= smoothed[move, 1, grid_indices[move, sample_index] - offset]
                total += value_likelihood + bluff_likelihood
            scores[case, offset_index] = np.log(total / sample_count + 1e-300)


class Likelihood:
    """The log-likelihood of all cases under the current parameters, updated by street."""

    def __init__(self, cases: list[Case]) -> None:
        moves = [(state, chips, case) for case in cases for state, chips in case.moves]
        self.probabilities = np.empty((len(moves), 2, len(RATING_GRID)), np.float32)
        self.combos = np.array(
            [np.resize(case.combos, _MAX_COMBO_SAMPLES) for *_, case in moves], np.int16
        )
        strength = []
        for (state, chips, case), probabilities in zip(moves, self.probabilities, strict=True):
            compute_move_probabilities(state, chips, probabilities)
            strength.append(
                case.strengths[state["street"]].take(range(_MAX_COMBO_SAMPLES), 1, mode="wrap")
            )
        self.strength = np.stack(strength, axis=1)
        self.streets, self.seat_count = np.array(
            [(s["street"], s["seat_count"]) for s, *_ in moves]
        ).T
        counts = np.array([len(case.moves) for case in cases])
        details = [(len(case.combos), can_bluff(case.moves)) for case in cases]
        self.cases = np.c_[counts.cumsum() - counts, counts.cumsum(), details]
        self.case_indices = np.repeat(range(len(cases)), counts)
        self.player_indices = np.array([case.player for case in cases])
        self.smoothed, self.grid_indices = (
            self.probabilities.copy(),
            get_grid_indices(np.zeros(self.combos.shape)),
        )
        self.scores = np.zeros((len(cases), len(OFFSETS)))
        self.value = [self.update(street) for street in range(4)][-1]

    def update(self, street: int) -> float:
        indices = np.flatnonzero(self.streets == street)
        for seats in np.unique(self.seat_count[indices]):
            subset = indices[self.seat_count[indices] == seats]
            self.grid_indices[subset] = get_grid_indices(
                compute_expected_ratings(
                    self.strength[:, subset], street, seats, self.combos[subset]
                )
            )
        smoothed = self.probabilities[indices].reshape(-1, len(RATING_GRID)) @ build_error_kernel(
            load_parameters()["error"][street]
        )
        self.smoothed[indices] = smoothed.reshape(-1, 2, len(RATING_GRID))
        _score_cases(
            self.smoothed,
            self.grid_indices,
            self.cases,
            np.unique(self.case_indices[indices]),
            self.scores,
        )
        by_player = [np.bincount(self.player_indices, column) for column in self.scores.T]
        return float(logsumexp(np.transpose(by_player), axis=1, b=OFFSET_PROBABILITIES).sum())

    def optimize_coordinate(self, name: str, index: tuple[int, ...], step: float) -> None:
        """Step one parameter while the log-likelihood improves by `_MIN_IMPROVEMENT`."""
        values = load_parameters()[name]
        street = {"traits": PREFLOP, "flop_per_player": FLOP}.get(name, index[0])
        start = values[index]
        for change in step, -step:
            while name != "error" or values[index] + change > 0.25:
                values[index] += change
                if (new_value := self.update(street)) < self.value + _MIN_IMPROVEMENT:
                    values[index] -= change
                    break
                self.value = new_value
            if abs(values[index] - start) > step / 2:
                break
        self.update(street)


def fit_parameters(games: Iterable[list[Hand]], pass_count: int) -> str:
    """Fit the cached parameters in place from `INITIAL_VALUES`, and return them as JSON text."""
    for name, (values, _) in INITIAL_VALUES.items():
        load_parameters()[name] = values
    likelihood = Likelihood(list(make_cases(games)))
    moves = len(likelihood.probabilities)
    for pass_index in range(pass_count + 1):
        print(f"{moves} moves, log-likelihood {likelihood.value / moves:.4f} each", flush=True)
        for name, (values, step) in INITIAL_VALUES.items() if pass_index < pass_count else ():
            for index, size in np.ndenumerate(np.broadcast_to(step, np.shape(values))):
                likelihood.optimize_coordinate(name, index, size)
    for name in INITIAL_VALUES:
        load_parameters()[name] = load_parameters()[name].round(3)
    lines = (
        f'  "{name}": {json.dumps(load_parameters()[name].tolist())}' for name in INITIAL_VALUES
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"
