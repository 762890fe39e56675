"""Extraction of untrusted zip files, with limits."""

import os
import zipfile
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pokerbot.errors import PokerbotError


def extract_zip(file: Path, directory: Path, *, max_file_count: int, max_bytes: int) -> None:
    """Extract `file` into `directory`, preserving modification times.

    `zipfile` confines member paths to `directory`, and each member to its declared size.

    Raises:
        PokerbotError: If the zip is invalid, or, before extracting, if it exceeds a limit.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            total_bytes = sum(member.file_size for member in members)
            if len(members) > max_file_count or total_bytes > max_bytes:
                raise PokerbotError(
                    f"{file} is too large: it has {len(members):,} files and unpacks to"
                    f" {total_bytes / 1e6:,.0f} MB; the limits are {max_file_count:,} files and"
                    f" {max_bytes / 1e6:,.0f} MB"
                )
            # zipfile does not bound the memory of the other decompressors.
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
                raise PokerbotError(f"{file} is not Deflate-compressed: extract it first")
            if any(member.flag_bits & 1 for member in members):
                raise PokerbotError(f"{file} is encrypted: extract it first")
            for member in members:
                path = archive.extract(member, directory)
                with suppress(ValueError):  # the format allows a month or day of 0
                    timestamp = datetime(*member.date_time).timestamp()
                    os.utime(path, (timestamp, timestamp))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PokerbotError(f"{file} is not a valid zip file: {error}") from error
