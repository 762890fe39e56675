"""The audit log: an append-only file with a JSON line for each call and each review."""

import fcntl
import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from pokerbot.errors import PokerbotError
from pokerbot.llm.messages import Outcome, Reply, Request
from pokerbot.llm.model import Model
from pokerbot.util.jsonl import JsonLinesStore

type ReviewDecision = Literal["accepted", "rejected"]


class _Entry(msgspec.Struct, kw_only=True, tag_field="kind"):
    version: Literal[1] = 1
    time: str = msgspec.field(
        default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds")
    )
    id: str


class Review(_Entry, kw_only=True, tag="review"):
    """A user's decision on the call `id`. A later review replaces an earlier one."""

    decision: ReviewDecision
    note: str


class Call(_Entry, kw_only=True, tag="call"):
    task: str
    seed: int
    player: str
    server: str | None
    mocked: bool
    request: Request
    request_body: Any = None
    """The JSON body of the final HTTP request. Releases up to 0.2.1 did not log it."""
    reply: Reply
    parsed: Any = None
    validation: Any = None
    """The result of the task's validator; None for a failed call."""

    @property
    def label(self) -> str:
        """The provenance label that is displayed with the reply."""
        if self.mocked:
            return "mocked"
        is_generated = self.reply.text and self.reply.outcome is not Outcome.REFUSED
        return "AI-generated" if is_generated else ""


class AuditLog:
    """The log in an output directory. `on_message` receives warnings, as of a truncated line."""

    def __init__(self, directory: Path, on_message: Callable[[str], None]) -> None:
        self.path, self._on_message = directory / "audit.jsonl", on_message
        self._store = JsonLinesStore[Call | Review](self.path, Call | Review, on_warning=on_message)

    def create(self) -> None:
        """Create the file, so that a write error occurs before any call is made."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.open("ab").close()

    @contextmanager
    def lock_models(self, task_name: str, models: Iterable[Model]) -> Iterator[None]:
        """Exclude other commands that call these models on this task, waiting if necessary.

        The log must be read inside the block, so that the other command's replies are reused.
        """
        names = {repr((task_name, *model.endpoint_key)): model.name for model in models}
        with ExitStack() as stack:
            for key in sorted(names):  # a global order prevents deadlock
                path = self.path.parent / ".locks" / hashlib.sha256(key.encode()).hexdigest()[:16]
                path.parent.mkdir(parents=True, exist_ok=True)
                lock_file = stack.enter_context(path.open("ab"))
                try:
                    fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    self._on_message(
                        f"Waiting for another command that calls {names[key]} with --out"
                        f" {self.path.parent}. Its replies will be reused."
                    )
                    fcntl.flock(lock_file, fcntl.LOCK_EX)
            yield

    def append(self, entry: Call | Review) -> None:
        self._store.append(entry, sync=True)

    def read_entries(self) -> tuple[list[Call], dict[str, Review]]:
        """Return the calls in order, and the latest review of each by call ID."""
        entries = list(self._store) if self.path.exists() else []
        calls = [entry for entry in entries if isinstance(entry, Call)]
        return calls, {entry.id: entry for entry in entries if isinstance(entry, Review)}

    def query_records(self, **filters: object) -> list[dict[str, Any]]:
        """Return a flat record of each call that matches every filter that is not None."""
        calls, reviews = self.read_entries()
        records = (_flatten_call(call, reviews.get(call.id)) for call in calls)
        return [
            record
            for record in records
            if all(value in (None, record[key]) for key, value in filters.items())
        ]

    def get_record(self, call_id: str) -> dict[str, Any]:
        if records := self.query_records(id=call_id):
            return records[0]
        raise PokerbotError(f"{self.path} has no call {call_id!r}")

    def add_review(self, call_id: str, decision: ReviewDecision, note: str) -> None:
        note = note.encode(errors="replace").decode()  # an argument may hold undecodable bytes
        self.append(Review(id=self.get_record(call_id)["id"], decision=decision, note=note))


def get_review_status(review: Review | None) -> dict[str, str]:
    """Return the `decision` and `note` columns of the exports."""
    if review is None:
        return {"decision": "unreviewed", "note": ""}
    return {"decision": review.decision, "note": review.note}


def _flatten_call(call: Call, review: Review | None) -> dict[str, Any]:
    request, reply = msgspec.to_builtins(call.request), msgspec.to_builtins(call.reply)
    is_recovered = reply.pop("recovered")
    # Columns keep their order across releases: new ones go last.
    return {
        "version": call.version,
        "id": call.id,
        "time": call.time,
        "task": call.task,
        "seed": call.seed,
        "player": call.player,
        "server": call.server,
        "label": call.label,
        **get_review_status(review),
        **{key: request.pop(key) for key in ("model", "system", "prompt", "schema")},
        **request,
        **reply,
        "parsed": call.parsed,
        "validation": msgspec.to_builtins(call.validation),
        "recovered": is_recovered,
        "request_body": call.request_body,
    }
