"""Replay of screenshots, or of a video, through the play loop."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pokerbot.errors import PokerbotError
from pokerbot.journal.schema import Run
from pokerbot.play.replay.screenshots import iter_observations, read_screenshots
from pokerbot.play.replay.sources import ACCEPTED_SOURCES, Sources
from pokerbot.play.session import RunConfig, record_run
from pokerbot.play.spectator import Spectator, describe_gaps
from pokerbot.poker import TableView
from pokerbot.settings import get_calibration_directory
from pokerbot.tracking.observation import Observation
from pokerbot.tracking.state_filter import StateFilter
from pokerbot.util.progress import ProgressCallback, ignore_progress
from pokerbot.vision import NotAnImageError, Reader
lazy from pokerbot.play.replay.video import VideoSource

_MAX_NAMED_FILE_COUNT = 3


def replay_captures(
    config: RunConfig, sources: Sources, on_progress: ProgressCallback = ignore_progress
) -> Run:
    """Replay the video or the screenshots of `sources`. Progress is in seconds or in files."""
    reader = Reader(get_calibration_directory(), is_video=bool(sources.video))
    if sources.video:
        run = _replay_video(config, sources.video, reader, on_progress)
    else:
        run = _replay_screenshots(config, sources, reader, on_progress)
    for message in describe_gaps(run.hands):
        config.observer.on_message(message)
    return run


def _replay_screenshots(
    config: RunConfig, sources: Sources, reader: Reader, on_progress: ProgressCallback
) -> Run:
    files = list(sources.images)
    for source in sources.runs:
        if not source.has_all_screenshots:
            raise PokerbotError(
                f"{source.path} has a journal but not all of its screenshots:"
                " replay it without other sources"
            )
        files += source.screenshots
    views, errors = dict[Path, TableView](), dict[Path, str]()
    for file_count, (file, _, result) in enumerate(read_screenshots(files, reader), 1):
        on_progress(file_count, len(files))
        if isinstance(result, TableView):
            views[file] = result
        elif not isinstance(result, NotAnImageError):
            errors[file] = str(result)
    if not views:
        reason = f" ({_describe_errors(errors)})" if errors else f"; {ACCEPTED_SOURCES}"
        raise PokerbotError(f"no screenshot of a PokerTH table was found that can be read{reason}")
    continuous_files = {
        file
        for source in sources.runs
        if source.run.start.source in ("private", "attached")
        and errors.keys().isdisjoint(source.screenshots)
        for file in source.screenshots
    }
    observations = iter_observations(views, continuous_files)
    run, skipped_count = _record_observations(config, observations, is_video=False)
    _report_skipped_frames(config, skipped_count + len(errors), _describe_errors(errors))
    return run


def _replay_video(
    config: RunConfig, file: Path, reader: Reader, on_progress: ProgressCallback
) -> Run:
    video = VideoSource(file, reader, on_progress)
    video.locate_table()  # fails before an earlier run is archived
    run, skipped_count = _record_observations(config, video, is_video=True)
    _report_skipped_frames(config, skipped_count + video.unreadable_count, "")
    if video.is_damaged:
        config.observer.on_message(f"{file} is damaged or truncated: some frames are missing.")
    return run


def _record_observations(
    config: RunConfig, observations: Iterable[Observation], *, is_video: bool
) -> tuple[Run, int]:
    """Return the run, and the number of frames that showed a partly drawn state."""
    states = StateFilter(observations, config.observer.on_message)
    run = record_run(config, Spectator(states, is_stream=is_video), "replay")
    return run, states.skipped_frame_count


def _describe_errors(errors: dict[Path, str]) -> str:
    """Name one file for each of the most frequent errors."""
    first_files = {message: file for file, message in reversed(errors.items())}
    counts = Counter(errors.values())
    descriptions = [
        f"{first_files[message].name}{f' and {count - 1:,} more' * (count > 1)}: {message}"
        for message, count in counts.most_common(_MAX_NAMED_FILE_COUNT)
    ]
    return "; ".join(descriptions) + "; ..." * (len(counts) > _MAX_NAMED_FILE_COUNT)


def _report_skipped_frames(config: RunConfig, count: int, details: str) -> None:
    if count:
        config.observer.on_message(
            f"Skipped {count:,} partly drawn or unreadable frame{'s' * (count != 1)}"
            + (f" ({details})." if details else ".")
        )
