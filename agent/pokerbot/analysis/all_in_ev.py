"""The winners of a recorded showdown, and the hero's expected value in an all-in."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerbot.poker import DECK, HERO, Card, Hand, Street
from pokerbot.poker.pots import Pot, award_pots, build_pots, sum_contributions
lazy from pokerbot.equity import rank_hands

PREFLOP_BOARD_COUNT = 20_000
"""The Monte Carlo sample size for a preflop all-in. Later all-ins are enumerated."""


class AllInValue(NamedTuple):
    street: Street
    """The street on which the betting ended."""
    expected_chips: float
    """The hero's mean profit over all runouts."""


def get_revealed_seats(hand: Hand) -> list[int]:
    """Return the contenders whose hole cards are known."""
    return [seat for seat in hand.contenders if len(hand.cards.get(seat, ())) == 2]


def award_showdown_pots(hand: Hand) -> list[Pot]:
    """Return each pot of a showdown with the seats that revealed its best hand."""
    ranks = _rank_revealed_hands(hand, _to_deck_indices(hand.board)[None])
    pots = build_pots(sum_contributions(hand.moves), hand.contenders)
    if hand.gap or not hand.moves:  # only the main pot is known to exist
        pots = [Pot(0, hand.contenders)]
    return award_pots(pots, {seat: int(rank[0]) for seat, rank in ranks.items()})


def is_split_pot(hand: Hand) -> bool:
    """Return whether the hero is known to have shared a pot at the showdown."""
    revealed_seats = get_revealed_seats(hand)
    if len(hand.board) < 5 or HERO not in revealed_seats or len(revealed_seats) < 2:
        return False
    return any(HERO in pot.seats and len(pot.seats) > 1 for pot in award_showdown_pots(hand))


def compute_all_in_value(hand: Hand) -> AllInValue | None:
    """Return the value if the betting ended before the river with the hero in, cards shown."""
    if hand.gap or not hand.moves or HERO not in hand.contenders:
        return None
    street = hand.moves[-1].street
    if street is Street.RIVER or not 2 <= len(get_revealed_seats(hand)) == len(hand.contenders):
        return None
    ranks = _rank_revealed_hands(hand, _generate_boards(hand, street))
    contributions, expected_payout = sum_contributions(hand.moves), 0.0
    for pot in build_pots(contributions, hand.contenders):
        if HERO in pot.seats:
            eligible_ranks = np.array([ranks[seat] for seat in pot.seats])
            is_best = eligible_ranks == eligible_ranks.min(axis=0)
            expected_payout += pot.chips * np.mean(is_best[pot.seats.index(HERO)] / is_best.sum(0))
    return AllInValue(street, float(expected_payout) - contributions[HERO])


def _to_deck_indices(cards: tuple[Card, ...]) -> NDArray[np.int64]:
    return np.array([DECK.index(card) for card in cards], np.int64)


def _generate_boards(hand: Hand, street: Street) -> NDArray[np.int64]:
    """Return the runouts from `street`, shape (board count, 5). The cards seed a preflop sample."""
    board = hand.board[: street.card_count]
    known_cards = (*board, *(card for seat in hand.contenders for card in hand.cards[seat]))
    deck = _to_deck_indices(tuple(card for card in DECK if card not in known_cards))
    if board:
        runouts = np.array(list(combinations(deck.tolist(), 5 - len(board))))
        return np.hstack([np.tile(_to_deck_indices(board), (len(runouts), 1)), runouts])
    # Rejection sampling: up to 30% of the draws repeat a card, so draw 50% more.
    indices = np.random.default_rng(_to_deck_indices(known_cards)).integers(
        len(deck), size=(5, PREFLOP_BOARD_COUNT * 3 // 2), dtype=np.uint8
    )
    is_distinct = np.all([first != second for first, second in combinations(indices, 2)], axis=0)
    return deck[indices.T[is_distinct][:PREFLOP_BOARD_COUNT]]


def _rank_revealed_hands(hand: Hand, boards: NDArray[np.int64]) -> dict[int, NDArray[np.uint16]]:
    """Return each revealed seat's rank on each board. A lower rank is better."""
    seven_card_hands = np.empty((len(boards), 7), np.int64)
    seven_card_hands[:, 2:] = boards
    ranks = {}
    for seat in get_revealed_seats(hand):
        seven_card_hands[:, :2] = _to_deck_indices(hand.cards[seat])
        ranks[seat] = rank_hands(seven_card_hands)
    return ranks
