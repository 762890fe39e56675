"""The result types of equity calculations."""

from dataclasses import dataclass
from typing import NamedTuple

from pokerbot.equity.evaluator import Array


@dataclass(frozen=True)
class Estimate:
    """An expected pot share. An exact result has a `seed` of None and a standard error of 0.

    Enumeration counts each deal by its weight, so weighted ranges can give fractional counts.
    """

    equity_pct: float
    wins: float
    ties: float
    losses: float
    deals: float
    std_error_pct: float
    seed: int | None

    def __str__(self) -> str:
        deals = f"{self.deals:,} deal{'s' * (self.deals != 1)}"
        if self.seed is None:
            return f"{self.equity_pct:.4f}% exactly ({deals})"
        if not self.std_error_pct:
            return f"{self.equity_pct:.2f}% in each of {deals} (seed {self.seed})"
        decimal_places = 2 if self.std_error_pct >= 0.01 else 4
        error = max(self.std_error_pct, 0.0001)
        value = f"{self.equity_pct:.{decimal_places}f}% ± {error:.{decimal_places}f}"
        return f"{value} ({deals}, seed {self.seed})"


@dataclass(frozen=True)
class Player:
    """One player's part of an `Answer`."""

    range: str
    combos: int
    """The number of combos in the range."""
    live_combos: int
    """The number of those that contain no board, dead or known card."""
    equity_pct: float
    win_pct: float
    tie_pct: float
    wins: float
    ties: float
    losses: float
    std_error_pct: float


@dataclass(frozen=True)
class Details:
    """Breakdowns of the equity. All values are percentages."""

    hand_classes: dict[str, float]
    """The frequency of each hand category in the first player's final hand."""
    next_cards: dict[str, float]
    """On a flop or turn, the first player's equity after each possible next card."""
    grids: list[dict[str, float]]
    """By player, the equity of each starting hand, such as `AKs`. Empty for known cards."""
    sampled: list[str]
    """The names of the fields above that were estimated by sampling."""


@dataclass(frozen=True)
class Answer(Estimate):
    """The first player's estimate, with every player's figures."""

    players: tuple[Player, ...]
    details: Details | None = None


class EquityCounts(NamedTuple):
    """The raw result of sampling or enumeration. The arrays are None unless details are
    requested.
    """

    estimates: list[Estimate]
    by_rank: Array | None = None
    """The first player's deals."""
    by_cell: Array | None = None
    """By player and cell of the grid: the deals, and the shares of the pot."""
    by_card: Array | None = None
    """By card dealt to the board: the first player's deals, and shares of the pot."""
