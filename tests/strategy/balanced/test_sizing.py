import pytest

from pokerbot.strategy.balanced.sizing import get_raise_amounts
from support.betting_lines import CALL, play_line


@pytest.mark.parametrize(
    ("actions", "stacks", "expected"),
    [
        ((), [2000] * 6, [50]),
        ((CALL, CALL), [2000] * 6, [90]),
        ((), [300] * 6, [40, 300]),
        ((), [160] * 6, [160]),
        ((), [2000, 150], [140]),  # the opponent's stack is the limit
        ((40, CALL), [2000, 2000], [30, 80]),
        ((40, CALL), [150, 150], [30, 100]),
        ((490,), [500, 2000], []),  # the only opponent is all-in
    ],
)
def test_get_raise_amounts_returns_conventional_sizes(actions, stacks, expected):
    assert get_raise_amounts(play_line(*actions, stacks=stacks)) == expected
