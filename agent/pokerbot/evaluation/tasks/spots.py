"""The spots task: call or fold against a random hand that is all-in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, Literal

import msgspec

from pokerbot import equity, strategy
from pokerbot.evaluation.tasks.task import SeededSampler, StrategyWrapper, Task
from pokerbot.poker import HERO, Card, Player, Spot, Verdict

_BIG_BLIND = 20
_OPPONENT_SEAT = 1
_SYSTEM_PROMPT = """\
You are playing heads-up no-limit Texas Hold'em. Your opponent is all-in and holds two cards \
dealt at random from those you cannot see; the bet says nothing about them.
A card is written as its rank (2 to 9, T, J, Q, K or A) and its suit (s, c, h or d), as in Td.
If you fold, you win and lose nothing more. If you call, you pay the price, the board is dealt \
to five cards, and the better hand takes the pot together with your call. A tie splits it.
Choose the action that wins more chips on average.
Reply with one JSON object and nothing else. Its "equity_pct" is your expected share of the pot \
if you call, as a percentage from 0 to 100, and its "action" is "call" or "fold"."""


class SpotAnswer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    equity_pct: Annotated[float, msgspec.Meta(ge=0, le=100)]
    action: Literal["call", "fold"]

    @property
    def claim(self) -> float:
        return self.equity_pct

    def __str__(self) -> str:
        return self.action


@dataclass(frozen=True)
class AllInProblem:
    """An all-in, in chips. Each player added `contribution` preflop, and nothing since."""

    seed: int
    hole: tuple[Card, ...]
    board: tuple[Card, ...]
    contribution: int
    to_call: int

    @property
    def pot(self) -> int:
        return 2 * self.contribution + self.to_call

    @cached_property
    def equity_pct(self) -> float:
        return equity.compute_exact_equity(self.hole, self.board).equity_pct

    @property
    def call_ev(self) -> float:
        """The expected value of a call in big blinds, relative to a fold."""
        return (self.equity_pct / 100 * (self.pot + self.to_call) - self.to_call) / _BIG_BLIND

    @property
    def display_fields(self) -> dict[str, tuple[Card, ...] | str]:
        return {
            "Hole": self.hole,
            "Board": self.board,
            "Pot": f"{self.pot / _BIG_BLIND:g} bb",
            "To call": f"{self.to_call / _BIG_BLIND:g} bb",
        }

    def __str__(self) -> str:
        return (
            f"Your cards: {' '.join(self.hole)}. Board: {' '.join(self.board)}."
            f" Pot, the opponent's bet included: {self.pot} chips."
            f" Price of a call: {self.to_call} chips."
        )

    def build_spot(self) -> Spot:
        """Return the spot without moves, since the opponent's range is independent of them."""
        return Spot(
            hole=self.hole,
            board=self.board,
            pot=self.pot,
            to_call=self.to_call,
            min_raise=None,
            big_blind=_BIG_BLIND,
            players=(Player(HERO, self.to_call), Player(_OPPONENT_SEAT, 0, self.to_call)),
            equity=equity.estimate_equity(self.hole, self.board, seed=self.seed).equity_pct / 100,
            dealer=HERO,
            seed=self.seed,
        )


def _answer_randomly(problem: AllInProblem) -> SpotAnswer:
    sampler = SeededSampler(f"guess {problem.seed}")
    return SpotAnswer(
        sampler.sample_integer(0, 100), "call" if sampler.sample_integer(0, 1) else "fold"
    )


def _answer_with_strategy(player: strategy.Strategy, problem: AllInProblem) -> SpotAnswer:
    spot = problem.build_spot()
    is_fold = strategy.request_decision(player, spot).verdict is Verdict.FOLD
    return SpotAnswer(100 * spot.equity, "fold" if is_fold else "call")


class SpotsTask(Task[AllInProblem, SpotAnswer]):
    name = "spots"
    summary = (
        "Call or fold on the flop, turn or river against a random hand that is all-in."
        " An invalid answer is scored as a fold."
    )
    unit = "big blinds"
    system_prompt = _SYSTEM_PROMPT
    answer_type = SpotAnswer
    built_in_players = ("exact", *strategy.BUILT_IN_NAMES, "random")
    accepts_strategies = True
    default_baseline = "pot-odds"
    claim_description = "its equity in percent, which must be within 1 point of the exact figure"
    claim_tolerance = 1

    def __init__(self, wrap_strategy: StrategyWrapper) -> None:
        self._wrap_strategy = wrap_strategy

    def deal_problem(self, seed: int) -> AllInProblem:
        sampler = SeededSampler(seed)
        cards = sampler.sample_cards(2 + sampler.sample_integer(3, 5))
        contribution = _BIG_BLIND * sampler.sample_integer(1, 10)
        return AllInProblem(
            seed,
            cards[:2],
            cards[2:],
            contribution,
            contribution * sampler.sample_integer(1, 12) // 2,
        )

    def load_player(self, name: str) -> Callable[[AllInProblem], SpotAnswer]:
        if name == "exact":
            return lambda problem: self.get_optimal_answers(problem)[0]
        if name == "random":
            return _answer_randomly
        return partial(
            _answer_with_strategy, self._wrap_strategy(strategy.load_strategy(name), name)
        )

    def build_properties(self, problem: AllInProblem) -> dict[str, Any]:
        cards = f"{' '.join(problem.hole)} on {' '.join(problem.board)}"
        return {
            "equity_pct": {"type": "number", "description": f"Equity of {cards}, from 0 to 100"},
            "action": {"type": "string", "enum": ["call", "fold"]},
        }

    def get_optimal_answers(self, problem: AllInProblem) -> list[SpotAnswer]:
        answers = [SpotAnswer(problem.equity_pct, "call"), SpotAnswer(problem.equity_pct, "fold")]
        return [
            answer
            for answer in answers
            if self.compute_score(problem, answer) == max(0, problem.call_ev)
        ]

    def get_fallback_answer(self, problem: AllInProblem) -> SpotAnswer:
        return SpotAnswer(0, "fold")

    def validate_answer(self, problem: AllInProblem, answer: SpotAnswer) -> list[str]:
        return []

    def compute_score(self, problem: AllInProblem, answer: SpotAnswer) -> float:
        return problem.call_ev if answer.action == "call" else 0.0

    def compute_ground_truth(self, problem: AllInProblem, answer: SpotAnswer) -> float:
        return problem.equity_pct
