"""Reduction of captured frames to distinct game states, with detection of gaps between hands."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from pokerbot.poker import HERO, TableView
from pokerbot.tracking.observation import Observation
from pokerbot.tracking.views import has_state_changed, infer_final_stacks, is_different_deal


class StateFilter:
    """Yields those of `frames`, which are in playing order, that show a new state.

    Frames that were captured during a repaint are skipped. Games are renumbered from 1, because
    PokerTH's numbers restart with its process. `on_message` receives each gap between hands.
    """

    def __init__(self, frames: Iterable[Observation], on_message: Callable[[str], None]) -> None:
        self._frames, self._on_message = frames, on_message
        self.skipped_frame_count = 0
        """The number of inconsistent frames so far. Duplicates are not counted."""
        self._total_chips: int | None = None
        """All chips in the current game, once a decision or a payout has shown them."""

    def __iter__(self) -> Iterator[Observation]:
        game_number, is_continuous = 1, True
        last_view = last_decision_view = None
        for frame in self._frames:
            view = frame.view
            is_continuous &= frame.is_continuous
            if last_decision_view and _is_same_decision(last_decision_view, view):
                is_continuous = True  # the hero has not acted since that view
                continue
            if last_view and not has_state_changed(last_view, view):
                continue
            if last_view and self._is_inconsistent(last_view, view):
                self.skipped_frame_count += 1
                is_continuous &= not view.my_turn
                continue
            if last_view:
                is_new_game = self._detect_new_game(last_view, view)
                if is_new_game:
                    game_number, self._total_chips = game_number + 1, None
                if missing := _describe_missing_hands(last_view, view, is_new_game):
                    self._on_message(f"No frame shows PokerTH's {missing}.")
            if _is_stable(view):
                self._total_chips = view.chips
            if view.my_turn or (last_view and last_view.numbers != view.numbers):
                last_decision_view = view if view.my_turn else None
            yield frame._replace(view=replace(view, game=game_number), is_continuous=is_continuous)
            last_view, is_continuous = view, True

    def _is_inconsistent(self, last_view: TableView, view: TableView) -> bool:
        if view.game > last_view.game:
            return False
        if _is_restart(last_view, view):
            return not (_is_stable(view) or view.hand == 1)
        if view.hand == last_view.hand:
            return view.progress < last_view.progress or self._total_chips not in (None, view.chips)
        return not _is_stable(view) and not self._can_follow(last_view, view)

    def _detect_new_game(self, last_view: TableView, view: TableView) -> bool:
        """Return whether `view` starts a game, and report a start that its number does not show."""
        if view.game > last_view.game:
            return True
        if _is_restart(last_view, view):
            self._on_message(
                f"PokerTH's hand {view.hand} follows its hand {last_view.hand}:"
                " the program was restarted, so a new game is counted."
            )
            return True
        if view.hand == last_view.hand or self._can_follow(last_view, view):
            return False
        old_stack = last_view.stacks.get(HERO, 0)
        new_stack = (view.starting_stacks or view.stacks).get(HERO, 0)
        self._on_message(
            f"The stacks of PokerTH's hands {last_view.hand} and {view.hand} are inconsistent"
            f" (yours: {old_stack:,}, then {new_stack:,}). They are counted as two games, without"
            " the difference."
        )
        return True

    def _can_follow(self, last_view: TableView, view: TableView) -> bool:
        """Return whether the chips in `view`, a later hand, are consistent with this game."""
        if self._total_chips not in (None, view.chips):
            return False
        final_stacks = infer_final_stacks(last_view, view)
        if not final_stacks:
            return view.stacks.keys() <= last_view.stacks.keys()
        if last_view.finished:
            return final_stacks == last_view.stacks
        folded_seats = (seat for seat in last_view.seats if not seat.has_cards)
        return all(final_stacks[seat.number] >= seat.stack for seat in folded_seats)


def _describe_missing_hands(last_view: TableView, view: TableView, is_new_game: bool) -> str | None:
    """Return the games or hands between two views as text, or None if there are none."""
    if view.game > last_view.game + 1:
        return _format_range("game", last_view.game + 1, view.game - 1)
    if view.game > last_view.game:
        return _format_range("hand", 1, view.hand - 1)
    is_hero_in_game = last_view.hero and (last_view.hero.stack or not last_view.finished)
    if is_hero_in_game and not is_new_game:
        return _format_range("hand", last_view.hand + 1, view.hand - 1)
    return None


def _format_range(noun: str, first: int, last: int) -> str | None:
    if first > last:
        return None
    return f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"


def _is_stable(view: TableView) -> bool:
    """Return whether `view` is a decision or a payout, which PokerTH draws after all else."""
    return view.my_turn or view.finished


def _is_restart(last_view: TableView, view: TableView) -> bool:
    return view.numbers < last_view.numbers or is_different_deal(last_view, view)


def _is_same_decision(decision_view: TableView, view: TableView) -> bool:
    """Return whether `view` repeats a decision. The pot or the board grows between any two."""
    return (
        view.my_turn
        and (decision_view.numbers, decision_view.progress) == (view.numbers, view.progress)
        and not is_different_deal(decision_view, view)
    )
