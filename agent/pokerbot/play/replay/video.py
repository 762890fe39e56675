"""A video as a source of observations."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.errors import PokerbotError
from pokerbot.play.replay.hole_cards import complete_hole_cards
from pokerbot.play.replay.video_decoder import Frame, VideoDecoder
from pokerbot.poker import Impossible, TableView
from pokerbot.tracking.freeze_detector import FreezeDetector
from pokerbot.tracking.observation import MAX_BLIND_SECONDS, Observation
from pokerbot.util.progress import ProgressCallback
from pokerbot.vision import (
    Box,
    HoleCardOccludedError,
    ImageArray,
    Reader,
    TableNotFoundError,
    TableTooSmallError,
    Unreadable,
    encode_png,
)

_NOISE_THRESHOLD = 24
"""The change in a pixel's luma, of 255, that compression noise rarely exceeds."""
_RETRY_INTERVAL_SECONDS = 0.2
"""The interval at which a static unreadable frame is reread, since encoders refine it."""
_MIN_SEARCH_INTERVAL_SECONDS, _MAX_SEARCH_INTERVAL_SECONDS = 0.3, 60.0
_MAX_REDRAW_SECONDS = 1.0
_LOCATED_SEARCH_INTERVAL_SECONDS = 8.0
_MOTION_SEARCH_INTERVAL_SECONDS = 5.0
"""The search interval while the windows change on every frame, as during a drag or a film."""
_WINDOW_CHANGE_FRACTION = 0.04
"""The fraction of changed pixels that indicates that a window opened, closed or moved."""
_MAX_PROBE_INTERVAL_SECONDS = 4.0


class _Reading(NamedTuple):
    result: TableView | Unreadable | Impossible
    table_image: ImageArray | None
    is_continuous: bool


class VideoSource:
    """The readable frames of a video that differ from their predecessor in the table's window.

    `on_progress` receives the seconds processed, and the duration if the file states it.
    """

    def __init__(self, file: Path, reader: Reader, on_progress: ProgressCallback) -> None:
        self._file, self._reader, self._on_progress = file, reader, on_progress
        self._decoder = VideoDecoder(file)
        self.unreadable_count = 0

    @property
    def is_damaged(self) -> bool:
        return self._decoder.is_damaged

    def locate_table(self) -> None:
        """Read sample frames until one is readable, which gives the reader the table's position.

        Raises:
            PokerbotError: With the most frequent error, if no sample is readable.
        """
        errors: Counter[tuple[type, str]] = Counter()
        for reading in self._iter_readings(is_probe=True):
            if isinstance(reading.result, TableView):
                return
            errors[type(reading.result), str(reading.result)] += 1
        raise PokerbotError(f"{self._file} cannot be replayed: {_select_cause(errors)}")

    def __iter__(self) -> Iterator[Observation]:
        return complete_hole_cards(self._iter_observations())

    def _iter_observations(self) -> Iterator[Observation | None]:
        """Yield each readable frame, and None for a frame without a table."""
        for result, table_image, is_continuous in self._iter_readings(is_probe=False):
            if isinstance(result, TableView):
                assert table_image is not None
                load_png = partial(encode_png, table_image)
                yield Observation(result, load_png, is_continuous=is_continuous)
                continue
            self.unreadable_count += 1
            if isinstance(result, TableNotFoundError):
                yield None

    def _iter_readings(self, *, is_probe: bool) -> Iterator[_Reading]:
        """Read each frame that changed. With `is_probe`, read them at growing intervals."""
        schedule, freeze_detector, is_continuous = _SearchSchedule(), FreezeDetector(), False
        result: TableView | Unreadable | Impossible | None = None
        last_luma: ImageArray = np.empty((0, 0))  # of the last frame that was passed to the reader
        confirmed_window = self._reader.table_window  # a failed reading may have mislocated it
        last_read_seconds = last_known_seconds = -math.inf
        for frame in self._decoder:
            seconds, luma, window = frame.seconds, frame.luma, self._get_window(frame)
            self._on_progress(seconds, self._decoder.duration_seconds)
            is_continuous &= seconds <= last_known_seconds + MAX_BLIND_SECONDS
            is_continuous &= not frame.follows_error
            was_readable = isinstance(result, TableView)
            # `Impossible` means that every region was read, so a brief one needs no search.
            is_stalled = seconds > last_known_seconds + _MAX_REDRAW_SECONDS
            can_search = (
                not window
                or isinstance(result, Unreadable)
                or (isinstance(result, Impossible) and is_stalled)
            )
            if not (search := can_search and schedule.claim(seconds, luma)):
                elapsed = seconds - last_read_seconds
                min_interval = min(seconds / 4, _MAX_PROBE_INTERVAL_SECONDS) if is_probe else 0
                if not window or elapsed < min_interval or isinstance(result, TableTooSmallError):
                    continue
                is_retry = not was_readable and elapsed >= _RETRY_INTERVAL_SECONDS
                threshold = 0 if is_retry else _NOISE_THRESHOLD
                if _measure_change(last_luma, luma, window) <= threshold:
                    last_known_seconds = seconds if was_readable else last_known_seconds
                    continue
            image = self._decoder.convert_to_bgr(frame)
            result = self._read_image(image, search=search)
            table_image = None
            if isinstance(result, TableView) and (window := self._get_window(frame)):
                table_image = window.crop(image).copy()  # the rest of the desktop is private
                confirmed_window = window
                schedule.reset(seconds, luma)
            elif isinstance(result, TableTooSmallError) or (
                not isinstance(result, TableNotFoundError)
                and self._get_window(frame) == confirmed_window
            ):
                schedule.postpone()
            view = result if isinstance(result, TableView) else None
            is_continuous &= not freeze_detector.may_follow_freeze(view, seconds)
            yield _Reading(result, table_image, is_continuous)
            last_luma, last_read_seconds = luma, seconds
            if isinstance(result, TableView):
                last_known_seconds, is_continuous = seconds, True

    def _read_image(
        self, image: ImageArray, *, search: bool
    ) -> TableView | Unreadable | Impossible:
        """Return the view or the error. A decision with one occluded hole card is a view."""
        try:
            return self._reader.read(image, search=search)
        except HoleCardOccludedError as error:
            return error.view if error.view.my_turn else error
        except (Unreadable, Impossible) as error:
            return error

    def _get_window(self, frame: Frame) -> Box | None:
        window = self._reader.table_window
        return window and window.intersect(Box(0, 0, frame.data.width, frame.data.height))


class _SearchSchedule:
    """Exponential backoff for searches of the whole frame, reset when the windows change."""

    def __init__(self) -> None:
        self._last_seconds, self._interval_seconds = -math.inf, _MIN_SEARCH_INTERVAL_SECONDS
        self._last_luma: ImageArray | None = None
        self._previous_luma: ImageArray | None = None

    def reset(self, seconds: float, luma: ImageArray) -> None:
        """Record a readable frame."""
        self._last_seconds, self._last_luma, self._interval_seconds = (
            seconds,
            luma,
            _MIN_SEARCH_INTERVAL_SECONDS,
        )

    def postpone(self) -> None:
        """Lengthen the interval, since a search rarely helps while the table is in place."""
        self._interval_seconds = max(self._interval_seconds, _LOCATED_SEARCH_INTERVAL_SECONDS)

    def claim(self, seconds: float, luma: ImageArray) -> bool:
        """Return whether a search is due and, if so, record it."""
        previous_luma, self._previous_luma = self._previous_luma, luma
        if seconds < self._last_seconds + _MIN_SEARCH_INTERVAL_SECONDS:
            return False
        if self._last_luma is None or _have_windows_changed(self._last_luma, luma):
            is_moving = previous_luma is not None and _have_windows_changed(previous_luma, luma)
            if is_moving and seconds < self._last_seconds + _MOTION_SEARCH_INTERVAL_SECONDS:
                return False
            self._interval_seconds = _MIN_SEARCH_INTERVAL_SECONDS
        elif seconds < self._last_seconds + self._interval_seconds:
            return False
        else:
            self._interval_seconds = min(3 * self._interval_seconds, _MAX_SEARCH_INTERVAL_SECONDS)
        self._last_seconds, self._last_luma = seconds, luma
        return True


def _measure_change(before: ImageArray, after: ImageArray, box: Box) -> float:
    """Return the maximum absolute luma difference in `box`; infinity if the sizes differ."""
    if before.shape != after.shape:
        return math.inf
    return cv2.norm(box.crop(before), box.crop(after), cv2.NORM_INF)


def _have_windows_changed(before: ImageArray, after: ImageArray) -> bool:
    if before.shape != after.shape:
        return True
    difference = cv2.absdiff(before[::16, ::16], after[::16, ::16])
    return bool((difference > _NOISE_THRESHOLD).mean() > _WINDOW_CHANGE_FRACTION)


def _select_cause(errors: Counter[tuple[type, str]]) -> str:
    """Return the most frequent message of the most frequent error type where a table was found."""
    if not errors:
        return "it has no frame that can be decoded"
    type_counts = Counter(error_type for error_type, _ in errors.elements())
    _, message = max(
        errors, key=lambda key: (key[0] is not TableNotFoundError, type_counts[key[0]], errors[key])
    )
    return message
