"""A custom table style, derived from one of the game's."""

import re
import shutil

import numpy as np
from PIL import Image

from support import DANUXI_STYLE_FILE


def write_custom_style(directory, **entries):
    """Write a style with a gray noise background and these XML entries. Return its XML file."""
    shutil.copytree(DANUXI_STYLE_FILE.parent, directory)
    noise = np.random.default_rng(1).integers(45, 65, (150, 256), np.uint8)
    background = Image.fromarray(noise).resize((1024, 600)).convert("RGB")
    background.save(directory / "table.png", compress_level=0)
    xml = (file := directory / DANUXI_STYLE_FILE.name).read_text()
    entries = {"BoardSmallTextColor": "FFFFFF", "BoardBigTextColor": "FFC040"} | entries
    for key, value in entries.items():
        xml = re.sub(f'<{key} value="[^"]*"', f'<{key} value="{value}"', xml)
    file.write_text(xml)
    return file
