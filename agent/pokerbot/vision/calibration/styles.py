"""Conversion of a table style to templates, and verification that it is readable."""

import shutil
import tempfile
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.poker import Street
from pokerbot.vision.calibration.limits import MAX_WINDOW_SIDE, read_xml_files
from pokerbot.vision.calibration.style_xml import StyleXml
from pokerbot.vision.errors import CalibrationError
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.filters import alpha_composite, apply_high_pass, to_gray
from pokerbot.vision.model.geometry import Geometry
from pokerbot.vision.model.layout import LARGE_BUTTONS, get_layout, get_version_layouts
from pokerbot.vision.model.style import (
    BUTTON_STATES,
    STYLE_FILENAME,
    Style,
    get_sprite,
    load_style,
    parse_color,
)
from pokerbot.vision.model.table_model import TableModel
from pokerbot.vision.regions.table_image import MIN_TEXT_CONTRAST, compute_contrast, select_channel

_BUTTON_KEYS = {"fold": "Fold", "call": "CheckCall", "bet": "BetRaise", "all_in": "AllIn"}
_STATE_KEYS = dict(zip(BUTTON_STATES, ("Default", "Hover", "Checked", "CheckedHover"), strict=True))
_MARKER_KEYS = {"dealer": "Dealer", "small_blind": "SmallBlind", "big_blind": "BigBlind"}
_BADGE_NAMES = ("Fold", "Check", "Call", "Bet", "Raise", "AllIn", "Winner")
_COLOR_KEYS = {
    "seat_text": "PlayerCashText",
    "bet_text": "PlayerBetText",
    "centre_text": "BoardSmallText",
    "street_text": "BoardBigText",
    "tab_face": "TabWidgetBg",
    "tab_text": "TabWidgetText",
    "preselection_text": "FoldButtonCheckableText",
}


def calibrate_styles(source: Path, output_directory: Path) -> str:
    """Store each style in `source`, the first one as `output_directory`. Return a report."""
    documents = {file: xml for file, xml in read_xml_files(source).items() if b"<TableStyle" in xml}
    messages, stored_count = [], 0
    for file, xml in documents.items():
        suffix = f"-{file.stem}" if stored_count else ""
        directory = output_directory.with_name(output_directory.name + suffix)
        try:
            _calibrate_style(StyleXml(xml, source), directory)
        except CalibrationError as error:
            messages.append(f"The table style {file.name!r} is unsupported: {error}.")
        else:
            messages.append(f"Calibrated the table style {file.name!r} as {directory.name!r}.")
            stored_count += 1
    if not stored_count:
        raise CalibrationError(" ".join(messages) or f"{source} contains no table style XML file")
    return " ".join(messages)


def _calibrate_style(xml: StyleXml, output_directory: Path) -> None:
    for street in Street:
        name = xml.get_optional(f"{street.title()}I18NString")
        if name and name != street.title():
            raise CalibrationError(f"the {street} is named {name!r}, and only English is supported")
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        (directory / STYLE_FILENAME).write_bytes(msgspec.toml.encode(_extract_style_fields(xml)))
        background = xml.load_image("Table", MAX_WINDOW_SIDE**2).convert("RGB")
        if max(background.size) > MAX_WINDOW_SIDE:
            raise CalibrationError(f"a side of the background exceeds {MAX_WINDOW_SIDE} pixels")
        background.save(directory / "table.jpg", quality=88, subsampling=0)
        for name, sprite in _extract_sprites(xml).items():
            (directory / name).parent.mkdir(exist_ok=True)
            sprite.save(directory / f"{name}.png")
        _verify_style(load_style(directory))
        shutil.copytree(directory, output_directory, dirs_exist_ok=True)
        output_directory.chmod(output_directory.parent.stat().st_mode)


def _extract_style_fields(xml: StyleXml) -> dict[str, object]:
    """Return the content of `style.toml`."""
    is_fixed = xml.get_optional("IfFixedWindowSize") == "1"
    width, height = xml.get_window_size("Fixed" if is_fixed else "Minimum")
    min_width, min_height = get_layout().min_window_size
    if width < min_width or height < min_height:
        raise CalibrationError(
            f"the window size {width}×{height} is below the minimum of {min_width}×{min_height}"
        )
    return {
        **({"size": (width, height)} if is_fixed else {}),
        **{name: xml.get_color(key) for name, key in _COLOR_KEYS.items()},
        "button_text": {n: xml.get_color(f"{key}ButtonText") for n, key in _BUTTON_KEYS.items()},
        "pause": {
            state: [
                xml.get_color(f"BreakLobbyButtonBg{suffix}"),
                xml.get_color(f"BreakLobbyButtonText{suffix}", qt_default),
            ]
            for state, suffix, qt_default in (
                ("enabled", "", "000000"),
                ("armed", "Disabled", "BEBEBE"),
            )
        }
        # The game omits the "#" of the blinking text's color, so Qt draws it black.
        | {"blinking": [xml.get_color("BreakLobbyButtonBgBlink"), "000000"]},
    }


def _extract_sprites(xml: StyleXml) -> dict[str, Image.Image]:
    """Return each image as its widget draws it: aligned and cropped, tiled, or stretched."""
    seat, controls, panels = get_layout().seat, get_layout().controls, get_layout().panels

    def crop_aligned(key: str, box: Box, x_alignment: float, y_alignment: float) -> Image.Image:
        """Crop to the size of `box`. An alignment is 0 for the left or top, and 0.5 to center."""
        image = xml.load_image(key)
        left = int((image.width - box.width) * x_alignment)
        top = int((image.height - box.height) * y_alignment)
        return image.crop((left, top, left + box.width, top + box.height))

    def tile_image(key: str, size: tuple[int, int]) -> Image.Image:
        if not xml.get_optional(key):
            return Image.new("RGBA", size)
        tile = np.asarray(xml.load_image(key))
        rows, columns = np.arange(size[1]) % len(tile), np.arange(size[0]) % tile.shape[1]
        return Image.fromarray(tile[rows][:, columns])

    sprites = {
        "avatar": crop_aligned("DefaultAvatar", seat.top.avatar, 0, 0),
        "panel": tile_image("ToolBoxBackground", panels.size),
        "ranking": crop_aligned("HandRanking", panels.ranking, 0.5, 0.5),
    }
    for side in ("top", "bottom"):
        sprites[f"seat_{side}"] = tile_image(f"Player{side.title()}SeatInactive", seat.size)
        sprites[f"lit_{side}"] = tile_image(f"Player{side.title()}SeatActive", seat.size)
    for street in ("flop", "turn", "river"):
        holder = xml.load_image(f"CardHolder{street.title()}")
        sprites[f"holder_{street}"] = holder.resize(get_layout().center.holder[2:])
    for name, key in _MARKER_KEYS.items():
        sprites[name] = crop_aligned(f"{key}Puck", seat.top.marker, 0, 0.5)
    for name, key in _BUTTON_KEYS.items():
        box = controls.all_in if name == "all_in" else controls.button
        for state, suffix in _STATE_KEYS.items():
            sprites[name + state] = crop_aligned(f"{key}Button{suffix}", box, 0.5, 0.5)
    badge_keys = {f"badges/{name.lower()}": f"Action{name}I18NPic" for name in _BADGE_NAMES}
    if any(map(xml.get_optional, badge_keys.values())):
        for name, key in badge_keys.items():
            sprites[name] = (
                crop_aligned(key, seat.top.badge, 0.5, 0.5)
                if xml.get_optional(key)
                else Image.open(TEMPLATE_DIRECTORY / f"{name}.png").convert("RGBA")
            )
    return sprites


def _verify_style(style: Style) -> None:
    """Raise `CalibrationError` if the style lacks a feature that localization or reading needs."""
    size = style.fixed_size or get_layout().min_window_size
    geometry = Geometry(next(iter(get_version_layouts().values())), *size, 22)
    model = TableModel(style, 1, geometry, (0, 0))
    table, top_seat = model.empty_table_image, geometry.seats[5]
    if np.mean(abs(apply_high_pass(to_gray(model.background), 2))) < 0.02:
        raise CalibrationError("the background has too little texture for localization")
    has_seat_sprites = not np.array_equal(top_seat.crop(table), top_seat.crop(model.background))
    if not style.fixed_size and not has_seat_sprites:
        raise CalibrationError("the window is resizable, but no seat sprites indicate its size")
    highlight = model.render_highlight(0).astype(int) - geometry.seats[0].crop(table)
    if np.count_nonzero(abs(highlight).max(axis=2) > 20) < 150:
        raise CalibrationError("the active seat has no visible highlight")
    for name in ("total", "bets", "game", "hand"):
        background = geometry.get_label_box(name).expand(-5).crop(table)
        _require_contrast(f"the {name.title()} label", style.center_text_color, background)
    for name in LARGE_BUTTONS:
        button = alpha_composite(get_sprite(style, name), geometry.get_button_box(name).crop(table))
        background = get_layout().controls.amount.expand(-4).crop(button)
        _require_contrast(f"the {name.title()} button", style.caption_colors[name], background)


def _require_contrast(subject: str, hex_color: str, background: ImageArray) -> None:
    color = parse_color(hex_color)
    contrast = compute_contrast(select_channel(color, background), color, background)
    if contrast < MIN_TEXT_CONTRAST / 2:
        raise CalibrationError(f"{subject} has too little contrast with its background")
