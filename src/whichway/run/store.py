"""Finished work of a study or a screen: one small file for each method, pair and stage.

A record is found by the method's version, settings and seed, and by the pair's content. No study,
shard or device is part of a name. The files are not outputs of any rule, so Snakemake leaves them
alone when a job is killed.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from whichway.base.atomic import atomic_path
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.notes import Note, facts_of, restored
from whichway.base.pair import Pair
from whichway.methods.contract import CONTEXT_VERSION, Evidence, Fit, Method

FORMAT = 1


def short_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def content_digest(facts: Any, *columns: Column | None) -> str:
    digest = hashlib.sha256(ascii(facts).encode())
    for column in filter(None, columns):
        digest.update(ascii((column.name, column.kind, len(column.values))).encode())
        digest.update(column.values.tobytes())
    return digest.hexdigest()


def pair_digest(pair: Pair) -> str:
    """Return a digest of all that decides a pair's result, which repeats its names and notes."""
    facts: Any = pair.notes
    if pair.given or pair.group or pair.time:  # the context's version refits no plain pair
        roles = [each.past_of for each in pair.given], bool(pair.group), bool(pair.time)
        facts = facts, roles, CONTEXT_VERSION
    return content_digest(facts, *pair.columns, *pair.given, pair.group, pair.time)


def method_key(method: Method, seed: int) -> str:
    """The name of a method's folder: a digest of all that decides its work besides the data."""
    settings: Any = method.settings
    identity = {
        "name": method.name,
        "version": method.version,
        "settings": asdict(settings) if is_dataclass(settings) else settings,  # type: ignore[arg-type]
        "max_rows": method.max_rows,
        "seed": seed,
        "file": None,  # a part of format 1's digest
    }
    return f"{method.name}-{short_digest(identity)}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Record:
    """What one stage made of a pair or a table: fits by term, evidence, edges, or a failure."""

    status: Literal["ok", "failed", "timeout"] = "ok"
    reason: str = ""
    seconds: float = 0.0  # for a timeout, the limit that was passed
    rows: int = 0  # those that the method saw,
    notes: tuple[Note, ...] = ()  # and what was done to them
    fits: Mapping[str, Fit] = field(default_factory=dict)
    evidence: Evidence | None = None
    edges: Sequence[Mapping[str, Any]] = ()  # the fields of each
    machine: Mapping[str, str] = field(default_factory=dict)  # device, hardware and versions


@dataclass(frozen=True)
class Store:
    folder: Path

    @classmethod
    def of(cls, root: str | Path, method: Method, seed: int) -> "Store":
        return cls(Path(root) / method_key(method, seed))

    def save(self, digest: str, stage: str, record: Record) -> None:
        fits = {term: replace(fit, arrays={}) for term, fit in record.fits.items()}
        text = json.dumps(asdict(replace(record, fits=fits)), default=lambda number: number.item())
        arrays: dict[str, Any] = {
            f"{term}/{name}": array
            for term, fit in record.fits.items()
            for name, array in fit.arrays.items()
        }
        with atomic_path(self._path(digest, stage, ok=record.status == "ok")) as scratch:
            np.savez(scratch, format=FORMAT, record=text, notes=_note_facts(record), **arrays)

    def load(self, digest: str, stage: str) -> Record | None:
        for ok in (True, False):
            if (path := self._path(digest, stage, ok=ok)).exists():
                return _read(path)
        return None

    def is_settled(self, digest: str, stage: str, time_limit: float) -> bool:
        """Whether fitting again could change nothing. A longer limit gives a timeout a new try."""
        if self._path(digest, stage, ok=True).exists():
            return True
        record = self.load(digest, stage)
        return record is not None and (record.status != "timeout" or record.seconds >= time_limit)

    def _path(self, digest: str, stage: str, *, ok: bool) -> Path:
        return self.folder / ("pairs" if ok else "failures") / f"{digest}.{stage}.npz"


def _read(path: Path) -> Record:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise InputError(f"{path} has format {stored['format']}, not {FORMAT}")
        plain = json.loads(stored["record"].item(), object_hook=_with_tuples)
        for key in stored.files:
            term, _, name = key.partition("/")
            if name:
                plain["fits"][term]["arrays"][name] = stored[key]
        facts = json.loads(stored["notes"].item()) if "notes" in stored else {}
    for holder in filter(None, (plain, plain["evidence"], *plain["fits"].values())):
        holder["notes"] = restored(holder["notes"], facts)
    plain["fits"] = {term: Fit(**fit) for term, fit in plain["fits"].items()}
    plain["evidence"] = plain["evidence"] and Evidence(**plain["evidence"])
    return Record(**plain)


def _note_facts(record: Record) -> str:
    holders = filter(None, (record, record.evidence, *record.fits.values()))
    return json.dumps(facts_of(note for holder in holders for note in holder.notes))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()}
