"""Video decoding, with the rotation, pixel aspect ratio and color space that a player applies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import av
import av.filter
import numpy as np
from av.video.reformatter import ColorTrc

from pokerbot.errors import PokerbotError
from pokerbot.play.replay.sources import ACCEPTED_SOURCES, VIDEO_SUFFIXES
from pokerbot.vision import MAX_PIXEL_COUNT, ImageArray

_CONTAINER_FORMATS = "mov,matroska,avi,flv,mpegts,ogg,gif"
"""Playlist formats are excluded: they could name URLs to fetch."""
_DEFAULT_FRAME_RATE = 30
_DURATION_TOLERANCE_SECONDS = 1.0
_HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_HDR_CONVERSION = "out_transfer=iec61966-2-1:out_primaries=bt709:intent=perceptual"
_ROTATION_FILTERS = {
    90: [("transpose", "cclock")],
    180: [("hflip", ""), ("vflip", "")],
    270: [("transpose", "clock")],
}


class Frame(NamedTuple):
    """A decoded frame in display orientation, with square pixels."""

    seconds: float
    data: av.VideoFrame
    follows_error: bool
    """Whether a packet since the previous frame could not be decoded."""

    @property
    def luma(self) -> ImageArray:
        """The 8-bit luma plane, shape (height, width). For most videos it is not copied."""
        frame = self.data
        if not frame.format.is_planar or frame.format.components[0].bits != 8:
            frame = frame.reformat(format="gray")
        plane = frame.planes[0]
        rows: ImageArray = np.asarray(plane, np.uint8).reshape(-1, plane.line_size)
        return rows[: frame.height, : frame.width]


class VideoDecoder:
    """An iterable of the frames of `file`. Each iteration starts from the first frame."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self.duration_seconds: float | None = None
        self.is_damaged = False
        """Whether a packet was invalid, or the packets end before the stated duration."""
        self._graphs: dict[tuple[object, ...], av.filter.Graph] = {}

    def __iter__(self) -> Iterator[Frame]:
        with self._open_container() as container:
            stream = container.streams.video[0]
            stream.cctx.thread_type = "AUTO"
            start_seconds = (container.start_time or 0) / av.time_base
            self.duration_seconds = container.duration and container.duration / av.time_base
            frame_count, end_seconds, has_error = 0, 0.0, False
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    packet_end = (packet.pts + (packet.duration or 0)) * packet.time_base
                    end_seconds = max(end_seconds, float(packet_end))
                if packet.stream is not stream:
                    continue
                try:
                    frames = stream.decode(packet)
                except av.InvalidDataError:
                    self.is_damaged = has_error = True
                    continue
                for frame in frames:
                    seconds = frame_count / _DEFAULT_FRAME_RATE
                    seconds = seconds if frame.time is None else frame.time - start_seconds
                    self._check_size(frame.width, frame.height)
                    geometry_filters = _get_geometry_filters(frame, _get_aspect_ratio(stream))
                    frame = self._apply_filters(frame, geometry_filters)
                    yield Frame(seconds, frame, has_error or frame.is_corrupt)
                    frame_count, has_error = frame_count + 1, False
            if end_seconds and self.duration_seconds:
                self.is_damaged |= end_seconds < self.duration_seconds - _DURATION_TOLERANCE_SECONDS

    def convert_to_bgr(self, frame: Frame) -> ImageArray:
        """Return `frame` as an 8-bit sRGB image in BGR order, tone-mapping an HDR frame."""
        options = _HDR_CONVERSION if frame.data.color_trc in _HDR_TRANSFERS else ""
        filters = [("scale", options), ("format", "bgr24")]
        image: ImageArray = self._apply_filters(frame.data, filters).to_ndarray()
        return image

    def _apply_filters(self, frame: av.VideoFrame, filters: list[tuple[str, str]]) -> av.VideoFrame:
        if not filters:
            return frame
        key = (frame.width, frame.height, frame.format.name, *filters)
        if key not in self._graphs:
            graph = self._graphs[key] = av.filter.Graph()
            source = graph.add_buffer(
                width=frame.width,
                height=frame.height,
                format=frame.format,
                time_base=frame.time_base,
            )
            nodes = [graph.add(name, options) for name, options in filters]
            graph.link_nodes(source, *nodes, graph.add("buffersink")).configure()
        self._graphs[key].vpush(frame)
        return self._graphs[key].vpull()

    def _check_size(self, width: int, height: int) -> None:
        if width * height > MAX_PIXEL_COUNT:
            raise PokerbotError(
                f"{self._file} has {width}×{height} frames: the limit is {MAX_PIXEL_COUNT:,} pixels"
            )

    @contextmanager
    def _open_container(self) -> Iterator[av.container.InputContainer]:
        options = {"format_whitelist": _CONTAINER_FORMATS}
        try:
            with self._file.open("rb") as file, av.open(file, "r", options=options) as container:
                if not container.streams.video:
                    raise PokerbotError(f"{self._file} has no video stream")
                stream = container.streams.video[0]
                aspect_ratio = _get_aspect_ratio(stream)
                stretch = max(aspect_ratio, 1 / aspect_ratio)
                self._check_size(round(stream.cctx.width * stretch), stream.cctx.height)
                yield container
        except (av.FFmpegError, OSError) as error:
            if self._file.suffix.lower() in VIDEO_SUFFIXES:
                raise PokerbotError(
                    f"{self._file} cannot be decoded as a video: {error.strerror}"
                ) from error
            raise PokerbotError(
                f"{self._file} is not an image, a zip file or a video: {ACCEPTED_SOURCES}"
            ) from error


def _get_aspect_ratio(stream: av.VideoStream) -> float:
    """Return a pixel's width divided by its height."""
    return float(stream.sample_aspect_ratio) if stream.sample_aspect_ratio else 1.0


def _get_geometry_filters(frame: av.VideoFrame, aspect_ratio: float) -> list[tuple[str, str]]:
    """Return the filters that stretch `frame` to square pixels, and rotate it upright."""
    filters = list(_ROTATION_FILTERS.get(frame.rotation % 360, ()))
    if aspect_ratio != 1:
        width = round(frame.width * max(1, aspect_ratio))
        height = round(frame.height / min(1, aspect_ratio))
        filters.insert(0, ("scale", f"{width}:{height}:flags=lanczos"))
    return filters
