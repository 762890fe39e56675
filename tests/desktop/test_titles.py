"""Classification of PokerTH's windows by title."""

import pytest

from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.pokerth import titles


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("PokerTH 1.1.2 - The Open-Source Texas Holdem Engine", True),
        ("PokerTH 1.1.2- An t-einnsean Open-Source Texas Holdem", True),
        ("My game - PokerTH 1.1.2 - The Open-Source Texas Holdem Engine", False),
        (" - PokerTH 1.1.2 - The Open-Source Texas Holdem Engine", False),
        ("PokerTH 1.1.2 - PokerTH 1.1.2 - The Open-Source Texas Holdem Engine", False),
        ("PokerTH 1.1.2", False),
        ("PokerTH 2.0.6 - Die Open-Source Texas Holdem Engine", True),
        ("PokerTH 2.1.0-rc1 - The Open-Source Texas Holdem Engine", True),
        ("PokerTH 2.1.0-rc1", False),
        ("About PokerTH 2.0.6", False),
    ],
)
def test_is_local_table_classifies_title(title, expected):
    assert titles.is_local_table(title) == expected


@pytest.mark.parametrize(
    "title",
    [
        "PokerTH 0.6-beta - The Open-Source Texas Holdem Engine",
        "El PokerTH 0.6-beta - El motor de Texas Holdem",
        "PokertTH 0.6 bèta - De Open-Source Texas Holdem Engine",
        "போகர்டேஹோ 0.6-பீட்டா - சுதந்திர",
    ],
)
def test_placeholder_title_matches_no_window_type(title):
    predicates = (titles.is_table, titles.is_new_game_dialog, titles.is_start_window)
    assert not any(predicate(title) for predicate in predicates)


def test_is_table_rejects_unsupported_version():
    with pytest.raises(DesktopError, match=r"3\.0\.6.*supported.*1\.1\.2"):
        titles.is_table("PokerTH 3.0.6 - The Open-Source Texas Holdem Engine")


def test_is_table_rejects_qml_client():
    with pytest.raises(DesktopError, match=r"QML client.*install the classic"):
        titles.is_table("PokerTH - v2.1.0preview")
