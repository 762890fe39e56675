"""The in-memory results of one series."""

from array import array
from collections import Counter
from dataclasses import dataclass, field

from pokerbot.arena.schema import SeriesStart, TableConfig

SAMPLED_GAME_COUNT = 200
"""A simulated series stores the hands of its first games, whatever their outcomes."""


@dataclass(eq=False)
class Series:
    """One strategy's games under one definition. Each array has an item per finished game."""

    start: SeriesStart
    game_ids: array[int] = field(default_factory=lambda: array("q"))
    """The `game` of the journal's entries."""
    finishing_positions: array[int] = field(default_factory=lambda: array("b"))
    hand_counts: array[int] = field(default_factory=lambda: array("i"))
    big_blinds: array[float] = field(default_factory=lambda: array("d"))
    recorded_indexes: list[int] = field(default_factory=list)
    """The indexes of the finished games whose hands are in the journal."""
    aborted_games: dict[int, str] = field(default_factory=dict)
    """The reason for each game that has no finishing position, by game ID."""
    answers: dict[int, Counter[str]] = field(default_factory=dict)
    """A language model's decisions by outcome, keyed by game index."""
    opponent_answers: dict[int, Counter[str]] = field(default_factory=dict)

    @property
    def game_count(self) -> int:
        return len(self.finishing_positions)

    @property
    def is_migrated_simulation(self) -> bool:
        """Whether release 0.2.1 simulated the games. It dealt other cards for the same seed."""
        return self.start.table.is_simulated and not self.start.digests

    @property
    def comparison_key(self) -> tuple[TableConfig, bool]:
        """A value that is equal for series that can be ranked together."""
        return self.start.table, self.is_migrated_simulation

    @property
    def has_biased_sample(self) -> bool:
        """Whether the stored hands were selected by outcome."""
        return self.is_migrated_simulation and len(self.recorded_indexes) < self.game_count
