"""Saving and loading the spot on which a strategy failed."""

import hashlib
import os
import shlex
import tempfile
from pathlib import Path

import msgspec

from pokerbot.errors import PokerbotError
from pokerbot.poker import DECK, HERO, CardError, Spot, Street
from pokerbot.poker.cards import require_distinct
from pokerbot.strategy.base import StrategyError
from pokerbot.util.escaping import escape_terminal
from pokerbot.util.files import write_atomically

_MAX_SPOT_FILE_BYTES = 100_000_000


def write_failure_report(
    error: StrategyError, spot: Spot, strategy_name: str, output_directory: Path
) -> str:
    """Save `spot`, and return the traceback with the command that reproduces the failure."""
    content = msgspec.json.encode(spot)
    file = output_directory / f"spot-{hashlib.sha256(content).hexdigest()[:8]}.json"
    try:
        write_atomically(file, content)
    except OSError:
        file = Path(tempfile.mkdtemp(prefix="pokerbot-")) / file.name
        write_atomically(file, content)
    command = shlex.join(["pokerbot", "decide", str(file), "--strategy", strategy_name])
    return (
        f"{error.traceback}The strategy failed on {spot}.\n"
        f"To reproduce the failure without a game: {escape_terminal(command)}"
    )


def load_spot(file: str | os.PathLike[str]) -> Spot:
    """Return the spot that a run saved when its strategy failed."""
    if Path(file).stat().st_size > _MAX_SPOT_FILE_BYTES:
        raise PokerbotError(
            f"{file} exceeds the limit of {_MAX_SPOT_FILE_BYTES:,} bytes for a spot"
        )
    try:
        spot = msgspec.json.decode(Path(file).read_text("utf-8-sig"), type=Spot)
        _validate_spot(spot)
    except RecursionError as error:
        raise PokerbotError(f"{file} is not a saved spot: JSON is nested too deeply") from error
    except (msgspec.DecodeError, ValueError) as error:
        raise PokerbotError(f"{file} is not a saved spot: {error}") from error
    return spot


def _validate_spot(spot: Spot) -> None:
    cards = spot.hole + spot.board
    if len(spot.hole) != 2 or not set(cards) <= set(DECK):
        raise CardError(f"expected 2 hole cards and a board, written as 'Ah', not {list(cards)}")
    require_distinct(cards)
    Street.from_board(spot.board)
    if not (spot.opponents and spot.players[0].seat == HERO):
        raise ValueError("`players` must list seat 0 first, and an opponent that is in the hand")
    if spot.pot <= 0 or spot.big_blind <= 0:
        raise ValueError(f"`pot` ({spot.pot}) and `big_blind` ({spot.big_blind}) must be positive")
