"""Exceptions of the desktop layer."""

from pokerbot.errors import PokerbotError


class DesktopError(PokerbotError):
    """A display, program or window is missing or has failed."""


class WindowClosedError(DesktopError):
    """The game's window was closed, or its process exited."""


class UserAbortError(PokerbotError):
    """The user triggered the fail-safe that stops a run."""
