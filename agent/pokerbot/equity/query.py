"""A validated equity query: the players' hands, the board and the dead cards."""

from collections.abc import Iterable, Sequence, Sized
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from pokerbot.equity.evaluator import MAX_PLAYER_COUNT
from pokerbot.equity.ranges import COMBO_INDICES, COMBO_MASKS, COMBOS, Range, parse_range
from pokerbot.errors import PokerbotError
from pokerbot.poker import DECK, CardError, parse_cards
from pokerbot.poker.cards import count_cards, require_distinct

Cards = str | Iterable[str]
Hands = Cards | Range | None
"""Known cards, a range in notation or as weights, or None for a random hand."""
Opponents = int | Sequence[Hands]
"""A number of random hands, or each opponent's hands."""

NO_VALID_DEAL_MESSAGE = "the ranges overlap so much that almost no deal gives each player a hand"
_INVALID_WEIGHTS_MESSAGE = "a range needs a weight of 0 or more for each of the 1,326 hands"
_CARD_INDEX = {card: index for index, card in enumerate(DECK)}


class EquityError(PokerbotError, ValueError):
    """An equity query that is invalid, or that exceeds the time limit."""


class PlayerRange(NamedTuple):
    """A player's known `cards`, or `weights` by combo, or a random hand if neither is set."""

    label: str
    combos: int
    cards: tuple[int, ...] = ()
    weights: Range | None = None
    """Return the combo weights of `player`: at most 1, and 0 if a combo contains a known card."""


_RANDOM_RANGE = PlayerRange("random", len(COMBOS))


class EquityQuery:
    """The inputs of an equity calculation. Cards are indices into `DECK`."""

    def __init__(
        self, player_ranges: Sequence[PlayerRange], board: tuple[int, ...], dead: tuple[int, ...]
    ) -> None:
        self.player_ranges, self.board, self.dead = player_ranges, board, dead
        self.known_cards = [
            *(card for player_range in player_ranges for card in player_range.cards),
            *board,
            *dead,
        ]
        require_distinct(DECK[card] for card in self.known_cards)
        if len(board) > 5:
            raise CardError(f"a board has at most 5 cards, not {len(board)}")
        if 2 * len(player_ranges) + 5 + len(dead) > len(DECK):
            raise CardError(
                f"{len(dead)} dead cards leave too few for {len(player_ranges)} players"
            )
        self._ranges = {
            player: self._remove_blocked_combos(player_range.label, player_range.weights)
            for player, player_range in enumerate(player_ranges)
            if player_range.weights is not None
        }

    @classmethod
    def parse(
        cls, hole: Hands, board: Cards, opponents: Opponents, dead: Cards = ()
    ) -> EquityQuery:
        """Parse and validate a query from the public argument types."""
        opponents = [opponents] if isinstance(opponents, str) else opponents
        opponent_count = len(opponents) if isinstance(opponents, Sized) else opponents
        if not 1 <= opponent_count < MAX_PLAYER_COUNT:
            raise EquityError(
                f"there can be 1 to {MAX_PLAYER_COUNT - 1} opponents, not {opponent_count}"
            )
        opponent_ranges = (
            map(_parse_player_range, opponents)
            if isinstance(opponents, Sized)
            else [_RANDOM_RANGE] * opponent_count
        )
        return cls(
            [_parse_player_range(hole), *opponent_ranges],
            _parse_card_indices(board),
            _parse_card_indices(dead),
        )

    def get_weights(self, player: int) -> Range:
        """The weights of a player's hands, at most 1, and 0 for those that need a seen card."""
        if cards := self.player_ranges[player].cards:
            return np.asarray(np.arange(len(COMBOS)) == COMBO_INDICES[cards], float)
        return self._ranges.get(player, self._unblocked_weights)

    @cached_property
    def _unblocked_weights(self) -> Range:
        return np.asarray(
            COMBO_MASKS & np.uint64(sum(1 << card for card in self.known_cards)) == 0, float
        )

    def _remove_blocked_combos(self, label: str, weights: Range) -> Range:
        weights = weights * self._unblocked_weights
        max_weight: float = weights[weights.argmax()]
        if not max_weight:
            raise CardError(
                f"duplicate card: every hand of {label!r} contains a board, dead or known card"
            )
        return weights if max_weight == 1 else weights / max_weight


def split_players(arguments: Iterable[str]) -> list[str]:
    """Group command-line arguments by player: two single cards, or items joined by commas.

    >>> split_players(["Ah", "Kh", "vs", "TT+,", "AQs+", "QsQd"])
    ['Ah Kh', 'TT+, AQs+', 'QsQd']
    """
    players: list[str] = []
    for argument in arguments:
        previous = players[-1] if players else ""
        if (
            count_cards(previous) == 1
            or previous.endswith(",")
            or (previous and argument.startswith(","))
        ):
            players[-1] += " " + argument
        elif not previous or argument.lower() not in ("v", "vs", "vs."):
            players.append(argument)
    return players


def _parse_card_indices(cards: Cards) -> tuple[int, ...]:
    return tuple([_CARD_INDEX[card] for card in parse_cards(cards)])


def _parse_player_range(hands: Hands) -> PlayerRange:
    if hands is None:
        return _RANDOM_RANGE
    if isinstance(hands, str):
        if (card_count := count_cards(hands)) == 2 or card_count % 2:
            return _make_known_hand(_parse_card_indices(hands))
        return _make_weighted_range(" ".join(hands.split()), parse_range(hands))
    items = hands if isinstance(hands, np.ndarray) else list(hands)
    if all(isinstance(item, str) for item in items):
        return _make_known_hand(_parse_card_indices(cast(list[str], list(items))))
    weights = np.asarray(items, float)
    if weights.shape != (len(COMBOS),):
        raise EquityError(_INVALID_WEIGHTS_MESSAGE)
    return _make_weighted_range("weights", weights)


def _make_known_hand(cards: tuple[int, ...]) -> PlayerRange:
    if len(cards) != 2:
        raise CardError(f"a hand has 2 hole cards, not {len(cards)}")
    return PlayerRange(DECK[cards[0]] + DECK[cards[1]], 1, cards)


def _make_weighted_range(label: str, weights: Range) -> PlayerRange:
    # On an array this small, these are several times faster than `min` and `max`.
    min_weight, max_weight = weights[weights.argmin()], weights[weights.argmax()]
    if not 0 <= min_weight <= max_weight < np.inf:
        raise EquityError(_INVALID_WEIGHTS_MESSAGE)
    combos = int(np.count_nonzero(weights > 0))
    if not combos:
        raise CardError(f"the range {label!r} has no hand with a weight above 0")
    if combos == 1:
        return PlayerRange(label, 1, tuple(COMBOS[weights.argmax()].tolist()))
    if min_weight == max_weight:
        return PlayerRange(label, combos)
    return PlayerRange(label, combos, weights=weights)
