"""The task interface, and the scoring of an answer."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol

import msgspec

from pokerbot.llm.parsing import build_object_schema
from pokerbot.poker import DECK, Card
lazy from pokerbot.strategy import Strategy

_SCORE_TOLERANCE = 1e-9

type TaskName = Literal["spots", "partition"]
type StrategyWrapper = Callable[[Strategy, str], Strategy]
"""Takes a strategy and its name, and returns the strategy to call instead."""


class Answer(Protocol):
    """A player's answer. `str` gives its form in the results."""

    @property
    def claim(self) -> float:
        """The value that the player reports, which is compared with the ground truth."""


class Problem(Protocol):
    """One hand of a task. `str` gives the user prompt."""

    @property
    def seed(self) -> int: ...

    @property
    def display_fields(self) -> Mapping[str, Sequence[Card] | str]:
        """The player's inputs, by their label on the page."""


class Task[P: Problem, A: Answer](ABC):
    """A generator of problems, with their exact solver and built-in players."""

    name: TaskName
    summary: str
    unit: str
    system_prompt: str
    answer_type: type[A]
    built_in_players: tuple[str, ...]
    accepts_strategies = False
    """Whether any strategy, `module:name` included, can be a player."""
    card_count: int | None = None
    default_baseline: str
    claim_description: str
    claim_tolerance: float

    @abstractmethod
    def deal_problem(self, seed: int) -> P: ...

    @abstractmethod
    def load_player(self, name: str) -> Callable[[P], A]:
        """Return a player that is not a language model. Every task has `exact`."""

    @abstractmethod
    def build_properties(self, problem: P) -> dict[str, Any]:
        """Return the JSON schema of each field of an answer."""

    @abstractmethod
    def get_optimal_answers(self, problem: P) -> Sequence[A]: ...

    @abstractmethod
    def get_fallback_answer(self, problem: P) -> A:
        """Return the answer that is scored instead of a missing or invalid one."""

    @abstractmethod
    def validate_answer(self, problem: P, answer: A) -> list[str]:
        """Return the validation errors of `answer`."""

    @abstractmethod
    def compute_score(self, problem: P, answer: A) -> float:
        """Return the score of a valid `answer`, in `unit`."""

    @abstractmethod
    def compute_ground_truth(self, problem: P, answer: A) -> float:
        """Return the correct `claim` of a valid `answer`."""

    def build_schema(self, problem: P) -> dict[str, Any]:
        return build_object_schema(self.build_properties(problem))

    def get_display_answer(self, answer_text: str) -> str | list[list[str]]:
        """Convert `str(answer)` to the page's form: text, or groups of cards."""
        return answer_text


class Score(msgspec.Struct, frozen=True):
    """A scored answer. An invalid one has the fallback's score, and its claim is not checked.

    The field names are keys of `audit.jsonl` and `results.json`.
    """

    valid: bool
    optimal: bool
    score: float
    gap: float
    faults: tuple[str, ...]
    claim_error: float | None
    claim_right: bool | None


def score_answer[P: Problem, A: Answer](task: Task[P, A], problem: P, answer: A | str) -> Score:
    """Score `answer`. A string is the error message of a reply that has no answer."""
    max_score = task.compute_score(problem, task.get_optimal_answers(problem)[0])
    errors = [answer] if isinstance(answer, str) else task.validate_answer(problem, answer)
    if isinstance(answer, str) or errors:
        score = task.compute_score(problem, task.get_fallback_answer(problem))
        return Score(False, False, score, max_score - score, tuple(errors), None, None)
    score = task.compute_score(problem, answer)
    claim_error = answer.claim - task.compute_ground_truth(problem, answer)
    gap, is_claim_correct = max_score - score, abs(claim_error) <= task.claim_tolerance
    return Score(True, gap < _SCORE_TOLERANCE, score, gap, (), claim_error, is_claim_correct)


class SeededSampler:
    """Samples with `Random.random` only, whose sequence is stable across Python versions."""

    def __init__(self, seed: int | str) -> None:
        self._sample_uniform = random.Random(seed).random

    def sample_cards(self, count: int) -> tuple[Card, ...]:
        return tuple(sorted(DECK, key=lambda _: self._sample_uniform())[:count])

    def sample_integer(self, low: int, high: int) -> int:
        """Return a uniform integer in the closed interval [`low`, `high`]."""
        return low + int(self._sample_uniform() * (high - low + 1))
