import random

import pytest
import treys

from pokerbot.poker import DECK, Category, draws, made_hand
from support.simulation import make_spot


@pytest.mark.parametrize(
    ("hole", "board", "expected_name", "expected_draws"),
    [
        ("6h 6d", "", "a pair of sixes", []),
        ("Ah Kh", "Qh 7h 2c", "ace high", ["flush draw (9 outs)"]),
        ("Ah Kd", "Kh 7h 2c", "top pair, kings", []),
        ("Ah 7d", "Ks 7h 2c", "middle pair, sevens", []),
        ("Ah Ad", "Ks 7h 2c", "an overpair, aces", []),
        ("7s 7d", "Ks 7h 2c", "a set of sevens", []),
        ("As Qd", "7s 7h 2c", "a pair of sevens on the board", []),
        ("As 2d", "7s 7h 2c", "two pair, sevens and twos (the sevens are on the board)", []),
        ("9s 8d", "7s 6h 2c", "nine high", ["open-ended straight draw (8 outs)"]),
        ("5s 4d", "3s 2h Kc", "no pair", ["open-ended straight draw (8 outs)"]),
        ("As 4d", "3s 2h Kc", "ace high", ["gutshot straight draw (4 outs)"]),
        ("Js 7d", "9s 8h 5c", "jack high", ["double gutshot straight draw (8 outs)"]),
        ("2s 2d", "9h 8h 7h 6h", "a pocket pair, twos", []),
        ("As 4d", "3s 2h 5c", "a straight, five high", []),
        ("3h 2d", "Ah Kh 9h 7h 4h", "a flush, ace high on the board", []),
        ("8h 2d", "Ah Kh 9h 7h 4h", "a flush, ace high (your best card in it is the eight)", []),
        ("Ah Kh", "Qh 7h 2c 3d 9s", "ace high", []),
    ],
)
def test_made_hand_and_draws_have_expected_names(hole, board, expected_name, expected_draws):
    spot = make_spot(hole, board, equity=0.5)
    assert str(made_hand(spot)) == expected_name
    assert [str(draw) for draw in draws(spot)] == expected_draws


def test_made_hand_category_matches_treys():
    rng, evaluator, categories = random.Random(1), treys.Evaluator(), set()
    for _ in range(3000):
        deck = rng.choice([DECK, DECK[:26], [card for card in DECK if card[0] in "A2345"]])
        cards = rng.sample(deck, rng.randint(5, 7))
        rank = evaluator.evaluate([treys.Card.new(card) for card in cards], [])
        spot = make_spot(" ".join(cards[:2]), " ".join(cards[2:]), equity=0.5)
        category = made_hand(spot).category
        assert category is list(Category)[9 - max(1, evaluator.get_rank_class(rank))], cards
        categories.add(category)
    assert categories == set(Category)
