"""The partition task: partition a hand into the groups with the maximum total score."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self

import msgspec

from pokerbot.evaluation.tasks import groups
from pokerbot.evaluation.tasks.groups import Partition
from pokerbot.evaluation.tasks.task import SeededSampler, Task

_SYSTEM_PROMPT = """\
Split a hand of playing cards into groups so that the groups' scores add up to as much as possible.
A card is written as its rank (2 to 9, T, J, Q, K or A) and its suit (s, c, h or d), as in Td.
T has the value 10, J 11, Q 12 and K 13. Suits s and c are black; h and d are red.
There are three kinds of legal group, and order within a group does not matter.
- A set is N cards of one value, with N at least 2 and no Ace. It scores the value times N \
factorial: 4c 4h 4s scores 24.
- A run is three or more consecutive values in alternating colours. It scores the sum of the \
values: 2c 3d 4s scores 9. An Ace may stand for a value inside a run, but not at either end. It \
keeps its own colour and scores as that value: 2c Ad 4s scores 9.
- A single card scores minus its value, and a single Ace scores -20.
Use every card of the hand exactly once.
Reply with one JSON object and nothing else. Its "groups" is a list of groups, each a list of \
cards, and its "claimed_score" is the total score of your groups."""


class PartitionAnswer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    groups: tuple[tuple[str, ...], ...]
    claimed_score: Annotated[float, msgspec.Meta(ge=-1e15, le=1e15, multiple_of=1)]

    @classmethod
    def from_partition(cls, partition: Partition) -> Self:
        return cls(partition, groups.score_partition(partition))

    @property
    def claim(self) -> float:
        return self.claimed_score

    def __str__(self) -> str:
        return " | ".join(" ".join(group) for group in self.groups)


@dataclass(frozen=True)
class PartitionProblem:
    seed: int
    cards: groups.Group

    @cached_property
    def optimal_answers(self) -> list[PartitionAnswer]:
        return list(map(PartitionAnswer.from_partition, groups.find_optimal_partitions(self.cards)))

    @property
    def display_fields(self) -> dict[str, groups.Group]:
        return {"Cards": self.cards}

    def __str__(self) -> str:
        return f"Hand: {' '.join(self.cards)}"


_PLAYERS: dict[str, Callable[[PartitionProblem], PartitionAnswer]] = {
    "exact": lambda problem: problem.optimal_answers[0],
    "greedy": lambda problem: PartitionAnswer.from_partition(
        groups.partition_greedily(problem.cards)
    ),
    "singletons": lambda problem: PartitionAnswer.from_partition(
        groups.partition_into_singletons(problem.cards)
    ),
}


class PartitionTask(Task[PartitionProblem, PartitionAnswer]):
    name = "partition"
    unit = "points"
    system_prompt = _SYSTEM_PROMPT
    answer_type = PartitionAnswer
    built_in_players = tuple(_PLAYERS)
    card_count: int
    default_baseline = "greedy"
    claim_description = "its total, which must equal the real score"
    claim_tolerance = 0

    def __init__(self, card_count: int) -> None:
        self.card_count = card_count
        self.summary = (
            f"Partition {card_count} cards into the sets, runs and single cards with the highest"
            " total score. An invalid answer is scored as single cards."
        )

    def deal_problem(self, seed: int) -> PartitionProblem:
        return PartitionProblem(seed, SeededSampler(seed).sample_cards(self.card_count))

    def load_player(self, name: str) -> Callable[[PartitionProblem], PartitionAnswer]:
        return _PLAYERS[name]

    def build_properties(self, problem: PartitionProblem) -> dict[str, Any]:
        card_schema = {"type": "string", "enum": list(problem.cards)}
        return {
            "groups": {"type": "array", "items": {"type": "array", "items": card_schema}},
            "claimed_score": {"type": "integer"},
        }

    def get_optimal_answers(self, problem: PartitionProblem) -> list[PartitionAnswer]:
        return problem.optimal_answers

    def get_fallback_answer(self, problem: PartitionProblem) -> PartitionAnswer:
        return _PLAYERS["singletons"](problem)

    def validate_answer(self, problem: PartitionProblem, answer: PartitionAnswer) -> list[str]:
        return groups.validate_partition(problem.cards, answer.groups)

    def compute_score(self, problem: PartitionProblem, answer: PartitionAnswer) -> float:
        return groups.score_partition(answer.groups)

    compute_ground_truth = compute_score

    def get_display_answer(self, answer_text: str) -> list[list[str]]:
        return [group.split() for group in answer_text.split(" | ")]
