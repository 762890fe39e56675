"""scripts/setup.sh, with stubs for uv, Python and pip that record their arguments."""

import os
import shutil
import subprocess

import pytest

from support import PROJECT_ROOT

UV_STUB = """#!/bin/sh
echo "uv-VERSION $*" >>"$STUB_LOG"
case "$*" in
--version) echo "uv VERSION (x86_64-unknown-linux-gnu)" ;;
"python find --system"*) echo /downloaded/python ;;
"python find"*) [ -n "$STUB_PYTHON" ] && echo "$STUB_PYTHON" ;;
sync*) mkdir -p "$UV_PROJECT_ENVIRONMENT/bin"; cp /bin/true "$UV_PROJECT_ENVIRONMENT/bin/python" ;;
esac
"""
PYTHON_STUB = """#!/bin/sh
[ "$2" = venv ] || exit 0
mkdir -p "$4/bin"
cp "$STUB_UV" "$4/bin/uv"
cp /bin/true "$4/bin/pip"
"""


def write_executable(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)


@pytest.fixture
def checkout(tmp_path):
    directory = tmp_path / "a checkout"
    shutil.copytree(PROJECT_ROOT / "scripts", directory / "scripts")
    for name in ("pyproject.toml", ".python-version"):
        shutil.copy(PROJECT_ROOT / name, directory)
        os.utime(directory / name, (0, 0))
    return directory


@pytest.fixture
def run_setup(tmp_path, checkout):
    """Return a function that runs a command, and returns its messages and its calls of uv."""
    write_executable(tmp_path / "bin/python3", PYTHON_STUB)
    write_executable(tmp_path / "latest-uv", UV_STUB.replace("VERSION", "0.14.1"))

    def run_command(command, uv_version="0.13.0", python="/bin/true"):
        uv_stub = UV_STUB.replace("VERSION", uv_version) if uv_version else "#!/bin/sh\nexit 127"
        write_executable(tmp_path / "bin/uv", uv_stub)
        (log_file := tmp_path / "calls").write_text("")
        environment = {
            "PATH": f"{tmp_path}/bin:/usr/bin:/bin",
            "STUB_LOG": str(log_file),
            "STUB_PYTHON": python,
            "STUB_UV": str(tmp_path / "latest-uv"),
        }
        result = subprocess.run(
            ["bash", "-euc", command], cwd=checkout, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stderr, log_file.read_text().splitlines()

    return run_command


@pytest.mark.parametrize(
    ("installed_version", "expected_version"),
    [(None, "0.14.1"), ("0.9.30", "0.14.1"), ("0.12.9", "0.14.1"), ("0.13.0", "0.13.0")],
)
def test_setup_selects_supported_uv(run_setup, installed_version, expected_version):
    messages, calls = run_setup("scripts/setup.sh", installed_version)
    assert calls[-1].startswith(f"uv-{expected_version} sync")
    assert ("installing uv" in messages) == (installed_version != expected_version)
    assert "downloading" not in messages


def test_setup_replaces_outdated_uv_in_tools(run_setup, checkout):
    write_executable(checkout / ".tools/bin/uv", UV_STUB.replace("VERSION", "0.9.0"))
    assert run_setup("scripts/setup.sh", None)[1][-1].startswith("uv-0.14.1 sync")


@pytest.mark.parametrize("python", ["", "/bin/false"], ids=["missing", "pre-release"])
def test_setup_announces_python_download(run_setup, python):
    messages, calls = run_setup("scripts/setup.sh", python=python)
    assert "downloading Python 3.15" in messages
    assert any("python install" in call for call in calls)
    assert "--python /downloaded/python" in calls[-1]


def test_setup_installs_named_extras(run_setup):
    calls = run_setup("scripts/setup.sh models pyautogui")[1]
    assert calls[-1].endswith("--extra=models --extra=pyautogui") and "--inexact" in calls[-1]


def test_ensure_environment_syncs_only_after_change(run_setup, checkout):
    command = "source scripts/setup.sh; ensure_environment play"
    assert run_setup(command)[1]
    assert run_setup(command) == ("", [])
    os.utime(checkout / ".python-version", (2**32, 2**32))
    assert run_setup(command)[1]
