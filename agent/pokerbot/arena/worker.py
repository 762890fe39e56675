"""The entry point of a process that plays one strategy's games on request."""

import contextlib
import gc
import os
import pickle
import random
import signal
import sys
import threading
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pokerbot.arena.digests import compute_digest, compute_source_digest
from pokerbot.arena.messages import GameResult, WorkerConfig, WorkerReady
from pokerbot.arena.participant import Participant, ParticipantType
from pokerbot.arena.series import SAMPLED_GAME_COUNT
from pokerbot.errors import PokerbotError
from pokerbot.poker import BlindSchedule
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import Strategy, StrategyError, load_configured_strategy, open_strategy
from pokerbot.strategy.base import describe_exception
from pokerbot.strategy.lifecycle import is_language_model
from pokerbot.strategy.loader import import_strategy_module
from pokerbot.util.escaping import escape_terminal_lines
lazy from pokerbot.arena.real_game import play_real_games


class _LoadedStrategy(NamedTuple):
    original: Strategy | None
    """None for the model of PokerTH's computer player."""
    supervised: Strategy | None
    digest: str


def serve_requests(connection_descriptor: int, lifeline_descriptor: int) -> None:
    """Answer each `GameRequest` with a `GameResult`, until an error or the end of the requests."""
    for descriptor in connection_descriptor, lifeline_descriptor:
        os.set_inheritable(descriptor, False)
    threading.Thread(target=_exit_with_parent, args=[lifeline_descriptor], daemon=True).start()
    connection: Connection[Any, Any] = Connection(connection_descriptor)
    with contextlib.suppress(EOFError, ConnectionError):
        config: WorkerConfig = connection.recv()
        if not config.is_interactive:
            sys.breakpointhook = _reject_breakpoint
        try:
            with contextlib.ExitStack() as stack:
                _play_games(connection, config, stack)
        except PokerbotError as error:
            is_fatal = isinstance(error, StrategyError)
            connection.send(GameResult(abort_reason=str(error), is_fatal=is_fatal))


def _play_games(
    connection: Connection[Any, Any], config: WorkerConfig, stack: contextlib.ExitStack
) -> None:
    opponents = {}
    for participant in dict.fromkeys(config.opponents):
        with contextlib.chdir(Path.cwd()):  # an import may change the working directory
            opponents[participant] = _open_participant(participant, config, stack)
    hero = _open_participant(config.participant, config, stack)
    assert hero.supervised
    opponent_digest = compute_digest(*(opponent.digest for opponent in opponents.values()))
    connection.send(WorkerReady(hero.digest, opponent_digest))
    gc.freeze()  # collections then skip the objects of the imported libraries
    if config.seed is None:
        results = play_real_games(connection, config.settings, hero.supervised)
    else:
        seats = [opponents[participant].supervised for participant in config.opponents]
        results = _play_simulated_games(connection, config, hero.supervised, seats)
    for result in stack.enter_context(contextlib.closing(results)):
        if config.budget:
            result.answers = _pop_answer_counts([hero])
            result.opponent_answers = _pop_answer_counts(opponents.values())
        connection.send(result)


def _open_participant(
    participant: Participant, config: WorkerConfig, stack: contextlib.ExitStack
) -> _LoadedStrategy:
    if participant.type is ParticipantType.POKERTH:
        return _LoadedStrategy(None, None, "")
    settings, digest = participant.get_settings(config.settings), participant.digest
    if participant.pickled_strategy:
        strategy = _unpickle_strategy(participant.name, participant.pickled_strategy)
        digest = compute_digest(digest, compute_source_digest(strategy))
    elif participant.type is ParticipantType.USER_DEFINED:
        working_directory = Path.cwd()
        strategy = load_configured_strategy(settings)
        with contextlib.chdir(working_directory):
            digest = compute_source_digest(strategy, import_strategy_module(participant.name))
    else:
        strategy = load_configured_strategy(settings)
    supervised = open_strategy(
        strategy, config.output_directory, settings, _print_message, config.budget
    )
    return _LoadedStrategy(strategy, stack.enter_context(supervised), digest)


def _unpickle_strategy(name: str, content: bytes) -> Strategy:
    try:
        strategy: Strategy = pickle.loads(content)
    except Exception as error:
        raise StrategyError(f"loading the strategy {name} {describe_exception(error)}") from error
    return strategy


def _play_simulated_games(
    connection: Connection[Any, Any],
    config: WorkerConfig,
    strategy: Strategy,
    opponents: Sequence[Strategy | None],
) -> Generator[GameResult]:
    settings, seed = config.settings, config.seed or 0
    total_chips = settings.players * settings.start_cash
    blinds = BlindSchedule(settings.small_blind, settings.double_blinds_every, total_chips)
    while request := connection.recv():
        # A strategy that uses the global generators then plays identically in every worker.
        random.seed(f"{seed} {request.deal}")
        np.random.seed(random.getrandbits(32))
        game = SimulatedGame(
            strategy,
            settings.players,
            settings.start_cash,
            blinds,
            seed=seed,
            number=request.deal,
            opponents=opponents,
            keep_records=request.deal <= SAMPLED_GAME_COUNT,
        )
        yield GameResult(
            game.play(),
            hand_count=game.hand_count,
            big_blinds=game.big_blinds_won,
            records=game.records,
        )


def _pop_answer_counts(strategies: Iterable[_LoadedStrategy]) -> dict[str, int]:
    counts = Counter[str]()
    for strategy in strategies:
        if is_language_model(strategy.original):
            counts.update(strategy.original.pop_outcome_counts())
    return dict(counts)


def _exit_with_parent(lifeline_descriptor: int) -> None:
    """Kill this process group at the pipe's EOF, which occurs even if the arena gets SIGKILL."""
    os.read(lifeline_descriptor, 1)
    os.killpg(0, signal.SIGKILL)


def _reject_breakpoint(*args: object, **kwargs: object) -> None:
    raise StrategyError("the strategy called breakpoint(), which requires --jobs 1")


def _print_message(message: str) -> None:
    print(escape_terminal_lines(message), file=sys.stderr)
