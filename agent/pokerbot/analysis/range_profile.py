"""A summary of an opponent's range by hand class, relative to the hero's cards."""

from collections import Counter, defaultdict
from copy import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import treys

from pokerbot.equity import COMBOS, Range
from pokerbot.poker import DECK, RANKS, SUITS, Card, Category, Spot, draws, made_hand

NO_PAIR, DRAW = "no pair", "a draw"
_BROADWAY_RANKS = set("TJQKA")


class RangeProfile(NamedTuple):
    """Probabilities by hand class. Each is a fraction of the whole range."""

    holdings: defaultdict[str, float]
    stronger: defaultdict[str, float]
    """The hands that beat the hero's now or, before the flop, dominate it."""
    weaker: defaultdict[str, float]
    """The hands that the hero's beats now. Empty before the flop."""


def compute_range_profile(spot: Spot, weights: Range) -> RangeProfile:
    """Return the profile of `weights`, which are in `COMBOS` order and sum to 1."""
    profile = RangeProfile(defaultdict(float), defaultdict(float), defaultdict(float))
    classes = _group_equivalent_combos(spot.board, weights)
    if not spot.board:
        for hole, weight in classes.items():
            profile.holdings[_classify_preflop_hand(hole)] += weight
            if _is_dominated(spot.hole, hole):
                profile.stronger[hole[0][0] + hole[1][0]] += weight
        return profile
    hero_rank, straight_draws = _rank_cards(spot.hole + spot.board), dict[str, bool]()
    for hole, weight in classes.items():
        hand_class = _classify_postflop_hand(replace(spot, hole=hole), straight_draws)
        profile.holdings[hand_class] += weight
        if (rank := _rank_cards(hole + spot.board)) > hero_rank:
            profile.weaker[hand_class] += weight
        elif rank < hero_rank:
            is_unpaired = hand_class in (NO_PAIR, DRAW)
            profile.stronger["a better high card" if is_unpaired else hand_class] += weight
    return profile


def _group_equivalent_combos(
    board: tuple[Card, ...], weights: Range
) -> dict[tuple[Card, ...], float]:
    """Merge combos that differ only in suits with fewer than 2 board cards. High card first."""
    suit_counts = Counter(card[1] for card in board)
    # A card's code is 5 * rank, plus 1 to 4 for a suit that can make a flush or a flush draw.
    codes = np.array(
        [
            5 * RANKS.index(rank) + (suit_counts[suit] > 1) * (1 + SUITS.index(suit))
            for rank, suit in map(tuple, DECK)
        ]
    )
    combos = COMBOS[weights > 0]
    combos = np.take_along_axis(combos, np.argsort(-codes[combos]), axis=1)
    keys = codes[combos] @ [codes.max() + 1, 1]
    _, first_indices, group_indices = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(group_indices, weights[weights > 0])
    holes = (tuple(DECK[card] for card in combo) for combo in combos[first_indices].tolist())
    return dict(zip(holes, totals.tolist(), strict=True))


def _classify_preflop_hand(hole: tuple[Card, ...]) -> str:
    high, low = hole[0][0], hole[1][0]
    if high == low:
        return "a pair of tens or better" if high in _BROADWAY_RANKS else "a smaller pair"
    if low in _BROADWAY_RANKS:
        return "two high cards"
    return "a weak ace" if high == "A" else "other cards"


def _is_dominated(hole: tuple[Card, ...], other_hole: tuple[Card, ...]) -> bool:
    """Return whether the other hand is a pair not below the low card, or has a better kicker."""
    ranks, other_ranks = ({RANKS.index(card[0]) for card in cards} for cards in (hole, other_hole))
    if len(other_ranks) == 1:
        return ranks != other_ranks and max(other_ranks) >= min(ranks)
    if len(ranks) == 1 or len(ranks & other_ranks) != 1:
        return False
    return max(other_ranks - ranks) > max(ranks - other_ranks)


def _classify_postflop_hand(spot: Spot, straight_draws: dict[str, bool]) -> str:
    """Return the class of `spot.hole`. `straight_draws` memoizes by ranks on this board."""
    hand = made_hand(spot)
    if hand.on_board or hand.category is Category.HIGH_CARD:
        if (ranks := spot.hole[0][0] + spot.hole[1][0]) not in straight_draws:
            straight_draws[ranks] = any("straight" in draw.name for draw in draws(spot))
        suits = Counter(card[1] for card in spot.hole + spot.board)
        has_flush_draw = len(spot.board) < 5 and any(suits[card[1]] == 4 for card in spot.hole)
        return DRAW if has_flush_draw or straight_draws[ranks] else NO_PAIR
    board_counts = Counter(RANKS.index(card[0]) for card in spot.board)
    hole_ranks = [RANKS.index(card[0]) for card in spot.hole]
    pair_ranks = {rank for rank in hole_ranks if rank in board_counts or hole_ranks.count(rank) > 1}
    if hand.category in (Category.PAIR, Category.TWO_PAIR) and len(pair_ranks) == 1:
        if max(pair_ranks) > max(board_counts):
            return "an overpair"
        return "top pair" if max(pair_ranks) == max(board_counts) else "a middle or low pair"
    has_article = hand.at_least(Category.STRAIGHT) and hand.category is not Category.FOUR_OF_A_KIND
    return f"a {hand.category}" if has_article else hand.category.value


def _rank_cards(cards: tuple[Card, ...]) -> int:
    """Return the rank of the best hand in 5 to 7 cards. A lower rank is better."""
    return int(_get_evaluator().evaluate(list(map(treys.Card.new, cards)), []))


@cache
def _get_evaluator() -> treys.Evaluator:
    return treys.Evaluator()
