"""The decision to continue a stored series or to start a new one."""

from collections.abc import Sequence

from msgspec.structs import asdict

from pokerbot.arena.schema import SeriesStart
from pokerbot.arena.series import Series
from pokerbot.errors import PokerbotError

_DIGEST_SUBJECTS = frozendict(
    strategy="its source has changed",
    opponents="an opponent's source or settings have changed",
    simulator="pokerbot's simulator has changed",
)


def find_resumable_series(
    stored_series: Sequence[Series], start: SeriesStart, *, has_user_code: bool, resume: bool
) -> Series | None:
    """Return the stored series that `start` continues, or None if it needs a new one.

    No digest covers every input of user code, so that continues only with `resume`.

    Raises:
        PokerbotError: If `resume` is set for user code whose last series differs from `start`.
    """
    candidates = [
        series for series in reversed(stored_series) if series.start.strategy == start.strategy
    ]
    if not has_user_code:
        return next((item for item in candidates if not _list_differences(item.start, start)), None)
    if not (resume and candidates):
        return None
    if differences := _list_differences(candidates[0].start, start):
        raise PokerbotError(
            f"cannot resume the last series of {start.strategy}: {'; '.join(differences)}."
            " Omit --resume to play a new series"
        )
    return candidates[0]


def find_previous_series(stored_series: Sequence[Series], current: Series) -> Series | None:
    """Return the latest series before `current` with its strategy name, its table and a game."""
    for series in reversed(stored_series[: stored_series.index(current)]):
        is_same_strategy = series.start.strategy == current.start.strategy
        if (
            is_same_strategy
            and series.game_count
            and series.comparison_key == current.comparison_key
        ):
            return series
    return None


def _list_differences(stored: SeriesStart, requested: SeriesStart) -> list[str]:
    if not stored.digests:
        return ["an earlier release of pokerbot played it"]
    stored_table = asdict(stored.table)
    table_differences = [
        f"{name} was {stored_table[name]} and is now {value}"
        for name, value in asdict(requested.table).items()
        if value != stored_table[name]
    ]
    return table_differences or [
        description
        for key, description in _DIGEST_SUBJECTS.items()
        if stored.digests.get(key) != requested.digests.get(key)
    ]
