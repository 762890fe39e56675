import copy

import pytest

from pokerbot.poker import Hand, Player, get_position_name, position
from support.simulation import make_spot, start_betting


@pytest.mark.parametrize(
    ("player_count", "expected"),
    [
        (2, [("button", 0), ("big blind", 1)]),
        (3, [("small blind", 2), ("button", 0), ("big blind", 1)]),
        (
            6,
            [("small blind", 5), ("button", 0), ("cutoff", 1), ("middle", 2), ("early", 3)],
        ),
    ],
)
def test_position_follows_from_blinds_or_dealer(player_count, expected):
    players = tuple(Player(seat, 5000) for seat in range(player_count))
    spot = copy.replace(make_spot(equity=0.5), players=players, moves=(), dealer=None)
    assert position(spot) is None
    for small_blind_seat, (name, behind) in enumerate(expected):
        betting = start_betting(player_count, small_blind_seat)
        from_blinds = position(copy.replace(spot, moves=betting.moves))
        assert (from_blinds.name, from_blinds.behind) == (name, behind)
        assert position(copy.replace(spot, dealer=betting.postflop_order[-1])) == from_blinds
        hand = Hand(stacks=betting.stacks, final_stacks={}, moves=betting.moves)
        assert get_position_name(hand) == name
