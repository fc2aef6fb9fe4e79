"""A screen's finished pairs, kept in the cache folder so that an interrupted one can resume."""

import time
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

from whichway.base.cache import cache_path
from whichway.base.notes import UNKNOWN, of_kind
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence
from whichway.run.evaluator import Evaluator
from whichway.run.store import Record, Store, pair_digest

_STAGE = "result"  # only the conclusion is kept: a screen's fits would fill gigabytes
_KEPT_SECONDS = 30 * 24 * 3600


def default_folder() -> Path:
    return cache_path("screens")


class Resumable:
    def __init__(self, evaluator: Evaluator) -> None:
        self.failure: OSError | None = None  # why a pair could not be recorded
        self._evaluator = evaluator
        self._store = Store.of(default_folder(), evaluator.method, evaluator.run.seed)
        for path in default_folder().glob(f"*/pairs/*.{_STAGE}.npz"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                    path.unlink()

    def evidence(self, pair: Pair) -> Evidence:
        key = pair_digest(pair)
        with suppress(OSError, ValueError, EOFError, BadZipFile):  # a damaged record is made anew
            record = self._store.load(key, _STAGE)
            # The answer chooses among the notes by their kinds, which version 0.1.0 did not store.
            if record and record.evidence and not of_kind(record.evidence.notes, UNKNOWN):
                return record.evidence
        evidence = self._evaluator.analyse(pair).evidence
        try:
            self._store.save(key, _STAGE, Record(evidence=evidence))
        except OSError as error:  # a full or read-only disk must not end the screen
            self.failure = error
        return evidence
