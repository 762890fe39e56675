"""Read runs' screenshots, as saved and after random distortions, and count the errors.

    uv run scripts/validation/check_readings.py DIR... [--form NAME]... [--count N] [--seed S]

A saved screenshot is compared with its journal record, if its directory has a journal. A distorted
copy is compared with the reading of the saved screenshot, in every field.
"""

import argparse
import contextlib
import copy
import io
import itertools
import random
import sys
from collections import Counter, defaultdict
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

from pokerbot.journal.reader import read_run
from pokerbot.poker import Impossible
from pokerbot.settings import get_calibration_directory
from pokerbot.vision import Reader, Unreadable, open_image

RESAMPLING_FILTERS = ("BILINEAR", "BICUBIC", "LANCZOS", "BOX", "HAMMING", "NEAREST")

# Each distortion returns the new image and a description of its random parameters.


def resize_image(min_factor, max_factor, image, rng):
    factor, filter_name = rng.uniform(min_factor, max_factor), rng.choice(RESAMPLING_FILTERS)
    size = round(image.width * factor), round(image.height * factor)
    return image.resize(size, Image.Resampling[filter_name]), f"{factor:.3f} {filter_name}"


def crop_image(image, rng):
    left, top, right, bottom = (rng.randrange(max_margin) for max_margin in (60, 42, 28, 190))
    box = left, top, image.width - right, image.height - bottom
    return image.crop(box), box


def apply_night_light(image, rng):
    """Simulate a color temperature between about 5,500 K and 2,700 K."""
    strength = rng.uniform(0.2, 1)
    gains = 1, 1 - 0.33 * strength, 1 - 0.65 * strength
    return Image.fromarray((np.asarray(image) * gains).astype(np.uint8)), f"{strength:.2f}"


def paste_on_desktop(image, rng):
    """Paste `image` at a random position on a larger, random background."""
    extra_width, extra_height = rng.randrange(40, 700), rng.randrange(40, 400)
    size = image.width + extra_width, image.height + extra_height
    noise = Image.frombytes("RGB", (40, 30), rng.randbytes(3600))
    desktop = noise.resize(size, Image.Resampling[rng.choice(RESAMPLING_FILTERS)])
    desktop.paste(image, position := (rng.randrange(extra_width), rng.randrange(extra_height)))
    return desktop, position


def compress_jpeg(quality, image, _):
    image.save(stream := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(stream), ""


DISTORTIONS = {
    "resized": [partial(resize_image, 0.75, 2)],
    "small": [partial(resize_image, 0.65, 0.75)],
    "small-jpeg": [partial(resize_image, 0.65, 0.75), partial(compress_jpeg, 85)],
    "tiny": [partial(resize_image, 0.5, 0.65)],
    "cropped": [crop_image],
    "tinted": [apply_night_light],
    "desktop": [paste_on_desktop],
    "palette": [lambda image, _: (image.quantize(), "")],
    "dithered": [lambda image, _: (image.convert("P"), "")],
    "jpeg": [partial(compress_jpeg, 90)],
    "desktop-jpeg": [paste_on_desktop, partial(compress_jpeg, 75)],
    "mixed": [
        crop_image,
        apply_night_light,
        paste_on_desktop,
        partial(resize_image, 0.9, 1.5),
        partial(compress_jpeg, 90),
    ],
}


def compare_views(view, expected, is_cropped):
    """Describe the differing fields, except local-game indicators and those that a crop removes."""
    view = copy.replace(view, not_local=expected.not_local, pause=expected.pause)
    if is_cropped:
        markers = {seat.number: seat.puck for seat in expected.seats}
        seats = (copy.replace(s, puck=s.puck or markers.get(s.number)) for s in view.seats)
        view = copy.replace(view, seats=tuple(seats))
        if view.offer and expected.offer and view.offer.raise_amount is None:
            buttons = copy.replace(expected.offer, to_call=view.offer.to_call)
            view = copy.replace(view, offer=buttons)
    actual_fields, expected_fields = (
        {*asdict(copy.replace(v, seats=(), offer=None)).items(), *v.seats, v.offer}
        for v in (view, expected)
    )
    return view != expected and (
        f"{actual_fields - expected_fields}, expected {expected_fields - actual_fields}"
    )


def compare_with_record(view, record):
    hero, to_call = view.hero, view.offer and view.offer.to_call
    actual = hero.cards, view.board, view.pot, to_call, hero.stack, len(view.opponents)
    expected = record.hole, record.board, record.pot, record.to_call, record.stack, record.opponents
    return actual != expected and f"{actual}, expected {expected}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--form", action="append", choices=DISTORTIONS)
    parser.add_argument("--count", type=int, default=50, help="copies per form")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    reader, counts = Reader(get_calibration_directory()), defaultdict(Counter)
    files = [
        file for directory in arguments.directories for file in sorted(directory.glob("*.png"))
    ]
    records = {
        directory / record.screenshot: record
        for directory in arguments.directories
        if (directory / "run.jsonl").exists()
        for _, record in read_run(directory).iter_decisions()
    }

    def check_frame(form, description, frame, find_mismatch):
        try:
            view = reader.read(frame)
            outcome = "wrong" if (detail := find_mismatch(view)) else "correct"
        except (Unreadable, Impossible) as error:
            view, outcome, detail = None, "rejected", error
        counts[form][outcome] += 1
        if detail:
            print(f"{outcome}: {description} as {form}: {detail}", flush=True)
        return view

    @cache
    def check_original(file):
        record = records.get(file)
        return check_frame(
            "saved", file, open_image(file), lambda v: record and compare_with_record(v, record)
        )

    with contextlib.suppress(KeyboardInterrupt):
        for index, form in itertools.product(range(arguments.count), arguments.form or DISTORTIONS):
            rng = random.Random(f"{arguments.seed} {form} {index}")
            if expected := check_original(file := rng.choice(files)):
                image, description = Image.open(file).convert("RGB"), f"{file} #{index}"
                for distort in DISTORTIONS[form]:
                    image, parameters = distort(image, rng)
                    description += f" {parameters}"
                frame = np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
                is_cropped = crop_image in DISTORTIONS[form]
                find_mismatch = partial(compare_views, expected=expected, is_cropped=is_cropped)
                check_frame(form, description, frame, find_mismatch)
    for form, count in counts.items():
        outcomes = (f"{count[outcome]} {outcome}" for outcome in ("correct", "rejected", "wrong"))
        print(f"{form}: {', '.join(outcomes)}")
    return any(count["wrong"] for count in counts.values())


if __name__ == "__main__":
    sys.exit(main())
