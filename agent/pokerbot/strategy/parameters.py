"""Parsing and formatting of strategy names of the form `name(keyword=literal, ...)`."""

import ast
import functools
import re
from collections.abc import Mapping, Sequence

from pokerbot.strategy.base import Strategy, StrategyError

_MAX_NAME_LENGTH = 10_000
_MAX_ARGUMENT_LENGTH = 60
_FILE_PREFIX = re.compile(r"[^=]*?\.py:")
_MEMORY_ADDRESS = re.compile(r" at 0x[0-9a-f]+")


def parse_strategy_name(text: str) -> tuple[str, dict[str, object]]:
    """Split `text` into a base name and literal keyword arguments. No code is evaluated.

    >>> parse_strategy_name("mine:play(bet_at=0.7, sizes=[1, 2])")
    ('mine:play', {'bet_at': 0.7, 'sizes': [1, 2]})
    """
    if len(text) > _MAX_NAME_LENGTH:
        raise StrategyError(f"a strategy name exceeds {_MAX_NAME_LENGTH:,} characters")
    file_prefix = _FILE_PREFIX.match(text)  # a path may contain parentheses
    index = text.find("(", file_prefix.end() if file_prefix else 0)
    if index < 0:
        return text.strip(), {}
    try:
        return text[:index].strip(), _parse_keywords(text[index:].strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
        raise StrategyError(
            f"invalid parameters in the strategy {text}: expected distinct keyword=literal pairs,"
            """ as in 'mine:play(bet_at=0.7, style="tight")'"""
        ) from error


def format_strategy_name(
    base_name: str, keywords: Mapping[str, object], arguments: Sequence[object] = ()
) -> str:
    """Return the canonical spelling of a name with parameters."""
    items = [*map(repr, arguments), *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"{base_name}({', '.join(items)})" if items else base_name


def get_function_name(strategy: Strategy) -> str:
    """Return the display name of a callable, with the arguments of a `functools.partial`.

    >>> get_function_name(functools.partial(round, ndigits=2))
    'round(ndigits=2)'
    """
    if not isinstance(strategy, functools.partial):
        return getattr(strategy, "__name__", type(strategy).__name__)
    return format_strategy_name(
        get_function_name(strategy.func),
        {key: _AbbreviatedValue(value) for key, value in strategy.keywords.items()},
        [_AbbreviatedValue(value) for value in strategy.args],
    )


class _AbbreviatedValue:
    """A wrapper whose `repr` is one short line that is equal in every process."""

    def __init__(self, value: object) -> None:
        self._text = " ".join(_MEMORY_ADDRESS.sub("", repr(value)).split())

    def __repr__(self) -> str:
        return self._text[:_MAX_ARGUMENT_LENGTH] + "…" * (len(self._text) > _MAX_ARGUMENT_LENGTH)


def _parse_keywords(argument_list: str) -> dict[str, object]:
    match ast.parse(f"strategy{argument_list}", mode="eval").body:
        case ast.Call(func=ast.Name(), args=[], keywords=keywords):
            values = {item.arg: ast.literal_eval(item.value) for item in keywords if item.arg}
            if len(values) == len(keywords):
                return values
    raise ValueError(argument_list)
