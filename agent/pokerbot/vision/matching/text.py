"""Recognition of numbers and street names. A label is accepted only if all of it matches."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from pokerbot.poker import Street
from pokerbot.vision.errors import UnknownFontError, Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.matching.glyph_atlas import DIGIT_INDICES, GlyphAtlas, GlyphMatch
from pokerbot.vision.matching.text_mask import (
    DOWNSAMPLING_SCALE,
    MAX_BLANK_COVERAGE,
    compute_column_profile,
    find_text_box,
    smooth_mask,
)
from pokerbot.vision.model.layout import TextRole

SYMBOLS = "0123456789$"
_DOLLAR_INDEX = slice(10, 11)
_STREETS = list(Street)
# A space stands for a gap that contains a group separator, and "?" for one that may.
_AMOUNT_PATTERN = re.compile(
    r"""\$\??( 0 | [1-9](\??\d){0,7}
    | [1-9](\??\d){0,2} ([ ?]\d\??\d\??\d){1,2}             # 1,234,567
    | [1-9](\??\d)? ([ ?]\d\??\d){1,2} [ ?]\d\??\d\??\d )   # 12,34,567, as in India""",
    re.VERBOSE,
)
_MAX_MATCH_ERROR = 0.25
_MIN_ALIASED_PEAK_RATIO = 0.8
"""A font with a lower `min_peak_ratio` has a dot as a symbol, which aliasing can remove."""
_EARLY_EXIT_ERROR = 0.02
"""If every glyph matches the first font within this error, the other fonts are skipped."""
_MIN_ERROR_RATIO = 1.5
"""Ratio test: the second-best symbol or font must have this multiple of the best error."""
_MIN_DEFAULT_FONT_RATIO = 1.2
"""The ratio by which the game's own font excludes others: a small 0 resembles an Arabic 5."""
_MAX_ERROR_SPREAD = 0.08
_NON_GLYPH_MESSAGE = "the text contains pixels that match no glyph"


class _LineMatch(NamedTuple):
    """The result of matching a label against one atlas."""

    mean_error: float
    digits: str
    failure: Unreadable | None
    is_conclusive: bool
    is_default_font: bool = False


class TextMatcher:
    """Matches text masks at one scale against all known fonts."""

    def __init__(self, font_directories: Sequence[Path], scale: float) -> None:
        self._scale, self._files_by_role = scale, defaultdict(list)
        for directory in font_directories:
            for file in sorted(directory.glob("x*/*.png")):
                self._files_by_role[file.stem.rpartition("-")[0]].append(file)
        self._get_atlas = cache(GlyphAtlas)  # built on demand, since most are never used

    def read_amount(self, mask: ImageArray, role: TextRole) -> int:
        return int(self._read_digits(mask, role, _DOLLAR_INDEX))

    def read_counter(self, mask: ImageArray) -> int:
        return int(self._read_digits(mask, TextRole.CENTER, DIGIT_INDICES))

    def read_street(self, mask: ImageArray) -> Street:
        return _STREETS[int(self._read_digits(mask, TextRole.STREET, slice(0, len(Street))))]

    def _read_digits(self, mask: ImageArray, role: TextRole, first_symbols: slice) -> str:
        """Return the best atlas's digits, unless an atlas with a similar error disagrees."""
        mask, files = smooth_mask(mask, self._scale), self._files_by_role[role]
        symbol_count, lines = len(Street if role is TextRole.STREET else SYMBOLS), []
        may_alias = role is not TextRole.STREET and 1 != self._scale < DOWNSAMPLING_SCALE
        for file, is_aliased in product(files, (False, True)[: 1 + may_alias]):
            atlas = self._get_atlas(file, symbol_count, self._scale, is_aliased)
            line = _match_line(atlas, mask, first_symbols)
            if is_aliased and self._scale < 1 and atlas.min_peak_ratio < _MIN_ALIASED_PEAK_RATIO:
                failure = Unreadable("aliased downscaling may have removed a zero of this font")
                line = line._replace(failure=failure)
            if line.is_conclusive and file == files[0]:
                return line.digits
            lines.append(line._replace(is_default_font=file == files[0]))
        if not lines:
            raise UnknownFontError(f"no font has {role} glyphs")
        lines.sort(key=lambda line: line.mean_error)
        best = lines[0]
        other_font_ratio = _MIN_DEFAULT_FONT_RATIO if best.is_default_font else _MIN_ERROR_RATIO
        candidates = [
            line
            for line in lines
            if line.mean_error
            <= best.mean_error * (_MIN_ERROR_RATIO if line.is_default_font else other_font_ratio)
        ] or lines
        if (best_failure := candidates[0].failure) and all(line.failure for line in candidates):
            raise best_failure
        if len({line.digits for line in candidates}) > 1:
            raise UnknownFontError("two glyph sets give different values")
        return candidates[0].digits


def _match_line(atlas: GlyphAtlas, mask: ImageArray, first_symbols: slice) -> _LineMatch:
    box, is_amount = find_text_box(mask, atlas.min_peak_ratio), first_symbols == _DOLLAR_INDEX
    glyphs = atlas.match_line(mask, box.left, box.left + box.width - 1, first_symbols)
    failure = _validate_glyphs(glyphs)
    if (
        not failure
        and is_amount
        and not _AMOUNT_PATTERN.fullmatch(text := _format_glyphs(glyphs, atlas.pitch))
    ):
        failure = Unreadable(f"the text {text!r} is not a valid amount")
    profile = compute_column_profile(mask)
    profile[max(0, glyphs[0].x - 1) : glyphs[-1].x + atlas.width + 1] = 0
    if not failure and profile.max() > 1.5 * MAX_BLANK_COVERAGE:
        failure = UnknownFontError(_NON_GLYPH_MESSAGE)
    digits = "".join(str(glyph.symbol_index) for glyph in glyphs[is_amount:])
    is_conclusive = not failure and all(
        glyph.error < min(_EARLY_EXIT_ERROR, glyph.second_best_error / 4) for glyph in glyphs
    )
    return _LineMatch(fmean([glyph.error for glyph in glyphs]), digits, failure, is_conclusive)


def _validate_glyphs(glyphs: Sequence[GlyphMatch]) -> Unreadable | None:
    """Return the reason to reject `glyphs`, or None."""
    errors, contrasts = [glyph.error for glyph in glyphs], [glyph.contrast for glyph in glyphs]
    if max(errors) > _MAX_MATCH_ERROR:
        return UnknownFontError("the text matches no glyph")
    if any(glyph.second_best_error < _MIN_ERROR_RATIO * glyph.error + 0.005 for glyph in glyphs):
        return UnknownFontError("a glyph matches two symbols")
    # Noise affects all glyphs equally, whereas a pointer on one glyph could change its class.
    has_outlier = max(errors) > _MAX_ERROR_SPREAD + 3 * min(errors)
    if has_outlier or min(contrasts) < max(0.3, max(contrasts) / 2):
        return UnknownFontError(_NON_GLYPH_MESSAGE)
    return None


def _format_glyphs(glyphs: Sequence[GlyphMatch], pitch: float) -> str:
    """Return the symbols with their gaps in the notation of `_AMOUNT_PATTERN`."""
    text = SYMBOLS[glyphs[0].symbol_index]
    for previous, glyph in pairwise(glyphs):
        gap = glyph.x - previous.x - pitch
        text += ("" if gap < -0.3 else "?" if gap < 2.5 else " ") + SYMBOLS[glyph.symbol_index]
    return text
