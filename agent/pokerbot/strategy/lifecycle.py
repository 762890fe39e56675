"""Opening and closing a strategy for a run: model connection, call budget and watchdog."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeGuard

from pokerbot.settings import Settings
from pokerbot.strategy.base import Strategy
from pokerbot.strategy.watchdog import MessageCallback, run_with_watchdog
lazy from pokerbot.llm.audit_log import AuditLog
lazy from pokerbot.llm.budget import Budget
lazy from pokerbot.strategy.language_model import LanguageModel, open_budget


@contextmanager
def open_strategy(
    strategy: Strategy,
    output_directory: Path,
    settings: Settings,
    on_message: MessageCallback,
    budget: Budget | None = None,
) -> Iterator[Strategy]:
    """Yield `strategy` under a watchdog.

    A language model is connected first, with a budget of its own unless `budget` is given.
    """
    with ExitStack() as stack:
        if is_language_model(strategy):
            budget = budget or stack.enter_context(
                open_call_budget([strategy], output_directory, settings, on_message)
            )
            assert budget
            audit_log = AuditLog(output_directory, on_message)
            strategy = stack.enter_context(strategy.open_connection(audit_log, budget))
        yield stack.enter_context(
            run_with_watchdog(
                strategy, settings.strategy, output_directory, settings.timeout, on_message
            )
        )


@contextmanager
def open_call_budget(
    strategies: Iterable[Strategy],
    output_directory: Path,
    settings: Settings,
    on_message: MessageCallback,
) -> Iterator[Budget | None]:
    """Yield the budget that the language models in `strategies` share; None if there are none."""
    if not (models := list(filter(is_language_model, strategies))):
        yield None
        return
    audit_log = AuditLog(output_directory, on_message)
    with open_budget(models, audit_log, settings.max_calls, on_message) as budget:
        yield budget


def is_language_model(strategy: object) -> TypeGuard[LanguageModel]:
    """Return whether `strategy` is a `LanguageModel`, without importing that class."""
    return type(strategy).__module__ == f"{__package__}.language_model"
