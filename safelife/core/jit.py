"""Numba's one home: kernels that import and compile it only when first called.

Importing Numba takes longer than everything else before the game's first frame.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

from safelife.support.errors import SafeLifeError

_PACKAGE = Path(__file__).resolve().parents[1]
_STALE_SECONDS = 30 * 24 * 3600
_setup_lock = threading.RLock()


class Kernel[**P, R]:
    """A function compiled on first use, callable from Python and from other kernels.

    Kernels do not check bounds and cannot allocate: callers validate and own every buffer.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        self.__doc__ = function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._dispatcher(*args, **kwargs)

    @property
    def _numba_type_(self) -> Any:
        # Numba asks for this when another kernel names this one.
        return self._dispatcher._numba_type_

    @functools.cached_property
    def _dispatcher(self) -> Any:
        with _setup_lock:
            import numba

            if numba.config.DISABLE_JIT:
                raise SafeLifeError("SafeLife runs only compiled; unset NUMBA_DISABLE_JIT")
            # Without reference counting (_nrt), passing and slicing arrays costs nothing.
            options = {"nogil": True, "error_model": "numpy", "_nrt": False}
            if isinstance(self, _Inline):
                wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
                return numba.njit(forceinline=True, **wrappers, **options)(self.interpreted)
            dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(self.interpreted)
            if folder := _cache_folder():
                # Numba reads the setting here and not again, so other users of it keep theirs.
                theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
                try:
                    dispatcher.enable_caching()
                finally:
                    numba.config.CACHE_DIR = theirs
                cache = dispatcher._cache
                cache.save_overload = functools.partial(_if_there_is_room, cache.save_overload)
            return dispatcher

    def is_cached(self) -> bool:
        """Whether an earlier run has compiled this kernel. Does not import Numba."""
        name = f"{Path(self.interpreted.__code__.co_filename).stem}.{self.interpreted.__name__}"
        python = f"py{sys.version_info.major}{sys.version_info.minor}"
        folder = _cache_folder()
        return folder is not None and any(folder.glob(f"*/{name}-*.{python}*.nbc"))


class _Inline[**P, R](Kernel[P, R]):
    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.interpreted(*args, **kwargs)


def kernel[**P, R](function: Callable[P, R]) -> Kernel[P, R]:
    """A compiled function, cached on disk."""
    return Kernel(function)


def inline[**P, R](function: Callable[P, R]) -> Kernel[P, R]:
    """A helper that is compiled into the kernels that call it. From Python it is interpreted."""
    return _Inline(function)


def block_copier(size: int) -> Any:
    """For kernels: `copy(target, at, source, start)` moves `size` bytes in one instruction.

    As a loop it would go byte by byte, since the compiler cannot rule out an overlap.
    """
    from numba import extending, types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target, source = (
            builder.gep(
                context.make_array(signature.args[i])(context, builder, args[i]).data, [args[i + 1]]
            )
            for i in (0, 2)
        )
        cgutils.raw_memcpy(builder, target, source, context.get_constant(types.intp, size), 1)

    @extending.intrinsic
    def copy(typing: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
        return types.void(target, types.intp, source, types.intp), generate

    return copy


def _if_there_is_room(save: Callable[..., None], *args: Any) -> None:
    """A full disk costs a compilation at each launch, and not the launch."""
    with contextlib.suppress(OSError):
        save(*args)


@functools.cache
def _cache_folder() -> Path | None:
    """The first writable place for compiled kernels, or None to compile on every run."""
    # Numba watches only a kernel's own file, so an edited callee or constant would leave it
    # stale. The folder is named for every source that a kernel can draw on.
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name == "core" or b"core.jit import" in source:
            digest.update(source)
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    for root in chosen or _PACKAGE / "__pycache__", platformdirs.user_cache_dir("safelife"):
        folder = Path(root) / f"kernels-{digest.hexdigest()[:16]}"
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True)
            _remove_stale_caches(folder.parent)
        if os.access(folder, os.W_OK):
            return folder
    return None


def _remove_stale_caches(root: Path) -> None:
    """Those of other versions. A recent one may belong to an install that is still in use."""
    for folder in root.glob("kernels-" + "[0-9a-f]" * 16):
        if time.time() - folder.stat().st_mtime > _STALE_SECONDS:
            shutil.rmtree(folder)
