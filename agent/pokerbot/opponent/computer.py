"""The computer player model as an actor on `poker.Betting`."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import COMBO_INDICES
from pokerbot.equity.rank_tables import get_rank_tables
from pokerbot.opponent.boards import Board, load_preflop_strength
from pokerbot.opponent.combo_strength import compute_enumerated_strength, compute_flop_strength
from pokerbot.opponent.model import choose_computer_move
from pokerbot.opponent.ratings import (
    OFFSET_PROBABILITIES,
    OFFSETS,
    compute_expected_ratings,
    get_rating_coefficients,
    get_rating_row,
    load_parameters,
)
from pokerbot.opponent.state import (
    FLOP,
    FOLD,
    HAND_STATE,
    MAX_SEAT_COUNT,
    PREFLOP,
    SEAT_STATE,
    compiled,
)
from pokerbot.poker import HERO, Betting, Street

_STREET_INDEX = {street: index for index, street in enumerate(Street)}


def draw_offsets(rng: np.random.Generator, player_count: int) -> Array:
    """Sample each seat's tightness offset, in rating points, for one game."""
    return rng.choice(OFFSETS, player_count, p=OFFSET_PROBABILITIES)


class ComputerPlayers:
    """The computer players in one hand. All random values are drawn at construction, by seat.

    `holes` covers every seat, `board` has all five cards, and `steal_count` is the number of pots
    that the hero has won uncontested in this game.
    """

    def __init__(
        self,
        holes: Mapping[int, tuple[int, int]],
        board: Board,
        offsets: Array,
        steal_count: int,
        rng: np.random.Generator,
    ) -> None:
        self._holes, self._board, self._offsets = holes, np.array(board), offsets
        self._steal_count = steal_count
        self._states = np.zeros(1, HAND_STATE)
        self._seat_states = np.zeros(MAX_SEAT_COUNT, SEAT_STATE)
        self._seat_states["action_random"] = rng.random((MAX_SEAT_COUNT, 4, 2))
        self._seat_states["bluff_random"] = rng.random(MAX_SEAT_COUNT)
        self._rating_errors = rng.laplace(size=(MAX_SEAT_COUNT, 4))
        self._deck = rng.permutation(52)
        self._ratings: dict[tuple[int, Street], float] = {}

    def apply_next_action(self, betting: Betting) -> Betting:
        """Return the betting state after the move of the computer player that is to act."""
        seat, street = betting.seats_to_act[0], betting.street
        if (seat, street) not in self._ratings:
            self._ratings[seat, street] = self._compute_rating(seat, street)
        bet = betting.bets[seat]
        previous_bets = sum([move.chips for move in betting.moves if move.seat == seat]) - bet
        chips = _choose_move(
            self._states,
            self._seat_states,
            self._ratings[seat, street],
            (seat, betting.stacks[seat], bet, previous_bets),
            (len(self._holes), betting.postflop_order[-1], betting.big_blind, self._steal_count),
            (_STREET_INDEX[street], betting.current_bet, betting.min_raise_increment),
            betting.is_raising_closed,
            HERO in betting.active_seats,
        )
        return betting.fold() if chips == FOLD else betting.add_chips(chips)

    def _compute_rating(self, seat: int, street: Street) -> float:
        """Return the seat's rating of its hand, with the model's error and the seat's offset."""
        street_index, hole, player_count = (
            _STREET_INDEX[street],
            self._holes[seat],
            len(self._holes),
        )
        intercept, slope, error_scale, row = _get_rating_model(street_index, player_count)
        tables, board = get_rank_tables(), self._board[: street.card_count]
        if street_index == PREFLOP:
            rating = _get_preflop_ratings(player_count).item(hole)
        elif street_index == FLOP:
            rating = intercept + slope * compute_flop_strength(tables, board, hole, self._deck, row)
        else:
            rating = intercept + slope * compute_enumerated_strength(tables, board, hole)
        error = error_scale * self._rating_errors.item(seat, street_index)
        return float(rating + error - self._offsets.item(seat))


@cache
def _get_rating_model(street: int, player_count: int) -> tuple[float, float, float, int]:
    """Return the intercept, the slope, the error scale and the strength row of a rating."""
    parameters = load_parameters()
    intercept, slope = get_rating_coefficients(parameters, street, player_count)
    return (
        intercept,
        slope,
        float(parameters["error"][street]),
        get_rating_row(street, player_count),
    )


@cache
def _get_preflop_ratings(player_count: int) -> Array:
    """Return the expected preflop ratings by two card indexes, shape (52, 52)."""
    return compute_expected_ratings(load_preflop_strength(), PREFLOP, player_count)[COMBO_INDICES]


@compiled
def _choose_move(
    states: Array,
    seat_states: Array,
    rating: float,
    actor: tuple[int, int, int, int],
    table: tuple[int, int, int, int],
    betting_round: tuple[int, int, int],
    is_raising_closed: bool,
    is_hero_active: bool,
) -> int:
    """Fill the fields that `choose_computer_move` reads, which is slow in Python, and call it."""
    state = states[0]
    seat, state.stack[seat], state.bet[seat], state.previous_bets[seat] = actor
    state.seat_count, state.dealer, state.big_blind, state.steal_count = table
    state.street, state.current_bet, state.min_raise_increment = betting_round
    state.actor, state.is_raising_closed = seat, is_raising_closed
    state.is_active[HERO] = is_hero_active
    seat_states[seat].rating[state.street] = rating
    return choose_computer_move(state, seat_states[seat])
