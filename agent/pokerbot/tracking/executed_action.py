"""An action of the hero, as far as it is known."""

from typing import NamedTuple

from pokerbot.poker import Action


class ExecutedAction(NamedTuple):
    """An action and the chips that it added. Either is None if it is unknown."""

    action: Action | None
    chips: int | None


FOLD_ACTION = ExecutedAction(Action.FOLD, 0)
UNKNOWN_ACTION = ExecutedAction(None, None)
