"""Replay each run's hands.phhs in PokerKit, and compare the final stacks with its journal.

    python scripts/validation/check_histories.py DIRECTORY...

Exits with status 1 if PokerKit rejects a history, or ends a complete one with other stacks.
"""

import argparse
import tomllib
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pokerkit import (
    CheckingOrCalling,
    Folding,
    HandHistory,
    HoleCardsShowingOrMucking,
    Operation,
    State,
)

from pokerbot.journal.reader import read_run
from pokerbot.poker import Hand

COMPLETE = "complete, with the observed stacks"


def check_history(history: HandHistory, hand: Hand) -> str:
    """Return the outcome of replaying `history`. An action that PokerKit inserts is a failure."""
    truncation_reason = history.user_defined_fields.get("_ended_early")
    remaining_action_count, operation_count = len(history.actions), 0
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "There is no reason for this player to fold")
            for state, action in history.state_actions:
                remaining_action_count -= action is not None
                operations = state.operations[operation_count:]
                operation_count = len(state.operations)
                is_expected = action or (truncation_reason and not remaining_action_count)
                if not is_expected and any(_is_player_decision(state, op) for op in operations):
                    return "FAILED: PokerKit inserted an action"
    except ValueError as error:
        return f"FAILED: rejected: {error}"
    if truncation_reason:
        return f"ended early: {truncation_reason}"
    if state.status:
        return "FAILED: the history is incomplete but lacks _ended_early"
    observed_stacks = [hand.final_stacks[seat - 1] for seat in history.seats]
    if state.stacks == observed_stacks == history.finishing_stacks:
        return COMPLETE
    return "FAILED: the final stacks differ"


def _is_player_decision(state: State, operation: Operation) -> bool:
    """Return whether `operation` is a choice. A blind's check against all-in players is not."""
    if isinstance(operation, CheckingOrCalling):
        return sum(bool(state.stacks[i]) for i in state.player_indices if state.statuses[i]) > 1
    return isinstance(operation, Folding | HoleCardsShowingOrMucking)


def check_run(directory: Path) -> Iterator[str]:
    """Yield an outcome for each hand in the journal in `directory`."""
    text = (directory / "hands.phhs").read_text("utf-8")
    histories = dict(zip(tomllib.loads(text), HandHistory.loads_all(text), strict=True))
    for table_number, record in enumerate(read_run(directory).hands, 1):
        if history := histories.get(str(table_number)):
            yield check_history(history, record.history)
        else:
            yield f"left out: {record.status}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directories", nargs="+", type=Path)
    directories = parser.parse_args().directories
    counts = Counter(outcome for directory in directories for outcome in check_run(directory))
    print(f"{counts.total():7,} hands")
    for outcome, count in counts.most_common():
        print(f"{count:7,} {count / counts.total():6.1%}  {outcome}")
    return any(outcome.startswith("FAILED") for outcome in counts)


if __name__ == "__main__":
    raise SystemExit(main())
