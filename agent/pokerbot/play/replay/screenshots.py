"""Reading screenshot files, and sorting them into the order of play."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pokerbot.journal.run_directory import FINAL_TABLE_FILENAME, LAST_FRAME_FILENAME
from pokerbot.journal.screenshot_names import ScreenshotName
from pokerbot.play.png_metadata import read_metadata
from pokerbot.play.replay.sources import get_natural_sort_key
from pokerbot.poker import Impossible, TableView
from pokerbot.tracking.observation import Observation
from pokerbot.tracking.views import is_different_deal
from pokerbot.vision import ImageArray, Reader, Unreadable, encode_png, open_image

_DECODE_BUFFER_SIZE = 4
_FINAL_STEMS = {Path(name).stem for name in (FINAL_TABLE_FILENAME, LAST_FRAME_FILENAME)}

type Reading = tuple[Path, ImageArray, TableView] | tuple[Path, None, Unreadable | Impossible]
type _Views = Mapping[Path, TableView]


def read_screenshots(files: Iterable[Path], reader: Reader) -> Iterator[Reading]:
    """Yield each file with its image and view, or with its error. Decoding runs in threads."""

    def decode_file(file: Path) -> tuple[Path, ImageArray | Unreadable]:
        try:
            return file, open_image(file)
        except Unreadable as error:
            return file, error

    with ThreadPoolExecutor(2) as pool:
        for file, image in pool.map(decode_file, files, buffersize=_DECODE_BUFFER_SIZE):
            if isinstance(image, Unreadable):
                yield file, None, image
                continue
            try:
                yield file, image, reader.read(image)
            except (Unreadable, Impossible) as error:
                yield file, None, error


def iter_observations(
    views: _Views, continuous_files: Collection[Path] = ()
) -> Iterator[Observation]:
    """Yield the screenshots in the order of play.

    `continuous_files` are screenshots of live runs from which no decision is missing.
    """
    for file in sort_by_play_order(views):
        view, name = views[file], ScreenshotName.parse(file.name)
        is_without_rows = name is not None and name.stage == "before"
        yield Observation(
            replace(view, offer=None) if is_without_rows else view,
            _make_png_loader(file),
            metadata=read_metadata(file),
            is_continuous=file in continuous_files and not is_without_rows,
        )


def sort_by_play_order(views: _Views) -> list[Path]:
    """Sort screenshots by their game number, hand number and progress.

    Those numbers repeat after a restart of PokerTH. Sessions are therefore ordered by a run's own
    file names, or else by path or modification time, whichever has fewer inversions.
    """

    def get_state_key(file: Path) -> tuple[object, ...]:
        view = views[file]
        return view.numbers, view.progress, -len(view.opponents), not view.my_turn

    def count_inversions(files: list[Path]) -> int:
        keys = [(views[file].numbers, views[file].progress) for file in files]
        return sum(later < earlier for earlier, later in pairwise(keys))

    hand_files = [file for file in views if file.stem not in _FINAL_STEMS]
    hand_views = {views[file] for file in hand_files}
    final_files = [file for file in views if views[file] not in hand_views]
    by_path = sorted(hand_files, key=get_natural_sort_key) + sorted(final_files)
    if all(ScreenshotName.parse(file.name) for file in hand_files):
        return [
            file
            for run_files in _group_by_run(by_path, views)
            for file in sorted(sorted(run_files, key=get_state_key), key=_get_name_key)
        ]
    by_time = sorted(by_path, key=lambda file: file.stat().st_mtime_ns)
    return [
        file
        for session in _split_sessions(min(by_path, by_time, key=count_inversions), views)
        for file in (sorted(session, key=get_state_key) if count_inversions(session) else session)
    ]


def _group_by_run(files: list[Path], views: _Views) -> list[list[Path]]:
    """Group `files` by directory if equal names show different hands, or else as one run."""
    first_views: dict[str, TableView] = {}
    if all(
        _is_same_hand(first_views.setdefault(file.stem, views[file]), views[file]) for file in files
    ):
        return [files]
    groups: dict[Path, list[Path]] = {}
    for file in files:
        groups.setdefault(file.parent, []).append(file)
    return list(groups.values())


def _is_same_hand(first: TableView, second: TableView) -> bool:
    return first.numbers == second.numbers and not is_different_deal(first, second)


def _split_sessions(files: list[Path], views: _Views) -> list[list[Path]]:
    """Split `files` wherever a hand's numbers recur with different cards."""
    sessions: list[list[Path]] = [[]]
    first_views: dict[tuple[int, int], TableView] = {}
    for file in files:
        view = views[file]
        if is_different_deal(first_views.setdefault(view.numbers, view), view):
            sessions.append([])
            first_views = {view.numbers: view}
        sessions[-1].append(file)
    return sessions


def _get_name_key(file: Path) -> tuple[float, float]:
    """Order by the run's hand number, after any preceding hands without rows."""
    if not (name := ScreenshotName.parse(file.name)):
        return math.inf, math.inf
    return name.hand_number, name.ordinal if name.stage == "before" else math.inf


def _make_png_loader(file: Path) -> Callable[[], bytes]:
    def load_png() -> bytes:
        content = file.read_bytes()
        return content if content.startswith(b"\x89PNG") else encode_png(open_image(file))

    return load_png
