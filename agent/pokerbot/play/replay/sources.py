"""Resolution of the paths that a user passes into screenshots, runs and videos."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from pokerbot.errors import PokerbotError
from pokerbot.journal.reader import read_run
from pokerbot.journal.run_directory import DERIVED_FILENAMES
from pokerbot.journal.schema import JOURNAL_FILENAME, Run
from pokerbot.journal.screenshot_names import ScreenshotName
from pokerbot.util.archive import extract_zip
from pokerbot.vision import IMAGE_FORMATS

MAX_FILE_COUNT = 200_000
MAX_UNPACKED_BYTES = 20_000_000_000
ACCEPTED_SOURCES = "replay takes directories, zip files or screenshots, or one video"
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".flv", ".ts", ".ogv")


@dataclass(frozen=True)
class RunDirectory:
    """A directory that contains a journal."""

    path: Path
    run: Run
    screenshots: list[Path]
    """The run's screenshots that exist."""
    named_count: int
    """The number of screenshots that the journal names."""
    missing_count: int

    @property
    def has_all_screenshots(self) -> bool:
        return self.named_count > 0 and not self.missing_count


@dataclass
class Sources:
    images: list[Path] = field(default_factory=list)
    """Files outside any run's directory. They may not all be images."""
    runs: list[RunDirectory] = field(default_factory=list)
    video: Path | None = None


@contextmanager
def open_sources(paths: Iterable[Path], output_directory: Path) -> Iterator[Sources]:
    """Classify `paths`. Zip files stay extracted until the context exits.

    Raises:
        PokerbotError: If a path cannot be replayed, or cannot be combined with the others.
    """
    sources, videos = Sources(), list[Path]()
    with ExitStack() as stack:
        for path in dict.fromkeys(paths):
            if path.name == JOURNAL_FILENAME:
                path = path.parent
            elif _is_zip(path):
                directory = Path(stack.enter_context(tempfile.TemporaryDirectory("", "pokerbot-")))
                extract_zip(
                    path,
                    directory / path.name,
                    max_file_count=MAX_FILE_COUNT,
                    max_bytes=MAX_UNPACKED_BYTES,
                )
                path = directory / path.name
            if path.is_dir():
                videos += _add_directory(sources, path, output_directory)
            elif path.name in DERIVED_FILENAMES or path.suffix.lower() == ".phhs":
                raise PokerbotError(f"{path} is a report, not a capture: {ACCEPTED_SOURCES}")
            else:
                (sources.images if _is_still_image(path) else videos).append(path)
        if len(videos) == 1 and not (sources.images or sources.runs):
            sources.video = videos[0]
        elif video := next((file for file in videos if _has_video_suffix(file)), None):
            raise PokerbotError(f"{video} is a video: replay it without other sources")
        else:
            sources.images += (
                videos  # as from a shell wildcard: files that are no images are ignored
            )
        yield sources


def find_images(paths: Iterable[Path]) -> list[Path]:
    """Replace each directory in `paths` by its image files, at any depth and in natural order."""
    return [
        file
        for path in paths
        for file in (filter(_has_image_suffix, _list_files(path)) if path.is_dir() else [path])
    ]


def get_natural_sort_key(file: Path) -> list[str]:
    """Return a key that compares digit sequences as numbers, so that 2 precedes 10."""
    parts = re.split(r"(\d+)", str(file.parent / file.stem))
    return [part.zfill(30) if part.isdigit() else part for part in parts]


def _add_directory(sources: Sources, root: Path, output_directory: Path) -> list[Path]:
    """Add the runs and files under `root` to `sources`. Return its videos if it has no others."""
    if root.resolve() == output_directory.resolve():
        raise PokerbotError(f"replay would replace the files in {root}: choose another --out")
    if (root / "arena.jsonl").is_file() and not (root / JOURNAL_FILENAME).is_file():
        raise PokerbotError(
            f"{root} is an arena: run `pokerbot report` on it, then replay a directory in its runs/"
        )
    runs, files = list[RunDirectory](), list[Path]()
    for directory, subdirectories, filenames in _walk_visible(root):
        if JOURNAL_FILENAME in filenames:
            subdirectories.clear()  # they contain archived runs
            if directory.resolve() != output_directory.resolve():
                runs.append(_inspect_run(directory, filenames))
        else:
            files += [directory / name for name in filenames]
    has_images = any(map(_has_image_suffix, files))
    videos = list(filter(_has_video_suffix, files))
    # An earlier replay's output duplicates the captures next to it.
    original_runs = [item for item in runs if item.run.start.source != "replay"]
    runs = original_runs if has_images or videos or original_runs else runs
    if videos and not (has_images or runs):
        return videos
    sources.runs += runs
    sources.images += files if has_images or not runs else []
    return []


def _inspect_run(directory: Path, filenames: list[str]) -> RunDirectory:
    run = read_run(directory)
    named = {
        Path(screenshot).name
        for hand in run.iter_played_hands()
        for screenshot in (hand.screenshot, *(turn.screenshot for turn in hand.turns))
        if screenshot
    }
    screenshots = [
        directory / name
        for name in filenames
        if name in named or (ScreenshotName.parse(name) and name.endswith(".png"))
    ]
    return RunDirectory(directory, run, screenshots, len(named), len(named - set(filenames)))


def _list_files(root: Path) -> list[Path]:
    files = (directory / name for directory, _, names in _walk_visible(root) for name in names)
    return sorted(files, key=get_natural_sort_key)


def _walk_visible(root: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `Path.walk`, but only with regular files, and without hidden files and directories."""
    file_count = 0
    for directory, subdirectories, filenames in root.walk(on_error=_raise_error):
        subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
        if (file_count := file_count + len(filenames)) > MAX_FILE_COUNT:
            raise PokerbotError(f"{root} contains more than {MAX_FILE_COUNT:,} files")
        visible = (name for name in sorted(filenames) if not name.startswith("."))
        yield directory, subdirectories, [name for name in visible if (directory / name).is_file()]


def _raise_error(error: OSError) -> None:
    raise error


def _is_zip(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() == ".zip"


def _has_image_suffix(file: Path) -> bool:
    return Image.registered_extensions().get(file.suffix.lower()) in IMAGE_FORMATS


def _has_video_suffix(file: Path) -> bool:
    return file.suffix.lower() in VIDEO_SUFFIXES


def _is_still_image(file: Path) -> bool:
    """Return whether `file` is an image other than an animated GIF, or is named like one."""
    try:
        with Image.open(file, formats=IMAGE_FORMATS) as image:
            return not (image.format == "GIF" and getattr(image, "is_animated", False))
    except OSError, SyntaxError, ValueError, Image.DecompressionBombError:
        return _has_image_suffix(file)
