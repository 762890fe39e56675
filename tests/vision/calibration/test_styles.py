"""Rejection of table styles that cannot be read reliably."""

import pytest

from pokerbot.vision import Reader
from pokerbot.vision.calibration.styles import calibrate_styles
from pokerbot.vision.errors import CalibrationError
from support.table_styles import write_custom_style


@pytest.mark.parametrize(
    ("entries", "expected_message"),
    [
        ({"BoardSmallTextColor": "373737"}, "Total label has too little contrast"),
        ({"FixedWindowWidth": "800"}, "below the minimum of 1024"),
        ({"FixedWindowWidth": "100000"}, "expected integers up to 4096"),
        ({"FixedWindowWidth": "9" * 5000}, "expected integers up to 4096"),
        ({"IfFixedWindowSize": "0"}, "no seat sprites"),
        ({"RiverI18NString": "Fluss"}, "only English"),
        ({"Table": "../elsewhere.png"}, "not in the style's directory"),
        ({"PlayerBetTextColor": "sunny"}, "not a color"),
    ],
)
def test_calibrate_unsupported_style_stores_nothing(tmp_path, entries, expected_message):
    file = write_custom_style(tmp_path / "style", **entries)
    with pytest.raises(CalibrationError, match=expected_message):
        calibrate_styles(file.parent, tmp_path / "calibration")
    assert not (tmp_path / "calibration").exists()


@pytest.mark.parametrize(
    ("prolog", "content", "expected_message"),
    [
        ("", "<a>" * 100_000 + "</a>" * 100_000, "the entry MinimumWindowWidth is missing"),
        ("", " " * 1_000_000, "the limit for XML is 1,000,000"),
        ('<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>', "&b;", "declares entities"),
        ('<!DOCTYPE a [<!ENTITY a SYSTEM "other.txt">]>', "&a;", "declares entities"),
        ('<!DOCTYPE a [<!ATTLIST a value CDATA "aa">]>', "<a/>", "declares entities"),
        ('<?xml version="1.0" encoding="unknown"?>', "", "the XML is invalid"),
        ('<?xml version="1.0" encoding="shift_jis"?>', "", "the XML is invalid"),
    ],
    ids=["nesting", "size", "entity", "external entity", "default", "encoding", "multibyte"],
)
def test_calibrate_malformed_xml_names_cause(tmp_path, prolog, content, expected_message):
    xml = f"{prolog}<PokerTH><TableStyle>{content}</TableStyle></PokerTH>"
    (tmp_path / "style.xml").write_text(xml)
    with pytest.raises(CalibrationError, match=expected_message):
        calibrate_styles(tmp_path, tmp_path / "calibration")


@pytest.mark.parametrize("content", [b"a = " + b"[" * 5000, b"\xff", b"size = 1"], ids=len)
def test_reader_with_invalid_stored_style_names_file(tmp_path, content):
    (tmp_path / "tables/custom").mkdir(parents=True)
    (tmp_path / "tables/custom/style.toml").write_bytes(content)
    with pytest.raises(CalibrationError, match=r"custom/style\.toml is invalid"):
        Reader(tmp_path)
