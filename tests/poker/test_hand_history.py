from pokerbot.poker import Hand
from support.simulation import start_betting


def test_hand_str_lists_streets_and_seats():
    moves = start_betting().add_chips(10).add_chips(0).add_chips(20).fold().moves
    hand = Hand(
        stacks={0: 5000, 1: 5000},
        final_stacks={0: 4980, 1: 5020},
        moves=moves,
        board=("Kh", "7c", "2d"),
        cards={0: ("9s", "3d")},
    )
    assert str(hand).splitlines() == [
        "preflop: seat 0 blind 10, seat 1 blind 20, seat 0 call 10, seat 1 check",
        "flop: seat 1 bet 20, seat 0 fold",
        "board: Kh 7c 2d",
        "seat 0 held 9s 3d and ends with 4980 (-20)",
        "seat 1 ends with 5020 (+20)",
    ]
