"""The built wheel."""

import subprocess
import sys
import zipfile

from support import PROJECT_ROOT


def test_wheel_contains_config_and_templates(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=PROJECT_ROOT,
        check=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    expected_names = {
        f"pokerbot/{file.relative_to(PROJECT_ROOT)}"
        for directory in ("config", "templates")
        for file in (PROJECT_ROOT / directory).rglob("*")
        if file.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert expected_names and expected_names <= set(archive.namelist())
