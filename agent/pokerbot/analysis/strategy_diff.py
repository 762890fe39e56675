"""Comparison of a strategy's decisions with those in a journal."""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from pokerbot.journal.schema import DecisionRecord, Run
from pokerbot.journal.spots import iter_spots
from pokerbot.poker import Action, Decision, Spot
from pokerbot.strategy import Strategy, request_decision
from pokerbot.util.escaping import escape_csv_cell, escape_terminal
from pokerbot.util.progress import ProgressCallback, ignore_progress

_MAX_PRINTED_COUNT = 20


class Difference(NamedTuple):
    """A row of `differences-*.csv`."""

    hand_num: int
    street: str
    hole_cards: str
    community_cards: str
    pot_size: int
    to_call: int
    stack: int
    old_move: str
    old_reason: str
    new_move: str
    new_reason: str
    first_in_hand: bool
    """If False, the new strategy diverged earlier in the hand, and would not reach this spot."""

    def __str__(self) -> str:
        board = f" on {self.community_cards}" if self.community_cards else ""
        suffix = "" if self.first_in_hand else " (after an earlier difference)"
        lines = [
            f"Hand {self.hand_num}, {self.street}: {self.hole_cards}{board}, pot {self.pot_size},"
            f" {self.to_call} to call{suffix}",
            f"  was {self.old_move}: {self.old_reason}",
            f"  now {self.new_move}: {self.new_reason}",
        ]
        return "\n".join(map(escape_terminal, lines))


@dataclass
class StrategyDiff:
    """The decisions in which two strategies differ. Chip results are not comparable."""

    old_name: str
    new_name: str
    hand_count: int = 0
    compared_count: int = 0
    unknown_count: int = 0
    """The number of decisions whose spot the journal does not contain."""
    changes: Counter[str] = field(default_factory=Counter)
    differences: list[Difference] = field(default_factory=list)

    def __str__(self) -> str:
        count = len(self.differences)
        lines = [f"{difference}\n" for difference in self.differences[:_MAX_PRINTED_COUNT]]
        if count > _MAX_PRINTED_COUNT:
            lines.append(f"… and {count - _MAX_PRINTED_COUNT:,} more.\n")
        changes = ", ".join(f"{name} {total:,}" for name, total in self.changes.most_common())
        lines.append(
            f"In {self.hand_count:,} hand{'s' * (self.hand_count != 1)}, {self.new_name} differs"
            f" from the journal's {self.old_name} in {count:,} of {self.compared_count:,} decisions"
            f"{f': {changes}' if changes else ''}."
        )
        if self.unknown_count:
            lines.append(f"{self.unknown_count:,} more follow a gap in their hand's history.")
        if count:
            lines.append("No chips are counted, since different moves change the rest of the hand.")
        return "\n".join(lines)

    def encode_csv(self) -> bytes:
        stream = io.StringIO()
        rows = (map(escape_csv_cell, difference) for difference in self.differences)
        csv.writer(stream).writerows([Difference._fields, *rows])
        return stream.getvalue().encode()


def compare_strategy(
    run: Run, strategy: Strategy, name: str, on_progress: ProgressCallback = ignore_progress
) -> StrategyDiff:
    """Request a decision from `strategy` at every spot of `run`, and collect the differences."""
    diff = StrategyDiff(old_name=run.start.settings["strategy"], new_name=name)
    is_played_by_strategy = not run.start.is_spectated
    for hand, record, spot in iter_spots(run):
        diff.hand_count += record is hand.turns[0]
        on_progress(diff.hand_count, None)
        if not spot:
            diff.unknown_count += 1
            continue
        diff.compared_count += 1
        old = _get_recorded_decision(record, is_played_by_strategy)
        new = request_decision(strategy, spot)
        old_move, new_move = _get_move_name(spot, old), _get_move_name(spot, new)
        if old_move == new_move and (old_move != "raise" or old.amount in (None, new.amount)):
            continue
        diff.changes["another size" if old_move == new_move else f"{old_move} to {new_move}"] += 1
        diff.differences.append(
            Difference(
                *(hand.number or 0, spot.street.value, " ".join(spot.hole), " ".join(spot.board)),
                *(spot.pot, spot.to_call, spot.stack),
                *(_format_move(old_move, old), old.reason, _format_move(new_move, new), new.reason),
                first_in_hand=not diff.differences or diff.differences[-1].hand_num != hand.number,
            )
        )
    return diff


def _get_recorded_decision(record: DecisionRecord, is_played_by_strategy: bool) -> Decision:
    """Return the stored decision. Release 0.1.0 stored a raise's size only as the amount played."""
    is_own_raise = is_played_by_strategy and record.action in (Action.BET, Action.RAISE)
    amount = record.advised_amount or (record.amount if is_own_raise else None)
    return Decision(record.decision, record.reason, amount)


def _get_move_name(spot: Spot, decision: Decision) -> str:
    action, _ = decision.to_action(spot)
    return Action.RAISE if action is Action.BET else action


def _format_move(move: str, decision: Decision) -> str:
    return f"{move} {decision.amount}" if move == "raise" and decision.amount else str(move)
