"""Exceptions of image recognition and calibration."""

from pokerbot.errors import PokerbotError
from pokerbot.poker import TableView


class Unreadable(PokerbotError):
    """An image, or a region of it, matches no template within tolerance."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting
        """Whether the failure is permanent for a static table, so that a retry cannot succeed."""


class NotAnImageError(Unreadable):
    """A file is in no supported image format."""


class TableNotFoundError(Unreadable):
    """An image contains no table of a known style."""


class MultipleTablesError(Unreadable):
    """An image contains more than one table."""


class TableCroppedError(Unreadable):
    """A seat lies partly outside the image."""


class TableTooSmallError(Unreadable):
    """A table was located at a scale below the minimum."""

    def __init__(self, scale: float, min_scale: float) -> None:
        super().__init__(
            f"the table is too small to read: it is at {scale:.0%} of its native size, and the"
            f" minimum is {min_scale:.0%}; capture it at a higher resolution",
            lasting=True,
        )
        self.scale, self.min_scale = scale, min_scale


class UnknownTemplateError(Unreadable):
    """A card or a label matches no template: it is occluded, or its deck or font is unknown."""


class UnknownCardError(UnknownTemplateError):
    """A card slot matches no card of a known deck."""

    def __init__(self, subject: str = "the card") -> None:
        super().__init__(
            f"{subject} is occluded or matches no known deck; for a custom deck, run"
            " `pokerbot calibrate` on its directory or zip",
            lasting=True,
        )


class HoleCardOccludedError(UnknownCardError):
    """Every region was read except one of the hero's hole cards."""

    def __init__(self, view: TableView) -> None:
        super().__init__("one of seat 0's cards")
        self.view = view
        """The reading with the other hole card only. It has not been validated."""


class AmbiguousCardError(Unreadable):
    """The visible part of a card matches several cards."""

    def __init__(self, *names: str) -> None:
        super().__init__(f"the card is ambiguous between {' and '.join(names)}")
        self.names = names


class UnknownFontError(UnknownTemplateError):
    """A label does not match exactly one glyph sequence of a known font."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}; if the game draws an unknown font, run `pokerbot calibrate` on screenshots",
            lasting=True,
        )


class CalibrationError(PokerbotError):
    """The input of `calibrate` is invalid, exceeds a limit, or cannot be read reliably."""
