"""Resolution of a strategy name to a callable."""

import copy
import functools
import hashlib
import importlib.util
import inspect
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from pokerbot.settings import Settings
from pokerbot.strategy.base import Strategy, StrategyError, describe_exception
from pokerbot.strategy.parameters import parse_strategy_name
from pokerbot.strategy.threshold import Threshold
lazy from pokerbot.llm.client import is_model_name
lazy from pokerbot.strategy.language_model import LanguageModel

_BUILT_IN_FUNCTIONS = frozendict(
    {
        "pot-odds": "pot_odds:play_pot_odds",
        "balanced": "balanced:balanced",
        "shark": "shark:shark",
        "calling-station": "baselines:play_calling_station",
        "all-in": "baselines:play_all_in",
        "pot-raiser": "baselines:play_pot_raiser",
        "tight-passive": "baselines:play_tight_passive",
        "loose-aggressive": "baselines:play_loose_aggressive",
        "tight-aggressive": "tight_aggressive:play_tight_aggressive",
    }
)
BUILT_IN_NAMES = ("threshold", *_BUILT_IN_FUNCTIONS)


def find_built_in_name(name: str) -> str | None:
    """Return the entry of `BUILT_IN_NAMES` that `name` selects, or None."""
    normalized_name = parse_strategy_name(name)[0].lower().replace("_", "-")
    return normalized_name if normalized_name in BUILT_IN_NAMES else None


def is_language_model_name(name: str) -> bool:
    """Return whether `name` selects a language model. A built-in name imports no model code."""
    return ":" in name and is_model_name(name.strip())


def load_configured_strategy(settings: Settings) -> Strategy:
    """Return the strategy or language model that `settings.strategy` names. Sends no request."""
    if is_language_model_name(settings.strategy):
        return LanguageModel(settings)
    threshold = Threshold(settings.raise_at, settings.call_at, settings.raise_size)
    return load_strategy(settings.strategy, threshold)


def load_strategy(name: str, threshold: Threshold | None = None) -> Strategy:
    """Return a built-in strategy, `module:name` or `file.py:name`, with its parameters bound.

    A module is searched for among the installed packages, then in the working directory.
    """
    base_name, keywords = parse_strategy_name(name)
    built_in_name = find_built_in_name(name)
    if not built_in_name and ":" not in base_name:
        raise StrategyError(
            f"unknown strategy {name!r}: choose {', '.join(BUILT_IN_NAMES)}, module:name,"
            " file.py:name, anthropic:MODEL or openai:MODEL"
        )
    target: Any = functools.partial(copy.replace, threshold or Threshold())
    try:
        if built_in_name in _BUILT_IN_FUNCTIONS:
            target = pkgutil.resolve_name(f"{__package__}.{_BUILT_IN_FUNCTIONS[built_in_name]}")
        elif not built_in_name:
            attribute_path = base_name.rpartition(":")[2].split(".")
            target = functools.reduce(getattr, attribute_path, import_strategy_module(name))
        if built_in_name == "threshold" or inspect.isclass(target):
            target, keywords = target(**keywords), {}
    except StrategyError:
        raise
    except (Exception, SystemExit) as error:
        raise StrategyError(f"loading the strategy {name} {describe_exception(error)}") from error
    if not callable(target):
        raise StrategyError(f"the strategy {name} is not callable")
    return _bind_keywords(target, keywords, name) if keywords else target


def import_strategy_module(name: str) -> ModuleType:
    """Import the module that a `module:name` or `file.py:name` strategy names."""
    module_name = parse_strategy_name(name)[0].rpartition(":")[0]
    if "/" in module_name:
        return _import_file(Path(module_name).expanduser().resolve())
    _append_search_path(Path.cwd())
    return importlib.import_module(module_name.removesuffix(".py"))


def describe_strategy(strategy: Strategy) -> str:
    """Return the first paragraph of the strategy's docstring, as one line."""
    function = strategy.func if isinstance(strategy, functools.partial) else strategy
    text = str(function) if isinstance(function, Threshold) else inspect.getdoc(function)
    return " ".join((text or "A user-defined strategy.").split("\n\n")[0].split())


def _import_file(file: Path) -> ModuleType:
    """Import `file` under a name derived from its path, so that equal file names can coexist."""
    module_name = f"{file.stem}_{hashlib.sha256(bytes(file)).hexdigest()[:8]}"
    if module_name in sys.modules:
        return sys.modules[module_name]
    spec = importlib.util.spec_from_file_location(module_name, file)
    if not (spec and spec.loader and file.is_file()):
        raise StrategyError(f"the strategy file {file} does not exist, or is not a .py file")
    _append_search_path(file.parent)
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[module_name]
        raise
    return module


def _append_search_path(directory: Path) -> None:
    if str(directory) not in sys.path:
        sys.path.append(str(directory))


def _bind_keywords(function: Strategy, keywords: Mapping[str, object], name: str) -> Strategy:
    try:
        inspect.signature(function).bind(None, **keywords)
    except (TypeError, ValueError) as error:
        raise StrategyError(f"invalid parameters in the strategy {name}: {error}") from error
    return functools.partial(function, **keywords)
