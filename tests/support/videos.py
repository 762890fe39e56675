"""Synthetic screen recordings."""

from fractions import Fraction

import av
import numpy as np

from pokerbot.vision import open_image

FRAMES_PER_SCREENSHOT = 3


def iter_desktop_images(screenshots, is_moved=True):
    """Yield each screenshot on a desktop. With `is_moved`, the window moves halfway through."""
    for index, screenshot in enumerate(screenshots):
        desktop = np.full((700, 1200, 3), 70, np.uint8)
        left = 150 if is_moved and index >= len(screenshots) // 2 else 31
        desktop[45:645, left : left + 1024] = open_image(screenshot)
        yield desktop


def write_video(file, images, codec="libx264", *, filters=(), rotation=0, last_seconds=None):
    """Encode each image for two seconds, after the FFmpeg `filters`."""
    options = {"preset": "veryfast"} if codec == "libx264" else {"deadline": "realtime"}
    frames = list(_convert_images(images, filters))
    with av.open(file, "w") as container:
        stream = container.add_stream(codec, 15, {"crf": "20", "bf": "0", **options})
        stream.cctx.width, stream.cctx.height = frames[0].width, frames[0].height
        stream.cctx.pix_fmt = frames[0].format.name
        for name in "colorspace", "color_trc", "color_primaries", "color_range":
            setattr(stream.cctx, name, getattr(frames[0], name))
        aspect_ratio = Fraction(images[0].shape[1], stream.cctx.width)
        stream.cctx.sample_aspect_ratio = aspect_ratio
        if rotation:
            stream.set_display_rotation(rotation)
        packets = []
        for index in range(FRAMES_PER_SCREENSHOT * len(frames)):
            frame = frames[index // FRAMES_PER_SCREENSHOT]
            frame.pts, frame.time_base = 10 * index, Fraction(1, 15)
            packets += stream.encode(frame)
        packets += stream.encode()
        if last_seconds:
            packets[-1].duration = int(last_seconds / packets[-1].time_base)
        container.mux(packets)


def _convert_images(images, filters):
    height, width, _ = images[0].shape
    graph = av.filter.Graph()
    source = graph.add_buffer(width=width, height=height, format="bgr24", time_base=Fraction(1, 15))
    nodes = [graph.add(*item) for item in filters or [("format", "yuv420p")]]
    graph.link_nodes(source, *nodes, graph.add("buffersink")).configure()
    for image in images:
        graph.vpush(av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "bgr24"))
        yield graph.vpull()
