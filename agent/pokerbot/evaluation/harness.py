"""Running every player on the same problems, and assembling the results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import asdict, replace

from pokerbot.evaluation.players import PlayerSet
from pokerbot.evaluation.results import AnswerRecord, ModelRecord, Results, group_by_player
from pokerbot.evaluation.scoreboard import compute_row
from pokerbot.evaluation.tasks import Answer, Problem, Score, Task, score_answer
from pokerbot.llm.audit_log import AuditLog, Call, Review, get_review_status
from pokerbot.llm.budget import create_budget
from pokerbot.llm.cache import CachingClient
from pokerbot.llm.messages import Outcome, Prompt
from pokerbot.util.progress import ProgressCallback, ignore_progress


class Evaluation:
    """One run of `players` on the problems dealt from `seeds`."""

    def __init__(self, players: PlayerSet, seeds: range, log: AuditLog) -> None:
        self._players, self._seeds, self._log = players, seeds, log
        self._task: Task[Any, Any] = players.task
        self.problems: list[Problem] = [self._task.deal_problem(seed) for seed in seeds]
        self._calls: dict[str, list[Call]] = {name: [] for name in players.models}

    def run(
        self,
        max_calls: int | None,
        on_message: Callable[[str], None],
        on_progress: ProgressCallback = ignore_progress,
    ) -> Results:
        """Score every player. A model is called only where the log has no reply."""
        task, log, models = self._task, self._log, self._players.models.values()
        with ExitStack() as stack:
            stack.enter_context(log.lock_models(task.name, models))
            logged_calls, reviews = log.read_entries() if models else ([], {})
            clients = [
                CachingClient(model, task.name, task.answer_type, log, logged_calls)
                for model in models
            ]
            if clients:
                on_message(self._connect_clients(clients, max_calls, stack))
            answers: list[AnswerRecord] = []
            answer_count = len(self.problems) * (len(self._players.local_players) + len(clients))
            # Local players run first, so that an error in a strategy costs no call.
            for answer in chain(self._run_local_players(), self._run_models(clients, reviews)):
                answers.append(answer)
                on_progress(len(answers), answer_count)
        return self._build_results(answers, clients)

    def _connect_clients(
        self, clients: Sequence[CachingClient[Any]], max_calls: int | None, stack: ExitStack
    ) -> str:
        """Connect the clients that need new calls, and return a message with the call count."""
        uncached_counts = {
            client: sum(
                not client.find_cached_call(problem.seed, self._build_prompt(problem))
                for problem in self.problems
            )
            for client in clients
        }
        uncached_count = sum(uncached_counts.values())
        call_count = min(uncached_count, max_calls or uncached_count)
        budget = stack.enter_context(create_budget(call_count))
        for client in filter(uncached_counts.get, clients):
            stack.enter_context(client.open_connection(budget))
        limit_note = f" (--max-calls; {uncached_count:,} are needed)" * (
            call_count < uncached_count
        )
        cached_count = len(clients) * len(self.problems) - uncached_count
        return (
            f"Calls to make: {call_count:,}{limit_note}."
            f" Replies reused from {self._log.path}: {cached_count:,}."
        )

    def _run_local_players(self) -> Iterator[AnswerRecord]:
        for name, player in self._players.local_players.items():
            for problem in self.problems:
                answer = player(problem)
                score = score_answer(self._task, problem, answer)
                yield self._build_record(name, problem, Outcome.ANSWERED, answer, score)

    def _run_models(
        self, clients: Sequence[CachingClient[Any]], reviews: Mapping[str, Review]
    ) -> Iterator[AnswerRecord]:
        """Call the models hand by hand, so that a partial run covers the same hands for all."""
        for problem in self.problems:
            validate = partial(score_answer, self._task, problem)
            for client in clients:
                name = client.model.name
                if not (
                    call := client.get_call(problem.seed, self._build_prompt(problem), validate)
                ):
                    yield self._build_record(name, problem, Outcome.FAILED, None, None)
                    continue
                self._calls[name].append(call)
                reply = call.reply
                yield replace(
                    self._build_record(name, problem, reply.outcome, call.parsed, call.validation),
                    label=call.label,
                    reply=reply.text,
                    error=reply.error,
                    call=call.id,
                    recovered=reply.recovered,
                    **get_review_status(reviews.get(call.id)),
                )

    def _build_prompt(self, problem: Problem) -> Prompt:
        return Prompt(self._task.system_prompt, str(problem), self._task.build_schema(problem))

    def _build_record(
        self,
        name: str,
        problem: Problem,
        outcome: Outcome,
        answer: Answer | None,
        score: Score | None,
    ) -> AnswerRecord:
        return AnswerRecord(
            hand=self._seeds.index(problem.seed) + 1,
            seed=problem.seed,
            question=str(problem),
            player=name,
            outcome=outcome,
            answer=str(answer) if answer else None,
            claim=answer.claim if answer else None,
            **(asdict(score) if score else {}),
        )

    def _build_results(
        self, answers: list[AnswerRecord], clients: Sequence[CachingClient[Any]]
    ) -> Results:
        players, answers_by_player = self._players, group_by_player(answers)
        errors, excluded_hands = {}, set()
        for client in clients:
            name = client.model.name
            missing = [answer for answer in answers_by_player[name] if answer.score is None]
            if len(missing) == len(self.problems):
                reason = missing[0].error or client.limit_error
                errors[name] = client.model_error or f"{name} has no reply ({reason})"
            elif client.model_error and missing:
                errors[name] = client.model_error
            else:
                excluded_hands |= {answer.hand for answer in missing}
                if client.limit_error:
                    errors[name] = client.limit_error
        if len(excluded_hands) == len(self.problems):  # no hand is common to all players
            excluded_hands.clear()
        for answer in answers:
            answer.scored = answer.score is not None and answer.hand not in excluded_hands
        baseline_answers = answers_by_player[players.baseline]
        full_set = [
            compute_row(answers_by_player[name], baseline_answers, include_unscored=True)
            for name in (players.local_players if excluded_hands else ())
        ]
        return Results(
            task=self._task.name,
            unit=self._task.unit,
            seed=self._seeds[0],
            hands=len(self._seeds),
            cards=self._task.card_count,
            baseline=players.baseline,
            models={
                name: ModelRecord(
                    server=model.server, mocked=model.is_mocked, **asdict(model.settings)
                )
                for name, model in players.models.items()
            },
            stopped=errors,
            scoreboard=[
                compute_row(answers_by_player[name], baseline_answers, self._calls.get(name, ()))
                for name in players.names
                if any(answer.scored for answer in answers_by_player[name])
            ],
            full_set=full_set or None,
            answers=sorted(answers, key=lambda answer: answer.hand),
        )
