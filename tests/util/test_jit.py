"""The cache of compiled code. Reimporting a package simulates a new process."""

import importlib
import sys
import tempfile

import pytest

FILES = {
    "__init__": "",
    "other": "UNUSED = 1",
    "data": """
from pathlib import Path
from typing import NamedTuple
import numpy as np
FITTED = np.array([int(Path(__file__).with_name("fitted.txt").read_text())])
SCALE = 10
class Pair(NamedTuple):
    first: int; second: int
""",
    "inner": """
from pokerbot.util.jit import compiled
from sample import data
@compiled(fastmath=True)
def scaled(x):
    return x * data.SCALE + data.FITTED[0]
""",
    "outer": """
from pokerbot.util.jit import compiled
from sample import other
from sample.inner import scaled
@compiled
def answer(pair):
    return scaled(pair.first)
""",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    directory = tmp_path / "sample"
    directory.mkdir()
    for name, text in FILES.items():
        (directory / f"{name}.py").write_text(text)
    (directory / "fitted.txt").write_text("3")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return directory


def call_compiled_function():
    """Return the function's result, and whether its code was loaded from the cache."""
    importlib.invalidate_caches()
    try:
        outer = importlib.import_module("sample.outer")
        pair = sys.modules["sample.inner"].data.Pair(1, 2)
        return outer.answer(pair), not outer.answer.stats.cache_misses
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "sample"]:
            del sys.modules[name]


def replace_in_file(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_cache_is_invalidated_only_by_dependency_change(package):
    assert (call_compiled_function(), call_compiled_function()) == ((13, False), (13, True))
    replace_in_file(package / "other.py", "1", "2")
    assert call_compiled_function() == (13, True)
    replace_in_file(package / "fitted.txt", "3", "4")
    assert call_compiled_function() == (14, False)
    replace_in_file(package / "data.py", "SCALE = 10", "SCALE = 20")
    assert call_compiled_function() == (24, False)
    replace_in_file(package / "inner.py", "+ data", "- data")
    assert call_compiled_function() == (16, False)
    replace_in_file(package / "data.py", "first: int; second: int", "second: int; first: int")
    assert (call_compiled_function(), call_compiled_function()) == ((36, False), (36, True))


def test_cache_recovers_from_module_rename_and_corruption(package):
    call_compiled_function()
    (package / "data.py").rename(package / "tables.py")
    replace_in_file(package / "inner.py", "import data", "import tables as data")
    assert call_compiled_function() == (13, False)
    for file in package.glob("__pycache__/*"):
        file.write_bytes(file.read_bytes()[:-50])
    assert (call_compiled_function(), call_compiled_function()) == ((13, False), (13, True))


def test_cache_fallback_directory_must_be_private(package):
    for blocked in (package / "__pycache__", package.parent / "cache"):
        blocked.touch()  # a regular file at this path blocks root too
    assert (call_compiled_function(), call_compiled_function()) == ((13, False), (13, True))
    next(package.parent.glob("pokerbot-compiled-*")).chmod(0o777)
    assert call_compiled_function() == (13, False)
