"""Seeded tasks with an exact solution."""

from typing import Any

from pokerbot.errors import PokerbotError
from pokerbot.evaluation.tasks.partition import PartitionTask
from pokerbot.evaluation.tasks.task import (
    Answer,
    Problem,
    Score,
    StrategyWrapper,
    Task,
    score_answer,
)
lazy from pokerbot.evaluation.tasks.spots import SpotsTask

__all__ = ["Answer", "Problem", "Score", "Task", "make_task", "score_answer"]


def make_task(
    name: str,
    card_count: int | None = None,
    wrap_strategy: StrategyWrapper = lambda strategy, _name: strategy,
) -> Task[Any, Any]:
    """Return the task `spots`, or `partition` with `card_count` cards per hand."""
    if name == "partition":
        return PartitionTask(card_count or 10)
    if card_count:
        raise PokerbotError("--cards requires --task partition")
    return SpotsTask(wrap_strategy)
