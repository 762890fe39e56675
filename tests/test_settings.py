"""Settings files."""

import pytest

from pokerbot import settings


def test_load_settings_normalizes_keys_and_values(tmp_path):
    (tmp_path / "s.toml").write_bytes(
        b'\xef\xbb\xbfPlayers = "6"\r\nRAISE-AT = 75\r\ninput = "XTest"\r\n'
    )
    assert settings.load_settings(tmp_path / "s.toml", deals=5000) == settings.load_settings(
        players=6, raise_at=75, deals=5000, input="xtest"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"playres = 3", "unknown setting 'playres'"),
        (b"deals = 1999", "2000.*deals"),
        (b"call_at = 80", "above raise_at"),
        (b"scale = 2.6", "2.5.*scale"),
        (b'card_back = "missing.png"', "card_back names .*missing.png"),
        pytest.param(b"a = " + b"[" * 100_000, "nested too deeply", id="nested"),
        (b"players: 3", "line 1"),
        ("a = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_load_settings_invalid_file_names_cause(tmp_path, content, cause):
    (tmp_path / "s.toml").write_bytes(content)
    with pytest.raises(settings.SettingsError, match=cause):
        settings.load_settings(tmp_path / "s.toml")
