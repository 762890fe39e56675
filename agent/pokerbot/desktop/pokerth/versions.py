"""Supported PokerTH versions, with their executable names and window classes."""

import contextlib
from collections.abc import Iterable
from functools import cache

import msgspec

from pokerbot import CONFIG_DIRECTORY
from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.processes import find_program

QML_PROGRAM = "pokerth_qml-client"
QML_ERROR_MESSAGE = (
    "PokerTH's QML client is unsupported, because its table layout differs: install the classic"
    " client (sudo apt-get install pokerth)"
)


class GameVersion(msgspec.Struct, frozen=True):
    """The process and window fields of a file in `config/versions`."""

    name: str
    program: str
    window_class: str


@cache
def load_tested_versions() -> tuple[GameVersion, ...]:
    """Return the versions in `config/versions`, in ascending order."""
    files = sorted((CONFIG_DIRECTORY / "versions").glob("*.toml"))
    return tuple(msgspec.toml.decode(file.read_bytes(), type=GameVersion) for file in files)


def is_tested(name: str) -> bool:
    return any(version.name == name for version in load_tested_versions())


def require_supported_version(name: str) -> None:
    """Raise unless `name` is a tested version or shares the latest one's major version.

    >>> require_supported_version("2.1.0")
    """
    major_version = load_tested_versions()[-1].name.partition(".")[0]
    if not is_tested(name) and name.partition(".")[0] != major_version:
        names = ", ".join(version.name for version in load_tested_versions())
        raise DesktopError(
            f"PokerTH {name} is unsupported: the supported versions are {names}"
            f" and other {major_version}.x"
        )


def is_game_class(class_names: Iterable[str]) -> bool:
    """Return whether the instance name or the class name in a WM_CLASS is PokerTH's."""
    game_classes = {QML_PROGRAM, *(version.window_class for version in load_tested_versions())}
    return not game_classes.isdisjoint(map(str.lower, class_names))


def find_game_executable() -> str:
    """Return the path of the installed game. The file name does not imply a version."""
    for version in load_tested_versions():
        with contextlib.suppress(DesktopError):
            return find_program(version.program)
    try:
        find_program(QML_PROGRAM)
    except DesktopError:
        raise DesktopError("PokerTH is not installed: sudo apt-get install pokerth") from None
    raise DesktopError(f"only {QML_PROGRAM} is installed; {QML_ERROR_MESSAGE}")
