from pokerbot.equity import estimate_equity
from pokerbot.opponent.ranges import likely_ranges
from support.simulation import make_spot, start_betting


def test_likely_ranges_after_raise_are_stronger_than_after_check():
    def compute_equity(*amounts):
        betting = start_betting()
        for chips in amounts:
            betting = betting.add_chips(chips)
        spot = make_spot("9s 9d", "Kh 7c 2d", betting, equity=0.5)
        ranges = likely_ranges(spot)
        return estimate_equity(spot.hole, spot.board, ranges, deals=20_000, seed=1).equity_pct

    assert compute_equity(10, 160, 160, 100) + 10 < compute_equity(10, 0, 0)
