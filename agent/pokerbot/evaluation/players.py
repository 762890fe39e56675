"""The players of an evaluation, resolved from their names."""

from collections.abc import Callable, Sequence
from typing import Any

from pokerbot.errors import PokerbotError
from pokerbot.evaluation.tasks import Answer, Task
from pokerbot.llm.client import is_model_name
from pokerbot.llm.model import ModelOptions
from pokerbot.llm.providers import PROVIDERS
from pokerbot.strategy.language_model import build_model


class PlayerSet:
    """The named players, plus `exact` and the baseline, validated before any hand is dealt.

    Attributes:
        names: The players that the user named, an explicit `baseline` included.
    """

    def __init__(
        self,
        task: Task[Any, Any],
        names: Sequence[str],
        options: ModelOptions,
        baseline: str | None = None,
    ) -> None:
        self.task, self.baseline = task, (baseline or task.default_baseline).strip()
        names = [*(names or task.built_in_players), *([baseline] if baseline else [])]
        self.names = list(dict.fromkeys(name.strip() for name in names))
        self.models = {
            name: build_model(name, options) for name in self.names if is_model_name(name)
        }
        if options != ModelOptions() and not self.models:
            raise PokerbotError("model options require a model, such as --player openai:MODEL")
        self.local_players = {
            name: self._load_player(name)
            for name in dict.fromkeys(("exact", self.baseline, *self.names))
            if name not in self.models
        }

    def _load_player(self, name: str) -> Callable[[Any], Answer]:
        task, normalized_name = self.task, name.lower().replace("_", "-")
        if normalized_name in task.built_in_players:
            return task.load_player(normalized_name)
        if task.accepts_strategies and (":" in name or "(" in name):
            return task.load_player(name)
        choices = [
            *dict.fromkeys(task.built_in_players),
            *["module:name"] * task.accepts_strategies,
            *(f"{provider_name}:MODEL" for provider_name in PROVIDERS),
        ]
        raise PokerbotError(
            f"unknown player {name!r} for the {task.name} task: choose {', '.join(choices)}"
        )
