"""One column that a caller hands in."""

from typing import Any

import numpy as np

from whichway.analysis.read.options import DEFAULTS, Options
from whichway.analysis.read.table import TableColumn
from whichway.base.column import Column, Reading, as_numbers


def from_sequence(values: Any, name: str, options: Options = DEFAULTS) -> TableColumn:
    """A Series, an array or a list. Plain numbers need neither pandas nor Arrow."""
    array = np.asanyarray(values, dtype=object if isinstance(values, list | tuple) else None)
    plain = array.ndim != 1 or array.dtype.kind in "iuf" or set(map(type, array)) <= {int, float}
    if plain and not hasattr(getattr(values, "dtype", None), "categories"):
        return TableColumn(
            name, lambda: Reading(Column(name, as_numbers(values, name))), options=options
        )
    from whichway.analysis.read.frame import from_series

    return from_series([values if hasattr(values, "isna") else array], [name], options)[0]
