"""Lines: the actions and dealt cards that lead to a node."""

import re
from collections.abc import Iterable, Sequence

from pokerbot.solver.errors import SolverError
from pokerbot.solver.tree import Action, ActionKind

type LineItem = Action | int | str
"""An action, the chips that it adds, its text (`check`, `bet 50`), or a dealt card."""
type Line = str | Iterable[LineItem]

_TOKEN_PATTERN = re.compile(
    r"(?:bet|raise|call)\s+[-\d][\d.%]*(?![^\s,;/])|all\s+in|[^\s,;/]+", re.IGNORECASE
)


def split_line(line: Line) -> list[LineItem]:
    """Split text into items.

    >>> split_line("check, bet 50 call 7h all-in")
    ['check', 'bet 50', 'call', '7h', 'all-in']
    """
    return _TOKEN_PATTERN.findall(line) if isinstance(line, str) else list(line)


def find_action(item: LineItem, actions: Sequence[Action], stack: int) -> int:
    """Return the index of the only action that matches `item`. The acting player has `stack`."""
    text = re.sub(r"(?<=[a-z])(?:\s+|[:=-])", "", str(item).lower())
    matches = []
    for index, (kind, amount) in enumerate(actions):
        spellings = [kind.value, f"{kind}{amount}"]
        if kind is not ActionKind.FOLD:
            spellings.append(str(amount))
        if amount == stack:
            spellings.append("allin")
        if text in spellings:
            matches.append(index)
    if len(matches) != 1:
        choices = ", ".join(map(str, actions))
        problem = "is ambiguous" if matches else "is not available"
        raise SolverError(f"action {str(item)!r} in the line {problem}: choose from {choices}")
    return matches[0]
