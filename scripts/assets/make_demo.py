"""Render the README's animation from a run's screenshots and journal.

uv run scripts/assets/make_demo.py results/example docs/demo.gif
"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from pokerbot.journal.reader import read_run

WIDTH, HEIGHT, CAPTION_HEIGHT = 768, 450, 34


def render_frame(screenshot_file, caption):
    frame = Image.new("RGB", (WIDTH, HEIGHT + CAPTION_HEIGHT))
    table = Image.open(screenshot_file).filter(ImageFilter.GaussianBlur(0.4))
    frame.paste(table.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS))
    font, position = ImageFont.truetype("DejaVuSansMono", 15), (10, HEIGHT + CAPTION_HEIGHT // 2)
    ImageDraw.Draw(frame).text(position, caption, "white", font, anchor="lm")
    return frame


def iter_frames(run_directory):
    for hand in read_run(run_directory).iter_played_hands():
        for record in hand.turns:
            cards = " | ".join(" ".join(cards) for cards in (record.hole, record.board) if cards)
            decision = f"equity {record.equity.equity_pct:.1f}% → {record.decision}"
            caption = f"hand {hand.number}  {cards}  {decision}"
            yield render_frame(run_directory / record.screenshot, caption)
        caption = f"hand {hand.number}  {hand.result} {hand.net_chips:+}"
        yield render_frame(run_directory / hand.screenshot, caption)


def write_animation(run_directory, output_file):
    frames = list(iter_frames(run_directory))
    palette = frames[len(frames) * 2 // 3].quantize(method=Image.Quantize.FASTOCTREE)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(output_file, save_all=True, append_images=others, duration=1100, loop=0)


if __name__ == "__main__":
    write_animation(Path(sys.argv[1]), Path(sys.argv[2]))
