"""The playing loop: observe, decide, act and record, across hands and games."""

import copy
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pokerbot.journal.schema import GameOver, HandRecord
from pokerbot.journal.screenshot_names import ScreenshotName
from pokerbot.play.events import DecisionMade, Event, HandFinished, ScreenshotEvent
from pokerbot.play.hand_in_progress import HandInProgress, PendingDecision
from pokerbot.play.live.action_log import log_decision, log_reading
from pokerbot.play.source import GameRestartedError, Source
from pokerbot.play.spots import avoid_crashing_fold, build_spot
from pokerbot.poker import HERO, Hand, TableView
from pokerbot.poker.pots import get_finishing_position
from pokerbot.strategy import Strategy, request_decision
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.hand_tracker import HandOutcome, HandPrior
from pokerbot.tracking.observation import Observation, ScreenshotMetadata
from pokerbot.tracking.views import get_start_cash


class _PreviousHand(NamedTuple):
    last_view: TableView
    final_stacks: Mapping[int, int]
    final_stack: int | None
    """The hero's, which a fold determines even if `final_stacks` is empty."""


@dataclass
class _GameState:
    number: int = 1
    is_from_start: bool = False
    """Whether the run covers this game from its first hand."""
    previous_hand: _PreviousHand | None = None
    histories: list[Hand] = field(default_factory=list)
    min_small_blind: int = 1


class PlayLoop:
    """Plays or follows the hands of `source`, and yields what happens as events."""

    def __init__(
        self, source: Source, strategy: Strategy, *, deals: int, seed: int, save_screenshots: bool
    ) -> None:
        self._source, self._strategy, self._deals = source, strategy, deals
        self._seed_generator, self._save_screenshots = random.Random(seed), save_screenshots
        self._game = _GameState()
        self._hand: HandInProgress | None = None
        self._closed_hand_numbers: tuple[int, int] | None = None
        self._played_hand_count = 0
        self._rowless_screenshot_count = 0
        """The screenshots of hands without rows since the last played hand."""

    def iter_events(self) -> Iterator[Event]:
        """Yield events lazily: no hand is dealt until the event after `HandFinished` is needed."""
        is_first_observation = True
        while True:
            try:
                if not (observation := self._source.observe_table()):
                    break
                if self._source.is_interactive and not is_first_observation:
                    observation = observation._replace(is_continuous=True)
                is_first_observation = False
                yield from self._process_observation(observation)
            except GameRestartedError:
                yield from self.abandon_hand()
                self._closed_hand_numbers = None
                yield self._end_game(None)
        yield from self._close_hand(None)

    def abandon_hand(self) -> Iterator[Event]:
        """Record the hand in progress, if there is one, as abandoned and without rows."""
        if hand := self._hand:
            hand.status = "abandoned"
            yield from self._record_hand(hand, None)

    def _process_observation(self, observation: Observation) -> Iterator[Event]:
        view = observation.view
        if self._hand and not (
            view.hero and view.numbers == self._hand.last_observation.view.numbers
        ):
            yield from self._close_hand(view)
        last_view = self._game.previous_hand and self._game.previous_hand.last_view
        if last_view and (view.game != last_view.game or view.hand < last_view.hand):
            yield self._end_game(None)
        if not view.hero:
            yield from self._record_elimination(observation)
            self._source.start_next_hand(view)
        elif self._hand or view.numbers != self._closed_hand_numbers:
            hand = self._hand = self._hand or self._open_hand(observation)
            yield from hand.add_observation(observation)
            if view.my_turn:
                yield from self._make_decision(hand, observation)
            elif hand.is_finished:
                yield from self._close_hand(None)
                self._source.start_next_hand(view)

    def _open_hand(self, observation: Observation) -> HandInProgress:
        view, previous = observation.view, self._game.previous_hand
        prior = HandPrior(
            small_blind=self._source.get_small_blind(view),
            min_small_blind=self._game.min_small_blind,
        )
        is_start_observed = view.hand == 1 and self._game.is_from_start
        if previous and view.hand == previous.last_view.hand + 1:
            stacks = {seat: chips for seat, chips in previous.final_stacks.items() if chips}
            prior = prior._replace(starting_stacks=stacks, hero_stack=previous.final_stack)
            is_start_observed = bool(stacks)
        hand = HandInProgress(
            self._played_hand_count + 1,
            observation,
            prior,
            is_interactive=self._source.is_interactive,
            save_screenshots=self._save_screenshots,
        )
        if self._source.is_interactive and view.total and not is_start_observed:
            hand.status = "joined"
        return hand

    def _make_decision(self, hand: HandInProgress, observation: Observation) -> Iterator[Event]:
        view, seed = observation.view, self._seed_generator.getrandbits(32)
        log_reading(view)
        spot, equity = build_spot(
            view, hand.tracker, self._game.histories, deals=self._deals, seed=seed
        )
        decision = avoid_crashing_fold(spot, request_decision(self._strategy, spot))
        log_decision(spot, decision)
        yield DecisionMade(spot, decision)
        action = self._source.execute_action(view, ExecutedAction(*decision.to_action(spot)))
        hand.add_decision(PendingDecision(observation, spot, equity, decision), action)

    def _close_hand(self, next_view: TableView | None) -> Iterator[Event]:
        """Record the hand in progress, if there is one. `next_view` can show its final stacks."""
        if not (hand := self._hand):
            return
        outcome, events = hand.finish(next_view)
        yield from events
        yield from self._record_hand(hand, outcome)
        view, history = hand.last_observation.view, outcome.history
        self._game.previous_hand = _PreviousHand(view, history.final_stacks, outcome.final_stack)
        self._game.histories.append(history)
        self._game.min_small_blind = hand.tracker.min_small_blind
        self._closed_hand_numbers = view.numbers
        if outcome.final_stack in (0, view.chips):
            # If the starting stacks are unknown, simultaneous eliminations rank below the hero.
            starting_stacks = {HERO: 0, **history.stacks}
            yield self._end_game(get_finishing_position(starting_stacks, history.final_stacks))
        yield HandFinished()

    def _record_hand(self, hand: HandInProgress, outcome: HandOutcome | None) -> Iterator[Event]:
        view, is_played = hand.last_observation.view, hand.status == "played"
        starting_stack = hand.tracker.starting_stack
        if is_played:
            self._rowless_screenshot_count = 0
            self._played_hand_count += 1
        else:
            if not self._game.previous_hand and hand.first_observation is not hand.last_observation:
                yield from self._create_rowless_screenshot(hand.first_observation, hand)
            yield from self._create_rowless_screenshot(hand.last_observation, hand)
        self._hand = None
        yield from self._record_skipped_hands(view, starting_stack)
        yield HandRecord(
            number=hand.number if is_played else None,
            status=hand.status,
            game=self._game.number,
            before=starting_stack,
            after=outcome.final_stack if outcome else None,
            turns=tuple(r if is_played else copy.replace(r, screenshot=None) for r in hand.records),
            history=outcome.history if outcome else None,
            screenshot=hand.result_filename if is_played else None,
            inferred_result=outcome.result if outcome else None,
            screen_game_number=view.game,
            screen_hand_number=view.hand,
        )

    def _record_skipped_hands(self, view: TableView, stack: int | None) -> Iterator[HandRecord]:
        """Record the change to `stack` from the last known one, in hands that had no view."""
        last_stack = None
        if self._game.previous_hand:
            last_stack = self._game.previous_hand.final_stack
        elif self._game.is_from_start and (view.hand == 1 or self._source.is_interactive):
            last_stack = get_start_cash(view)
        if last_stack != stack and (last_stack is not None or stack == 0):
            yield HandRecord(
                number=None, status="unseen", game=self._game.number, before=last_stack, after=stack
            )

    def _record_elimination(self, observation: Observation) -> Iterator[Event]:
        """End the game if the hero left it in a hand whose result was not observed."""
        if self._game.previous_hand:
            yield from self._create_rowless_screenshot(observation, None)
            yield from self._record_skipped_hands(observation.view, 0)
            yield self._end_game(len(observation.view.seats) + 1)

    def _end_game(self, finishing_position: int | None) -> GameOver:
        game_over = GameOver(game=self._game.number, place=finishing_position)
        # After an interruption, a recording can continue in the middle of any game.
        is_from_start = finishing_position is not None or self._source.is_interactive
        self._game = _GameState(self._game.number + 1, is_from_start)
        return game_over

    def _create_rowless_screenshot(
        self, observation: Observation, hand: HandInProgress | None
    ) -> Iterator[ScreenshotEvent]:
        if self._save_screenshots:
            self._rowless_screenshot_count += 1
            name = ScreenshotName(
                self._played_hand_count + 1, "before", self._rowless_screenshot_count
            )
            decision_count = 0 if hand and hand.status == "no decision" else None
            metadata = ScreenshotMetadata(decision_count=decision_count)
            yield ScreenshotEvent(
                str(name), observation._replace(metadata=metadata), has_rows=False
            )
