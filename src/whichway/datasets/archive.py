"""A data set of any origin as one checked NPZ file: what every fit reads."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whichway.atomic import atomic_path
from whichway.data.column import Column
from whichway.data.pair import Pair, make_pair
from whichway.datasets.labelled import LabelledPair
from whichway.errors import InputError

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Entry:
    """One pair of a data set. `pair` is None when it failed its checks; `problem` says why."""

    name: str
    truth: int
    weight: float
    group: str
    digest: str  # of the values and origin alone: data sets that share a pair share its fits
    pair: Pair | None
    problem: str


def write_archive(pairs: Sequence[LabelledPair], path: str | Path) -> list[Entry]:
    if not pairs:
        raise InputError("the data set has no pairs")
    name, count = Counter(pair.name for pair in pairs).most_common(1)[0]
    if count > 1:
        raise InputError(f"the data set has {count} pairs named {name!r}")
    index, blocks = [], []
    for labelled in pairs:
        try:
            pair = make_pair(labelled.x, labelled.y)
            block, notes, problem = np.column_stack(pair.values), pair.notes, ""
        except InputError as error:
            block, notes, problem = np.empty((0, 2)), (), labelled.problem or str(error)
        blocks.append(block)
        content = block.astype("<f8").tobytes() + labelled.origin.encode()
        index.append(
            {
                "name": labelled.name,
                "truth": int(labelled.truth),
                "weight": float(labelled.weight),
                "group": labelled.group,
                "digest": hashlib.sha256(content).hexdigest()[:24],
                "problem": problem,
                "rows": len(block),
                "notes": notes,
                "origin": labelled.origin,
            }
        )
    with atomic_path(path) as scratch:
        np.savez(scratch, format=FORMAT, index=json.dumps(index), values=np.concatenate(blocks))
    return read_archive(path)


def read_archive(path: str | Path) -> list[Entry]:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise InputError(f"{path} has format {stored['format']}, not {FORMAT}: delete it")
        index, values = json.loads(stored["index"].item()), stored["values"]
    entries, start = [], 0
    for labels in index:
        rows, notes = labels.pop("rows"), tuple(labels.pop("notes"))
        x, y = values[start : start + rows].T.copy()
        columns, origin = (Column("x", x), Column("y", y)), labels.pop("origin", "")
        pair = Pair(columns, notes=notes, origin=origin) if rows else None
        entries.append(Entry(**labels, pair=pair))
        start += rows
    return entries
