"""Write a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds.

    A file that is replaced keeps its permissions.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part{path.suffix}")
    try:
        if path.is_file():
            scratch.touch(0o600)  # private from its first byte, as the old file may be
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        with suppress(OSError, AttributeError):  # no old file, or no permissions, as on Windows
            shutil.copymode(path, scratch)
            shutil.chown(scratch, group=path.stat().st_gid)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
