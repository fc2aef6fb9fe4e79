"""Work in progress on disk, from which a killed fit goes on exactly as it would have."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from whichway.base.atomic import atomic_path

EVERY_SECONDS = 60.0


class Checkpoint:
    """One file of arrays and plain values. With no path it keeps nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._saved_at = path, time.monotonic()

    def part(self, name: str) -> "Checkpoint":
        return Checkpoint(self._path and self._path.with_name(f"{self._path.stem}-{name}.npz"))

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= EVERY_SECONDS

    def load(self) -> dict[str, Any]:
        """What was saved last, or nothing."""
        if not (self._path and self._path.exists()):
            return {}
        with np.load(self._path) as stored:
            arrays = dict(stored)
        return json.loads(arrays.pop("plain").item()) | arrays

    def save(self, state: Mapping[str, Any]) -> None:
        if self._path:
            arrays: dict[str, Any] = {k: v for k, v in state.items() if isinstance(v, np.ndarray)}
            plain = {name: value for name, value in state.items() if name not in arrays}
            with atomic_path(self._path) as scratch:
                np.savez(scratch, plain=json.dumps(plain), **arrays)
        self._saved_at = time.monotonic()
