import math

import pytest

from pokerbot.solver import SolverError, solve

DRY_RIVER = "Kh9d5s2c2d"


@pytest.mark.parametrize("size", [0.5, 1.0, 2.0])
def test_solve_polarized_range_against_bluff_catcher_matches_closed_form(size):
    """IP holds the nuts or air with equal probability, and bets `size` times the pot."""
    solution = solve(
        DRY_RIVER,
        "QQ",
        "AA, 33",
        pot=100,
        stack=round(100 * size),
        bet_sizes=[math.inf],
        exploitability_pct=0.005,
    )
    bluff_frequency = size / (1 + size)
    assert solution.ip_ev == pytest.approx(50 * (1 + bluff_frequency), abs=0.02)
    assert solution.oop_ev + solution.ip_ev == pytest.approx(100)
    assert solution.get_node().get_hand("QsQh")[("check", 0)].frequency > 0.999

    bettor, caller = solution.get_node("check"), solution.get_node("check, all-in")
    assert bettor.strategy[1] @ bettor.hand_probabilities[1] == pytest.approx(
        (1 + bluff_frequency) / 2, abs=0.002
    )
    assert caller.strategy[1] @ caller.hand_probabilities[0] == pytest.approx(
        1 / (1 + size), abs=0.002
    )
    assert [action.ev for action in caller.get_hand("QsQh").values()] == pytest.approx(
        [0, 0], abs=0.3
    )


def test_solve_two_street_polarized_game_matches_closed_form():
    """IP has a royal flush or no outs. Each pot-sized bet multiplies its EV by 1.5."""
    solution = solve(
        "AhKhQh2c",
        "AsAd",
        "JhTh:0.25, 8s7d",
        pot=100,
        stack=400,
        bet_sizes=[1],
        raise_sizes=[],
        exploitability_pct=0.05,
    )
    nuts_probability = 0.2
    river_factor = (42 * 1.5 + 2) / 44  # 8s and 7d on the river reveal the royal flush
    assert solution.ip_ev == pytest.approx(100 * nuts_probability * 1.5 * river_factor, abs=0.1)


def test_solve_without_bets_returns_equity():
    solution = solve("Kh9d5s2c", "AsAd", "KsQd", pot=88, stack=100, bet_sizes=())
    assert solution.ip_ev == pytest.approx(88 * 5 / 44, abs=1e-3)  # two kings and three queens
    assert solution.exploitability_pct == pytest.approx(0, abs=1e-4)


def test_solve_reports_progress_until_target():
    reports = []
    solution = solve(
        DRY_RIVER,
        "20%",
        "30%",
        pot=100,
        stack=400,
        exploitability_pct=0.1,
        progress=lambda *report: reports.append(report),
    )
    assert 0 < solution.exploitability_pct <= 0.1
    counts, totals = zip(*reports, strict=True)
    assert (
        list(counts) == sorted(set(counts)) and counts[-1] == solution.iteration_count == totals[-1]
    )


def test_solve_max_iterations_stops_above_target():
    solution = solve(DRY_RIVER, "20%", "30%", pot=100, stack=400, max_iterations=3)
    assert solution.iteration_count == 3 and solution.exploitability_pct > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"exploitability_pct": 0}, "exploitability_pct must be greater than 0, not 0"),
        ({"exploitability_pct": math.nan}, "exploitability_pct must be greater than 0, not nan"),
        ({"max_iterations": 0}, "max_iterations must be at least 1, not 0"),
        ({"bet_sizes": [0.5, -1]}, "a bet size must be greater than 0, not -1"),
        ({"raise_sizes": [math.nan]}, "a raise size must be greater than 0, not nan"),
        ({"max_raise_count": -1}, "max_raise_count must be at least 0, not -1"),
    ],
)
def test_solve_invalid_argument_names_the_cause(arguments, message):
    with pytest.raises(SolverError, match=message):
        solve(DRY_RIVER, "QQ", "AA", pot=100, stack=100, **arguments)
