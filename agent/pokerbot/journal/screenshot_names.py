"""The file names of a run's screenshots."""

import re
from typing import NamedTuple, Self

_NAME_PATTERN = re.compile(
    r"hand_(\d{1,9})_(preflop|flop|turn|river|fold|result|before)(?:_(\d{1,9}))?\.\w+"
)


class ScreenshotName(NamedTuple):
    """The parts of a file name. `str()` formats it.

    >>> str(ScreenshotName(7, "flop", 2))
    'hand_07_flop_2.png'
    >>> ScreenshotName.parse("hand_07_result.jpg")
    ScreenshotName(hand_number=7, stage='result', ordinal=1)
    """

    hand_number: int
    stage: str
    """A street, "fold", "result", or "before" for a preceding hand that has no rows."""
    ordinal: int = 1
    """The 1-based index among the hand's screenshots of this stage."""

    @classmethod
    def parse(cls, filename: str) -> Self | None:
        """Return the parts of `filename`, with any extension, or None if it has another form."""
        match = _NAME_PATTERN.fullmatch(filename)
        return cls(int(match[1]), match[2], int(match[3] or 1)) if match else None

    def __str__(self) -> str:
        suffix = f"_{self.ordinal}" if self.ordinal > 1 else ""
        return f"hand_{self.hand_number:02}_{self.stage}{suffix}.png"
