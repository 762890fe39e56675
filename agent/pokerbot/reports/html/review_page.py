"""`review.html`: the review of one or more runs, with its screenshots embedded."""

import base64
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from PIL import Image

from pokerbot.reports import html, review_text
from pokerbot.reports.html import charts
from pokerbot.reports.review_data import MistakeData, ReviewData

_MAX_EMBEDDED_SCREENSHOT_COUNT = 100
_MAX_SCREENSHOT_SIZE = (1280, 800)
_JPEG_QUALITY = 80


def stream_review_page(review: ReviewData) -> Iterator[str]:
    """Render the page incrementally. It loads no other file."""
    urls = [
        _encode_screenshot(review, mistake) if index < _MAX_EMBEDDED_SCREENSHOT_COUNT else ""
        for index, mistake in enumerate(review.mistakes)
    ]
    losses = {
        f"{number}. {sitting.started[:16].replace('T', ' ')}": sitting.loss_bb_per_100
        for number, sitting in enumerate(review.sittings, 1)
        if sitting.loss_bb_per_100 is not None
    }
    return html.stream_template(
        "review.html",
        **build_review_context(review, urls),
        trend_chart=review.trend
        and charts.render_bar_chart(list(losses), list(losses.values()), [None] * len(losses)),
        script=html.load_script("common.js", "review.js"),
    )


def build_review_context(review: ReviewData, screenshot_urls: Sequence[str]) -> dict[str, object]:
    """Return the variables of `review_section.html`, given a URL or "" for each mistake."""
    return {
        "review": review,
        "review_text": review_text,
        "mistake_numbers": {
            (mistake.sitting, mistake.hand_num, mistake.step): number
            for number, mistake in enumerate(review.mistakes, 1)
        },
        "screenshot_urls": screenshot_urls,
        "to_builtins": msgspec.to_builtins,
    }


def _encode_screenshot(review: ReviewData, mistake: MistakeData) -> str:
    """Return a JPEG data URL, or an empty string if the screenshot is missing or unreadable."""
    file = Path(review.sittings[mistake.sitting].directory) / Path(mistake.screenshot or "").name
    if not file.is_file():
        return ""
    buffer = io.BytesIO()
    try:
        with Image.open(file, formats=["PNG"]) as image:
            image.thumbnail(_MAX_SCREENSHOT_SIZE)
            image.convert("RGB").save(buffer, "JPEG", quality=_JPEG_QUALITY)
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        return ""
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
