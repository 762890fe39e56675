"""A language model as a strategy, with one request per decision."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec

from pokerbot.errors import PokerbotError
from pokerbot.llm.audit_log import AuditLog, Call
from pokerbot.llm.budget import Budget, create_budget
from pokerbot.llm.cache import CachingClient
from pokerbot.llm.client import import_sdk
from pokerbot.llm.messages import Outcome
from pokerbot.llm.model import Model, ModelOptions
from pokerbot.poker import Decision, Spot, Verdict
from pokerbot.settings import Settings
from pokerbot.strategy import prompt
from pokerbot.strategy.base import UNANSWERED_PREFIX, CallLimitError, Strategy, StrategyError
from pokerbot.strategy.parameters import parse_strategy_name
from pokerbot.util.escaping import escape_terminal

_TASK_NAME = "play"
_MAX_REASON_LENGTH = 400


def build_model(name: str, options: ModelOptions) -> Model:
    """Return the model that `provider:model` or `provider:model(keyword=literal)` names."""
    qualified_id, parameters = parse_strategy_name(name)
    return Model(name.strip(), qualified_id, options, parameters)


class LanguageModel:
    """The model that `settings.strategy` names. Decisions require `open_connection`."""

    def __init__(self, settings: Settings) -> None:
        options = ModelOptions(
            base_url=settings.base_url or None,
            effort=settings.effort or None,
            max_tokens=settings.max_tokens or None,
            no_temperature=settings.no_temperature,
            mocked=settings.mocked,
        )
        try:
            self.model = build_model(settings.strategy, options)
            self.model.read_api_key()
            import_sdk(self.model)
        except PokerbotError as error:
            raise StrategyError(str(error)) from error
        self._outcome_counts = Counter[str]()
        subject = "A mock of the language model" if self.model.is_mocked else "The language model"
        self.__doc__ = (
            f"{subject} {self.model.name} at {self.model.server or 'its provider'} chooses each"
            " move. Without a usable answer, the bot checks if it can, and otherwise folds."
        )

    def __call__(self, spot: Spot) -> Decision:
        raise CallLimitError(f"{self.model.name} is available only in a run with an audit log")

    @property
    def identity(self) -> str:
        """A digest of the model, its server, its settings and the rendered reference prompts."""
        prompts = list(map(prompt.build_prompt, prompt.iter_reference_spots()))
        key = self.model.endpoint_key, self.model.settings, prompts
        return hashlib.sha256(msgspec.json.encode(key)).hexdigest()

    def pop_outcome_counts(self) -> dict[str, int]:
        """Return and reset the decision counts by outcome, cached replies included.

        The keys are `illegal` and the values of `Outcome`. Only `answered` is usable.
        """
        counts = dict(self._outcome_counts)
        self._outcome_counts.clear()
        return counts

    @contextmanager
    def open_connection(self, log: AuditLog, budget: Budget) -> Iterator[Strategy]:
        """Yield the strategy, whose calls are logged in `log` and limited by `budget`."""
        logged_calls, _ = log.read_entries()
        client = CachingClient(
            self.model, _TASK_NAME, prompt.MoveAnswer, log, logged_calls, _is_usable
        )
        with client.open_connection(budget):
            yield partial(self._decide_move, client)

    def _decide_move(self, client: CachingClient[prompt.MoveAnswer], spot: Spot) -> Decision:
        call = client.get_call(spot.seed, prompt.build_prompt(spot), partial(_validate_move, spot))
        if call is None or client.model_error:
            raise CallLimitError(client.model_error or client.limit_error)
        self._outcome_counts[_get_outcome(call)] += 1
        if call.parsed and isinstance(move := prompt.convert_answer(spot, call.parsed), Decision):
            return Decision(move.verdict, f"({call.label}) {_shorten(move.reason)}", move.amount)
        message = call.validation["faults"][0] if call.validation else call.reply.error_message
        return Decision(
            Verdict.FOLD if spot.to_call else Verdict.CALL,
            f"{UNANSWERED_PREFIX} ({_get_outcome(call)}: {_shorten(message)}).",
        )


@contextmanager
def open_budget(
    strategies: Sequence[LanguageModel],
    log: AuditLog,
    max_calls: int,
    on_message: Callable[[str], None],
) -> Iterator[Budget]:
    """Yield a run's budget. Report its limit at the start, and each model's usage at the end."""
    models = {strategy.model.name: strategy.model for strategy in strategies}
    with log.lock_models(_TASK_NAME, models.values()), create_budget(max_calls) as budget:
        start_index = len(log.read_entries()[0])
        on_message(
            f"At most {max_calls:,} calls go to {' and '.join(models)},"
            f" one for each decision (--max-calls). They are logged in {log.path}"
        )
        try:
            yield budget
        finally:
            new_calls = log.read_entries()[0][start_index:]
            for name in models:
                key = _TASK_NAME, name
                calls = [call for call in new_calls if (call.task, call.player) == key]
                on_message(f"{name}: {_format_usage(calls)}")


def _validate_move(spot: Spot, answer: prompt.MoveAnswer | str) -> dict[str, Any]:
    result = answer if isinstance(answer, str) else prompt.convert_answer(spot, answer)
    errors = [result] if isinstance(result, str) else []
    return {"valid": not errors, "faults": errors}


def _is_usable(call: Call) -> bool:
    return bool(call.validation and call.validation["valid"])


def _get_outcome(call: Call) -> str:
    is_illegal = call.reply.outcome is Outcome.ANSWERED and not _is_usable(call)
    return "illegal" if is_illegal else call.reply.outcome.value


def _shorten(text: str) -> str:
    """Return `text` as one printable line of bounded length."""
    return escape_terminal(text[:_MAX_REASON_LENGTH]) + "…" * (len(text) > _MAX_REASON_LENGTH)


def _format_usage(calls: Sequence[Call]) -> str:
    outcome_counts = Counter(map(_get_outcome, calls)).most_common()
    counts_text = "".join(f", {outcome} {count:,}" for outcome, count in outcome_counts)
    if recovered_count := sum(call.reply.recovered for call in calls):
        counts_text += f"; recovered {recovered_count:,}"
    input_tokens = sum(call.reply.input_tokens or 0 for call in calls)
    output_tokens = sum(call.reply.output_tokens or 0 for call in calls)
    return (
        f"calls {len(calls):,}{counts_text};"
        f" {input_tokens:,} input and {output_tokens:,} output tokens."
    )
