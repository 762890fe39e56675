"""Detection of pyautogui's python3-xlib (2014), which overwrites python-xlib's `Xlib` package."""

import base64
import hashlib
import importlib.metadata

from pokerbot.desktop.errors import DesktopError


def check_xlib_installation() -> str:
    """Return python-xlib's version, without importing it. Raise if its files were overwritten."""
    distribution = importlib.metadata.distribution("python-xlib")
    if any(importlib.metadata.distributions(name="python3-xlib")):
        for file in distribution.files or ():
            if file.hash and file.suffix == ".py":
                digest = hashlib.new(file.hash.mode, file.read_binary()).digest()
                if base64.urlsafe_b64encode(digest).rstrip(b"=").decode() != file.hash.value:
                    raise DesktopError(
                        "pyautogui's python3-xlib has overwritten python-xlib. Run: pip uninstall"
                        " -y python3-xlib && pip install --force-reinstall python-xlib"
                        " (with uv: uv pip uninstall, uv pip install --reinstall)"
                    )
    return f"python-xlib {distribution.version}"
