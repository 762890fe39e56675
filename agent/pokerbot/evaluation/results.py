"""The schema of an evaluation's `results.json`, from which its other files derive."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

import msgspec

from pokerbot.evaluation.tasks.task import TaskName
from pokerbot.llm.messages import GenerationSettings, Outcome
from pokerbot.util.stats import Interval


class AnswerRecord(msgspec.Struct, kw_only=True):
    """One player's answer on one hand. The fields of `Score` are None without a reply."""

    hand: int
    seed: int
    question: str
    player: str
    label: str = ""
    scored: bool = False
    """Whether the answer counts on the scoreboard."""
    outcome: Outcome
    answer: str | None = None
    claim: int | float | None = None
    valid: bool | None = None
    optimal: bool | None = None
    score: int | float | None = None
    gap: int | float | None = None
    faults: tuple[str, ...] | None = None
    claim_error: int | float | None = None
    claim_right: bool | None = None
    reply: str | None = None
    error: str | None = None
    call: str | None = None
    """The call's ID in the audit log; None for a local player, or if no request was sent."""
    decision: str | None = None
    note: str | None = None
    recovered: bool = False


class PairedDifference(msgspec.Struct):
    """The player's score minus the baseline's, paired by hand."""

    baseline: str
    mean: float
    ci: Interval | None
    ahead: int
    behind: int


class ScoreboardRow(msgspec.Struct, kw_only=True):
    """A player's statistics over its `hands` scored hands. A count's interval is of its rate."""

    player: str
    mocked: bool
    hands: int
    valid: int
    valid_ci: Interval
    optimal: int
    optimal_ci: Interval
    mean_gap: float
    mean_gap_ci: Interval | None
    mean_score: float
    claims_right: int
    """The claim statistics cover valid answers only."""
    claims_right_ci: Interval | None
    mean_claim_error: float | None
    versus: PairedDifference | None
    outcomes: dict[Outcome, int]
    """Counts over all hands dealt, as are `failed` and `recovered`."""
    failed: int
    median_latency_s: float | None
    input_tokens: int
    output_tokens: int
    recovered: int = 0


class ModelRecord(GenerationSettings, frozen=True, kw_only=True):
    server: str | None
    mocked: bool


class Results(msgspec.Struct, kw_only=True):
    version: Literal[1] = 1
    task: TaskName
    unit: str
    seed: int
    hands: int
    cards: int | None = None
    baseline: str = ""
    """Releases up to 0.2.1 stored neither `cards` nor `baseline`; `load_results` infers them."""
    models: dict[str, ModelRecord]
    stopped: dict[str, str] = {}
    """The error message of each model that was stopped or has no reply."""
    scoreboard: list[ScoreboardRow]
    full_set: list[ScoreboardRow] | None
    """The local players' rows over all hands, if the scoreboard excludes some."""
    answers: list[AnswerRecord]


def group_by_player(answers: Iterable[AnswerRecord]) -> dict[str, list[AnswerRecord]]:
    """Return each player's answers, in hand order."""
    answers_by_player = defaultdict(list)
    for answer in answers:
        answers_by_player[answer.player].append(answer)
    return dict(answers_by_player)
