"""The first player's equity only, with low overhead per call."""

from pokerbot.equity.enumeration.enumerator import Enumeration
from pokerbot.equity.monte_carlo.sampler import DEFAULT_DEALS, sample_equity
from pokerbot.equity.query import Cards, EquityQuery, Hands, Opponents
from pokerbot.equity.results import Estimate
from pokerbot.poker import Street


def estimate_equity(
    hole: Hands,
    board: Cards = (),
    opponents: Opponents = 1,
    *,
    deals: int = DEFAULT_DEALS,
    seed: int | None = None,
    threads: int | None = None,
) -> Estimate:
    """Estimate equity by Monte Carlo. The result depends on `seed`, and not on `threads`.

    >>> round(estimate_equity("Ah As", seed=1).equity_pct)
    85
    """
    query = _parse_street_query(hole, board, opponents)
    return sample_equity(query, deals, seed, include_opponents=False, threads=threads).estimates[0]


def compute_exact_equity(hole: Hands, board: Cards = (), opponents: Opponents = 1) -> Estimate:
    """Enumerate every deal. Raise `EquityError` immediately if that would exceed the time limit.

    >>> print(compute_exact_equity("Ac As", opponents=["Kh Kd"]))
    81.2555% exactly (1,712,304 deals)
    """
    return Enumeration(_parse_street_query(hole, board, opponents)).run().estimates[0]


def _parse_street_query(hole: Hands, board: Cards, opponents: Opponents) -> EquityQuery:
    query = EquityQuery.parse(hole, board, opponents)
    Street.from_board(query.board)
    return query
