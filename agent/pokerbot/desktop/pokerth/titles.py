"""Classification of PokerTH's windows by title, in all of its languages."""

import re
from functools import cache

import msgspec

from pokerbot import CONFIG_DIRECTORY
from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.pokerth.versions import QML_ERROR_MESSAGE, require_supported_version

# The Dutch and Tamil translations spell the product name differently.
_PRODUCT_PATTERN = re.compile(
    r"(?:Pokert?TH|போகர்ட[ெே]ஹோ) v?(?P<version>\d+(?:\.\d+)+)(?:[-~+ ]?(?:alpha|beta|rc|dev)\d*)?"
    r"(?P<dash> ?[-—–] ?(?=\S))?"
)
_QML_TITLE_PATTERN = re.compile(r"PokerTH - v\d")

_PLACEHOLDER_VERSION = "0.6"
"""The version in a table's title until the window has been initialized."""


def parse_version(title: str) -> str | None:
    """Return the version in `title`. Raise `DesktopError` if it is unsupported.

    >>> parse_version("PokerTH 2.0.6 - The Open-Source Texas Holdem Engine")
    '2.0.6'
    """
    matches = list(_PRODUCT_PATTERN.finditer(title))
    if not matches and _QML_TITLE_PATTERN.match(title):
        raise DesktopError(QML_ERROR_MESSAGE)
    if not matches or (version := matches[-1]["version"]) == _PLACEHOLDER_VERSION:
        return None
    require_supported_version(version)
    return version


def is_table(title: str) -> bool:
    """Return whether text follows the version, which is true of table windows only."""
    return bool(parse_version(title) and list(_PRODUCT_PATTERN.finditer(title))[-1]["dash"])


def is_local_table(title: str) -> bool:
    """Return whether `title` is a table's and lacks the game-name prefix of a network table."""
    return (
        is_table(title)
        and bool(_PRODUCT_PATTERN.match(title))
        and len(_PRODUCT_PATTERN.findall(title)) == 1
    )


def is_start_window(title: str) -> bool:
    return bool(parse_version(title) and _PRODUCT_PATTERN.fullmatch(title))


def is_new_game_dialog(title: str) -> bool:
    return title in _load_new_game_titles()


@cache
def _load_new_game_titles() -> list[str]:
    return list(msgspec.toml.decode((CONFIG_DIRECTORY / "dialogs.toml").read_bytes())["new_game"])
