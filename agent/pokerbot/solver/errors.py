"""The solver's exception."""

from pokerbot.errors import PokerbotError


class SolverError(PokerbotError, ValueError):
    """An invalid game or line, or a game that exceeds a size limit."""
