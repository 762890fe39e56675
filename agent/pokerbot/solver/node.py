"""Each hand's strategy and values at one node of a solved game."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerbot.equity.ranges import COMBO_INDICES, COMBO_MASKS
from pokerbot.poker.cards import DECK, Card, count_cards, parse_cards
from pokerbot.solver.boards import IDENTITY, Board, CardPermutation, permute_combos
from pokerbot.solver.engine import Engine
from pokerbot.solver.errors import SolverError
from pokerbot.solver.hands import Hands, sum_compatible_weights
from pokerbot.solver.line import LineItem, find_action
from pokerbot.solver.simd import FloatArray
from pokerbot.solver.tree import IP, OOP, Action, Node, NodeKind

type ComboArray = NDArray[np.float64]
"""An array whose last axis is the 1,326 hands in the order of `COMBOS`."""

_MIN_RELATIVE_REACH = 1e-4
"""Below this fraction of the opponent's reach, a hand's compatible reach is lost in rounding."""


class Game(NamedTuple):
    root: Node
    boards: Sequence[Board]
    hands: Hands
    locked_strategies: Mapping[Node, FloatArray]
    engine: Engine


class HandAction(NamedTuple):
    """How often one hand takes an action, and the action's value in chips."""

    frequency: float
    ev: float


class SolvedNode:
    """The node at the end of a line.

    A value is the chips expected from this node on: the share of the pot won, minus the chips still
    to be added. A fold is worth 0. Values are NaN for a hand that is outside the player's starting
    range, or that blocks the board or the opponent's whole range.

    Attributes:
        board: The cards dealt so far.
        line: The actions and dealt cards since the root.
        player: 0 out of position, 1 in position; None if the hand or the betting round is over.
        is_awaiting_card: Whether the line continues with a card.
        pot: Includes the bets of the current street.
        to_call: The chips that the acting player must add to call.
        stack: The acting player's chips behind.
        actions: A fold comes first, and the others by ascending amount.
        reach: Shape (2, 1326): each player's range weight, scaled to a maximum of 1, times the
            probabilities of that player's actions in the line, locks included.
    """

    def __init__(self, game: Game, line: Sequence[LineItem]) -> None:
        self._game = game
        self._node = game.root
        self._board_path = [0]
        self._permutation: CardPermutation = IDENTITY  # maps dealt cards to those of stored boards
        self.board: tuple[Card, ...] = tuple(DECK[card] for card in game.boards[0].cards)
        self.line: tuple[Action | Card, ...] = ()
        self.reach = self._get_starting_weights()
        for item in line:
            if self._node.kind is NodeKind.DECISION:
                self._apply_action(item)
            elif self._node.kind is NodeKind.CHANCE:
                self._deal_card(item)
            else:
                raise SolverError(f"{str(item)!r} in the line comes after the end of the hand")
        state = self._node.state
        self.actions = self._node.actions
        self.player = state.player if self.actions else None
        self.pot, self.to_call, self.stack = state.pot, state.to_call, state.stack
        self.is_awaiting_card = self._node.kind is NodeKind.CHANCE

    def _apply_action(self, item: LineItem) -> None:
        node = self._node
        index = find_action(item, node.actions, node.state.stack)
        probabilities = self._game.engine.get_strategy(node, self._board_path[-1])[index]
        if (locked := self._game.locked_strategies.get(node)) is not None:
            probabilities = probabilities * np.maximum(1 - locked.sum(axis=0), 0) + locked[index]
        self.reach[node.state.player] *= self._expand_hands(probabilities, node.state.player, 0)
        self.line += (node.actions[index],)
        self._node = node.children[index]

    def _deal_card(self, item: LineItem) -> None:
        if not isinstance(item, str) or count_cards(item) != 1:
            raise SolverError(
                f"the betting round is over: the line needs one card, such as 7h, not {str(item)!r}"
            )
        self.board = parse_cards((*self.board, item))
        self.line += (self.board[-1],)
        card = DECK.index(self.board[-1])
        boards = self._game.boards
        parent = boards[self._board_path[-1]]
        symmetry = min(parent.symmetry, key=lambda image: image[self._permutation[card]])
        self._permutation = tuple(symmetry[index] for index in self._permutation)
        cards = (*parent.cards, self._permutation[card])
        self._board_path.append([board.cards for board in boards].index(cards))
        self.reach *= COMBO_MASKS >> np.uint64(card) & 1 == 0
        (self._node,) = self._node.children

    def _expand_hands(self, array: FloatArray, player: int, fill_value: float) -> ComboArray:
        """Convert the last axis from the solver's hand indices to `COMBOS`."""
        hands = self._game.hands
        indices = hands.index_by_combo[player, permute_combos(self._permutation)]
        board_bits = np.uint64(sum(1 << DECK.index(card) for card in self.board))
        is_present = (indices < hands.counts[player]) & (COMBO_MASKS & board_bits == 0)
        return np.where(is_present, array.take(indices, axis=-1), np.float64(fill_value))

    def _get_starting_weights(self) -> ComboArray:
        weights = self._game.hands.weights
        return np.array([self._expand_hands(weights[player], player, 0) for player in (OOP, IP)])

    def _compute_chip_values(self, player: int) -> ComboArray:
        """Compute `player`'s values at this node and after each action, in chips."""
        game, state = self._game, self._node.state
        values = game.engine.compute_values(self._node, self._board_path, player)
        opponent_reach = self.reach[1 - player]
        compatible_reach = sum_compatible_weights(opponent_reach)
        compatible_reach[compatible_reach <= _MIN_RELATIVE_REACH * opponent_reach.sum()] = np.nan
        contribution = (state.pot - state.to_call) / 2 + (player != state.player) * state.to_call
        values_per_pot = self._expand_hands(values, player, np.nan) / compatible_reach
        return values_per_pot * game.root.state.pot + contribution

    @cached_property
    def strategy(self) -> ComboArray:
        """Action probabilities, shape (action_count, 1326); 0 outside the starting range.

        At a locked node, these are the probabilities of the free part.
        """
        if not self.actions:
            return np.zeros((0, len(COMBO_MASKS)))
        strategy = self._game.engine.get_strategy(self._node, self._board_path[-1])
        return self._expand_hands(strategy, self._node.state.player, 0)

    @cached_property
    def action_values(self) -> ComboArray:
        """The acting player's value of each action, shape (action_count, 1326)."""
        values = self._compute_chip_values(self._node.state.player)[1:]
        if self.actions and self.to_call:
            values[0, ~np.isnan(values[0])] = 0  # a fold, without rounding error
        return values

    @cached_property
    def values(self) -> ComboArray:
        """Both players' values, shape (2, 1326)."""
        return np.array([self._compute_chip_values(player)[0] for player in (OOP, IP)])

    @cached_property
    def hand_probabilities(self) -> ComboArray:
        """Each player's distribution over hands at this node, shape (2, 1326)."""
        weights = _compute_pair_weights(self.reach)
        return np.asarray(weights / (weights[OOP].sum() or 1))

    @cached_property
    def line_probability(self) -> float:
        """The probability that the players take the line's actions, given its cards."""
        starting_weight = _compute_pair_weights(self._get_starting_weights())[OOP].sum()
        return float(_compute_pair_weights(self.reach)[OOP].sum() / (starting_weight or 1))

    def get_hand(self, hand: str) -> dict[Action, HandAction]:
        """Return the frequency and value of each action for one hand, such as `AhKh`."""
        cards = parse_cards(hand)
        if len(cards) != 2:
            raise SolverError(f"hand must have 2 cards, not {len(cards)}")
        if not self.actions:
            raise SolverError("no player acts at the end of the line")
        combo = COMBO_INDICES[DECK.index(cards[0]), DECK.index(cards[1])]
        if not self.strategy[:, combo].any():
            raise SolverError(f"hand {''.join(cards)} is not in the acting player's range")
        frequencies, values = (
            self.strategy[:, combo].tolist(),
            self.action_values[:, combo].tolist(),
        )
        return dict(
            zip(self.actions, map(HandAction, frequencies, values, strict=True), strict=True)
        )


def _compute_pair_weights(reach: ComboArray) -> ComboArray:
    """Multiply each hand's `reach` by that of the opponent's hands that share no card with it."""
    return np.maximum(reach * [sum_compatible_weights(weights) for weights in reach[::-1]], 0)
