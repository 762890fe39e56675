"""A whole run: a source, the playing loop and an output directory."""

import contextlib
import math
import secrets
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import msgspec

from pokerbot.desktop.pokerth.client import Client
from pokerbot.desktop.pokerth.titles import parse_version
from pokerbot.errors import PokerbotError
from pokerbot.journal.run_directory import LAST_FRAME_FILENAME, archive_previous_run
from pokerbot.journal.schema import Run, RunSource, RunStart
from pokerbot.play.events import DecisionMade, HandFinished
from pokerbot.play.live.action_log import open_action_log
from pokerbot.play.live.screen import Screen
from pokerbot.play.live.source import LiveSource
from pokerbot.play.loop import PlayLoop
from pokerbot.play.run_writer import RunObserver, RunWriter
from pokerbot.play.source import Source
from pokerbot.poker import BlindSchedule, Decision, Spot
from pokerbot.settings import Settings, get_calibration_directory
from pokerbot.strategy import Strategy, describe_strategy, open_strategy
from pokerbot.util.files import lock_directory, write_atomically
from pokerbot.vision import Reader, encode_png

type DecisionCallback = Callable[[Spot, Decision], None]

_BYTES_PER_HAND_AND_PIXEL = 4
"""A hand has about four screenshots, and a pixel of the table compresses to about one byte."""


@dataclass(frozen=True, kw_only=True)
class RunConfig:
    settings: Settings
    strategy: Strategy
    output_directory: Path
    hand_count: int | None = None
    seed: int | None = None
    save_screenshots: bool = True
    observer: RunObserver = field(default_factory=RunObserver)


def get_blind_schedule(settings: Settings) -> BlindSchedule:
    total_chips = settings.players * settings.start_cash
    return BlindSchedule(settings.small_blind, settings.double_blinds_every, total_chips)


def create_live_source(
    client: Client, settings: Settings, private: bool
) -> tuple[LiveSource, Screen]:
    """Return a source and its screen. Only a `private` game is known to follow `settings`."""
    screen = Screen(client, Reader(get_calibration_directory()), settings.timeout)
    return LiveSource(client, screen, get_blind_schedule(settings) if private else None), screen


def run_live(config: RunConfig, client: Client, *, attached: bool) -> Run:
    """Play at the game's table. The finished hands are written whatever stops the run."""
    source, screen = create_live_source(client, config.settings, not attached)
    for message in client.get_startup_messages():
        config.observer.on_message(message)
    _check_disk_space(config)
    run_source: RunSource = "attached" if attached else "private"
    try:
        return record_run(config, source, run_source, parse_version(client.window.title))
    except PokerbotError, OSError:
        if screen.frame is not None:
            file = _save_last_frame(config.output_directory, encode_png(screen.frame))
            config.observer.on_message(f"The last frame is {file}")
        raise


def _save_last_frame(directory: Path, png: bytes) -> Path:
    """Write `png` to `directory` or, if that fails, to a temporary one. Return the file."""
    try:
        write_atomically(file := directory / LAST_FRAME_FILENAME, png)
    except OSError:
        file = Path(tempfile.mkdtemp(prefix="pokerbot-")) / LAST_FRAME_FILENAME
        write_atomically(file, png)
    return file


def _check_disk_space(config: RunConfig) -> None:
    settings, directory = config.settings, config.output_directory
    pixel_count = settings.width * settings.height * settings.scale**2
    hand_count = config.save_screenshots * (config.hand_count or 0)
    required_bytes = hand_count * _BYTES_PER_HAND_AND_PIXEL * pixel_count
    free_bytes = shutil.disk_usage(next(filter(Path.exists, [directory, *directory.parents]))).free
    if required_bytes > free_bytes:
        config.observer.on_message(
            f"The screenshots will not fit: they need about {required_bytes / 1e6:,.0f} MB, and the"
            f" disk has {free_bytes / 1e6:,.0f} MB free. Play fewer hands, or use"
            " --screenshots none."
        )


def record_run(
    config: RunConfig,
    source: Source,
    run_source: RunSource,
    game_version: str | None = None,
    on_decision: DecisionCallback = lambda spot, decision: None,
) -> Run:
    """Run the playing loop on `source`, and write its files even if an exception stops it."""
    directory, observer = config.output_directory, config.observer
    start = RunStart(
        version=version("pokerbot"),
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        source=run_source,
        seed=secrets.randbits(32) if config.seed is None else config.seed,
        strategy=describe_strategy(config.strategy),
        settings=msgspec.structs.asdict(config.settings),
        game_version=game_version,
    )
    with lock_directory(directory), contextlib.ExitStack() as stack:
        screenshot_hand_count = config.save_screenshots and (config.hand_count or math.inf)
        if archive := archive_previous_run(directory, screenshot_hand_count):
            observer.on_message(f"Moved the earlier run in {directory} to {archive}")
        strategy = stack.enter_context(
            open_strategy(config.strategy, directory, config.settings, observer.on_message)
        )
        stack.enter_context(open_action_log(directory, start))
        loop = PlayLoop(
            source,
            strategy,
            deals=config.settings.deals,
            seed=start.seed,
            save_screenshots=config.save_screenshots,
        )
        writer = RunWriter(directory, start, observer, save_screenshots=config.save_screenshots)
        try:
            writer.start_run()
            for event in loop.iter_events():
                writer.write_event(event)
                if isinstance(event, DecisionMade):
                    on_decision(*event)
                elif (
                    isinstance(event, HandFinished)
                    and writer.played_hand_count == config.hand_count
                ):
                    break
        except BaseException as error:
            # Ctrl-C is the normal way to end the coach.
            if not (run_source == "coach" and isinstance(error, KeyboardInterrupt)):
                with contextlib.suppress(OSError):  # report the first failure, not this one
                    writer.finish_run(loop.abandon_hand(), str(error) or "interrupted")
                raise
        return writer.finish_run(loop.abandon_hand(), None)
