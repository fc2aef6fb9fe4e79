"""A benchmark's pair, with its known direction, and a benchmark's table as a search gets it."""

import math
from dataclasses import dataclass
from typing import Any

from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array
from whichway.base.errors import InputError
from whichway.base.pair import Pair


@dataclass(frozen=True, eq=False)
class LabelledPair:
    """Columns as the benchmark gives them, unchecked, so that one bad pair harms no other."""

    name: str  # unique in its data set; the official id where there is one
    x: Array
    y: Array
    truth: int  # +1 when x is the cause, -1 when y is, 0 when neither is
    weight: float = 1.0
    group: str = ""  # pairs of one source or one condition share it
    problem: str = ""  # why its file could not be read
    origin: str = ""  # its source, if methods have learnt from that: see `Pair.origin`
    whole: Pair | None = None  # a scenario's pair, with its covariates, groups and time


@dataclass(frozen=True, eq=False)
class GraphQuestion:
    """A table as a search gets it, without its true graph."""

    sample: Sample
    origin: str = ""  # its source, if the search has learnt from that: see `Pair.origin`
    resamples: int = 0


def as_number(cell: Any) -> Any:
    """The cell as a float, or else as it is."""
    try:
        return float(cell)
    except (TypeError, ValueError):
        return cell


def as_truth(cell: Any, where: str) -> int:
    if as_number(cell) not in (1, -1, 0):
        raise InputError(f"{where}: the direction must be 1, -1 or 0, not {cell!r}")
    return int(as_number(cell))


def as_weight(cell: Any, where: str) -> float:
    weight = as_number(cell)
    if not isinstance(weight, float) or not 0 <= weight < math.inf:
        raise InputError(f"{where}: the weight must be a number of at least 0, not {cell!r}")
    return weight
