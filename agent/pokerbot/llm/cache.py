"""Model calls that are logged, cached in the audit log, and stopped after repeated errors."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from pokerbot.llm.audit_log import AuditLog, Call
from pokerbot.llm.budget import Budget
from pokerbot.llm.client import ModelClient
from pokerbot.llm.messages import Outcome, Prompt, Reply
from pokerbot.llm.model import Model
from pokerbot.llm.parsing import parse_reply
from pokerbot.llm.providers import PROVIDERS

MAX_CONSECUTIVE_FAILURES = 5
MAX_CONSECUTIVE_UNUSABLE_REPLIES = 10

type Validator[Answer] = Callable[[Answer | str], Any]
"""Takes an answer, or the error message of a reply without one, and returns `Call.validation`."""


class CachingClient[Answer]:
    """One model's calls on one task. `logged_calls` are the calls already in `log`.

    Attributes:
        limit_error: Set once the budget has denied a call.
        model_error: Set once consecutive failed calls or unusable replies have stopped the model.
    """

    def __init__(
        self,
        model: Model,
        task_name: str,
        answer_type: type[Answer],
        log: AuditLog,
        logged_calls: Iterable[Call],
        is_usable: Callable[[Call], bool] = lambda call: call.parsed is not None,
    ) -> None:
        self.model, self._task_name, self._answer_type = model, task_name, answer_type
        self._log, self._is_usable = log, is_usable
        self.limit_error: str | None = None
        self.model_error: str | None = None
        self._calls_by_seed: dict[int, list[Call]] = defaultdict(list)
        # Another player's call can have an equal request; this player's own take precedence.
        for call in sorted(logged_calls, key=lambda call: call.player != model.name):
            provider_name = call.player.partition(":")[0].lower()
            endpoint_key = provider_name, call.request.model, call.server, call.mocked
            if (call.task, endpoint_key) == (task_name, model.endpoint_key):
                call = replace(call, reply=_reparse_empty_reply(call.reply, provider_name))
                if call.reply.outcome is not Outcome.FAILED:
                    self._calls_by_seed[call.seed].append(call)

    @contextmanager
    def open_connection(self, budget: Budget) -> Iterator[None]:
        """Check the API key, the SDK and the log, and allow new calls within `budget`."""
        self._client, self._budget = ModelClient(self.model), budget
        with self._client.open_connection():
            self._log.create()
            yield

    def find_cached_call(self, seed: int, prompt: Prompt) -> Call | None:
        """Return the logged call that has a reply to `prompt` under this model's options."""
        request = self.model.build_request(prompt)
        legacy_request = self.model.build_request(prompt, self.model.legacy_settings)
        for call in self._calls_by_seed.get(seed, ()):
            is_legacy_call = call.request_body is None
            if call.request == request or (is_legacy_call and call.request == legacy_request):
                return call
        return None

    def get_call(self, seed: int, prompt: Prompt, validate: Validator[Answer]) -> Call | None:
        """Return the validated call for `prompt`, cached or new; None if calls have stopped."""
        if call := self.find_cached_call(seed, prompt):
            return self._validate_call(call, validate)
        if self.limit_error or self.model_error:
            return None
        with self._budget.reserve_call() as is_allowed:
            if not is_allowed:
                max_calls = self._budget.max_calls
                self.limit_error = f"the limit of {max_calls:,} calls (--max-calls) is reached"
                return None
            call = self._send_call(seed, prompt, validate)
        self.model_error = self._count_errors(call)
        return call

    def _send_call(self, seed: int, prompt: Prompt, validate: Validator[Answer]) -> Call:
        """Make a call and log it, even if `KeyboardInterrupt` cancels it."""
        request = self.model.build_request(prompt)
        reply = Reply(outcome=Outcome.FAILED, error="cancelled")
        try:
            reply = self._client.send_request(request)
        finally:
            call = Call(
                id=secrets.token_hex(6),
                task=self._task_name,
                seed=seed,
                player=self.model.name,
                server=self.model.server,
                mocked=self.model.is_mocked,
                request=request,
                request_body=self._client.request_body,
                reply=reply,
            )
            self._log.append(call := self._validate_call(call, validate))
        return call

    def _validate_call(self, call: Call, validate: Validator[Answer]) -> Call:
        reply, answer = parse_reply(call.request, call.reply, self._answer_type)
        if reply.outcome is Outcome.FAILED:
            return call
        validation = validate(reply.error_message if answer is None else answer)
        return replace(call, reply=reply, parsed=answer, validation=validation)

    def _count_errors(self, call: Call) -> str | None:
        """Update the consecutive-error counters, and return a message if one is at its limit."""
        name, has_failed = self.model.name, call.reply.outcome is Outcome.FAILED
        failure_count = self._budget.count_consecutive(f"failed {name}", has_failed)
        if failure_count >= MAX_CONSECUTIVE_FAILURES:
            return f"{name} failed {failure_count} calls in a row ({call.reply.error})"
        if has_failed:
            return None
        count = self._budget.count_consecutive(f"unusable {name}", not self._is_usable(call))
        if count < MAX_CONSECUTIVE_UNUSABLE_REPLIES:
            return None
        return f"{name} gave {count} unusable replies in a row: {self._format_hint(call)}"

    def _format_hint(self, call: Call) -> str:
        if call.reply.outcome is Outcome.CUT_OFF:
            can_disable = "none" in self.model.accepted_efforts and call.request.effort != "none"
            return (
                f"the last was cut off at {call.request.max_tokens:,} tokens. Raise --max-tokens"
                + ", or disable reasoning with --effort none" * can_disable
            )
        outcome = "illegal" if call.reply.outcome is Outcome.ANSWERED else call.reply.outcome
        return (
            f"the last was {outcome} (`pokerbot audit show {call.id} --out"
            f" {self._log.path.parent}` prints it). Try a higher --effort, or another model"
        )


def _reparse_empty_reply(reply: Reply, provider_name: str) -> Reply:
    """Parse a logged response body again if the release that logged it found no text in it."""
    if (reply.text or "").strip() or not reply.raw:
        return reply
    try:
        parsed_reply = PROVIDERS[provider_name].parse_response(reply.raw)
    except msgspec.DecodeError, RecursionError:
        return reply
    return replace(
        parsed_reply,
        raw=reply.raw,
        attempts=reply.attempts,
        latency_s=reply.latency_s,
        total_latency_s=reply.total_latency_s,
    )
