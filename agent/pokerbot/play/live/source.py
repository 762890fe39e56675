"""The running game as a `Source`. Each action is sent exactly once, at a local table only."""

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import partial

from pokerbot.desktop.errors import WindowClosedError
from pokerbot.desktop.log import logger
from pokerbot.desktop.pokerth.client import Client
from pokerbot.desktop.pokerth.titles import is_local_table
from pokerbot.errors import PokerbotError
from pokerbot.play.live.action_log import log_reading
from pokerbot.play.live.screen import (
    POLL_INTERVAL_SECONDS,
    RECOVERY_DELAY_SECONDS,
    Screen,
    TableTimeoutError,
    ViewPredicate,
)
from pokerbot.play.live.table_verifier import TableVerifier
from pokerbot.play.source import GameRestartedError
from pokerbot.poker import Action, BlindSchedule, PauseState, TableView
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.observation import Observation
from pokerbot.tracking.views import get_hero, has_state_changed

_LOCAL_INDICATOR_TIMEOUT_SECONDS = 1.5
_MAX_ATTEMPT_COUNT = 12
_MAX_RESTART_COUNT = 3
_CLEAR_FIELD_KEYS = ["BackSpace"] * 8 + ["Delete"] * 8
_BUTTON_BY_ACTION = frozendict({Action.FOLD: "fold", Action.CHECK: "call", Action.CALL: "call"})

type _InputSender = Callable[[TableView, int], bool]
"""Takes the current view and the count of earlier attempts; returns whether it sent input."""


class NetworkGameError(PokerbotError):
    """The table is, or may be, a network game."""


class LiveSource:
    """Observes and controls a table. `blinds` is None if the schedule is unknown."""

    is_interactive = True

    def __init__(self, client: Client, screen: Screen, blinds: BlindSchedule | None) -> None:
        self._client, self._screen, self._blinds = client, screen, blinds
        self._last_view: TableView | None = None
        self._pending_observation: Observation | None = None
        self._needs_manual_pause = False
        self._restart_count = 0
        self._verifier = (
            TableVerifier(client.preferences, blinds) if client.preferences and blinds else None
        )

    def get_small_blind(self, view: TableView) -> int | None:
        return self._blinds.get_small_blind(view.hand) if self._blinds else None

    def observe_table(self) -> Observation:
        with self._restart_on_exit():
            observation, self._pending_observation = self._pending_observation, None
            if not self._last_view:
                self._require_local_title()
                observation = self._observe_local_table()
            elif not observation or observation.view == self._last_view:
                observation = self._screen.wait_for_view(
                    lambda view: view != self._last_view, "the next table state"
                )
            if self._verifier:
                self._verifier.verify_view(
                    observation.view, self._client.has_opened_new_game_dialog
                )
            self._last_view = observation.view
            return observation

    def execute_action(
        self, decision_view: TableView, action: ExecutedAction
    ) -> ExecutedAction | None:
        with self._restart_on_exit():
            self._arm_pause(decision_view)
            self._set_amount(decision_view, action)
            return action if self._click_action_button(decision_view, action) else None

    def start_next_hand(self, view: TableView) -> None:
        is_game_over = view.finished and sum(seat.stack > 0 for seat in view.seats) == 1

        def is_next_hand(current_view: TableView) -> bool:
            return (current_view.game, current_view.hand) != (view.game, view.hand)

        def click_start(current_view: TableView, attempt: int) -> bool:
            # Start becomes Stop at once, so a second click arms the pause of the new hand.
            count = 2 if self._needs_manual_pause and not is_game_over and not attempt else 1
            return current_view.pause is PauseState.ENABLED and self._screen.click_button(
                "pause", count
            )

        def accept_dialog() -> None:
            if not self._client.accept_new_game_dialog():
                self._screen.raise_window()

        log_reading(view)
        with self._restart_on_exit():
            self._restart_count = 0
            if is_game_over or (view.hero and view.hero.stack):
                self._screen.recover = accept_dialog if is_game_over else self._screen.raise_window
                try:
                    self._send_until(
                        click_start, is_next_hand, "a new game" if is_game_over else "the next hand"
                    )
                finally:
                    self._screen.recover = self._screen.raise_window
            else:
                self._observe_local_table()
                self._client.start_new_game()
                self._pending_observation = self._screen.wait_for_view(
                    lambda current_view: current_view.game != view.game, "a new game"
                )

    def _arm_pause(self, decision_view: TableView) -> None:
        """Click Stop if needed, so that the hand's result stays on screen until it is read."""
        if decision_view.pause is not PauseState.ARMED:
            self._needs_manual_pause = True
            self._send_until(
                lambda view, attempt: self._screen.click_button("pause"),
                lambda view: (
                    view.pause is PauseState.ARMED or has_state_changed(decision_view, view)
                ),
                "the Stop button to be armed",
            )

    def _set_amount(self, decision_view: TableView, action: ExecutedAction) -> None:
        if not _is_amount_set(decision_view, action):
            self._send_until(
                lambda view, attempt: self._type_amount(action, attempt),
                lambda view: has_state_changed(decision_view, view) or _is_amount_set(view, action),
                f"the bet button to display ${action.chips}",
            )

    def _type_amount(self, action: ExecutedAction, attempt: int) -> bool:
        digits = list(str(action.chips))
        if not attempt and not self._needs_manual_pause:  # the field starts focused and selected
            return self._client.window.send_keys(digits)
        return self._screen.click_button("field") and self._client.window.send_keys(
            _CLEAR_FIELD_KEYS + digits
        )

    def _click_action_button(self, decision_view: TableView, action: ExecutedAction) -> bool:
        """Click until the state changes. Return False if it changed before any click of ours."""

        def click_button(view: TableView, attempt: int) -> bool:
            self._set_amount(view, action)  # the user may have edited the field
            return _is_amount_set(view, action) and self._screen.click_button(
                _get_button_name(decision_view, action)
            )

        return self._send_until(
            click_button,
            partial(has_state_changed, decision_view),
            f"the {action.action} to take effect",
        )

    def _send_until(
        self, send_input: _InputSender, is_done: ViewPredicate, description: str
    ) -> bool:
        """Send input until `is_done` holds, and return whether any was sent.

        Input is resent only after the game answers pings that were sent after it. The game has
        then processed the input and repainted, so a suspended game never gets a duplicate.
        """
        deadline, attempt_count = time.monotonic() + self._screen.timeout, 0
        recovery_time = time.monotonic()
        while not is_done((observation := self._observe_local_table(is_done)).view):
            if attempt_count == _MAX_ATTEMPT_COUNT:
                raise TableTimeoutError(
                    f"input had no effect in {attempt_count} attempts, waiting for {description}"
                )
            if time.monotonic() > deadline:
                raise self._screen.build_timeout_error(description)
            is_blocked = attempt_count and self._client.get_dialog_title()
            if not is_blocked and send_input(observation.view, attempt_count):
                attempt_count += 1
                if result := self._screen.poll_view(is_done, RECOVERY_DELAY_SECONDS):
                    observation = result
                    break
                if not self._client.window.responds_to_ping(deadline - time.monotonic()):
                    raise self._screen.build_timeout_error(description)
                logger.warning("retry: waiting for %s after attempt %d", description, attempt_count)
            if time.monotonic() > recovery_time + RECOVERY_DELAY_SECONDS:
                self._screen.recover()
                recovery_time = time.monotonic()
            self._client.window.wait_for_damage(POLL_INTERVAL_SECONDS)
        self._pending_observation = observation
        return attempt_count > 0

    def _observe_local_table(self, is_exempt: ViewPredicate = lambda view: False) -> Observation:
        """Return a current observation that has every indicator of a local game.

        A view that satisfies `is_exempt` needs no indicators, since no input will follow it.
        """
        observation = self._screen.wait_for_view(lambda view: True, "a readable table")
        if observation.view.not_local and not is_exempt(observation.view):
            self._screen.raise_window()
            local_observation = self._screen.poll_view(
                lambda view: not view.not_local, _LOCAL_INDICATOR_TIMEOUT_SECONDS
            )
            if not local_observation:
                raise NetworkGameError(
                    f"pokerbot plays local games only, and {observation.view.not_local}"
                )
            observation = local_observation
        self._require_local_title()
        return observation

    def _require_local_title(self) -> None:
        if not is_local_table(title := self._client.window.title):
            raise NetworkGameError(
                f"pokerbot plays local games only, and the window title is {title!r}"
            )

    @contextlib.contextmanager
    def _restart_on_exit(self) -> Iterator[None]:
        """Restart a private game whose window has closed, and raise `GameRestartedError`."""
        try:
            yield
        except WindowClosedError as error:
            logger.warning("fault: %s", error)
            self._restart_count += 1
            if self._restart_count > _MAX_RESTART_COUNT or not self._client.restart():
                raise
            self._screen.reset()
            self._last_view = self._pending_observation = None
            raise GameRestartedError from error


def _get_button_name(decision_view: TableView, action: ExecutedAction) -> str:
    assert decision_view.offer and action.action
    is_all_in = decision_view.offer.all_in and action.chips == get_hero(decision_view).stack
    return _BUTTON_BY_ACTION.get(action.action, "all_in" if is_all_in else "bet")


def _is_amount_set(view: TableView, action: ExecutedAction) -> bool:
    assert view.offer
    return _get_button_name(view, action) != "bet" or view.offer.raise_amount == action.chips
