"""Reading and appending to `arena.jsonl`."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from pokerbot.arena.migration import migrate_series
from pokerbot.arena.schema import (
    ARENA_JOURNAL_FILENAME,
    FORMAT,
    ArenaEntry,
    GameEnd,
    GameStart,
    Header,
    SeriesStart,
)
from pokerbot.arena.series import Series
from pokerbot.errors import PokerbotError
from pokerbot.journal.schema import HandRecord
from pokerbot.strategy import is_unanswered
from pokerbot.util.jsonl import JsonLinesStore, StoreError

USABLE_OUTCOME = "answered"
"""The outcome of a language model's decision whose answer was a legal move."""
_STOPPED_REASON = "the arena was stopped"


@dataclass
class _OpenGame:
    """The totals over the stored hands of a game that has not ended."""

    series: Series
    record_count: int = 0
    hand_count: int = 0
    big_blinds: float = 0
    decision_count: int = 0
    unanswered_count: int = 0

    def add_hand(self, hand: HandRecord) -> None:
        self.record_count += 1
        self.decision_count += len(hand.turns)
        self.unanswered_count += sum(is_unanswered(decision.reason) for decision in hand.turns)
        if hand.history and hand.history.small_blind and hand.net_chips is not None:
            self.hand_count += 1
            self.big_blinds += hand.net_chips / (2 * hand.history.small_blind)

    def infer_answers(self) -> dict[str, int]:
        """Return the outcome counts that the reasons prove; formats 1 and 2 store no others."""
        if not self.unanswered_count:
            return {}
        usable_count = self.decision_count - self.unanswered_count
        return {USABLE_OUTCOME: usable_count, "unusable": self.unanswered_count}


def is_arena(directory: Path) -> bool:
    return (directory / ARENA_JOURNAL_FILENAME).is_file()


class ArenaJournal:
    """The series in `directory`, which are either all real or all simulated."""

    def __init__(self, directory: Path) -> None:
        self.path = directory / ARENA_JOURNAL_FILENAME
        self._store: JsonLinesStore[ArenaEntry] = JsonLinesStore(self.path, ArenaEntry, FORMAT)
        self.header: Header | None = None
        self._series: dict[tuple[str, str], Series] = {}
        self._open_games: dict[int, _OpenGame] = {}
        self._last_game_id = 0
        for line_number, entry in self._store.iter_numbered() if self.path.exists() else ():
            if error := self._find_validation_error(entry):
                raise self._store.make_corruption_error(line_number, error)
            self._apply_entry(entry)

    @property
    def series(self) -> list[Series]:
        """All series, oldest first."""
        return list(self._series.values())

    def get_series_names(self) -> dict[Series, str]:
        """Return a unique name for each series with a finished game, or raise if there is none.

        A strategy's newest series has the strategy's name, and the others `NAME (earlier N)`.
        """
        played_series = [series for series in self.series if series.game_count]
        if not played_series:
            raise PokerbotError(f"{self.path} contains no finished game")
        totals = Counter(series.start.strategy for series in played_series)
        counts, names = Counter[str](), {}
        for series in played_series:
            counts[name := series.start.strategy] += 1
            is_newest = counts[name] == totals[name]
            names[series] = name if is_newest else f"{name} (earlier {counts[name]})"
        return names

    def iter_recorded_games(
        self, selected_series: Collection[Series]
    ) -> Iterator[tuple[Series, int, list[HandRecord]]]:
        """Yield the series, index and hands of each finished game with stored hands, in order."""
        games = {
            series.game_ids[index]: (series, index)
            for series in selected_series
            for index in series.recorded_indexes
        }
        hands: dict[int, list[HandRecord]] = {}  # concurrent real games interleave their hands
        for entry in self._store:
            if not games:
                return
            if isinstance(entry, HandRecord) and entry.game in games:
                hands.setdefault(entry.game, []).append(entry)
            elif isinstance(entry, GameEnd) and entry.game in games:
                yield *games.pop(entry.game), hands.pop(entry.game)

    def start_series(self, start: SeriesStart) -> Series:
        if not self.header:
            self.append(Header(FORMAT, start.table.is_simulated))
        self.append(start)
        return self._series[start.strategy, start.series_key]

    def start_game(self, series: Series) -> int:
        """Append a game's first entry, and return the game's ID."""
        start = series.start
        deal = series.game_count + 1 if start.table.is_simulated else None
        self.append(GameStart(self._last_game_id + 1, start.strategy, start.series_key, deal))
        return self._last_game_id

    def append(self, entry: ArenaEntry) -> None:
        self._store.append(entry)
        self._apply_entry(entry)

    def _find_validation_error(self, entry: ArenaEntry) -> str | None:
        if isinstance(entry, Header):
            return "a second arena starts here" if self.header else None
        if not self.header:
            raise StoreError(f"{self.path} does not start with an arena's header")
        if isinstance(entry, SeriesStart):
            is_duplicate = (entry.strategy, entry.series_key) in self._series
            return f"the series {entry.series_key!r} is defined twice" if is_duplicate else None
        if isinstance(entry, GameStart):
            if (entry.strategy, entry.series_key) not in self._series and not migrate_series(entry):
                return f"the series {entry.series_key!r} of {entry.strategy} is not defined"
            if not self._last_game_id < entry.game < 2**63:
                return f"game {entry.game} begins twice, or its number is out of range"
        elif entry.game not in self._open_games:
            return f"game {entry.game} has not begun, or has already ended"
        return None

    def _apply_entry(self, entry: ArenaEntry) -> None:
        match entry:
            case Header():
                self.header = entry
            case SeriesStart():
                self._series[entry.strategy, entry.series_key] = Series(entry)
            case GameStart():
                key = entry.strategy, entry.series_key
                if key not in self._series and (migrated_start := migrate_series(entry)):
                    self._apply_entry(migrated_start)
                series = self._series[key]
                self._open_games[entry.game], self._last_game_id = _OpenGame(series), entry.game
                if not series.start.table.is_simulated:  # a simulated game is played again
                    series.aborted_games[entry.game] = _STOPPED_REASON
            case HandRecord():
                self._open_games[entry.game].add_hand(entry)
            case GameEnd():
                _finish_game(self._open_games.pop(entry.game), entry)


def _finish_game(game: _OpenGame, entry: GameEnd) -> None:
    series, index = game.series, game.series.game_count
    if not entry.finishing_position:
        series.aborted_games[entry.game] = str(entry.abort_reason)
        return
    series.aborted_games.pop(entry.game, None)
    series.game_ids.append(entry.game)
    series.finishing_positions.append(entry.finishing_position)
    series.hand_counts.append(game.hand_count if entry.hand_count is None else entry.hand_count)
    series.big_blinds.append(game.big_blinds if entry.big_blinds is None else entry.big_blinds)
    if game.record_count:
        series.recorded_indexes.append(index)
    if answers := entry.answers or game.infer_answers():
        series.answers[index] = Counter(answers)
    if entry.opponent_answers:
        series.opponent_answers[index] = Counter(entry.opponent_answers)
