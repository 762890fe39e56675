"""Cards and streets."""

import re
import unicodedata
from collections.abc import Iterable, Sized
from enum import StrEnum

from pokerbot.errors import PokerbotError

Card = str
"""A rank and a suit, such as ``"Ah"`` or ``"Td"``."""

RANKS = "23456789TJQKA"
SUITS = "dhsc"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

_CARD_SET = frozenset(DECK)
_TOKEN_PATTERN = re.compile(r"[^\s,;/\[\]'\"-]{1,2}")
_SUIT_SYMBOL_TRANSLATION = str.maketrans("♦♥♠♣♢♡♤♧", SUITS * 2, "\ufe0e\ufe0f\ufeff\u200b")


class CardError(PokerbotError, ValueError):
    """A card that cannot be parsed, or a set of cards that cannot occur in one hand."""


class Street(StrEnum):
    PREFLOP = "preflop"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"

    @classmethod
    def from_board(cls, board: Sized) -> Street:
        """Return the street that has `len(board)` community cards."""
        if len(board) not in _STREET_BY_CARD_COUNT:
            raise CardError(f"a board has 0, 3, 4 or 5 cards, not {len(board)}")
        return _STREET_BY_CARD_COUNT[len(board)]

    @property
    def card_count(self) -> int:
        """The number of board cards on this street."""
        return _CARD_COUNT_BY_STREET[self]


_STREET_BY_CARD_COUNT = dict(zip((0, 3, 4, 5), Street, strict=True))
_CARD_COUNT_BY_STREET = {street: card_count for card_count, street in _STREET_BY_CARD_COUNT.items()}


def normalize_text(text: str) -> str:
    """Return `text` NFKC-normalized, in lower case, with suit symbols replaced by letters."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).translate(_SUIT_SYMBOL_TRANSLATION).lower()


def _tokenize_cards(text: str) -> tuple[str, ...]:
    return tuple(
        map(str.capitalize, _TOKEN_PATTERN.findall(normalize_text(text).replace("10", "t")))
    )


def count_cards(text: str) -> int:
    """Return the number of cards in `text`, or 0 if it contains anything else.

    >>> count_cards("Ah, 10d"), count_cards("AKs")
    (2, 0)
    """
    tokens = _tokenize_cards(text)
    return len(tokens) if _CARD_SET.issuperset(tokens) else 0


def parse_cards(cards_text: str | Iterable[str]) -> tuple[Card, ...]:
    """Parse distinct cards in any letter case, with common separators and suit symbols.

    >>> parse_cards("ahKH, 10♦")
    ('Ah', 'Kh', 'Td')
    """
    text = cards_text if isinstance(cards_text, str) else " ".join(cards_text)
    cards = _tokenize_cards(text)
    for card in cards:
        if card not in _CARD_SET:
            raise CardError(
                f"{card!r} in {text!r} is not a card: write a rank (2-9, T, J, Q, K, A)"
                " and a suit (s, h, d, c), as in Ah"
            )
    require_distinct(cards)
    return cards


def require_distinct(cards: Iterable[Card]) -> None:
    """Raise `CardError` if a card occurs twice."""
    previous_cards = set()
    for card in cards:
        if card in previous_cards:
            raise CardError(f"duplicate card: {card} appears twice")
        previous_cards.add(card)
