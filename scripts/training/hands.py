"""Replace `hands.json.xz`, the opponent model's training data, by the hands in DIRECTORIES.

Each directory must contain a run on the real game. Only the hand histories are stored.
"""

import lzma
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from pokerbot.journal.reader import read_run
from pokerbot.poker import Hand

HANDS_FILE = Path(__file__).with_name("hands.json.xz")


def read_games(file: Path = HANDS_FILE) -> list[list[Hand]]:
    return msgspec.json.decode(lzma.decompress(file.read_bytes()), type=list[list[Hand]])


def write_games(games: Iterable[list[Hand]], file: Path = HANDS_FILE) -> None:
    file.write_bytes(lzma.compress(msgspec.json.encode(list(games))))


def load_run_games(directory: Path) -> list[list[Hand]]:
    run, games = read_run(directory), defaultdict(list)
    if run.start.source == "simulated":
        raise click.ClickException(f"{directory} holds simulated games")
    for record in run.hands:
        if record.history:
            games[record.game].append(record.history)
    return list(games.values())


@click.command(help=__doc__)
@click.argument("directories", nargs=-1, required=True, type=Path)
def main(directories: tuple[Path, ...]) -> None:
    write_games(game for directory in directories for game in load_run_games(directory))


if __name__ == "__main__":
    main()
