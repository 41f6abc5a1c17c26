"""Replacing a file so that a crash or a full disk leaves the old one whole."""

import contextlib
import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO


def check_writable(path: Path) -> None:
    """Renaming over a read-only file would succeed, but whoever made it so meant it."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))


@contextlib.contextmanager
def atomic_write(path: Path, last_check: Callable[[], None] | None = None) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only if nothing raises."""
    check_writable(path)
    target = Path(os.path.realpath(path))  # write through a link, rather than replace it
    draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if last_check:
            last_check()
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
