"""Which values of x are compared: the two that a caller names, or each arm with the reference."""

import re
import shlex
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.scale import Scale
from whichway.base.column import Array, Column, folded
from whichway.base.errors import InputError, listed
from whichway.stats.treatment import has_arms

_REFERENCE = re.compile(r"(?<![^\W_])(controls?|ctrl|placebo|none|untreated|unexposed)(?![^\W_])")
_NEGATION = r"(un|in|non|not|no|never|without)[\W_]*"
# These tell two arms apart. Among more, "no answer" or "treatment B" says nothing of a reference.
_LACKING = re.compile(r"(no|not|non|never|without)(?![^\W_]).*|n|false|off|absent")
_HAVING = re.compile(r"treat|treated|treatment|exposed|intervention")


def with_reference_first(x: Column) -> Column:
    """Put the arm first whose label says that it lacks the treatment, if they are only sorted."""
    reference = _named_reference(x)
    if reference is None or _has_own_order(x):
        return x
    order = [reference, *(at for at in range(len(x.levels)) if at != reference)]
    seen = ~np.isnan(x.values)
    codes = np.full(len(seen), np.nan)
    codes[seen] = np.argsort(order)[x.values[seen].astype(int)]
    return replace(x, values=codes, levels=tuple(x.levels[at] for at in order))


def _named_reference(x: Column) -> int | None:
    labels = [folded(label) for label in x.levels]
    readings = [
        [bool(_REFERENCE.search(label)) for label in labels],
        [bool(_REFERENCE.fullmatch(label)) for label in labels],  # beside "pest control"
        [_negates(label, labels) for label in labels],
    ]
    if len(labels) == 2:
        readings.append([bool(_LACKING.fullmatch(label)) for label in labels])
        readings.append([not _HAVING.fullmatch(label) for label in labels])
    return next((each.index(True) for each in readings if sum(each) == 1), None)


def _negates(label: str, labels: list[str]) -> bool:
    """Whether it is another of the labels with a negation before it, as "unvaccinated" is."""
    return any(re.fullmatch(_NEGATION + re.escape(other), label) for other in labels)


def is_only_sorted(x: Column) -> bool:
    """Whether nothing but the alphabet has put the first of x's labels first."""
    return bool(x.levels) and _named_reference(x) != 0 and not _has_own_order(x)


def require_a_treated_arm(comparison: Comparison, at: tuple[float, float] | None) -> None:
    if at is not None or not comparison.only_sorted:
        return
    x = comparison.x
    first, second = (shlex.quote(x.levels[int(code)]) for code in comparison.treatment.values[:2])
    raise InputError(
        f"the labels of {x.name!r} do not say which arm is the treated one; give --at {first} "
        f"{second} if it is {second}, or --at {second} {first} if it is {first}"
    )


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
