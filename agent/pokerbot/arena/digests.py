"""Digests of source code, which decide whether a series can be continued."""

import functools
import hashlib
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

import pokerbot

SIMULATOR_PACKAGES = ("poker", "equity", "opponent", "simulator")
STRATEGY_PACKAGES = ("poker", "equity", "opponent", "solver", "strategy")
_DIGEST_LENGTH = 16


def compute_digest(*values: object) -> str:
    """Return a digest of values, or of a function's code, arguments, closure and globals.

    The digest is equal in every process. An importable function contributes only its name.
    """
    stream = io.BytesIO()
    _DeterministicPickler(stream).dump(values)
    return hashlib.sha256(stream.getvalue()).hexdigest()[:_DIGEST_LENGTH]


@functools.cache
def compute_package_digest(package_names: tuple[str, ...]) -> str:
    """Return a digest of the code and data files in these subpackages of `pokerbot`."""
    root = Path(pokerbot.__file__).parent
    files = (file for name in package_names for file in (root / name).rglob("*"))
    return _compute_file_digest(file for file in files if "__pycache__" not in file.parts)


def compute_source_digest(strategy: object, named_module: ModuleType | None = None) -> str:
    """Return a digest of the file that defines `strategy`, and of `named_module`'s file."""
    while isinstance(strategy, functools.partial):
        strategy = strategy.func
    modules = named_module, sys.modules.get(getattr(strategy, "__module__", None) or "")
    files = (getattr(module, "__file__", None) for module in modules)
    return _compute_file_digest(Path(file) for file in files if file)


def _compute_file_digest(files: Iterable[Path]) -> str:
    contents = (file.read_bytes() for file in sorted(set(files)) if file.is_file())
    return compute_digest(*(hashlib.sha256(content).hexdigest() for content in contents))


class _DeterministicPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that omits per-process state: set order, file names and object identities."""

    def persistent_id(self, value: object) -> object:
        if type(value) is str:
            return value.encode(errors="surrogatepass")
        if type(value) in (set, frozenset):
            return ["set", *sorted(map(compute_digest, value))]  # type: ignore[call-overload]
        if isinstance(value, CodeType):
            names = [value.co_names, value.co_varnames, value.co_freevars]
            return [value.co_code, value.co_exceptiontable, [*value.co_consts], *map(list, names)]
        return None

    def reducer_override(self, value: object) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) > 2:
            # cloudpickle assigns a random identifier to a class that cannot be imported.
            return type, (value.__qualname__, value.__bases__), *reduced[2:]
        return reduced
