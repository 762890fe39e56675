"""An equilibrium solver for two players after the flop."""

from pokerbot.solver.errors import SolverError
from pokerbot.solver.node import HandAction, SolvedNode
from pokerbot.solver.solution import Solution, solve
from pokerbot.solver.solver import Solver
from pokerbot.solver.tree import IP, OOP, Action, ActionKind, BettingState, PotFractionSizing

__all__ = [
    "IP",
    "OOP",
    "Action",
    "ActionKind",
    "BettingState",
    "HandAction",
    "PotFractionSizing",
    "Solution",
    "SolvedNode",
    "Solver",
    "SolverError",
    "solve",
]
