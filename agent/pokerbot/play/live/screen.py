"""Polling of the game's window until its reading satisfies a predicate."""

import time
from collections.abc import Callable
from functools import partial

from pokerbot.desktop.log import logger
from pokerbot.desktop.pokerth.client import Client
from pokerbot.errors import PokerbotError
from pokerbot.poker import Impossible, TableView
from pokerbot.tracking.observation import Observation
from pokerbot.vision import ImageArray, Reader, Unreadable, encode_png

RECOVERY_DELAY_SECONDS = 0.3
"""Delay before recovering from an unreadable table, or from an input that had no effect."""
POLL_INTERVAL_SECONDS = 0.05
_PING_TIMEOUT_SECONDS = 2
_UNREADABLE_TIMEOUT_SECONDS = 4
"""Exceeds the longest time for which a card is face down or flipping at the lowest speed."""

type ViewPredicate = Callable[[TableView], bool]


class TableTimeoutError(PokerbotError):
    """The table did not reach the expected state within the timeout."""


class Screen:
    """Captures and reads the table window of `client`. `timeout` is in seconds."""

    def __init__(self, client: Client, reader: Reader, timeout: float) -> None:
        self._client, self._reader, self.timeout = client, reader, timeout
        self.frame: ImageArray | None = None
        """The last captured frame, readable or not."""
        self._observation: Observation | None = None
        self._capture_time = float("-inf")
        self._read_error: str | None = None
        self._first_error_times: dict[str, float] = {}
        """The first time of each distinct error since the last successful reading."""
        self._was_ever_read = self._is_error_permanent = False
        self._game_and_total_chips = (0, 0)
        self.recover = self.raise_window
        """The callback to run after `RECOVERY_DELAY_SECONDS` without progress."""

    def raise_window(self) -> None:
        self._client.require_open_table()
        self._client.window.raise_window()

    def click_button(self, button: str, count: int = 1) -> bool:
        """Click `button` at its position in the last reading; return whether input was sent."""
        assert self.frame is not None
        model, (height, width) = self._reader.table_model, self.frame.shape[:2]
        x, y = model.to_image_coordinates(model.geometry.get_button_box(button)).center
        if is_sent := self._client.window.click(x, y, (width, height), count):
            logger.info("input: click %s at (%d, %d)%s", button, x, y, f" x{count}" * (count > 1))
        else:
            logger.warning("retry: the click on %s was withheld: the window is obstructed", button)
        return is_sent

    def wait_for_view(self, predicate: ViewPredicate, description: str) -> Observation:
        """Return the first observation that satisfies `predicate`, or raise on timeout."""
        if observation := self.poll_view(predicate, self.timeout):
            return observation
        raise self.build_timeout_error(description)

    def build_timeout_error(self, description: str) -> TableTimeoutError:
        """Diagnose a timeout. `description` is the expected event, as a noun phrase."""
        reason = self._read_error
        if not self._client.window.responds_to_ping(_PING_TIMEOUT_SECONDS):
            reason = "PokerTH does not respond"
        elif title := self._client.get_dialog_title():
            reason = f"PokerTH's window {title!r} blocks input: close it"
        return TableTimeoutError(
            f"timed out after {self.timeout:g} s waiting for {description}"
            + (f": {reason}" if reason else "")
        )

    def poll_view(self, predicate: ViewPredicate, timeout: float) -> Observation | None:
        """Return the first observation that satisfies `predicate`, or None after `timeout` s."""
        window, start_time = self._client.window, time.monotonic()
        progress_time, logged_error = start_time, None
        if start_time > self._capture_time + POLL_INTERVAL_SECONDS or window.wait_for_damage(0):
            self._update_observation(search=False)
        while not (self._observation and predicate(self._observation.view)):
            if time.monotonic() > start_time + timeout:
                return None
            window.wait_for_damage(POLL_INTERVAL_SECONDS)
            needs_recovery = (
                not self._observation and time.monotonic() > progress_time + RECOVERY_DELAY_SECONDS
            )
            if needs_recovery:
                if self._read_error != logged_error:
                    logger.info("retry: the table is unreadable: %s", self._read_error)
                    logged_error = self._read_error
                self.recover()
            was_unrecoverable = (
                needs_recovery
                and self._is_unrecoverable()
                and window.responds_to_ping(_PING_TIMEOUT_SECONDS)
            )
            self._update_observation(search=needs_recovery)
            if was_unrecoverable and self._is_unrecoverable():
                raise Unreadable(f"the table cannot be read: {self._read_error}")
            if needs_recovery or self._observation:
                progress_time = time.monotonic()
        return self._observation

    def reset(self) -> None:
        """Discard the state of the previous process, since game numbers restart from 1."""
        self._game_and_total_chips, self._observation = (0, 0), None

    def _is_unrecoverable(self) -> bool:
        """Return whether the errors stopped changing, and are permanent or precede any reading."""
        if not self._first_error_times or (self._was_ever_read and not self._is_error_permanent):
            return False
        deadline = max(self._first_error_times.values()) + _UNREADABLE_TIMEOUT_SECONDS
        return time.monotonic() > deadline and self._client.window.is_viewable

    def _update_observation(self, search: bool) -> None:
        self._capture_time, self._observation = time.monotonic(), None
        self.frame = self._client.window.capture_frame()
        try:
            view = self._read_frame(self.frame, search)
            self._observation = Observation(view, partial(encode_png, self.frame))
            self._read_error = None
        except Impossible as error:  # every region was read, so the state is transient
            self._read_error = str(error)
        except Unreadable as error:
            self._read_error, self._is_error_permanent = str(error), error.lasting
            self._first_error_times.setdefault(self._read_error, self._capture_time)
            return
        self._first_error_times.clear()
        self._was_ever_read = True

    def _read_frame(self, frame: ImageArray, search: bool) -> TableView:
        """Read `frame`, and check that the game's chip total is conserved."""
        view = self._reader.read(frame, search=search)
        game_number, total_chips = self._game_and_total_chips
        if view.game == game_number and view.chips != total_chips:
            raise Impossible(f"the chip total is {view.chips}, expected {total_chips}")
        if view.my_turn or view.finished:
            self._game_and_total_chips = view.game, view.chips
        return view
