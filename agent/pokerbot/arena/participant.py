"""A strategy in a form that can be named, compared and sent to a worker process."""

import copy
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import cloudpickle

from pokerbot.arena.digests import STRATEGY_PACKAGES, compute_digest, compute_package_digest
from pokerbot.arena.schema import POKERTH_OPPONENT
from pokerbot.settings import Settings
from pokerbot.strategy import Strategy, StrategyError, Threshold, load_configured_strategy
from pokerbot.strategy.lifecycle import is_language_model
from pokerbot.strategy.loader import find_built_in_name, is_language_model_name
from pokerbot.strategy.parameters import (
    format_strategy_name,
    get_function_name,
    parse_strategy_name,
)


class ParticipantType(Enum):
    POKERTH = auto()
    BUILT_IN = auto()
    LANGUAGE_MODEL = auto()
    USER_DEFINED = auto()


@dataclass(frozen=True)
class Participant:
    name: str
    type: ParticipantType
    digest: str = ""
    """Identifies the behavior. A worker adds the source files of a user-defined strategy."""
    pickled_strategy: bytes | None = None
    """The strategy, if it was given as a callable."""

    def get_settings(self, settings: Settings) -> Settings:
        return copy.replace(settings, strategy=self.name)


def create_participants(
    strategies: Sequence[str | Strategy], settings: Settings, *, are_opponents: bool = False
) -> list[Participant]:
    """Return a participant for each item. Distinct callables with equal names are numbered."""
    used_names = {strategy for strategy in strategies if isinstance(strategy, str)}
    participants_by_id: dict[int, Participant] = {}
    for strategy in strategies:
        if id(strategy) in participants_by_id:
            continue
        if not isinstance(strategy, str):
            participant = _create_from_callable(strategy, used_names)
        elif are_opponents and strategy.strip().lower() == POKERTH_OPPONENT:
            participant = Participant(POKERTH_OPPONENT, ParticipantType.POKERTH)
        else:
            participant = _create_from_name(strategy, settings)
        participants_by_id[id(strategy)] = participant
        used_names.add(participant.name)
    return [participants_by_id[id(strategy)] for strategy in strategies]


def _create_from_name(text: str, settings: Settings) -> Participant:
    """Validate `text` without importing a user's module, which only a worker may do."""
    base_name, keywords = parse_strategy_name(text)
    built_in_name = find_built_in_name(text)
    name = format_strategy_name(built_in_name or base_name, keywords)
    if ":" in base_name and not is_language_model_name(name):
        return Participant(name, ParticipantType.USER_DEFINED)
    strategy = load_configured_strategy(copy.replace(settings, strategy=name))
    if is_language_model(strategy):
        return Participant(name, ParticipantType.LANGUAGE_MODEL, strategy.identity)
    thresholds = [*map(float, vars(strategy).values())] if isinstance(strategy, Threshold) else []
    digest = compute_digest(compute_package_digest(STRATEGY_PACKAGES), thresholds)
    return Participant(name, ParticipantType.BUILT_IN, digest)


def _create_from_callable(strategy: Strategy, used_names: set[str]) -> Participant:
    if not callable(strategy):
        raise StrategyError(f"a strategy must be a name or a callable, not {strategy!r}")
    base_name = get_function_name(strategy)
    numbered_names = (f"{base_name} {number}" for number in itertools.count(2))
    names = itertools.chain([base_name], numbered_names)
    name = next(itertools.filterfalse(used_names.__contains__, names))
    try:
        digest, pickled_strategy = compute_digest(strategy), cloudpickle.dumps(strategy)
    except Exception as error:
        raise StrategyError(
            f"the strategy {name} cannot be pickled for a worker process ({error}):"
            " pass it as module:name"
        ) from error
    return Participant(name, ParticipantType.USER_DEFINED, digest, pickled_strategy)
