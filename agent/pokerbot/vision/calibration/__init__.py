"""Calibration of a deck or a table style from its files, or of a font from screenshots."""

import itertools
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pokerbot.util.archive import extract_zip
from pokerbot.vision.calibration.decks import calibrate_deck
from pokerbot.vision.calibration.fonts import calibrate_font
from pokerbot.vision.calibration.limits import MAX_FILE_COUNT, MAX_UNPACKED_BYTES
from pokerbot.vision.calibration.styles import calibrate_styles
from pokerbot.vision.errors import CalibrationError

_DEPTH_PATTERNS = ["*/" * depth for depth in range(7)]


def calibrate_sources(sources: Sequence[Path], calibration_directory: Path, name: str) -> str:
    """Store the templates of `sources` in `calibration_directory`, and return a report."""
    name = re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "own"

    def get_output_directory(kind: str) -> Path:
        suffixes = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        directories = (calibration_directory / kind / f"{name}{suffix}" for suffix in suffixes)
        return next(directory for directory in directories if not directory.exists())

    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory)
        paths = [_resolve_source(source, root / str(i)) for i, source in enumerate(sources)]
        for source, path in zip(sources, paths, strict=True):
            if not (assets := _find_asset_directories(path)):
                continue
            if len(assets) > 1 or len(sources) > 1:
                raise CalibrationError(f"{source}: pass one deck or table style at a time")
            ((directory, is_style),) = assets.items()
            if is_style:
                return calibrate_styles(directory, get_output_directory("tables"))
            return calibrate_deck(directory, calibration_directory, get_output_directory("cards"))
        files = [file for path in paths for file in _list_files(path, root in path.parents)]
        return calibrate_font(files, calibration_directory, get_output_directory("glyphs"))


def _resolve_source(source: Path, extraction_directory: Path) -> Path:
    """Return a zip's extracted content, an XML file's directory, or else `source` itself."""
    if source.is_dir() or source.suffix.lower() not in (".zip", ".xml"):
        return source
    if source.suffix.lower() == ".xml":
        return source.parent
    extraction_directory.mkdir()
    extract_zip(
        source, extraction_directory, max_file_count=MAX_FILE_COUNT, max_bytes=MAX_UNPACKED_BYTES
    )
    shutil.rmtree(extraction_directory / "__MACOSX", ignore_errors=True)
    return extraction_directory


def _find_asset_directories(path: Path) -> dict[Path, bool]:
    """Map each outermost directory with a deck or a table style to whether it is a style."""
    for depth in _DEPTH_PATTERNS if path.is_dir() else ():
        assets = {file.parent: False for file in path.glob(f"{depth}flipside.png")}
        for file in filter(Path.is_file, path.glob(f"{depth}*.xml")):
            with file.open("rb") as stream:
                if match := re.search(rb"<(TableStyle|CardDeck)\b", stream.read(100_000)):
                    assets[file.parent] = match[1] == b"TableStyle"
        if assets:
            return assets
    return {}


def _list_files(path: Path, recursive: bool) -> list[Path]:
    paths = sorted(path.rglob("*") if recursive else path.iterdir()) if path.is_dir() else [path]
    return [file for file in paths if file.is_file()]
