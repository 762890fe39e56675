"""A `Source` for a person's play. It sends no input."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pokerbot.journal.schema import HandRecord
from pokerbot.poker import TableView
from pokerbot.tracking.executed_action import UNKNOWN_ACTION, ExecutedAction
from pokerbot.tracking.hand_tracker import has_unobserved_decision
from pokerbot.tracking.observation import Observation

_MAX_LISTED_HAND_COUNT = 10


class Spectator:
    """Provides `states`, the output of a `StateFilter`, to the playing loop.

    In a stream, such as a video, a decision that is the last state of its game was never taken.
    """

    is_interactive = False

    def __init__(self, states: Iterable[Observation], *, is_stream: bool) -> None:
        self._states, self._is_stream = iter(states), is_stream
        self._current: Observation | None = None
        self._lookahead: Observation | None = None

    def observe_table(self) -> Observation | None:
        observation, self._lookahead = self._lookahead or next(self._states, None), None
        if observation and _follows_by_metadata(self._current, observation):
            observation = observation._replace(is_continuous=True)
        self._current = observation
        return observation

    def execute_action(self, view: TableView, action: ExecutedAction) -> ExecutedAction | None:
        assert self._current
        self._lookahead = next(self._states, None)
        if self._is_stream and not (self._lookahead and self._lookahead.view.game == view.game):
            return None
        return self._current.metadata.action or UNKNOWN_ACTION

    def start_next_hand(self, view: TableView) -> None:
        """Do nothing: the person starts it."""

    def get_small_blind(self, view: TableView) -> None:
        """Return None: the game's settings are unknown."""


def _follows_by_metadata(previous: Observation | None, observation: Observation) -> bool:
    """Return whether the screenshots' decision counts show that no decision lies between them."""
    decision_count = observation.metadata.decision_count
    if not previous or previous.view.numbers != observation.view.numbers:
        return decision_count == 0
    previous_count = previous.metadata.decision_count
    return previous_count is not None and decision_count == previous_count + previous.view.my_turn


def describe_gaps(hands: Iterable[HandRecord]) -> Iterator[str]:
    """Yield a message for each type of unknown value in `hands`, with the hands' numbers."""
    numbers_by_message: dict[str, list[int]] = defaultdict(list)
    unobserved_count = 0
    for hand in hands:
        if not hand.number:
            unobserved_count += hand.status in ("unseen", "joined") and hand.history is not None
            continue
        conditions = {
            "An action or its amount is undetermined and left empty": any(
                None in (record.action, record.amount) for record in hand.turns
            ),
            "The result or the net chips are undetermined and left empty": (
                None in (hand.result, hand.net_chips)
            ),
            "A decision was not captured and has no row": (
                hand.history and has_unobserved_decision(hand.history, len(hand.turns))
            ),
        }
        for message in filter(conditions.get, conditions):
            numbers_by_message[message].append(hand.number)
    if unobserved_count:
        subject = "1 hand has" if unobserved_count == 1 else f"{unobserved_count:,} hands have"
        yield f"{subject} no captured decision, and therefore no rows."
    for message, numbers in numbers_by_message.items():
        listed_numbers = ", ".join(map(str, numbers[:_MAX_LISTED_HAND_COUNT]))
        unlisted_count = len(numbers) - _MAX_LISTED_HAND_COUNT
        suffix = f" and {unlisted_count:,} more" if unlisted_count > 0 else ""
        yield f"{message}: hand{'s' * (len(numbers) > 1)} {listed_numbers}{suffix}."
