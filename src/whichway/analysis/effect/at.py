"""The two values of x that a caller compares: numbers, labels or dates."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from whichway.analysis.effect.text import Scale
from whichway.base.column import Column, folded
from whichway.base.errors import InputError, listed
from whichway.stats.treatment import has_arms


def checked_at(at: Any, x: Column, scale: Scale) -> tuple[float, float] | None:
    """Return the two values as they are coded in x."""
    if at is None:
        return None
    if isinstance(at, str) or not hasattr(at, "__len__") or len(at) != 2:
        raise InputError(f"at must be two values of {x.name!r}, as (from, to), not {at!r:.40}")
    start, end = (_coded(value, x, scale) for value in at)
    if start == end:
        raise InputError(f"--at needs two different values, and both are {scale.shown(start)}")
    return start, end


def _coded(value: Any, x: Column, scale: Scale) -> float:
    values, number = np.unique(x.values), _number(value, scale)
    if x.levels or has_arms(x):
        for matches in (
            lambda code: scale.shown(code) == str(value),
            lambda code: folded(scale.shown(code)) == folded(str(value)),
            lambda code: number == (_number(scale.shown(code), scale) if x.levels else code),
        ):
            if found := [*filter(matches, values)]:
                return float(found[0])
        known = listed([scale.shown(code) for code in values], 10)
        raise InputError(f"--at {value!s:.40} is outside the data: {x.name!r} is one of {known}")
    if np.isnan(number):
        kind = "dates such as 2024-01-31" if scale.is_date else "numbers"
        raise InputError(f"--at needs two {kind} for {x.name!r}, not {value!r:.40}")
    if not values[0] <= number <= values[-1]:
        raise InputError(
            f"--at {scale.shown(number)} is outside the data: {x.name!r} runs from "
            f"{scale.shown(values[0])} to {scale.shown(values[-1])} in the rows used"
        )
    return number


def _number(value: Any, scale: Scale) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if scale.is_date:
            return pd.to_datetime(str(value), format="ISO8601", utc=True).timestamp() / 86_400
        return float(value.replace("−", "-") if isinstance(value, str) else value)
    return np.nan
