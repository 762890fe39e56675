import numpy as np
import pytest

from pokerbot.equity import estimate_equity
from pokerbot.equity.ranges import CELL_INDICES, CELLS
from pokerbot.strategy.balanced import preflop
from support.betting_lines import play_line


@pytest.mark.parametrize(
    ("hole", "cell", "opposing_cell"),
    [("Ac Ad", "AA", "KK"), ("Ac Kd", "AKo", "QQ"), ("7c 6c", "76s", "A7o")],
)
def test_load_matchups_equity_matches_calculator(hole, cell, opposing_cell):
    expected = estimate_equity(hole, (), [opposing_cell], deals=200_000, seed=0).equity_pct / 100
    equity = preflop.load_matchups().equities[CELLS.index(cell), CELLS.index(opposing_cell)]
    assert equity == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("stack", [100, 300, 2000])
def test_look_up_opening_more_opponents_narrows_range_and_never_limps(stack):
    widths = []
    for player_count in (3, 5, 7, 10):
        frequencies = preflop.look_up_opening(play_line(stacks=[stack] * player_count))[1][0]
        assert not frequencies[preflop.LIMP].any()
        widths.append(1 - frequencies[preflop.FOLD][CELL_INDICES].mean())
    assert (np.diff(widths) < 0).all()


def test_look_up_opening_short_stack_offers_only_all_in_raise():
    assert preflop.look_up_opening(play_line(stacks=[130] * 6))[0] == [None, 20, 130]
