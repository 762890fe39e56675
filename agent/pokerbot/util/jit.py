"""numba compilation with a dependency-aware disk cache.

numba's own cache checks only the file that defines a function, although the machine code also
contains every function that it calls and every global that those read. This cache is keyed on a
digest of exactly those dependencies.
"""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumMeta
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast, overload

import numba
import numpy as np
from numba.core import caching, compiler, event, serialize
lazy from platformdirs import user_cache_path

_DEFAULT_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_VERSIONED_LIBRARIES = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}
"""Packages that are identified by their version, and not by their code."""


@overload
def compiled[Function: Callable[..., Any]](
    function: Function, /, **options: object
) -> Function: ...
@overload
def compiled[Function: Callable[..., Any]](**options: object) -> Callable[[Function], Function]: ...
def compiled(function: Any = None, /, **options: object) -> Any:
    """Compile a function at its first call: `@compiled`, or `@compiled(fastmath=True)`.

    The options are `numba.njit`'s. By default the code releases the GIL, and division by zero
    follows NumPy's error model.
    """
    if function is None:
        return partial(compiled, **options)
    dispatcher = numba.njit(**_DEFAULT_OPTIONS | options)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _Cache(dispatcher)
    return dispatcher


def register_compile_callback(callback: Callable[[], object]) -> None:
    """Call `callback` once, when this process first compiles a function."""
    pending_callbacks = [callback]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if pending_callbacks:
                pending_callbacks.pop()()

        def on_end(self, _: object) -> None: ...

    event.register("numba:compile", Listener())


class _Cache(caching.NullCache):  # type: ignore[misc]
    """One file per function and signature, containing a key, a checksum and the pickled code.

    The code is unpickled only if both match, so a stale or corrupt file is overwritten.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        name, key = self._get_filename_and_key(signature)
        for directory in self._iter_directories():
            with suppress(OSError):
                content = (directory / name).read_bytes()
                code = content[2 * len(key) :]
                if content.startswith(key + hashlib.sha256(code).digest()):
                    if self._dispatcher.targetoptions.get("_nrt", True):
                        context.refresh()  # slow, and needed only by code that allocates
                    return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # the code contains process-specific addresses
            return
        name, key = self._get_filename_and_key(signature)
        code = serialize.dumps(result._reduce())
        for directory in self._iter_directories():
            with suppress(OSError):
                directory.mkdir(parents=True, exist_ok=True)
                temporary_file = directory / f"{name}.{os.getpid()}"
                try:
                    temporary_file.write_bytes(key + hashlib.sha256(code).digest() + code)
                    temporary_file.replace(directory / name)
                finally:
                    temporary_file.unlink(missing_ok=True)
                return

    def _get_filename_and_key(self, signature: Any) -> tuple[str, bytes]:
        function = self._dispatcher.py_func
        machine = self._dispatcher.targetctx.codegen().magic_tuple()
        variant = _compute_digest([function.__code__.co_filename, signature, machine, sys.version])
        settings = numba.config.BOUNDSCHECK, numba.config.OPT
        key = _compute_digest(
            [self._dispatcher, signature, settings, numba.__version__, np.__version__]
        )
        return f"{function.__name__}-{variant.hex()[:16]}.jit", key

    def _iter_directories(self) -> Iterator[Path]:
        """Yield the cache directories in order of preference."""
        if numba.config.CACHE_DIR:
            yield Path(numba.config.CACHE_DIR)
        yield Path(self._dispatcher.py_func.__code__.co_filename).parent / "__pycache__"
        with suppress(RuntimeError):  # the user has no home
            yield user_cache_path("pokerbot") / "compiled"
        with suppress(OSError):
            fallback_directory = Path(tempfile.gettempdir(), f"pokerbot-compiled-{os.getuid()}")
            fallback_directory.mkdir(0o700, exist_ok=True)
            status = fallback_directory.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:  # owner-only access
                yield fallback_directory


def _compute_digest(values: list[Any]) -> bytes:
    return hashlib.sha256(repr(_describe_value(values, (), set())).encode()).digest()


def _describe_value(value: Any, names: tuple[str, ...], visited: set[object]) -> object:
    """Return the parts of `value` that affect compilation; for a module, the `names` attributes."""
    describe = partial(_describe_value, names=names, visited=visited)
    if isinstance(value, np.ndarray | np.generic):
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple | list):
        return describe(type(value)), [describe(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, dict):
        return {name: describe(value[name]) for name in sorted(value, key=repr)}
    if isinstance(value, EnumMeta):
        return repr(cast(Any, value).__members__)
    if isinstance(value, type):
        fields = getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
        return value.__module__, value.__qualname__, fields
    if isinstance(value, numba.types.BaseTuple):
        return describe([getattr(value, "instance_class", None), *value.types])
    if isinstance(value, numba.core.dispatcher.Dispatcher):
        return describe([value.py_func, value.targetoptions, value.locals])
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, describe(value.co_consts)
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] in _VERSIONED_LIBRARIES or (value, names) in visited:
            return value.__name__
        visited.add((value, names))
        return describe({name: vars(value)[name] for name in names if name in vars(value)})
    if isinstance(value, FunctionType):
        return value.__module__, value.__qualname__, _describe_function(value, visited)
    return describe(value.__wrapped__) if hasattr(value, "__wrapped__") else repr(value)


def _describe_function(function: FunctionType, visited: set[object]) -> object:
    if function.__module__.partition(".")[0] in _VERSIONED_LIBRARIES or function in visited:
        return None
    visited.add(function)
    names = tuple(_iter_names(function.__code__))
    referenced_globals = {
        name: function.__globals__[name] for name in names if name in function.__globals__
    }
    closure_values = [cell.cell_contents for cell in function.__closure__ or ()]
    return _describe_value(
        [function.__code__, function.__defaults__, referenced_globals, closure_values],
        names,
        visited,
    )


def _iter_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names that `code` and its nested functions reference."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iter_names(constant)
