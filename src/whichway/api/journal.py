"""The finished pairs of screens, kept on disk so that an interrupted one can resume.

Each is one JSON file, written whole as soon as the pair is done. Its name is a digest of all that
decides the result, so a record of other data, settings or code can never be found by mistake.
"""

import hashlib
import json
import time
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import whichway
from whichway.atomic import write_text
from whichway.cache import cache_path
from whichway.data.pair import Pair
from whichway.engines.contract import Run
from whichway.methods.contract import Method

FORMAT = 1
FIELDS = ("verdict", "score", "probability", "notes")
_KEPT_SECONDS = 30 * 24 * 3600


def default_folder() -> Path:
    return cache_path("screens")


class Journal:
    def __init__(self, method: Method, run: Run) -> None:
        self.folder = default_folder()
        self.failure: OSError | None = None  # why a pair could not be recorded
        versions = [_version(name) for name in ("numpy", "scipy", "jax", *method.requires)]
        identity = (method.name, method.version, method.settings, method.max_rows, run)
        self._context = repr((FORMAT, _code_digest(), versions, identity))

    def path(self, pair: Pair) -> Path:
        digest = hashlib.sha256(ascii((self._context, pair.names, pair.notes, len(pair))).encode())
        digest.update(pair.raw_x.tobytes())
        digest.update(pair.raw_y.tobytes())
        return self.folder / f"{digest.hexdigest()}.json"

    def read(self, path: Path) -> dict[str, Any] | None:
        """The record, or None if it is absent or damaged and the pair must be fitted."""
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            return {name: stored[name] for name in FIELDS}
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def write(self, path: Path, record: dict[str, Any]) -> None:
        try:
            write_text(path, json.dumps({"format": FORMAT, **record}))
        except OSError as error:  # a full or read-only disk must not end the screen
            self.failure = error

    def forget_old_records(self) -> None:
        for path in self.folder.glob(f"{'[0-9a-f]' * 64}.json"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                    path.unlink()


@cache
def _code_digest() -> str:
    """Of the code and the calibration, since a method's version does not cover all it calls."""
    package, digest = Path(whichway.__file__).parent, hashlib.sha256()
    for part in ("api", "data", "decision", "methods"):
        for path in sorted((package / part).rglob("*")):
            if path.suffix in (".py", ".json"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:  # a module need not bear its distribution's name
        return None
