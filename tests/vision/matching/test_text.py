"""Recognition of amounts in any locale and at any scale."""

import contextlib
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.vision import Unreadable
from pokerbot.vision.matching.text import TextMatcher
from pokerbot.vision.model.layout import TextRole

FONT_DIRECTORIES = sorted((TEMPLATE_DIRECTORY / "glyphs").iterdir())


def render_label(text, scale=1, baseline_offset=0):
    image = Image.new("L", (round(92 * scale), round(15 * scale)))
    font = ImageFont.truetype("DejaVuSans-Bold.ttf", 10 * scale, layout_engine=0)
    ImageDraw.Draw(image).text(
        (3 * scale, 11 * scale + baseline_offset), text, 255, font, anchor="ls"
    )
    return image


def read_label(matcher, image):
    return matcher.read_amount(np.asarray(image, np.float32) / 255, TextRole.SEAT)


@pytest.mark.parametrize(
    "text",
    ["$9'876'540", "$9\u2019876\u2019540", "$98,76,540", "$9876540", "$٩٬٨٧٦٬٥٤٠", "$۹٬۸۷۶٬۵۴۰"],
)
@pytest.mark.parametrize("scale", [1, 2.5])
def test_read_amount_in_any_locale_succeeds(text, scale):
    assert read_label(TextMatcher(FONT_DIRECTORIES, scale), render_label(text, scale)) == 9_876_540


@pytest.mark.parametrize("filter_name", ["NEAREST", "BOX", "BILINEAR", "LANCZOS"])
def test_read_amount_after_resize_is_correct_or_rejected(filter_name):
    rng, read_count = random.Random(filter_name), 0
    for height in (12, 13, 16, 22, 30):
        matcher, size = (
            TextMatcher(FONT_DIRECTORIES, height / 15),
            (round(92 * height / 15), height),
        )
        for amount in (rng.randrange(10 ** rng.randrange(2, 8)) for _ in range(12)):
            image = render_label(f"${amount:,}").resize(size, Image.Resampling[filter_name])
            with contextlib.suppress(Unreadable):
                assert read_label(matcher, image) == amount
                read_count += 1
    assert read_count >= 59


@pytest.mark.parametrize("baseline_offset", [-1, 0, 1])
def test_read_amount_at_double_scale_succeeds_at_any_baseline(baseline_offset):
    matcher = TextMatcher(FONT_DIRECTORIES, 2)
    for amount in (4960, 4980, 8536, 6089):
        assert read_label(matcher, render_label(f"${amount}", 2, baseline_offset)) == amount
