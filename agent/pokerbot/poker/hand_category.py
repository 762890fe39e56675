"""Classification of made hands and draws, with their conventional names."""

import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from pokerbot.poker.cards import DECK, RANKS, SUITS, Card
from pokerbot.poker.spot import Spot

_RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_ACE = len(RANKS) - 1
_STRAIGHT_RANKS = {
    top: {(top - step) % len(RANKS) for step in range(5)} for top in range(3, _ACE + 1)
}
"""The ranks of each straight, by its top rank. The modulo places the ace below the two."""


class Category(StrEnum):
    """The hand categories, in ascending order of strength."""

    HIGH_CARD = "high card"
    PAIR = "pair"
    TWO_PAIR = "two pair"
    THREE_OF_A_KIND = "three of a kind"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full house"
    FOUR_OF_A_KIND = "four of a kind"
    STRAIGHT_FLUSH = "straight flush"


@dataclass(frozen=True)
class MadeHand:
    """The best hand from the known cards. `str` gives its `name`, such as "top pair, kings"."""

    category: Category
    name: str
    on_board: bool = False
    """Whether the board alone makes the same hand, ignoring kickers."""

    def __str__(self) -> str:
        return self.name

    def at_least(self, category: Category | str) -> bool:
        """Return whether the hand's category is `category` or stronger."""
        order = list(Category)
        return order.index(self.category) >= order.index(Category(category))


@dataclass(frozen=True)
class Draw:
    """A straight or flush that needs one card. `outs` are the unknown cards that complete it."""

    name: str
    outs: tuple[Card, ...]

    def __str__(self) -> str:
        return f"{self.name} ({len(self.outs)} outs)"


def made_hand(spot: Spot) -> MadeHand:
    """Return the best hand from the hole cards and the current board."""
    category, ranks = classification = _classify_cards(spot.hole + spot.board)
    on_board = bool(spot.board) and classification == _classify_cards(spot.board)
    if category is Category.FLUSH and on_board:  # a lower hole card can still improve it
        on_board = _find_flush_ranks(spot.hole + spot.board)[:5] == _find_flush_ranks(spot.board)
    name = _format_hand_name(category, ranks)
    if on_board:
        name = "no pair" if category is Category.HIGH_CARD else f"{name} on the board"
        return MadeHand(category, name, True)
    is_pocket_pair = spot.hole[0][0] == spot.hole[1][0]
    if category is Category.THREE_OF_A_KIND:
        name = f"a set of {_get_plural_rank_name(ranks[0])}" if is_pocket_pair else name
    elif category is Category.PAIR and spot.board:
        pair_name = _get_pair_name(ranks[0], _get_sorted_ranks(spot.board), is_pocket_pair)
        name = f"{pair_name}, {_get_plural_rank_name(ranks[0])}"
    elif category is Category.FLUSH:
        suit = statistics.mode(card[1] for card in spot.board)
        best_hole_rank = _get_sorted_ranks(card for card in spot.hole if card[1] == suit)[0]
        suffix = f" (your best card in it is the {_RANK_NAMES[best_hole_rank]})"
        name += suffix * (best_hole_rank != ranks[0])
    elif category is Category.TWO_PAIR:
        board_pair_ranks = [
            rank for rank in ranks if _get_sorted_ranks(spot.board).count(rank) == 2
        ]
        name += "".join(
            f" (the {_get_plural_rank_name(rank)} are on the board)" for rank in board_pair_ranks
        )
    return MadeHand(category, name)


def draws(spot: Spot) -> tuple[Draw, ...]:
    """Return the flush and straight draws that use a hole card; none before the flop or on the
    river.

    A card can be an out of both draws: use a set to count the distinct outs.
    """
    if len(spot.board) not in (3, 4):
        return ()
    cards, current_hand = spot.hole + spot.board, made_hand(spot)
    unknown_cards = [card for card in DECK if card not in cards]
    candidate_draws = []
    if not current_hand.at_least(Category.FLUSH):
        suits = {card[1] for card in spot.hole}
        outs = tuple(
            card for card in unknown_cards if card[1] in suits and _find_flush_ranks((*cards, card))
        )
        candidate_draws.append(Draw("flush draw", outs))
    if not current_hand.at_least(Category.STRAIGHT):
        outs = tuple(
            card
            for card in unknown_cards
            if _find_straight_top_rank(_get_sorted_ranks((*cards, card)))
            > _find_straight_top_rank(_get_sorted_ranks((*spot.board, card)))
        )
        candidate_draws.append(Draw(_get_straight_draw_name(set(_get_sorted_ranks(outs))), outs))
    return tuple(draw for draw in candidate_draws if draw.outs)


def _get_sorted_ranks(cards: Iterable[Card]) -> list[int]:
    """Return the rank indices in descending order: 12 is an ace, and 0 is a two."""
    return sorted((RANKS.index(card[0]) for card in cards), reverse=True)


def _find_straight_top_rank(ranks: Iterable[int]) -> int:
    """Return the top rank of the best straight, or 0 if there is none."""
    rank_set = set(ranks)
    return max(
        (top for top, straight_ranks in _STRAIGHT_RANKS.items() if straight_ranks <= rank_set),
        default=0,
    )


def _find_flush_ranks(cards: tuple[Card, ...]) -> list[int]:
    """Return the ranks of the suit that has at least five cards, or an empty list."""
    suited = max(([card for card in cards if card[1] == suit] for suit in SUITS), key=len)
    return _get_sorted_ranks(suited) if len(suited) >= 5 else []


def _classify_cards(cards: tuple[Card, ...]) -> tuple[Category, list[int]]:
    """Return the best hand's category and the ranks that define it."""
    ranks, flush = _get_sorted_ranks(cards), _find_flush_ranks(cards)
    (first, first_count), (second, second_count), *_ = *Counter(ranks).most_common(), (0, 0)
    if top := _find_straight_top_rank(flush):
        return Category.STRAIGHT_FLUSH, [top]
    if first_count == 4:
        return Category.FOUR_OF_A_KIND, [first]
    if first_count == 3 and second_count >= 2:
        return Category.FULL_HOUSE, [first, second]
    if flush:
        return Category.FLUSH, flush[:1]
    if top := _find_straight_top_rank(ranks):
        return Category.STRAIGHT, [top]
    if first_count == 3:
        return Category.THREE_OF_A_KIND, [first]
    if second_count == 2:
        return Category.TWO_PAIR, [first, second]
    return Category.PAIR if first_count == 2 else Category.HIGH_CARD, [first]


def _get_plural_rank_name(rank: int) -> str:
    return "sixes" if _RANK_NAMES[rank] == "six" else f"{_RANK_NAMES[rank]}s"


def _format_hand_name(category: Category, ranks: list[int]) -> str:
    top, first, last = (
        _RANK_NAMES[ranks[0]],
        _get_plural_rank_name(ranks[0]),
        _get_plural_rank_name(ranks[-1]),
    )
    return {
        Category.HIGH_CARD: f"{top} high",
        Category.PAIR: f"a pair of {first}",
        Category.TWO_PAIR: f"two pair, {first} and {last}",
        Category.THREE_OF_A_KIND: f"three {first}",
        Category.FULL_HOUSE: f"a full house, {first} full of {last}",
        Category.FOUR_OF_A_KIND: f"four {first}",
    }.get(category, f"a {category}, {top} high")


def _get_pair_name(rank: int, board: list[int], is_pocket_pair: bool) -> str:
    if is_pocket_pair:
        return "an overpair" if rank > board[0] else "a pocket pair"
    return {board[0]: "top pair", board[-1]: "bottom pair"}.get(rank, "middle pair")


def _get_straight_draw_name(outs: set[int]) -> str:
    if len(outs) < 2:
        return "gutshot straight draw"
    is_open_ended = any((rank - 5) % len(RANKS) in outs for rank in outs if rank >= 4)
    return "open-ended straight draw" if is_open_ended else "double gutshot straight draw"
