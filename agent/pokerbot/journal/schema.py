"""The entries of `run.jsonl`, the append-only journal from which a run's other files derive."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType, field

from pokerbot.poker import DECK, HERO, Action, Card, CardError, Hand, Player, Spot, Street, Verdict
from pokerbot.poker.cards import require_distinct

JOURNAL_FILENAME = "run.jsonl"
FORMAT = 3
"""The format that this release writes. Since format 3, an unknown stack is null."""

RunSource = Literal["private", "attached", "replay", "coach", "simulated"]
HandStatus = Literal["played", "no decision", "joined", "abandoned", "unseen"]
HandResult = Literal["W", "L", "Fold"]


class EquityRecord(Struct, frozen=True):
    """The stored form of an `Estimate`."""

    equity_pct: float
    wins: int
    ties: int
    losses: int
    deals: int
    std_error_pct: float
    seed: int


class Situation(Struct, frozen=True, kw_only=True):
    """The fields of a decision's `Spot` that its `DecisionRecord` lacks."""

    min_raise: int | None
    big_blind: int
    players: tuple[Player, ...]
    dealer: int | None
    move_count: int = field(name="moves")
    """The number of moves in the hand's history that precede the decision."""

    def __post_init__(self) -> None:
        seats = [player.seat for player in self.players]
        if seats[:1] != [HERO] or seats != sorted(set(seats)):
            raise ValueError(f"the players' seats must ascend from {HERO}, but are {seats}")

    @classmethod
    def from_spot(cls, spot: Spot) -> Situation:
        return cls(
            min_raise=spot.min_raise,
            big_blind=spot.big_blind,
            players=spot.players,
            dealer=spot.dealer,
            move_count=len(spot.moves),
        )


class DecisionRecord(Struct, frozen=True, kw_only=True):
    """One decision. `action` and `amount` are None unless the observations determine them."""

    hole: tuple[Card, ...]
    board: tuple[Card, ...]
    pot: int
    to_call: int
    stack: int
    opponents: int
    equity: EquityRecord
    decision: Verdict
    reason: str
    action: Action | None
    amount: int | None
    screenshot: str | None = None
    advised_amount: int | None = None
    """The chips that the strategy's Raise would have added."""
    situation: Situation | None = None
    """None in the journals of release 0.1.0."""

    def __post_init__(self) -> None:
        if len(self.hole) != 2:
            raise CardError(f"a player holds 2 cards, not {len(self.hole)}")
        _validate_cards(self.hole, self.board)

    @property
    def street(self) -> Street:
        return Street.from_board(self.board)

    @property
    def rounded_equity_pct(self) -> float:
        """The equity to 2 decimal places, rounded exactly as the threshold strategy rounds it."""
        return round(100 * (self.equity.equity_pct / 100), 2)


class RunStart(Struct, frozen=True, kw_only=True, tag="run"):
    format: int = FORMAT
    version: str
    started: str
    source: RunSource
    seed: int
    strategy: str
    """The strategy's description. Its name is `settings["strategy"]`."""
    settings: dict[str, Any]
    game_version: str | None = None
    """PokerTH's version, from the window title."""

    @property
    def is_spectated(self) -> bool:
        """Whether a person chose the actions, so that the strategy's decisions are only advice."""
        return self.source in ("replay", "coach")


class HandRecord(Struct, frozen=True, kw_only=True, tag="hand"):
    number: int | None
    """The 1-based index among the played hands; None for any other status."""
    status: HandStatus
    game: int
    """The 1-based index of the game in the run."""
    before: int | None
    """The hero's stack before the blinds; None if unknown."""
    after: int | None
    """The hero's stack after the payout; None if unknown."""
    turns: tuple[DecisionRecord, ...] = ()
    history: Hand | None = None
    screenshot: str | None = None
    settled: bool = True
    """Whether both stacks are known. `JournalWriter` sets it; read `net_chips` instead."""
    inferred_result: HandResult | UnsetType | None = field(default=UNSET, name="result")
    """The result according to action inference, if that was used; None if undetermined."""
    screen_game_number: int | None = None
    screen_hand_number: int | None = None
    """The numbers that PokerTH displays as "Game" and "Hand"."""

    def __post_init__(self) -> None:
        if self.history:
            known_cards = [card for cards in self.history.cards.values() for card in cards]
            _validate_cards(known_cards, self.history.board)

    @property
    def net_chips(self) -> int | None:
        """The change in the hero's stack; None if unknown."""
        if self.before is None or self.after is None or not self.settled:
            return None
        return self.after - self.before

    @property
    def result(self) -> HandResult | None:
        """The `result` column of `hands.csv`; None if unknown."""
        if self.inferred_result is not UNSET:
            return self.inferred_result
        last = self.turns[-1] if self.turns else None
        contenders = self.history.contenders if self.history else ()
        if last and (last.action is Action.FOLD or (contenders and HERO not in contenders)):
            return "Fold"
        # An unchanged stack is consistent with both a fold and a checked-down showdown.
        is_ambiguous = last and not contenders and not last.action and self.after == last.stack
        if self.net_chips is None or is_ambiguous:
            return None
        return "W" if self.net_chips >= 0 else "L"


class GameOver(Struct, frozen=True, kw_only=True, tag="game"):
    game: int
    place: int | None
    """The finishing position, 1 for a win; None if the game was interrupted."""

    @property
    def outcome(self) -> str:
        return {1: "won", None: "interrupted"}.get(self.place, f"out in place {self.place}")


class RunEnd(Struct, frozen=True, kw_only=True, tag="end"):
    cause: str | None
    """The reason why the run stopped early; None if it did not."""


JournalEntry = RunStart | HandRecord | GameOver | RunEnd


class ChipTotal(NamedTuple):
    """The known part of a change in the hero's stack."""

    chips: int
    is_complete: bool

    def __str__(self) -> str:
        return f"{self.chips:+}{'' if self.is_complete else ' (incomplete)'}"


@dataclass(frozen=True)
class Run:
    start: RunStart
    hands: Iterable[HandRecord]
    games: list[GameOver]
    end: RunEnd | None
    """None if the process was killed."""

    def __str__(self) -> str:
        hand_count, total = sum(1 for _ in self.iter_played_hands()), compute_chip_total(self.hands)
        suffix = "" if total.is_complete else " (incomplete: some hands' chips are unknown)"
        return f"{hand_count} hand{'s' * (hand_count != 1)}, {total.chips:+} chips{suffix}"

    def iter_played_hands(self) -> Iterator[HandRecord]:
        return (hand for hand in self.hands if hand.status == "played")

    def iter_decisions(self) -> Iterator[tuple[HandRecord, DecisionRecord]]:
        return ((hand, record) for hand in self.iter_played_hands() for record in hand.turns)


def iter_running_totals(hands: Iterable[HandRecord]) -> Iterator[ChipTotal]:
    """Yield the known change in the hero's stack after each hand, summed over games.

    An unknown stack between two known ones of the same game leaves the total complete.
    """
    total = ChipTotal(0, True)
    for _, game_hands in groupby(hands, lambda hand: hand.game):
        chips, is_complete = total
        last_known_stack, is_bridging = None, False
        for index, hand in enumerate(game_hands):
            is_complete &= index > 0 or hand.before is not None
            for stack, is_counted in (hand.before, is_bridging), (hand.after, True):
                if stack is not None:
                    if is_counted and last_known_stack is not None:
                        chips += stack - last_known_stack
                    last_known_stack = stack
            is_bridging = hand.after is None
            yield (total := ChipTotal(chips, is_complete and not is_bridging))


def compute_chip_total(hands: Iterable[HandRecord]) -> ChipTotal:
    """Return the last of `iter_running_totals`."""
    return deque(chain([ChipTotal(0, True)], iter_running_totals(hands)), maxlen=1).pop()


def _validate_cards(hole_cards: Iterable[Card], board: tuple[Card, ...]) -> None:
    cards = [*hole_cards, *board]
    for card in cards:
        if card not in DECK:
            raise CardError(f"{card!r} is not a card")
    require_distinct(cards)
    Street.from_board(board)
