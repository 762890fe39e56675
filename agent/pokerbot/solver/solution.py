"""Solving to a target exploitability."""

import logging
import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from pokerbot.equity.ranges import Range, parse_range
from pokerbot.poker import Card
from pokerbot.solver.errors import SolverError
from pokerbot.solver.line import Line
from pokerbot.solver.node import SolvedNode
from pokerbot.solver.solver import Solver
from pokerbot.solver.tree import PotFractionSizing
from pokerbot.util.progress import ProgressCallback, ignore_progress

DEFAULT_MAX_ITERATIONS = 10_000
_FIRST_CHECK_ITERATION = 15
_CONVERGENCE_EXPONENT = 2.2
"""Exploitability is extrapolated as iteration_count ** -exponent, to schedule the next check."""
_MIN_CHECK_GROWTH, _MAX_CHECK_GROWTH = 1.03, 3.0


_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Solution:
    """An approximate equilibrium."""

    oop_ev: float
    """The out-of-position player's expected chips. With `ip_ev` it adds up to the pot."""
    ip_ev: float
    exploitability_pct: float
    """The mean gain of both players' best responses, as a percentage of the pot."""
    iteration_count: int
    memory_bytes: int
    _solver: Solver = field(repr=False, compare=False)

    @classmethod
    def from_solver(cls, solver: Solver, exploitability_pct: float) -> Solution:
        oop_ev = solver.compute_oop_ev()
        return cls(
            oop_ev,
            solver.pot - oop_ev,
            exploitability_pct,
            solver.iteration_count,
            solver.memory_bytes,
            solver,
        )

    def get_node(self, line: Line = ()) -> SolvedNode:
        """Return the node after `line`, such as `"check, bet 50, call, 7h"`."""
        return self._solver.get_node(line)


def solve(
    board: str | Iterable[Card],
    oop_range: str | Range,
    ip_range: str | Range,
    *,
    pot: int,
    stack: int,
    bet_sizes: Iterable[float] = (0.5, 1.0),
    raise_sizes: Iterable[float] = (1.0,),
    exploitability_pct: float = 0.5,
    max_raise_count: int | None = None,
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
    thread_count: int | None = None,
    progress: ProgressCallback = ignore_progress,
) -> Solution:
    """Compute an equilibrium for two players after the flop.

    Args:
        board: Three, four or five cards.
        oop_range: The range of the player who acts first on each street: text, or 1,326 weights.
        ip_range: The other player's range.
        pot: Chips in the pot.
        stack: Chips behind for each player.
        bet_sizes: Fractions of the pot. `math.inf` is all-in.
        raise_sizes: Fractions of the pot after calling.
        exploitability_pct: The target, as a percentage of `pot`.
        max_raise_count: Raises per street; None allows them until a player is all-in.
        max_iterations: Stop here even if the target has not been reached.
        thread_count: None uses all cores. The result does not depend on it.
        progress: Receives the iteration count, and the estimated total once it is known.

    Raises:
        CardError: If the board or a range cannot be parsed.
        SolverError: If another argument is invalid, or the game does not fit in memory.
    """
    solver = Solver(
        board,
        parse_range(oop_range) if isinstance(oop_range, str) else oop_range,
        parse_range(ip_range) if isinstance(ip_range, str) else ip_range,
        pot=pot,
        stack=stack,
        sizing=PotFractionSizing(tuple(bet_sizes), tuple(raise_sizes), max_raise_count),
        thread_count=thread_count,
    )
    return run_to_target(solver, exploitability_pct, max_iterations, progress)


def run_to_target(
    solver: Solver,
    target_pct: float,
    max_iterations: int,
    progress: ProgressCallback = ignore_progress,
) -> Solution:
    """Iterate until the exploitability is at most `target_pct`, or until `max_iterations`."""
    if not target_pct > 0:
        raise SolverError(f"exploitability_pct must be greater than 0, not {target_pct}")
    if max_iterations < 1:
        raise SolverError(f"max_iterations must be at least 1, not {max_iterations}")
    next_check = _FIRST_CHECK_ITERATION
    estimated_count = None

    def report_progress() -> None:
        progress(solver.iteration_count, estimated_count)

    while True:
        solver.run_iterations(
            min(next_check, max_iterations) - solver.iteration_count, report_progress
        )
        exploitability_pct = solver.compute_exploitability_pct()
        _logger.info(
            "iteration %d: exploitability %.3f%%", solver.iteration_count, exploitability_pct
        )
        if exploitability_pct <= target_pct or solver.iteration_count >= max_iterations:
            return Solution.from_solver(solver, exploitability_pct)
        growth = max(
            (exploitability_pct / target_pct) ** (1 / _CONVERGENCE_EXPONENT), _MIN_CHECK_GROWTH
        )
        estimated_count = math.ceil(min(solver.iteration_count * growth, max_iterations))
        next_check = math.ceil(solver.iteration_count * min(growth, _MAX_CHECK_GROWTH))
