"""Which values of x are compared: the two that a caller names, or each arm with the reference."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whichway.analysis.effect.scale import Scale
from whichway.base.column import Array, Column, folded
from whichway.base.errors import InputError, listed
from whichway.stats.treatment import has_arms

_REFERENCE = re.compile(r"(?<![^\W_])(controls?|ctrl|placebo|none)(?![^\W_])")


def with_reference_first(x: Column) -> Column:
    """Put an arm that is called control, placebo or none first, if the labels are only sorted."""
    labels = [folded(label) for label in x.levels]
    references = [at for at, label in enumerate(labels) if _REFERENCE.search(label)]
    if len(references) > 1:  # such as "control" beside "pest control"
        references = [at for at in references if _REFERENCE.fullmatch(labels[at])]
    if len(references) != 1 or _has_own_order(x):
        return x
    order = [*references, *(at for at in range(len(labels)) if at not in references)]
    seen = ~np.isnan(x.values)
    codes = np.full(len(seen), np.nan)
    codes[seen] = np.argsort(order)[x.values[seen].astype(int)]
    return replace(x, values=codes, levels=tuple(x.levels[at] for at in order))


def _has_own_order(x: Column) -> bool:
    """Whether it is a scale, has numbered labels such as 1_drug, or is not sorted by name."""
    if x.kind == "ordered" and len(x.levels) > 2:
        return True
    if all(label[:1].isdigit() for label in x.levels):
        return True
    return list(x.levels) not in (sorted(x.levels), sorted(x.levels, key=folded))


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


def code_among(codes: Array, value: Any, scale: Scale) -> float | None:
    """Return the code that a caller's label or number stands for, in any letter case."""
    labels = [scale.shown(code) for code in codes]
    numbers = [_number(label, scale) for label in labels] if scale.levels else codes.tolist()
    for known, wanted in (
        (labels, str(value)),
        ([folded(label) for label in labels], folded(str(value))),
        (numbers, _number(value, scale)),
    ):
        matches = [code for code, each in zip(codes, known, strict=True) if each == wanted]
        if matches:
            return float(matches[0])
    return None


def _coded(value: Any, x: Column, scale: Scale) -> float:
    values, number = np.unique(x.values), _number(value, scale)
    if x.levels or has_arms(x):
        code = code_among(values, value, scale)
        if code is None:
            known = listed([scale.shown(each) for each in values], 10)
            raise InputError(
                f"--at {value!s:.40} is outside the data: {x.name!r} is one of {known}"
            )
        return code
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
