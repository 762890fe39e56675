"""The base classes of the package's exceptions and warnings."""


class PokerbotError(Exception):
    """An expected failure. The message states the cause in one line."""


class PokerbotWarning(UserWarning):
    """Valid input that probably does not mean what its author intended."""
