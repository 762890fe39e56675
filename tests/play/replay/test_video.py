import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from pokerbot.errors import PokerbotError
from pokerbot.journal.reader import read_run
from pokerbot.play.replay.video import VideoSource
from pokerbot.util.progress import ignore_progress
from pokerbot.vision import HoleCardOccludedError, Reader, open_image
from support import EXAMPLE_DIRECTORY
from support.videos import iter_desktop_images, write_video

HANDS = list(read_run(EXAMPLE_DIRECTORY).iter_played_hands())
HAND = next(hand for hand in HANDS if len(hand.turns) > 1)
SCREENSHOTS = [EXAMPLE_DIRECTORY / record.screenshot for record in (*HAND.turns, HAND)]
EXPECTED_DECISIONS = [(turn.hole, turn.board, turn.pot) for turn in HAND.turns]
HDR_FILTERS = [
    ("setparams", "color_trc=iec61966-2-1:color_primaries=bt709"),
    ("scale", "out_transfer=smpte2084:out_primaries=bt2020:out_color_matrix=bt2020"),
    ("format", "yuv420p10le"),
]


def read_decisions(file):
    """Return the distinct decisions in a video, and its source."""
    video = VideoSource(file, Reader(is_video=True), ignore_progress)
    video.locate_table()
    views = [observation.view for observation in video if observation.view.my_turn]
    return list(dict.fromkeys((view.hero.cards, view.board, view.pot) for view in views)), video


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain.mp4", {}),
        ("vp9.webm", {"codec": "libvpx-vp9"}),
        ("rotated-90.mp4", {"rotation": 90}),
        ("rotated-180.mp4", {"rotation": 180}),
        ("rotated-270.mp4", {"rotation": -90}),
        ("anamorphic.mp4", {"filters": [("scale", "1600:700"), ("format", "yuv420p")]}),
        ("hdr.mkv", {"filters": HDR_FILTERS}),
        ("long-last-frame.mp4", {"last_seconds": 10}),
        ("long-last-frame.mkv", {"last_seconds": 10}),
    ],
)
def test_video_variant_gives_all_decisions(tmp_path, name, options):
    quarter_turns = -options.get("rotation", 0) // 90
    images = [np.rot90(image, quarter_turns) for image in iter_desktop_images(SCREENSHOTS)]
    write_video(tmp_path / name, images, **options)
    decisions, video = read_decisions(tmp_path / name)
    assert decisions == EXPECTED_DECISIONS
    assert not video.is_damaged


def test_video_truncated_file_is_damaged(tmp_path):
    write_video(file := tmp_path / "a.mkv", list(iter_desktop_images(SCREENSHOTS * 2)))
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    assert read_decisions(file)[1].is_damaged


@pytest.mark.parametrize("index", [0, 1])
def test_video_occluded_hole_card_is_completed_from_other_frame(tmp_path, index):
    files = list(SCREENSHOTS)
    with Image.open(files[index]) as image:
        ImageDraw.Draw(image).polygon([(512, 355), (512, 373), (524, 368)], "black", "white")
        image.save(occluded_file := tmp_path / "pointer.png")
    with pytest.raises(HoleCardOccludedError):
        Reader().read(open_image(occluded_file))
    files[index] = occluded_file
    write_video(tmp_path / "a.mp4", list(iter_desktop_images(files + files[-1:] * len(files))))
    assert read_decisions(tmp_path / "a.mp4")[0] == EXPECTED_DECISIONS


def test_video_small_table_is_refused_with_cause_after_few_searches(tmp_path, monkeypatch):
    images = [
        cv2.resize(image, None, fx=0.52, fy=0.52, interpolation=cv2.INTER_AREA)
        for image in iter_desktop_images(SCREENSHOTS * 8, is_moved=False)
    ]
    write_video(tmp_path / "a.mp4", [*images, np.zeros_like(images[0])])
    reads, read = [], Reader.read
    monkeypatch.setattr(
        Reader, "read", lambda *a, search: reads.append(search) or read(*a, search=search)
    )
    with pytest.raises(PokerbotError, match="too small"):
        read_decisions(tmp_path / "a.mp4")
    assert 1 <= len(reads) <= 6
