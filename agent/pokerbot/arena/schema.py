"""The entries of `arena.jsonl`. Encoded names and tags are the stored format."""

from typing import Annotated

from msgspec import Meta, Struct, field

from pokerbot.journal.schema import HandRecord

ARENA_JOURNAL_FILENAME = "arena.jsonl"
FORMAT = 3
"""Formats 1 (real games) and 2 (simulated games) have no `SeriesStart`; see `migration`."""
POKERTH_OPPONENT = "pokerth"
"""The name of PokerTH's computer player or, in a simulated game, of its model."""


class TableConfig(Struct, frozen=True, kw_only=True):
    """The conditions that series must share to be compared."""

    players: Annotated[int, Meta(ge=2, le=10)]
    start_cash: int
    small_blind: int
    double_blinds_every: int
    deals: int
    seed: int | None = None
    """The seed of the simulated deals; None for real games."""
    opponents: tuple[str, ...] = (POKERTH_OPPONENT,)
    """The strategy names that fill the other seats in rotation."""

    @property
    def is_simulated(self) -> bool:
        return self.seed is not None


class Header(Struct, tag="arena", omit_defaults=True):
    format: int
    simulated: bool = False


class SeriesStart(Struct, frozen=True, kw_only=True, tag="series", omit_defaults=True):
    """The definition of a series: games of one strategy that are counted together."""

    series_key: str = field(name="conditions")
    strategy: str
    table: TableConfig
    started: str | None = None
    """An ISO 8601 timestamp; None if migrated."""
    thresholds: dict[str, float] = {}
    """The settings of the `threshold` strategy, if that is the series' strategy."""
    digests: dict[str, str] = {}
    """The digests of the `strategy`, its `opponents` and the `simulator`; empty if migrated."""


class GameStart(Struct, frozen=True, tag="begun", omit_defaults=True):
    game: int
    strategy: str
    series_key: str = field(name="conditions")
    deal: int | None = None
    """A simulated game's number in its series, from 1. Equal numbers have equal cards."""


class GameEnd(Struct, frozen=True, tag="ended", omit_defaults=True):
    game: int
    finishing_position: Annotated[int, Meta(ge=1, le=10)] | None = field(name="place")
    abort_reason: str | None = field(name="cause")
    hand_count: Annotated[int, Meta(ge=0, lt=2**31)] | None = field(default=None, name="hands")
    big_blinds: float | None = None
    """If this and `hand_count` are None, they are computed from the game's hands."""
    answers: dict[str, int] = {}
    """A language model's decisions, counted by outcome."""
    opponent_answers: dict[str, int] = {}
    """The same for the language models in the other seats."""


ArenaEntry = Header | SeriesStart | GameStart | HandRecord | GameEnd
