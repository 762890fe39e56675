"""A worker's games on a private instance of PokerTH."""

import secrets
from collections.abc import Generator
from multiprocessing.connection import Connection
from typing import Any

import msgspec

from pokerbot.arena.messages import GameResult
from pokerbot.desktop.pokerth.launch import open_client
from pokerbot.journal.schema import GameOver, HandRecord
from pokerbot.play.loop import PlayLoop
from pokerbot.play.session import create_live_source
from pokerbot.settings import Settings
from pokerbot.strategy import Strategy


def play_real_games(
    connection: Connection[Any, Any], settings: Settings, strategy: Strategy
) -> Generator[GameResult]:
    """Yield a result for each request, after sending the game's hands. The first starts PokerTH."""
    if not (request := connection.recv()):
        return
    with open_client(msgspec.structs.asdict(settings)) as client:
        source, _ = create_live_source(client, settings, private=True)
        seed = secrets.randbits(32)
        events = PlayLoop(
            source, strategy, deals=settings.deals, seed=seed, save_screenshots=False
        ).iter_events()
        while request:
            while not isinstance(event := next(events), GameOver):
                if isinstance(event, HandRecord):
                    connection.send(event)
            yield GameResult(event.place, None if event.place else "PokerTH exited")
            request = connection.recv()
