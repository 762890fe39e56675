"""The `doctor` command."""

import pytest

pytestmark = pytest.mark.real_game


def test_doctor_without_display_passes(pokerbot):
    result = pokerbot("doctor")
    assert result.returncode == 0
    assert "DISPLAY is not set" in result.stdout and "read 2 seats" in result.stdout


def test_doctor_reports_xlib_conflict(pokerbot, tmp_path):
    for name, record in (("python3_xlib", ""), ("python_xlib", "overwritten.py,sha256=other,1\n")):
        (tmp_path / f"{name}-0.dist-info").mkdir()
        (tmp_path / f"{name}-0.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 0\n")
        (tmp_path / f"{name}-0.dist-info/RECORD").write_text(record)
    (tmp_path / "overwritten.py").touch()
    result = pokerbot("doctor", PYTHONPATH=str(tmp_path))
    assert result.returncode == 1 and "pip uninstall -y python3-xlib" in result.stdout
