"""One run of the arena: select the series, play the missing games, and write the results."""

import copy
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from pokerbot.arena.digests import SIMULATOR_PACKAGES, compute_package_digest
from pokerbot.arena.export import export_games
from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.messages import WorkerConfig, WorkerReady
from pokerbot.arena.page import check_page_overwrite_allowed, write_page
from pokerbot.arena.participant import ParticipantType, create_participants
from pokerbot.arena.pool import WorkerPool
from pokerbot.arena.resume import find_previous_series, find_resumable_series
from pokerbot.arena.scheduler import play_games
from pokerbot.arena.schema import POKERTH_OPPONENT, SeriesStart, TableConfig
from pokerbot.arena.series import Series
from pokerbot.arena.standings import Ranking, Standing, compute_ranking
from pokerbot.arena.summary import iter_warnings
from pokerbot.equity import estimate_equity
from pokerbot.errors import PokerbotError
from pokerbot.settings import Settings, SettingsError
from pokerbot.simulator.equity import EQUITY_DEAL_COUNT
from pokerbot.strategy import Strategy, load_configured_strategy, open_call_budget
from pokerbot.util.escaping import escape_terminal
from pokerbot.util.files import lock_directory
from pokerbot.util.progress import ProgressCallback, ignore_progress
from pokerbot.util.signals import defer_signals

_logger = logging.getLogger(__name__)
_THRESHOLD_SETTINGS = ("raise_at", "call_at", "raise_size")


@dataclass(frozen=True, kw_only=True)
class ArenaConfig:
    strategies: Sequence[str | Strategy]
    settings: Settings
    output_directory: Path
    game_count: int = 100
    job_count: int | None = None
    """None means one job per available core."""
    simulate: bool = False
    seed: int | None = None
    opponents: Sequence[str | Strategy] = ()
    resume: bool = False
    compare_previous: bool = False

    def __post_init__(self) -> None:
        if not self.strategies:
            raise SettingsError("an arena requires at least one strategy")
        for name, count in ("games", self.game_count), ("jobs", self.job_count):
            if count is not None and count < 1:
                raise SettingsError(f"{name} must be at least 1, not {count}")
        if not self.simulate and self.seed is not None:
            raise SettingsError("--seed requires --simulate: PokerTH's deals cannot be seeded")
        if not self.simulate and any(item != POKERTH_OPPONENT for item in self.opponents):
            raise SettingsError("--opponent requires --simulate: PokerTH seats its own players")
        if (opponent_count := len(self.opponents)) >= self.settings.players:
            raise SettingsError(
                f"{opponent_count} opponents require --players {opponent_count + 1} or more,"
                f" not {self.settings.players}"
            )


class ArenaListener(Protocol):
    """The receiver of a run's events."""

    def on_message(self, message: str) -> None: ...

    def on_start(self) -> None:
        """Handle the selection of all series, after which a resumed run continues them."""

    def on_ranking(self, ranking: Ranking) -> None:
        """Handle the standings of the finished games, even if the run was stopped."""

    def on_page(self, file: Path) -> None: ...


class _LoggingListener:
    def on_message(self, message: str) -> None:
        _logger.info("%s", message)

    def on_start(self) -> None: ...

    def on_ranking(self, ranking: Ranking) -> None:
        for warning in iter_warnings(ranking):
            _logger.warning("%s", escape_terminal(warning))

    def on_page(self, file: Path) -> None: ...


def get_default_directory(simulate: bool) -> Path:
    return Path("results/simulated" if simulate else "results/arena")


def play_arena(
    config: ArenaConfig,
    listener: ArenaListener | None = None,
    on_progress: ProgressCallback = ignore_progress,
) -> list[Standing]:
    """Return a standing for each strategy, followed by those of any compared previous series."""
    listener, directory = listener or _LoggingListener(), config.output_directory.absolute()
    settings, seed = config.settings, config.seed
    if config.simulate:
        settings, seed = copy.replace(settings, deals=EQUITY_DEAL_COUNT), seed or 0
    participants = list(dict.fromkeys(create_participants(config.strategies, settings)))
    opponents = tuple(
        create_participants(config.opponents or [POKERTH_OPPONENT], settings, are_opponents=True)
    )
    models = {
        participant: load_configured_strategy(participant.get_settings(settings))
        for participant in (*participants, *opponents)
        if participant.type is ParticipantType.LANGUAGE_MODEL
    }
    job_count = config.job_count or os.process_cpu_count() or 1
    with lock_directory(directory):
        journal = _open_journal(directory, config.simulate)
        workers: dict[Series, WorkerConfig] = {}
        try:
            with (
                open_call_budget(
                    models.values(), directory, settings, listener.on_message
                ) as budget,
                WorkerPool() as pool,
            ):
                worker_configs = [
                    WorkerConfig(
                        participant=participant,
                        opponents=opponents,
                        settings=participant.get_settings(settings),
                        seed=seed,
                        output_directory=directory,
                        budget=budget if models.keys() & {participant, *opponents} else None,
                        is_interactive=job_count == 1,
                    )
                    for participant in participants
                ]
                workers = _select_series(journal, pool, worker_configs, config.resume, listener)
                listener.on_start()
                total = config.game_count * len(workers)
                completed = sum(min(config.game_count, series.game_count) for series in workers)
                for result in play_games(journal, pool, workers, config.game_count, job_count):
                    completed += bool(result.finishing_position)
                    on_progress(completed, total)
                    if not result.finishing_position:
                        listener.on_message(f"A game was aborted: {result.abort_reason}")
        finally:
            standings = _write_results(journal, list(workers), config, listener)
    return standings


def _open_journal(directory: Path, simulate: bool) -> ArenaJournal:
    check_page_overwrite_allowed(directory)
    journal = ArenaJournal(directory)
    if journal.header and journal.header.simulated != simulate:
        raise PokerbotError(
            f"{directory} contains {'real' if simulate else 'simulated'} games, and real and"
            " simulated games cannot share a directory: choose another --out"
        )
    return journal


def _select_series(
    journal: ArenaJournal,
    pool: WorkerPool,
    configs: Sequence[WorkerConfig],
    resume: bool,
    listener: ArenaListener,
) -> dict[Series, WorkerConfig]:
    """Return each config's series. Nothing is written unless all of them load and can resume."""
    estimate_equity("As Ks", deals=2048)  # compile once, and not in every worker
    stored_series = journal.series
    selections: list[tuple[WorkerConfig, SeriesStart, Series | None]] = []
    for config, digests in zip(configs, pool.load_strategies(configs), strict=True):
        start = _define_series(config, digests, len(stored_series) + len(selections) + 1)
        seats = config.participant, *config.opponents
        has_user_code = any(seat.type is ParticipantType.USER_DEFINED for seat in seats)
        series = find_resumable_series(
            stored_series, start, has_user_code=has_user_code, resume=resume
        )
        selections.append((config, start, series))
    selected_series = {}
    with defer_signals():
        for config, start, series in selections:
            if series:
                listener.on_message(f"{start.strategy} resumes after {series.game_count:,} games.")
            elif resume or any(item.start.strategy == start.strategy for item in stored_series):
                listener.on_message(f"{start.strategy} plays a new series.")
            selected_series[series or journal.start_series(start)] = config
    return selected_series


def _define_series(config: WorkerConfig, loaded: WorkerReady, number: int) -> SeriesStart:
    settings, name = config.settings, config.participant.name
    digests = {"strategy": loaded.strategy_digest}
    if config.seed is not None:
        digests["opponents"] = loaded.opponent_digest
        digests["simulator"] = compute_package_digest(SIMULATOR_PACKAGES)
    return SeriesStart(
        series_key=f"series {number}",
        strategy=name,
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        table=TableConfig(
            players=settings.players,
            start_cash=settings.start_cash,
            small_blind=settings.small_blind,
            double_blinds_every=settings.double_blinds_every,
            deals=settings.deals,
            seed=config.seed,
            opponents=tuple(opponent.name for opponent in config.opponents),
        ),
        thresholds={
            key: getattr(settings, key) for key in _THRESHOLD_SETTINGS if name == "threshold"
        },
        digests=digests,
    )


def _write_results(
    journal: ArenaJournal,
    current_series: Sequence[Series],
    config: ArenaConfig,
    listener: ArenaListener,
) -> list[Standing]:
    names = {series: series.start.strategy for series in current_series if series.game_count}
    if not names:
        return []
    with defer_signals():
        for series in list(names) if config.compare_previous else ():
            if previous := find_previous_series(journal.series, series):
                names[previous] = journal.get_series_names()[previous]
            else:
                listener.on_message(f"{names[series]} has no previous series at this table.")
        ranking = compute_ranking(names, config.game_count if config.simulate else None)
        listener.on_ranking(ranking)
    runs = export_games(journal, names, listener.on_message)
    listener.on_page(write_page(journal.path.parent, [ranking], runs, listener.on_message))
    return ranking.standings
