"""The rows and screenshots of the hand that the playing loop is following."""

from collections.abc import Iterator
from typing import NamedTuple

from pokerbot.journal.records import build_decision_record
from pokerbot.journal.schema import DecisionRecord, HandStatus
from pokerbot.journal.screenshot_names import ScreenshotName
from pokerbot.play.events import ActionConfirmed, Event, ResultObserved, ScreenshotEvent
from pokerbot.poker import Decision, Spot, TableView
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.hand_tracker import HandOutcome, HandPrior, HandTracker
from pokerbot.tracking.observation import Observation, ScreenshotMetadata
from pokerbot.tracking.views import get_hero, shows_hero_fold
lazy from pokerbot.equity import Estimate


class PendingDecision(NamedTuple):
    """A decision whose action the table has not confirmed yet."""

    observation: Observation
    spot: Spot
    equity: Estimate
    decision: Decision


class HandInProgress:
    """Turns one hand's observations into rows. The hand gets `number` if it ends with any.

    See `Source.is_interactive` for `is_interactive`.
    """

    def __init__(
        self,
        number: int,
        first_observation: Observation,
        prior: HandPrior,
        *,
        is_interactive: bool,
        save_screenshots: bool,
    ) -> None:
        self.number = number
        self.first_observation = self.last_observation = first_observation
        self.tracker = HandTracker(prior, trusts_claims=is_interactive)
        self.status: HandStatus = "played"
        self.records: list[DecisionRecord] = []
        self.result_filename: str | None = None
        self._is_interactive, self._save_screenshots = is_interactive, save_screenshots
        self._pending: PendingDecision | None = None
        self._is_pending_reported = self._is_fold_hidden = False
        self._fold_observation: Observation | None = None

    @property
    def is_finished(self) -> bool:
        """Whether the pot is paid and the hero's cards, which fade slowly, can show no more."""
        view = self.last_observation.view
        is_fade_pending = not (self._fold_observation or get_hero(view).dimmed)
        return view.finished and not (self._is_fold_hidden and is_fade_pending)

    def add_observation(self, observation: Observation) -> Iterator[Event]:
        self.last_observation, view = observation, observation.view
        self.tracker.add_view(view, is_continuous=observation.is_continuous)
        if view.my_turn:
            self._fold_observation = None
            yield from self._record_pending_decision()
        elif view.finished:
            self._is_fold_hidden = self.tracker.is_fold_hidden()
        else:
            if not self._fold_observation and shows_hero_fold(view):
                self._fold_observation = observation
            if self._pending and not self._is_pending_reported:
                action = self.tracker.infer_pending_action()
                if None not in action:
                    yield from self._report_action(self._pending, action, None)

    def add_decision(self, pending: PendingDecision, action: ExecutedAction | None) -> None:
        """Add the last observed decision, with the result of `Source.execute_action`."""
        if action is not None:
            self.tracker.claim_action(action)
            self._pending, self._is_pending_reported = pending, False
        elif self._is_interactive:
            self.status = "abandoned"

    def finish(self, next_view: TableView | None) -> tuple[HandOutcome, list[Event]]:
        """Set the final `status`. Return the outcome and the hand's remaining events."""
        outcome = self.tracker.finish(next_view)
        has_result = self.last_observation.view.finished
        has_decisions = bool(self.records or self._pending)
        if self._is_interactive and has_decisions and not has_result:
            self.status = "abandoned"
        events = list(self._record_pending_decision())
        if self.status == "played" and not has_decisions:
            self.status = self._get_status_without_rows(outcome)
        if self.status == "played" and has_result:
            events += self._create_result_events()
        return outcome, events

    def _get_status_without_rows(self, outcome: HandOutcome) -> HandStatus:
        if not outcome.history.final_stacks:
            return "abandoned"
        if not outcome.history.stacks:
            return "joined"
        has_result = self.last_observation.view.finished
        return "no decision" if has_result and outcome.is_without_decision else "unseen"

    def _record_pending_decision(self) -> Iterator[Event]:
        pending, self._pending = self._pending, None
        if self._is_interactive and self.tracker.is_claim_refuted:
            self.status = "abandoned"
        if not pending or self.status == "abandoned":
            return
        action, street, filename = self.tracker.last_action, pending.spot.street, None
        if self._save_screenshots and self.status == "played":
            ordinal = 1 + sum(record.street is street for record in self.records)
            event = self._create_screenshot(street, pending.observation, ordinal, action)
            filename = event.filename
            yield event
        self.records.append(_build_record(pending, action, filename))
        yield from self._report_action(pending, action, filename)

    def _report_action(
        self, pending: PendingDecision, action: ExecutedAction, filename: str | None
    ) -> Iterator[ActionConfirmed]:
        if self.status == "played" and not self._is_pending_reported:
            self._is_pending_reported = True
            record = _build_record(pending, action, filename)
            yield ActionConfirmed(self.number, record, pending.spot, pending.decision)

    def _create_result_events(self) -> Iterator[Event]:
        if self._save_screenshots:
            if self._is_fold_hidden and self._fold_observation:
                yield self._create_screenshot("fold", self._fold_observation)
            event = self._create_screenshot("result", self.last_observation)
            self.result_filename = event.filename
            yield event
        yield ResultObserved(self.last_observation.png)

    def _create_screenshot(
        self,
        stage: str,
        observation: Observation,
        ordinal: int = 1,
        action: ExecutedAction | None = None,
    ) -> ScreenshotEvent:
        metadata = ScreenshotMetadata(
            action=action if action and None not in action else None,
            decision_count=len(self.records) if self.tracker.is_continuous else None,
        )
        filename = str(ScreenshotName(self.number, stage, ordinal))
        return ScreenshotEvent(filename, observation._replace(metadata=metadata))


def _build_record(
    pending: PendingDecision, action: ExecutedAction, filename: str | None
) -> DecisionRecord:
    return build_decision_record(pending.spot, pending.equity, pending.decision, *action, filename)
