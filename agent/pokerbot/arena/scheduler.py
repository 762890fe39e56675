"""Distribution of games among workers, and committing of their results to the journal."""

import copy
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.messages import GameRequest, GameResult, WorkerConfig
from pokerbot.arena.pool import Worker, WorkerPool
from pokerbot.arena.schema import GameEnd
from pokerbot.arena.series import Series
from pokerbot.errors import PokerbotError
from pokerbot.journal.schema import HandRecord

_MAX_CONSECUTIVE_ABORTS = 3
"""The limit for real games. An aborted simulated game would abort again, so it is fatal."""


@dataclass(eq=False)
class _ScheduledGame:
    series: Series
    deal: int
    game_id: int | None = None
    """Set when the game's first entry is written."""
    result: GameResult | None = None


def play_games(
    journal: ArenaJournal,
    pool: WorkerPool,
    configs: Mapping[Series, WorkerConfig],
    game_count: int,
    job_count: int,
) -> Iterator[GameResult]:
    """Play round-robin until each series has `game_count` games, yielding committed results.

    An aborted real game is committed and replaced. Simulated games are committed in the order of
    their deals, so that the journal does not depend on `job_count`.
    """
    is_simulated = any(series.start.table.is_simulated for series in configs)
    initial_counts = {series: series.game_count for series in configs}
    pending_games: Iterator[_ScheduledGame] = (
        _ScheduledGame(series, deal)
        for deal in range(1, game_count + 1)
        for series in configs
        if deal > initial_counts[series]
    )
    retry_games: list[_ScheduledGame] = []
    uncommitted_games: deque[_ScheduledGame] = deque()
    running_games: dict[Worker, _ScheduledGame] = {}
    abort_count = 0
    while True:
        while len(running_games) < job_count and (
            game := retry_games.pop() if retry_games else next(pending_games, None)
        ):
            running_games[pool.submit(configs[game.series], GameRequest(game.deal))] = game
            uncommitted_games.append(game)
        for game, result in _pop_finished_games(uncommitted_games, in_order=is_simulated):
            _commit_game(journal, game, result)
            abort_count = 0 if result.finishing_position else abort_count + 1
            if result.is_fatal or abort_count == (1 if is_simulated else _MAX_CONSECUTIVE_ABORTS):
                pool.wait_for_model_calls()
                raise PokerbotError(result.abort_reason)
            if abort_count:
                retry_games.append(_ScheduledGame(game.series, game.deal))
            yield result
        if not running_games and not retry_games:
            return
        for worker, message in pool.receive_messages() if running_games else ():
            if isinstance(message, HandRecord):
                _commit_hand(journal, running_games[worker], message)
                continue
            running_games.pop(worker).result = message
            if message.is_fatal or (is_simulated and not message.finishing_position):
                pending_games = iter(())  # the error is raised when this game is committed


def _pop_finished_games(
    games: deque[_ScheduledGame], *, in_order: bool
) -> Iterator[tuple[_ScheduledGame, GameResult]]:
    """Remove and yield the finished games; with `in_order`, stop at the first unfinished one."""
    while (game := next((game for game in games if game.result or in_order), None)) and game.result:
        games.remove(game)
        yield game, game.result


def _commit_hand(journal: ArenaJournal, game: _ScheduledGame, hand: HandRecord) -> None:
    game.game_id = game.game_id or journal.start_game(game.series)
    journal.append(copy.replace(hand, game=game.game_id, number=None))


def _commit_game(journal: ArenaJournal, game: _ScheduledGame, result: GameResult) -> None:
    if not (result.finishing_position or game.game_id):
        return  # aborted before its first hand
    for hand in result.records:
        _commit_hand(journal, game, hand)
    journal.append(
        GameEnd(
            game.game_id or journal.start_game(game.series),
            result.finishing_position,
            result.abort_reason,
            result.hand_count,
            result.big_blinds,
            result.answers,
            result.opponent_answers,
        )
    )
