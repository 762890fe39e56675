"""A reference evaluation of a solver's strategy, by plain enumeration of every pair of hands."""

from functools import cache

import numpy as np
from treys import Card, Evaluator

from pokerbot.equity.ranges import COMBOS
from pokerbot.poker import DECK
from pokerbot.solver import ActionKind

_EVALUATOR = Evaluator()


@cache
def _rank_cards(cards):
    return _EVALUATOR.evaluate([Card.new(card) for card in cards], [])


class ReferenceGame:
    """Deals every card without isomorphism, and reads only actions and strategies from `solver`."""

    def __init__(self, solver, oop_range, ip_range, max_betting_board_size=5):
        self.solver = solver
        self.max_betting_board_size = max_betting_board_size
        self.combos = [np.flatnonzero(oop_range), np.flatnonzero(ip_range)]
        self.hands = [
            [{DECK[card] for card in COMBOS[combo]} for combo in combos] for combos in self.combos
        ]
        is_compatible = [[not oop & ip for ip in self.hands[1]] for oop in self.hands[0]]
        weights = np.outer(oop_range[self.combos[0]], ip_range[self.combos[1]]) * is_compatible
        for card in solver.board:
            weights = self._remove_card(weights, card)
        self.pair_probabilities = weights / weights.sum()

    def compute_value(self, player, is_best_response=False):
        """Return `player`'s expected chips, following the solved strategy or a best response."""

        def visit(line, board, reach, contributions):
            """Return the player's reach-weighted payoff for each own hand."""
            node = self.solver.get_node(line)
            if not node.actions and len(board) == 5:
                return settle(reach, self._compute_shares(board), contributions)
            if not node.actions:
                total = 0
                for card in (card for card in DECK if card not in board):
                    next_reach = self._remove_card(reach, card) / (48 - len(board))
                    if node.is_awaiting_card and len(board) < self.max_betting_board_size:
                        total += visit((*line, card), (*board, card), next_reach, contributions)
                    else:
                        total += check_down((*board, card), next_reach, contributions)
                return total
            strategy = node.strategy[:, self.combos[node.player]]
            is_maximizing = is_best_response and node.player == player
            values = []
            for action, probabilities in zip(node.actions, strategy, strict=True):
                next_reach = reach * (
                    1 if is_maximizing else np.expand_dims(probabilities, 1 - node.player)
                )
                next_contributions = contributions + action.amount * (np.arange(2) == node.player)
                if action.kind is ActionKind.FOLD:
                    values.append(settle(next_reach, node.player, contributions))
                else:
                    values.append(visit((*line, action), board, next_reach, next_contributions))
            return np.max(values, axis=0) if is_maximizing else np.sum(values, axis=0)

        def check_down(board, reach, contributions):
            if len(board) == 5:
                return settle(reach, self._compute_shares(board), contributions)
            return sum(
                check_down((*board, card), self._remove_card(reach, card) / 44, contributions)
                for card in DECK
                if card not in board
            )

        def settle(reach, oop_share, contributions):
            share = 1 - oop_share if player else oop_share
            payoff = share * (self.solver.pot + contributions.sum()) - contributions[player]
            return (reach * payoff).sum(axis=1 - player)

        return visit((), self.solver.board, self.pair_probabilities, np.zeros(2)).sum()

    def compute_exploitability_pct(self):
        total = sum(self.compute_value(player, is_best_response=True) for player in (0, 1))
        return 100 * (total - self.solver.pot) / 2 / self.solver.pot

    def _remove_card(self, weights, card):
        return weights * np.outer(*([card not in hand for hand in hands] for hands in self.hands))

    def _compute_shares(self, board):
        """Return OOP's share of the pot for each pair of hands."""
        oop_ranks, ip_ranks = (
            [
                0 if hand & set(board) else _rank_cards(frozenset(hand | set(board)))
                for hand in hands
            ]
            for hands in self.hands
        )
        return (1 + np.sign(np.subtract.outer(ip_ranks, oop_ranks).T)) / 2
