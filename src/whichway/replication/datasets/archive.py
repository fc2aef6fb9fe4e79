"""A data set of any origin as one checked NPZ file: what every fit reads."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from whichway.analysis.rows.sample import Sample
from whichway.base.atomic import atomic_path
from whichway.base.column import Array, Column
from whichway.base.errors import InputError
from whichway.base.notes import facts_of, restored
from whichway.base.pair import Pair, make_pair
from whichway.replication.datasets.labelled import GraphQuestion, LabelledPair
from whichway.run.store import content_digest, pair_digest

if TYPE_CHECKING:
    from whichway.replication.datasets.tables.labelled import LabelledTable

FORMAT = 1
_DIGITS = 24  # of a digest, in a file's name
_CLASSES: dict[str, Any] = {each.__name__: each for each in (Column, Pair, Sample, GraphQuestion)}


@dataclass(frozen=True, eq=False)
class Entry:
    """One pair or table of a data set. If it failed its checks, it has only a `problem`."""

    name: str
    group: str
    digest: str  # of what a method sees: data sets that share a pair share its fits
    problem: str
    truth: int = 0
    weight: float = 1.0
    pair: Pair | None = None
    table: GraphQuestion | None = None
    kind: str = ""  # this and the links are those of a `LabelledTable`
    links: Sequence[Sequence[str]] = ()

    @property
    def question(self) -> Pair | GraphQuestion | None:
        return self.table or self.pair


def write_archive(items: Sequence[LabelledPair | LabelledTable], path: str | Path) -> list[Entry]:
    if not items:
        raise InputError("the data set has no pairs")
    name, count = Counter(item.name for item in items).most_common(1)[0]
    if count > 1:
        raise InputError(f"the data set has {count} pairs named {name!r}")
    blocks, arrays = [np.empty((0, 2))], [np.empty(0)]
    index = [
        _pair_labels(item, blocks) if isinstance(item, LabelledPair) else _table_labels(item)
        for item in items
    ]
    text = json.dumps(index, default=lambda part: _encoded(part, arrays))
    stored: dict[str, Any] = {"values": np.concatenate(blocks), "cells": np.concatenate(arrays)}
    with atomic_path(path) as scratch:
        np.savez(scratch, format=FORMAT, index=text, **stored)
    return read_archive(path)


def read_archive(path: str | Path) -> list[Entry]:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise InputError(f"{path} has format {stored['format']}, not {FORMAT}: delete it")
        values, cells = stored["values"], [stored.get("cells")]
        index = json.loads(stored["index"].item(), object_hook=lambda part: _decoded(part, cells))
    entries, start = [], 0
    for labels in index:
        rows, notes, origin = (labels.pop(key, "") for key in ("rows", "notes", "origin"))
        facts = labels.pop("note_facts", {})
        if rows:
            x, y = values[start : start + rows].T.copy()
            start += rows
            columns = Column("x", x), Column("y", y)
            labels["pair"] = Pair(columns, notes=restored(notes, facts), origin=origin)
        entries.append(Entry(**labels))
    return entries


def _pair_labels(labelled: LabelledPair, blocks: list[Array]) -> dict[str, Any]:
    """A plain pair's values are added to `blocks`. One with a context stays in its labels."""
    labels: dict[str, Any] = {"name": labelled.name, "group": labelled.group, "problem": ""}
    labels |= {"truth": int(labelled.truth), "weight": float(labelled.weight)}
    if labelled.whole:
        return labels | {"pair": labelled.whole, "digest": pair_digest(labelled.whole)[:_DIGITS]}
    try:
        pair = make_pair(labelled.x, labelled.y)
    except InputError as error:
        return labels | {"problem": labelled.problem or str(error), "digest": ""}
    blocks.append(np.column_stack(pair.values))
    content = blocks[-1].astype("<f8").tobytes() + labelled.origin.encode()
    labels |= {"rows": len(pair), "notes": pair.notes, "origin": labelled.origin}
    labels["note_facts"] = facts_of(pair.notes)
    return labels | {"digest": hashlib.sha256(content).hexdigest()[:_DIGITS]}


def _table_labels(table: LabelledTable) -> dict[str, Any]:
    labels = {"name": table.name, "group": table.origin, "kind": table.kind, "links": table.links}
    try:
        sample = table.sample()
    except InputError as error:
        return labels | {"problem": str(error), "digest": ""}
    facts = table.origin, table.resamples, bool(sample.group), bool(sample.time)
    digest = content_digest(facts, *sample.columns, *sample.past, sample.group, sample.time)
    question = GraphQuestion(sample, table.origin, table.resamples)
    return labels | {"table": question, "problem": "", "digest": digest[:_DIGITS]}


def _encoded(part: Any, arrays: list[Array]) -> dict[str, Any]:
    """An array is added to `arrays`. A column's `warp` is left out: only a picture needs it."""
    if isinstance(part, np.ndarray):
        arrays.append(part)
        return {"@array": len(part), "dtype": part.dtype.name}
    own = {each.name: getattr(part, each.name) for each in fields(part) if each.name != "warp"}
    if "notes" in own:
        own["note_facts"] = facts_of(own["notes"])
    return {"@class": type(part).__name__, **own}


def _decoded(part: dict[str, Any], cells: list[Any]) -> Any:
    """Arrays come in the order in which they were written. `cells` holds what is left of them."""
    if "@array" in part:
        array, cells[0] = np.split(cells[0], [part["@array"]])
        return array.astype(part["dtype"])
    name = part.pop("@class", None)
    if name:
        facts = part.pop("note_facts", {})
        own = {key: tuple(value) if type(value) is list else value for key, value in part.items()}
        if "notes" in own:
            own["notes"] = restored(own["notes"], facts)
        return _CLASSES[name](**own)
    return part
