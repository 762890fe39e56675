"""The messages between the arena and its worker processes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pokerbot.arena.participant import Participant
from pokerbot.journal.schema import HandRecord
from pokerbot.settings import Settings
lazy from pokerbot.llm.budget import Budget


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkerConfig:
    """The first message to a worker."""

    participant: Participant
    opponents: tuple[Participant, ...]
    settings: Settings
    seed: int | None
    """None for real games."""
    output_directory: Path
    budget: Budget | None
    """The shared call budget, if any seat is a language model."""
    is_interactive: bool
    """Whether the worker inherits standard input, which a debugger needs."""


class WorkerReady(NamedTuple):
    """The reply to `WorkerConfig`, with the digests of the strategies that were loaded."""

    strategy_digest: str
    opponent_digest: str


class GameRequest(NamedTuple):
    deal: int
    """The game's number in its series, which selects a simulated game's cards."""


@dataclass
class GameResult:
    """The reply to `GameRequest`, or to any message on failure.

    A real game's hands are sent before it, each when it ends.
    """

    finishing_position: int | None = None
    abort_reason: str | None = None
    is_fatal: bool = False
    """Whether a retry would fail too."""
    hand_count: int | None = None
    big_blinds: float | None = None
    records: list[HandRecord] = field(default_factory=list)
    answers: dict[str, int] = field(default_factory=dict)
    opponent_answers: dict[str, int] = field(default_factory=dict)


type WorkerMessage = WorkerReady | HandRecord | GameResult
