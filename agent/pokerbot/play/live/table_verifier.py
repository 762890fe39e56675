"""Verification, from the screen, that a private game uses the requested settings."""

from collections.abc import Iterator, Mapping
from typing import Any

from pokerbot.errors import PokerbotError
from pokerbot.poker import BlindSchedule, PauseState, TableView


class TableMismatchError(PokerbotError):
    """The private game's table differs from the requested one."""


class TableVerifier:
    """Compares each view of a private game, in order, with `preferences` and `blinds`."""

    def __init__(self, preferences: Mapping[str, Any], blinds: BlindSchedule) -> None:
        self._preferences, self._blinds = preferences, blinds
        self._last_decision_numbers: tuple[int, int] | None = None

    def verify_view(self, view: TableView, has_opened_dialog: bool) -> None:
        """Raise `TableMismatchError` if `view` or the new-game dialog proves other settings."""
        if not (view.my_turn or view.finished):  # the chip total may be mid-update
            return
        differences = list(self._iter_differences(view))
        if has_opened_dialog:
            differences.append("the new-game dialog opened, although it is disabled")
        if differences:
            raise TableMismatchError(
                f"the private game did not use the requested settings: {'; '.join(differences)}."
                " Its launcher probably overrides HOME, as the Snap and the Flatpak do: install"
                " the distribution's package, or start the game yourself and use --attach"
            )
        if view.my_turn:
            self._last_decision_numbers = view.numbers

    def _iter_differences(self, view: TableView) -> Iterator[str]:
        player_count, seat_count = self._preferences["players"], len(view.seats)
        if seat_count > player_count or (view.hand == 1 and seat_count != player_count):
            yield f"{seat_count} players, expected {player_count}"
        if view.chips != self._blinds.total_chips:
            yield f"{view.chips} chips in total, expected {self._blinds.total_chips}"
        if view.my_turn and view.numbers != self._last_decision_numbers:
            big_blind = _get_posted_big_blind(view)
            expected_big_blind = 2 * self._blinds.get_small_blind(view.hand)
            if big_blind and big_blind != expected_big_blind:
                yield f"big blind {big_blind} in hand {view.hand}, expected {expected_big_blind}"
        # Only before the first decision is it certain that nobody has clicked Stop.
        if view.my_turn and view.pause and not self._last_decision_numbers:
            is_pause_armed = view.pause is PauseState.ARMED
            if is_pause_armed != self._preferences["pause_between_hands"]:
                yield f"the pause between hands is {'on' if is_pause_armed else 'off'}"


def _get_posted_big_blind(view: TableView) -> int | None:
    """Return the big blind at the hero's first decision of a hand, unless it was posted all-in.

    The big blind acts last in the first orbit, so its bet is still the blind.
    """
    bets = (
        seat.bet
        for seat in view.seats
        if seat.puck == "big_blind" and seat.stack and not seat.badge and not view.board
    )
    return next(bets, None)
