"""Generate `templates/` from the installed game's graphics and font.

    uv run scripts/assets/make_templates.py [/usr/share/games/pokerth]

Requires the packages pokerth, fonts-dejavu-core and fonts-urw-base35.
"""

import shutil
import sys
from pathlib import Path

import freetype
import numpy as np
from PIL import Image, ImageFont

from pokerbot.vision.calibration.decks import extract_deck_templates
from pokerbot.vision.calibration.styles import calibrate_styles
from pokerbot.vision.model.layout import TextRole, get_layout
from pokerbot.vision.regions.local_game import compute_word_descriptor

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "templates"
PHASE_COUNT = 4
HINTING_MODES = (
    freetype.FT_LOAD_NO_HINTING,
    freetype.FT_LOAD_TARGET_LIGHT,
    freetype.FT_LOAD_TARGET_NORMAL,
)
# Arabic and Persian digits are similar enough to share an atlas.
ZERO_CODE_POINTS = {"dejavu-sans-bold": [ord("0")], "dejavu-sans-bold-arabic": [0x660, 0x6F0]}
# The captions of the button beside the speed slider, in the Latin, Greek and Cyrillic scripts.
CAPTIONS = {
    "lobby": "Lobby, Voorkamer, Лоби, Sala, Aula, Fermer, Lobaidh, Sala de espera, Társalgó,"
    " Prepartita, Fojė, Chat, Общая комната, Kulis, Phòng chờ hệ thống",
    "local": "Stop, Start, Begin, Спри, Започни, Atura, Comença, Iniciar, Detener, Pysäytä,"
    " Aloita, Démarrer, Pause, Stad, Tòisich, Deter, Comezar, Παύση, Έναρξη, Indítás, Leállítás,"
    " Inizio, Ferma, Stabdyti, Pradėti, Stopp, Começar, Parar, Стоп, Старт, Zastaviť, Štart,"
    " Sluta, Starta, Başlat, Dur, Dừng lại, Bắt đầu",
}


def render_text(face, text, font_size, hinting, phase, width):
    """Rasterize `text` as Qt does, starting `phase` pixels from the left edge."""
    face.set_char_size(round(font_size * 64))
    margin, height, baseline = 20, round(font_size), round(0.8 * font_size)
    image = np.zeros((height + 2 * margin, width + 2 * margin + height * len(text)))
    cursor_x = phase
    for previous, character in zip(" " + text, text, strict=False):
        cursor_x += face.get_kerning(previous, character, freetype.FT_KERNING_UNFITTED).x / 64
        shift = freetype.Vector(round(cursor_x % 1 * 64), 0)
        face.set_transform(freetype.Matrix(0x10000, 0, 0, 0x10000), shift)
        face.load_char(character, hinting | freetype.FT_LOAD_RENDER)
        glyph, bitmap = face.glyph, face.glyph.bitmap
        top = margin + baseline - glyph.bitmap_top
        left = margin + int(cursor_x // 1) + glyph.bitmap_left
        coverage = np.array(bitmap.buffer).reshape(bitmap.rows, bitmap.pitch)[:, : bitmap.width]
        image[top : top + bitmap.rows, left : left + bitmap.width] += coverage
        has_integer_advance = hinting == freetype.FT_LOAD_TARGET_NORMAL
        cursor_x += glyph.advance.x / 64 if has_integer_advance else glyph.linearHoriAdvance / 65536
    return image[margin : margin + height, margin : margin + width].clip(0, 255)


def write_atlas(face, alphabets, role, cell_width, font_name):
    """Write a column per symbol, and a row per alphabet, hinting mode and subpixel phase."""
    font_size = get_layout().font_sizes[role]
    rows = [
        [render_text(face, symbol, font_size, hinting, phase, cell_width) for symbol in symbols]
        for symbols in alphabets
        for hinting in HINTING_MODES
        for phase in np.arange(PHASE_COUNT) / PHASE_COUNT - 0.5
    ]
    file = OUTPUT_DIRECTORY / f"glyphs/{font_name}/x1/{role}-{len(rows)}.png"
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.block(rows).astype(np.uint8)).save(file)


def write_glyphs(font_file):
    face = freetype.Face(str(font_file))
    for font_name, zeros in ZERO_CODE_POINTS.items():
        alphabets = [[*map(chr, range(zero, zero + 10)), "$"] for zero in zeros]
        face.load_char(chr(zeros[0]), freetype.FT_LOAD_NO_SCALE)
        pitch = face.glyph.advance.x / face.units_per_EM
        for role in (TextRole.SEAT, TextRole.BUTTON, TextRole.CENTER):
            cell_width = round(pitch * get_layout().font_sizes[role])
            write_atlas(face, alphabets, role, cell_width, font_name)
    street_names = ("Preflop", "Flop", "Turn", "River")
    write_atlas(face, [street_names], TextRole.STREET, 72, "dejavu-sans-bold")


def write_captions():
    (OUTPUT_DIRECTORY / "captions").mkdir()
    fonts = [ImageFont.truetype(name, 48) for name in ("DejaVuSans", "NimbusSans-Regular.otf")]
    for kind, words in CAPTIONS.items():
        masks = [font.getmask(word) for word in words.split(", ") for font in fonts]
        descriptors = [
            compute_word_descriptor(np.reshape(list(mask), mask.size[::-1]) / 255) for mask in masks
        ]
        image = Image.fromarray((255 * np.vstack(descriptors)).astype(np.uint8))
        image.save(OUTPUT_DIRECTORY / f"captions/{kind}.png")


def write_templates(game_directory):
    for directory in filter(Path.is_dir, OUTPUT_DIRECTORY.iterdir()):
        shutil.rmtree(directory)
    for deck in sorted((game_directory / "gfx/cards").iterdir()):
        extract_deck_templates(deck, OUTPUT_DIRECTORY / "cards" / deck.name)
    (OUTPUT_DIRECTORY / "badges").mkdir()
    for badge in (game_directory / "gfx/gui/misc/actionpics").glob("action_*.png"):
        shutil.copyfile(badge, OUTPUT_DIRECTORY / "badges" / badge.name.removeprefix("action_"))
    for name in ("default", "danuxi1"):
        source = game_directory / "gfx/gui/table" / name
        calibrate_styles(source, OUTPUT_DIRECTORY / "tables" / name)
    write_glyphs(game_directory / "fonts/DejaVuSans-Bold.ttf")
    write_captions()


if __name__ == "__main__":
    write_templates(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/games/pokerth"))
