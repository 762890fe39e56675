"""Migration of formats 1 and 2 of `arena.jsonl`, which stored settings as a sentence."""

import re

import msgspec

from pokerbot.arena.schema import GameStart, SeriesStart, TableConfig

_TABLE_PATTERN = re.compile(
    r"(?P<players>\d+) players, \$(?P<start_cash>\d+), small blind (?P<small_blind>\d+)"
    r" doubling every (?P<double_blinds_every>\d+), (?P<deals>\d+) deals"
    r"(?:, simulated with seed (?P<seed>-?\d+))?"
)
_THRESHOLDS_PATTERN = re.compile(
    r", strategy raising at (?P<raise_at>[^ ,]+) by (?P<raise_size>[^ ,]+),"
    r" calling at (?P<call_at>[^ ,]+)"
)


def migrate_series(entry: GameStart) -> SeriesStart | None:
    """Return the series that an old entry's `conditions` describe, or None if they are invalid.

    >>> sentence = "6 players, $5000, small blind 10 doubling every 8, 250000 deals, strategy 0a1b"
    >>> migrate_series(GameStart(1, "shark", sentence)).table.players
    6
    """
    if not (table := _TABLE_PATTERN.match(entry.series_key)):
        return None
    thresholds = _THRESHOLDS_PATTERN.match(entry.series_key, table.end())
    try:
        return SeriesStart(
            series_key=entry.series_key,
            strategy=entry.strategy,
            table=msgspec.convert(table.groupdict(), TableConfig, strict=False),
            thresholds=msgspec.convert(
                thresholds.groupdict() if thresholds else {}, dict[str, float], strict=False
            ),
        )
    except msgspec.ValidationError:
        return None
